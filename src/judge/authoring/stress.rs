//! Looks among generated inputs for one that a program gets wrong, or for the one that costs it the most fuel.

use super::mutate::mutated;
use super::shrink::shrink;
use super::validate::{Findings, Validators};
use super::words::Words;
use crate::host::parallel;
use crate::judge::check::checker::Built;
use crate::judge::check::helper::Helper;
use crate::judge::grade::Judge;
use crate::judge::grade::solution::Solution;
use crate::judge::grade::trial::Trial;
use crate::judge::handin::Handin;
use crate::judge::package::Blob;
use crate::judge::problem::time_limits::TimeLimits;
use crate::judge::problem::{Case, CaseKind, Problem};
use crate::judge::report::{LimitInForce, SCHEMA, Verdict};
use crate::judge::scoring::Award;
use crate::model::error::{During, Error, Result};
use crate::model::units::{Bytes, Fuel, nanos};
use crate::sandbox::{RunOptions, Status};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Shrinking stops after so many tries, so many bytes in them, or so many times the program's limit in fuel.
const SHRINKING_TRIES: usize = 20_000;
const SHRINKING_BYTES: Bytes = Bytes::mib(256);
const SHRINKING_LIMITS: u64 = 20;
/// The changes of the costliest input that are tried at once. It is fixed, so that threads change no result.
const MUTANTS: u64 = 16;

/// What [`Judge::stress`] does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StressOptions {
    /// The source of a program that prints an input.
    pub generator: PathBuf,
    /// Its arguments, in which `{seed}` stands for the number of the trial. That also seeds the run's own randomness.
    pub args: Vec<String>,
    /// The most inputs to try.
    pub trials: u64,
    /// Whether to look for the input that costs the most fuel, and not for a wrong answer.
    pub seeks_costliest: bool,
}

impl StressOptions {
    /// Ten thousand trials, with the seed as the only argument.
    pub fn new(generator: impl Into<PathBuf>) -> Self {
        StressOptions {
            generator: generator.into(),
            args: vec!["{seed}".into()],
            trials: 10_000,
            seeks_costliest: false,
        }
    }
}

/// What a search came to. It is the same at any number of threads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StressReport {
    /// The version of this format.
    pub schema: u32,
    /// The number of inputs that were tried, besides those of shrinking.
    pub trials: u64,
    /// The program's limit.
    pub time_limit: LimitInForce,
    /// The input that was looked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<FoundCase>,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

/// An input, and what the program made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundCase {
    /// That of the generated input which it comes from.
    pub seed: u64,
    /// The size of that input.
    pub generated_bytes: Bytes,
    /// Of the program.
    pub verdict: Verdict,
    /// The first difference, or why the run failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Of the program's run.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// Where it was saved, without the extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_as: Option<PathBuf>,
    /// It is left out of the JSON.
    #[serde(skip)]
    pub input: Vec<u8>,
    /// The reference's output. It is left out of the JSON.
    #[serde(skip)]
    pub answer: Vec<u8>,
}

impl FoundCase {
    /// Writes `stress-N.in` and `stress-N.ans` in `folder`, with the first number that is free.
    pub fn save(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).during("create", folder)?;
        let is_free =
            |stem: &PathBuf| ["in", "ans", "out"].iter().all(|it| stem.with_extension(it).symlink_metadata().is_err());
        let stem =
            (1..u64::MAX).map(|number| folder.join(format!("stress-{number}"))).find(is_free).unwrap_or_default();
        for (extension, content) in [("in", &self.input), ("ans", &self.answer)] {
            let path = stem.with_extension(extension);
            std::fs::File::create_new(&path).and_then(|mut file| file.write_all(content)).during("write", &path)?;
        }
        self.saved_as = Some(stem);
        Ok(())
    }
}

impl Problem {
    /// The folder in which a new pair of files becomes a case. A zip has none, and nor has a package with scored
    /// groups.
    pub fn folder_of_new_cases(&self) -> Option<PathBuf> {
        let root = self.path.as_ref().filter(|path| self.package.children().iter().all(|it| path.join(it).exists()))?;
        Some(root.join(self.folder_of_new_cases?))
    }
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    options: &'a StressOptions,
    generator: Built,
    generator_options: RunOptions,
    program: Solution<'a>,
    reference: Solution<'a>,
    validators: Validators<'a>,
    /// Its rules are those of every trial.
    case: Case,
    limit: LimitInForce,
    trials: u64,
    invalid_inputs: u64,
}

