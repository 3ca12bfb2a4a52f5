//! The results of a batch as CSV, a row at a time.

use crate::job::JobResult;
use crate::judge::Grade;
use crate::render::table::Cell;
use serde::Deserialize;
use serde_json::Value;
use std::io::{self, Write};

const HEADER: [&str; 10] =
    ["line", "id", "verdict", "score", "max_score", "fuel", "time_ns", "memory_bytes", "exit_code", "message"];

/// Takes the lines of JSON that a batch writes, in pieces of any size, and writes a row for each.
///
/// So results that an earlier process wrote become the same rows as new ones.
pub(crate) struct CsvRows<W: Write> {
    writer: csv::Writer<W>,
    unfinished_line: Vec<u8>,
}

impl<W: Write> CsvRows<W> {
    pub(crate) fn new(destination: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(destination);
        writer.write_record(HEADER)?;
        Ok(CsvRows { writer, unfinished_line: Vec::new() })
    }
}

impl<W: Write> Write for CsvRows<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished_line.extend(piece);
            if piece.ends_with(b"\n") {
                let answer = serde_json::from_slice(&std::mem::take(&mut self.unfinished_line))?;
                self.writer.write_record(row(&answer)?.iter().map(Cell::for_spreadsheet))?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A graded job has the figures of its slowest and of its largest case. A bad line has no verdict.
fn row(answer: &Value) -> serde_json::Result<[Cell; HEADER.len()]> {
    let result = answer.get("verdict").map(|_| JobResult::deserialize(answer)).transpose()?;
    let run = result.as_ref().and_then(|result| result.run.as_ref());
    let grade = result.as_ref().and_then(|result| result.grade.as_ref());
    let fuel = run.and_then(|run| run.fuel).or(grade.and_then(Grade::fuel));
    let memory = run.and_then(|run| run.memory_bytes).or(grade.and_then(Grade::memory));
    Ok([
        cell(&answer["line"]),
        cell(&answer["id"]),
        cell(&answer["verdict"]),
        Cell::figure(grade.and_then(|grade| grade.score)),
        Cell::figure(grade.and_then(|grade| grade.max_score)),
        Cell::figure(fuel.map(|fuel| fuel.0)),
        Cell::figure(run.and_then(|run| run.time_ns).or(grade.and_then(Grade::time_ns))),
        Cell::figure(memory.map(|bytes| bytes.0)),
        Cell::figure(run.and_then(|run| run.exit_code)),
        cell(answer.get("error").unwrap_or(&answer["message"])),
    ])
}

fn cell(value: &Value) -> Cell {
    match value {
        Value::Null => Cell::text(""),
        Value::Number(number) => Cell::figure(Some(number)),
        Value::String(text) => Cell::text(text),
        other => Cell::text(other),
    }
}
