//! Runs one submission on one case, and has the result checked.

use super::build::Build;
use super::case_data::{CaseData, PassInput};
use super::excerpts::excerpts;
use super::harnessed;
use super::trial::Trial;
use crate::judge::check::checker::{ANSWER, Built, FEEDBACK, INPUT, OUTPUT, Protocol, Ruling};
use crate::judge::check::prompts;
use crate::judge::problem::{Case, CaseKind, Problem};
use crate::judge::report::Verdict;
use crate::model::error::Error;
use crate::model::files::Files;
use crate::sandbox::{Outcome, Program, Report, RunOptions};
use crate::toolchain::MemoryCheck;

/// A fault of the problem, the tool or the host.
pub(super) struct Fault(pub String);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault(error.to_string())
    }
}

/// A problem with its own programs built.
pub(super) struct CaseRunner<'a> {
    pub problem: &'a Problem,
    pub checker: Option<Built>,
    pub further_checkers: Vec<Built>,
    pub interactor: Option<Built>,
    pub grader: Option<Built>,
    pub generator: Option<Built>,
    pub helper_options: RunOptions,
}

/// What lasts from one pass of a case to the next.
struct Passes<'a> {
    case: &'a Case,
    data: &'a CaseData,
    input: PassInput,
    feedback: Files,
    /// How many passes have ended.
    ended: u64,
}

impl<'a> Passes<'a> {
    fn first(case: &'a Case, data: &'a CaseData) -> Self {
        Passes { case, data, input: data.input.clone(), feedback: Files::new(), ended: 0 }
    }
}

