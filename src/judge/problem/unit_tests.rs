//! The unit tests in a problem's folder.

use crate::judge::handin::MAX_SOURCE;
use crate::judge::package::{Package, base_name};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::unmarked_bytes;
use crate::model::units::Bytes;
use crate::toolchain::{CompileOptions, Language, UnitTest, is_code, is_header, is_named_as_tests};
use regex::Regex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

const MOST_TESTS: usize = 10_000;
/// A larger file is not copied into the folder of each test.
const MAX_DATA_FILE: Bytes = Bytes::mib(4);
/// These are for people and build tools.
const NOT_DATA: &[&str] = &["md", "pdf", "docx", "bat", "gradle", "kts", "toml"];

/// A file in a folder of tests, or one such as `test_utils.py`. One such as `primality_test.py` may be a solution.
static HELPER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[/_-])tests?[/_-]|(?:^|/)conftest\.py$"));
static FRAMEWORK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:unittest|pytest|junit|assertj|unity|gtest|catch2|doctest)\b"));

pub(in crate::judge) struct Suite {
    pub language: Language,
    /// The tests, their helpers and their data.
    pub files: Files,
    /// All that were found, whether or not they have a case.
    pub tests: Vec<UnitTest>,
}

impl Suite {
    /// `None` if there are no tests. `options` gives what a language is compiled with.
    pub(super) fn read(
        package: &Package,
        options: impl Fn(Language) -> CompileOptions,
        notes: &mut Vec<String>,
    ) -> Result<Option<Suite>> {
        let mut candidates = BTreeMap::<Language, Files>::new();
        for (name, blob) in package.iter().filter(|(name, _)| is_named_as_tests(name)) {
            let Some(language) = Language::of_file(name, &[]).filter(|it| it.frameworks().is_some()) else { continue };
            candidates.entry(language).or_default().insert(name, unmarked_bytes(&blob.read(MAX_SOURCE)?))?;
        }
        let mut language: Option<Language> = None;
        let mut tests = Vec::new();
        for (own, files) in candidates {
            let found = own.frameworks().map(|it| it.find(&files, &options(own))).transpose()?.unwrap_or_default();
            if found.tests.is_empty() {
                continue;
            }
            if let Some(other) = language.replace(own).filter(|&other| !own.absorbs(other)) {
                return Err(Error::Input(format!("there are tests in {other} and in {own}: make a problem for each")));
            }
            tests.extend(found.tests);
            notes.extend(found.notes);
        }
        if tests.len() > MOST_TESTS {
            return Err(Error::Input(format!("there are more unit tests than the limit of {MOST_TESTS}")));
        }
        language
            .map(|language| Ok(Suite { language, files: files_for(package, language, &tests, notes)?, tests }))
            .transpose()
    }
}

/// A source beside the tests may be the teacher's own solution, which would pass them for everyone. So only what is
/// plainly a part of the tests is built with them.
fn files_for(package: &Package, language: Language, tests: &[UnitTest], notes: &mut Vec<String>) -> Result<Files> {
    let mut files = Files::new();
    for (name, blob) in
        package.iter().filter(|(name, _)| !language.frameworks().is_some_and(|it| it.is_framework(name)))
    {
        let extension = Path::new(name).extension().unwrap_or_default();
        let is_of_language = Language::of_file(name, &[]).is_some_and(|own| own == language || language.absorbs(own));
        let is_of_tests = || {
            let has_tests = tests.iter().any(|test| test.file == name);
            has_tests
                || extension == "jar"
                || HELPER.is_match(name)
                || (is_named_as_tests(name) && blob.text().is_ok_and(|it| FRAMEWORK.is_match(&it)))
        };
        if is_header(name) || (is_of_language && is_of_tests()) {
            files.insert(name, unmarked_bytes(&blob.read(MAX_SOURCE)?))?;
        } else if is_of_language && base_name(name) != "__init__.py" {
            notes.push(format!(
                "{name} was taken for a solution and left out; `include` would have it built with the tests"
            ));
        } else if !is_code(name) && !NOT_DATA.iter().any(|it| extension == *it) {
            match blob.read(MAX_DATA_FILE) {
                Ok(content) => files.insert(name, content)?,
                Err(cause) => notes.push(format!("the tests cannot open {name}: {cause}")),
            }
        }
    }
    Ok(files)
}

/// Such as `test_stats/TestMean.test_empty`, or `test_stats/test_mean[2]` for a set of parameters.
pub(super) fn case_name(test: &UnitTest) -> String {
    let file = test.file.trim_start_matches("src/test/java/");
    let file = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    // Java names a class after its file.
    let name = test.name.strip_prefix(&format!("{}.", base_name(file))).unwrap_or(&test.name);
    let (index, count) = test.share;
    if count > 1 { format!("{file}/{name}[{}]", index + 1) } else { format!("{file}/{name}") }
}

/// Whether a folder or a file on this path is called `hidden` or `secret`, alone or with other words.
pub(in crate::judge) fn is_named_as_hidden(path: &str) -> bool {
    let is_it = |word: &str| ["hidden", "secret"].iter().any(|it| word.eq_ignore_ascii_case(it));
    path.split(['/', '_', '-', '.'])
        .any(|word| is_it(word) || is_it(word.trim_end_matches("Tests").trim_end_matches("Test")))
        || base_name(path).contains("HiddenTest")
}
