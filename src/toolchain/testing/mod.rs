//! Unit tests, and calls of single functions: what a language offers for them.
//!
//! Tests are found in their text, so a problem has the same cases whatever is submitted. A harness is then built
//! together with the tests and the submission. Each of its runs is one test, and leaves an [`outcome`].

pub(super) mod names;
mod outcome;
pub(super) mod tokens;

pub(crate) use names::is_named_as_tests;
pub(crate) use outcome::{TOKEN_FILE, TestOutcome, TestStatus};

use super::Language;
use super::options::CompileOptions;
use crate::model::error::Result;
use crate::model::files::Files;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnitTest {
    pub file: String,
    /// As its framework knows it. The cases of one parameterized test share it.
    pub name: String,
    /// Which of its parameterized test's cases it is, and of how many.
    pub share: (usize, usize),
    /// What the harness needs besides, to find it.
    pub address: Vec<String>,
    pub is_disabled: bool,
    pub is_hidden: bool,
    pub points: Option<f64>,
}

impl UnitTest {
    pub(super) fn new(file: &str, name: impl Into<String>) -> Self {
        let name = name.into();
        let address = vec![name.clone()];
        UnitTest { file: file.into(), name, share: (0, 1), address, is_disabled: false, is_hidden: false, points: None }
    }

    /// A test has a case for each set of parameters that can be counted in its text.
    pub(super) fn in_shares(self, count: usize) -> impl Iterator<Item = UnitTest> {
        const MOST_SHARES: usize = 1000;
        let count = count.clamp(1, MOST_SHARES);
        (0..count).map(move |index| UnitTest { share: (index, count), ..self.clone() })
    }

    /// The arguments with which the harness runs it.
    pub(crate) fn args(&self) -> Vec<String> {
        let share = [self.share.0, self.share.1].map(|number| number.to_string());
        [self.file.clone()].into_iter().chain(self.address.clone()).chain(share).collect()
    }
}

#[derive(Default)]
pub(crate) struct FoundTests {
    pub tests: Vec<UnitTest>,
    /// What looks like a test, and was passed over.
    pub notes: Vec<String>,
}

/// The sources of a program with a harness.
pub(crate) struct Harnessed {
    pub files: Files,
    pub entry: String,
    pub args: Vec<String>,
}

/// A language's test frameworks.
pub(crate) trait Frameworks: Sync {
    /// Whether a file is a copy of a framework, whose place the harness takes.
    fn is_framework(&self, _name: &str) -> bool {
        false
    }

    /// `files` are those that are named as tests are. A kind of test that cannot be run is an error.
    fn find(&self, files: &Files, options: &CompileOptions) -> Result<FoundTests>;

    /// `teachers` has the files of `tests`, and all that they need. `own` is the submission.
    fn with_tests(&self, teachers: &Files, tests: &[UnitTest], own: &Files) -> Result<Harnessed>;
}

/// A function that a source defines.
pub(crate) struct Definition {
    pub name: String,
    pub line: usize,
}

impl Language {
    pub(crate) fn frameworks(self) -> Option<&'static dyn Frameworks> {
        self.compiler().frameworks()
    }

    pub(crate) fn definitions(self, source: &[u8]) -> Vec<Definition> {
        self.compiler().definitions(&String::from_utf8_lossy(source))
    }

    /// A program that calls `function` of `own` on the JSON array that it reads. The inner error says why there is
    /// none.
    pub(crate) fn with_call(self, function: &str, own: &Files, entry: &str) -> Result<Result<Harnessed, String>> {
        self.compiler().with_call(function, own, entry)
    }
}
