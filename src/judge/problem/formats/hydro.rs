//! Hydro's test data with its `config.yaml`, alone or in the `testdata` folder of an export.

use super::keys::{Keys, plain_text};
use super::plain;
use crate::judge::check::checker::Protocol;
use crate::judge::check::compare::CompareMode;
use crate::judge::check::helper::Helper;
use crate::judge::package::{Blob, Package, base_name};
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::LimitSource;
use crate::judge::scoring::{AwardScale, CheckersSay, Group, Item, Points, ScoreRule, in_order_of_requirements};
use crate::model::error::{Error, Result};
use crate::model::limits::TimeLimit;
use crate::model::pattern::pattern;
use crate::model::units::Bytes;
use crate::toolchain::{Language, is_code};
use regex::Regex;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

const FILE: &str = "config.yaml";
const FULL_SCORE: f64 = 100.0;
const SECONDS: &[(&str, f64)] = &[("", 1e-3), ("s", 1.0), ("ms", 1e-3), ("us", 1e-6)];
const MEBIBYTES: &[(&str, f64)] =
    &[("", 1.0), ("k", 1.0 / 1024.0), ("kb", 1.0 / 1024.0), ("m", 1.0), ("mb", 1.0), ("g", 1024.0), ("gb", 1024.0)];

/// Without a list of cases, Hydro takes `a2-1.in` for a case of the second subtask.
static SUBTASK_IN_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+)[-_][0-9]+\z"));

/// A time in seconds and a memory in mebibytes.
#[derive(Clone, Copy, PartialEq)]
struct Allowance {
    time: f64,
    memory: f64,
}

struct Subtask {
    group: Group,
    allowance: Allowance,
    /// Each with its own score, if it has one.
    cases: Vec<(Case, Option<f64>)>,
}

/// The folder of the test data, if the package is Hydro's. Other folders have a `config.yaml` too.
pub(super) fn test_data(package: &Package) -> Option<Package> {
    let is_export =
        package.get("problem.yaml").is_some() && package.has_folder("testdata") && !package.has_folder("data");
    if is_export || package.get(&format!("testdata/{FILE}")).is_some() {
        return Some(package.folder("testdata"));
    }
    // The text is searched and not parsed, so that a file with a slip in it is refused and not passed over.
    let text = package.get(FILE)?.text().ok()?.to_lowercase();
    let keys: Vec<_> = text.lines().filter_map(|line| Some(line.split_once(':')?.0.trim_end())).collect();
    let has = |names: &[&str]| keys.iter().any(|key| names.contains(key));
    let has_pairs = || plain::pairs(package).is_ok_and(|pairs| !pairs.cases.is_empty());
    (has(&["subtasks", "checker_type"]) || (has(&["cases", "time", "memory", "filename", "interactor"]) && has_pairs()))
        .then(|| package.clone())
}

pub(super) fn read(problem: &mut Problem, data: &Package) -> Result<()> {
    let mut keys = Keys::of_file(data, FILE)?;
    let kinds = [
        ("default", true),
        ("interactive", true),
        ("submit_answer", false),
        ("communication", false),
        ("objective", false),
        ("remote_judge", false),
    ];
    if keys.choice("type", &kinds)? == Some(false) {
        return Err(keys.error("only the types default and interactive are supported"));
    }
    if keys.number("multi_pass")?.is_some_and(|passes| passes > 1.0) {
        return Err(keys.error("multi_pass is not supported"));
    }
    let allowance = Allowance { time: 1.0, memory: 256.0 }.overruled_by(&mut keys)?;
    problem.stated_time = Some((allowance.time_limit(), LimitSource::Package));
    problem.limit_rule = LimitRule::MODERN;
    problem.limits.memory = allowance.memory_limit();
    problem.limits.output = Bytes::mib(64);
    if let Some(name) = keys.text("filename")?.filter(|name| !name.is_empty()) {
        problem.input_file = Some(format!("{name}.in"));
        problem.output_file = Some(format!("{name}.out"));
    }
    read_languages(problem, &mut keys, allowance)?;
    let mode = read_programs(problem, &mut keys, data)?;
    let extra_files = named_files(&mut keys, "user_extra_files", data)?;
    problem.languages.values_mut().for_each(|rules| rules.included = extra_files.clone());

    let mut subtasks = subtasks(&mut keys, data, allowance)?;
    share_out(FULL_SCORE, subtasks.iter_mut().map(|subtask| &mut subtask.group.max_score));
    problem.is_scored = true;
    problem.root.max_score = Some(subtasks.iter().filter_map(|subtask| subtask.group.max_score).sum());
    for Subtask { mut group, mut cases, .. } in
        in_order_of_requirements(subtasks, |it| &it.group).map_err(|cause| keys.error(cause))?
    {
        let whole = group.max_score.unwrap_or(0.0);
        if group.score_rule == ScoreRule::Sum {
            share_out(whole, cases.iter_mut().map(|(_, score)| score));
            group.max_score = Some(cases.iter().filter_map(|(_, score)| *score).sum());
        }
        for (mut case, score) in cases {
            case.is_hidden = true;
            case.comparison.mode = mode;
            case.points = Points { say: CheckersSay::Bounded, ..Points::fixed(score.unwrap_or(whole)) };
            case.partial_credit.scale = AwardScale::Hydro;
            case.time_limit.take_if(|own| *own == allowance.time_limit());
            case.memory_limit.take_if(|own| *own == allowance.memory_limit());
            group.items.push(Item::Case(problem.add(case)));
        }
        problem.root.items.extend((!group.items.is_empty()).then_some(Item::Group(group)));
    }
    keys.pass_over(&["detail", "redirect", "subType", "target"]);
    keys.finish()
}

