//! Submissions, problems and the queue, in SQLite or PostgreSQL. Each query is written once, for both.
//!
//! The table of submissions alone says what state a submission is in. The queue only delivers it to a worker.

mod classes;
mod database;
mod learners;
mod problems;
mod queue;
mod results;
mod rows;
mod submissions;
mod support_files;
mod tasks;
mod turns;

pub(super) use classes::ClassRow;
pub(super) use database::{Outage, Store, Stored};
pub(super) use learners::LearnerRow;
pub(super) use problems::ProblemRow;
pub(super) use queue::{Assignment, Claim, Demand, Handover};
pub(super) use results::{LargeOutput, NewResult, StoredResult};
pub(super) use submissions::{Filter, Labels, NewSubmission, NoRoom, Record, Room, State, Wanted};
pub(super) use tasks::WorkerName;
