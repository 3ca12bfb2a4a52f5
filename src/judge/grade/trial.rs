//! What became of one submission on one case.

use crate::judge::check::checker::Ruling;
use crate::judge::problem::Case;
use crate::judge::report::{CallResult, Excerpts, Turn, Verdict};
use crate::judge::scoring::Award;
use crate::model::memory_faults::MemoryFaultKind;
use crate::model::text::decode;
use crate::sandbox::{Report, Status};
use serde::{Deserialize, Serialize};

const KEPT_STDERR: usize = 2048;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::judge) struct Trial {
    pub verdict: Verdict,
    pub award: Option<Award>,
    pub message: Option<String>,
    pub team_message: Option<String>,
    pub stderr: Option<String>,
    pub difference: Option<Excerpts>,
    pub dialogue: Vec<Turn>,
    pub call: Option<CallResult>,
    pub warnings: Vec<String>,
    pub run: Report,
}

impl Trial {
    pub(super) fn fault(message: String) -> Self {
        Trial::of_run(Report::internal_error(message), &[])
    }

    pub(super) fn of_run(mut run: Report, stderr: &[u8]) -> Self {
        // These are the submission's, and its grade has them once.
        run.compile_output = None;
        let warnings = std::mem::take(&mut run.warnings);
        let tail = &stderr[stderr.len().saturating_sub(KEPT_STDERR)..];
        let stderr = (run.status != Status::Ok && !tail.is_empty()).then(|| decode(tail));
        let verdict = Verdict::of_status(run.status);
        let message = run.message.clone();
        Trial {
            verdict,
            award: None,
            message,
            team_message: None,
            stderr,
            difference: None,
            dialogue: Vec::new(),
            call: None,
            warnings,
            run,
        }
    }

    pub(super) fn follow(&mut self, ruling: &Ruling) {
        self.verdict = if ruling.accepted { Verdict::Accepted } else { Verdict::WrongAnswer };
        self.award = ruling.award;
        self.message = ruling.message.clone();
        self.team_message.clone_from(&ruling.team_message);
    }

    pub(super) fn reject(&mut self, verdict: Verdict, message: String) {
        self.verdict = verdict;
        self.award = None;
        self.message = Some(message);
    }

    /// Puts a checker's award in the case's own terms.
    pub(super) fn weigh_award(&mut self, case: &Case) {
        let Some(award) = self.award.filter(|_| self.verdict == Verdict::Accepted) else { return };
        match case.partial_credit.read(award, case.points) {
            Ok(Some(award)) => self.award = Some(award),
            Ok(None) => {
                let said = self.message.as_ref().map(|said| format!(": {said}")).unwrap_or_default();
                self.reject(
                    Verdict::WrongAnswer,
                    format!("only partly right, where nothing less than all counts{said}"),
                );
            }
            Err(fault) => self.reject(Verdict::JudgeError, fault),
        }
    }

    /// Follows what a memory check has added to the run's report.
    pub(super) fn heed_memory_faults(&mut self, leak_penalty: f64) {
        self.warnings.append(&mut self.run.warnings);
        let Some(first) = self.run.memory_faults.first() else { return };
        let message =
            format!("memory {}: {}", if first.kind == MemoryFaultKind::Leak { "leak" } else { "fault" }, first.message);
        if first.kind != MemoryFaultKind::Leak || (self.verdict == Verdict::Accepted && leak_penalty == 1.0) {
            self.reject(Verdict::RuntimeError, message);
        } else if self.verdict == Verdict::Accepted {
            self.message = Some(message);
        }
    }
}
