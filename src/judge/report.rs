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

    /// For those who do not know the codes.
    pub(crate) fn in_words(self) -> &'static str {
        let words = [
            "Accepted",
            "Wrong answer",
            "Too much output",
            "Too slow",
            "Too much memory",
            "Run-time error",
            "Does not compile",
            "Not judged",
        ];
        words[self as usize]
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

impl JudgeReport {
    pub(crate) fn new(problem: String, notes: Vec<String>, submissions: Vec<Grade>) -> Self {
        JudgeReport { schema: SCHEMA, problem, notes, submissions }
    }
}

/// What became of one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The student's name, or the file's.
    pub id: String,
    /// Where it was found.
    pub path: String,
    /// Who handed it in, if it came from a learning platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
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
    /// What the submitter may be told of a compile error, where the compiler may have quoted hidden code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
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
    /// In a verification: the slow cases that were not run to their end, since another was already too slow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished_cases: Vec<String>,
}

impl Grade {
    /// That of a submission which could not be judged.
    pub(crate) fn unjudged(id: String, path: String) -> Self {
        Grade {
            id,
            path,
            student: None,
            language: None,
            verdict: Verdict::JudgeError,
            score: None,
            max_score: None,
            message: None,
            team_message: None,
            compile_output: None,
            warnings: Vec::new(),
            time_limit: None,
            groups: Vec::new(),
            cases: Vec::new(),
            unfinished_cases: Vec::new(),
        }
    }

    /// The fuel of the slowest case.
    pub fn fuel(&self) -> Option<Fuel> {
        self.cases.iter().filter_map(CaseResult::fuel).max()
    }

    /// The virtual time of the slowest case.
    pub fn time_ns(&self) -> Option<u64> {
        self.cases.iter().filter_map(CaseResult::time_ns).max()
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

    /// The score and its bound. A problem without scores is worth one point, and `JE` has no mark.
    pub(crate) fn mark(&self) -> Option<(f64, Option<f64>)> {
        let all_or_nothing = || (f64::from(self.is_success()), Some(1.0));
        (self.verdict != Verdict::JudgeError).then(|| self.score.map_or_else(all_or_nothing, |it| (it, self.max_score)))
    }

    /// Several programs or cases may give the same warning.
    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The case that decided against it, and why.
    pub(crate) fn failure(&self) -> Option<String> {
        let mut failures = self.cases.iter().filter(|case| case.verdict != Verdict::Accepted);
        let cause = failures.clone().find(|case| case.verdict == self.verdict).or(failures.next());
        let leak = || self.cases.iter().find(|case| !case.run.memory_faults.is_empty());
        let CaseResult { name, message, verdict, .. } = cause.or_else(leak).filter(|_| !self.is_success())?;
        Some(format!("{name}: {}", message.clone().unwrap_or_else(|| verdict.to_string())))
    }
}

/// A student or a group, as a learning platform's export names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Student {
    /// `moodle` or `canvas`.
    pub platform: String,
    /// The platform's own. Moodle's default group has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// As the export spells it.
    pub name: String,
    /// Canvas says this in its export, and Moodle in its grading worksheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The name under which the platform takes a page of feedback for them.
    pub feedback_file: String,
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
    /// What it is worth, where that has a bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    /// Whether students are to learn nothing of it but its verdict and its score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Whether the problem says that its data is public.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    /// The first difference, what the checker told the judges, or why the run failed. It may quote secret data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the checker wrote for the submitter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    /// The end of the standard error of a run that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// For a wrong output: the part of it that first differs from the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Excerpts>,
    /// Where prompts are ignored: the start of what a terminal would have shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Turn>,
    /// For a call of a function that has returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<CallResult>,
    /// Where the run was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle: Option<String>,
    /// Of several passes, the one that failed, or else the slowest.
    pub run: Report,
}

impl CaseResult {
    /// That of the call alone, if the case is one.
    pub(crate) fn fuel(&self) -> Option<Fuel> {
        self.call.as_ref().map(|call| call.fuel).or(self.run.fuel)
    }

    pub(crate) fn time_ns(&self) -> Option<u64> {
        self.call.as_ref().map(|call| call.time_ns).or(self.run.time_ns)
    }
}

/// A few lines of an output and of its answer, from a little before they first differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpts {
    /// The number of the line at which both begin.
    pub line: usize,
    /// The start of the input.
    pub input: String,
    /// From the answer.
    pub expected: String,
    /// From the output.
    pub got: String,
}

/// A stretch of a dialogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// What kind of text it is.
    pub speaker: Speaker,
    /// With its line ends.
    pub text: String,
}

/// The kinds of text in a dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Speaker {
    /// The program asks for input.
    Prompt,
    /// What was typed.
    Input,
    /// The program answers.
    Output,
}

/// What a function returned, and what it took without the start of its program and the reading of its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallResult {
    /// It is null too if JSON has no way to write it.
    pub returned: serde_json::Value,
    /// Of the call.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// The most that it had allocated at once. In a language whose allocator does not count that, what the heap grew
    /// by.
    pub memory_bytes: Bytes,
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
