//! A package's data against its validators, its submissions against their labels, and the time limit that follows.

use super::generate::outdated_inputs;
use super::validate::{Findings, Validators};
use crate::judge::grade::data_maker::DataMaker;
use crate::judge::grade::limits_in_force::{class, derive_limits};
use crate::judge::grade::{Entry, Judge};
use crate::judge::problem::Problem;
use crate::judge::problem::expectation::{Bound, JurySubmission};
use crate::judge::problem::saved_limits::SavedLimits;
use crate::judge::problem::time_limits::TimeLimits;
use crate::judge::report::{Grade, LimitInForce, SCHEMA, Verdict};
use crate::model::error::{Error, Result};
use crate::model::units::nanos;
use crate::sandbox::CostModel;
use crate::toolchain::Language;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The verifications of some problems.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VerifyReport {
    /// The version of this format.
    pub schema: u32,
    /// In the order in which they were given.
    pub problems: Vec<Verification>,
}

impl VerifyReport {
    /// A report of these.
    pub fn new(problems: Vec<Verification>) -> Self {
        VerifyReport { schema: SCHEMA, problems }
    }
}

/// How one problem's submissions fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verification {
    /// The problem's name.
    pub problem: String,
    /// Why it could not be verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The prices that the limits are in.
    pub cost_model: CostModel,
    /// The limit of each language.
    pub time_limits: BTreeMap<Language, LimitInForce>,
    /// One for the compiled languages together, and one for each interpreted language that has submissions.
    pub margins: Vec<Margin>,
    /// The number of inputs that the package's validators were run on.
    #[serde(default)]
    pub validated_inputs: usize,
    /// Data that is not valid, and invalid data that the package's validators or its checker let through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// What was passed over, and margins that are too narrow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// In the package's order.
    pub submissions: Vec<Verified>,
}

/// A labelled submission and its grade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verified {
    /// Its folder or tag, such as `wrong_answer`.
    pub label: String,
    /// Whether the grade is what the label says. Left out if it could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agrees: Option<bool>,
    /// How it differs from the label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disagreement: Option<String>,
    /// A run that shows how slow a submission is may have had more time than the limit.
    #[serde(flatten)]
    pub grade: Grade,
}

/// The room on either side of a time limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Margin {
    /// The languages of the submissions that it is drawn from.
    pub languages: Vec<Language>,
    /// Their limit.
    pub time_limit: LimitInForce,
    /// The slowest run that must pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest_accepted_ns: Option<u64>,
    /// The slowest run of the fastest submission that must be too slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fastest_too_slow_ns: Option<u64>,
    /// Whether that run was stopped, so that its real time is longer.
    pub too_slow_was_stopped: bool,
}

impl Verification {
    /// For a problem that could not be opened or verified.
    pub fn failed(problem: &str, cost_model: CostModel, error: &Error) -> Self {
        Verification {
            problem: problem.to_owned(),
            error: Some(error.to_string()),
            cost_model,
            time_limits: BTreeMap::new(),
            margins: Vec::new(),
            validated_inputs: 0,
            faults: Vec::new(),
            notes: Vec::new(),
            submissions: Vec::new(),
        }
    }

    /// Whether it is left unknown how the problem fares. A submission in a language that we lack does not count, so
    /// long as another could be judged.
    pub(crate) fn is_incomplete(&self) -> bool {
        let mut unjudged = self.submissions.iter().filter(|it| it.agrees.is_none());
        unjudged.clone().count() == self.submissions.len() || unjudged.any(|it| it.grade.language.is_some())
    }

    /// Writes the limits to `NAME.limits.toml` beside the problem, where [`Judge::grade`] finds them.
    pub fn save_limits(&self, problem: &Problem) -> Result<PathBuf> {
        if self.margins.iter().all(|margin| margin.slowest_accepted_ns.is_none()) {
            return Err(Error::Input(format!("no accepted solution of {:?} ran, so no limit is saved", self.problem)));
        }
        SavedLimits::write(problem, &self.time_limits, self.cost_model)
    }
}

