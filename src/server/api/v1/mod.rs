//! fuelgauge's own API, under `/api/v1`.

mod problems;
mod secrecy;
mod submissions;
mod view;

use super::Dialect;

pub(super) const DIALECT: Dialect =
    Dialect { name: "v1", routes: || submissions::routes().merge(problems::routes()), callback_body: None };
