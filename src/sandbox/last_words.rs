//! What a language's runtime wrote as it gave up, as one line.
//!
//! These runtimes catch their own faults, so all that the host sees is an exit code or a bare trap.

use crate::text::printable;
use regex::Regex;
use std::collections::VecDeque;
use std::sync::LazyLock;

/// Enough for the longest stack trace that Go prints.
const KEPT_BYTES: usize = 32 << 10;

/// Each has the group `what`, and may have `function`, `file` and `line`. A library's files have absolute paths.
static FORMATS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let python = r#"(?m)^  File "(?<file>[^"/<][^"]*)", line (?<line>\d+)(?:, in (?<function>.+))?\n(?:(?:    |  \[|  File "[/<]).*\n)*(?<what>[\w.]+(?::.*)?)\n(?:.*\n){0,3}\z"#;
    let rust = r"(?m)^thread '.*panicked at (?:(?<file>[^/\n].*):(?<line>\d+):\d+|/.*):\n(?<what>.*)\n(?:.*\n){0,4}\z";
    let go = r"(?m)^(?:panic|fatal error): (?:runtime error: )?(?<what>.*)\n(?:(?:.*\n)*?(?<function>\S+)\(.*\)\n\tsubmission/(?<file>.*\.go):(?<line>\d+))?";
    let javascript = r"(?m)^Uncaught (?<what>.*)\n(?:(?:.*\n)*?    at (?:(?<function>.+) \()?(?<file>[^/<(\n][^(\n]*\.[cm]?js):(?<line>\d+))?";
    [python, rust, go, javascript].map(|format| Regex::new(format).expect("a valid pattern"))
});

/// The end of a guest's standard error.
#[derive(Default)]
pub(super) struct LastWords(VecDeque<u8>);

impl LastWords {
    pub(super) fn hear(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(KEPT_BYTES));
    }

    /// As in `ZeroDivisionError: division by zero in mean at stats.py:3`.
    pub(super) fn cause(&self, renamed: Option<&(String, String)>) -> Option<String> {
        let bytes: Vec<u8> = self.0.iter().copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        let found = FORMATS.iter().find_map(|format| format.captures(&text))?;
        let group = |name| found.name(name).map(|group| printable(group.as_str()));
        let function = group("function").filter(|name| !name.starts_with('<')).map(|name| format!(" in {name}"));
        let place = group("file").zip(group("line")).map(|(file, line)| {
            let own = renamed.filter(|(fixed, _)| *fixed == file).map(|(_, own)| printable(own));
            format!(" at {}:{line}", own.unwrap_or(file))
        });
        Some([group("what"), function, place].into_iter().flatten().collect())
    }
}
