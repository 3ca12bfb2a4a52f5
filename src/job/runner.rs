//! Carries out jobs.

use super::data::Data;
use super::result::{CostlyFunction, JobResult};
use super::work::{GradeJob, Grading, Job, JobProblem, JobProgram, RunJob, VerifyJob, Work};
use crate::host::memory_cache::MemoryCache;
use crate::judge::{CaseObserver, DriverUse, Judge, Problem, Verdict};
use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::sandbox::{Budget, Outcome, Program, RunOptions, Sandbox};
use crate::toolchain::{CompileError, Toolchain};

const KEPT_MODULES: usize = 64;
const LISTED_FUNCTIONS: usize = 8;

pub(crate) struct Runner {
    sandbox: Sandbox,
    toolchain: Toolchain,
    /// The programs of jobs that came as modules. The toolchain keeps those that came as sources.
    modules: MemoryCache<String, Program>,
}

/// What the caller supplies for one job.
#[derive(Default)]
pub(crate) struct JobContext<'a> {
    /// The problem that [`Job::named_problem`] asks for.
    pub problem: Option<&'a Problem>,
    /// The real time that the job's runs may take together.
    pub budget: Option<Budget>,
    pub on_case: Option<&'a CaseObserver<'a>>,
}

impl Runner {
    pub(crate) fn new(sandbox: Sandbox, toolchain: Toolchain) -> Self {
        Runner { sandbox, toolchain, modules: MemoryCache::new(KEPT_MODULES) }
    }

    /// Carries out a job on the calling thread. A failure of the tool is a result too, with the verdict JE.
    pub(crate) fn run(&self, job: &Job, context: JobContext<'_>) -> JobResult {
        let result = match &job.work {
            Work::Run(work) => self.run_once(work, context.budget),
            Work::Grade(work) => self.grade(work, context),
            Work::Verify(work) => self.verify(work, context),
        };
        match result {
            Ok(result) => JobResult { id: job.id.clone(), ..result },
            Err(error) => {
                JobResult { bad_module: matches!(error, Error::Module(_)), ..JobResult::fault(job.id.clone(), error) }
            }
        }
    }

    pub(crate) fn judge(&self, grading: &Grading) -> Judge<'_> {
        let mut judge =
            Judge::new(&self.sandbox, &self.toolchain).with_all_cases(grading.all_cases).with_seed(grading.seed);
        if let Some(threads) = grading.threads {
            judge = judge.with_jobs(threads);
        }
        if let Some(cost_model) = grading.cost_model {
            judge = judge.with_cost_model(cost_model);
        }
        judge
    }

    fn grade(&self, job: &GradeJob, context: JobContext<'_>) -> Result<JobResult> {
        let problem = match &job.problem {
            JobProblem::Named(_) => context.problem.expect("the caller finds the problem that a job names"),
            JobProblem::Inline(cases) => &cases.problem(&job.settings)?,
        };
        let judge = self.judge(&job.grading).with_budget(context.budget).with_case_observer(context.on_case);
        let judge = judge.with_only_samples(job.has_only_samples);
        let grade = judge.grade(problem, &[job.sources.handin()])?.submissions.remove(0);
        let summary = JobResult::new(grade.verdict, grade.message.clone());
        Ok(JobResult { driver: DriverUse::of(problem, &job.sources.files, &grade), grade: Some(grade), ..summary })
    }

    fn verify(&self, job: &VerifyJob, context: JobContext<'_>) -> Result<JobResult> {
        let problem = context.problem.expect("the caller finds the problem that a job names");
        let verification = self.judge(&job.grading).verify(problem)?;
        let disagreement = verification
            .submissions
            .iter()
            .find_map(|it| Some(format!("{}: {}", it.grade.id, it.disagreement.as_ref()?)));
        let summary = match verification.faults.first().cloned().or(disagreement) {
            Some(fault) => JobResult::new(Verdict::WrongAnswer, Some(fault)),
            None if verification.is_incomplete() => {
                JobResult::fault(None, "not all of its submissions could be judged")
            }
            None => JobResult::new(Verdict::Accepted, None),
        };
        Ok(JobResult { verification: Some(verification), ..summary })
    }

    fn run_once(&self, job: &RunJob, budget: Option<Budget>) -> Result<JobResult> {
        let options = RunOptions { budget, ..job.options.clone() };
        let Outcome { mut report, stdout, stderr, signal, profile, .. } = match self.load(&job.program)? {
            Ok(program) if job.merge_stderr => program.run_merged(&options)?,
            Ok(program) => program.run(&options)?,
            Err(rejection) => rejection.report(&options).into(),
        };
        if let JobProgram::Sources(sources, compile_options) = &job.program
            && job.checks_memory
            && report.fuel.is_some()
            && let Some(check) = self.toolchain.memory_check(&sources.submission(compile_options)?, &self.sandbox)?
        {
            check.examine(&options, &mut report)?;
        }
        let verdict = Verdict::of_status(report.status);
        let answer = job.answer.as_ref().filter(|_| verdict == Verdict::Accepted);
        let summary = match answer.and_then(|answer| job.comparison.first_difference(&stdout, answer)) {
            Some(difference) => JobResult::new(Verdict::WrongAnswer, Some(difference)),
            None => JobResult::new(verdict, report.message.clone()),
        };
        let functions = profile.iter().flat_map(|profile| profile.functions()).take(LISTED_FUNCTIONS);
        let summary = JobResult {
            functions: functions.map(|it| CostlyFunction { name: it.name, fuel: it.own }).collect(),
            ..summary
        };
        Ok(JobResult { run: Some(report), stdout: Some(Data(stdout)), stderr: Some(Data(stderr)), signal, ..summary })
    }

    fn load(&self, program: &JobProgram) -> Result<Result<Program, CompileError>> {
        match program {
            JobProgram::Sources(sources, options) => self.toolchain.load(&sources.submission(options)?, &self.sandbox),
            JobProgram::Module(module) => {
                let load = || Ok((self.sandbox.load(module.clone())?, module.len()));
                self.modules.get(&fingerprint([module]), load).map(Ok)
            }
        }
    }
}
