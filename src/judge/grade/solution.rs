//! A program that is run on inputs which are not yet cases of the problem.

use super::build::Build;
use super::case_data::CaseData;
use super::case_runner::{CaseRunner, Fault};
use super::schedule::Schedule;
use super::submit::Purpose;
use super::trial::Trial;
use super::{Entry, Judge, blank_grade};
use crate::judge::check::checker::Ruling;
use crate::judge::handin::Handin;
use crate::judge::problem::Case;
use crate::judge::problem::time_limits::TimeLimits;
use crate::judge::report::Verdict;
use crate::model::error::{Error, Result};
use crate::sandbox::RunOptions;

pub(in crate::judge) struct Solution<'a> {
    pub id: String,
    build: Build,
    case_runner: &'a CaseRunner<'a>,
}

impl<'a> Solution<'a> {
    /// A compile error is an error here.
    pub(in crate::judge) fn build(
        judge: &Judge<'_>,
        schedule: &'a Schedule<'a>,
        handin: &Handin,
        limits: &TimeLimits,
    ) -> Result<Self> {
        let case_runner = &schedule.case_runner;
        let entry = Entry { is_jurys: true, ..Entry::of(handin) };
        let mut grade = blank_grade(handin, None);
        let builds = judge.builds(case_runner.problem, &[Purpose::Program], &entry, limits, &mut grade)?;
        let build = builds.and_then(|mut builds| builds.remove(&Purpose::Program));
        let build =
            build.ok_or_else(|| Error::Input(format!("{}: {}", handin.id, grade.message.unwrap_or_default())))?;
        Ok(Solution { id: handin.id.clone(), build, case_runner })
    }

    /// The same for two that print the same on every input.
    pub(in crate::judge) fn identity(&self) -> String {
        self.build.identity() + &self.case_runner.identity()
    }

    /// How its run went under the rules of `case`, and what it printed.
    pub(in crate::judge) fn run(&self, case: &Case, input: &[u8]) -> Result<(Trial, Vec<u8>)> {
        let data = CaseData::given(self.case_runner.problem, case, input.to_vec(), Vec::new())?;
        let (trial, output) = self.case_runner.output(&self.build, case, &data)?;
        Ok((without_fault(trial)?, output))
    }

    pub(in crate::judge) fn judge(&self, case: &Case, input: &[u8], answer: &[u8]) -> Result<Trial> {
        let data = CaseData::given(self.case_runner.problem, case, input.to_vec(), answer.to_vec())?;
        without_fault(self.case_runner.try_case(&self.build, case, &data))
    }
}

impl From<Fault> for Error {
    fn from(Fault(message): Fault) -> Self {
        Error::Input(message)
    }
}

fn without_fault(trial: Trial) -> Result<Trial> {
    if trial.verdict == Verdict::JudgeError { Err(Error::Input(trial.message.unwrap_or_default())) } else { Ok(trial) }
}

impl Schedule<'_> {
    /// What the problem's own programs run under.
    pub(in crate::judge) fn helper_options(&self) -> &RunOptions {
        &self.case_runner.helper_options
    }

    /// What the checker says of an output that no run has printed.
    pub(in crate::judge) fn check_output(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        Ok(self.case_runner.check_output(case, &CaseData::read(self.case_runner.problem, case)?, output)?)
    }
}
