//! Carries out jobs, and keeps their programs loaded for the next ones.

use super::{Data, Job, Plan};
use crate::digest::fingerprint;
use crate::error::{Error, Result};
use crate::judge::{CaseObserver, Grade, Handin, InlineCase, Judge, Problem, Verdict};
use crate::recent::Recent;
use crate::sandbox::{Outcome, Program, Report, Sandbox};
use crate::toolchain::{CompileError, Submission, Toolchain};
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;

const NAME: &str = "submission";

/// What became of a job. A plain run has `run`, `stdout` and `stderr`, and a graded one has `grade`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(crate) struct JobResult {
    /// The job's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
    /// AC, WA, TLE, MLE, OLE, RTE, CE or JE. Without an answer, a run that ends well is AC.
    #[cfg_attr(feature = "server", schema(value_type = String))]
    pub verdict: Verdict,
    /// The first thing that went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The report, as `fuelgauge run` writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Object>))]
    pub run: Option<Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Data>,
    /// The signal that a native process would have died of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<u32>,
    /// Whether `module` is not one that can be run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bad_module: bool,
    /// One of the `submissions` that `fuelgauge judge` writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Object>))]
    pub grade: Option<Grade>,
}

impl JobResult {
    fn new(verdict: Verdict, message: Option<String>) -> Self {
        let (stdout, stderr) = (None, None);
        JobResult {
            id: None,
            verdict,
            message,
            run: None,
            stdout,
            stderr,
            signal: None,
            bad_module: false,
            grade: None,
        }
    }

    pub(crate) fn fault(id: Option<serde_json::Value>, message: impl ToString) -> Self {
        JobResult { id, ..JobResult::new(Verdict::JudgeError, Some(message.to_string())) }
    }
}

pub(crate) struct Runner {
    sandbox: Sandbox,
    toolchain: Toolchain,
    programs: Recent<Result<Program, CompileError>>,
}

impl Runner {
    pub(crate) fn new(sandbox: Sandbox, toolchain: Toolchain) -> Self {
        Runner { sandbox, toolchain, programs: Recent::default() }
    }

    /// On the calling thread alone. `problem` is the one that the job names, if it names one.
    pub(crate) fn run(
        &self,
        job: &Job,
        plan: &Plan,
        problem: Option<&Problem>,
        on_case: &CaseObserver<'_>,
    ) -> JobResult {
        let result = match (problem, &job.cases) {
            (Some(problem), _) => self.grade(job, plan, problem, on_case),
            (None, Some(_)) => inline_problem(job, plan).and_then(|problem| self.grade(job, plan, &problem, on_case)),
            (None, None) => self.run_once(job, plan),
        };
        match result {
            Ok(result) => JobResult { id: job.id.clone(), ..result },
            Err(error) => {
                JobResult { bad_module: matches!(error, Error::Module(_)), ..JobResult::fault(job.id.clone(), error) }
            }
        }
    }

    fn grade(&self, job: &Job, plan: &Plan, problem: &Problem, on_case: &CaseObserver<'_>) -> Result<JobResult> {
        let mut handin = Handin::from_files(NAME, &plan.files).starting_at(job.entry.clone());
        if let Some(language) = plan.language {
            handin = handin.in_language(language);
        }
        let judge = Judge::new(&self.sandbox, &self.toolchain).with_jobs(NonZeroUsize::MIN).with_all_cases(job.all);
        let judge = judge.with_seed(plan.options.seed).with_cost_model(plan.options.cost_model);
        let grade = judge.with_case_observer(on_case).grade(problem, &[handin])?.submissions.remove(0);
        let summary = JobResult::new(grade.verdict, grade.message.clone());
        Ok(JobResult { grade: Some(grade), ..summary })
    }

    fn run_once(&self, job: &Job, plan: &Plan) -> Result<JobResult> {
        let Outcome { report, stdout, stderr, signal, .. } = match self.program(job, plan)? {
            Ok(program) if job.merge_stderr => program.run_merged(&plan.options)?,
            Ok(program) => program.run(&plan.options)?,
            Err(rejection) => rejection.report(&plan.options).into(),
        };
        let verdict = Verdict::of_status(report.status);
        let answer = job.answer.as_ref().filter(|_| verdict == Verdict::Accepted);
        let summary = match answer.and_then(|answer| plan.comparison.first_difference(&stdout, &answer.0)) {
            Some(difference) => JobResult::new(Verdict::WrongAnswer, Some(difference)),
            None => JobResult::new(verdict, report.message.clone()),
        };
        Ok(JobResult { run: Some(report), stdout: Some(Data(stdout)), stderr: Some(Data(stderr)), signal, ..summary })
    }

    fn program(&self, job: &Job, plan: &Plan) -> Result<Result<Program, CompileError>> {
        let choices = format!("{:?}", (plan.language, &plan.entry, &plan.compile));
        let files = plan.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        let key = match &job.module {
            Some(module) => fingerprint([&module.0]),
            None => fingerprint([choices.as_bytes()].into_iter().chain(files)),
        };
        self.programs.get(&key, || {
            let built = match &job.module {
                Some(module) => Ok(self.sandbox.load(module.0.clone())?),
                None => match self.toolchain.build(&submission(plan)?)? {
                    Ok(module) => Ok(module.load(&self.sandbox)?),
                    Err(rejection) => Err(rejection),
                },
            };
            let size = built.as_ref().map_or_else(|rejection| rejection.diagnostics().len(), |it| it.wasm().len());
            Ok((built, size))
        })
    }
}

fn submission(plan: &Plan) -> Result<Submission> {
    let submission = match &plan.entry {
        Some(entry) => Submission::with_entry(NAME, plan.files.clone(), entry, plan.language)?,
        None => Submission::from_files(NAME, plan.files.clone(), plan.language)?,
    };
    Ok(Submission { options: plan.compile.clone(), ..submission })
}

fn inline_problem(job: &Job, plan: &Plan) -> Result<Problem> {
    let cases = job.cases.iter().flatten().enumerate().map(|(index, case)| InlineCase {
        name: case.name.clone().unwrap_or_else(|| (index + 1).to_string()),
        input: case.input.as_ref().map_or(&[], |input| &input.0),
        answer: case.answer.as_ref().map(|answer| &answer.0[..]),
        args: &case.args,
    });
    Problem::inline(cases, &plan.settings)
}
