//! JUnit 4 and 5, and calls of single methods. The harness is compiled from source with each submission.

mod finder;

use super::files::{Kind, needed_by};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::decode;
use crate::toolchain::install::embedded::{Embedded, embedded};
use crate::toolchain::options::CompileOptions;
use crate::toolchain::testing::names::{base_name, stem_and_extension};
use crate::toolchain::testing::tokens::Tokens;
use crate::toolchain::testing::{FoundTests, Frameworks, Harnessed, UnitTest};
use bstr::ByteSlice;
use std::collections::BTreeSet;

/// Every Java file beside this main file is compiled.
pub(super) const MAIN: &str = "FuelgaugeMain.java";
const COMMON: Embedded = embedded!["testing/java/Checks.java", "testing/java/Harness.java", "testing/java/Values.java"];
const JUNIT: Embedded = embedded![
    "testing/java/Parameters.java",
    "testing/java/Runner.java",
    "testing/java/hamcrest.java",
    "testing/java/junit4.java",
    "testing/java/junit5.java",
    "testing/java/junit5_functions.java",
    "testing/java/junit5_params.java",
    "testing/java/junit5_providers.java",
];
const ASSERTJ: Embedded = embedded!["testing/java/assertj.java", "testing/java/assertj_data.java"];
const CALLER: Embedded = embedded!["testing/java/Caller.java"];
const FRAMEWORK_JARS: &[&str] = &["junit", "hamcrest", "assertj", "opentest4j", "apiguardian", "gradle-wrapper"];

pub(super) struct JUnit;

impl Frameworks for JUnit {
    fn is_framework(&self, name: &str) -> bool {
        Kind::of(name) == Some(Kind::Jar) && FRAMEWORK_JARS.iter().any(|start| base_name(name).starts_with(start))
    }

    fn find(&self, files: &Files, _: &CompileOptions) -> Result<FoundTests> {
        Ok(FoundTests { tests: finder::find(&files.only(is_source))?, notes: Vec::new() })
    }

    fn with_tests(&self, teachers: &Files, tests: &[UnitTest], own: &Files) -> Result<Harnessed> {
        let is_replaced = |name: &str| tests.iter().any(|test| base_name(&test.file) == base_name(name));
        let is_of_tests =
            |name: &str| own.get(name).is_some_and(|text| is_source(name) && text.contains_str("org.junit"));
        let own = own.only(|name| {
            !(self.is_framework(name) || is_replaced(name) || is_of_tests(name) || Kind::of(name) == Some(Kind::Class))
        });
        // A class without tests that the submission has too is the teacher's own solution.
        let own_classes: BTreeSet<_> = own.iter().filter(|(name, _)| is_source(name)).map(class_of).collect();
        let teachers =
            teachers.only(|name| !own_classes.contains(&class_of((name, teachers.get(name).unwrap_or_default()))));
        let tests =
            teachers.iter().filter(|(name, _)| is_source(name)).map(|(_, text)| decode(text)).collect::<Vec<_>>();
        let needed = needed_by(&own, &tests.concat());
        let mut files = teachers.clone();
        files.fill_from(&in_package_of(
            &tests,
            &own.only(|name| !is_source(name) || needed.is_empty() || needed.contains(&name)),
        )?);
        let assertj = if tests.iter().any(|text| text.contains("org.assertj")) { ASSERTJ } else { &[] };
        let names = teachers.iter().map(|(name, _)| name).filter(|name| is_source(name));
        let names: Vec<_> = names.map(|name| serde_json::Value::from(base_name(name)).to_string()).collect();
        harnessed(files, &[JUNIT, assertj], &names.join(", "), "Runner.run(arguments)", Vec::new())
    }
}

pub(super) fn with_call(function: &str, own: &Files) -> Result<Result<Harnessed, String>> {
    let (class_name, method) = function.rsplit_once('.').unwrap_or(("", function));
    for (file, text) in own.iter().filter(|(name, _)| is_source(name)) {
        let text = decode(text);
        let classes = finder::classes(file, &Tokens::with_braces(&text));
        let mut candidates = classes.into_iter().filter(|it| class_name.is_empty() || it.name == class_name);
        if let Some(class) = candidates.find(|it| it.methods.iter().any(|name| name == method)) {
            let work = "Caller.call(arguments[0], arguments[1], token)";
            return harnessed(own.clone(), &[CALLER], "", work, vec![class.binary_name, method.into()]).map(Ok);
        }
    }
    Ok(Err(format!("the submission has no class with the method {function}")))
}

/// The package of a source, and the name of its file.
fn class_of<'a>((name, text): (&'a str, &[u8])) -> (String, &'a str) {
    (finder::package_of(&Tokens::with_braces(&decode(text))), base_name(name))
}

fn is_source(name: &str) -> bool {
    Kind::of(name) == Some(Kind::Java) && stem_and_extension(name).0 != "module-info"
}

pub(super) fn units(files: &Files) -> Vec<&str> {
    files.iter().map(|(name, _)| name).filter(|name| is_source(name)).collect()
}

fn harnessed(
    mut files: Files,
    libraries: &[Embedded],
    teachers: &str,
    work: &str,
    args: Vec<String>,
) -> Result<Harnessed> {
    for (name, text) in [COMMON].iter().chain(libraries).copied().flatten() {
        files = files.with(&format!("fuelgauge-harness/{}", base_name(name)), *text)?;
    }
    let main = format!(
        "class FuelgaugeMain {{ public static void main(String[] arguments) throws java.io.IOException {{ \
        fuelgauge.testing.Harness.run(java.util.List.of({teachers}), token -> fuelgauge.testing.{work}); }} }}\n"
    );
    Ok(Harnessed { files: files.with(MAIN, main)?, entry: MAIN.into(), args })
}

/// An IDE may have put the submission in a package of its own, or the student may have left the tests' package out.
fn in_package_of(tests: &[String], own: &Files) -> Result<Files> {
    let package = |text: &str| finder::package_of(&Tokens::with_braces(text));
    let sources: Vec<_> = own.iter().filter(|(name, _)| is_source(name)).map(|(name, it)| (name, decode(it))).collect();
    let wanted: BTreeSet<_> = tests.iter().map(|text| package(text)).collect();
    let given: BTreeSet<_> = sources.iter().map(|(_, text)| package(text)).collect();
    let ([wanted], [given]) = (&Vec::from_iter(wanted)[..], &Vec::from_iter(given)[..]) else { return Ok(own.clone()) };
    if wanted == given || tests.iter().any(|text| text.contains(&format!("import {given}."))) {
        return Ok(own.clone());
    }
    let declaration = if wanted.is_empty() { String::new() } else { format!("package {wanted}; ") };
    let old_declaration = pattern(r"(?m)^[ \t]*package[ \t]+[\w.]+[ \t]*;");
    sources.iter().try_fold(own.clone(), |files, (name, text)| {
        files.with(name, format!("{declaration}{}", old_declaration.replace(text, "")))
    })
}
