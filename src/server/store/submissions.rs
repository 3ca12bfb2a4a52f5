//! The routes' side of the store: accepting, finding and removing submissions.

use super::database::{Durability, Store, Stored, Transaction, change, read, within};
use super::rows::{ROWS_AT_ONCE, statement_for_rows};
use super::tasks::{Queue, Ticket};
use super::turns::Turns;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// So many at a time, so that other writers get their turn.
const EXPIRED_AT_ONCE: i64 = 500;
const WAITING: &str = "SELECT count(*) FROM submissions WHERE state <> 'done' AND round = 0";
const WAITING_OF_CLIENT: &str = "SELECT count(*) FROM submissions WHERE state <> 'done' AND round = 0 AND client = $1";
const BACKLOGS: &str = "SELECT client, min(turn) AS first_turn, max(turn) AS last_turn FROM submissions
    WHERE state <> 'done' AND round = 0 AND state = 'queued' GROUP BY client";
/// In PostgreSQL, writers that count what is waiting at the same time would each find room.
const ADMISSION_LOCK: i64 = i64::from_be_bytes(*b"fuelgaug");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub(in crate::server) enum State {
    Queued,
    Running,
    Done,
}

impl From<String> for State {
    fn from(stored: String) -> Self {
        [State::Queued, State::Running].into_iter().find(|state| state.name() == stored).unwrap_or(State::Done)
    }
}

impl State {
    fn name(self) -> &'static str {
        ["queued", "running", "done"][self as usize]
    }
}

pub(in crate::server) struct NewSubmission {
    pub job: String,
    pub problem: Option<String>,
    pub language: Option<&'static str>,
    pub callback_url: Option<String>,
    /// The name of the dialect of the API that it came by.
    pub dialect: &'static str,
    /// What that dialect gives back and the job does not hold, as JSON.
    pub dialect_fields: Option<String>,
    /// Submissions with the same one take their turns one after another.
    pub client: String,
    pub labels: Labels,
}

/// Whose a submission is, and what it is for.
#[derive(Clone, Default, PartialEq, Eq, sqlx::FromRow)]
pub(in crate::server) struct Labels {
    pub learner: Option<String>,
    /// The id of the export that it came in.
    pub class: Option<String>,
    /// There if it names a problem and yet earns no grade on it.
    pub purpose: Option<String>,
}

/// The most submissions that may be unfinished.
#[derive(Clone, Copy)]
pub(in crate::server) struct Room {
    pub in_all: u32,
    pub for_a_learner: u32,
}

#[derive(Clone, Copy)]
pub(in crate::server) enum NoRoom {
    InAll,
    ForTheLearner,
}

struct Admitted<'a> {
    submission: &'a NewSubmission,
    token: String,
    turn: i64,
}

/// The last four are JSON, and are there only if they were [`Wanted`].
#[derive(sqlx::FromRow)]
pub(in crate::server) struct Record {
    pub number: i64,
    pub token: String,
    #[sqlx(try_from = "String")]
    pub state: State,
    pub round: i64,
    pub problem: Option<String>,
    pub language: Option<String>,
    pub verdict: Option<String>,
    pub created_ms: i64,
    pub finished_ms: Option<i64>,
    pub dialect: String,
    #[sqlx(flatten)]
    pub labels: Labels,
    pub dialect_fields: Option<String>,
    pub progress: Option<String>,
    pub result: Option<String>,
    pub job: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) enum Wanted {
    Summary,
    Result,
    Job,
}

macro_rules! records {
    ($($condition:literal),+) => {
        concat!(
            "SELECT number, token, state, round, problem, language, verdict, created_ms, finished_ms, dialect,
                learner, class, purpose,
                CASE WHEN $1 THEN dialect_fields END AS dialect_fields, CASE WHEN $1 THEN progress END AS progress,
                CASE WHEN $1 THEN result END AS result, CASE WHEN $2 THEN job END AS job
            FROM submissions LEFT JOIN labels USING (number) WHERE ",
            $($condition),+
        )
    };
}

#[derive(Default)]
pub(in crate::server) struct Filter {
    pub problem: Option<String>,
    pub state: Option<State>,
    pub dialect: Option<&'static str>,
    pub learner: Option<String>,
    /// Only those with a lower number.
    pub before: Option<i64>,
    pub skipped: i64,
    pub most: i64,
}

