//! Which time limit is in force: one that was set, saved, stated by the package, or derived from the jury's solutions.

use super::{Entry, Judge, Prepared};
use crate::judge::problem::Problem;
use crate::judge::problem::expectation::{Bound, JurySubmission};
use crate::judge::problem::saved_limits::{SavedLimits, stale};
use crate::judge::problem::time_limits::{DerivedLimits, TimeLimits};
use crate::judge::report::{Grade, LimitSource, Verdict};
use crate::model::error::Result;
use crate::model::limits::TimeLimit;
use crate::model::units::Fuel;
use crate::sandbox::Status;
use crate::toolchain::Language;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const COMPILED_CEILING: Duration = Duration::from_secs(60);
const INTERPRETED_CEILING: Duration = Duration::from_secs(300);

impl TimeLimits {
    /// For the solutions that a limit is derived from, and that answers are taken from.
    pub(in crate::judge) fn ceilings() -> Self {
        let ceiling = |&language: &Language| {
            let time = if language.is_interpreted() { INTERPRETED_CEILING } else { COMPILED_CEILING };
            (language, (TimeLimit::Time(time), LimitSource::Default))
        };
        TimeLimits { by_language: Language::ALL.iter().map(ceiling).collect(), ..TimeLimits::default() }
    }

    /// The problem's saved limits, if it has any and one of `languages` needs them.
    pub(in crate::judge) fn saved_for(
        problem: &Problem,
        languages: &BTreeSet<Language>,
    ) -> Result<Option<SavedLimits>> {
        let set = Self::set_for(problem).by_language;
        if languages.iter().all(|language| set.contains_key(language)) { Ok(None) } else { SavedLimits::read(problem) }
    }

    pub(in crate::judge) fn choose(
        judge: &Judge<'_>,
        problem: &Problem,
        prepared: &Prepared<'_>,
        languages: &BTreeSet<Language>,
        saved: Option<SavedLimits>,
    ) -> Result<Self> {
        let mut limits = Self::set_for(problem);
        let open: BTreeSet<_> = languages.iter().copied().filter(|it| !limits.by_language.contains_key(it)).collect();
        if open.is_empty() {
            return Ok(limits);
        }
        if let Some(saved) = saved {
            for &language in &open {
                let fuel = saved.fuel_for(language, judge.cost_model).map_err(|cause| stale(problem, &cause))?;
                limits.by_language.insert(language, (TimeLimit::Fuel(fuel), LimitSource::Saved));
                limits.warnings.extend(saved.toolchain_warning(language).map(|warning| (language, warning)));
            }
        } else if let Some(stated) = problem.stated_time {
            limits.by_language.extend(open.iter().map(|&language| (language, stated)));
        } else {
            limits = problem.derived_limits.get(judge, problem, prepared, open);
        }
        Ok(limits)
    }
}

impl DerivedLimits {
    fn get(
        &self,
        judge: &Judge<'_>,
        problem: &Problem,
        prepared: &Prepared<'_>,
        languages: BTreeSet<Language>,
    ) -> TimeLimits {
        let key = (languages, judge.cost_model, judge.seed);
        let derive = || {
            let (limits, grades) = derive_limits(judge, problem, prepared, &key.0);
            // Limits that a fault may have bent serve this once, and are not kept.
            let had_fault = grades.values().any(|grade| grade.verdict == Verdict::JudgeError);
            if had_fault { Err(limits) } else { Ok((limits, 0)) }
        };
        self.0.get(&key, derive).unwrap_or_else(|limits| limits)
    }
}

/// Compiled languages share a limit, and each interpreted one has its own.
pub(in crate::judge) fn class(language: Language) -> Option<Language> {
    language.is_interpreted().then_some(language)
}

impl JurySubmission {
    pub(in crate::judge) fn has_bound(&self, bound: Bound) -> bool {
        self.expectations.iter().any(|expectation| expectation.bound == Some(bound))
    }

    pub(in crate::judge) fn entry(&self, judge: &Judge<'_>, slack: f64) -> Entry<'_> {
        let all_cases = judge.all_cases || self.expectations.iter().any(|it| it.needs_every_case());
        Entry { all_cases, slack, is_jurys: true, ..Entry::of(&self.handin) }
    }

    /// For each expectation that gives this bound, the fuel of its slowest case, and whether that was stopped.
    pub(in crate::judge) fn slowest_runs(&self, bound: Bound, grade: &Grade) -> Vec<(Fuel, bool)> {
        let expectations = self.expectations.iter().filter(|expectation| expectation.bound == Some(bound));
        let slowest = expectations.filter_map(|expectation| {
            let runs = expectation.cases(grade).map(|case| &case.run);
            // A deadlock ends at once, but stands for a run without end.
            let figures = runs.filter_map(|run| match run.status {
                Status::TimeLimit => Some((run.limits?.fuel, true)),
                _ => Some((run.fuel?, false)),
            });
            figures.filter(|(_, was_stopped)| bound == Bound::Upper || !was_stopped).max()
        });
        slowest.collect()
    }
}

/// The limits of `languages`, and by index the grades of the submissions that they were derived from.
pub(in crate::judge) fn derive_limits(
    judge: &Judge<'_>,
    problem: &Problem,
    prepared: &Prepared<'_>,
    languages: &BTreeSet<Language>,
) -> (TimeLimits, BTreeMap<usize, Grade>) {
    let jury = problem.jury.iter().enumerate().filter(|(_, it)| it.has_bound(Bound::Lower));
    let jury: Vec<_> =
        jury.filter_map(|(index, it)| Some((index, it, class(it.handin.read(problem).ok()?.1)))).collect();
    let has_compiled = jury.iter().any(|(_, _, class)| class.is_none());
    let is_wanted =
        |class: Option<Language>| class.is_none_or(|language| languages.contains(&language) || !has_compiled);
    let jury: Vec<_> = jury.into_iter().filter(|(_, _, class)| is_wanted(*class)).collect();
    let mut ceilings = TimeLimits::ceilings();
    ceilings.by_language.extend(TimeLimits::set_for(problem).by_language);
    let entries: Vec<_> = jury.iter().map(|(_, submission, _)| submission.entry(judge, 1.0)).collect();
    let grades = judge.grade_entries(problem, prepared, &entries, &ceilings);
    let mut slowest = BTreeMap::<Option<Language>, Fuel>::new();
    for ((_, submission, class), grade) in jury.iter().zip(&grades) {
        for (fuel, _) in submission.slowest_runs(Bound::Lower, grade) {
            slowest.entry(*class).and_modify(|most| *most = fuel.max(*most)).or_insert(fuel);
        }
    }
    let shared = slowest.get(&None).or(slowest.values().max()).copied();
    let mut limits = TimeLimits::set_for(problem);
    for &language in languages {
        let slowest = slowest.get(&class(language)).copied().max(slowest.get(&None).copied()).or(shared);
        let derived = slowest.map(|slowest| problem.limit_rule.derive(problem, slowest, judge.cost_model));
        if let Some(limit) = derived.or(problem.stated_time) {
            limits.by_language.entry(language).or_insert(limit);
        }
    }
    (limits, jury.iter().map(|(index, _, _)| *index).zip(grades).collect())
}
