//! fuelgauge's own API, under `/api/v1`.

mod classes;
mod handouts;
mod learners;
mod problems;
mod secrecy;
mod statement;
mod submissions;
mod view;

use super::{Dialect, Routes};

pub(super) use problems::OpenProblems;

pub(super) const DIALECT: Dialect = Dialect { name: "v1", routes, callback_body: None };

fn routes() -> Routes {
    submissions::routes()
        .merge(problems::routes())
        .merge(handouts::routes())
        .merge(learners::routes())
        .merge(classes::routes())
}