impl Allowance {
    fn overruled_by(self, keys: &mut Keys) -> Result<Self> {
        let time = amount(keys, "time", SECONDS)?.unwrap_or(self.time);
        Ok(Allowance { time, memory: amount(keys, "memory", MEBIBYTES)?.unwrap_or(self.memory) })
    }

    fn time_limit(self) -> TimeLimit {
        TimeLimit::Time(Duration::from_micros((self.time * 1e6).round() as u64))
    }

    fn memory_limit(self) -> Bytes {
        Bytes((self.memory * Bytes::mib(1).0 as f64) as u64)
    }
}

/// Hydro has its own units, and its own meaning for a bare number.
fn amount(keys: &mut Keys, key: &'static str, units: &[(&str, f64)]) -> Result<Option<f64>> {
    let Some(text) = keys.text(key)?.map(|text| text.trim().to_lowercase()) else { return Ok(None) };
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = units.iter().find(|(name, _)| *name == &text[digits.len()..]);
    let amount = digits.trim().parse::<f64>().ok().zip(unit).map(|(count, (_, size))| count * size);
    let amount = amount.filter(|amount| *amount > 0.0 && *amount < 1e9);
    amount.map(Some).ok_or_else(|| keys.error(format!("{key} cannot be {text:?}")))
}

/// From a code such as `cc.cc17o2`.
fn language(code: &str) -> Option<Language> {
    code.trim().split('.').next()?.parse().ok()
}

fn read_languages(problem: &mut Problem, keys: &mut Keys, allowance: Allowance) -> Result<()> {
    let codes = keys.words("langs")?.filter(|codes| !codes.is_empty());
    problem.allowed_languages = codes.map(|codes| codes.iter().filter_map(|code| language(code)).collect());
    for key in ["time_limit_rate", "memory_limit_rate"] {
        for (code, rate) in keys.take::<Map<String, Value>>(key)?.unwrap_or_default() {
            let rate =
                Keys::of_value(format!("{FILE}, {key}"), json!({ "rate": rate }))?.positive("rate")?.unwrap_or(1.0);
            let scaled = Allowance { time: allowance.time * rate, memory: allowance.memory * rate };
            match language(&code).and_then(|language| problem.languages.get_mut(&language)) {
                Some(rules) if key == "time_limit_rate" => {
                    rules.time_limit = Some((scaled.time_limit(), LimitSource::Package))
                }
                Some(rules) => rules.memory_limit = Some(scaled.memory_limit()),
                None => {}
            }
        }
    }
    Ok(())
}

fn named_files(keys: &mut Keys, key: &'static str, data: &Package) -> Result<Package> {
    let names = keys.list(key)?;
    let file = |name: String| match data.get(&name) {
        Some(_) if name.ends_with(".sh") => Err(keys.error(format!("{key}: the script {name} cannot be run here"))),
        Some(blob) => Ok((base_name(&name).to_owned(), blob.clone())),
        None => Err(keys.error(format!("{key}: there is no file {name}"))),
    };
    names.iter().map(plain_text).map(file).collect()
}

/// Gives the comparison for a problem without a checker.
fn read_programs(problem: &mut Problem, keys: &mut Keys, data: &Package) -> Result<CompareMode> {
    let extra_files = named_files(keys, "judge_extra_files", data)?;
    let kind = keys.text("checker_type")?.map(|kind| kind.trim().to_lowercase());
    let mut program = |key, protocol| {
        let Some(value) = keys.take::<Value>(key)?.filter(|value| value != "") else { return Ok(None) };
        let name = plain_text(value.get("file").unwrap_or(&value));
        if !name.contains('.') {
            return Err(
                keys.error(format!("{key}: {name} is one of testlib's stock programs; put its source in the package"))
            );
        }
        let helper = Helper::in_package(data, &name)?.speaking(protocol);
        let tables =
            extra_files.iter().filter(|(name, _)| !is_code(name)).map(|(name, blob)| (name.to_owned(), blob.clone()));
        Ok::<_, Error>(Some(Helper { files: helper.files.with(tables), ..helper }))
    };
    problem.interactor = program("interactor", Protocol::Testlib)?;
    problem.validation.input_validators.extend(program("validator", Protocol::Testlib)?);
    match kind.as_deref().unwrap_or("default") {
        "default" | "strict" => keys.pass_over(&["checker"]),
        other => {
            let unknown = || Error::Input(format!("{FILE}: the checker_type {other:?} is not supported"));
            let checker = program("checker", other.parse().map_err(|_| unknown())?)?;
            let checker = checker.ok_or_else(|| keys.error("checker_type asks for a checker, and there is none"))?;
            // Hydro leaves an interactive problem to its interactor alone.
            problem.checker = Some(checker).filter(|_| problem.interactor.is_none());
        }
    }
    Ok(if kind.as_deref() == Some("strict") { CompareMode::Exact } else { CompareMode::Lines })
}

