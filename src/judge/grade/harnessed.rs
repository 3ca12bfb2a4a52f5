//! The verdict on a run of a harness: a unit test, or a call of a function.

use super::build::Build;
use super::case_data::CaseData;
use super::trial::Trial;
use crate::judge::check::call;
use crate::judge::problem::{Case, CaseKind};
use crate::judge::report::{CallResult, Verdict};
use crate::sandbox::{Outcome, Status};
use crate::toolchain::{TestOutcome, TestStatus};

const ENDED_EARLY: &str = "the program ended before the test did";

pub(super) fn judge(build: &Build, case: &Case, data: &CaseData, outcome: Outcome) -> Trial {
    let mut trial = Trial::of_run(outcome.report, &outcome.stderr);
    // A harness ends with a status of its own when its test has failed.
    let has_exited = matches!(trial.run.status, Status::Ok | Status::RuntimeError) && trial.run.exit_code.is_some();
    let region = trial
        .run
        .regions
        .iter()
        .position(|region| region.name == build.token)
        .map(|index| trial.run.regions.remove(index));
    let Some((test, sources)) =
        TestOutcome::read(&outcome.files, &build.token).zip(build.source.test_sources.as_ref()).filter(|_| has_exited)
    else {
        if trial.verdict == Verdict::Accepted {
            trial.reject(Verdict::RuntimeError, ENDED_EARLY.into());
        }
        return trial;
    };
    match test.status {
        TestStatus::Failed => {
            trial.reject(Verdict::WrongAnswer, sources.explain(&test));
            trial.run.status = Status::Ok;
            trial.run.message = None;
        }
        TestStatus::Error => {
            trial.reject(Verdict::RuntimeError, sources.explain(&test));
            trial.run.message = test.message.lines().next().map(|cause| format!("runtime error: {cause}"));
        }
        TestStatus::Missing if test.message.is_empty() => {
            trial
                .reject(Verdict::JudgeError, "the test is in its file's text, but was not built or was not run".into());
        }
        TestStatus::Missing => trial.reject(Verdict::JudgeError, test.message),
        TestStatus::Passed if matches!(case.kind, CaseKind::Call) && trial.verdict == Verdict::Accepted => {
            trial.call = region.map(|region| CallResult {
                returned: serde_json::from_str(&test.returned).unwrap_or_default(),
                fuel: region.fuel.unwrap_or_default(),
                time_ns: region.time_ns,
                memory_bytes: region.live_peak_bytes.unwrap_or(region.heap_bytes),
            });
            if let Some(difference) =
                case.answer.as_ref().and_then(|_| call::difference(&test.returned, &data.answer, &case.comparison))
            {
                trial.reject(Verdict::WrongAnswer, difference);
            }
        }
        TestStatus::Passed => {}
    }
    trial
}
