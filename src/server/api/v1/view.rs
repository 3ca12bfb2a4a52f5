//! A stored submission as `/api/v1` shows it.

use super::secrecy;
use crate::job::{Data, JobDocument, JobResult};
use crate::server::api::guard::Role;
use crate::server::api::{stored, timestamp};
use crate::server::progress::CaseLine;
use crate::server::splices::{Encoding, Splices};
use crate::server::store::{LargeOutput, Record, State, StoredResult};
use serde::Serialize;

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
    job: Option<JobDocument>,
}

impl Submission {
    pub(super) fn of(record: Record, role: Role, splices: &Splices) -> Self {
        let mut result = stored(&record.result).map(|result| with_markers(result, &record, splices));
        let mut cases = match result.as_ref().and_then(|result| result.grade.as_ref()) {
            Some(grade) => grade.cases.iter().map(CaseLine::from).collect(),
            None => stored::<Vec<_>>(&record.progress).unwrap_or_default(),
        };
        if record.problem.is_some() && role != Role::Admin {
            cases = cases.into_iter().map(secrecy::line).collect();
            result = result.map(secrecy::result);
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

fn with_markers(stored: StoredResult, record: &Record, splices: &Splices) -> JobResult {
    let marker = |output: LargeOutput| {
        let encoding = if output.is_utf8 { Encoding::Text } else { Encoding::Base64Object };
        Data(splices.marker(record, output, encoding).into_bytes())
    };
    let StoredResult { mut result, large_stdout, large_stderr } = stored;
    result.stdout = large_stdout.map(marker).or(result.stdout);
    result.stderr = large_stderr.map(marker).or(result.stderr);
    result
}
