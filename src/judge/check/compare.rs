//! Comparing an output with its answer, and saying where they first differ.

use super::search;
use crate::model::pattern::byte_pattern;
use crate::model::text::quoted;
use bstr::ByteSlice;
use regex::bytes::Regex;
use serde::Deserialize;
use std::sync::LazyLock;

/// What must be the same in an output and its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CompareMode {
    /// The words between white space. By default their case is ignored.
    #[default]
    Tokens,
    /// The lines, without white space at their ends or empty lines at the end.
    Lines,
    /// Every byte.
    Exact,
    /// The numbers alone, by value. An answer that has none is compared as with `Contains`.
    Numbers,
    /// Each line of the answer stands in the output, in that order, as whole words. By default case is ignored.
    Contains,
    /// Each line of the answer is a regular expression, and they match in the output in that order.
    Regex,
}

impl std::str::FromStr for CompareMode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(
            &name.trim().to_lowercase(),
        ))
        .map_err(|_| "expected tokens, lines, exact, numbers, contains or regex".into())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub mode: CompareMode,
    /// By default, only tokens and contained text are taken in any case.
    pub case_sensitive: Option<bool>,
    pub space_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// A piece of a text, and its offset.
type Piece<'a> = (usize, &'a [u8]);

impl Comparison {
    /// From the arguments of the default checker of Kattis packages.
    pub(in crate::judge) fn from_flags(flags: &[String]) -> Result<Self, String> {
        let mut comparison = Comparison::default();
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                let value = flags.next().and_then(|value| number(value.as_bytes())).filter(|value| *value >= 0.0);
                value.map(Some).ok_or_else(|| format!("{flag} needs a number after it"))
            };
            match flag.trim().to_lowercase().as_str() {
                "case_sensitive" => comparison.case_sensitive = Some(true),
                "space_change_sensitive" => comparison.space_sensitive = true,
                "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    comparison.absolute_tolerance = tolerance()?;
                    comparison.relative_tolerance = comparison.absolute_tolerance;
                }
                _ => return Err(format!("the default checker has no flag {flag:?}")),
            }
        }
        Ok(comparison)
    }

    pub(in crate::judge) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    /// `None` if the output is right.
    pub(crate) fn first_difference(&self, output: &[u8], answer: &[u8]) -> Option<String> {
        let same_text = |given: &[u8], wanted: &[u8]| self.same_text(given, wanted);
        let same_token = |given: &[u8], wanted: &[u8]| match self.has_tolerance().then(|| number(wanted)).flatten() {
            Some(wanted) => number(given).is_some_and(|given| self.is_close(given, wanted)),
            None => self.same_text(given, wanted),
        };
        match self.mode {
            CompareMode::Tokens if self.space_sensitive => differ(output, runs(output), runs(answer), same_token),
            CompareMode::Tokens => differ(output, tokens(output), tokens(answer), same_token),
            CompareMode::Lines => differ(output, trimmed_lines(output), trimmed_lines(answer), same_text),
            CompareMode::Exact => differ(output, lines(output), lines(answer), same_text),
            CompareMode::Contains => search::first_absent_line(output, answer, same_token),
            CompareMode::Regex => search::first_unmatched_pattern(output, answer, self.keeps_case()),
            // Any output without numbers would be right.
            CompareMode::Numbers if numbers(answer).next().is_none() && tokens(answer).next().is_some() => {
                Comparison { mode: CompareMode::Contains, ..*self }.first_difference(output, answer)
            }
            CompareMode::Numbers => {
                differ(output, numbers(output), numbers(answer), |given, wanted| self.same_number(given, wanted))
            }
        }
    }

    /// An answer that cannot be used is the problem's fault.
    pub(crate) fn check_answer(&self, answer: &[u8]) -> Result<(), String> {
        if self.mode == CompareMode::Regex { search::patterns(answer, true).map(drop) } else { Ok(()) }
    }

    /// Whether an output may hold more than the answer.
    pub(in crate::judge) fn searches(&self) -> bool {
        matches!(self.mode, CompareMode::Contains | CompareMode::Regex | CompareMode::Numbers)
    }

    fn keeps_case(&self) -> bool {
        self.case_sensitive.unwrap_or(!matches!(self.mode, CompareMode::Tokens | CompareMode::Contains))
    }

    fn same_text(&self, given: &[u8], wanted: &[u8]) -> bool {
        if self.keeps_case() { given == wanted } else { given.eq_ignore_ascii_case(wanted) }
    }

    fn is_close(&self, given: f64, wanted: f64) -> bool {
        let error = (given - wanted).abs();
        given == wanted
            || self.absolute_tolerance.is_some_and(|most| error <= most)
            || self.relative_tolerance.is_some_and(|most| wanted.is_finite() && error <= most * wanted.abs())
    }

    pub(super) fn same_number(&self, given: &[u8], wanted: &[u8]) -> bool {
        let is_close = number(given).zip(number(wanted)).is_some_and(|(given, wanted)| self.is_close(given, wanted));
        // Doubles cannot tell long integers apart.
        let same_digits = whole_digits(given).zip(whole_digits(wanted)).is_none_or(|(given, wanted)| given == wanted);
        is_close && (same_digits || self.has_tolerance())
    }
}

