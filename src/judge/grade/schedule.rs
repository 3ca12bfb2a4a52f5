//! Runs many submissions on many cases, in parallel.
//!
//! This only fills a table ahead of time. Grading then reads from it what the rules need, in order, and runs
//! whatever is missing. So a wrong guess here, or any order of threads, costs time and changes no report.

use super::build::Build;
use super::case_data::{CaseData, digest_of};
use super::case_runner::CaseRunner;
use super::growth;
use super::kept::Kept;
use super::submit::Purpose;
use super::trial::Trial;
use crate::bundle;
use crate::host::memory_cache::MemoryCache;
use crate::host::parallel;
use crate::judge::problem::{Case, CaseKind, Problem};
use crate::judge::report::Verdict;
use crate::judge::scoring::{Group, Item};
use crate::model::error::{Error, Result};
use crate::sandbox::Status;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::sink;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

const MOST_CASES_IN_MEMORY: usize = 256;

/// A submission that is ready to run, and its results so far.
pub(super) struct Contestant {
    pub builds: BTreeMap<Purpose, Build>,
    /// Of its builds, if their results are kept.
    identities: BTreeMap<Purpose, String>,
    /// Whether every case is wanted, whatever fails.
    pub all: bool,
    pub trials: Vec<OnceLock<Box<Trial>>>,
    needless: Vec<AtomicBool>,
    /// The slow cases that were not run to their end, since another had settled its label.
    pub unfinished: OnceLock<BTreeSet<usize>>,
    /// With this, it is judged on these cases and not by the problem's groups.
    pub samples: Option<Group>,
}

impl Contestant {
    pub(super) fn on_samples_of(self, problem: &Problem) -> Self {
        let samples = (0..problem.cases.len()).filter(|&index| problem.cases[index].is_sample);
        let samples = Some(Group { items: samples.map(Item::Case).collect(), ..Group::named("") });
        Contestant { samples, needless: problem.cases.iter().map(|case| (!case.is_sample).into()).collect(), ..self }
    }

    pub(super) fn needs(&self, case: usize) -> bool {
        !self.needless[case].load(Ordering::Relaxed)
    }
}

