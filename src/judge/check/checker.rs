//! How each kind of checker is called and understood.

use super::compare::number;
use crate::judge::report::Verdict;
use crate::judge::scoring::{Award, Mark};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::{decode, printable, quoted};
use crate::sandbox::{Input, Outcome, Program, RunOptions, Status};
use bstr::ByteSlice;
use regex::Regex;
use serde::Deserialize;
use std::sync::{Arc, LazyLock};

pub(in crate::judge) const INPUT: &str = ".judge/input";
pub(in crate::judge) const ANSWER: &str = ".judge/answer";
pub(in crate::judge) const OUTPUT: &str = ".judge/output";
pub(in crate::judge) const FEEDBACK: &str = ".judge/feedback/";
const KEPT_MESSAGE: usize = 4096;

/// testlib's `_pc(N)` exits with N, so only these words tell it from the other verdicts.
static PARTLY_CORRECT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^partially correct \(([0-9]+)\)"));

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    /// `INPUT ANSWER FEEDBACK/ < OUTPUT`. Exit code 42 accepts and 43 rejects.
    Kattis,
    /// `INPUT OUTPUT ANSWER`. Exit code 0 accepts, 1 and 2 reject, and 7 gives points.
    Testlib,
    /// `INPUT ANSWER OUTPUT`. Exit code 0 accepts and 1 rejects.
    Hustoj,
}

impl std::str::FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        serde_json::from_value(name.trim().to_lowercase().into())
            .map_err(|_| "expected kattis, testlib or hustoj".into())
    }
}

/// One of a problem's own programs, ready to run.
pub(in crate::judge) struct Built {
    pub(super) role: &'static str,
    /// The same for two that must behave alike.
    pub identity: String,
    pub program: Program,
    pub protocol: Protocol,
    /// A program may read tables that lie beside its source.
    pub files: Files,
}

/// What a checker or an interactor said.
#[derive(Default)]
pub(in crate::judge) struct Ruling {
    pub accepted: bool,
    pub award: Option<Award>,
    pub message: Option<String>,
    pub team_message: Option<String>,
    pub next_input: Option<Vec<u8>>,
}

