//! Polygon packages, as `problem.xml` describes them.

use super::polygon_labels;
use super::polygon_xml::{Assets, Description, Program, Resource, Test, TestSet, is, items, numbered};
use crate::judge::check::checker::Protocol;
use crate::judge::check::helper::Helper;
use crate::judge::package::{Blob, Package, base_name};
use crate::judge::problem::generation::{AnswerSource, Command, INPUT, Place, Recipe};
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::problem::validation::{Probe, Subject};
use crate::judge::problem::{Case, Problem};
use crate::judge::report::LimitSource;
use crate::judge::scoring::{AwardScale, CheckersSay, Group, Item, Points, ScoreRule, in_order_of_requirements};
use crate::model::error::{Error, Result};
use crate::model::limits::TimeLimit;
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::toolchain::Language;
use std::time::Duration;

fn refuse(cause: &str) -> Error {
    Error::Input(format!("problem.xml: {}", printable(cause)))
}

pub(super) fn read(problem: &mut Problem, package: &Package, description: &Blob) -> Result<()> {
    let Description { judging, files, assets, tags } =
        quick_xml::de::from_str(&description.text()?).map_err(|error| refuse(&error.to_string()))?;
    let assets = assets.unwrap_or_default();
    let set = judging.testset.iter().find(|set| is(&set.name, "tests")).or(judging.testset.first());
    let set = set.ok_or_else(|| refuse("there is no testset"))?;
    for other in judging.testset.iter().filter(|other| other.name != set.name) {
        problem.notes.push(format!("the testset {:?} was passed over", other.name));
    }
    if judging.run_count.is_some_and(|count| count > 1) || items(&tags).iter().any(|tag| is(&tag.value, "run-twice")) {
        return Err(refuse("problems with a run-count above 1 are not supported"));
    }
    if assets.scorer.is_some() {
        return Err(refuse("a scorer is not supported"));
    }
    let (milliseconds, memory) = set
        .time_limit
        .zip(set.memory_limit)
        .ok_or_else(|| refuse("the testset lacks a time-limit or a memory-limit"))?;
    problem.stated_time = Some((TimeLimit::Time(Duration::from_millis(milliseconds)), LimitSource::Package));
    problem.limit_rule = LimitRule::MODERN;
    problem.limits.memory = Bytes(memory);
    problem.limits.output = Bytes::mib(256);
    let named = |file: &String| {
        Some(file.trim().to_owned()).filter(|file| !["", "stdin", "stdout"].iter().any(|it| is(file, it)))
    };
    problem.input_file = named(&judging.input_file);
    problem.output_file = named(&judging.output_file);

    read_recipes(problem, package, set, files.as_ref().map_or(&[], |files| items(&files.executables)))?;
    let package = &problem.generation.complete(package);
    let are_percent = [&judging.points_are_percent, &set.points_are_percent].iter().any(|it| is(it, "true"));
    read_tests(problem, package, set, if are_percent { AwardScale::Percent } else { AwardScale::Points })?;
    read_programs(problem, package, &assets)?;
    let resources = files.as_ref().map_or(&[][..], |files| items(&files.resources));
    for (&language, rules) in &mut problem.languages {
        let is_wanted =
            |it: &&Resource| items(&it.assets).iter().any(|asset| is(&asset.name, "solution")) && is_for(it, language);
        let file = |it: &Resource| Ok((base_name(&it.path).to_owned(), find(package, &it.path)?.clone()));
        rules.included = resources.iter().filter(is_wanted).map(file).collect::<Result<_>>()?;
    }
    for solution in items(&assets.solutions) {
        polygon_labels::read(problem, package, set, solution)?;
    }
    let main = problem.jury.iter().find(|it| is(&it.label, "main")).map(|it| Box::new(it.handin.clone()));
    for recipe in &mut problem.generation.recipes {
        recipe.answer = main.clone().map_or(AnswerSource::Jury, AnswerSource::Solution);
    }
    Ok(())
}

