//! What judging leaves behind.

use crate::model::units::Span;
use crate::model::units::{Bytes, Fuel};
use crate::sandbox::{Report, Status};
use crate::toolchain::Language;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub(super) const SCHEMA: u32 = 1;

/// A judgement. Of two failures, the later one here is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`
    #[serde(rename = "AC")]
    Accepted,
    /// `WA`
    #[serde(rename = "WA")]
    WrongAnswer,
    /// `OLE`
    #[serde(rename = "OLE")]
    OutputLimit,
    /// `TLE`
    #[serde(rename = "TLE")]
    TimeLimit,
    /// `MLE`
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// `RTE`
    #[serde(rename = "RTE")]
    RuntimeError,
    /// `CE`
    #[serde(rename = "CE")]
    CompileError,
    /// `JE`: the problem, the tool or the host failed. This says nothing of the submission.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    pub(crate) fn of_status(status: Status) -> Self {
        match status {
            Status::Ok => Verdict::Accepted,
            Status::RuntimeError => Verdict::RuntimeError,
            Status::TimeLimit => Verdict::TimeLimit,
            Status::MemoryLimit => Verdict::MemoryLimit,
            Status::OutputLimit => Verdict::OutputLimit,
            Status::CompileError => Verdict::CompileError,
            Status::InternalError => Verdict::JudgeError,
        }
    }

    pub(super) fn of_code(code: &str) -> Option<Self> {
        serde_json::from_value(code.into()).ok()
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["AC", "WA", "OLE", "TLE", "MLE", "RTE", "CE", "JE"][*self as usize])
    }
}

/// The grades of some submissions. All but the `host` of each run is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JudgeReport {
    /// The version of this format.
    pub schema: u32,
    /// The problem's name.
    pub problem: String,
    /// What was passed over in the problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// In the order in which they were given.
    pub submissions: Vec<Grade>,
}

/// What became of one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The student's name, or the file's.
    pub id: String,
    /// Where it was found.
    pub path: String,
    /// Its language, if that is one of ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// By the problem's rules.
    pub verdict: Verdict,
    /// Left out for a problem without scores, and for `JE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The best score, where that has a bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// The first thing that went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the compiler said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_output: Option<String>,
    /// Reasons why its answers may differ from a native build's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The limit for its language, and where that came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<LimitInForce>,
    /// The groups that were judged, each before those inside it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The cases that were judged, in order.
    pub cases: Vec<CaseResult>,
}

impl Grade {
    /// The fuel of the slowest case.
    pub fn fuel(&self) -> Option<Fuel> {
        self.cases.iter().filter_map(|case| case.run.fuel).max()
    }

    /// The virtual time of the slowest case.
    pub fn time_ns(&self) -> Option<u64> {
        self.cases.iter().filter_map(|case| case.run.time_ns).max()
    }

    /// The memory of the largest case.
    pub fn memory(&self) -> Option<Bytes> {
        self.cases.iter().filter_map(|case| case.run.memory_bytes).max()
    }

    /// Whether it was accepted, and not just for a part of the score.
    pub fn is_success(&self) -> bool {
        let is_partial = self.score.zip(self.max_score).is_some_and(|(score, most)| score < most);
        self.verdict == Verdict::Accepted && !is_partial
    }

    /// The case that decided against it, and why.
    pub(crate) fn failure(&self) -> Option<String> {
        let mut failures = self.cases.iter().filter(|case| case.verdict != Verdict::Accepted);
        let cause = failures.clone().find(|case| case.verdict == self.verdict).or(failures.next());
        let CaseResult { name, message, verdict, .. } = cause.filter(|_| !self.is_success())?;
        Some(format!("{name}: {}", message.clone().unwrap_or_else(|| verdict.to_string())))
    }
}

/// The judgement of a group of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupResult {
    /// Such as `secret/group1`.
    pub name: String,
    /// By the group's rules.
    pub verdict: Verdict,
    /// Left out for a problem without scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The best score, where the problem states it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
}

/// The judgement of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The path of its input, without the extension.
    pub name: String,
    /// Of the run and its output together.
    pub verdict: Verdict,
    /// Left out for a problem without scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The first difference, what the checker told the judges, or why the run failed. It may quote secret data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the checker wrote for the submitter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    /// The end of the standard error of a run that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// Where the run was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle: Option<String>,
    /// Of several passes, the one that failed, or else the slowest.
    pub run: Report,
}

/// Where a time limit came from. An earlier one here overrules a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LimitSource {
    /// A flag, or the settings that the problem was opened with.
    Flag,
    /// The problem's `fuelgauge.toml`.
    Settings,
    /// The file that `verify --save` left beside the problem.
    Saved,
    /// The seconds that the package states, taken as virtual time.
    Package,
    /// The jury's solutions, by the rule of the package's format.
    Derived,
    /// Nothing gave a limit.
    Default,
}

/// A time limit, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LimitInForce {
    /// The most fuel that a run may use.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// Where it came from.
    pub source: LimitSource,
}

impl std::fmt::Display for LimitInForce {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let source = match self.source {
            LimitSource::Flag => "as given",
            LimitSource::Settings => "from fuelgauge.toml",
            LimitSource::Saved => "saved by `verify`",
            LimitSource::Package => "as the package states",
            LimitSource::Derived => "derived from the jury's solutions",
            LimitSource::Default => "the default",
        };
        write!(f, "{} ({} fuel), {source}", Span(Duration::from_nanos(self.time_ns)), self.fuel)
    }
}
