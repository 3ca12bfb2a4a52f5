//! The `data` folder of a Kattis package: its groups, their settings and their cases.

use super::kattis_manifest::{GROUP_FILES, Manifest};
use super::keys::{Keys, number_in, plain_text, words_in};
use crate::judge::check::compare::Comparison;
use crate::judge::check::validator::ValidatorArgs;
use crate::judge::package::{Package, strip_extension};
use crate::judge::problem::validation::{Probe, Subject};
use crate::judge::problem::{Case, Problem};
use crate::judge::scoring::{CheckersSay, Group, Item, Points, ScoreRule, VerdictRule};
use crate::model::error::{Error, Result};
use crate::model::text::decode;
use serde_json::Value;

const MAX_DEPTH: usize = 32;
const WITHOUT_EFFECT: &[&str] =
    &["input_visualizer_args", "output_visualizer_args", "static_validator_args", "hint", "description"];
/// The folders in `data` that test the package's own programs, by their names without a plural's `s`.
const PROBES: &[&str] = &["invalid_input", "invalid_answer", "invalid_output", "valid_output", "bad", "testcase_bad"];
/// BAPCtools keeps its own trials in these.
const NOT_JUDGED: &[&str] = &["fuzz", "testing_tool_test"];
const AGGREGATIONS: &[(&str, ScoreRule)] =
    &[("sum", ScoreRule::Sum), ("min", ScoreRule::Least), ("pass-fail", ScoreRule::AllOrNothing)];

/// What a group passes on to those inside it.
#[derive(Clone, Default)]
struct Inherited {
    args: Vec<String>,
    checker_args: Vec<String>,
    validator_args: ValidatorArgs,
    answer_validator_args: ValidatorArgs,
    has_full_feedback: Option<bool>,
    continues: bool,
    has_own_grader: bool,
    grader_flags: Vec<String>,
    accept_score: Option<f64>,
    reject_score: f64,
    most: Option<f64>,
}

struct Reader<'a> {
    problem: &'a mut Problem,
    package: &'a Package,
    manifest: &'a Manifest,
    /// Packages in the drafts of the 2025-09 format may still score in the legacy way.
    grades_as_legacy: bool,
}

