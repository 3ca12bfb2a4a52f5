//! Readers of each format into a [`Problem`].

mod kattis;
mod kattis_groups;
mod kattis_labels;
mod keys;
mod plain;
mod polygon;

use super::package::Package;
use super::problem::Problem;
use super::settings::{Origin, Settings};
use crate::error::{Error, Result};
use globset::{GlobBuilder, GlobMatcher};

pub(super) fn read(problem: &mut Problem, package: &Package, overrides: &Settings) -> Result<()> {
    let own = Settings::read(package)?;
    if let Some(description) = package.get("problem.xml") {
        polygon::read(problem, package, description)?;
    } else if package.get("problem.yaml").is_some()
        || ["data/secret", "data/sample"].iter().any(|it| package.has_folder(it))
    {
        kattis::read(problem, package)?;
    } else {
        plain::read(problem, package, &own.paths())?;
    }
    own.apply(problem, Origin::Package(package))?;
    overrides.apply(problem, Origin::Host)?;
    if problem.cases.is_empty() {
        return Err(Error::Input("there is no test data: expected pairs such as data/secret/1.in and 1.ans".into()));
    }
    let needs_answers = problem.checker.is_none() && problem.interactor.is_none();
    match problem.cases.iter().find(|case| needs_answers && case.answer.is_none()) {
        Some(case) => Err(Error::Input(format!("the case {} has an input, but no answer (.ans or .out)", case.name))),
        None => Ok(()),
    }
}

/// `*` stays within a name, and braces give choices.
pub(super) fn glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| Error::Input(error.to_string()))?.compile_matcher())
}
