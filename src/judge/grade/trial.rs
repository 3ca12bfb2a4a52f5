//! One submission on one case: the runs, the checking, and the verdict.

use crate::judge::check::checker::{ANSWER, Built, FEEDBACK, INPUT, OUTPUT, Protocol, Ruling};
use crate::judge::package::Blob;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::Verdict;
use crate::judge::scoring::Award;
use crate::model::error::Error;
use crate::model::files::Files;
use crate::model::text::{decode, unmarked_bytes};
use crate::model::units::Bytes;
use crate::sandbox::{Input, Outcome, Program, Report, RunOptions, Status};
use bstr::ByteSlice;
use std::sync::Arc;

const MAX_DATA: Bytes = Bytes::gib(1);
const KEPT_STDERR: usize = 2048;

/// A fault of the problem, the tool or the host.
struct Fault(String);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault(error.to_string())
    }
}

#[derive(Clone)]
pub(super) struct Trial {
    pub verdict: Verdict,
    pub award: Option<Award>,
    pub message: Option<String>,
    pub team_message: Option<String>,
    pub stderr: Option<String>,
    pub warnings: Vec<String>,
    pub run: Report,
}

impl Trial {
    pub(super) fn fault(message: String) -> Self {
        Trial::of_run(Report::internal_error(message), &[])
    }

    fn of_run(mut run: Report, stderr: &[u8]) -> Self {
        // These are the submission's, and its grade has them once.
        run.compile_output = None;
        let warnings = std::mem::take(&mut run.warnings);
        let tail = &stderr[stderr.len().saturating_sub(KEPT_STDERR)..];
        let stderr = (run.status != Status::Ok && !tail.is_empty()).then(|| decode(tail));
        let verdict = Verdict::of_status(run.status);
        let message = run.message.clone();
        Trial { verdict, award: None, message, team_message: None, stderr, warnings, run }
    }

    fn follow(&mut self, ruling: &Ruling) {
        self.verdict = if ruling.accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
        self.award = ruling.award;
        self.message = ruling.message.clone();
        self.team_message.clone_from(&ruling.team_message);
    }
}

/// A case's files, in memory.
pub(super) struct CaseData {
    input: PassInput,
    answer: Arc<Vec<u8>>,
    /// The answer as it was saved, if that is different.
    saved_answer: Option<Vec<u8>>,
    files: Files,
}

#[derive(Clone)]
struct PassInput {
    stdin: Input,
    /// Kept only where a program opens the input by name.
    file: Arc<Vec<u8>>,
}

impl PassInput {
    fn new(problem: &Problem, bytes: Vec<u8>) -> Self {
        let is_opened = problem.checker.is_some() || problem.interactor.is_some() || problem.input_file.is_some();
        PassInput {
            file: Arc::new(if is_opened { bytes.clone() } else { Vec::new() }),
            stdin: Input::from_bytes(bytes),
        }
    }
}

impl CaseData {
    pub(super) fn read(problem: &Problem, case: &Case) -> Result<Self, Error> {
        let read = |blob: &Blob| -> Result<_, Error> {
            let saved = blob.read(MAX_DATA)?;
            Ok(match cleaned(&saved).filter(|_| !problem.verbatim) {
                Some(clean) => (clean, Some(saved)),
                None => (saved, None),
            })
        };
        let (answer, saved_answer) = case.answer.as_ref().map(read).transpose()?.unwrap_or_default();
        let mut files = Files::new();
        case.files.iter().try_for_each(|(name, blob)| files.insert(name, blob.read(MAX_DATA)?))?;
        Ok(CaseData {
            input: PassInput::new(problem, read(&case.input)?.0),
            answer: answer.into(),
            saved_answer,
            files,
        })
    }
}

/// Text without a byte-order mark or CRLF, and with a last newline. `None` if it is so already, or is not text.
fn cleaned(saved: &[u8]) -> Option<Vec<u8>> {
    let may_be_marked = saved.first().is_some_and(|&first| first >= 0xef);
    if saved.is_empty() || (saved.ends_with(b"\n") && !may_be_marked && saved.find_byte(b'\r').is_none()) {
        return None;
    }
    let mut text = unmarked_bytes(saved).replace("\r\n", "\n");
    if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text.find_byte(0).is_none().then_some(text)
}

/// A problem with its own programs built.
pub(super) struct CaseRunner<'a> {
    pub problem: &'a Problem,
    pub checker: Option<Built>,
    pub interactor: Option<Built>,
    pub grader: Option<Built>,
    pub helper_options: RunOptions,
}

/// What lasts from one pass of a case to the next.
struct Passes<'a> {
    case: &'a Case,
    data: &'a CaseData,
    input: PassInput,
    feedback: Files,
}