impl Judge<'_> {
    /// Runs `program` and `reference` on generated inputs, under the problem's limits, checker and validators.
    ///
    /// With a validator, an input on which they differ is shrunk, and the costliest one is changed to cost yet more.
    pub fn stress(
        &self,
        problem: &Problem,
        program: &Handin,
        reference: &Handin,
        options: &StressOptions,
    ) -> Result<StressReport> {
        // The last case of a package with groups has the widest bounds.
        let last = problem.cases.iter().rfind(|case| matches!(case.kind, CaseKind::Output));
        let last =
            last.ok_or_else(|| Error::Input(format!("problem {:?} has no cases of input and output", problem.name)))?;
        let case = Case { answer: Some(Blob::in_memory([])), time_limit: None, ..last.clone() };
        let prepared = self.prepare(problem)?;
        let schedule = prepared.as_ref().map_err(|fault| Error::Input(fault.clone()))?;
        let language = program.read(problem)?.1;
        let saved = TimeLimits::saved_for(problem, &[language].into())?;
        let limits = TimeLimits::choose(self, problem, &prepared, &[language].into(), saved)?;
        let generator = self
            .build_helper(&Helper::on_host(&options.generator)?, "generator")
            .map_err(|it| Error::Input(it.message))?;
        let mut findings = Findings::default();
        let validators = Validators::build(self, problem, schedule, &mut findings);
        if let Some(fault) = findings.faults.pop() {
            return Err(Error::Input(fault));
        }
        let mut search = Search {
            judge: self,
            options,
            generator_options: RunOptions { files: generator.files.clone(), ..schedule.helper_options().clone() },
            generator,
            program: Solution::build(self, schedule, program, &limits)?,
            reference: Solution::build(self, schedule, reference, &TimeLimits::ceilings())?,
            validators,
            case,
            limit: limits.of(language, self.cost_model),
            trials: 0,
            invalid_inputs: 0,
        };
        let found = if options.seeks_costliest { search.costliest()? } else { search.first_failure()? };
        let mut notes = findings.notes;
        if found.is_some() && !search.validators.check_inputs() {
            notes.push("without a validator, an input is left as it was generated".into());
        }
        let invalid = search.invalid_inputs;
        notes.extend(
            (invalid > 0)
                .then(|| format!("{invalid} generated inputs were passed over, since the validator rejects them")),
        );
        Ok(StressReport { schema: SCHEMA, trials: search.trials, time_limit: search.limit, found, notes })
    }
}

fn fuel(trial: &Trial) -> Fuel {
    trial.run.fuel.unwrap_or(Fuel(0))
}

fn has_failed(trial: &Trial) -> bool {
    trial.verdict != Verdict::Accepted || matches!(trial.award, Some(Award::Share(..1.0)))
}

