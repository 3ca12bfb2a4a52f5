//! What a submitter may learn of a problem's secret cases.
//!
//! A program can write its input into any text or figure that it controls. So these views are built up from
//! what is allowed, never cut down from the whole, and time and memory are coarse.

use crate::experiment::job::JobResult;
use crate::judge::{CaseResult, Verdict};
use crate::sandbox::Report;
use crate::server::progress::CaseLine;
use crate::units::Bytes;

const TIME_STEP_NS: u64 = 10_000_000;
const MEMORY_STEP: Bytes = Bytes::mib(1);
const JUDGE_ERROR: &str = "the problem or the judge failed, and the admin can see why";

fn is_sample(case: &str) -> bool {
    case.to_ascii_lowercase().starts_with("sample/")
}

pub(super) fn line(line: CaseLine) -> CaseLine {
    if is_sample(&line.name) {
        return line;
    }
    CaseLine {
        name: line.name,
        verdict: line.verdict,
        score: line.score,
        fuel: None,
        time_ns: line.time_ns.map(|time| time.next_multiple_of(TIME_STEP_NS)),
        memory_bytes: line.memory_bytes.map(|memory| Bytes(memory.0.next_multiple_of(MEMORY_STEP.0))),
    }
}

fn case(case: CaseResult) -> CaseResult {
    if is_sample(&case.name) && case.verdict != Verdict::JudgeError {
        return case;
    }
    let CaseLine { name, verdict, score, time_ns, memory_bytes, .. } = line(CaseLine::from(&case));
    let run = Report { time_ns, memory_bytes, ..Report::without_figures(case.run.status, None) };
    CaseResult { name, verdict, score, message: None, team_message: None, stderr: None, bundle: None, run }
}

pub(super) fn result(mut result: JobResult) -> JobResult {
    let mut cause = None;
    if let Some(grade) = &mut result.grade {
        grade.cases = std::mem::take(&mut grade.cases).into_iter().map(case).collect();
        cause = grade.failure();
    }
    result.message = match result.verdict {
        Verdict::CompileError => result.message,
        Verdict::JudgeError => Some(JUDGE_ERROR.into()),
        _ => cause,
    };
    result.grade.iter_mut().for_each(|grade| grade.message.clone_from(&result.message));
    result
}
