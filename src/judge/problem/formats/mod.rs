//! Readers of each format into a [`Problem`].

mod kattis;
mod kattis_groups;
mod kattis_labels;
mod kattis_manifest;
mod keys;
mod plain;
mod polygon;

use super::Problem;
use super::settings::{Origin, Settings};
use crate::judge::package::Package;
use crate::model::error::{Error, Result};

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