fn is_for(resource: &Resource, language: Language) -> bool {
    let family = |kind: &str| kind.trim().split('.').next().and_then(|family| family.parse().ok());
    let mut kinds = resource.for_types.iter().flat_map(|kinds| kinds.split(';'));
    kinds.any(|kind| kind.trim() == "*" || family(kind) == Some(language))
}

fn find<'a>(package: &'a Package, name: &str) -> Result<&'a Blob> {
    package.get(name).ok_or_else(|| Error::Input(format!("problem.xml names {}, which is missing", printable(name))))
}

fn helper(package: &Package, program: &Program) -> Result<Helper> {
    Ok(Helper::in_package(package, &program.source.path)?.speaking(Protocol::Testlib))
}

fn read_programs(problem: &mut Problem, package: &Package, assets: &Assets) -> Result<()> {
    problem.checker = assets.checker.as_ref().map(|it| helper(package, it)).transpose()?;
    problem.interactor = assets.interactor.as_ref().map(|it| helper(package, it)).transpose()?;
    problem.validation.expects_validator = true;
    let validators = assets.validator.iter().chain(items(&assets.validators));
    for validator in validators.clone() {
        match helper(package, validator) {
            Ok(helper) => problem.validation.input_validators.push(helper),
            Err(error) => problem.notes.push(format!("a validator is not run: {error}")),
        }
    }
    for set in validators.chain(&assets.checker).filter_map(|program| program.testset.as_ref()) {
        for (number, test) in set.numbered_tests().filter(|(_, test)| !is(&test.verdict, "crashed")) {
            let file = |pattern: &str| package.get(&numbered(pattern, number));
            let name = numbered(&set.input_path_pattern, number);
            let Some(input) = file(&set.input_path_pattern) else {
                problem.notes.push(format!("{} is missing, and was passed over", printable(&name)));
                break;
            };
            let mut case = Case::new(name, input, file(&set.answer_path_pattern));
            case.validator_args.of_all = validator_args(test.testset.as_deref(), &test);
            let subject = file(&set.output_path_pattern).cloned().map_or(Subject::Input, Subject::Output);
            let is_valid = is(&test.verdict, "valid") || is(&test.verdict, "ok");
            problem.validation.probes.push(Probe { case, subject, is_valid });
        }
    }
    Ok(())
}

fn validator_args(testset: Option<&str>, test: &Test) -> Vec<String> {
    let named = [("--testset", testset), ("--group", test.group.as_deref())];
    let given = named.into_iter().filter_map(|(flag, value)| Some([flag, value.filter(|it| !it.is_empty())?]));
    given.flatten().map(str::to_owned).collect()
}

/// A standard package has no answers, and only the inputs that were written by hand.
fn read_recipes(problem: &mut Problem, package: &Package, set: &TestSet, executables: &[Program]) -> Result<()> {
    for (number, test) in set.numbered_tests() {
        let name = numbered(&set.input_path_pattern, number);
        let place = Place::Paths { input: name.clone(), answer: numbered(&set.answer_path_pattern, number) };
        let mut recipe = Recipe { name, places: vec![place], answer: AnswerSource::Jury, ..Recipe::default() };
        let words = test.command.as_deref().and_then(shlex::split).unwrap_or_default();
        let program = words.first().and_then(|word| {
            let is_named = |path: &str| [Some(path), path.rsplit_once('.').map(|(stem, _)| stem)].contains(&Some(word));
            executables.iter().find(|it| is_named(base_name(&it.source.path)) && package.get(&it.source.path).is_some())
        });
        match (program, package.get(&recipe.name)) {
            (Some(program), _) => {
                if !problem.generation.generators.contains_key(&words[0]) {
                    problem.generation.generators.insert(words[0].clone(), helper(package, program)?);
                }
                let attempts = vec![words[1..].to_vec()];
                recipe.command = Some(Command { generator: words[0].clone(), attempts, input_file: test.from_file });
            }
            (None, Some(input)) => _ = recipe.given.insert(INPUT.to_owned(), input.clone()),
            (None, None) => {
                let cause = "the package holds neither the file nor its generator";
                return Err(Error::Input(format!("there is no test data for {}: {cause}", printable(&recipe.name))));
            }
        }
        problem.generation.recipes.push(recipe);
    }
    Ok(())
}

