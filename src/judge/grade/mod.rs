//! From what was handed in to its grade.

mod build;
pub(super) mod case_data;
mod case_runner;
mod compiling;
pub(super) mod data_maker;
pub(super) mod driver;
mod excerpts;
mod growth;
mod harnessed;
mod kept;
pub(super) mod limits_in_force;
mod marking;
mod recording;
pub(super) mod schedule;
mod shortcut;
pub(super) mod solution;
mod submit;
mod surround;
pub(super) mod trial;

use super::check::checker::Built;
use super::check::helper::{Helper, Unbuilt};
use super::handin::Handin;
use super::problem::Problem;
use super::problem::time_limits::TimeLimits;
use super::report::{CaseResult, Grade, JudgeReport};
use crate::host::parallel;
use crate::model::error::{During, Error, Result};
use crate::sandbox::{Budget, CostModel, RunOptions, Sandbox};
use crate::toolchain::Toolchain;
use case_runner::CaseRunner;
use data_maker::DataMaker;
use kept::Kept;
use schedule::{Contestant, Schedule};
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use trial::Trial;

/// For each thread, how many submissions are held in memory at once.
const BATCH_PER_JOB: usize = 8;

/// Grades submissions. The number of threads changes nothing in a report but the `host` of its runs.
#[derive(Clone)]
pub struct Judge<'a> {
    sandbox: &'a Sandbox,
    pub(super) toolchain: &'a Toolchain,
    pub(super) jobs: NonZeroUsize,
    pub(super) all_cases: bool,
    pub(super) seed: u64,
    pub(super) cost_model: CostModel,
    /// Whether the user set `cost_model`. If not, saved limits choose it.
    is_cost_model_set: bool,
    trusts_kept_results: bool,
    runs_only_samples: bool,
    pub(super) observer: Arc<dyn Fn(u64, u64) + Send + Sync + 'a>,
    case_observer: Option<&'a CaseObserver<'a>>,
    bundles: Option<PathBuf>,
    budget: Option<Budget>,
}

pub(crate) type CaseObserver<'a> = dyn Fn(CaseResult) + Sync + 'a;

/// A submission to grade, and how.
pub(super) struct Entry<'a> {
    pub handin: &'a Handin,
    pub all_cases: bool,
    /// How far past its limit a run may go, so that its real time shows.
    pub slack: f64,
    pub is_jurys: bool,
    /// What each case costs the accepted solutions. With this, slow cases may be left unfinished.
    pub hardness: Option<&'a [u64]>,
}

impl<'a> Entry<'a> {
    fn of(handin: &'a Handin) -> Self {
        Entry { handin, all_cases: false, slack: 1.0, is_jurys: false, hardness: None }
    }
}

/// A problem's cases with its programs built, or the reason why nothing can be judged.
pub(super) type Prepared<'a> = Result<Schedule<'a>, String>;

impl<'a> Judge<'a> {
    /// A judge with a thread for each core, seed 0 and the default cost model.
    pub fn new(sandbox: &'a Sandbox, toolchain: &'a Toolchain) -> Self {
        let jobs = parallel::cores();
        let cost_model = CostModel::default();
        let observer = Arc::new(|_, _| {});
        let case_observer = None;
        Judge {
            sandbox,
            toolchain,
            jobs,
            all_cases: false,
            seed: 0,
            cost_model,
            is_cost_model_set: false,
            trusts_kept_results: true,
            runs_only_samples: false,
            observer,
            case_observer,
            bundles: None,
            budget: None,
        }
    }

    /// Sets the number of threads. Each may hold a run with the problem's whole memory limit.
    pub fn with_jobs(self, jobs: NonZeroUsize) -> Self {
        Judge { jobs, ..self }
    }

    /// Whether to run the cases that the rules pass over after a failure. They change no verdict and no score.
    pub fn with_all_cases(self, all_cases: bool) -> Self {
        Judge { all_cases, ..self }
    }

    /// Sets the seed of every run.
    pub fn with_seed(self, seed: u64) -> Self {
        Judge { seed, ..self }
    }

    /// Sets the prices that fuel is counted in. Otherwise they are those of a problem's saved limits, if it has any.
    pub fn with_cost_model(self, cost_model: CostModel) -> Self {
        Judge { cost_model, is_cost_model_set: true, ..self }
    }

