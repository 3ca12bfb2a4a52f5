//! From a submission's trials to its verdict and its score.

use super::Judge;
use super::schedule::{Contestant, Schedule};
use super::trial::Trial;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::{CaseResult, Grade, Verdict};
use crate::judge::scoring::{CheckersSay, Mark, Walk};
use crate::model::units::{Fuel, Span};

impl Judge<'_> {
    /// Gives the index of each case that was judged too.
    pub(super) fn finish(
        &self,
        schedule: &Schedule<'_>,
        contestant: &Contestant,
        mut grade: Grade,
    ) -> (Grade, Vec<usize>) {
        let case_runner = &schedule.case_runner;
        let limit = grade.time_limit.as_ref().map(|limit| limit.fuel);
        let problem = case_runner.problem;
        let mut cases = Vec::new();
        let mut indices = Vec::new();
        let is_unfinished = |index: &usize| contestant.unfinished.get().is_some_and(|all| all.contains(index));
        let mut case = |index: usize| {
            if is_unfinished(&index) {
                // Another case settles the outcome, and this mark lets the walk go on to it.
                grade.unfinished_cases.push(problem.cases[index].name.clone());
                return Mark { verdict: Verdict::Accepted, score: problem.cases[index].points.full.unwrap_or(0.0) };
            }
            let limit = limit.filter(|_| problem.cases[index].time_limit.is_none());
            let trial = schedule.trial(contestant, index);
            trial.warnings.iter().for_each(|warning| grade.warn(warning.clone()));
            let (result, mark) = self.case_result(problem, index, trial, limit);
            cases.push(result);
            indices.push(index);
            mark
        };
        let grader = |args: &[String], marks: &[Mark]| match &case_runner.grader {
            Some(grader) => grader.grade(&case_runner.helper_options, args, marks),
            None => Err("a group wants a grader, and the problem has none".to_owned()),
        };
        let root = contestant.samples.as_ref().unwrap_or(&problem.root);
        let verdicts = vec![None; problem.cases.len()];
        let mut walk =
            Walk { root, case: &mut case, grader: &grader, all: contestant.all, verdicts, groups: Vec::new() };
        let mark = walk.mark(root);
        let mut groups = walk.groups;
        let is_scored = problem.is_scored && contestant.samples.is_none();
        grade.max_score.take_if(|_| !is_scored);
        if !grade.unfinished_cases.is_empty() {
            let all = root.all();
            let is_unproven =
                |name: &str| all.iter().any(|it| it.name == name && it.cases().any(|case| is_unfinished(&case)));
            groups.retain(|group| group.verdict != Verdict::Accepted || !is_unproven(&group.name));
        }
        if !problem.is_scored {
            groups.iter_mut().for_each(|group| (group.score, group.max_score) = (None, None));
        }
        grade.groups = groups;
        grade.cases = cases;
        match mark {
            Err(fault) => grade.message = Some(fault),
            Ok(Mark { verdict, score }) => {
                grade.verdict = verdict;
                grade.score = (is_scored && verdict != Verdict::JudgeError).then_some(score);
                grade.message = grade.failure();
            }
        }
        (grade, indices)
    }

    /// A run that had slack is judged as if it had been stopped at `limit`.
    pub(super) fn case_result(
        &self,
        problem: &Problem,
        index: usize,
        trial: &Trial,
        limit: Option<Fuel>,
    ) -> (CaseResult, Mark) {
        let case = &problem.cases[index];
        let mut trial = trial.clone();
        if let Some((fuel, limit)) = trial.run.fuel.zip(limit).filter(|(fuel, limit)| fuel > limit) {
            let used = Span(self.cost_model.time(fuel));
            let limit = Span(self.cost_model.time(limit));
            let at_least = if trial.verdict == Verdict::TimeLimit { "more than " } else { "" };
            trial.verdict = Verdict::TimeLimit;
            trial.award = None;
            trial.message = Some(format!("time limit: used {at_least}{used} of {limit}"));
        }
        let score = case.points.score(trial.verdict, trial.award).unwrap_or_else(|fault| {
            trial.verdict = Verdict::JudgeError;
            trial.message = Some(fault);
            0.0
        });
        let has_leak = trial.verdict == Verdict::Accepted && !trial.run.memory_faults.is_empty();
        let score = if has_leak { score * (1.0 - problem.leak_penalty) } else { score };
        let Trial { verdict, message, team_message, stderr, difference, dialogue, call, run, .. } = trial;
        let shown = (problem.is_scored && verdict != Verdict::JudgeError).then_some(score);
        let name = case.name.clone();
        let max_score = case.points.full.filter(|_| problem.is_scored && case.points.say != CheckersSay::Replaces);
        let result = CaseResult {
            name,
            verdict,
            score: shown,
            max_score,
            hidden: case.is_hidden,
            sample: case.is_sample,
            message,
            team_message,
            stderr,
            difference,
            dialogue,
            call,
            bundle: None,
            run,
        };
        (result, Mark { verdict, score })
    }
}

/// What the problem states, or else what a submission would get that is right on every case.
pub(super) fn max_score(problem: &Problem) -> Option<f64> {
    let root = &problem.root;
    let verdicts = vec![None; problem.cases.len()];
    let perfect = || {
        let has_bound = |case: &Case| case.points.full.is_some() && case.points.say != CheckersSay::Replaces;
        let mut case =
            |index: usize| Mark { verdict: Verdict::Accepted, score: problem.cases[index].points.full.unwrap_or(0.0) };
        let grader = |_: &[String], _: &[Mark]| Err(String::new());
        let mut walk = Walk { root, case: &mut case, grader: &grader, all: false, verdicts, groups: Vec::new() };
        Some(walk.mark(root).ok().filter(|_| problem.cases.iter().all(has_bound))?.score)
    };
    root.max_score.or_else(perfect).filter(|_| problem.is_scored)
}