pub(super) fn read(problem: &mut Problem, package: &Package, manifest: &Manifest) -> Result<()> {
    let data = package.folder("data");
    let has_legacy_key =
        |text: String| ["grader_flags", "accept_score", "on_reject"].iter().any(|key| text.contains(key));
    let mut legacy_files = data.iter().filter(|(name, _)| name.ends_with("testdata.yaml"));
    let grades_as_legacy = manifest.is_legacy
        || !manifest.root_rules.is_empty()
        || legacy_files.any(|(_, blob)| blob.text().is_ok_and(has_legacy_key));
    let mut reader = Reader { problem, package, manifest, grades_as_legacy };
    reader.problem.root = reader.group("", &data, Inherited::default())?;
    let groups = problem.root.all();
    for (index, group) in groups.iter().enumerate() {
        let is_earlier = |name: &&String| {
            groups[..index].iter().any(|it| it.name == **name && it.cases().end <= group.cases().start)
        };
        if let Some(name) = group.requires.iter().find(|name| !is_earlier(name) && *name != "sample") {
            return Err(Error::Input(format!("data/{} requires {name:?}, which is no earlier group", group.name)));
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn group(&mut self, name: &str, files: &Package, mut inherited: Inherited) -> Result<Group> {
        check_depth(name)?;
        let inner_name = |child: &str| if name.is_empty() { child.to_owned() } else { format!("{name}/{child}") };
        let file = GROUP_FILES.into_iter().find(|file| files.get(file).is_some());
        let mut keys = self.keys(&inner_name(file.unwrap_or(GROUP_FILES[0])))?;
        if name.is_empty() {
            keys.fall_back_on(&self.manifest.root_rules);
        }
        read_arguments(&mut keys, &mut inherited)?;
        let mut group = Group::named(name);
        let mut points = None;
        if self.grades_as_legacy {
            points = Some(self.read_legacy_rules(&mut keys, &mut inherited, &mut group)?);
        } else {
            self.read_rules(&mut keys, &mut group, file.is_some())?;
        }
        keys.pass_over(WITHOUT_EFFECT);
        keys.finish()?;

        let mut children = files.children();
        children.sort_by_cached_key(|child| strip_extension(child, "in").unwrap_or(child).to_owned());
        for child in children {
            if files.has_folder(&child) {
                if name.is_empty() && PROBES.contains(&child.trim_end_matches('s')) {
                    self.probes(&child, &files.folder(&child), inherited.clone())?;
                    continue;
                }
                if child.ends_with(".files")
                    || (name.is_empty() && NOT_JUDGED.contains(&child.as_str()))
                    || (name == "sample" && ["statement", "download"].contains(&child.as_str()))
                {
                    continue;
                }
                let inner = self.group(&inner_name(&child), &files.folder(&child), inherited.clone())?;
                match inner.items.is_empty() {
                    true => {}
                    // In 2025-09, a folder without settings only keeps files in order.
                    false if !self.grades_as_legacy && !name.is_empty() && self.is_mere_folder(&inner) => {
                        group.items.extend(inner.items)
                    }
                    false => group.items.push(Item::Group(inner)),
                }
            } else if let Some(stem) = strip_extension(&child, "in") {
                let case = self.case(&inner_name(stem), stem, files, inherited.clone())?;
                // What a sample shows as its output must be right. In a dialogue there is none to show.
                let shown = ["out", "ans.statement", "ans"]
                    .iter()
                    .find_map(|extension| files.get(&format!("{stem}.{extension}")));
                if let Some(output) = shown.filter(|_| name == "sample" && self.problem.judges_one_output()) {
                    let subject = Subject::Output(output.clone());
                    self.problem.validation.probes.push(Probe { case: case.clone(), subject, is_valid: true });
                }
                group.items.push(Item::Case(self.problem.add(Case { points: points.unwrap_or(case.points), ..case })));
            } else {
                files.get(&child).map_or(Ok(()), |blob| blob.check())?;
            }
        }
        if !self.grades_as_legacy {
            self.share_out_score(&mut group)?;
        }
        Ok(group)
    }

    fn probes(&mut self, folder: &str, files: &Package, mut inherited: Inherited) -> Result<()> {
        check_depth(folder)?;
        let file = GROUP_FILES.into_iter().find(|file| files.get(file).is_some());
        read_arguments(&mut self.keys(&format!("{folder}/{}", file.unwrap_or(GROUP_FILES[0])))?, &mut inherited)?;
        let kind = folder.split('/').next().unwrap_or(folder).trim_end_matches('s');
        let children = files.children();
        for inner in children.iter().filter(|child| files.has_folder(child) && !child.ends_with(".files")) {
            self.probes(&format!("{folder}/{inner}"), &files.folder(inner), inherited.clone())?;
        }
        for stem in children.iter().filter_map(|file| strip_extension(file, "in")) {
            let case = self.case(&format!("{folder}/{stem}"), stem, files, inherited.clone())?;
            let subject = match (kind, files.get(&format!("{stem}.out"))) {
                ("invalid_output" | "valid_output", Some(output)) => Subject::Output(output.clone()),
                ("invalid_output" | "valid_output", None) => {
                    self.problem.notes.push(format!("data/{} has no .out, and was passed over", case.name));
                    continue;
                }
                ("invalid_answer" | "bad", _) if case.answer.is_some() => Subject::Answer,
                _ => Subject::Input,
            };
            self.problem.validation.probes.push(Probe { case, subject, is_valid: folder.starts_with("valid") });
        }
        Ok(())
    }

    fn is_mere_folder(&self, group: &Group) -> bool {
        let has = |file| self.package.get(&format!("data/{}/{file}", group.name)).is_some();
        self.problem.is_scored && !has("test_group.yaml") && !has("testdata.yaml")
    }

    fn keys(&self, name: &str) -> Result<Keys> {
        let name = format!("data/{name}");
        let text = self.package.get(&name).map_or(Ok(String::new()), |blob| blob.text())?;
        Keys::of_text(&name, &decode(&self.manifest.fill_in(text.into_bytes())))
    }

    fn case(&self, name: &str, stem: &str, files: &Package, mut inherited: Inherited) -> Result<Case> {
        let file = |extension: &str| files.get(&format!("{stem}.{extension}"));
        if file("yaml").is_some() && !self.manifest.is_legacy {
            let mut keys = self.keys(&format!("{name}.yaml"))?;
            read_arguments(&mut keys, &mut inherited)?;
            keys.pass_over(WITHOUT_EFFECT);
            keys.finish()?;
        }
        let input = file("in").expect("the case was found by its input");
        let answer = file("ans").or(file("out"));
        [Some(input), answer].into_iter().flatten().try_for_each(|blob| blob.check())?;
        let mut case = Case::new(name, input, answer);
        case.args = inherited.args;
        case.validator_args = inherited.validator_args;
        case.answer_validator_args = inherited.answer_validator_args;
        case.set_public(inherited.has_full_feedback.unwrap_or(name.to_lowercase().starts_with("sample/")));
        case.files = files.folder(&format!("{stem}.files"));
        case.files.check_links()?;
        case.checker_args = [self.manifest.checker_flags.clone(), inherited.checker_args].concat();
        if !self.manifest.has_own_checker {
            let comparison = Comparison::from_flags(&std::mem::take(&mut case.checker_args));
            case.comparison = comparison.map_err(|cause| Error::Input(format!("data/{name}: {cause}")))?;
        }
        Ok(case)
    }

    fn read_legacy_rules(&self, keys: &mut Keys, own: &mut Inherited, group: &mut Group) -> Result<Points> {
        own.continues = keys.choice("on_reject", &[("break", false), ("continue", true)])?.unwrap_or(own.continues);
        own.has_own_grader =
            keys.choice("grading", &[("default", false), ("custom", true)])?.unwrap_or(own.has_own_grader);
        own.grader_flags = keys.words("grader_flags")?.unwrap_or(std::mem::take(&mut own.grader_flags));
        own.accept_score = keys.number("accept_score")?.or(own.accept_score);
        own.reject_score = keys.number("reject_score")?.unwrap_or(own.reject_score);
        own.most = match keys.words("range")?.as_deref() {
            None => own.most,
            Some([_, most]) if most.parse::<f64>().is_ok() => most.parse().ok().filter(|most: &f64| most.is_finite()),
            Some(_) => return Err(keys.error("range should be two numbers")),
        };
        group.stops_at_failure = !own.continues;
        group.verdict_rule = VerdictRule::WorstError;
        group.reject_score = Some(own.reject_score);
        group.max_score = own.most.filter(|_| self.problem.is_scored);
        if own.has_own_grader && self.problem.grader.is_none() {
            return Err(keys.error("grading is custom, and the package has no graders folder"));
        }
        group.grader_args = own.has_own_grader.then(|| own.grader_flags.clone());
        for flag in own.grader_flags.iter().filter(|_| !own.has_own_grader) {
            match flag.to_lowercase().as_str() {
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstError,
                "first_error" => group.verdict_rule = VerdictRule::FirstError,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
                "sum" => group.score_rule = ScoreRule::Sum,
                "avg" => group.score_rule = ScoreRule::Average,
                "min" => group.score_rule = ScoreRule::Least,
                "max" => group.score_rule = ScoreRule::Greatest,
                "ignore_sample" => group.ignores_sample = group.name.is_empty(),
                "accept_if_any_accepted" => group.accepts_if_any_is_accepted = true,
                _ => return Err(keys.error(format!("the default grader has no flag {flag:?}"))),
            }
        }
        let say = if self.manifest.checker_gives_scores || !self.manifest.is_legacy {
            CheckersSay::Replaces
        } else {
            CheckersSay::Ignored
        };
        let say = if self.manifest.has_own_checker { say } else { CheckersSay::Ignored };
        Ok(Points { full: Some(own.accept_score.unwrap_or(1.0)), failed: own.reject_score, say })
    }

    fn read_rules(&self, keys: &mut Keys, group: &mut Group, has_settings: bool) -> Result<()> {
        if keys.take::<Value>("static_validation_score")?.is_some() {
            return Err(keys.error("scores from a static validator are not supported"));
        }
        // A draft of the format had these under one key.
        let mut draft = keys.inner("scoring")?;
        let most = keys.take::<Value>("max_score")?.or(draft.take("score")?);
        let rule = keys.choice("score_aggregation", AGGREGATIONS)?.or(draft.choice("aggregation", AGGREGATIONS)?);
        let requires = keys.take::<Value>("require_pass")?.or(draft.take("require_pass")?);
        draft.finish()?;
        let names = requires.map(|names| names.as_array().cloned().unwrap_or_else(|| vec![names])).unwrap_or_default();
        group.requires = names.iter().map(|name| plain_text(name).trim().to_owned()).collect();
        let is_secret = group.name == "secret";
        if !self.problem.is_scored {
            group.stops_at_failure = true;
        } else if group.name.is_empty() {
            group.ignores_sample = true;
        } else if is_secret || (has_settings && group.name.starts_with("secret/")) {
            group.score_rule = rule.unwrap_or(if is_secret { ScoreRule::Sum } else { ScoreRule::AllOrNothing });
            group.stops_at_failure = group.score_rule != ScoreRule::Sum;
            group.max_score = match most {
                None => is_secret.then_some(100.0),
                Some(word) if plain_text(&word).trim().eq_ignore_ascii_case("unbounded") => None,
                Some(most) => Some(
                    number_in(&most)
                        .filter(|most| *most >= 0.0)
                        .ok_or_else(|| keys.error("max_score should be a number, or unbounded"))?,
                ),
            };
        }
        Ok(())
    }

    fn share_out_score(&mut self, group: &mut Group) -> Result<()> {
        let is_scored = self.problem.is_scored && group.name.starts_with("secret");
        if is_scored
            && group.score_rule == ScoreRule::AllOrNothing
            && group.max_score.is_none()
            && !group.items.is_empty()
        {
            return Err(Error::Input(format!(
                "data/{} passes or fails as a whole, and so needs a max_score",
                group.name
            )));
        }
        let points = match group.score_rule {
            _ if !is_scored => Points::fixed(0.0),
            ScoreRule::AllOrNothing => Points { say: CheckersSay::Forbidden, ..Points::fixed(0.0) },
            rule => {
                let shares = if rule == ScoreRule::Sum { group.items.len() as f64 } else { 1.0 };
                Points { full: group.max_score.map(|most| most / shares), failed: 0.0, say: CheckersSay::Bounded }
            }
        };
        for item in &group.items {
            match item {
                Item::Case(index) => self.problem.cases[*index].points = points,
                Item::Group(inner) if group.name.is_empty() && inner.name == "secret" => {
                    group.max_score = inner.max_score
                }
                Item::Group(_) => {}
            }
        }
        Ok(())
    }
}

fn check_depth(folder: &str) -> Result<()> {
    let too_deep = || Error::Input(format!("groups are nested deeper than the limit of {MAX_DEPTH}"));
    (folder.matches('/').count() <= MAX_DEPTH).then_some(()).ok_or_else(too_deep)
}

fn read_arguments(keys: &mut Keys, own: &mut Inherited) -> Result<()> {
    own.args = keys.words("args")?.unwrap_or(std::mem::take(&mut own.args));
    own.has_full_feedback = keys.truth("full_feedback")?.or(own.has_full_feedback);
    for key in ["input_validator", "input_validator_flags", "input_validator_args"] {
        own.validator_args = keys.take(key)?.map(validator_args).unwrap_or(std::mem::take(&mut own.validator_args));
    }
    let of_answers = keys.take("answer_validator_args")?.map(validator_args);
    own.answer_validator_args = of_answers.unwrap_or(std::mem::take(&mut own.answer_validator_args));
    let checker_args = keys.take::<Value>("output_validator_args")?.or(keys.take("output_validator_flags")?);
    let checker_args = checker_args.map(|value| words_in(value.get("flags").unwrap_or(&value)));
    own.checker_args = checker_args.unwrap_or(std::mem::take(&mut own.checker_args));
    Ok(())
}

/// Words for every validator, a mapping from validators' names to words, or the legacy `name` and `flags`.
fn validator_args(value: Value) -> ValidatorArgs {
    let by_name = match (value.as_object(), value.get("name")) {
        (None, _) => return ValidatorArgs { of_all: words_in(&value), ..ValidatorArgs::default() },
        (Some(_), Some(name)) => [(plain_text(name), value.get("flags").map(words_in).unwrap_or_default())].into(),
        (Some(all), None) => all.iter().map(|(name, words)| (name.clone(), words_in(words))).collect(),
    };
    ValidatorArgs { by_name, ..ValidatorArgs::default() }
}