impl Built {
    /// The options for a run that finds `files` in its folder. `output` is `None` for an interactor.
    pub(in crate::judge) fn options<'a>(
        &self,
        base: &RunOptions,
        files: impl IntoIterator<Item = (&'a str, &'a Arc<Vec<u8>>)>,
        output: Option<Vec<u8>>,
        args: &[String],
    ) -> Result<RunOptions> {
        let mut options = RunOptions { files: self.files.clone(), ..base.clone() };
        options.files.insert_folder(FEEDBACK.trim_end_matches('/'))?;
        files.into_iter().try_for_each(|(name, content)| options.files.insert_shared(name, content.clone()))?;
        let fixed = match self.protocol {
            Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
            Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
            Protocol::Hustoj => [INPUT, ANSWER, OUTPUT],
        };
        options.args = fixed.map(str::to_owned).into_iter().chain(args.iter().cloned()).collect();
        match output {
            Some(output) if self.protocol == Protocol::Kattis => options.stdin = Input::from_bytes(output),
            Some(output) => options.files.insert(OUTPUT, output)?,
            None => {}
        }
        Ok(options)
    }

    pub(in crate::judge) fn ruling(&self, outcome: &Outcome) -> Result<Ruling, String> {
        let feedback = |name: &str| outcome.files.get(&format!("{FEEDBACK}{name}"));
        let said = message(&outcome.stderr);
        // An uncaught exception in Python exits with 1, which to some protocols is a rejection.
        let code = outcome.report.exit_code.filter(|&code| {
            outcome.report.status != Status::MemoryLimit
                && !(code == 1 && outcome.stderr.contains_str("Traceback (most recent call last)"))
        });
        let ruling = |accepted, award| Ruling { accepted, award, message: said.clone(), ..Ruling::default() };
        match (self.protocol, code) {
            (Protocol::Kattis, Some(code @ (42 | 43))) => Ok(Ruling {
                accepted: code == 42,
                award: self.award(feedback("score.txt"), feedback("score_multiplier.txt"))?,
                message: feedback("judgemessage.txt").and_then(message).or(said),
                team_message: feedback("teammessage.txt").and_then(message),
                next_input: feedback("nextpass.in").map(<[u8]>::to_vec),
            }),
            (Protocol::Testlib, Some(_)) if let Some(found) = PARTLY_CORRECT.captures(&decode(&outcome.stderr)) => {
                match number(found[1].as_bytes()).unwrap_or(f64::INFINITY) {
                    0.0 => Ok(ruling(false, None)),
                    percent @ ..=100.0 => Ok(ruling(true, Some(Award::Share(percent / 100.0)))),
                    percent => Err(format!("the {} gave _pc({percent}), which is more than 100 percent", self.role)),
                }
            }
            (Protocol::Testlib | Protocol::Hustoj, Some(0)) => Ok(ruling(true, None)),
            (Protocol::Testlib, Some(1 | 2 | 4 | 8)) | (Protocol::Hustoj, Some(1)) => Ok(ruling(false, None)),
            (Protocol::Testlib, Some(7)) => {
                let points = outcome.stderr.fields().skip_while(|word| *word != b"points").nth(1).and_then(number);
                let points = points.ok_or_else(|| format!("the {} gave points, but no number of them", self.role))?;
                Ok(if points > 0.0 { ruling(true, Some(Award::Score(points))) } else { ruling(false, None) })
            }
            _ => Err(self.failure(outcome, feedback("judgeerror.txt").or(feedback("judgemessage.txt")))),
        }
    }

    fn award(&self, score: Option<&[u8]>, share: Option<&[u8]>) -> Result<Option<Award>, String> {
        let read = |content: &[u8], is_valid: fn(f64) -> bool| {
            let value = number(content.trim_ascii()).filter(|&value| is_valid(value));
            value.ok_or_else(|| format!("the {} gave {}, which is not a valid score", self.role, quoted(content)))
        };
        match (score, share) {
            (Some(_), Some(_)) => Err(format!("the {} wrote both score.txt and score_multiplier.txt", self.role)),
            (Some(score), None) => Ok(Some(Award::Score(read(score, f64::is_finite)?))),
            (None, Some(share)) => Ok(Some(Award::Share(read(share, |share| (0.0..=1.0).contains(&share))?))),
            (None, None) => Ok(None),
        }
    }

    /// Runs a grader on the marks of a group's items.
    pub(in crate::judge) fn grade(&self, base: &RunOptions, args: &[String], marks: &[Mark]) -> Result<Mark, String> {
        let known = |verdict| match verdict {
            Verdict::MemoryLimit | Verdict::OutputLimit => Verdict::RuntimeError,
            other => other,
        };
        let lines: String = marks.iter().map(|mark| format!("{} {}\n", known(mark.verdict), mark.score)).collect();
        let stdin = Input::from_bytes(lines);
        let files = self.files.clone();
        let options = RunOptions { stdin, args: args.to_vec(), files, ..base.clone() };
        let outcome = self.program.run(&options).map_err(|error| error.to_string())?;
        if outcome.report.status != Status::Ok {
            return Err(self.failure(&outcome, None));
        }
        let mark = match decode(&outcome.stdout).split_whitespace().collect::<Vec<_>>()[..] {
            [verdict, score] => Verdict::of_code(verdict).zip(number(score.as_bytes())),
            _ => None,
        };
        let mark = mark.filter(|(verdict, score)| *verdict != Verdict::JudgeError && score.is_finite());
        let (verdict, score) = mark.ok_or_else(|| format!("the grader answered {}", quoted(&outcome.stdout)))?;
        Ok(Mark { verdict, score })
    }

    pub(in crate::judge) fn failure(&self, outcome: &Outcome, feedback: Option<&[u8]>) -> String {
        let ending = outcome.report.message.as_deref();
        let ending = ending.unwrap_or("it exited with code 0, where the kattis protocol wants 42 or 43");
        let last_words = decode(feedback.filter(|text| !text.is_empty()).unwrap_or(&outcome.stderr));
        let last_words = last_words.trim().lines().last().map(|line| format!(": {}", printable(line)));
        format!("the {} failed ({ending}){}", self.role, last_words.unwrap_or_default())
    }
}

pub(super) fn message(bytes: &[u8]) -> Option<String> {
    Some(decode(&bytes[..bytes.len().min(KEPT_MESSAGE)]).trim().to_owned()).filter(|text| !text.is_empty())
}
