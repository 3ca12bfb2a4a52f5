//! What the name of a file says.

use crate::model::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

static TESTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i:^tests?(?:[_-]|\d*$)|[_-](?:unit)?tests?$)|^Test\p{Lu}|[\p{L}\d]Tests?$"));
/// What browsers, file managers and learning platforms add to the name of a second copy.
static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?: ?\(\d+\)|(?: -)? copy(?: \d+)?|[ -]\d{1,2})+$"));

pub(in crate::toolchain) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(in crate::toolchain) fn stem_and_extension(path: &str) -> (&str, &str) {
    base_name(path).rsplit_once('.').unwrap_or((base_name(path), ""))
}

pub(crate) fn is_named_as_tests(path: &str) -> bool {
    TESTS.is_match(stem_and_extension(path).0)
}

/// Whether a file was meant to have the stem `wanted`, as `Stats (1).py` was meant to be `stats.py`.
pub(in crate::toolchain) fn is_meant_as(path: &str, wanted: &str) -> bool {
    let plain = |stem: &str| stem.to_lowercase().replace(['-', ' '], "_");
    let (stem, _) = stem_and_extension(path);
    [stem, &COPY_MARK.replace(stem, "")].iter().any(|it| plain(it) == plain(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_copies_are_told_by_their_names() {
        let tests = ["test_a.py", "a/b_test.cpp", "tests.py", "BankTest.java", "TestBank.java", "list-tests.c"];
        assert!(tests.into_iter().all(is_named_as_tests));
        assert!(!["contest.py", "latest.c", "testlib.h", "test/a.py"].into_iter().any(is_named_as_tests));
        let copies = ["Stats (1).py", "src/stats.py", "stats - Copy.py", "stats-2.py", "STATS copy 2.py"];
        assert!(copies.into_iter().all(|path| is_meant_as(path, "stats")));
        assert!(!is_meant_as("stats2.py", "stats"));
    }
}
