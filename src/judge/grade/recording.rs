//! Bundles of the cases that failed.

use super::schedule::{Contestant, Schedule};
use crate::judge::problem::{CaseKind, Problem};
use crate::judge::report::{Grade, Verdict};
use crate::model::error::{During, Result};
use std::path::Path;

const LONGEST_NAME: usize = 60;

/// A bundle holds one module, and these runs depend on a second one.
pub(super) fn obstacle(problem: &Problem) -> Option<&'static str> {
    let is_conversation = problem.interactor.is_some() || problem.passes > 1;
    is_conversation.then_some("the runs of an interactive or multi-pass problem are not recorded")
}

/// `indices` are those of the grade's cases in the problem. A bundle that cannot be written changes no verdict.
pub(super) fn record_failures(
    folder: &Path,
    schedule: &Schedule<'_>,
    contestant: &Contestant,
    indices: &[usize],
    grade: &mut Grade,
) {
    let is_one_run = |index: usize| !matches!(schedule.case_runner.problem.cases[index].kind, CaseKind::Growth(_));
    let cases = indices.iter().zip(&mut grade.cases).filter(|(index, _)| is_one_run(**index));
    for (&index, case) in cases.filter(|(_, case)| ![Verdict::Accepted, Verdict::JudgeError].contains(&case.verdict)) {
        let path = folder.join(numbered(index, &case.name) + ".bundle");
        let record = || -> Result<()> {
            std::fs::create_dir_all(folder).during("create", folder)?;
            schedule.record(contestant, index, &path)
        };
        match record() {
            Ok(()) => case.bundle = Some(path.display().to_string()),
            Err(error) => grade.warnings.push(format!("{} was not recorded: {error}", case.name)),
        }
    }
}

/// A name that is safe on any file system. The number keeps apart those that would come out the same.
pub(super) fn numbered(index: usize, name: &str) -> String {
    let letters = name.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '_' });
    format!("{}-{}", index + 1, letters.take(LONGEST_NAME).collect::<String>())
}
