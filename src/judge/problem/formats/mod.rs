//! Readers of each format into a [`Problem`].

mod domjudge;
pub(super) mod fps;
mod hydro;
mod kattis;
mod kattis_generators;
mod kattis_groups;
mod kattis_labels;
mod kattis_manifest;
mod kattis_programs;
mod keys;
mod plain;
mod polygon;
mod polygon_labels;
mod polygon_xml;

use super::settings::{Origin, Settings};
use super::unit_tests::{Suite, is_named_as_hidden};
use super::{CaseKind, Problem};
use crate::judge::package::Package;
use crate::model::error::{Error, Result};

pub(super) fn read(problem: &mut Problem, package: &Package, overrides: &Settings) -> Result<()> {
    let own = Settings::read(package)?;
    if let Some(description) = package.get("problem.xml") {
        polygon::read(problem, package, description)?;
    } else if let Some(data) = hydro::test_data(package) {
        hydro::read(problem, &data)?;
        kattis_labels::read_folders(problem, package);
    } else if package.get("problem.yaml").is_some()
        || ["data/secret", "data/sample"].iter().any(|it| package.has_folder(it))
    {
        kattis::read(problem, package)?;
    } else {
        read_folder(problem, package, &own, overrides)?;
    }
    own.apply(problem, Origin::Package(package))?;
    overrides.apply(problem, Origin::Host)?;
    if problem.cases.is_empty() {
        return Err(Error::Input("there is no test data: expected pairs such as data/secret/1.in and 1.ans".into()));
    }
    let needs_answers = problem.checker.is_none() && problem.interactor.is_none();
    match problem
        .cases
        .iter()
        .find(|case| needs_answers && matches!(case.kind, CaseKind::Output) && case.answer.is_none())
    {
        Some(case) => Err(Error::Input(format!("the case {} has an input, but no answer (.ans or .out)", case.name))),
        None => Ok(()),
    }
}

/// Pairs of inputs and answers, or else unit tests. A folder has both only if its settings say so, since a file such as
/// `test_checker.py` may lie beside pairs for another reason.
fn read_folder(problem: &mut Problem, package: &Package, own: &Settings, overrides: &Settings) -> Result<()> {
    let paths = own.paths();
    let is_under =
        |name: &str, path: &str| name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let is_free = |name: &str| {
        !["submissions", "starter", "statement"]
            .into_iter()
            .chain(paths.iter().map(String::as_str))
            .any(|it| is_under(name, it))
    };
    let free: Package =
        package.iter().filter(|(name, _)| is_free(name)).map(|(name, it)| (name.to_owned(), it.clone())).collect();
    let pairs = plain::pairs(&free);
    let has_answers = pairs.as_ref().is_ok_and(|pairs| pairs.cases.iter().any(|case| case.answer.is_some()));
    let wants_tests = overrides.unit_tests.or(own.unit_tests);
    let mut notes = Vec::new();
    let suite = (wants_tests != Some(false))
        .then(|| Suite::read(&free, |language| own.defines_for(language, overrides), &mut notes));
    let suite = match suite {
        Some(found) if has_answers && wants_tests.is_none() => {
            let note = "the unit tests beside the pairs were passed over; `unit_tests = true` has both graded";
            problem.notes.extend((!matches!(found, Ok(None))).then(|| note.to_owned()));
            None
        }
        suite => suite.transpose()?.flatten(),
    };
    if suite.is_none() || has_answers {
        pairs?.add_to(problem);
        for case in &mut problem.cases {
            case.is_hidden = is_named_as_hidden(&case.name);
            case.is_sample = !case.is_hidden && case.name.to_lowercase().starts_with("sample/");
        }
        problem.folder_of_new_cases = Some("");
    }
    match suite {
        Some(suite) => {
            problem.notes.extend(notes);
            problem.add_suite(suite, overrides.run_disabled_tests.or(own.run_disabled_tests) == Some(true))?;
        }
        None if wants_tests == Some(true) => return Err(Error::Input("unit_tests: none were found".into())),
        None if problem.cases.is_empty() => {
            return Err(Error::Input(
                "there is no test data: expected pairs such as 1.in and 1.out, or unit tests such as test_*.py".into(),
            ));
        }
        None => {}
    }
    kattis_labels::read_folders(problem, package);
    Ok(())
}