fn differ<'a>(
    output: &[u8],
    mut given: impl Iterator<Item = Piece<'a>>,
    mut wanted: impl Iterator<Item = Piece<'a>>,
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<String> {
    let line = |offset: usize| output[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
    loop {
        return Some(match (given.next(), wanted.next()) {
            (None, None) => return None,
            (Some((_, given)), Some((_, wanted))) if is_same(given, wanted) => continue,
            (Some((at, given)), Some((_, wanted))) => {
                const CONTEXT: usize = 30;
                let skipped = given.iter().zip(wanted).take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
                let shown =
                    |piece: &[u8]| format!("{}{}", if skipped > 0 { "..." } else { "" }, quoted(&piece[skipped..]));
                format!("line {}: expected {}, got {}", line(at), shown(wanted), shown(given))
            }
            (Some((at, given)), None) => format!("line {}: expected no more, got {}", line(at), quoted(given)),
            (None, Some((_, wanted))) if output.is_empty() => format!("expected {}, got no output", quoted(wanted)),
            (None, Some((_, wanted))) => format!("expected {}, but the output ended", quoted(wanted)),
        });
    }
}

/// C's `isspace`. Rust's own leaves out the vertical tab.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn with_offsets<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Piece<'a>> {
    pieces.scan(0, |end, piece| Some((std::mem::replace(end, *end + piece.len()), piece)))
}

/// The tokens, and the white space between them.
fn runs(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    with_offsets(text.chunk_by(|&left, &right| is_space(left) == is_space(right)))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    runs(text).filter(|(_, run)| !is_space(run[0]))
}

fn lines(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    with_offsets(text.lines_with_terminator())
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    lines(text.trim_ascii_end()).map(|(offset, line)| (offset, line.trim_ascii_end()))
}

/// Digits in a name, as in `x1`, are no number, and the dash in `3-4` is no sign.
fn numbers(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    static WORD_OR_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| byte_pattern(r"[A-Za-z_]\w*\.*|(?:\B-)?(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?|\.\.+"));
    WORD_OR_NUMBER.find_iter(text).map(|found| (found.start(), found.as_bytes())).filter(|(_, it)| number(it).is_some())
}

/// Decimal notation only: Rust would also read `nan` and `inf`.
pub(in crate::judge) fn number(token: &[u8]) -> Option<f64> {
    let is_decimal = token.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte));
    str::from_utf8(token).ok().filter(|_| is_decimal)?.parse().ok()
}

fn whole_digits(number: &[u8]) -> Option<&[u8]> {
    let digits = number.trim_start_with(|letter| letter == '-' || letter == '0');
    digits.iter().all(u8::is_ascii_digit).then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flagged(flags: &str) -> Comparison {
        Comparison::from_flags(&flags.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn the_default_checker_follows_its_flags() {
        let table = [
            ("", "yes\x0b 1\r\n", "YES\n1", true),
            ("", "1.0", "1", false),
            ("", "1 2", "1", false),
            ("case_sensitive", "yes", "YES", false),
            ("space_change_sensitive", "a  b\n", "a b\n", false),
            ("space_change_sensitive", "A b\n", "a b\n", true),
            ("float_absolute_tolerance 0.5", "1.5e0", "1", true),
            ("float_absolute_tolerance 0.5", "1001", "1000", false),
            ("float_relative_tolerance 0.01", "1001", "1000", true),
            ("float_relative_tolerance 0.01", "0.001", "0", false),
            ("float_tolerance 0.01", "0.001 1001", "0 1000", true),
            ("float_tolerance 9", "nan", "1", false),
            ("float_tolerance 9", "0x1", "1", false),
            ("float_tolerance 9", "1\0", "1", false),
            ("float_tolerance 9", "NAN", "nan", true),
            ("float_tolerance 9", "1", "1e999", false),
        ];
        for (flags, output, answer, is_right) in table {
            let difference = flagged(flags).first_difference(output.as_bytes(), answer.as_bytes());
            assert_eq!(difference.is_none(), is_right, "{flags}: {output:?} for {answer:?}");
        }
    }

    #[test]
    fn each_mode_ignores_only_its_own_differences() {
        let table = [
            (CompareMode::Lines, "a b \r\n\n", "a b", true),
            (CompareMode::Lines, "a\nb", "a b", false),
            (CompareMode::Lines, "A", "a", false),
            (CompareMode::Exact, "a \n", "a\n", false),
            (CompareMode::Numbers, "Enter num1: ...5 kg, so -2.50.", "5 -2.5", true),
            (CompareMode::Numbers, "3-4 is .5", "3 4 0.5", true),
            (CompareMode::Numbers, "x=-7", "7", false),
            (CompareMode::Numbers, "normal", "obese", false),
            (CompareMode::Contains, "Your BMI is 22.5.\nThat is: Normal  weight!", "22.5\nnormal weight", true),
            (CompareMode::Contains, "abnormal", "normal", false),
            (CompareMode::Contains, "15 or -5 or 5.5", "5", false),
            (CompareMode::Contains, "b a", "a\nb", false),
            (CompareMode::Regex, "sum = 12\r\nbye\n", "^sum ?= ?12$\n\nb.e", true),
            (CompareMode::Regex, "bye\nsum = 12", "sum\nbye", false),
            (CompareMode::Numbers, "12345678901234567891", "12345678901234567890", false),
        ];
        for (mode, output, answer, is_right) in table {
            let difference = Comparison { mode, ..flagged("") }.first_difference(output.as_bytes(), answer.as_bytes());
            assert_eq!(difference.is_none(), is_right, "{mode:?}: {output:?} for {answer:?}");
        }
    }

    #[test]
    fn a_difference_is_shown_where_it_is() {
        let difference =
            |output: &str, answer: &str| flagged("").first_difference(output.as_bytes(), answer.as_bytes());
        assert_eq!(difference("1\n2\n4\n", "1 2 3").unwrap(), r#"line 3: expected "3", got "4""#);
        let long = "x".repeat(500);
        assert!(difference(&format!("{long}a"), &format!("{long}b")).unwrap().ends_with("xxa\""));
    }
}
