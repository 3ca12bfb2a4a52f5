//! `--check-memory`: a second run, of a build with checks, that finds misuses of memory.
//!
//! The checks cost time and memory, so all figures come from the plain run.

mod findings;

use super::{Submission, Toolchain};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::{Limits, TimeLimit};
use crate::model::memory_faults::MemoryFaultKind;
use crate::model::units::Bytes;
use crate::sandbox::{CostModel, Outcome, Program, Report, RunOptions, Sandbox, Status};
use std::time::Duration;

/// The shadow, which is mostly never touched, and the freed blocks that are held back.
const FIXED_MEMORY: Bytes = Bytes::mib(512 + 128);
/// A small block or frame is several times as large with its forbidden bytes.
const MEMORY_FACTOR: u64 = 6;
const TIME_FACTOR: u32 = 50;
const MOST_TIME: Duration = Duration::from_secs(3600);
const UNFINISHED: &str = "the memory check found no fault, but its run did not get to the end of the program";

pub(crate) struct MemoryCheck {
    pub program: Program,
    sources: Files,
}

impl Toolchain {
    /// For a submission that compiles. `None` if its language guards memory itself.
    pub(crate) fn memory_check(&self, submission: &Submission, sandbox: &Sandbox) -> Result<Option<MemoryCheck>> {
        if !submission.language.facts().has_memory_check {
            return Ok(None);
        }
        let mut checked = submission.clone();
        checked.options.checks_memory = true;
        let cannot_build = |rejection| Error::Toolchain(format!("the memory check cannot be built: {rejection}"));
        let program = self.load(&checked, sandbox)?.map_err(cannot_build)?;
        Ok(Some(MemoryCheck { program, sources: checked.files }))
    }
}

impl MemoryCheck {
    /// Repeats the run that gave `report`, and adds what that finds.
    pub(crate) fn examine(&self, options: &RunOptions, report: &mut Report) -> Result<()> {
        let outcome = self.program.run(&Self::options(options, report))?;
        self.amend(report, &outcome)
    }

    /// With room for the checks, unless the plain run has shown that the program does not end.
    pub(crate) fn options(plain: &RunOptions, report: &Report) -> RunOptions {
        let time = Duration::from_nanos(report.time_ns.unwrap_or_default());
        let time = if report.status == Status::TimeLimit { time } else { time * TIME_FACTOR + Duration::from_secs(1) };
        let limits = Limits {
            time: TimeLimit::Time(time.clamp(Duration::from_millis(100), MOST_TIME)),
            memory: Bytes(FIXED_MEMORY.0 + MEMORY_FACTOR * report.memory_bytes.unwrap_or_default().0),
            stack: None,
            output: Bytes(plain.limits.output.0 + Bytes::mib(1).0),
        };
        // This model takes the least real time, and the run's figures are not used.
        RunOptions { limits, cost_model: CostModel::V1, touched: false, profile: false, ..plain.clone() }
    }

    /// Adds to the plain run's `report` what the `checked` run has found.
    pub(crate) fn amend(&self, report: &mut Report, checked: &Outcome) -> Result<()> {
        if checked.report.status == Status::InternalError {
            return Err(Error::Host(format!(
                "the memory check failed: {}",
                checked.report.message.as_deref().unwrap_or_default()
            )));
        }
        report.memory_faults = findings::read(checked, &self.sources, self.program.origin().renamed.as_ref());
        if let Some(fault) = report.memory_faults.iter().find(|fault| fault.kind != MemoryFaultKind::Leak) {
            report.status = Status::RuntimeError;
            report.message = Some(format!("memory fault: {}", fault.message));
        } else if report.status == Status::Ok && checked.report.status != Status::Ok {
            report.warnings.push(UNFINISHED.into());
        }
        Ok(())
    }
}
