//! Says why a unit test has failed: what was expected and what came, the assertion, and the student's own line.

use crate::judge::package::base_name;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::{decode, printable};
use crate::toolchain::{Language, TestOutcome, is_code};
use regex::Regex;
use std::sync::LazyLock;

const LONGEST_STATEMENT: usize = 8;
/// How far above an assertion the call that it checks is looked for.
const LINES_SEARCHED: usize = 12;

/// An assertion whose first operand is a literal, or is called the expected one.
static EXPECTED_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    let assertion = r"\b(?:assert\s+|(?:assert|ASSERT|CHECK|EXPECT|REQUIRE)\w*\(\s*)";
    pattern(&format!(r#"{assertion}(?:[-"'\[{{0-9]|(?i:expect|want|correct)|(?:[Tt]rue|[Ff]alse|None|nullptr)\b)"#))
});
/// The same for its last operand. Where neither is, the second is taken for the expected one.
static EXPECTED_LAST: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:==|,)\s*(?i:expect|want|correct)\w*\W*$"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+"));

/// The sources that a failure may lie in, as they were handed in.
pub(in crate::judge) struct TestSources {
    pub language: Language,
    pub teachers: Files,
    pub own: Files,
}

impl TestSources {
    /// The first line is the cause.
    pub(in crate::judge) fn explain(&self, outcome: &TestOutcome) -> String {
        let assertion =
            outcome.in_test.as_ref().and_then(|(file, line)| Source::find(&self.teachers, file).zip(Some(*line)));
        let statement = assertion.as_ref().map(|(source, line)| source.statement_at(*line));
        let mut lines = Vec::new();
        if let Some([first, second]) = &outcome.values {
            let text = statement.as_ref().map_or("", |(_, text)| text);
            let is_first =
                outcome.is_expected_first || (EXPECTED_FIRST.is_match(text) && !EXPECTED_LAST.is_match(text));
            let (expected, got) = if is_first { (first, second) } else { (second, first) };
            lines.push(format!("expected {expected}, got {got}").replace('\n', "\\n"));
        }
        lines.extend(
            Some(outcome.message.trim().to_owned()).filter(|it| !it.is_empty() && !repeats_values(it, outcome)),
        );
        if lines.is_empty() {
            lines.push("an assertion failed".into());
        }
        if let Some(((source, _), (line, text))) = assertion.as_ref().zip(statement) {
            lines.push(format!("{}:{line}: {text}", source.name));
        }
        let raised =
            outcome.in_submission.as_ref().and_then(|(file, line)| Source::find(&self.own, file).zip(Some(*line)));
        let own = raised.or_else(|| assertion.and_then(|(source, line)| self.last_called(&source, line)));
        lines.extend(
            own.map(|(source, line)| format!("{}:{line}: {}", source.name, printable(source.line(line).trim()))),
        );
        lines.join("\n")
    }

    /// A wrong value leaves no frame of the submission's, so this is the start of the function that was last named.
    fn last_called(&self, tests: &Source, line: usize) -> Option<(Source, usize)> {
        let sources = self.own.iter().filter(|(name, _)| is_code(name));
        let definitions: Vec<_> = sources
            .flat_map(|(name, text)| self.language.definitions(text).into_iter().map(move |it| (name, it)))
            .collect();
        let (first_line, statement) = tests.statement_at(line);
        let above = (1..first_line).rev().take(LINES_SEARCHED).map(|line| tests.line(line));
        let mut words = [statement.as_str()].into_iter().chain(above).flat_map(|text| WORD.find_iter(text));
        let (file, definition) = words.find_map(|word| definitions.iter().find(|(_, it)| it.name == word.as_str()))?;
        Source::find(&self.own, file).zip(Some(definition.line))
    }
}

/// unittest and pytest write a plain comparison as `3 != 4` or `assert 3 == 4`.
fn repeats_values(message: &str, outcome: &TestOutcome) -> bool {
    let says =
        |[first, second]: &[String; 2]| message == format!("{first} != {second}") || message.starts_with("assert ");
    outcome.values.as_ref().is_some_and(says)
}

struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Java's stack traces have no folders.
    fn find(files: &Files, name: &str) -> Option<Self> {
        let by_base_name = || files.iter().find(|(path, _)| base_name(path) == name);
        let (name, text) = files.get(name).map(|text| (name, text)).or_else(by_base_name)?;
        Some(Source { name: printable(name), text: decode(text) })
    }

    fn line(&self, number: usize) -> &str {
        self.text.lines().nth(number.wrapping_sub(1)).unwrap_or_default()
    }

    /// The first line and the text of the statement that a line is part of.
    fn statement_at(&self, line: usize) -> (usize, String) {
        let joined =
            |first: usize, last: usize| (first..=last).map(|it| self.line(it).trim()).collect::<Vec<_>>().join(" ");
        let unclosed = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
        let is_continuation =
            |first: usize| unclosed(&joined(first, line)) < 0 || self.line(first).trim_start().starts_with('.');
        let first = (1..=line).rev().take(LONGEST_STATEMENT).find(|&first| !is_continuation(first)).unwrap_or(line);
        let last = (line..).take(LONGEST_STATEMENT).find(|&last| unclosed(&joined(first, last)) <= 0).unwrap_or(line);
        (first, printable(&joined(first, last)))
    }
}
