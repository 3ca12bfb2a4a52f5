//! Kattis and ICPC packages, legacy and 2025-09, with DOMjudge's additions.

use super::kattis_manifest::{Manifest, language};
use super::keys::{Keys, plain_text};
use super::{domjudge, kattis_generators, kattis_groups, kattis_labels, kattis_programs};
use crate::judge::package::Package;
use crate::judge::problem::Problem;
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::report::LimitSource;
use crate::model::error::{Error, Result};
use crate::model::limits::TimeLimit;
use crate::model::units::Bytes;
use serde_json::{Map, Value};
use std::time::Duration;

const DESCRIPTIVE: &[&str] = &[
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "libraries",
    "oj-lab-metadata",
];
/// The folders that can change a verdict, or what `verify` finds.
const FOLDERS: &[&str] = &[
    "data",
    "submissions",
    "include",
    "generators",
    "graders",
    "output_validator",
    "output_validators",
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "static_validator",
];

pub(super) fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let mut keys = Keys::of_file(package, "problem.yaml")?;
    let versions = [
        ("legacy", true),
        ("legacy-icpc", true),
        ("2023-07-draft", false),
        ("2023-07", false),
        ("2025-09", false),
        ("2025-09-draft", false),
        ("draft", false),
    ];
    let is_legacy = keys.choice("problem_format_version", &versions)?.unwrap_or(true);
    let kinds = keys.keywords("type")?.unwrap_or_default();
    let validation = keys.keywords("validation")?.unwrap_or_default();
    let known = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    match kinds.iter().chain(&validation).find(|word| !known.contains(&word.as_str())).map(String::as_str) {
        Some("submit-answer") => return Err(keys.error("a submit-answer problem has no program to measure")),
        Some(word) => return Err(keys.error(format!("{word:?} is no known type or validation"))),
        None => {}
    }
    let domjudge = domjudge::read(package, &mut problem.notes)?;
    let is = |kind: &str| kinds.iter().chain(&validation).any(|word| word == kind) || domjudge.implied == Some(kind);
    problem.is_scored = is("scoring");
    let mut rules = root_rules(keys.inner("grading")?)?;
    rules.extend(root_rules(keys.inner("scoring")?)?);
    let mut manifest = Manifest {
        is_legacy,
        checker_gives_scores: is("score"),
        has_own_checker: false,
        checker_flags: keys.words("validator_flags")?.unwrap_or(domjudge.checker_flags.clone()),
        root_rules: rules,
        constants: constants(keys.take("constants")?.unwrap_or_default()),
    };
    let languages = keys.keywords("languages")?.filter(|codes| codes != &["all"]);
    problem.allowed_languages = languages.map(|codes| codes.iter().filter_map(|code| language(code)).collect());
    read_limits(problem, keys.inner("limits")?, is_legacy, is("multi-pass"))?;
    if keys.truth("allow_file_writing")? == Some(false) {
        problem.notes.push("allow_file_writing: false is not honoured; a run may write in its own folder".into());
    }
    keys.pass_over(DESCRIPTIVE);
    keys.finish_with_notes(&mut problem.notes)?;
    domjudge.apply_limits(problem);
    note_folders(problem, package);

    let wants_checker = is("custom") || is("interactive") || is("multi-pass");
    let mut checkers = kattis_programs::output_validators(package, &manifest);
    if !checkers.is_empty() && is_legacy && !wants_checker {
        checkers.clear();
        problem
            .notes
            .push("the output validator was passed over, since problem.yaml lacks `validation: custom`".into());
    }
    if is("interactive") && checkers.len() > 1 {
        return Err(Error::Input("an interactive problem can have only one output validator".into()));
    }
    manifest.has_own_checker = !checkers.is_empty();
    let mut checkers = checkers.into_iter();
    *(if is("interactive") { &mut problem.interactor } else { &mut problem.checker }) = checkers.next();
    problem.further_checkers = checkers.collect();
    problem.grader = kattis_programs::whole_folder(package, "graders", &manifest);
    kattis_programs::read_validators(problem, package, &manifest)?;
    let package = &kattis_generators::read(problem, package, &manifest, is("interactive") || is("multi-pass"))?;
    kattis_groups::read(problem, package, &manifest)?;
    if wants_checker && !manifest.has_own_checker && !problem.cases.is_empty() {
        return Err(Error::Input(
            domjudge.missing_program.unwrap_or("problem.yaml asks for an output validator, and there is none".into()),
        ));
    }
    problem.folder_of_new_cases = (!problem.is_scored).then_some("data/secret");
    let statements = manifest.with_constants(package.folder("statement"));
    problem.package =
        problem.package.with(statements.iter().map(|(name, it)| (format!("statement/{name}"), it.clone())));
    let included = package.folder("include");
    for (&own, rules) in &mut problem.languages {
        let folder = included.children().into_iter().rfind(|code| language(code) == Some(own));
        rules.included = manifest.with_constants(included.folder(folder.as_deref().unwrap_or("default")));
    }
    kattis_labels::read(problem, package, &manifest)
}

