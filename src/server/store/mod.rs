//! Submissions, problems and the queue, in SQLite or PostgreSQL. Each query is written once, for both.
//!
//! The table of submissions alone says what state a submission is in. The queue only delivers it to a worker.

mod database;
mod problems;
mod queue;
mod results;
mod rows;
mod submissions;
mod tasks;
mod turns;

pub(super) use database::{Outage, Store, Stored};
pub(super) use problems::ProblemRow;
pub(super) use queue::{Assignment, Claim, Demand, Handover};
pub(super) use results::{LargeOutput, NewResult, StoredResult};
pub(super) use submissions::{Filter, NewSubmission, Record, State, Wanted};
pub(super) use tasks::WorkerName;
