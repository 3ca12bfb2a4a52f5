//! A stored submission as `/api/v1` shows it.

use super::secrecy;
use crate::job::{Data, JobDocument, JobResult};
use crate::judge::Student;
use crate::server::api::caller::Caller;
use crate::server::api::{stored, timestamp};
use crate::server::progress::CaseLine;
use crate::server::splices::{Encoding, Splices};
use crate::server::store::{LargeOutput, Record, State, StoredResult};
use serde::{Deserialize, Serialize};

/// A job, and how far it has come.
#[derive(Serialize, utoipa::ToSchema)]
pub(super) struct Submission {
    /// Unless it is a learner's or of a class, whoever has this can read the submission.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    /// `samples` or `verification`, if it names a problem and yet is no attempt at it.
    #[serde(skip_serializing_if = "Option::is_none")]
    purpose: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    learner: Option<String>,
    /// Whose it is in the export of a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<String>,
    /// On a new submission: as `?ticket=`, this opens its events and nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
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

/// What is kept of a student in an export, beside the job.
#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub name: String,
    pub student: Option<Student>,
    /// Why the files could not be made into a job.
    pub fault: Option<String>,
}

impl Submission {
    /// For a list.
    pub(super) fn summary(record: Record) -> Self {
        Submission { cases: Vec::new(), result: None, ..Self::of(record, &Caller::Admin, &Splices::default()) }
    }

    pub(super) fn of(record: Record, caller: &Caller, splices: &Splices) -> Self {
        let mut result = stored(&record.result).map(|result| with_markers(result, &record, splices));
        let mut cases = match result.as_ref().and_then(|result| result.grade.as_ref()) {
            Some(grade) => grade.cases.iter().map(CaseLine::from).collect(),
            None => stored::<Vec<_>>(&record.progress).unwrap_or_default(),
        };
        if record.problem.is_some() && *caller != Caller::Admin {
            cases = cases.into_iter().map(secrecy::line).collect();
            result = result.map(secrecy::result);
        }
        let member = record.labels.class.as_ref().and_then(|_| stored::<Member>(&record.dialect_fields));
        if let Some((result, fault)) = result.as_mut().zip(member.as_ref().and_then(|it| it.fault.clone())) {
            result.message = Some(fault);
        }
        let grade = result.as_ref().and_then(|result| result.grade.as_ref());
        Submission {
            score: grade.and_then(|grade| grade.score),
            max_score: grade.and_then(|grade| grade.max_score),
            purpose: record.labels.purpose,
            learner: record.labels.learner,
            student: member.map(|member| member.name),
            ticket: None,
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
