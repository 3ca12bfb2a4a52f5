//! apalis's queue, inside our own transactions: a submission and its task come and go together.
//!
//! apalis's worker loop is not used. It always claims ahead of its free threads, and ends at an error of the database.

use super::database::{Store, Stored, Transaction, within};
use apalis_core::backend::{ListWorkers, TaskResult, WorkerFilter};
use apalis_core::task::builder::TaskBuilder;
use apalis_core::task::status::Status;
use apalis_core::task::task_id::TaskId;
use apalis_core::worker::context::WorkerContext;
use apalis_postgres::{PostgresStorage, queries as postgres};
use apalis_sqlite::{SqliteStorage, queries as sqlite};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Workers register under this name, whichever queue they take a task from.
const QUEUE: &str = "fuelgauge";
const LONG_QUEUE: &str = "fuelgauge-long";
/// The priority of turn 0. apalis serves the highest first, and PostgreSQL holds it in 32 bits.
const TOP_PRIORITY: i64 = i32::MAX as i64;
/// A worker that has been silent for longer is not counted in the number of slots.
const LIVE_SECONDS: i64 = 3;

#[derive(Clone, Copy)]
pub(super) enum Queue {
    /// Where every submission starts.
    Main,
    /// For jobs that were tried in a spare slot and proved to be long.
    Long,
}

impl Queue {
    fn name(self) -> &'static str {
        match self {
            Queue::Main => QUEUE,
            Queue::Long => LONG_QUEUE,
        }
    }
}

/// A unique name, which ends with the number of jobs that its worker runs at once.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::server) struct WorkerName(String);

impl WorkerName {
    pub(super) fn new(slots: usize) -> Self {
        WorkerName(format!("{}/{slots}", uuid::Uuid::new_v4()))
    }

    pub(super) fn slots(&self) -> i64 {
        self.0.rsplit('/').next().and_then(|slots| slots.parse().ok()).unwrap_or(0)
    }
}

/// Which grading of which submission a task stands for.
#[derive(Clone, Copy, Serialize, Deserialize, sqlx::FromRow)]
pub(super) struct Ticket {
    pub number: i64,
    /// How often the submission had been queued again.
    pub round: i64,
    #[serde(default)]
    pub turn: i64,
}

impl Ticket {
    /// New submissions go in the order of their turns, and ahead of those that are graded again.
    fn priority(self) -> usize {
        if self.round == 0 { (TOP_PRIORITY - self.turn).max(1) as usize } else { 0 }
    }
}

/// A task in the hands of a worker. apalis lets only that worker finish it.
#[derive(Clone)]
pub(super) struct Lease {
    id: TaskId,
    worker: WorkerName,
}

pub(super) struct Task {
    pub lease: Lease,
    pub ticket: Ticket,
    pub was_taken_over: bool,
}

impl Transaction {
    pub(super) async fn push(&mut self, queue: Queue, tickets: &[Ticket], now_ms: i64) -> Stored<()> {
        let task = |ticket: &Ticket| {
            let content = serde_json::to_vec(ticket).expect("a ticket is plain data");
            TaskBuilder::new(content).priority(ticket.priority()).run_at_timestamp(now_ms as u64 / 1000).build()
        };
        let tasks: Vec<_> = tickets.iter().map(task).collect();
        match self {
            _ if tasks.is_empty() => {}
            Transaction::Sqlite(open) => sqlite::push_tasks(&mut **open, queue.name(), &tasks).await?,
            Transaction::Postgres(open) => postgres::push_tasks(&mut **open, queue.name(), tasks).await?,
        }
        Ok(())
    }

    pub(super) async fn fetch(&mut self, queue: Queue, worker: &WorkerName, count: usize) -> Stored<Vec<Task>> {
        let context = WorkerContext::new(&worker.0);
        let fetched = match self {
            _ if count == 0 => Vec::new(),
            Transaction::Sqlite(open) => {
                let config = sqlite_config().queue(queue.name()).batch_size(count);
                sqlite::fetch_next(&mut **open, &config, &context).await?
            }
            Transaction::Postgres(open) => {
                let config = postgres_config().queue(queue.name()).batch_size(count);
                postgres::fetch_next(&mut **open, &config, &context).await?
            }
        };
        let mut tasks = Vec::new();
        let mut damaged = Vec::new();
        for task in &fetched {
            let id = task.task_id().expect("a stored task has an id").clone();
            let lease = Lease { id, worker: worker.clone() };
            match serde_json::from_slice(&task.args) {
                Ok(ticket) => tasks.push(Task { lease, ticket, was_taken_over: task.attempt() > 0 }),
                Err(_) => damaged.push(lease),
            }
        }
        if !damaged.is_empty() {
            tracing::error!("a task in the queue could not be read, so every unfinished submission is queued anew");
            self.finish(&damaged).await?;
            self.queue_unfinished().await?;
        }
        // The databases choose the tasks in order, but may give them back in any.
        tasks.sort_by_key(|task| (std::cmp::Reverse(task.ticket.priority()), task.ticket.number));
        Ok(tasks)
    }

    /// Nothing says which submission a damaged task stood for. A second task does no harm to the others, since only
    /// the first result of a submission is stored.
    async fn queue_unfinished(&mut self) -> Stored<()> {
        let query = "SELECT number, round, turn FROM submissions WHERE state <> 'done' ORDER BY number";
        let tickets: Vec<Ticket> = within!(*self, |connection| sqlx::query_as(query).fetch_all(connection).await?);
        let now_ms = self.now_ms().await?;
        self.push(Queue::Main, &tickets, now_ms).await
    }

    /// A task that another worker has taken over is left to that worker.
    pub(super) async fn finish(&mut self, leases: &[Lease]) -> Stored<()> {
        let done = |lease: &Lease| TaskResult {
            task_id: lease.id.clone(),
            attempt: 1,
            status: Status::Done,
            result: Ok(serde_json::Value::Null),
        };
        let of_each_worker: Vec<_> = leases.chunk_by(|one, next| one.worker == next.worker).collect();
        for leases in of_each_worker {
            let results: Vec<_> = leases.iter().map(done).collect();
            let results: Vec<_> = results.iter().collect();
            let worker = &leases[0].worker.0;
            match self {
                Transaction::Sqlite(open) => sqlite::ack_tasks(&mut **open, &results, worker).await?,
                Transaction::Postgres(open) => postgres::handle_results(&mut **open, &results, worker).await?,
            };
        }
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
        let worker = WorkerContext::new(&worker.0);
        let seconds = silence.as_secs();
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
}

impl Store {
    pub(super) async fn live_workers(&self) -> Stored<Vec<WorkerName>> {
        let workers = match self {
            Store::Sqlite { readers, .. } => {
                SqliteStorage::<Ticket>::new(readers).with_config(sqlite_config()).list_workers().await?
            }
            Store::Postgres(pool) => {
                PostgresStorage::<Ticket>::new(pool).with_config(postgres_config()).list_workers().await?
            }
        };
        let earliest = self.now_ms().await? / 1000 - LIVE_SECONDS;
        let live = workers.into_iter().filter(|worker| worker.last_heartbeat as i64 >= earliest);
        Ok(live.map(|worker| WorkerName(worker.id)).collect())
    }
}

fn sqlite_config() -> apalis_sqlite::Config {
    apalis_sqlite::Config::default().queue(QUEUE)
}

fn postgres_config() -> apalis_postgres::Config {
    apalis_postgres::Config::default().queue(QUEUE)
}