impl Store {
    /// Stores the submissions of several requests for good. Each request gets its tokens, unless there is no room for
    /// all of its submissions.
    pub(in crate::server) async fn accept(
        &self,
        requests: &[Vec<NewSubmission>],
        room: Room,
    ) -> Stored<Vec<Result<Vec<String>, NoRoom>>> {
        let mut transaction = self.begin(Durability::Kept).await?;
        if let Transaction::Postgres(open) = &mut transaction {
            sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(ADMISSION_LOCK).execute(&mut **open).await?;
        }
        let waiting: i64 = within!(transaction, |connection| sqlx::query_scalar(WAITING).fetch_one(connection).await?);
        let backlogs = within!(transaction, |connection| sqlx::query_as(BACKLOGS).fetch_all(connection).await?);
        let mut turns = Turns::after(backlogs);
        let now_ms = transaction.now_ms().await?;
        let mut admitted = Vec::<Admitted<'_>>::new();
        let mut answers = Vec::new();
        for request in requests {
            if waiting + (admitted.len() + request.len()) as i64 > room.in_all.into() {
                answers.push(Err(NoRoom::InAll));
                continue;
            }
            if let Some(NewSubmission { client, .. }) = request.first().filter(|first| first.labels.learner.is_some()) {
                let stored: i64 = within!(transaction, |connection| {
                    sqlx::query_scalar(WAITING_OF_CLIENT).bind(client).fetch_one(connection).await?
                });
                let new = admitted.iter().filter(|other| other.submission.client == *client).count() + request.len();
                if stored + new as i64 > room.for_a_learner.into() {
                    answers.push(Err(NoRoom::ForTheLearner));
                    continue;
                }
            }
            let tokens: Vec<_> = request.iter().map(|_| uuid::Uuid::new_v4().to_string()).collect();
            for (submission, token) in request.iter().zip(&tokens) {
                admitted.push(Admitted { submission, token: token.clone(), turn: turns.next(&submission.client) });
            }
            answers.push(Ok(tokens));
        }
        for group in admitted.chunks(ROWS_AT_ONCE) {
            let tickets = transaction.insert(group, now_ms).await?;
            transaction.push(Queue::Main, &tickets, now_ms).await?;
        }
        for Admitted { submission, token, .. } in admitted.iter().filter(|it| it.submission.labels != Labels::default())
        {
            let statement = "INSERT INTO labels (number, learner, class, purpose)
                SELECT number, $2, $3, $4 FROM submissions WHERE token = $1";
            let Labels { learner, class, purpose } = &submission.labels;
            change!(transaction, statement, token, learner, class, purpose);
        }
        transaction.commit().await.map(|()| answers)
    }

    pub(in crate::server) async fn find(&self, token: &str, wanted: Wanted) -> Stored<Option<Record>> {
        if !is_token(token) {
            return Ok(None);
        }
        Ok(read!(self, |pool| {
            let query = sqlx::query_as(records!("token = $3")).bind(wanted >= Wanted::Result);
            query.bind(wanted >= Wanted::Job).bind(token).fetch_optional(pool).await?
        }))
    }

    /// The newest first.
    pub(in crate::server) async fn list(&self, filter: &Filter, wanted: Wanted) -> Stored<Vec<Record>> {
        macro_rules! filtered {
            ($of_learner:literal) => {
                records!(
                    $of_learner,
                    " AND ($3 IS NULL OR problem = $3) AND ($4 IS NULL OR state = $4) AND ($5 IS NULL OR dialect = $5)
                    AND number < $6 ORDER BY number DESC LIMIT $7 OFFSET $8"
                )
            };
        }
        // Only a plain condition lets the database use its index of learners.
        let query = if filter.learner.is_some() { filtered!("learner = $9") } else { filtered!("$9 IS NULL") };
        Ok(read!(self, |pool| {
            let query = sqlx::query_as(query).bind(wanted >= Wanted::Result).bind(wanted >= Wanted::Job);
            let query = query.bind(&filter.problem).bind(filter.state.map(State::name)).bind(filter.dialect);
            let query = query.bind(filter.before.unwrap_or(i64::MAX)).bind(filter.most).bind(filter.skipped);
            query.bind(&filter.learner).fetch_all(pool).await?
        }))
    }

    /// With their results, in the order of the export.
    pub(in crate::server) async fn members(&self, class: &str) -> Stored<Vec<Record>> {
        if !is_token(class) {
            return Ok(Vec::new());
        }
        let query = records!("class = $3 ORDER BY number");
        Ok(read!(self, |pool| sqlx::query_as(query).bind(true).bind(false).bind(class).fetch_all(pool).await?))
    }

