//! What a submitter may learn of a problem's secret cases and of its driver.
//!
//! A program can write its input into any text or figure that it controls. So these views are built up from
//! what is allowed, never cut down from the whole, and time and memory are coarse.

use crate::job::JobResult;
use crate::judge::{CaseResult, DRIVER_ERROR, DriverUse, Grade, Verdict};
use crate::model::units::Bytes;
use crate::sandbox::Report;
use crate::server::progress::CaseLine;

const TIME_STEP_NS: u64 = 10_000_000;
const MEMORY_STEP: Bytes = Bytes::mib(1);
const JUDGE_ERROR: &str = "the problem or the judge failed, and the admin can see why";

pub(super) fn line(line: CaseLine) -> CaseLine {
    if line.sample {
        return line;
    }
    CaseLine {
        name: line.name,
        verdict: line.verdict,
        sample: false,
        score: line.score,
        fuel: None,
        time_ns: line.time_ns.map(|time| time.next_multiple_of(TIME_STEP_NS)),
        memory_bytes: line.memory_bytes.map(|memory| Bytes(memory.0.next_multiple_of(MEMORY_STEP.0))),
    }
}

fn case(case: CaseResult, has_secret_code: bool) -> CaseResult {
    let is_open = CaseLine::from(&case).sample && case.verdict != Verdict::JudgeError;
    if is_open && !has_secret_code {
        return case;
    }
    let CaseLine { name, verdict, sample, score, fuel, time_ns, memory_bytes } = line(CaseLine::from(&case));
    let run = Report { fuel, time_ns, memory_bytes, ..Report::without_figures(case.run.status, None) };
    // The messages of the other verdicts may hold a traceback's last line.
    let message = case.message.filter(|_| is_open && matches!(verdict, Verdict::WrongAnswer | Verdict::TimeLimit));
    let team_message = case.team_message.filter(|_| is_open);
    CaseResult {
        name,
        verdict,
        score,
        max_score: case.max_score,
        hidden: case.hidden,
        sample,
        message,
        team_message,
        stderr: None,
        difference: None,
        dialogue: Vec::new(),
        call: None,
        bundle: None,
        run,
    }
}

fn grade(whole: Grade, driver: Option<DriverUse>) -> Grade {
    // A broken rule of the problem is a compile error without a compiler.
    let may_quote_driver = whole.compile_output.is_some() && driver.is_some_and(|driver| !driver.is_own_error);
    let has_secret_code = driver.is_some_and(|driver| !driver.has_only_tests);
    // A grade has a message for the team where the compiler has seen hidden tests.
    let is_error_public = !has_secret_code && whole.verdict == Verdict::CompileError && whole.team_message.is_none();
    let shown = Grade {
        id: whole.id,
        path: whole.path,
        student: None,
        language: whole.language,
        verdict: whole.verdict,
        score: whole.score,
        max_score: whole.max_score,
        message: None,
        team_message: None,
        compile_output: whole.compile_output.filter(|_| driver.is_none() || is_error_public),
        warnings: whole.warnings,
        time_limit: whole.time_limit,
        groups: whole.groups,
        cases: whole.cases.into_iter().map(|whole| case(whole, has_secret_code)).collect(),
        unfinished_cases: Vec::new(),
    };
    let message = match shown.verdict {
        Verdict::CompileError if may_quote_driver && !is_error_public => Some(DRIVER_ERROR.into()),
        Verdict::CompileError => whole.message,
        Verdict::JudgeError => Some(JUDGE_ERROR.into()),
        _ => shown.failure(),
    };
    Grade { message, ..shown }
}

pub(super) fn result(whole: JobResult) -> JobResult {
    let grade = whole.grade.map(|it| grade(it, whole.driver));
    let message = grade.as_ref().map_or(Some(JUDGE_ERROR.into()), |grade| grade.message.clone());
    JobResult { id: whole.id, grade, ..JobResult::new(whole.verdict, message) }
}