fn constants(given: Map<String, Value>) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in given {
        let variants =
            value.as_object().cloned().unwrap_or_else(|| [("value".to_owned(), value)].into_iter().collect());
        constants.extend(variants.get("value").map(|value| (format!("{{{{{name}}}}}"), plain_text(value))));
        constants
            .extend(variants.iter().map(|(variant, value)| (format!("{{{{{name}.{variant}}}}}"), plain_text(value))));
    }
    constants
}

fn read_limits(problem: &mut Problem, mut keys: Keys, is_legacy: bool, is_multi_pass: bool) -> Result<()> {
    let mebibytes = |count: f64| Bytes((count * Bytes::mib(1).0 as f64) as u64);
    let seconds = |count: f64| TimeLimit::Time(Duration::from_secs_f64(count));
    let usual = if is_legacy { LimitRule::LEGACY } else { LimitRule::MODERN };
    let mut multipliers = keys.inner("time_multipliers")?;
    problem.limit_rule = LimitRule {
        above_slowest: multipliers
            .positive("ac_to_time_limit")?
            .or(keys.positive("time_multiplier")?)
            .unwrap_or(usual.above_slowest),
        safety_margin: multipliers
            .positive("time_limit_to_tle")?
            .or(keys.positive("time_safety_margin")?)
            .unwrap_or(usual.safety_margin)
            .clamp(1.0, 100.0),
        resolution: keys.positive("time_resolution")?.map_or(usual.resolution, Duration::from_secs_f64),
        ..usual
    };
    multipliers.finish()?;
    problem.stated_time = keys.positive("time_limit")?.map(|count| (seconds(count), LimitSource::Package));
    problem.limits.memory = keys.positive("memory")?.map_or(Bytes::gib(2), mebibytes);
    problem.limits.output = keys.positive("output")?.map_or(Bytes::mib(8), mebibytes);
    problem.code_limit = keys.positive("code")?.map(|count| Bytes::kib(count as u64));
    let checker = &mut problem.checker_limits;
    checker.time = keys.positive("validation_time")?.map_or(checker.time, seconds);
    checker.memory = keys.positive("validation_memory")?.map_or(checker.memory, mebibytes);
    let passes = keys.positive("validation_passes")?.map_or(2, |count| count as u32);
    problem.passes = if is_multi_pass { passes } else { 1 };
    keys.pass_over(&["compilation_time", "compilation_memory", "validation_output"]);
    keys.finish()
}

/// The keys of `grading`, with the words that they have had since.
fn root_rules(mut keys: Keys) -> Result<Map<String, Value>> {
    let ways = [
        ("first_error", "break"),
        ("break", "break"),
        ("grade", "continue"),
        ("worst_error", "continue"),
        ("continue", "continue"),
    ];
    let mut rules = Map::new();
    rules.extend(keys.choice("on_reject", &ways)?.map(|way| ("on_reject".to_owned(), way.into())));
    for key in ["accept_score", "reject_score", "range"] {
        rules.extend(keys.take(key)?.map(|value| (key.to_owned(), value)));
    }
    if keys.choice("objective", &[("max", false), ("min", true)])? == Some(true) {
        return Err(keys.error("scores that are better when lower are not supported"));
    }
    keys.pass_over(&["show_test_data_groups"]);
    keys.finish().map(|()| rules)
}

/// A misspelled folder would otherwise leave a package without a part of its rules, and nobody the wiser.
fn note_folders(problem: &mut Problem, package: &Package) {
    for folder in package.children().into_iter().filter(|it| package.has_folder(it) && !FOLDERS.contains(&it.as_str()))
    {
        let meant =
            FOLDERS.iter().find(|known| strsim::damerau_levenshtein(known, &folder.to_lowercase()) <= known.len() / 6);
        problem.notes.extend(meant.map(|meant| format!("the folder {folder} was passed over; is it {meant}?")));
    }
    if package.has_folder("static_validator") {
        problem
            .notes
            .push("static_validator is not run, so a submission that it would reject is judged as any other".into());
    }
}