    pub(in crate::server) async fn count_in_dialect(&self, dialect: &str) -> Stored<i64> {
        let query = "SELECT count(*) FROM submissions WHERE dialect = $1";
        Ok(read!(self, |pool| sqlx::query_scalar(query).bind(dialect).fetch_one(pool).await?))
    }

    /// How many new submissions are queued, and how many running.
    pub(in crate::server) async fn backlog(&self) -> Stored<(i64, i64)> {
        let query = "SELECT count(*) FILTER (WHERE state = 'queued'), count(*) FILTER (WHERE state = 'running')
            FROM submissions WHERE state <> 'done' AND round = 0";
        Ok(read!(self, |pool| sqlx::query_as(query).fetch_one(pool).await?))
    }

    /// Queues one submission again, or all those to a problem, and says how many. One that is queued stays so.
    pub(in crate::server) async fn regrade(&self, token: Option<&str>, problem: Option<&str>) -> Stored<usize> {
        let query = "UPDATE submissions SET round = round + 1, state = 'queued', lone_starts = 0,
                verdict = NULL, result = NULL, progress = NULL, finished_ms = NULL
            WHERE (token = $1 OR problem = $2) AND state <> 'queued' RETURNING number, round, turn";
        let mut transaction = self.begin(Durability::Kept).await?;
        let tickets: Vec<Ticket> = within!(transaction, |connection| {
            sqlx::query_as(query).bind(token).bind(problem).fetch_all(connection).await?
        });
        for ticket in &tickets {
            change!(transaction, "DELETE FROM output_parts WHERE number = $1", ticket.number);
        }
        let now_ms = transaction.now_ms().await?;
        transaction.push(Queue::Main, &tickets, now_ms).await?;
        transaction.commit().await.map(|()| tickets.len())
    }

    pub(in crate::server) async fn delete(&self, number: i64) -> Stored<()> {
        let mut transaction = self.begin(Durability::Kept).await?;
        change!(transaction, "DELETE FROM submissions WHERE number = $1", number);
        transaction.commit().await
    }

    /// Deletes a submission that has never had a result, and says whether it was one.
    pub(in crate::server) async fn withdraw(&self, number: i64) -> Stored<bool> {
        let mut transaction = self.begin(Durability::Kept).await?;
        let statement = "DELETE FROM submissions WHERE number = $1 AND state <> 'done' AND round = 0";
        let removed = change!(transaction, statement, number);
        transaction.commit().await.map(|()| removed > 0)
    }

    /// Removes those that ended more than `age` ago, and says how many.
    pub(in crate::server) async fn expire(&self, age: Duration) -> Stored<u64> {
        let statement =
            "DELETE FROM submissions WHERE number IN (SELECT number FROM submissions WHERE finished_ms < $1 LIMIT $2)";
        let ended_before = self.now_ms().await? - age.as_millis().try_into().unwrap_or(i64::MAX);
        let mut total = 0;
        loop {
            let mut transaction = self.begin(Durability::Repeatable).await?;
            let removed = change!(transaction, statement, ended_before, EXPIRED_AT_ONCE);
            transaction.commit().await?;
            total += removed;
            if removed == 0 {
                return Ok(total);
            }
        }
    }
}

impl Transaction {
    async fn insert(&mut self, group: &[Admitted<'_>], now_ms: i64) -> Stored<Vec<Ticket>> {
        let template = "INSERT INTO submissions
                (token, created_ms, job, problem, language, callback_url, dialect, dialect_fields, client, turn)
            VALUES {rows} RETURNING number, round, turn";
        Ok(within!(*self, |connection| {
            let mut query = sqlx::query_as(statement_for_rows(template, group.len(), 10));
            for Admitted { submission, token, turn } in group {
                let NewSubmission { job, problem, language, callback_url, dialect, dialect_fields, client, .. } =
                    submission;
                query = query.bind(token).bind(now_ms).bind(job).bind(problem).bind(language);
                query = query.bind(callback_url).bind(dialect).bind(dialect_fields).bind(client).bind(turn);
            }
            query.fetch_all(connection).await?
        }))
    }
}

/// PostgreSQL refuses some text, so none but a token's is sent to it.
fn is_token(text: &str) -> bool {
    uuid::Uuid::try_parse(text).is_ok()
}
