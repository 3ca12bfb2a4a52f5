//! A stored submission as Judge0 shows it.

use super::languages;
use super::request::{ECHOED_TEXTS, SWITCHES};
use crate::job::{BASE64, Data, JobDocument, JobResult};
use crate::judge::Verdict;
use crate::sandbox::Report;
use crate::server::api::refusal::Refusal;
use crate::server::api::stored;
use crate::server::api::timestamp;
use crate::server::splices::{Encoding, Splices};
use crate::server::store::{LargeOutput, Record, State, StoredResult, Wanted};
use base64::Engine;
use serde_json::{Map, Value, json};

pub(super) const NOT_TEXT: &str =
    "some attributes for this submission cannot be converted to UTF-8, use base64_encoded=true query parameter";

/// Numbered from 1.
const STATUSES: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];

const USUAL: [&str; 8] = ["token", "time", "memory", "stdout", "stderr", "compile_output", "message", "status"];
const FROM_JOB: [&str; 3] = ["source_code", "stdin", "expected_output"];
const OTHERS: [&str; 16] = [
    "status_id",
    "exit_code",
    "exit_signal",
    "wall_time",
    "created_at",
    "finished_at",
    "language",
    "language_id",
    "cpu_time_limit",
    "cpu_extra_time",
    "wall_time_limit",
    "memory_limit",
    "stack_limit",
    "max_processes_and_or_threads",
    "max_file_size",
    "number_of_runs",
];
/// Not in `*`, since Judge0's own client fails on a field that it does not know.
const OURS: [&str; 2] = ["fuel", "report"];

pub(super) fn statuses() -> impl Iterator<Item = Value> {
    (1..=STATUSES.len()).map(status)
}

fn status(id: usize) -> Value {
    json!({"id": id, "description": STATUSES[id - 1]})
}

fn status_id(state: State, result: Option<&JobResult>) -> usize {
    let Some(result) = result else { return [1, 2, 13][state as usize] };
    match (result.verdict, result.signal) {
        (Verdict::Accepted, _) => 3,
        (Verdict::WrongAnswer, _) => 4,
        (Verdict::TimeLimit, _) => 5,
        (Verdict::CompileError, _) => 6,
        (_, Some(11)) => 7,
        (Verdict::OutputLimit, _) => 8,
        (_, Some(8)) => 9,
        (_, Some(6)) => 10,
        (Verdict::RuntimeError, None) => 11,
        (Verdict::RuntimeError | Verdict::MemoryLimit, _) => 12,
        (Verdict::JudgeError, _) => 13 + usize::from(result.bad_module),
    }
}

/// Which fields a reply has, and how its texts are written.
pub(super) struct Form {
    fields: Vec<&'static str>,
    is_base64: bool,
}

impl Form {
    pub(super) fn new(fields: Option<&str>, is_base64: bool) -> Result<Self, Refusal> {
        let judge0s = || [&USUAL[..], &FROM_JOB, &OTHERS, &SWITCHES, &ECHOED_TEXTS].into_iter().flatten().copied();
        let asked: Vec<_> = fields.unwrap_or_default().split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
        let is_known = |name: &str| name == "*" || judge0s().chain(OURS).any(|known| known == name);
        let unknown: Vec<_> = asked.iter().copied().filter(|name| !is_known(name)).collect();
        if !unknown.is_empty() {
            return Err(Refusal::malformed(format!("invalid fields: [{}]", unknown.join(", "))));
        }
        let fields = judge0s().filter(|name| asked.contains(&"*") || asked.contains(name));
        let fields = fields.chain(OURS.into_iter().filter(|name| asked.contains(name)));
        Ok(Form { fields: if asked.is_empty() { USUAL.into() } else { fields.collect() }, is_base64 })
    }

    pub(super) fn wanted(&self) -> Wanted {
        if self.fields.iter().any(|name| FROM_JOB.contains(name)) { Wanted::Job } else { Wanted::Result }
    }