impl Search<'_> {
    fn seeds(&self, count: u64) -> impl Iterator<Item = u64> + use<> {
        let first = self.judge.seed;
        (1..=count).map(move |number| first.wrapping_add(number))
    }

    fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let args = self.options.args.iter().map(|word| word.replace("{seed}", &seed.to_string())).collect();
        let outcome = self.generator.program.run(&RunOptions { args, seed, ..self.generator_options.clone() })?;
        match outcome.report.status {
            Status::Ok => Ok(outcome.stdout),
            _ => Err(Error::Input(format!("with the seed {seed}, {}", self.generator.failure(&outcome, None)))),
        }
    }

    fn is_valid(&self, input: &[u8]) -> Result<bool> {
        Ok(self.validators.first_objection(&self.case, input)?.is_none())
    }

    /// The program's trial and the reference's answer. The inner error is a failure of the reference.
    fn compare(&self, input: &[u8]) -> Result<Result<(Trial, Vec<u8>), String>> {
        let (own, answer) = self.reference.run(&self.case, input)?;
        Ok(match own.verdict {
            Verdict::Accepted => Ok((self.program.judge(&self.case, input, &answer)?, answer)),
            _ => Err(format!("the reference {} failed: {}", self.reference.id, own.message.unwrap_or_default())),
        })
    }

    fn found(&self, seed: u64, generated_bytes: usize, input: Vec<u8>) -> Result<FoundCase> {
        let (trial, answer) =
            self.compare(&input)?.map_err(|cause| Error::Input(format!("with the seed {seed}, {cause}")))?;
        Ok(FoundCase {
            seed,
            generated_bytes: Bytes(generated_bytes as u64),
            verdict: if has_failed(&trial) { trial.verdict.max(Verdict::WrongAnswer) } else { Verdict::Accepted },
            fuel: fuel(&trial),
            time_ns: nanos(self.judge.cost_model.time(fuel(&trial))),
            message: trial.message,
            saved_as: None,
            input,
            answer,
        })
    }

    /// An input is validated only when it matters, which saves a run in each trial.
    fn first_failure(&mut self) -> Result<Option<FoundCase>> {
        let suspect = |seed| {
            let input = self.generate(seed)?;
            let agree = self.compare(&input).is_ok_and(|compared| compared.is_ok_and(|(trial, _)| !has_failed(&trial)));
            Ok(if agree { None } else { Some((seed, self.is_valid(&input)?, input)) })
        };
        let mut trials = 0;
        let mut invalid_inputs = 0;
        let stop = parallel::stream(self.judge.jobs, self.seeds(self.options.trials), suspect, |suspect: Result<_>| {
            trials += 1;
            (self.judge.observer)(trials, self.options.trials);
            match suspect.map_err(Err)? {
                Some((seed, true, input)) => return Err(Ok((seed, input))),
                Some(_) => invalid_inputs += 1,
                None => {}
            }
            Ok(())
        });
        self.trials = trials;
        self.invalid_inputs = invalid_inputs;
        let Some((seed, input)) = stop.err().transpose()? else { return Ok(None) };
        let first = self.found(seed, input.len(), input)?;
        match self.shrunk(&first)? {
            Some(smaller) => self.found(seed, first.input.len(), smaller).map(Some),
            None => Ok(Some(first)),
        }
    }

    fn shrunk(&self, first: &FoundCase) -> Result<Option<Vec<u8>>> {
        let Some(words) = Words::parse(&first.input).filter(|_| self.validators.check_inputs()) else {
            return Ok(None);
        };
        let mut tries = 0;
        let mut bytes = 0;
        let mut spent = 0;
        let shows_fault = |input: &[u8]| {
            tries += 1;
            bytes += input.len() as u64;
            if tries > SHRINKING_TRIES || bytes > SHRINKING_BYTES.0 || spent / SHRINKING_LIMITS > self.limit.fuel.0 {
                return Ok(None);
            }
            // A try on which a validator, the reference or the checker breaks down shows nothing of the program.
            let compared = self.is_valid(input).unwrap_or(false).then(|| self.compare(input).ok()?.ok()).flatten();
            spent += compared.as_ref().map_or(0, |(trial, _)| fuel(trial).0);
            Ok::<_, Error>(Some(
                compared
                    .is_some_and(|(it, _)| has_failed(&it) && it.verdict.max(Verdict::WrongAnswer) == first.verdict),
            ))
        };
        Ok(Some(shrink(words.clone(), shows_fault)?).filter(|smaller| *smaller != words).map(|it| it.to_bytes()))
    }

    /// What a valid input costs the program, and whether that run was stopped.
    fn cost(&self, input: &[u8]) -> Result<Option<(Fuel, bool)>> {
        let trial = self.is_valid(input)?.then(|| self.program.run(&self.case, input)).transpose()?;
        Ok(trial.map(|(trial, _)| (fuel(&trial), trial.verdict == Verdict::TimeLimit)))
    }

    /// A quarter of the trials are generated. The rest climb from the best of those, if a validator can vouch for them.
    fn costliest(&mut self) -> Result<Option<FoundCase>> {
        let total = self.options.trials;
        let generated = if self.validators.check_inputs() { total.div_ceil(4) } else { total };
        let mut best: Option<((Fuel, bool), Vec<u8>)> = None;
        let mut origin = (0, 0);
        let mut seeds = self.seeds(total);
        while best.as_ref().is_none_or(|((_, was_stopped), _)| !was_stopped) {
            let round: Vec<_> = seeds.by_ref().take(MUTANTS as usize).collect();
            if round.is_empty() {
                break;
            }
            let parent = best.as_ref().filter(|_| self.trials >= generated).and_then(|(_, input)| Words::parse(input));
            let tried = parallel::map(self.judge.jobs, &round, |_, &seed| {
                let input =
                    parent.as_ref().map_or_else(|| self.generate(seed), |it| Ok(mutated(it, seed).to_bytes()))?;
                Ok::<_, Error>((self.cost(&input)?, input))
            });
            for (seed, tried) in round.iter().zip(tried) {
                match tried? {
                    (Some(cost), input) if best.as_ref().is_none_or(|(most, _)| cost > *most) => {
                        origin = if parent.is_none() { (*seed, input.len()) } else { origin };
                        best = Some((cost, input));
                    }
                    (cost, _) => self.invalid_inputs += u64::from(cost.is_none() && parent.is_none()),
                }
            }
            self.trials += round.len() as u64;
            (self.judge.observer)(self.trials, total);
        }
        best.map(|(_, input)| self.found(origin.0, origin.1, input)).transpose()
    }
}
