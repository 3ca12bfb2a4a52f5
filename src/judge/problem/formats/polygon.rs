//! Polygon packages, as `problem.xml` describes them.

use crate::judge::check::checker::{Helper, Protocol};
use crate::judge::handin::Handin;
use crate::judge::package::{Blob, Package, base_name};
use crate::judge::problem::expectation::{Expectation, JurySubmission};
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::LimitSource;
use crate::judge::report::Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::judge::scoring::{CheckersSay, Group, Item, Points, ScoreRule};
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::toolchain::Language;
use serde::Deserialize;
use std::time::Duration;

/// An element whose children are all of one kind.
#[derive(Deserialize)]
struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    items: Vec<T>,
}

fn items<T>(list: &Option<List<T>>) -> &[T] {
    list.as_ref().map_or(&[], |list| &list.items)
}

#[derive(Deserialize)]
struct Description {
    judging: Judging,
    files: Option<FileLists>,
    assets: Option<Assets>,
}

#[derive(Deserialize)]
struct Judging {
    #[serde(rename = "@input-file", default)]
    input_file: String,
    #[serde(rename = "@output-file", default)]
    output_file: String,
    #[serde(rename = "@run-count")]
    run_count: Option<u32>,
    testset: Vec<TestSet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct TestSet {
    #[serde(rename = "@name", default)]
    name: String,
    time_limit: u64,
    memory_limit: u64,
    test_count: Option<usize>,
    input_path_pattern: String,
    answer_path_pattern: String,
    tests: Option<List<Test>>,
    groups: Option<List<TestGroup>>,
}

#[derive(Default, Deserialize)]
struct Test {
    #[serde(rename = "@group")]
    group: Option<String>,
    #[serde(rename = "@points")]
    points: Option<f64>,
}

#[derive(Deserialize)]
struct TestGroup {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@points")]
    points: Option<f64>,
    #[serde(rename = "@points-policy", default)]
    policy: String,
    dependencies: Option<List<Dependency>>,
}

#[derive(Deserialize)]
struct Dependency {
    #[serde(rename = "@group")]
    group: String,
}

#[derive(Deserialize)]
struct FileLists {
    resources: Option<List<Resource>>,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(rename = "@path")]
    path: String,
    /// Such as `cpp.*`, for a grader that is built with the solutions in those languages.
    #[serde(rename = "@for-types")]
    for_types: Option<String>,
    assets: Option<List<Asset>>,
}

#[derive(Deserialize)]
struct Asset {
    #[serde(rename = "@name")]
    name: String,
}

#[derive(Default, Deserialize)]
struct Assets {
    checker: Option<Program>,
    interactor: Option<Program>,
    solutions: Option<List<Program>>,
}

#[derive(Deserialize)]
struct Program {
    #[serde(rename = "@tag", default)]
    tag: String,
    source: Source,
}

#[derive(Deserialize)]
struct Source {
    #[serde(rename = "@path")]
    path: String,
}

pub(super) fn read(problem: &mut Problem, package: &Package, description: &Blob) -> Result<()> {
    let refuse = |cause: &str| Error::Input(format!("problem.xml: {}", printable(cause)));
    let Description { judging, files, assets } =
        quick_xml::de::from_str(&description.text()?).map_err(|error| refuse(&error.to_string()))?;
    let set = judging.testset.iter().find(|set| set.name == "tests").or(judging.testset.first());
    let set = set.ok_or_else(|| refuse("there is no testset"))?;
    if judging.run_count.is_some_and(|count| count > 1) {
        return Err(refuse("problems with a run-count above 1 are not supported"));
    }
    problem.stated_time = Some((crate::TimeLimit::Time(Duration::from_millis(set.time_limit)), LimitSource::Package));
    problem.limit_rule = LimitRule::MODERN;
    problem.limits.memory = Bytes(set.memory_limit);
    problem.limits.output = Bytes::mib(256);
    let named = |file: &String| Some(file.clone()).filter(|file| !["", "stdin", "stdout"].contains(&file.as_str()));
    problem.input_file = named(&judging.input_file);
    problem.output_file = named(&judging.output_file);
    read_tests(problem, package, set)?;

    let assets = assets.unwrap_or_default();
    let helper = |program: &Program| {
        Ok::<_, Error>(Helper { protocol: Protocol::Testlib, ..Helper::in_package(package, &program.source.path)? })
    };
    problem.checker = assets.checker.as_ref().map(helper).transpose()?;
    problem.interactor = assets.interactor.as_ref().map(helper).transpose()?;
    let resources = files.as_ref().map_or(&[][..], |files| items(&files.resources));
    for (&language, rules) in &mut problem.languages {
        let is_wanted =
            |it: &&Resource| items(&it.assets).iter().any(|asset| asset.name == "solution") && it.is_for(language);
        let file = |it: &Resource| Ok((base_name(&it.path).to_owned(), find(package, &it.path)?.clone()));
        rules.included = resources.iter().filter(is_wanted).map(file).collect::<Result<_>>()?;
    }
    for Program { tag, source } in items(&assets.solutions) {
        if let Some(expectation) = expectation(tag) {
            find(package, &source.path)?;
            let path = problem.path.clone().unwrap_or_default().join(&source.path).display().to_string();
            let handin = Handin::new(source.path.clone(), path, package.file_or_folder(&source.path));
            problem.jury.push(JurySubmission { handin, label: tag.clone(), expectations: vec![expectation] });
        }
    }
    Ok(())
}

