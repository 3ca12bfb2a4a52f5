//! A worker's side of the store: claiming jobs, and handing in what became of them.

use super::tasks::{Task, Ticket};
use super::{Durability, Store, Stored, Transaction, change, now_ms, within};
use crate::judge::Verdict;
use std::time::Duration;

/// Unique, and it says how many jobs its worker runs at once.
pub(in crate::server) struct WorkerName(pub(super) String);

impl WorkerName {
    fn slots(&self) -> i64 {
        self.0.rsplit('/').next().and_then(|slots| slots.parse().ok()).unwrap_or(0)
    }
}

/// The right to give one submission its result, unless someone else does so first.
#[derive(Clone)]
pub(in crate::server) struct Claim {
    task: String,
    ticket: Ticket,
    pub token: String,
    pub callback_url: Option<String>,
}

pub(in crate::server) enum Assignment {
    Job {
        claim: Claim,
        job: String,
        problem_revision: Option<String>,
        was_taken_over: bool,
    },
    /// The last worker stored the result, and died before it had told of it.
    Callback(Claim),
}

pub(in crate::server) enum Handover {
    Progress(Claim, String),
    /// If there is a callback, the task stays in the queue until that is [`Handover::Called`].
    Result(Claim, Verdict, String),
    Called(Claim),
}

impl Store {
    pub(in crate::server) async fn register(&self, slots: usize, silence: Duration) -> Stored<WorkerName> {
        let name = WorkerName(format!("{}/{slots}", uuid::Uuid::new_v4()));
        let mut transaction = self.begin(Durability::Repeatable).await?;
        transaction.register(&name).await?;
        transaction.beat(&name, silence).await?;
        transaction.forget_dead_workers().await?;
        transaction.commit().await.map(|()| name)
    }

    /// Gives the number of jobs that were taken from dead workers.
    pub(in crate::server) async fn beat(&self, worker: &WorkerName, silence: Duration) -> Stored<u64> {
        let mut transaction = self.begin(Durability::Repeatable).await?;
        let freed = transaction.beat(worker, silence).await?;
        transaction.commit().await.map(|()| freed)
    }

    /// How many jobs the live workers can run at once.
    pub(in crate::server) async fn slots(&self) -> Stored<i64> {
        Ok(self.live_workers().await?.iter().map(WorkerName::slots).sum())
    }

    /// Stores `handovers`, and claims up to `wanted` jobs. Doing it twice does no harm.
    pub(in crate::server) async fn exchange(
        &self,
        worker: &WorkerName,
        handovers: &[Handover],
        wanted: usize,
    ) -> Stored<Vec<Assignment>> {
        let (mut transaction, mut assignments) = (self.begin(Durability::Repeatable).await?, Vec::new());
        for handover in handovers {
            transaction.hand_over(handover).await?;
        }
        for task in transaction.fetch(worker, wanted).await? {
            assignments.extend(transaction.assign(task).await?);
        }
        transaction.commit().await.map(|()| assignments)
    }

    /// Notes that a job which was taken over starts with no other beside it, and says how often it has.
    pub(in crate::server) async fn count_lone_start(&self, claim: &Claim) -> Stored<i64> {
        let mut transaction = self.begin(Durability::Kept).await?;
        let count = within!(transaction, |connection| {
            let query = "UPDATE submissions SET lone_starts = lone_starts + 1 WHERE number = $1 RETURNING lone_starts";
            sqlx::query_scalar(query).bind(claim.ticket.number).fetch_optional(connection).await?
        });
        transaction.commit().await.map(|()| count.unwrap_or(0))
    }
}

impl Transaction {
    async fn hand_over(&mut self, handover: &Handover) -> Stored<()> {
        match handover {
            Handover::Progress(Claim { ticket, .. }, cases) => {
                let statement =
                    "UPDATE submissions SET progress = $3 WHERE number = $1 AND round = $2 AND state <> 'done'";
                change!(*self, statement, ticket.number, ticket.round, cases);
                Ok(())
            }
            Handover::Result(Claim { ticket, task, callback_url, .. }, verdict, result) => {
                let statement = "UPDATE submissions
                    SET state = 'done', verdict = $3, result = $4, finished_ms = $5, progress = NULL
                    WHERE number = $1 AND round = $2 AND state <> 'done'";
                change!(*self, statement, ticket.number, ticket.round, verdict.to_string(), result, now_ms());
                if callback_url.is_some() { Ok(()) } else { self.remove(task).await }
            }
            Handover::Called(claim) => self.remove(&claim.task).await,
        }
    }

    async fn assign(&mut self, Task { id, ticket, was_taken_over }: Task) -> Stored<Option<Assignment>> {
        let query = "UPDATE submissions SET state = CASE state WHEN 'done' THEN state ELSE 'running' END
            WHERE number = $1 AND round = $2
            RETURNING token, state, callback_url, job, (SELECT revision FROM problems WHERE name = problem)";
        let found: Option<(String, String, _, _, _)> = within!(*self, |connection| {
            sqlx::query_as(query).bind(ticket.number).bind(ticket.round).fetch_optional(connection).await?
        });
        if let Some((token, state, callback_url, job, problem_revision)) = found {
            let claim = Claim { task: id.clone(), ticket, token, callback_url };
            if state != "done" {
                return Ok(Some(Assignment::Job { claim, job, problem_revision, was_taken_over }));
            } else if claim.callback_url.is_some() {
                return Ok(Some(Assignment::Callback(claim)));
            }
        }
        self.remove(&id).await.map(|()| None)
    }
}