impl Judge<'_> {
    /// Validates a problem's data, derives the time limits from its own submissions, and checks each of those against
    /// its label.
    pub fn verify(&self, problem: &Problem) -> Result<Verification> {
        if problem.jury.is_empty() {
            return Err(Error::Input(format!("problem {:?} has no labelled submissions of its own", problem.name)));
        }
        let prepared = self.prepare(problem)?;
        let schedule =
            prepared.as_ref().map_err(|fault| Error::Input(format!("problem {:?}: {fault}", problem.name)))?;
        let mut findings = Findings { notes: problem.notes.clone(), ..Findings::default() };
        let validated_inputs =
            Validators::build(self, problem, schedule, &mut findings).check_package(self, &mut findings)?;
        findings.notes.extend(outdated_inputs(self, problem, &DataMaker::new(self, schedule)));
        let (limits, mut grades) = derive_limits(self, problem, &prepared, &Language::ALL.iter().copied().collect());
        // A run does not know its limit, so one that stayed within the real limit need not be repeated.
        grades.retain(|_, grade| {
            grade.time_limit = grade.language.map(|language| limits.of(language, self.cost_model));
            grade.fuel().zip(grade.time_limit).is_none_or(|(fuel, limit)| {
                fuel <= limit.fuel || grade.cases.iter().any(|it| it.verdict == Verdict::TimeLimit)
            })
        });
        let hardness = hardness(problem, &grades);
        for hardness in [Some(&hardness[..]).filter(|_| !self.all_cases), None] {
            // A label that is not met may be met by a case that was left unfinished.
            grades.retain(|&index, grade| {
                grade.unfinished_cases.is_empty() || problem.jury[index].unmet(grade).is_none()
            });
            let rest: Vec<_> = (0..problem.jury.len()).filter(|index| !grades.contains_key(index)).collect();
            let entries: Vec<_> = rest.iter().map(|&index| self.entry_within_limit(problem, index, hardness)).collect();
            grades.extend(rest.into_iter().zip(self.grade_entries(problem, &prepared, &entries, &limits)));
        }
        let graded: Vec<_> = problem.jury.iter().zip(grades.into_values()).collect();
        let classes: BTreeSet<_> = graded.iter().filter_map(|(_, grade)| grade.language.map(class)).collect();
        let margins: Vec<_> = classes.into_iter().filter_map(|class| self.margin(&graded, class, &limits)).collect();
        let Findings { faults, mut notes } = findings;
        let unfinished: usize = graded.iter().map(|(_, grade)| grade.unfinished_cases.len()).sum();
        notes.extend((unfinished > 0).then(|| {
            format!(
                "slow runs were left unfinished once another was too slow ({unfinished} in all); --all finishes them"
            )
        }));
        notes.extend(margins.iter().filter_map(|margin| margin.warning(problem.limit_rule.safety_margin)));
        Ok(Verification {
            problem: problem.name.clone(),
            error: None,
            cost_model: self.cost_model,
            time_limits: Language::ALL
                .iter()
                .map(|&language| (language, limits.of(language, self.cost_model)))
                .collect(),
            margins,
            validated_inputs,
            faults,
            notes,
            submissions: graded.into_iter().map(|(submission, grade)| verified(submission, grade)).collect(),
        })
    }

    fn entry_within_limit<'p>(&self, problem: &'p Problem, index: usize, hardness: Option<&'p [u64]>) -> Entry<'p> {
        let submission = &problem.jury[index];
        let slack = if submission.has_bound(Bound::Upper) { problem.limit_rule.safety_margin } else { 1.0 };
        // A label that is about some of the cases needs those very ones.
        let is_about_all = submission.expectations.iter().all(|it| it.scope.is_none());
        Entry { hardness: hardness.filter(|_| is_about_all), ..submission.entry(self, slack) }
    }

    fn margin(&self, graded: &[(&JurySubmission, Grade)], of: Option<Language>, limits: &TimeLimits) -> Option<Margin> {
        let members = graded.iter().filter(|(_, grade)| grade.language.is_some_and(|language| class(language) == of));
        let runs = |bound| members.clone().flat_map(move |(submission, grade)| submission.slowest_runs(bound, grade));
        let languages: BTreeSet<_> = members.clone().filter_map(|(_, grade)| grade.language).collect();
        let time_ns = |(fuel, _)| nanos(self.cost_model.time(fuel));
        let too_slow = runs(Bound::Upper).min();
        Some(Margin {
            time_limit: limits.of(*languages.last()?, self.cost_model),
            languages: languages.into_iter().collect(),
            slowest_accepted_ns: runs(Bound::Lower).max().map(time_ns),
            fastest_too_slow_ns: too_slow.map(time_ns),
            too_slow_was_stopped: too_slow.is_some_and(|(_, was_stopped)| was_stopped),
        })
    }
}

impl Margin {
    fn warning(&self, wanted: f64) -> Option<String> {
        let factor = self.fastest_too_slow_ns? as f64 / self.time_limit.time_ns as f64;
        (factor < wanted && !self.too_slow_was_stopped).then(|| {
            format!(
                "a submission that must be too slow takes {factor:.2} times the limit; the package asks for {wanted}"
            )
        })
    }
}

/// The fuel that each case has cost in these grades together.
fn hardness(problem: &Problem, grades: &BTreeMap<usize, Grade>) -> Vec<u64> {
    let mut by_name = BTreeMap::<&str, u64>::new();
    for case in grades.values().flat_map(|grade| &grade.cases) {
        *by_name.entry(&case.name).or_default() += case.fuel().map_or(0, |fuel| fuel.0);
    }
    problem.cases.iter().map(|case| by_name.get(case.name.as_str()).copied().unwrap_or(0)).collect()
}

fn verified(submission: &JurySubmission, grade: Grade) -> Verified {
    let is_judged = grade.verdict != Verdict::JudgeError;
    let disagreement = submission.unmet(&grade).filter(|_| is_judged);
    Verified {
        label: submission.label.clone(),
        agrees: is_judged.then_some(disagreement.is_none()),
        disagreement,
        grade,
    }
}
