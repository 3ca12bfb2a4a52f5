//! A stored submission as `/api/v1` shows it.

use super::guard::Role;
use super::{secrecy, timestamp};
use crate::experiment::job::{Job, JobResult};
use crate::server::progress::CaseLine;
use crate::server::store::{Record, State};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A job, and how far it has come.
#[derive(Serialize, utoipa::ToSchema)]
pub(super) struct Submission {
    /// Whoever has this can read the submission.
    pub id: String,
    pub state: State,
    /// How often it has been queued again.
    pub regrades: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    created_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    finished_at: Option<String>,
    /// The cases that have ended so far.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<JobResult>,
    /// What was submitted, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<Job>,
}

pub(super) fn stored<T: DeserializeOwned>(column: &Option<String>) -> Option<T> {
    let parsed = serde_json::from_str(column.as_ref()?);
    parsed.inspect_err(|error| tracing::error!(%error, "a stored submission cannot be read")).ok()
}

impl Submission {
    pub(super) fn of(record: Record, role: Role) -> Self {
        let mut result: Option<JobResult> = stored(&record.result);
        let mut cases = match result.as_ref().and_then(|result| result.grade.as_ref()) {
            Some(grade) => grade.cases.iter().map(CaseLine::from).collect(),
            None => stored::<Vec<_>>(&record.progress).unwrap_or_default(),
        };
        if record.problem.is_some() && role != Role::Admin {
            (cases, result) = (cases.into_iter().map(secrecy::line).collect(), result.map(secrecy::result));
        }
        Submission {
            job: stored(&record.job),
            id: record.token,
            state: record.state,
            regrades: record.round,
            problem: record.problem,
            language: record.language,
            verdict: record.verdict,
            created_at: timestamp(record.created_ms),
            finished_at: record.finished_ms.map(timestamp),
            cases,
            result,
        }
    }
}
