//! Runs many submissions on many cases, in parallel.
//!
//! This only fills a table ahead of time. Grading then reads from it what the rules need, in order, and runs
//! whatever is missing. So a wrong guess here, or any order of threads, costs time and changes no report.

use super::problem::Problem;
use super::report::Verdict;
use super::scoring::{Group, Item};
use super::trial::{CaseData, Court, Trial};
use crate::bundle;
use crate::error::{Error, Result};
use crate::parallel;
use crate::sandbox::{Program, RunOptions, Status};
use crate::toolchain::Submission;
use std::collections::{HashMap, VecDeque};
use std::io::sink;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A submission that is ready to run, and its results so far.
pub(super) struct Runner {
    program: Program,
    source: Submission,
    options: RunOptions,
    /// Whether every case is wanted, whatever fails.
    pub all: bool,
    trials: Vec<OnceLock<Box<Trial>>>,
    needless: Vec<AtomicBool>,
}

type SharedData = Arc<OnceLock<Result<CaseData, String>>>;

pub(super) struct Schedule<'a> {
    pub court: Court<'a>,
    jobs: NonZeroUsize,
    /// For each case, the first one that gives the same run.
    originals: Vec<usize>,
    /// For each case, those that its failure makes needless.
    spared: Vec<Vec<Range<usize>>>,
    recent_data: Mutex<VecDeque<(usize, SharedData)>>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(court: Court<'a>, jobs: NonZeroUsize) -> Self {
        let (problem, mut firsts) = (court.problem, HashMap::new());
        let cases = problem.cases.iter().enumerate();
        let originals = cases.map(|(index, case)| *firsts.entry(case.identity()).or_insert(index)).collect();
        Schedule { court, jobs, originals, spared: spared_cases(problem), recent_data: Mutex::default() }
    }

    pub(super) fn runner(&self, program: Program, source: Submission, options: RunOptions, all: bool) -> Runner {
        let trials = self.originals.iter().map(|_| OnceLock::new()).collect();
        Runner {
            program,
            source,
            options,
            all,
            trials,
            needless: self.originals.iter().map(|_| false.into()).collect(),
        }
    }

    /// Goes case by case, so that each case's data is read once for all the runners.
    pub(super) fn run_ahead(&self, runners: &[&Runner], on_each: impl Fn(usize, Option<&Trial>) + Sync) {
        let work: Vec<_> =
            (0..self.originals.len()).flat_map(|case| runners.iter().map(move |it| (case, it))).collect();
        parallel::map(self.jobs, &work, |_, &(case, runner)| {
            let is_needed = !runner.needless[case].load(Ordering::Relaxed);
            let trial = is_needed.then(|| self.trial(runner, case));
            if trial.is_some_and(|trial| trial.verdict != Verdict::Accepted) && !runner.all {
                let spared = self.spared[case].iter().flat_map(|cases| &runner.needless[cases.clone()]);
                spared.for_each(|needless| needless.store(true, Ordering::Relaxed));
            }
            on_each(case, trial);
        });
    }

    pub(super) fn trial<'r>(&self, runner: &'r Runner, case: usize) -> &'r Trial {
        let index = self.originals[case];
        runner.trials[index].get_or_init(|| {
            let (problem, shared) = (self.court.problem, self.shared_data(index));
            let case = &problem.cases[index];
            Box::new(match shared.get_or_init(|| CaseData::read(problem, case).map_err(|error| error.to_string())) {
                Ok(data) => self.court.try_case(&runner.program, &runner.options, case, data),
                Err(message) => Trial::fault(message.clone()),
            })
        })
    }

    /// Runs a case again, into a bundle.
    pub(super) fn record(&self, runner: &Runner, case: usize, path: &Path) -> Result<()> {
        let options = self.court.first_pass_options(&runner.options, &self.court.problem.cases[case])?;
        let report = bundle::record(path, &runner.program, Some(&runner.source), &options, sink(), sink())?.report;
        match report.status {
            Status::InternalError => Err(Error::Host(report.message.unwrap_or_default())),
            _ => Ok(()),
        }
    }

    fn shared_data(&self, case: usize) -> SharedData {
        let mut recent = self.recent_data.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, data)) = recent.iter().find(|(index, _)| *index == case) {
            return data.clone();
        }
        recent.truncate(self.jobs.get() - 1);
        recent.push_front((case, SharedData::default()));
        recent[0].1.clone()
    }
}

fn spared_cases(problem: &Problem) -> Vec<Vec<Range<usize>>> {
    let mut spared = vec![Vec::new(); problem.cases.len()];
    note_stops(&problem.root, 0, &mut spared);
    let groups = problem.root.all();
    for group in groups.iter().filter(|group| !group.requires.is_empty()) {
        let required = groups.iter().filter(|other| group.requires.contains(&other.name));
        required.flat_map(|other| other.cases()).for_each(|case| spared[case].push(group.cases()));
    }
    spared
}

/// `outer_end` is where judging goes on if this group fails, or 0 if that stops nothing.
fn note_stops(group: &Group, outer_end: usize, spared: &mut [Vec<Range<usize>>]) {
    let end = match (group.stops_at_failure, group.fails_with_any_item()) {
        (true, true) => outer_end.max(group.cases().end),
        (true, false) => group.cases().end,
        (false, _) => 0,
    };
    for item in &group.items {
        match item {
            Item::Group(inner) => note_stops(inner, if group.ignores(item) { 0 } else { end }, spared),
            Item::Case(case) => spared[*case].push(case + 1..end.max(case + 1)),
        }
    }
}