    /// Whether the jury's programs are run again. Otherwise a result that cannot have changed is taken from the home
    /// folder.
    pub fn with_fresh_runs(self, fresh: bool) -> Self {
        Judge { trusts_kept_results: !fresh, ..self }
    }

    /// Has each case that fails recorded as a [bundle](crate::bundle) under `folder`. A bundle holds the case's input.
    pub fn with_recording(self, folder: impl Into<PathBuf>) -> Self {
        Judge { bundles: Some(folder.into()), ..self }
    }

    /// Has `observer` told how many steps are done, and of how many.
    pub fn with_progress(self, observer: impl Fn(u64, u64) + Send + Sync + 'a) -> Self {
        Judge { observer: Arc::new(observer), ..self }
    }

    /// Whether submissions run on nothing but the samples, for no score.
    pub(crate) fn with_only_samples(self, runs_only_samples: bool) -> Self {
        Judge { runs_only_samples, ..self }
    }

    /// Has `observer` told of each case as it ends. The jury's own runs are left out.
    pub(crate) fn with_case_observer(self, observer: Option<&'a CaseObserver<'a>>) -> Self {
        Judge { case_observer: observer, ..self }
    }

    /// Has the real time of submissions' runs taken from `budget`. The jury's own runs are left out.
    pub(crate) fn with_budget(self, budget: Option<Budget>) -> Self {
        Judge { budget, ..self }
    }

    /// Grades each of `handins`. What goes wrong with one is in its grade, and stops no other.
    pub fn grade(&self, problem: &Problem, handins: &[Handin]) -> Result<JudgeReport> {
        if self.runs_only_samples && !problem.cases.iter().any(|case| case.is_sample) {
            return Err(Error::Input(format!("problem {:?} has no samples", problem.name)));
        }
        let handins = &Handin::with_distinct_ids(handins);
        let languages = parallel::map(self.jobs, handins, |_, handin| Some(handin.read(problem).ok()?.1));
        let languages: BTreeSet<_> = languages.into_iter().flatten().collect();
        let saved = TimeLimits::saved_for(problem, &languages)?;
        let cost_model = match &saved {
            Some(saved) if !self.is_cost_model_set => saved.cost_model(problem)?,
            _ => self.cost_model,
        };
        let judge = Judge { cost_model, ..self.clone() };
        let mut notes = problem.notes.clone();
        if let Some(folder) = &self.bundles {
            std::fs::create_dir_all(folder).during("create", folder)?;
            notes.extend(recording::obstacle(problem).map(String::from));
        }
        let prepared = judge.prepare(problem)?;
        let limits = TimeLimits::choose(&judge, problem, &prepared, &languages, saved)?;
        let entry = |handin| Entry { all_cases: self.all_cases, ..Entry::of(handin) };
        let submissions =
            judge.grade_entries(problem, &prepared, &handins.iter().map(entry).collect::<Vec<_>>(), &limits);
        Ok(JudgeReport::new(problem.name.clone(), notes, submissions))
    }