impl CaseRunner<'_> {
    /// The same for two that judge every run alike.
    pub(super) fn identity(&self) -> String {
        let helpers = [self.checker.as_slice(), &self.further_checkers, self.interactor.as_slice()];
        let helpers = helpers.map(|all| all.iter().map(|it| &it.identity).collect::<Vec<_>>());
        let Problem { checks_memory, leak_penalty, ignores_prompts, passes, input_file, output_file, verbatim, .. } =
            self.problem;
        let rules = (checks_memory, leak_penalty, ignores_prompts, passes, input_file, output_file, verbatim);
        format!("{:?}", (helpers, rules, self.helper_options.limits))
    }

    /// What a solution prints for a case, which is not checked. In a dialogue, that is what the interactor writes down.
    pub(super) fn output(&self, build: &Build, case: &Case, data: &CaseData) -> Result<(Trial, Vec<u8>), Fault> {
        let mut passes = Passes::first(case, data);
        let options = self.submission_options(build, &passes)?;
        if let Some(interactor) = &self.interactor {
            let own_options = self.options_of(interactor, &passes, None)?;
            let (trial, _, written) = self.converse(&build.program, &options, interactor, &own_options, &mut passes)?;
            return Ok((trial, written));
        }
        let outcome = build.program.run(&options)?;
        let mut trial = Trial::of_run(outcome.report, &outcome.stderr);
        let output = match &self.problem.output_file {
            Some(name) if let Some(content) = outcome.files.get(name) => content.to_vec(),
            Some(name) if trial.verdict == Verdict::Accepted => {
                trial.reject(Verdict::WrongAnswer, format!("no file {name} was written"));
                Vec::new()
            }
            _ if self.problem.ignores_prompts => {
                let readings = prompts::readings(&outcome.stdout, &data.input.file, &outcome.input_requests, false);
                readings.into_iter().next().map(|reading| reading.answer).unwrap_or_default()
            }
            _ => outcome.stdout.clone(),
        };
        Ok((trial, output))
    }

    /// What the checker says of an output that no run has printed.
    pub(super) fn check_output(&self, case: &Case, data: &CaseData, output: &[u8]) -> Result<Ruling, Fault> {
        self.rule_on(output, &mut Passes::first(case, data))
    }

    pub(super) fn try_case(&self, build: &Build, case: &Case, data: &CaseData) -> Trial {
        let passes = Passes::first(case, data);
        let mut trial = self.all_passes(build, passes).unwrap_or_else(|Fault(message)| Trial::fault(message));
        trial.weigh_award(case);
        let messages = [&mut trial.message, &mut trial.stderr, &mut trial.run.message].into_iter().flatten();
        messages.chain(&mut trial.warnings).for_each(|message| build.correct_lines(message));
        trial
    }

    fn all_passes(&self, build: &Build, mut passes: Passes<'_>) -> Result<Trial, Fault> {
        let mut slowest: Option<Report> = None;
        for _ in 0..self.problem.passes {
            let (mut trial, next_input) = self.one_pass(build, &mut passes)?;
            if trial.verdict != Verdict::Accepted {
                return Ok(trial);
            }
            trial.run = slowest.filter(|slowest| slowest.fuel >= trial.run.fuel).unwrap_or(trial.run);
            let Some(next_input) = next_input else { return Ok(trial) };
            slowest = Some(trial.run);
            passes.ended += 1;
            passes.input = PassInput::new(self.problem, next_input);
        }
        Err(Fault(format!("the checker asked for more passes than the problem's {}", self.problem.passes)))
    }

    /// Gives the input of the next pass too, if there is to be one.
    fn one_pass(&self, build: &Build, passes: &mut Passes<'_>) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let options = self.submission_options(build, passes)?;
        let interactor = self
            .interactor
            .as_ref()
            .map(|it| self.options_of(it, passes, None).map(|options| (it, options)))
            .transpose()?;
        let (mut trial, next_input) = match &interactor {
            _ if !matches!(passes.case.kind, CaseKind::Output) => {
                (harnessed::judge(build, passes.case, passes.data, build.program.run(&options)?), None)
            }
            Some((interactor, own_options)) => {
                let (mut trial, mut ruling, written) =
                    self.converse(&build.program, &options, interactor, own_options, passes)?;
                if trial.verdict == Verdict::Accepted && self.checker.is_some() {
                    ruling = self.rule_on(&written, passes)?;
                    trial.follow(&ruling);
                }
                (trial, ruling.next_input)
            }
            None => self.check_outcome(build.program.run(&options)?, passes)?,
        };
        if let Some(check) = build.memory_check.as_ref().filter(|_| trial.verdict != Verdict::JudgeError) {
            let options = MemoryCheck::options(&options, &trial.run);
            let checked = match &interactor {
                Some((interactor, own_options)) => {
                    check.program.converse(&options, &interactor.program, own_options, |_| false)?.first
                }
                None => check.program.run(&options)?,
            };
            check.amend(&mut trial.run, &checked)?;
            trial.heed_memory_faults(self.problem.leak_penalty);
        }
        Ok((trial, next_input))
    }

    /// Gives what the interactor wrote for a checker too.
    fn converse(
        &self,
        program: &Program,
        options: &RunOptions,
        interactor: &Built,
        own_options: &RunOptions,
        passes: &mut Passes<'_>,
    ) -> Result<(Trial, Ruling, Vec<u8>), Fault> {
        let is_rejection = |code| code != if interactor.protocol == Protocol::Kattis { 42 } else { 0 };
        let talk = program.converse(options, &interactor.program, own_options, is_rejection)?;
        let mut trial = Trial::of_run(talk.first.report, &talk.first.stderr);
        if trial.verdict == Verdict::JudgeError {
            return Ok((trial, Ruling::default(), Vec::new()));
        }
        let ruling = self.hear(interactor, &talk.second, passes)?;
        // An interactor that has met the end of its input may be rejecting nothing but the submission's crash.
        if trial.verdict == Verdict::Accepted || !(ruling.accepted || talk.second_read_to_end) {
            trial.follow(&ruling);
        }
        Ok((trial, ruling, talk.second.files.get(OUTPUT).unwrap_or_default().to_vec()))
    }

    fn check_outcome(&self, outcome: Outcome, passes: &mut Passes<'_>) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let mut trial = Trial::of_run(outcome.report, &outcome.stderr);
        let input = passes.input.clone();
        let may_keep_prompts = !passes.case.comparison.searches();
        let readings = self
            .problem
            .ignores_prompts
            .then(|| prompts::readings(&outcome.stdout, &input.file, &outcome.input_requests, may_keep_prompts));
        let mut readings = readings.unwrap_or_default();
        readings.sort_by_key(|reading| if may_keep_prompts { reading.distance_from(&passes.data.answer) } else { 0 });
        trial.dialogue = readings.first().map(|reading| reading.dialogue()).unwrap_or_default();
        let output = match &self.problem.output_file {
            _ if trial.verdict != Verdict::Accepted => return Ok((trial, None)),
            None => readings.first().map_or(&outcome.stdout[..], |reading| &reading.answer),
            Some(name) if let Some(content) = outcome.files.get(name) => content,
            Some(name) => {
                trial.reject(Verdict::WrongAnswer, format!("no file {name} was written"));
                return Ok((trial, None));
            }
        };
        let mut ruling = self.rule_on(output, passes)?;
        let mut others = readings.iter().skip(1).filter(|_| self.problem.output_file.is_none());
        while let Some(reading) = others.next().filter(|_| !ruling.accepted) {
            let other = self.rule_on(&reading.answer, passes)?;
            if other.accepted {
                ruling = other;
                trial.dialogue = reading.dialogue();
            }
        }
        trial.follow(&ruling);
        trial.difference =
            (!ruling.accepted && self.checker.is_none()).then(|| excerpts(&input.stdin, output, &passes.data.answer));
        Ok((trial, ruling.next_input))
    }

    fn rule_on(&self, output: &[u8], passes: &mut Passes<'_>) -> Result<Ruling, Fault> {
        match &self.checker {
            None if passes.case.answer.is_none() => Ok(Ruling { accepted: true, ..Ruling::default() }),
            None => {
                passes.case.comparison.check_answer(&passes.data.answer).map_err(Fault)?;
                Ok(compare(passes.case, passes.data, output))
            }
            Some(first) => {
                let mut ruling = Ruling::default();
                for checker in [first].into_iter().chain(&self.further_checkers) {
                    let outcome = checker.program.run(&self.options_of(checker, passes, Some(output.to_vec()))?)?;
                    ruling = self.hear(checker, &outcome, passes)?;
                    if !ruling.accepted {
                        break;
                    }
                }
                Ok(ruling)
            }
        }
    }

    pub(super) fn first_pass_options(&self, build: &Build, case: &Case) -> Result<RunOptions, Error> {
        let data = &CaseData::read(self.problem, case)?;
        self.submission_options(build, &Passes::first(case, data))
    }

    fn submission_options(&self, build: &Build, passes: &Passes<'_>) -> Result<RunOptions, Error> {
        let mut options = RunOptions { files: passes.data.files.clone(), ..build.options_for(passes.case) };
        // With one seed, a submission's random numbers would be a secret that its passes share.
        options.seed = options.seed.wrapping_add(passes.ended);
        options.line_by_line = self.problem.ignores_prompts && matches!(passes.case.kind, CaseKind::Output);
        if self.interactor.is_none() {
            options.stdin = passes.input.stdin.clone();
            self.problem
                .input_file
                .iter()
                .try_for_each(|name| options.files.insert_shared(name, passes.input.file.clone()))?;
        }
        options.files.fill_from(&build.options.files);
        Ok(options)
    }

    fn options_of(&self, helper: &Built, passes: &Passes<'_>, output: Option<Vec<u8>>) -> Result<RunOptions, Error> {
        let data = [(INPUT, &passes.input.file), (ANSWER, &passes.data.answer)];
        let files = data.into_iter().chain(passes.feedback.shared());
        helper.options(&self.helper_options, files, output, &passes.case.checker_args)
    }

    fn hear(&self, helper: &Built, outcome: &Outcome, passes: &mut Passes<'_>) -> Result<Ruling, Fault> {
        let ruling = helper.ruling(outcome).map_err(Fault)?;
        if ruling.next_input.is_some() && !ruling.accepted {
            return Err(Fault("the checker rejected the output, and yet asked for another pass".into()));
        }
        passes.feedback = Files::new();
        let mut lasting = outcome
            .files
            .shared()
            .filter(|(name, _)| name.strip_prefix(FEEDBACK).is_some_and(|it| it != "nextpass.in"));
        lasting.try_for_each(|(name, content)| passes.feedback.insert_shared(name, content.clone()))?;
        Ok(ruling)
    }
}

fn compare(case: &Case, data: &CaseData, output: &[u8]) -> Ruling {
    // An answer that was saved without its last newline may have been meant that way.
    let matches_saved =
        || data.saved_answer.as_ref().is_some_and(|saved| case.comparison.first_difference(output, saved).is_none());
    let message = case.comparison.first_difference(output, &data.answer).filter(|_| !matches_saved());
    Ruling { accepted: message.is_none(), message, ..Ruling::default() }
}