pub(in crate::judge) struct Schedule<'a> {
    pub(super) case_runner: CaseRunner<'a>,
    jobs: NonZeroUsize,
    /// For each case, the first one that gives the same run.
    pub(super) originals: Vec<usize>,
    /// For each case, the program that it needs.
    pub(super) purposes: Vec<Purpose>,
    /// For each case, those that its failure makes needless.
    spared: Vec<Vec<Range<usize>>>,
    /// The data of the cases that are being run, which all contestants share.
    case_data: MemoryCache<usize, Arc<CaseData>>,
    digests: Vec<OnceLock<Option<String>>>,
    pub kept: Kept,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(case_runner: CaseRunner<'a>, jobs: NonZeroUsize, kept: Kept) -> Self {
        let problem = case_runner.problem;
        let mut firsts = HashMap::new();
        let cases = problem.cases.iter().enumerate();
        let originals = cases.map(|(index, case)| *firsts.entry(case.identity()).or_insert(index)).collect();
        let case_data = MemoryCache::new(jobs.get().saturating_add(1).min(MOST_CASES_IN_MEMORY));
        let purposes = problem.cases.iter().map(|case| Purpose::of(case, problem)).collect();
        let digests = problem.cases.iter().map(|_| OnceLock::new()).collect();
        Schedule { case_runner, jobs, originals, purposes, spared: spared_cases(problem), case_data, digests, kept }
    }

    pub(super) fn contestant(&self, builds: BTreeMap<Purpose, Build>, all: bool, keeps_results: bool) -> Contestant {
        let trials = self.originals.iter().map(|_| OnceLock::new()).collect();
        let needless = self.originals.iter().map(|_| false.into()).collect();
        let identities =
            builds.iter().filter(|_| keeps_results).map(|(purpose, it)| (*purpose, it.identity())).collect();
        Contestant { builds, identities, all, trials, needless, unfinished: OnceLock::new(), samples: None }
    }

    /// Goes case by case, so that each case's data is read once for all the contestants.
    pub(super) fn run_ahead(&self, contestants: &[&Contestant], on_each: impl Fn(usize, Option<&Trial>) + Sync) {
        let work: Vec<_> =
            (0..self.originals.len()).flat_map(|case| contestants.iter().map(move |it| (case, it))).collect();
        parallel::map(self.jobs, &work, |_, &(case, contestant)| {
            let trial = contestant.needs(case).then(|| self.trial(contestant, case));
            trial.inspect(|trial| self.spare_after(contestant, case, trial));
            on_each(case, trial);
        });
    }

    /// Notes the cases that the rules pass over after this trial.
    pub(super) fn spare_after(&self, contestant: &Contestant, case: usize, trial: &Trial) {
        if trial.verdict != Verdict::Accepted && !contestant.all && contestant.samples.is_none() {
            let spared = self.spared[case].iter().flat_map(|cases| &contestant.needless[cases.clone()]);
            spared.for_each(|needless| needless.store(true, Ordering::Relaxed));
        }
    }

    pub(super) fn trial<'r>(&self, contestant: &'r Contestant, case: usize) -> &'r Trial {
        let index = self.originals[case];
        contestant.trials[index].get_or_init(|| {
            let problem = self.case_runner.problem;
            let case = &problem.cases[index];
            let CaseKind::Growth(check) = &case.kind else { return Box::new(self.run(contestant, index, case)) };
            let mut others =
                (0..problem.cases.len()).filter(|&it| !matches!(problem.cases[it].kind, CaseKind::Growth(_)));
            if others.any(|other| self.trial(contestant, other).verdict != Verdict::Accepted) {
                return Box::new(growth::unmeasured());
            }
            let build = &contestant.builds[&self.purposes[index]];
            let generator = self.case_runner.generator.as_ref().map(|built| &built.program);
            Box::new(
                growth::measure(build, case, check, generator).unwrap_or_else(|error| Trial::fault(error.to_string())),
            )
        })
    }

    /// Runs the data of the case at `index` under the rules of `case`, unless the result was kept.
    pub(super) fn run(&self, contestant: &Contestant, index: usize, case: &Case) -> Trial {
        let purpose = &self.purposes[index];
        let run = || {
            // The size is given as 0, since a case must be shared however large it is.
            let read = || CaseData::read(self.case_runner.problem, case).map(|data| (Arc::new(data), 0));
            match self.case_data.get(&index, read) {
                Ok(data) => self.case_runner.try_case(&contestant.builds[purpose], case, &data),
                Err(error) => Trial::fault(error.to_string()),
            }
        };
        let Some(program) = contestant.identities.get(purpose) else { return run() };
        let Some(data) = self.digests[index].get_or_init(|| digest_of(case).ok()) else { return run() };
        let causes: [&str; _] = ["trial", &self.case_runner.identity(), program, data, &case.rules()];
        let without_fault = || match run() {
            trial if trial.verdict == Verdict::JudgeError => Err(Box::new(trial)),
            trial => Ok(trial),
        };
        self.kept.value(&causes, without_fault).unwrap_or_else(|faulty| *faulty)
    }

    /// Runs a case again, into a bundle.
    pub(super) fn record(&self, contestant: &Contestant, case: usize, path: &Path) -> Result<()> {
        let build = &contestant.builds[&self.purposes[case]];
        let options = self.case_runner.first_pass_options(build, &self.case_runner.problem.cases[case])?;
        let report =
            bundle::record(path, &build.program, Some(&build.source.submission), &options, sink(), sink())?.report;
        match report.status {
            Status::InternalError => Err(Error::Host(report.message.unwrap_or_default())),
            _ => Ok(()),
        }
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
