//! Regular expressions that are written in the source, and so cannot be invalid.

pub(crate) fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("a valid pattern")
}

/// For sources, which need not be UTF-8. Classes such as `\w` are those of ASCII, and `.` matches any byte.
pub(crate) fn byte_pattern(text: &str) -> regex::bytes::Regex {
    regex::bytes::RegexBuilder::new(text).unicode(false).build().expect("a valid pattern")
}
