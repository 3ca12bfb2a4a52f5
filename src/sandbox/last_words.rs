//! What a language's runtime wrote as it gave up, as one line.
//!
//! These runtimes catch their own faults, so all that the host sees is an exit code or a bare trap.

use crate::model::text::printable;
use regex::Regex;
use std::collections::VecDeque;
use std::sync::LazyLock;

/// Enough for a stack trace of a hundred frames.
const KEPT_BYTES: usize = 32 << 10;

/// Each has the group `what`, and may have `function`, `file` and `line`. They are compiled when a guest first fails.
pub(crate) type LastWordsFormats = LazyLock<Vec<Regex>>;

/// The end of a guest's standard error.
#[derive(Default)]
pub(super) struct LastWords(VecDeque<u8>);

impl LastWords {
    pub(super) fn append(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(KEPT_BYTES));
    }

    /// As in `ZeroDivisionError: division by zero in mean at stats.py:3`.
    pub(super) fn cause(&self, formats: &[Regex], renamed: Option<&(String, String)>) -> Option<String> {
        let bytes: Vec<u8> = self.0.iter().copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        let found = formats.iter().find_map(|format| format.captures(&text))?;
        let group = |name| found.name(name).map(|group| printable(group.as_str()));
        let function = group("function").filter(|name| !name.starts_with('<')).map(|name| format!(" in {name}"));
        let place = group("file").zip(group("line")).map(|(file, line)| {
            let own = renamed.filter(|(fixed, _)| *fixed == file).map(|(_, own)| printable(own));
            format!(" at {}:{line}", own.unwrap_or(file))
        });
        Some([group("what"), function, place].into_iter().flatten().collect())
    }
}