fn subtasks(keys: &mut Keys, data: &Package, allowance: Allowance) -> Result<Vec<Subtask>> {
    let cases = keys.list("cases")?;
    let listed = keys.list("subtasks")?;
    let listed = if cases.is_empty() { listed } else { vec![json!({ "type": "sum", "cases": cases })] };
    let mut by_id = BTreeMap::new();
    for (position, value) in (1..).zip(listed) {
        let mut keys = Keys::of_value(format!("{FILE}, subtask {position}"), value)?;
        let id = keys.number("id")?.map_or(position, |id| id as u64);
        if by_id.insert(id, Subtask::read(id, keys, data, allowance)?).is_some() {
            return Err(Error::Input(format!("{FILE}: two subtasks have the id {id}")));
        }
    }
    if by_id.values().all(|subtask| subtask.cases.is_empty()) {
        for case in plain::pairs(data)?.cases {
            let in_name = SUBTASK_IN_NAME.captures(&case.name).and_then(|found| found[1].parse().ok());
            let rule = if in_name.is_some() { ScoreRule::Least } else { ScoreRule::Sum };
            let id = in_name.unwrap_or(1);
            let subtask = by_id.entry(id).or_insert_with(|| Subtask::new(id, rule, allowance));
            subtask.add(case, None, subtask.allowance);
        }
    }
    Ok(by_id.into_values().collect())
}

impl Subtask {
    fn new(id: u64, score_rule: ScoreRule, allowance: Allowance) -> Self {
        let stops_at_failure = score_rule == ScoreRule::Least;
        let group = Group { score_rule, stops_at_failure, ..Group::named(&format!("subtask {id}")) };
        Subtask { group, allowance, cases: Vec::new() }
    }

    fn add(&mut self, case: Case, score: Option<f64>, allowance: Allowance) {
        let time_limit = Some(allowance.time_limit());
        self.cases.push((Case { time_limit, memory_limit: Some(allowance.memory_limit()), ..case }, score));
    }

    fn read(id: u64, mut keys: Keys, data: &Package, allowance: Allowance) -> Result<Self> {
        let rules = [("min", ScoreRule::Least), ("max", ScoreRule::Greatest), ("sum", ScoreRule::Sum)];
        let rule = keys.choice("type", &rules)?.unwrap_or(ScoreRule::Least);
        let mut subtask = Subtask::new(id, rule, allowance.overruled_by(&mut keys)?);
        subtask.group.max_score = keys.number("score")?.filter(|score| *score > 0.0);
        subtask.group.requires =
            keys.list("if")?.iter().map(|id| format!("subtask {}", plain_text(id).trim())).collect();
        for value in keys.list("cases")? {
            let mut keys = Keys::of_value(format!("{FILE}, a case of subtask {id}"), value)?;
            let mut file = |key| match keys.text(key)?.filter(|name| name != "/dev/null") {
                Some(name) if let Some(blob) = data.get(&name) => Ok((name, blob.clone())),
                Some(name) => Err(keys.error(format!("there is no file {name}"))),
                None => Ok(("empty".to_owned(), Blob::in_memory([]))),
            };
            let (name, input) = file("input")?;
            let case = Case::new(name.strip_suffix(".in").unwrap_or(&name), &input, Some(&file("output")?.1));
            let score = keys.number("score")?.filter(|score| *score > 0.0);
            subtask.add(case, score, subtask.allowance.overruled_by(&mut keys)?);
            keys.pass_over(&["id"]);
            keys.finish()?;
        }
        keys.finish().map(|()| subtask)
    }
}

/// Those without a score share what is left of `whole`, in whole points. The last ones get the remainder.
fn share_out<'a>(whole: f64, scores: impl Iterator<Item = &'a mut Option<f64>>) {
    let (stated, open): (Vec<_>, Vec<_>) = scores.partition(|score| score.is_some());
    let mut left = (whole - stated.into_iter().filter_map(|score| *score).sum::<f64>()).max(0.0);
    for (waiting, score) in (1..=open.len()).rev().zip(open) {
        let share = if waiting == 1 { left } else { (left / waiting as f64).floor() };
        *score = Some(share);
        left -= share;
    }
}
