//! Makes test data by a package's recipes. What a generator or a solution printed before is not made again.

use super::Judge;
use super::case_data::{MAX_DATA, files_of, read_data};
use super::schedule::Schedule;
use super::solution::Solution;
use crate::host::parallel;
use crate::judge::check::checker::Built;
use crate::judge::handin::Handin;
use crate::judge::package::Blob;
use crate::judge::problem::generation::{ANSWER, AnswerSource, Command, INPUT, Recipe};
use crate::judge::problem::time_limits::TimeLimits;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::Verdict;
use crate::model::digest::{fingerprint, sha256};
use crate::model::error::{Error, Result};
use crate::sandbox::{RunOptions, Status};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What `{name}` stands for in a command.
const OWN_FILES: &str = "testcase.";
/// No file can have this name.
const STANDARD_OUTPUT: &str = "";

/// A case's files by their extensions.
pub(in crate::judge) type CaseFiles = BTreeMap<String, Vec<u8>>;

/// Each program is built when it is first needed.
pub(in crate::judge) struct DataMaker<'a> {
    judge: &'a Judge<'a>,
    schedule: &'a Schedule<'a>,
    problem: &'a Problem,
    generators: BTreeMap<&'a str, OnceLock<Result<Built, String>>>,
    solutions: BTreeMap<&'a str, OnceLock<Result<Solution<'a>, String>>>,
}

impl<'a> DataMaker<'a> {
    pub(in crate::judge) fn new(judge: &'a Judge<'a>, schedule: &'a Schedule<'a>) -> Self {
        let problem = schedule.case_runner.problem;
        let generators = problem.generation.generators.keys().map(|name| (name.as_str(), OnceLock::new())).collect();
        let handins = problem.generation.recipes.iter().filter_map(|recipe| solution_of(problem, recipe));
        let solutions = handins.map(|handin| (handin.id(), OnceLock::new())).collect();
        DataMaker { judge, schedule, problem, generators, solutions }
    }

    /// Makes the files that the package lacks, for as long as the problem is open.
    pub(super) fn keep_promises(&self) -> Result<()> {
        let generation = &self.problem.generation;
        let deliver = |recipe: &Recipe| {
            let paths = recipe.places.iter().flat_map(|place| [INPUT, ANSWER].map(|it| (it, place.path(it))));
            let promised = paths.filter_map(|(extension, path)| Some((extension, generation.promised.get(&path)?)));
            let awaited: Vec<_> = promised.filter(|(_, blob)| blob.is_awaited()).collect();
            if awaited.is_empty() {
                return Ok(());
            }
            // An answer must be that of the input which is judged.
            let mut recipe = recipe.clone();
            if let Some(input) = self.problem.package.get(&recipe.places[0].path(INPUT)) {
                recipe.given.insert(INPUT.to_owned(), input.clone());
            }
            let mut files = self.without_answer(&recipe)?;
            let is_rule = |it: &&String| (*it == "yaml" || it.starts_with("files/")) && !recipe.given.contains_key(*it);
            if let Some(extension) = files.keys().find(is_rule) {
                return Err(Error::Input(format!(
                    "its generator writes a .{extension}, so run `fuelgauge generate` first"
                )));
            }
            self.add_answer(&recipe, &mut files)?;
            awaited.into_iter().try_for_each(|(extension, blob)| blob.deliver(&files[extension]))
        };
        let named = |recipe: &Recipe| {
            deliver(recipe).map_err(|it| Error::Input(format!("{} cannot be generated: {it}", recipe.name)))
        };
        parallel::map(self.judge.jobs, &generation.recipes, |_, recipe| named(recipe)).into_iter().collect()
    }

    /// What the generator writes, and what is given.
    pub(in crate::judge) fn without_answer(&self, recipe: &Recipe) -> Result<CaseFiles> {
        let mut files = CaseFiles::new();
        if let Some(command) = &recipe.command {
            let mut written = self.generate(command)?;
            let own = written.extract_if(.., |name, _| name.starts_with(OWN_FILES));
            files.extend(own.map(|(name, content)| (name[OWN_FILES.len()..].to_owned(), content)));
            let source = command.input_file.as_deref().unwrap_or(STANDARD_OUTPUT);
            let input = written
                .remove(source)
                .ok_or_else(|| Error::Input(format!("{} wrote no file {source}", command.generator)));
            files.entry(INPUT.to_owned()).or_insert(input?);
        }
        for (extension, blob) in &recipe.given {
            files.insert(extension.clone(), blob.read(MAX_DATA)?);
        }
        Ok(files)
    }

