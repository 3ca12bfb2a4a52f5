//! Comparisons in which an output may hold more than its answer.

use crate::model::pattern::byte_pattern;
use crate::model::text::quoted;
use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// A number with its sign, a word or a single mark. So `5` is not found in `15`, `-5` or `5.5`.
static PIECE: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r"(?:\B-)?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[\w\x80-\xff]+|\S"));

fn filled_lines(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.lines().filter(|line| !line.trim_ascii().is_empty())
}

fn pieces(text: &[u8]) -> Vec<&[u8]> {
    PIECE.find_iter(text).map(|piece| piece.as_bytes()).collect()
}

fn absence(what: &str, line: &[u8], index: usize) -> String {
    format!(
        "expected {what} {}{}",
        quoted(line),
        if index > 0 { ", after what comes before it in the answer" } else { "" }
    )
}

pub(super) fn first_absent_line(
    output: &[u8],
    answer: &[u8],
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<String> {
    let given = pieces(output);
    let mut start = 0;
    for (index, line) in filled_lines(answer).enumerate() {
        let wanted = pieces(line);
        let is_it = |window: &[&[u8]]| window.iter().zip(&wanted).all(|(given, wanted)| is_same(given, wanted));
        match given[start..].windows(wanted.len().max(1)).position(is_it) {
            Some(offset) => start += offset + wanted.len(),
            None => return Some(absence("the output to contain", line, index)),
        }
    }
    None
}

pub(super) fn patterns(answer: &[u8], keeps_case: bool) -> Result<Vec<Regex>, String> {
    let compiled = |line: &[u8]| {
        let pattern =
            RegexBuilder::new(&line.to_str_lossy()).multi_line(true).crlf(true).case_insensitive(!keeps_case).build();
        pattern.map_err(|error| {
            let cause = error.to_string();
            format!(
                "the answer {} is not a regular expression: {}",
                quoted(line),
                cause.rsplit("error: ").next().unwrap_or_default()
            )
        })
    };
    filled_lines(answer).map(compiled).collect()
}

pub(super) fn first_unmatched_pattern(output: &[u8], answer: &[u8], keeps_case: bool) -> Option<String> {
    let patterns = match patterns(answer, keeps_case) {
        Ok(patterns) => patterns,
        Err(cause) => return Some(cause),
    };
    let mut start = 0;
    for (index, pattern) in patterns.iter().enumerate() {
        match pattern.find_at(output, start) {
            Some(found) => start = found.end(),
            None => return Some(absence("a match of", pattern.as_str().as_bytes(), index)),
        }
    }
    None
}