    pub(super) fn reply(&self, record: &Record, splices: &Splices) -> Result<Value, Refusal> {
        let whole = stored::<StoredResult>(&record.result);
        let job = stored::<JobDocument>(&record.job).unwrap_or_default();
        let result = whole.as_ref().map(|whole| &whole.result);
        let kept = stored::<Value>(&record.dialect_fields).unwrap_or_default();
        let run = result.and_then(|result| result.run.as_ref());
        let status_id = status_id(record.state, result);
        let data = |data: Option<&Data>| self.text(data.map(|data| &data.0[..]));
        let words = |text: Option<&String>| self.text(text.map(String::as_bytes));
        let output = |small: &Option<Data>, large: &Option<LargeOutput>| match large {
            Some(large) => Ok(json!(splices.marker(record, large.clone(), self.encoding(large)?))),
            None => data(small.as_ref()),
        };
        let field = |name| {
            Ok(match name {
                "token" => json!(record.token),
                "status" => status(status_id),
                "status_id" => json!(status_id),
                "time" | "wall_time" => json!(run.and_then(|run| run.time_ns).map(seconds)),
                "memory" => json!(run.and_then(|run| run.memory_bytes).map(|memory| memory.0.div_ceil(1024))),
                "stdout" => whole.as_ref().map_or(Ok(Value::Null), |it| output(&it.result.stdout, &it.large_stdout))?,
                "stderr" => whole.as_ref().map_or(Ok(Value::Null), |it| output(&it.result.stderr, &it.large_stderr))?,
                "compile_output" => words(run.map(compiler_messages).as_ref())?,
                // That of a wrong answer quotes the right one, and front ends show messages to their users.
                "message" => words(result.and_then(|it| it.message.as_ref()).filter(|_| ![4, 6].contains(&status_id)))?,
                "exit_code" => json!(run.and_then(|run| run.exit_code)),
                "exit_signal" => json!(result.and_then(|result| result.signal)),
                "created_at" => json!(timestamp(record.created_ms)),
                "finished_at" => json!(record.finished_ms.map(timestamp)),
                "language" => json!(kept["language_id"].as_i64().and_then(languages::find).map(|known| known.short())),
                "source_code" => data(job.source.as_ref().or(job.module.as_ref()))?,
                "stdin" => data(job.stdin.as_ref())?,
                "expected_output" => data(job.answer.as_ref())?,
                "fuel" => json!(run.and_then(|run| run.fuel)),
                "report" => json!(run),
                // Judge0 writes its decimals as text.
                _ if kept[name].is_f64() => json!(kept[name].to_string()),
                _ => kept[name].clone(),
            })
        };
        let fields = self.fields.iter().map(|&name| field(name).map(|value| (name.to_owned(), value)));
        fields.collect::<Result<Map<_, _>, Refusal>>().map(Value::Object)
    }

    fn encoding(&self, output: &LargeOutput) -> Result<Encoding, Refusal> {
        if self.is_base64 {
            return Ok(Encoding::Base64);
        }
        output.is_utf8.then_some(Encoding::Text).ok_or_else(|| Refusal::malformed(NOT_TEXT))
    }

    fn text(&self, bytes: Option<&[u8]>) -> Result<Value, Refusal> {
        Ok(match bytes.filter(|bytes| !bytes.is_empty()) {
            None => Value::Null,
            Some(bytes) if self.is_base64 => json!(BASE64.encode(bytes)),
            Some(bytes) => json!(str::from_utf8(bytes).map_err(|_| Refusal::malformed(NOT_TEXT))?),
        })
    }
}

/// Judge0 has no field for warnings, and its clients show this one.
fn compiler_messages(run: &Report) -> String {
    let warnings = run.warnings.iter().map(|warning| format!("warning: {warning}\n"));
    run.compile_output.iter().cloned().chain(warnings).collect()
}

/// To the millisecond above, so that no run takes no time.
fn seconds(nanoseconds: u64) -> String {
    let milliseconds = nanoseconds.div_ceil(1_000_000);
    format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
}

pub(super) fn callback_body(record: &Record, splices: &Splices) -> String {
    Form { fields: USUAL.into(), is_base64: true }.reply(record, splices).unwrap_or_default().to_string()
}
