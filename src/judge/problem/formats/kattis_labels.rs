//! The `submissions` folder of a Kattis package, and what is expected of each.

use super::kattis_manifest::{Manifest, language};
use super::keys::{Keys, number_in, plain_text};
use crate::judge::handin::{Handin, MAX_SOURCE};
use crate::judge::package::{Package, strip_extension};
use crate::judge::problem::Problem;
use crate::judge::problem::expectation::{Bound, Expectation, JurySubmission, covers, glob};
use crate::judge::report::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::error::Result;
use crate::model::text::decode;
use serde_json::Value;
use std::collections::BTreeSet;

const FILE: &str = "submissions/submissions.yaml";
/// What building and trying solutions leaves among them.
const LEFTOVERS: &[&str] = &["bin", "exe", "out", "o", "class", "pyc", "txt", "md", "in", "ans", "yaml"];

/// For a plain folder, which may have its solutions sorted in the same way.
pub(super) fn read_folders(problem: &mut Problem, package: &Package) {
    let labelled = handins(problem, package).into_iter().filter_map(|(label, handin)| {
        Some(JurySubmission { expectations: vec![by_case(&label).or(overall(&label))?], label, handin })
    });
    problem.jury = labelled.collect();
}

pub(super) fn read(problem: &mut Problem, package: &Package, manifest: &Manifest) -> Result<()> {
    let patterns = Keys::of_file(package, FILE)?.take_rest();
    let mut unknown = BTreeSet::new();
    for (label, mut handin) in handins(problem, package) {
        handin.files = manifest.with_constants(handin.files);
        if ["build", "run"].iter().any(|script| handin.files.get(script).is_some()) {
            problem.notes.push(format!("submissions/{}: its `build` or `run` script is not run", handin.id));
        }
        let in_source = expected_in_source(&handin);
        let is_legacy_score = problem.is_scored && problem.root.reject_score.is_some();
        let mut usual = match manifest.is_legacy || is_legacy_score {
            true => in_source.or(overall(&label)).or(by_case(&label)),
            false => in_source.or(by_case(&label)).or(overall(&label)),
        };
        if label == "partially_accepted" && !is_legacy_score {
            usual = Some(Expectation {
                score: Some((1e-6, f64::MAX)),
                is_full_score: Some(false),
                ..Expectation::default()
            });
        }
        let mut expectations = Vec::new();
        for (pattern, value) in &patterns {
            if !covers(&glob(pattern)?, &handin.id) {
                continue;
            }
            let mut keys = Keys::of_value(format!("{FILE}, {pattern}"), value.clone())?;
            handin.language = keys.take::<String>("language")?.and_then(|code| language(&code)).or(handin.language);
            handin.entry = keys.take("entrypoint")?.or(handin.entry);
            keys.pass_over(&["authors", "author", "model_solution"]);
            let base = usual.take_if(|_| *pattern == label).unwrap_or_default();
            expectations.push(expectation(&mut keys, base)?);
            for (scope, value) in keys.take_rest() {
                let matcher = glob(&scope)?;
                if !problem.cases.iter().any(|case| covers(&matcher, &case.name)) && !problem.cases.is_empty() {
                    return Err(keys.error(format!("{scope:?} is neither a known key nor a group of cases")));
                }
                let mut keys = Keys::of_value(format!("{FILE}, {pattern}, {scope}"), value)?;
                expectations
                    .push(expectation(&mut keys, Expectation { scope: Some(matcher), ..Expectation::default() })?);
                keys.finish()?;
            }
        }
        expectations.extend(usual);
        if expectations.is_empty() {
            unknown.insert(label);
        } else {
            problem.jury.push(JurySubmission { handin, label, expectations });
        }
    }
    problem
        .notes
        .extend(unknown.iter().map(|label| format!("submissions/{label} is no known label, and was passed over")));
    Ok(())
}

fn handins(problem: &Problem, package: &Package) -> Vec<(String, Handin)> {
    let all = package.folder("submissions");
    let mut handins = Vec::new();
    for label in all.children() {
        let folder = all.folder(&label);
        let is_leftover =
            |name: &str| !name.contains('.') || LEFTOVERS.iter().any(|it| strip_extension(name, it).is_some());
        for name in folder.children().into_iter().filter(|name| folder.has_folder(name) || !is_leftover(name)) {
            let id = format!("{label}/{name}");
            let path = problem.path.clone().unwrap_or_default().join("submissions").join(&id).display().to_string();
            handins.push((label.clone(), Handin::new(id, path, folder.file_or_folder(&name))));
        }
    }
    handins
}

