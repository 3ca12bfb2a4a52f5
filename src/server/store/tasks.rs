//! apalis's queue, inside our own transactions: a submission and its task come and go together.
//!
//! apalis's worker loop is not used. It always claims ahead of its free threads, and ends at an error of the database.

use super::queue::WorkerName;
use super::{Store, Stored, Transaction, change, read};
use apalis_core::backend::WorkerFilter;
use apalis_core::task::builder::TaskBuilder;
use apalis_core::worker::context::WorkerContext;
use apalis_postgres::queries as postgres;
use apalis_sqlite::queries as sqlite;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const QUEUE: &str = "fuelgauge";

/// Which grading of which submission a task stands for.
#[derive(Clone, Copy, Serialize, Deserialize, sqlx::FromRow)]
pub(super) struct Ticket {
    pub number: i64,
    pub round: i64,
}

pub(super) struct Task {
    pub id: String,
    pub ticket: Ticket,
    pub was_taken_over: bool,
}

impl Transaction {
    /// New submissions go ahead of those that are graded again.
    pub(super) async fn push(&mut self, tickets: &[Ticket]) -> Stored<()> {
        let task = |ticket: &Ticket| {
            let content = serde_json::to_vec(ticket).expect("a ticket is plain data");
            TaskBuilder::new(content).priority((ticket.round == 0).into()).build()
        };
        let tasks: Vec<_> = tickets.iter().map(task).collect();
        match self {
            _ if tasks.is_empty() => {}
            Transaction::Sqlite(open) => sqlite::push_tasks(&mut **open, QUEUE, &tasks).await?,
            Transaction::Postgres(open) => postgres::push_tasks(&mut **open, QUEUE, tasks).await?,
        }
        Ok(())
    }

    pub(super) async fn fetch(&mut self, worker: &WorkerName, count: usize) -> Stored<Vec<Task>> {
        let worker = WorkerContext::new(&worker.0);
        let fetched = match self {
            _ if count == 0 => Vec::new(),
            Transaction::Sqlite(open) => {
                sqlite::fetch_next(&mut **open, &sqlite_config().batch_size(count), &worker).await?
            }
            Transaction::Postgres(open) => {
                let config = apalis_postgres::Config::default().queue(QUEUE).batch_size(count);
                postgres::fetch_next(&mut **open, &config, &worker).await?
            }
        };
        let tasks = fetched.iter().map(|task| {
            let id = task.task_id().map(ToString::to_string).unwrap_or_default();
            Ok(Task { id, ticket: serde_json::from_slice(&task.args)?, was_taken_over: task.attempt() > 0 })
        });
        tasks.collect()
    }

    pub(super) async fn remove(&mut self, task: &str) -> Stored<()> {
        let statement = self.either("DELETE FROM Jobs WHERE id = $1", "DELETE FROM apalis.jobs WHERE id = $1");
        change!(*self, statement, task);
        Ok(())
    }

    pub(super) async fn register(&mut self, worker: &WorkerName) -> Stored<()> {
        let worker = WorkerContext::new(&worker.0);
        match self {
            Transaction::Sqlite(open) => sqlite::register_worker(&mut **open, &sqlite_config(), &worker, QUEUE).await?,
            Transaction::Postgres(open) => {
                postgres::register_worker(&mut **open, QUEUE, &worker, &Default::default(), QUEUE).await?;
            }
        }
        Ok(())
    }

    /// Says that `worker` lives, and frees the tasks of those that have not said so for `silence`.
    pub(super) async fn beat(&mut self, worker: &WorkerName, silence: Duration) -> Stored<u64> {
        let (worker, seconds) = (WorkerContext::new(&worker.0), silence.as_secs());
        Ok(match self {
            Transaction::Sqlite(open) => {
                sqlite::keep_alive(&mut **open, &sqlite_config(), &worker).await?;
                sqlite::reenqueue_orphaned(&mut **open, seconds as i64, QUEUE, &WorkerFilter::None).await?
            }
            Transaction::Postgres(open) => {
                postgres::keep_alive(&mut **open, QUEUE, &worker).await?;
                postgres::reenqueue_orphaned(&mut **open, QUEUE, seconds).await?
            }
        })
    }

    pub(super) async fn forget_dead_workers(&mut self) -> Stored<()> {
        let statement = self.either(
            "DELETE FROM Workers WHERE last_seen < unixepoch() - 86400
             AND NOT EXISTS (SELECT 1 FROM Jobs WHERE lock_by = Workers.id)",
            "DELETE FROM apalis.workers WHERE worker_type = 'fuelgauge' AND last_seen < now() - interval '1 day'
             AND NOT EXISTS (SELECT 1 FROM apalis.jobs WHERE lock_by = workers.id)",
        );
        change!(*self, statement);
        Ok(())
    }

    fn either(&self, sqlite: &'static str, postgres: &'static str) -> &'static str {
        if matches!(self, Transaction::Sqlite(_)) { sqlite } else { postgres }
    }
}

impl Store {
    /// Those that were heard from in the last three seconds.
    pub(super) async fn live_workers(&self) -> Stored<Vec<WorkerName>> {
        let query = match self {
            Store::Sqlite { .. } => "SELECT id FROM Workers WHERE worker_type = $1 AND last_seen >= unixepoch() - 3",
            Store::Postgres(_) => {
                "SELECT id FROM apalis.workers WHERE worker_type = $1 AND last_seen >= now() - interval '3 s'"
            }
        };
        let names = read!(self, |pool| sqlx::query_scalar(query).bind(QUEUE).fetch_all(pool).await?);
        Ok(names.into_iter().map(WorkerName).collect())
    }
}

fn sqlite_config() -> apalis_sqlite::Config {
    apalis_sqlite::Config::default().queue(QUEUE)
}
