//! The routes' side of the store: accepting, finding and removing submissions.

use super::tasks::Ticket;
use super::{Durability, Store, Stored, change, now_ms, read, within};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// So many at a time, so that other writers get their turn.
const EXPIRED_AT_ONCE: i64 = 500;
const WAITING: &str = "SELECT count(*) FROM submissions WHERE state <> 'done' AND round = 0";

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
    /// For one that came by Judge0's routes, what they give back that is not in the job.
    pub judge0: Option<String>,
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
    pub judge0: Option<String>,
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
    ($condition:literal) => {
        concat!(
            "SELECT number, token, state, round, problem, language, verdict, created_ms, finished_ms,
                CASE WHEN $1 THEN judge0 END AS judge0, CASE WHEN $1 THEN progress END AS progress,
                CASE WHEN $1 THEN result END AS result, CASE WHEN $2 THEN job END AS job
            FROM submissions WHERE ",
            $condition
        )
    };
}

#[derive(Default)]
pub(in crate::server) struct Filter {
    pub problem: Option<String>,
    pub state: Option<State>,
    pub only_judge0: bool,
    /// Only those with a lower number.
    pub before: Option<i64>,
    pub skipped: i64,
    pub most: i64,
}

impl Store {
    /// Stores all of them for good and gives their tokens, or none if more than `room` would then be waiting.
    pub(in crate::server) async fn accept(&self, new: &[NewSubmission], room: u32) -> Stored<Option<Vec<String>>> {
        let mut transaction = self.begin(Durability::Kept).await?;
        let waiting: i64 = within!(transaction, |connection| sqlx::query_scalar(WAITING).fetch_one(connection).await?);
        if waiting + new.len() as i64 > room.into() {
            return Ok(None);
        }
        let (mut tokens, mut tickets) = (Vec::new(), Vec::new());
        for NewSubmission { job, problem, language, callback_url, judge0 } in new {
            let token = uuid::Uuid::new_v4().to_string();
            let query = "INSERT INTO submissions (token, created_ms, job, problem, language, callback_url, judge0)
                VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING number, round";
            tickets.push(within!(transaction, |connection| {
                let query = sqlx::query_as(query).bind(&token).bind(now_ms()).bind(job).bind(problem).bind(language);
                query.bind(callback_url).bind(judge0).fetch_one(connection).await?
            }));
            tokens.push(token);
        }
        transaction.push(&tickets).await?;
        transaction.commit().await.map(|()| Some(tokens))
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
        let query = records!(
            "($3 IS NULL OR problem = $3) AND ($4 IS NULL OR state = $4) AND (NOT $5 OR judge0 IS NOT NULL)
            AND number < $6 ORDER BY number DESC LIMIT $7 OFFSET $8"
        );
        Ok(read!(self, |pool| {
            let query = sqlx::query_as(query).bind(wanted >= Wanted::Result).bind(wanted >= Wanted::Job);
            let query = query.bind(&filter.problem).bind(filter.state.map(State::name)).bind(filter.only_judge0);
            query.bind(filter.before.unwrap_or(i64::MAX)).bind(filter.most).bind(filter.skipped).fetch_all(pool).await?
        }))
    }

    pub(in crate::server) async fn count_of_judge0(&self) -> Stored<i64> {
        let query = "SELECT count(*) FROM submissions WHERE judge0 IS NOT NULL";
        Ok(read!(self, |pool| sqlx::query_scalar(query).fetch_one(pool).await?))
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
            WHERE (token = $1 OR problem = $2) AND state <> 'queued' RETURNING number, round";
        let mut transaction = self.begin(Durability::Kept).await?;
        let tickets: Vec<Ticket> = within!(transaction, |connection| {
            sqlx::query_as(query).bind(token).bind(problem).fetch_all(connection).await?
        });
        transaction.push(&tickets).await?;
        transaction.commit().await.map(|()| tickets.len())
    }

    pub(in crate::server) async fn delete(&self, record: &Record) -> Stored<()> {
        let mut transaction = self.begin(Durability::Kept).await?;
        change!(transaction, "DELETE FROM submissions WHERE number = $1", record.number);
        transaction.commit().await
    }

    /// Removes those that ended more than `age` ago, and says how many.
    pub(in crate::server) async fn expire(&self, age: Duration) -> Stored<u64> {
        let statement =
            "DELETE FROM submissions WHERE number IN (SELECT number FROM submissions WHERE finished_ms < $1 LIMIT $2)";
        let (ended_before, mut total) = (now_ms() - age.as_millis().try_into().unwrap_or(i64::MAX), 0);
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

/// PostgreSQL refuses some text, so none but a token's is sent to it.
fn is_token(text: &str) -> bool {
    uuid::Uuid::try_parse(text).is_ok()
}