    /// Builds the problem's own programs, and generates the data that it lacks.
    pub(super) fn prepare<'p>(&self, problem: &'p Problem) -> Result<Prepared<'p>> {
        Ok(self.build_helpers(problem)?.and_then(|schedule| {
            if !problem.generation.promised.is_empty() {
                DataMaker::new(self, &schedule).keep_promises().map_err(|error| error.to_string())?;
            }
            Ok(schedule)
        }))
    }

    pub(super) fn build_helper(&self, helper: &Helper, role: &'static str) -> Result<Built, Unbuilt> {
        helper.build(role, self.sandbox, self.toolchain)
    }

    pub(super) fn build_helpers<'p>(&self, problem: &'p Problem) -> Result<Prepared<'p>> {
        problem.limits.apply(self.cost_model)?;
        let build_one = |helper, role| self.build_helper(helper, role).map_err(|unbuilt| unbuilt.message);
        let build = |helper: &'p Option<Helper>, role| helper.as_ref().map(|it| build_one(it, role)).transpose();
        let case_runner = || {
            Ok(CaseRunner {
                problem,
                checker: build(&problem.checker, "checker")?,
                further_checkers: problem
                    .further_checkers
                    .iter()
                    .map(|it| build_one(it, "checker"))
                    .collect::<Result<_, _>>()?,
                interactor: build(&problem.interactor, "interactor")?,
                grader: build(&problem.grader, "grader")?,
                generator: build(&problem.generator, "generator")?,
                helper_options: RunOptions { limits: problem.checker_limits, ..self.run_options() },
            })
        };
        let kept = Kept::new(self.toolchain.home(), self.trusts_kept_results);
        Ok(case_runner().map(|case_runner| Schedule::new(case_runner, self.jobs, kept)))
    }

    fn run_options(&self) -> RunOptions {
        RunOptions { seed: self.seed, cost_model: self.cost_model, ..RunOptions::default() }
    }

    pub(super) fn grade_entries(
        &self,
        problem: &Problem,
        prepared: &Prepared<'_>,
        entries: &[Entry<'_>],
        limits: &TimeLimits,
    ) -> Vec<Grade> {
        let done = AtomicU64::new(0);
        let steps_each = problem.cases.len() as u64 + 1;
        let advance = |steps| {
            (self.observer)(done.fetch_add(steps, Ordering::Relaxed) + steps, entries.len() as u64 * steps_each)
        };
        let max_score = marking::max_score(problem);
        let mut grades = Vec::with_capacity(entries.len());
        advance(0);
        for batch in entries.chunks(self.jobs.get().saturating_mul(BATCH_PER_JOB)) {
            let started = parallel::map(self.jobs, batch, |_, entry| {
                let mut grade = blank_grade(entry.handin, max_score);
                let contestant = self.start(problem, prepared, entry, limits, &mut grade).unwrap_or_else(|error| {
                    grade.message = Some(error.to_string());
                    None
                });
                advance(if contestant.is_some() { 1 } else { steps_each });
                (grade, contestant)
            });
            let contestants =
                started.iter().zip(batch).filter_map(|((_, it), entry)| Some((it.as_ref()?, entry.hardness)));
            let plain: Vec<_> =
                contestants.clone().filter_map(|(it, hardness)| hardness.is_none().then_some(it)).collect();
            let hurried: Vec<_> = contestants.filter_map(|(it, hardness)| Some((it, hardness?))).collect();
            let on_each = |case, trial: Option<&Trial>| {
                if let Some((observer, trial)) = self.case_observer.zip(trial).filter(|_| !batch[0].is_jurys) {
                    observer(self.case_result(problem, case, trial, None).0);
                }
                advance(1);
            };
            if let Ok(schedule) = prepared {
                schedule.run_ahead(&plain, on_each);
                parallel::map(self.jobs, &hurried, |_, (contestant, hardness)| {
                    shortcut::run(schedule, contestant, hardness);
                    advance(steps_each - 1);
                });
            }
            let bundles =
                self.bundles.as_ref().filter(|_| !batch[0].is_jurys && recording::obstacle(problem).is_none());
            let earlier = grades.len();
            grades.extend(parallel::map(self.jobs, &started, |index, (grade, contestant)| {
                match (prepared, contestant) {
                    (Ok(schedule), Some(contestant)) => {
                        let (mut grade, cases) = self.finish(schedule, contestant, grade.clone());
                        if let Some(folder) =
                            bundles.map(|all| all.join(recording::numbered(earlier + index, &grade.id)))
                        {
                            recording::record_failures(&folder, schedule, contestant, &cases, &mut grade);
                        }
                        grade
                    }
                    _ => grade.clone(),
                }
            }));
        }
        grades
    }

    /// Compiles a submission. Without a contestant, `grade` is final.
    fn start(
        &self,
        problem: &Problem,
        prepared: &Prepared<'_>,
        entry: &Entry<'_>,
        limits: &TimeLimits,
        grade: &mut Grade,
    ) -> Result<Option<Contestant>> {
        let schedule = match prepared {
            Ok(schedule) => schedule,
            Err(fault) => {
                grade.language = Some(entry.handin.read(problem)?.1);
                return Err(Error::Input(fault.clone()));
            }
        };
        let builds = self.builds(problem, &schedule.purposes, entry, limits, grade)?;
        let contestant = builds.map(|builds| schedule.contestant(builds, entry.all_cases, entry.is_jurys));
        Ok(contestant.map(|it| if self.runs_only_samples && !entry.is_jurys { it.on_samples_of(problem) } else { it }))
    }
}

fn blank_grade(handin: &Handin, max_score: Option<f64>) -> Grade {
    Grade { student: handin.student.clone(), max_score, ..Grade::unjudged(handin.id.clone(), handin.path.clone()) }
}