impl CaseRunner<'_> {
    pub(super) fn try_case(&self, program: &Program, options: &RunOptions, case: &Case, data: &CaseData) -> Trial {
        let passes = Passes { case, data, input: data.input.clone(), feedback: Files::new() };
        self.all_passes(program, options, passes).unwrap_or_else(|Fault(message)| Trial::fault(message))
    }

    fn all_passes(&self, program: &Program, options: &RunOptions, mut passes: Passes<'_>) -> Result<Trial, Fault> {
        let mut slowest: Option<Report> = None;
        for _ in 0..self.problem.passes {
            let (mut trial, next_input) = self.one_pass(program, options, &mut passes)?;
            if trial.verdict != Verdict::Accepted {
                return Ok(trial);
            }
            trial.run = slowest.filter(|slowest| slowest.fuel >= trial.run.fuel).unwrap_or(trial.run);
            let Some(next_input) = next_input else { return Ok(trial) };
            slowest = Some(trial.run);
            passes.input = PassInput::new(self.problem, next_input);
        }
        Err(Fault(format!("the checker asked for more passes than the problem's {}", self.problem.passes)))
    }

    /// Gives the input of the next pass too, if there is to be one.
    fn one_pass(
        &self,
        program: &Program,
        options: &RunOptions,
        passes: &mut Passes<'_>,
    ) -> Result<(Trial, Option<Vec<u8>>), Fault> {
        let options = self.submission_options(options, passes)?;
        let (mut trial, output) = match &self.interactor {
            None => {
                let outcome = program.run(&options)?;
                let mut trial = Trial::of_run(outcome.report, &outcome.stderr);
                let written = self.problem.output_file.as_ref().map(|name| (name, outcome.files.get(name)));
                match written {
                    _ if trial.verdict != Verdict::Accepted => return Ok((trial, None)),
                    None => (trial, outcome.stdout),
                    Some((_, Some(content))) => (trial, content.to_vec()),
                    Some((name, None)) => {
                        trial.follow(&Ruling {
                            message: Some(format!("no file {name} was written")),
                            ..Ruling::default()
                        });
                        return Ok((trial, None));
                    }
                }
            }
            Some(interactor) => {
                let own_options = self.options_of(interactor, passes, None)?;
                let is_rejection = |code| code != if interactor.protocol == Protocol::Kattis { 42 } else { 0 };
                let talk = program.converse(&options, &interactor.program, &own_options, is_rejection)?;
                let mut trial = Trial::of_run(talk.first.report, &talk.first.stderr);
                if trial.verdict == Verdict::JudgeError {
                    return Ok((trial, None));
                }
                let ruling = self.hear(interactor, &talk.second, passes)?;
                // An interactor that has met the end of its input may be rejecting nothing but the submission's crash.
                if trial.verdict == Verdict::Accepted || !(ruling.accepted || talk.second_read_to_end) {
                    trial.follow(&ruling);
                }
                if trial.verdict != Verdict::Accepted || self.checker.is_none() {
                    return Ok((trial, ruling.next_input));
                }
                let log = talk.second.files.get(OUTPUT).unwrap_or_default().to_vec();
                (trial, log)
            }
        };
        let ruling = match &self.checker {
            None if passes.case.answer.is_none() => Ruling { accepted: true, ..Ruling::default() },
            None => compare(passes.case, passes.data, &output),
            Some(checker) => {
                let outcome = checker.program.run(&self.options_of(checker, passes, Some(output))?)?;
                self.hear(checker, &outcome, passes)?
            }
        };
        trial.follow(&ruling);
        Ok((trial, ruling.next_input))
    }

    pub(super) fn first_pass_options(&self, base: &RunOptions, case: &Case) -> Result<RunOptions, Error> {
        let data = &CaseData::read(self.problem, case)?;
        self.submission_options(base, &Passes { case, data, input: data.input.clone(), feedback: Files::new() })
    }

    fn submission_options(&self, base: &RunOptions, passes: &Passes<'_>) -> Result<RunOptions, Error> {
        let mut options =
            RunOptions { args: passes.case.args.clone(), files: passes.data.files.clone(), ..base.clone() };
        options.limits.time = passes.case.time_limit.unwrap_or(options.limits.time);
        options.limits.memory = passes.case.memory_limit.unwrap_or(options.limits.memory);
        if self.interactor.is_none() {
            options.stdin = passes.input.stdin.clone();
            self.problem
                .input_file
                .iter()
                .try_for_each(|name| options.files.insert_shared(name, passes.input.file.clone()))?;
        }
        options.files.fill_from(&base.files);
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
