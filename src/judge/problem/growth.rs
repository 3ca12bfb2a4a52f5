//! Cases that ask for a class of growth.

use super::unit_tests::case_name;
use super::{Case, CaseKind, Problem};
use crate::growth::{Class, Sizes};
use crate::judge::package::Blob;
use crate::judge::scoring::{CheckersSay, Item};
use crate::model::error::{Error, Result};
use crate::toolchain::UnitTest;
use serde::Deserialize;
use std::path::PathBuf;

const USUAL_SIZES: &str = "1000..64000";

/// The table `[growth]` of `fuelgauge.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GrowthSettings {
    time: Option<Class>,
    space: Option<Class>,
    sizes: Option<String>,
    pub generator: Option<PathBuf>,
    /// The unit test that reads the input, where the submission is no program.
    test: Option<String>,
    pub points: Option<f64>,
}

#[derive(Clone, Debug)]
pub(in crate::judge) struct GrowthCheck {
    pub is_of_time: bool,
    pub expected: Class,
    pub sizes: Sizes,
    pub test: Option<UnitTest>,
}

impl GrowthSettings {
    /// Adds the cases `growth/time` and `growth/space`, as far as they are asked for.
    pub(super) fn add_cases(&self, problem: &mut Problem) -> Result<()> {
        let refusal = |cause: &str| Error::Input(format!("growth: {cause}"));
        if problem.root.all().len() > 1 || !problem.is_scored || problem.interactor.is_some() {
            return Err(refusal("it can be asked only of a plain folder without an interactor"));
        }
        let sizes: Sizes =
            self.sizes.as_deref().unwrap_or(USUAL_SIZES).parse().map_err(|cause: String| refusal(&cause))?;
        let test = self
            .test
            .as_ref()
            .map(|name| take_test(problem, name).ok_or_else(|| refusal(&format!("there is no unit test {name:?}"))));
        let test = test.transpose()?;
        if test.is_none() && problem.cases.iter().all(|case| !matches!(case.kind, CaseKind::Output)) {
            return Err(refusal("name the unit test that is to be measured, as `test`"));
        }
        let wanted = [("time", self.time), ("space", self.space)].map(|(figure, class)| Some((figure, class?)));
        if wanted == [None, None] {
            return Err(refusal("give a class as `time` or `space`"));
        }
        for (figure, expected) in wanted.into_iter().flatten() {
            let check =
                GrowthCheck { is_of_time: figure == "time", expected, sizes: sizes.clone(), test: test.clone() };
            let mut case = Case::new(format!("growth/{figure}"), &Blob::in_memory([]), None);
            case.kind = CaseKind::Growth(check);
            case.points.say = CheckersSay::Bounded;
            problem.add(case);
        }
        problem.root.items = (0..problem.cases.len()).map(Item::Case).collect();
        Ok(())
    }
}

/// Such a test needs a size on its input, and so has no case of its own.
fn take_test(problem: &mut Problem, name: &str) -> Option<UnitTest> {
    let is_it =
        |test: &UnitTest| test.name == name || case_name(test) == name || test.name.ends_with(&format!(".{name}"));
    let test = problem.suite.as_ref()?.tests.iter().find(|test| is_it(test))?.clone();
    problem.cases.retain(|case| case.test() != Some(&test));
    Some(test)
}
