//! What a package says must become of each of its own submissions.

use crate::judge::handin::Handin;
use crate::judge::report::{CaseResult, Grade, Verdict};
use crate::judge::scoring::above;
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use globset::GlobBuilder;
use globset::GlobMatcher;
use regex::Regex;
use std::sync::LazyLock;

static SPACES_IN_BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"([{]) +| +([}])"));

pub(in crate::judge) struct JurySubmission {
    pub handin: Handin,
    pub label: String,
    pub expectations: Vec<Expectation>,
}

impl JurySubmission {
    /// How the grade falls short of its label, if it does.
    pub(in crate::judge) fn unmet(&self, grade: &Grade) -> Option<String> {
        self.expectations.iter().find_map(|expectation| expectation.unmet(grade))
    }
}

#[derive(Clone, Default)]
pub(in crate::judge) struct Expectation {
    /// The cases and groups that it is about. By default, all.
    pub scope: Option<GlobMatcher>,
    /// The submission's verdict is one of these.
    pub overall: Option<Vec<Verdict>>,
    /// Every case has one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case has one of these.
    pub required: Option<Vec<Verdict>>,
    pub score: Option<(f64, f64)>,
    pub is_full_score: Option<bool>,
    /// The checker says this on some case.
    pub message: Option<String>,
    pub bound: Option<Bound>,
}

/// What a submission's time says of the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::judge) enum Bound {
    /// It must pass.
    Lower,
    /// It must be too slow.
    Upper,
}

/// Whether a glob matches a path, or a folder above it.
pub(in crate::judge) fn covers(glob: &GlobMatcher, path: &str) -> bool {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]).any(|part| glob.is_match(part))
}

/// Labels have no word for the limits on memory and output, which other judges count as a crash or a wrong answer.
fn is_among(verdict: Verdict, labels: &[Verdict]) -> bool {
    labels.iter().any(|&label| match (verdict, label) {
        (Verdict::MemoryLimit | Verdict::OutputLimit, Verdict::RuntimeError) => true,
        (Verdict::OutputLimit, Verdict::WrongAnswer) => true,
        _ => verdict == label,
    })
}

fn listed(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

impl Expectation {
    /// A label that is about the submission's verdict as a whole.
    pub(in crate::judge) fn overall(verdicts: &[Verdict]) -> Self {
        let bound = match verdicts {
            [Verdict::Accepted] => Some(Bound::Lower),
            [Verdict::TimeLimit] => Some(Bound::Upper),
            _ => None,
        };
        Expectation { overall: Some(verdicts.to_vec()), bound, ..Expectation::default() }
    }

    /// A label that is about each case. An empty list asks nothing.
    pub(in crate::judge) fn by_case(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let given = |verdicts: &[Verdict]| Some(verdicts.to_vec()).filter(|it| !it.is_empty());
        Expectation { permitted: given(permitted), required: given(required), ..Expectation::default() }
            .with_usual_bound()
    }

    pub(in crate::judge) fn with_usual_bound(self) -> Self {
        let may_be_slow = self.permitted.as_ref().is_none_or(|permitted| permitted.contains(&Verdict::TimeLimit));
        let must_be_slow = self.required.as_deref() == Some(&[Verdict::TimeLimit]);
        Expectation {
            bound: if must_be_slow { Some(Bound::Upper) } else { (!may_be_slow).then_some(Bound::Lower) },
            ..self
        }
    }

    pub(in crate::judge) fn needs_every_case(&self) -> bool {
        self.permitted.is_some() || self.required.is_some() || self.message.is_some()
    }

    pub(in crate::judge) fn cases<'a>(&self, grade: &'a Grade) -> impl Iterator<Item = &'a CaseResult> {
        grade.cases.iter().filter(|case| self.scope.as_ref().is_none_or(|scope| covers(scope, &case.name)))
    }

    /// How the grade falls short, if it does.
    fn unmet(&self, grade: &Grade) -> Option<String> {
        let cause = grade.message.as_ref().map(|message| format!(" ({message})")).unwrap_or_default();
        match &self.overall {
            Some(overall) if !is_among(grade.verdict, overall) => {
                return Some(format!("expected {}, got {}{cause}", listed(overall), grade.verdict));
            }
            None if grade.verdict == Verdict::CompileError => return Some(format!("got CE{cause}")),
            _ => {}
        }
        if let Some(permitted) = &self.permitted
            && let Some(case) = self.cases(grade).find(|case| !is_among(case.verdict, permitted))
        {
            let cause = case.message.as_ref().map(|message| format!(" ({message})")).unwrap_or_default();
            return Some(format!("{}: expected {}, got {}{cause}", case.name, listed(permitted), case.verdict));
        }
        if let Some(required) = &self.required
            && !self.cases(grade).any(|case| is_among(case.verdict, required))
        {
            return Some(format!("no case got {}", listed(required)));
        }
        if let Some(wanted) = &self.message
            && !self.cases(grade).any(|case| case.message.as_ref().is_some_and(|said| said.contains(wanted)))
        {
            return Some(format!("the checker never said {wanted:?}"));
        }
        self.unmet_score(grade).map(|shortfall| shortfall + &cause)
    }

    fn unmet_score(&self, grade: &Grade) -> Option<String> {
        let score = grade.score?;
        let passes_all = grade.cases.iter().all(|case| case.verdict == Verdict::Accepted);
        let is_full = grade.max_score.map(|most| score >= most);
        match self.is_full_score {
            // Where the checker scores each case, even the best solution that is known may fall short.
            Some(true) if is_full != Some(true) && !passes_all => return Some(format!("got only {score} points")),
            Some(false) if is_full == Some(true) => return Some(format!("got the full score of {score}")),
            _ => {}
        }
        let (least, most) = self.score?;
        let scores = match &self.scope {
            None => vec![score],
            Some(scope) => {
                let groups = grade.groups.iter().map(|group| (&group.name, group.score));
                let named = groups.chain(grade.cases.iter().map(|case| (&case.name, case.score)));
                named.filter(|(name, _)| scope.is_match(name)).filter_map(|(_, score)| score).collect()
            }
        };
        let stray = scores.into_iter().find(|&score| above(least, score) || above(score, most))?;
        Some(format!("got {stray} points, expected {least} to {most}"))
    }
}

/// `*` stays within a name, and braces give choices.
pub(in crate::judge) fn glob(pattern: &str) -> Result<GlobMatcher> {
    let pattern = SPACES_IN_BRACES.replace_all(pattern, "$1$2");
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| Error::Input(error.to_string()))?.compile_matcher())
}
