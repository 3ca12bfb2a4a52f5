//! The quick way through the cases of one of the jury's submissions that may be too slow.
//!
//! Every case first gets a small part of the limit. A run does not know its limit, so one that ends in that time is
//! final.
//! The slow cases then get the whole limit, the hardest first. Once one is stopped, those that could no longer change
//! the score are left unfinished. One thread does all this, so that the outcome is the same at any number of them.

use super::schedule::{Contestant, Schedule};
use crate::judge::problem::{Case, CaseKind};
use crate::judge::scoring::{Group, Item};
use crate::model::limits::TimeLimit;
use crate::model::units::Fuel;
use crate::sandbox::Status;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

/// The first try has the limit divided by this.
const FIRST_TRY_DIVISOR: u64 = 32;

/// `hardness` is what each case costs the accepted solutions.
pub(super) fn run(schedule: &Schedule<'_>, contestant: &Contestant, hardness: &[u64]) {
    let problem = schedule.case_runner.problem;
    let cases = 0..problem.cases.len();
    let known = |case: usize| contestant.trials[schedule.originals[case]].get();
    let mut tried = BTreeSet::new();
    for case in cases.clone().filter(|&case| contestant.needs(case)) {
        if tried.insert(schedule.originals[case]) {
            try_briefly(schedule, contestant, schedule.originals[case]);
        }
        known(case).inspect(|trial| schedule.spare_after(contestant, case, trial));
    }

    let mut settled_by = vec![0..0; cases.len()];
    note_settled(&problem.root, None, problem.is_scored, &mut settled_by);
    let mut settled = BTreeSet::new();
    let mut slow: Vec<_> = cases.clone().filter(|&case| known(case).is_none()).collect();
    slow.sort_by_key(|&case| Reverse((hardness[case], case)));
    for case in slow {
        if contestant.needs(case) && !settled.contains(&case) {
            let trial = schedule.trial(contestant, case);
            for twin in cases.clone().filter(|&twin| schedule.originals[twin] == schedule.originals[case]) {
                schedule.spare_after(contestant, twin, trial);
                settled.extend(settled_by[twin].clone().filter(|_| trial.run.status == Status::TimeLimit));
            }
        }
    }
    settled.retain(|&case| known(case).is_none());
    contestant.unfinished.get_or_init(|| settled);
}

fn try_briefly(schedule: &Schedule<'_>, contestant: &Contestant, index: usize) {
    let case = &schedule.case_runner.problem.cases[index];
    let options = contestant.builds[&schedule.purposes[index]].options_for(case);
    let Some(limits) = options.limits.apply(options.cost_model).ok().filter(|_| matches!(case.kind, CaseKind::Output))
    else {
        schedule.trial(contestant, index);
        return;
    };
    let time_limit = Some(TimeLimit::Fuel(Fuel(limits.fuel.0.div_ceil(FIRST_TRY_DIVISOR))));
    let mut trial = schedule.run(contestant, index, &Case { time_limit, ..case.clone() });
    if !matches!(trial.run.status, Status::TimeLimit | Status::InternalError) {
        trial.run.limits = Some(limits);
        contestant.trials[index].get_or_init(|| Box::new(trial));
    }
}

/// For each case, finds those that cannot change the outcome once it has failed. `outer` is what this group's failure
/// settles.
fn note_settled(group: &Group, outer: Option<Range<usize>>, is_scored: bool, settled_by: &mut [Range<usize>]) {
    let own = match is_scored {
        _ if !group.fails_with_any_item() => None,
        true => group.is_settled_by_a_failure().then(|| group.cases()),
        false => outer.or(Some(group.cases())),
    };
    for item in &group.items {
        match item {
            Item::Group(inner) => {
                note_settled(inner, own.clone().filter(|_| !group.ignores(item)), is_scored, settled_by)
            }
            Item::Case(case) => settled_by[*case] = own.clone().unwrap_or_default(),
        }
    }
}