/// The legacy format's labels, and DOMjudge's.
fn overall(label: &str) -> Option<Expectation> {
    Some(match label {
        "accepted" | "correct" => Expectation { is_full_score: Some(true), ..Expectation::overall(&[Accepted]) },
        "partially_accepted" => {
            Expectation { is_full_score: Some(false), bound: None, ..Expectation::overall(&[Accepted]) }
        }
        other => Expectation::overall(&[verdict(other)?]),
    })
}

fn verdict(label: &str) -> Option<Verdict> {
    Some(match label.trim().to_lowercase().replace(['-', ' '], "_").as_str() {
        "accepted" | "correct" => Accepted,
        "wrong_answer" | "no_output" | "presentation_error" => WrongAnswer,
        "time_limit_exceeded" | "timelimit" => TimeLimit,
        "run_time_error" | "run_error" => RuntimeError,
        "memory_limit_exceeded" | "memory_limit" => MemoryLimit,
        "output_limit_exceeded" | "output_limit" => OutputLimit,
        "compiler_error" | "compile_error" => CompileError,
        _ => return None,
    })
}

fn by_case(label: &str) -> Option<Expectation> {
    Some(match label {
        "accepted" => Expectation::by_case(&[Accepted], &[]),
        "rejected" => Expectation::by_case(&[], &[RuntimeError, TimeLimit, WrongAnswer]),
        "wrong_answer" => Expectation::by_case(&[Accepted, WrongAnswer], &[WrongAnswer]),
        "time_limit_exceeded" => Expectation::by_case(&[Accepted, TimeLimit], &[TimeLimit]),
        "run_time_error" => Expectation::by_case(&[Accepted, RuntimeError], &[RuntimeError]),
        "brute_force" => Expectation::by_case(&[Accepted, RuntimeError, TimeLimit], &[RuntimeError, TimeLimit]),
        _ => return None,
    })
}

/// DOMjudge lets a comment in the source list the verdicts that will do.
fn expected_in_source(handin: &Handin) -> Option<Expectation> {
    handin.files.iter().find_map(|(_, blob)| {
        let source = decode(&blob.read(MAX_SOURCE).ok()?);
        let listed = source.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.trim_end_matches([' ', '*', '/']);
        Some(Expectation::overall(&listed.split(',').map(verdict).collect::<Option<Vec<_>>>()?))
    })
}

fn verdicts(keys: &mut Keys, key: &'static str) -> Result<Option<Vec<Verdict>>> {
    let codes = keys.words(key)?;
    let read = |code: &String| {
        Verdict::of_code(&code.trim().to_uppercase())
            .ok_or_else(|| keys.error(format!("{key}: {code:?} is no verdict")))
    };
    codes.map(|codes| codes.iter().map(read).collect()).transpose()
}

fn expectation(keys: &mut Keys, base: Expectation) -> Result<Expectation> {
    let score = match keys.take::<Value>("score")? {
        None => None,
        Some(value) => {
            let range = match value.as_array().map(Vec::as_slice) {
                Some([least, most]) => number_in(least).zip(number_in(most)),
                _ => number_in(&value).map(|score| (score, score)),
            };
            Some(range.ok_or_else(|| keys.error("score should be a number, or a list of two"))?)
        }
    };
    let permitted = verdicts(keys, "permitted")?;
    let required = verdicts(keys, "required")?;
    let is_changed = permitted.is_some() || required.is_some();
    let mut own = Expectation {
        permitted: permitted.or(base.permitted),
        required: required.or(base.required),
        score: score.or(base.score),
        message: keys.take("message")?.as_ref().map(plain_text),
        overall: base.overall.filter(|_| !is_changed),
        ..base
    };
    if is_changed {
        own = own.with_usual_bound();
    }
    let uses = [
        ("true", own.bound),
        ("yes", own.bound),
        ("false", None),
        ("no", None),
        ("lower", Some(Bound::Lower)),
        ("upper", Some(Bound::Upper)),
    ];
    if let Some(bound) = keys.choice("use_for_time_limit", &uses)? {
        own.bound = bound;
        match bound {
            Some(Bound::Lower) => _ = own.permitted.get_or_insert(vec![Accepted, WrongAnswer, RuntimeError]),
            Some(Bound::Upper) => _ = own.required.get_or_insert(vec![TimeLimit]),
            None => {}
        }
    }
    Ok(own)
}