    fn generate(&self, command: &Command) -> Result<BTreeMap<String, Vec<u8>>> {
        let name = command.generator.as_str();
        let build =
            || self.judge.build_helper(&self.problem.generation.generators[name], "generator").map_err(|it| it.message);
        let generator =
            self.generators[name].get_or_init(build).as_ref().map_err(|cause| Error::Input(cause.clone()))?;
        let attempt = |args: &Vec<String>| {
            // A generator that seeds itself still gives each command its own data, and the same on every machine.
            let seed = u64::from_str_radix(&fingerprint(args)[..16], 16).unwrap_or_default();
            let limits = self.problem.checker_limits;
            let options = RunOptions {
                args: args.clone(),
                files: generator.files.clone(),
                limits,
                seed,
                ..RunOptions::default()
            };
            let outcome = generator.program.run(&options)?;
            if outcome.report.status != Status::Ok {
                return Err(Error::Input(generator.failure(&outcome, None)));
            }
            let written = outcome.files.iter().filter(|(name, _)| generator.files.get(name).is_none());
            let all: BTreeMap<_, _> = written.chain([(STANDARD_OUTPUT, &outcome.stdout[..])]).collect();
            postcard::to_stdvec(&all).map_err(|error| Error::Host(error.to_string()))
        };
        let causes: [&str; _] = ["generator", &generator.identity, &format!("{:?}", command.attempts)];
        let packed = self.schedule.kept.bytes(&causes, || {
            command.attempts[1..]
                .iter()
                .fold(attempt(&command.attempts[0]), |last, args| last.or_else(|_| attempt(args)))
        })?;
        postcard::from_bytes(&packed).map_err(|error| Error::Host(error.to_string()))
    }

    /// Completes a case's files, and checks them against the recipe's patterns.
    pub(in crate::judge) fn add_answer(&self, recipe: &Recipe, files: &mut CaseFiles) -> Result<()> {
        if !files.contains_key(ANSWER) && !matches!(recipe.answer, AnswerSource::None) {
            let answer =
                if let AnswerSource::Empty = recipe.answer { Vec::new() } else { self.solve(recipe, &files[INPUT])? };
            files.insert(ANSWER.to_owned(), answer);
        }
        for (extension, other) in &recipe.links {
            let content = files.get(other).ok_or_else(|| Error::Input(format!("there is no .{other} to link to")))?;
            files.insert(extension.clone(), content.clone());
        }
        match recipe
            .patterns
            .iter()
            .find(|(extension, pattern)| files.get(extension).is_none_or(|it| !pattern.is_match(it)))
        {
            Some((extension, pattern)) => {
                Err(Error::Input(format!("its .{extension} does not match {:?}", pattern.as_str())))
            }
            None => Ok(()),
        }
    }

    fn solve(&self, recipe: &Recipe, input: &[u8]) -> Result<Vec<u8>> {
        let handin = solution_of(self.problem, recipe);
        let handin =
            handin.ok_or_else(|| Error::Input("there is no accepted solution to take its answer from".into()))?;
        let build =
            || Solution::build(self.judge, self.schedule, handin, &TimeLimits::ceilings()).map_err(|it| it.to_string());
        let solution =
            self.solutions[handin.id()].get_or_init(build).as_ref().map_err(|cause| Error::Input(cause.clone()))?;
        let case = Case { time_limit: None, ..self.case_of(recipe) };
        let (input, _) = read_data(self.problem, &Blob::in_memory(input))?;
        let setting = format!("{:?}", (&case.args, files_of(&case)?.digests()));
        self.schedule.kept.bytes(&["answer", &solution.identity(), &sha256(&input), &setting], || {
            match solution.run(&case, &input)? {
                (trial, output) if trial.verdict == Verdict::Accepted => Ok(output),
                (trial, _) => Err(Error::Input(format!(
                    "the solution {} failed: {}",
                    solution.id,
                    trial.message.unwrap_or_default()
                ))),
            }
        })
    }

    /// The rules of the case that a recipe makes.
    pub(in crate::judge) fn case_of(&self, recipe: &Recipe) -> Case {
        let probes = self.problem.validation.probes.iter().map(|probe| &probe.case);
        let found = self.problem.cases.iter().chain(probes).find(|case| case.name == recipe.name);
        found.cloned().unwrap_or_else(|| Case::new(&recipe.name, &Blob::in_memory([]), None))
    }
}

fn solution_of<'a>(problem: &'a Problem, recipe: &'a Recipe) -> Option<&'a Handin> {
    match &recipe.answer {
        AnswerSource::Solution(handin) => Some(handin),
        AnswerSource::Jury => {
            let mut accepted = problem.jury.iter().filter(|it| it.label == "accepted").map(|it| &it.handin);
            accepted.find(|handin| handin.read(problem).is_ok())
        }
        AnswerSource::None | AnswerSource::Empty => None,
    }
}
