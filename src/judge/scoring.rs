//! From the verdicts of cases to those of groups, and to a score.

use super::report::{GroupResult, Verdict};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A score from a checker.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Award {
    Score(f64),
    /// Of the case's full score.
    Share(f64),
}

/// How a format reads the number that testlib's `quitp` gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum AwardScale {
    #[default]
    Points,
    Percent,
    /// Hydro takes a number up to 1 as a share and a larger one as percent, and rounds the points down.
    Hydro,
}

/// What a case makes of a checker's award for a partly right output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PartialCredit {
    pub scale: AwardScale,
    /// Where only the whole counts, a score below this is a rejection.
    pub least: Option<f64>,
}

impl PartialCredit {
    /// The award in the case's own terms, or `None` if it falls short of what counts. An error is the checker's fault.
    pub(super) fn read(self, award: Award, points: Points) -> Result<Option<Award>, String> {
        let award = match (award, self.scale) {
            (Award::Score(share), AwardScale::Hydro) if share <= 1.0 => Award::Share(share),
            (Award::Score(percent), AwardScale::Percent | AwardScale::Hydro) if above(percent, 100.0) => {
                return Err(format!("the checker gave {percent} percent of a case's points"));
            }
            (Award::Score(percent), AwardScale::Percent | AwardScale::Hydro) => Award::Share(percent / 100.0),
            _ => award,
        };
        Ok(match (award, points.full) {
            (Award::Share(share), _) if self.least.is_some() || points.say == CheckersSay::Ignored => {
                (!above(1.0, share)).then_some(award)
            }
            (Award::Share(share), Some(full)) if self.scale == AwardScale::Hydro => {
                Some(Award::Score((share * full).floor()))
            }
            (Award::Score(score), _) if self.least.is_some_and(|least| above(least, score)) => None,
            _ => Some(award),
        })
    }
}

/// What a case is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Points {
    /// For an accepted output, unless the checker says otherwise. `None` where scores have no bound.
    pub full: Option<f64>,
    pub failed: f64,
    pub say: CheckersSay,
}

/// What becomes of a score that the checker gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CheckersSay {
    Ignored,
    /// It takes the place of the full score.
    Replaces,
    /// As above, but it may not pass the full score, or come with a rejection.
    Bounded,
    Forbidden,
}

impl Points {
    pub(super) fn fixed(full: f64) -> Self {
        Points { full: Some(full), failed: 0.0, say: CheckersSay::Ignored }
    }

    /// An error is the checker's fault.
    pub(super) fn score(self, verdict: Verdict, award: Option<Award>) -> Result<f64, String> {
        let is_strict = matches!(self.say, CheckersSay::Bounded | CheckersSay::Forbidden);
        match (award.filter(|_| self.say != CheckersSay::Ignored), self.full) {
            (Some(_), _) if is_strict && verdict == Verdict::WrongAnswer => {
                Err("the checker gave a score to an output that it rejected".into())
            }
            _ if verdict != Verdict::Accepted => Ok(self.failed),
            (Some(_), _) if self.say == CheckersSay::Forbidden => {
                Err("the checker gave a score in a group that only passes or fails".into())
            }
            (Some(Award::Score(score)), most)
                if is_strict && (score < 0.0 || most.is_some_and(|it| above(score, it))) =>
            {
                Err(format!("the checker gave a score of {score}, which is out of the case's range"))
            }
            (Some(Award::Score(score)), _) => Ok(score),
            (Some(Award::Share(share)), Some(full)) => Ok(share * full),
            (None, Some(full)) => Ok(full),
            (_, None) => Err("the checker wrote no score.txt, which a case without a maximum needs".into()),
        }
    }
}