impl Resource {
    fn is_for(&self, language: Language) -> bool {
        let family = |kind: &str| kind.trim().split('.').next().and_then(|family| family.parse().ok());
        self.for_types
            .iter()
            .flat_map(|kinds| kinds.split(';'))
            .any(|kind| kind.trim() == "*" || family(kind) == Some(language))
    }
}

fn find<'a>(package: &'a Package, name: &str) -> Result<&'a Blob> {
    package.get(name).ok_or_else(|| Error::Input(format!("problem.xml names {}, which is missing", printable(name))))
}

/// Fills in `%d` or `%02d`.
fn numbered(pattern: &str, number: usize) -> String {
    let Some((before, (width, after))) =
        pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)))
    else {
        return pattern.to_owned();
    };
    format!("{before}{number:0width$}{after}", width = width.parse::<u8>().unwrap_or(0).into())
}

fn read_tests(problem: &mut Problem, package: &Package, set: &TestSet) -> Result<()> {
    let listed = items(&set.tests);
    let unlisted = Test::default();
    problem.is_scored = listed.iter().any(|test| test.points.is_some_and(|points| points > 0.0))
        || items(&set.groups).iter().any(|group| group.points.is_some_and(|points| points > 0.0));
    let mut groups: Vec<(Option<&String>, Vec<Case>)> = Vec::new();
    for index in 0..set.test_count.unwrap_or(0).max(listed.len()) {
        let test = listed.get(index).unwrap_or(&unlisted);
        let name = numbered(&set.input_path_pattern, index + 1);
        let answer = numbered(&set.answer_path_pattern, index + 1);
        let (Some(input), Some(answer)) = (package.get(&name), package.get(&answer)) else {
            let cause = "only Polygon's full packages hold all tests and answers";
            return Err(Error::Input(format!("there is no test data for {}: {cause}", printable(&name))));
        };
        let mut case = Case::new(name, input, Some(answer));
        case.points = Points::fixed(test.points.unwrap_or(0.0));
        case.points.say = if problem.is_scored { CheckersSay::Replaces } else { CheckersSay::Ignored };
        let group = test.group.as_ref().filter(|_| problem.is_scored);
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, cases)) => cases.push(case),
            None => groups.push((group, vec![case])),
        }
    }
    let mut total = 0.0;
    for (name, cases) in groups {
        let sum: f64 = cases.iter().filter_map(|case| case.points.full).sum();
        let members = cases.into_iter().map(|case| Item::Case(problem.add(case))).collect();
        let Some(name) = name else {
            total += sum;
            problem.root.items.extend::<Vec<_>>(members);
            continue;
        };
        let mut group = Group { items: members, max_score: Some(sum).filter(|sum| *sum > 0.0), ..Group::named(name) };
        if let Some(described) = items(&set.groups).iter().find(|it| it.name == *name) {
            group.requires = items(&described.dependencies).iter().map(|it| it.group.clone()).collect();
            if described.policy == "complete-group" {
                group.score_rule = ScoreRule::AllOrNothing;
                group.stops_at_failure = true;
                group.max_score = Some(described.points.unwrap_or(sum));
            }
        }
        let is_earlier = |name: &&String| problem.root.all().iter().any(|earlier| earlier.name == **name);
        if let Some(required) = group.requires.iter().find(|name| !is_earlier(name)) {
            return Err(Error::Input(format!("the group {name:?} depends on {required:?}, which is no earlier group")));
        }
        total += group.max_score.unwrap_or(0.0);
        problem.root.items.push(Item::Group(group));
    }
    problem.root.stops_at_failure = !problem.is_scored;
    problem.root.max_score = problem.is_scored.then_some(total);
    Ok(())
}

fn expectation(tag: &str) -> Option<Expectation> {
    Some(match tag {
        "main" | "accepted" => Expectation::by_case(&[Accepted], &[]),
        "wrong-answer" | "presentation-error" => Expectation::by_case(&[Accepted, WrongAnswer], &[WrongAnswer]),
        "time-limit-exceeded" => Expectation::by_case(&[Accepted, TimeLimit], &[TimeLimit]),
        "memory-limit-exceeded" => Expectation::by_case(&[Accepted, MemoryLimit], &[MemoryLimit]),
        "time-limit-exceeded-or-accepted" => Expectation::by_case(&[Accepted, TimeLimit], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::by_case(&[Accepted, TimeLimit, MemoryLimit], &[TimeLimit, MemoryLimit])
        }
        "rejected" => Expectation::overall(&[WrongAnswer, TimeLimit, RuntimeError]),
        _ => return None,
    })
}
