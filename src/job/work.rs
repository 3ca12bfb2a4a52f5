//! A job that has been checked, with a type for each kind of work.

use super::document::JobCase;
use crate::judge::{Comparison, Handin, InlineCase, InlineProblem, Problem, Settings};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::sandbox::{CostModel, RunOptions};
use crate::toolchain::{CompileOptions, Language, Submission};
use std::num::NonZeroUsize;

/// What a job's program is called in messages and grades.
const NAME: &str = "submission";

pub(crate) struct Job {
    /// The user's own label, which comes back in the result.
    pub id: Option<serde_json::Value>,
    pub work: Work,
}

pub(crate) enum Work {
    Run(Box<RunJob>),
    Grade(Box<GradeJob>),
    Verify(Box<VerifyJob>),
}

/// Runs a program once.
pub(crate) struct RunJob {
    pub program: JobProgram,
    pub options: RunOptions,
    /// What the program must print, if anything.
    pub answer: Option<Vec<u8>>,
    pub comparison: Comparison,
    pub merge_stderr: bool,
    pub checks_memory: bool,
}

pub(crate) enum JobProgram {
    /// A WASI module in binary or text form.
    Module(Vec<u8>),
    Sources(JobSources, CompileOptions),
}

pub(crate) struct JobSources {
    pub files: Files,
    /// The main file, if the job names it.
    pub entry: Option<String>,
    pub language: Language,
}

/// Grades a program on the cases of a problem.
pub(crate) struct GradeJob {
    pub sources: JobSources,
    pub problem: JobProblem,
    /// What the job sets in the place of the problem's own rules.
    pub settings: Settings,
    pub grading: Grading,
    pub has_only_samples: bool,
}

/// Checks a problem against its own validators and submissions.
pub(crate) struct VerifyJob {
    pub problem: String,
    pub settings: Settings,
    pub grading: Grading,
}

pub(crate) enum JobProblem {
    /// Whoever runs the job finds the problem by this name: `batch` on the disk, and the server in its database.
    Named(String),
    Inline(JobCases),
}

/// A problem that is written out in its job.
pub(crate) struct JobCases {
    pub cases: Vec<JobCase>,
    pub function: Option<String>,
    pub tests: Option<Files>,
}

/// The choices in grading that are no part of the problem.
pub(crate) struct Grading {
    /// By default there is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Whether to run the cases that the rules pass over after a failure.
    pub all_cases: bool,
    pub seed: u64,
    /// By default that of the problem's saved limits.
    pub cost_model: Option<CostModel>,
}

impl Job {
    /// The name of the problem that the caller must find for this job, and the settings to open it with.
    pub(crate) fn named_problem(&self) -> Option<(&str, &Settings)> {
        match &self.work {
            Work::Grade(job) if let JobProblem::Named(name) = &job.problem => Some((name, &job.settings)),
            Work::Verify(job) => Some((&job.problem, &job.settings)),
            _ => None,
        }
    }

    /// A module has none.
    #[cfg(feature = "server")]
    pub(crate) fn language(&self) -> Option<Language> {
        match &self.work {
            Work::Run(job) if let JobProgram::Sources(sources, _) = &job.program => Some(sources.language),
            Work::Run(_) | Work::Verify(_) => None,
            Work::Grade(job) => Some(job.sources.language),
        }
    }
}

impl JobSources {
    pub(super) fn submission(&self, options: &CompileOptions) -> Result<Submission> {
        let files = self.files.clone();
        let submission = match &self.entry {
            Some(entry) => Submission::with_entry(NAME, files, entry, Some(self.language))?,
            None => Submission::from_files(NAME, files, Some(self.language))?,
        };
        Ok(Submission { options: options.clone(), ..submission })
    }

    pub(super) fn handin(&self) -> Handin {
        Handin::from_files(NAME, &self.files).starting_at(self.entry.clone()).in_language(self.language)
    }
}

impl JobCases {
    pub(super) fn problem(&self, settings: &Settings) -> Result<Problem> {
        let json = |value: serde_json::Value| value.to_string().into_bytes();
        let cases = self.cases.iter().enumerate().map(|(index, case)| InlineCase {
            name: case.name.clone().unwrap_or_else(|| (index + 1).to_string()),
            input: match self.function {
                Some(_) => json(case.arguments.clone().unwrap_or_default().into()),
                None => case.input.clone().unwrap_or_default().0,
            },
            answer: case.answer.clone().map(|answer| answer.0).or(case.returns.clone().map(json)),
            args: &case.args,
        });
        let function = self.function.as_deref();
        Problem::inline(InlineProblem { cases: cases.collect(), function, tests: self.tests.as_ref() }, settings)
    }
}
