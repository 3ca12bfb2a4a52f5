//! A worker's side of the store: claiming jobs, and handing in what became of them.

use super::database::{Durability, Store, Stored, Transaction, change, read, within};
use super::results::NewResult;
use super::rows::{ROWS_AT_ONCE, statement_for_rows};
use super::tasks::{Lease, Queue, Task, Ticket, WorkerName};
use crate::model::digest::sha256;
use std::time::Duration;

/// The right to give one submission its result, unless someone else does so first.
#[derive(Clone)]
pub(in crate::server) struct Claim {
    lease: Lease,
    ticket: Ticket,
    pub token: String,
    pub callback_url: Option<String>,
}

impl Claim {
    /// A token gives access to its submission, so logs get only the start of its digest.
    pub(in crate::server) fn logged_id(&self) -> String {
        sha256(self.token.as_bytes())[..12].to_owned()
    }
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
    Result(Claim, NewResult),
    Called(Claim),
    /// The job proved too long for a spare slot, and must wait for an ordinary one.
    Deferred(Claim),
}

/// The jobs that a worker has room for.
#[derive(Clone, Copy)]
pub(in crate::server) struct Demand {
    pub jobs: usize,
    /// How many of them may be deferred ones. Those come first, since their turn has come once already.
    pub deferred: usize,
}

impl Store {
    pub(in crate::server) async fn register(&self, slots: usize, silence: Duration) -> Stored<WorkerName> {
        let name = WorkerName::new(slots);
        let mut transaction = self.begin(Durability::Repeatable).await?;
        transaction.register(&name).await?;
        transaction.beat(&name, silence).await?;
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

    /// Stores `handovers`, and claims jobs. Doing it twice does no harm.
    pub(in crate::server) async fn exchange(
        &self,
        worker: &WorkerName,
        handovers: &[Handover],
        demand: Demand,
    ) -> Stored<Vec<Assignment>> {
        let mut transaction = self.begin(Durability::Repeatable).await?;
        let mut finished = transaction.hand_over(handovers).await?;
        let mut tasks = transaction.fetch(Queue::Long, worker, demand.deferred).await?;
        tasks.extend(transaction.fetch(Queue::Main, worker, demand.jobs - tasks.len()).await?);
        let mut assignments = Vec::new();
        for group in tasks.chunks(ROWS_AT_ONCE) {
            let mut started = transaction.mark_running(group).await?;
            for task in group {
                let is_its = |it: &mut Started| (it.number, it.round) == (task.ticket.number, task.ticket.round);
                match started.extract_if(.., is_its).next().and_then(|submission| submission.assign(task)) {
                    Some(assignment) => assignments.push(assignment),
                    None => finished.push(task.lease.clone()),
                }
            }
        }
        transaction.finish(&finished).await?;
        transaction.commit().await.map(|()| assignments)
    }

    /// A result is no longer wanted once its submission is deleted, queued again, or finished by another worker.
    pub(in crate::server) async fn is_result_wanted(&self, claim: &Claim) -> Stored<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM submissions WHERE number = $1 AND round = $2 AND state <> 'done')";
        let Ticket { number, round, .. } = claim.ticket;
        Ok(read!(self, |pool| sqlx::query_scalar(query).bind(number).bind(round).fetch_one(pool).await?))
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
    /// Gives the tasks that have nothing left to do.
    async fn hand_over(&mut self, handovers: &[Handover]) -> Stored<Vec<Lease>> {
        let mut finished = Vec::new();
        if handovers.is_empty() {
            return Ok(finished);
        }
        let now_ms = self.now_ms().await?;
        let mut results = Vec::new();
        for handover in handovers {
            match handover {
                Handover::Progress(Claim { ticket, .. }, cases) => {
                    let statement =
                        "UPDATE submissions SET progress = $3 WHERE number = $1 AND round = $2 AND state <> 'done'";
                    change!(*self, statement, ticket.number, ticket.round, cases);
                }
                Handover::Result(claim, result) => {
                    results.push((claim.ticket, result));
                    finished.extend(claim.callback_url.is_none().then(|| claim.lease.clone()));
                }
                Handover::Called(claim) => finished.push(claim.lease.clone()),
                Handover::Deferred(Claim { ticket, lease, .. }) => {
                    let statement = "UPDATE submissions SET state = 'queued', progress = NULL
                        WHERE number = $1 AND round = $2 AND state <> 'done'";
                    change!(*self, statement, ticket.number, ticket.round);
                    self.push(Queue::Long, &[*ticket], now_ms).await?;
                    finished.push(lease.clone());
                }
            }
        }
        self.store_results(&results, now_ms).await?;
        Ok(finished)
    }

    /// Gives the submissions of these tasks in any order, without those that are gone or have been queued again.
    async fn mark_running(&mut self, group: &[Task]) -> Stored<Vec<Started>> {
        let template = "WITH given (given_number, given_round) AS (VALUES {rows})
            UPDATE submissions SET state = CASE state WHEN 'done' THEN state ELSE 'running' END
            FROM given WHERE number = given_number AND round = given_round
            RETURNING number, round, token, state, callback_url, job,
                (SELECT revision FROM problems WHERE name = problem) AS problem_revision";
        Ok(within!(*self, |connection| {
            let mut query = sqlx::query_as(statement_for_rows(template, group.len(), 2));
            for Task { ticket, .. } in group {
                query = query.bind(ticket.number).bind(ticket.round);
            }
            query.fetch_all(connection).await?
        }))
    }
}

#[derive(sqlx::FromRow)]
struct Started {
    number: i64,
    round: i64,
    token: String,
    state: String,
    callback_url: Option<String>,
    job: String,
    problem_revision: Option<String>,
}

impl Started {
    /// Gives nothing if the submission needs no more work.
    fn assign(self, task: &Task) -> Option<Assignment> {
        let Started { token, state, callback_url, job, problem_revision, .. } = self;
        let claim = Claim { lease: task.lease.clone(), ticket: task.ticket, token, callback_url };
        match state.as_str() {
            "done" => claim.callback_url.is_some().then_some(Assignment::Callback(claim)),
            _ => Some(Assignment::Job { claim, job, problem_revision, was_taken_over: task.was_taken_over }),
        }
    }
}
