//! Kattis and ICPC packages, legacy and 2025-09, with DOMjudge's additions.

use super::kattis_manifest::{Manifest, language};
use super::keys::{Keys, plain_text};
use super::{kattis_groups, kattis_labels};
use crate::judge::check::checker::{Helper, Protocol};
use crate::judge::check::compare::number;
use crate::judge::handin::MAX_SOURCE;
use crate::judge::package::{Blob, Package};
use crate::judge::problem::Problem;
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::report::LimitSource;
use crate::model::error::{Error, Result};
use crate::model::limits::TimeLimit;
use crate::model::text::printable;
use crate::model::units::Bytes;
use bstr::ByteSlice;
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
    "allow_file_writing",
    "oj-lab-metadata",
];

pub(super) fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let mut keys = Keys::of_file(package, "problem.yaml")?;
    let versions = [
        ("legacy", true),
        ("legacy-icpc", true),
        ("2023-07-draft", false),
        ("2023-07", false),
        ("2025-09", false),
        ("draft", false),
    ];
    let is_legacy = keys.choice("problem_format_version", &versions)?.unwrap_or(true);
    let kinds = keys.words("type")?.unwrap_or_default();
    let validation = keys.words("validation")?.unwrap_or_default();
    let known = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    match kinds.iter().chain(&validation).find(|word| !known.contains(&word.as_str())).map(String::as_str) {
        Some("submit-answer") => return Err(keys.error("a submit-answer problem has no program to measure")),
        Some(word) => return Err(keys.error(format!("{word:?} is no known type or validation"))),
        None => {}
    }
    let is = |kind: &str| kinds.iter().chain(&validation).any(|word| word == kind);
    problem.is_scored = is("scoring");
    for key in ["grading", "scoring"] {
        let mut scoring = keys.inner(key)?;
        if scoring.choice("objective", &[("max", false), ("min", true)])? == Some(true) {
            return Err(scoring.error("scores that are better when lower are not supported"));
        }
        scoring.pass_over(&["show_test_data_groups"]);
        scoring.finish()?;
    }
    let mut manifest = Manifest {
        is_legacy,
        checker_gives_scores: is("score"),
        has_own_checker: false,
        checker_flags: keys.words("validator_flags")?.unwrap_or_default(),
        constants: constants(keys.take("constants")?.unwrap_or_default()),
    };
    let languages = keys.words("languages")?.filter(|codes| codes != &["all"]);
    problem.allowed_languages = languages.map(|codes| codes.iter().filter_map(|code| language(code)).collect());
    read_limits(problem, keys.inner("limits")?, is_legacy, is("multi-pass"))?;
    keys.pass_over(DESCRIPTIVE);
    keys.finish_with_notes(&mut problem.notes)?;
    read_stated_time(problem, package)?;

    let wants_checker = is("custom") || is("interactive") || is("multi-pass");
    let checker = program(package, &["output_validator", "output_validators"], &manifest)?;
    if checker.is_some() && is_legacy && !wants_checker {
        problem
            .notes
            .push("the output validator was passed over, since problem.yaml lacks `validation: custom`".into());
    }
    let checker = checker.filter(|_| wants_checker || !is_legacy);
    manifest.has_own_checker = checker.is_some();
    *(if is("interactive") { &mut problem.interactor } else { &mut problem.checker }) = checker;
    problem.grader = program(package, &["graders"], &manifest)?;
    kattis_groups::read(problem, package, &manifest)?;
    if wants_checker && !manifest.has_own_checker && !problem.cases.is_empty() {
        return Err(Error::Input("problem.yaml asks for an output validator, and there is none".into()));
    }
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

/// From `.timelimit`, or from DOMjudge's own file.
fn read_stated_time(problem: &mut Problem, package: &Package) -> Result<()> {
    const DOMJUDGE: &str = "domjudge-problem.ini";
    let text = |name| package.get(name).map(Blob::text).transpose();
    let mut stated = text(".timelimit")?.map(|text| (".timelimit", text));
    for line in text(DOMJUDGE)?.unwrap_or_default().lines() {
        match line.split_once('=').map(|(key, value)| (key.trim(), value.trim().trim_matches(['\'', '"']))) {
            Some(("timelimit", value)) => stated = Some((DOMJUDGE, value.to_owned())),
            Some((key @ ("special_run" | "special_compare"), value)) if !value.is_empty() => {
                return Err(Error::Input(format!(
                    "{DOMJUDGE}: {key} names a program on a DOMjudge server, not in the package"
                )));
            }
            _ => {}
        }
    }
    if let Some((file, text)) = stated.filter(|_| problem.stated_time.is_none()) {
        let seconds = number(text.trim().as_bytes()).filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
        let seconds = seconds
            .ok_or_else(|| Error::Input(format!("{file}: {:?} is no time in seconds", printable(text.trim()))))?;
        problem.stated_time = Some((TimeLimit::Time(Duration::from_secs_f64(seconds)), LimitSource::Package));
    }
    Ok(())
}

/// The one program in the first of these folders that is there.
fn program(package: &Package, folders: &[&str], manifest: &Manifest) -> Result<Option<Helper>> {
    let Some(folder) = folders.iter().find(|folder| package.has_folder(folder)) else { return Ok(None) };
    let files = manifest.with_constants(package.folder(folder));
    // testlib's header has a form for Kattis, which keeps its name. Only that form has this code.
    let mut helper = Helper::new(folder, files)?;
    let speaks_kattis = |blob: &Blob| blob.read(MAX_SOURCE).is_ok_and(|text| text.contains_str("judgemessage.txt"));
    if helper.files.iter().any(|(_, blob)| speaks_kattis(blob)) {
        helper.protocol = Protocol::Kattis;
    }
    Ok(Some(helper))
}