fn read_tests(problem: &mut Problem, package: &Package, set: &TestSet, scale: AwardScale) -> Result<()> {
    let is_worth_points = |points: Option<f64>| points.is_some_and(|points| points > 0.0);
    problem.is_scored = items(&set.tests).iter().any(|test| is_worth_points(test.points))
        || items(&set.groups).iter().any(|group| is_worth_points(group.points));
    // The tests that are in no group are in one without a name.
    let mut groups: Vec<(Group, Vec<Case>)> = Vec::new();
    for (number, test) in set.numbered_tests() {
        let name = numbered(&set.input_path_pattern, number);
        let answer = find(package, &numbered(&set.answer_path_pattern, number))?;
        let mut case = Case::new(&name, find(package, &name)?, Some(answer));
        case.set_public(is(&test.sample, "true"));
        case.validator_args.of_all = validator_args(Some(&set.name), &test);
        case.partial_credit.scale = scale;
        case.points = Points::fixed(test.points.unwrap_or(0.0));
        case.points.say = match scale {
            _ if !problem.is_scored => CheckersSay::Ignored,
            AwardScale::Points => CheckersSay::Replaces,
            _ => CheckersSay::Bounded,
        };
        let name = test.group.as_deref().filter(|_| problem.is_scored).unwrap_or_default().trim();
        match groups.iter_mut().find(|(group, _)| group.name == name) {
            Some((_, cases)) => cases.push(case),
            None => groups.push((Group::named(name), vec![case])),
        }
    }
    groups.iter_mut().try_for_each(|(group, cases)| read_group(set, group, cases))?;
    let total = groups.iter().filter_map(|(group, _)| group.max_score).sum();
    for (mut group, cases) in in_order_of_requirements(groups, |(group, _)| group).map_err(|cause| refuse(&cause))? {
        group.items = cases.into_iter().map(|case| Item::Case(problem.add(case))).collect();
        problem.root.items.extend(if group.name.is_empty() { group.items } else { vec![Item::Group(group)] });
    }
    problem.root.stops_at_failure = !problem.is_scored;
    problem.root.max_score = problem.is_scored.then_some(total);
    Ok(())
}

fn read_group(set: &TestSet, group: &mut Group, cases: &mut [Case]) -> Result<()> {
    let sum: f64 = cases.iter().filter_map(|case| case.points.full).sum();
    group.max_score = Some(sum).filter(|sum| *sum > 0.0);
    let Some(described) = items(&set.groups).iter().find(|it| it.name.trim() == group.name) else { return Ok(()) };
    group.requires = items(&described.dependencies).iter().map(|it| it.group.trim().to_owned()).collect();
    let is_known = |name: &&String| {
        let of_tests = items(&set.tests).iter().filter_map(|test| test.group.as_ref());
        of_tests.chain(items(&set.groups).iter().map(|other| &other.name)).any(|other| other.trim() == *name)
    };
    if let Some(required) = group.requires.iter().find(|name| !is_known(name)) {
        return Err(refuse(&format!("the group {:?} depends on {required:?}, which is no group", group.name)));
    }
    if is(&described.policy, "complete-group") {
        let whole = described.points.unwrap_or(sum);
        group.score_rule = ScoreRule::AllOrNothing;
        group.stops_at_failure = true;
        group.max_score = Some(whole);
        for case in cases {
            // Where a test has no points of its own, a checker gives it those of its group.
            case.partial_credit.least = Some(case.points.full.filter(|own| *own > 0.0).unwrap_or(whole));
        }
    } else if !is(&described.policy, "each-test") && !is(&described.policy, "") {
        return Err(refuse(&format!("the points-policy {:?} is not known", described.policy)));
    }
    Ok(())
}