/// Sums of thirds miss their total by a rounding error.
pub(super) fn above(score: f64, bound: f64) -> bool {
    score > bound + 1e-9 * bound.abs().max(1.0)
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Case(usize),
    Group(Group),
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub name: String,
    pub items: Vec<Item>,
    pub stops_at_failure: bool,
    pub verdict_rule: VerdictRule,
    pub score_rule: ScoreRule,
    pub accepts_if_any_is_accepted: bool,
    pub ignores_sample: bool,
    /// The score of the group when it is rejected. With `None` it keeps what its items earned.
    pub reject_score: Option<f64>,
    pub max_score: Option<f64>,
    /// Groups in which every case must be accepted, or this one is not run.
    pub requires: Vec<String>,
    /// With these, the problem's grader takes the place of the rules above.
    pub grader_args: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VerdictRule {
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScoreRule {
    Sum,
    Average,
    Least,
    Greatest,
    /// The group's maximum if it is accepted.
    AllOrNothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

impl Group {
    pub(super) fn named(name: &str) -> Self {
        Group {
            name: name.to_owned(),
            items: Vec::new(),
            stops_at_failure: false,
            verdict_rule: VerdictRule::FirstError,
            score_rule: ScoreRule::Sum,
            accepts_if_any_is_accepted: false,
            ignores_sample: false,
            reject_score: None,
            max_score: None,
            requires: Vec::new(),
            grader_args: None,
        }
    }

    /// The cases of a group have indices in a row.
    pub(super) fn cases(&self) -> Range<usize> {
        let of = |item: &Item| match item {
            Item::Case(index) => *index..index + 1,
            Item::Group(group) => group.cases(),
        };
        self.items.first().map_or(0, |first| of(first).start)..self.items.last().map_or(0, |last| of(last).end)
    }

    /// This group and all that are in it.
    pub(super) fn all(&self) -> Vec<&Group> {
        let inner = self.items.iter().flat_map(|item| if let Item::Group(group) = item { group.all() } else { vec![] });
        [self].into_iter().chain(inner).collect()
    }

    pub(super) fn ignores(&self, item: &Item) -> bool {
        self.ignores_sample && matches!(item, Item::Group(group) if group.name == "sample")
    }

    /// Whether one failed item is sure to fail the group.
    pub(super) fn fails_with_any_item(&self) -> bool {
        self.verdict_rule != VerdictRule::AlwaysAccept && !self.accepts_if_any_is_accepted && self.grader_args.is_none()
    }

    /// Whether one failed item settles the score too, whatever becomes of the others.
    pub(super) fn is_settled_by_a_failure(&self) -> bool {
        self.reject_score.is_some() || matches!(self.score_rule, ScoreRule::AllOrNothing | ScoreRule::Least)
    }

    fn combine(&self, marks: &[Mark]) -> Mark {
        let mut failures = marks.iter().map(|mark| mark.verdict).filter(|&verdict| verdict != Verdict::Accepted);
        let failure = match self.verdict_rule {
            _ if self.accepts_if_any_is_accepted && marks.iter().any(|mark| mark.verdict == Verdict::Accepted) => None,
            VerdictRule::FirstError => failures.next(),
            VerdictRule::WorstError => failures.max(),
            VerdictRule::AlwaysAccept => None,
        };
        let scores = marks.iter().map(|mark| mark.score);
        let sum = scores.clone().fold(0.0, |sum, score| sum + score);
        let score = match self.score_rule {
            ScoreRule::Sum => sum,
            ScoreRule::Average => sum / marks.len().max(1) as f64,
            ScoreRule::Least => scores.reduce(f64::min).unwrap_or(0.0),
            ScoreRule::Greatest => scores.reduce(f64::max).unwrap_or(0.0),
            ScoreRule::AllOrNothing => self.max_score.filter(|_| failure.is_none()).unwrap_or(0.0),
        };
        Mark { verdict: failure.unwrap_or(Verdict::Accepted), score }
    }
}

/// Puts each of `items` after those that it requires, and otherwise keeps their order.
pub(super) fn in_order_of_requirements<T>(
    mut items: Vec<T>,
    group_of: impl Fn(&T) -> &Group,
) -> Result<Vec<T>, String> {
    let mut ordered = Vec::new();
    while !items.is_empty() {
        let is_waiting = |name: &String| items.iter().any(|other| group_of(other).name == *name);
        let Some(ready) = items.iter().position(|item| !group_of(item).requires.iter().any(is_waiting)) else {
            return Err(format!("the group {:?} waits for groups that depend on each other", group_of(&items[0]).name));
        };
        ordered.push(items.remove(ready));
    }
    Ok(ordered)
}

/// Runs the problem's grader with these arguments.
pub(super) type Grader<'a> = &'a dyn Fn(&[String], &[Mark]) -> Result<Mark, String>;

/// One pass over the groups, which asks for the cases that the rules need, in order.
pub(super) struct Walk<'a> {
    pub root: &'a Group,
    pub case: &'a mut dyn FnMut(usize) -> Mark,
    pub grader: Grader<'a>,
    /// Whether to ask for the other cases too. They change no verdict and no score.
    pub all: bool,
    /// By index. A case that the rules passed over has none.
    pub verdicts: Vec<Option<Verdict>>,
    pub groups: Vec<GroupResult>,
}

impl Walk<'_> {
    /// An error is the fault of the problem or of the tool.
    pub(super) fn mark(&mut self, group: &Group) -> Result<Mark, String> {
        let position = self.groups.len();
        let mut mark = match self.unmet_requirement(group) {
            Some(verdict) => {
                self.pass_over(group.cases());
                Mark { verdict, score: 0.0 }
            }
            None => self.mark_items(group)?,
        };
        if let Some(most) = group.max_score.filter(|_| mark.score.is_finite()) {
            if above(mark.score, most) {
                return Err(format!("the score {} of data/{} is above its maximum of {most}", mark.score, group.name));
            }
            mark.score = if above(most, mark.score) { mark.score } else { most };
        }
        if !group.name.is_empty() {
            let name = group.name.clone();
            let score = Some(mark.score);
            self.groups
                .insert(position, GroupResult { name, verdict: mark.verdict, score, max_score: group.max_score });
        }
        Ok(mark)
    }

    fn mark_items(&mut self, group: &Group) -> Result<Mark, String> {
        let mut marks = Vec::new();
        let mut next = group.cases().start;
        for item in &group.items {
            let mark = match item {
                Item::Group(inner) => {
                    next = inner.cases().end;
                    self.mark(inner)?
                }
                Item::Case(index) => {
                    let mark = (self.case)(*index);
                    self.verdicts[*index] = Some(mark.verdict);
                    next = index + 1;
                    mark
                }
            };
            marks.extend((!group.ignores(item)).then_some(mark));
            if group.stops_at_failure && mark.verdict != Verdict::Accepted && !group.ignores(item) {
                break;
            }
        }
        self.pass_over(next..group.cases().end);
        let mut mark = match &group.grader_args {
            _ if marks.iter().any(|mark| mark.verdict == Verdict::JudgeError) => {
                Mark { verdict: Verdict::JudgeError, score: 0.0 }
            }
            Some(args) => (self.grader)(args, &marks)?,
            None => group.combine(&marks),
        };
        mark.score = group.reject_score.filter(|_| mark.verdict != Verdict::Accepted).unwrap_or(mark.score);
        Ok(mark)
    }

    fn pass_over(&mut self, cases: Range<usize>) {
        if self.all {
            cases.for_each(|index| _ = (self.case)(index));
        }
    }

    fn unmet_requirement(&self, group: &Group) -> Option<Verdict> {
        let groups = if group.requires.is_empty() { Vec::new() } else { self.root.all() };
        groups.into_iter().filter(|other| group.requires.contains(&other.name)).find_map(|required| {
            let own = self.groups.iter().find(|result| result.name == required.name).map(|result| result.verdict);
            let mut verdicts = self.verdicts[required.cases()].iter().flatten().copied().chain(own);
            verdicts.find(|&verdict| verdict != Verdict::Accepted)
        })
    }
}
