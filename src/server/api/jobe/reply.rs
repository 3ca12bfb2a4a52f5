//! A job's result as Jobe gives it.

use crate::job::{Data, JobResult};
use crate::judge::Verdict;
use crate::server::Service;
use crate::server::api::stored;
use crate::server::store::{LargeOutput, Record, Stored, StoredResult};
use crate::toolchain::Language;
use serde::Serialize;

const COMPILE_ERROR: u8 = 11;
const RUNTIME_ERROR: u8 = 12;
const TIME_LIMIT: u8 = 13;
const SUCCESS: u8 = 15;
const MEMORY_LIMIT: u8 = 17;
const INTERNAL_ERROR: u8 = 20;
const OVERLOAD: u8 = 21;

#[derive(Default, Serialize, utoipa::ToSchema)]
#[schema(as = JobeResult)]
pub(super) struct RunResult {
    /// Always null, since no run is kept.
    run_id: Option<String>,
    outcome: u8,
    cmpinfo: String,
    stdout: String,
    stderr: String,
}

impl RunResult {
    pub(super) fn compile_error(cmpinfo: String) -> Self {
        RunResult { outcome: COMPILE_ERROR, cmpinfo, ..RunResult::default() }
    }

    pub(super) fn overload() -> Self {
        RunResult { outcome: OVERLOAD, ..RunResult::default() }
    }

    pub(super) async fn of(service: &Service, record: &Record) -> Stored<Self> {
        let Some(StoredResult { result, large_stdout, large_stderr }) = stored(&record.result) else {
            return Ok(Self::overload());
        };
        let JobResult { verdict, message, run, stdout, stderr, .. } = result;
        let stdout = output(service, record, stdout, large_stdout).await?;
        let stderr = output(service, record, stderr, large_stderr).await?;
        let message = message.unwrap_or_default();
        let has_exited = run.as_ref().is_some_and(|run| run.exit_code.is_some());
        let diagnostics = || run.and_then(|run| run.compile_output).unwrap_or(message.clone());
        // To Jobe and CodeRunner, a run has failed just when it has written to standard error, whatever its exit code.
        let (outcome, stderr) = match verdict {
            Verdict::CompileError if record.language.as_deref() == Some(Language::JavaScript.name()) => {
                (RUNTIME_ERROR, diagnostics())
            }
            Verdict::CompileError => return Ok(Self::compile_error(diagnostics())),
            Verdict::Accepted | Verdict::RuntimeError if has_exited => {
                (if stderr.is_empty() { SUCCESS } else { RUNTIME_ERROR }, stderr)
            }
            Verdict::TimeLimit | Verdict::OutputLimit => (TIME_LIMIT, String::new()),
            // Natively a stack overflow is a crash.
            Verdict::MemoryLimit if !message.starts_with("memory limit: stack overflow") => {
                (MEMORY_LIMIT, String::new())
            }
            Verdict::JudgeError => (INTERNAL_ERROR, message),
            _ => (RUNTIME_ERROR, stderr + &message),
        };
        Ok(RunResult { outcome, stdout, stderr, ..RunResult::default() })
    }
}

/// Where an output is not UTF-8, Jobe escapes each byte that is not plain text.
async fn output(service: &Service, record: &Record, small: Option<Data>, large: Option<LargeOutput>) -> Stored<String> {
    let mut bytes = small.unwrap_or_default().0;
    for part in large.into_iter().flat_map(|output| output.parts) {
        bytes.extend(service.store.output_part(record.number, record.round, part).await?.unwrap_or_default());
    }
    let escaped = |&byte: &u8| match byte {
        b'\n' | b'\r' | b'\t' | b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().map(escaped).collect()))
}
