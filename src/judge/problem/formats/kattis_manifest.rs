//! What a Kattis package's `problem.yaml` means for its other files.

use crate::judge::handin::MAX_SOURCE;
use crate::judge::package::{Blob, Package};
use crate::toolchain::{Language, is_code};
use bstr::ByteSlice;
use serde_json::{Map, Value};

/// The names that the file of a group's settings has had, the newer first.
pub(super) const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// What `problem.yaml` says that the other files are read by.
pub(super) struct Manifest {
    pub is_legacy: bool,
    pub checker_gives_scores: bool,
    pub has_own_checker: bool,
    pub checker_flags: Vec<String>,
    /// The first form of the format had the rules of `data/testdata.yaml` here.
    pub root_rules: Map<String, Value>,
    /// Each `{{name}}`, and what takes its place.
    pub constants: Vec<(String, String)>,
}

impl Manifest {
    pub(super) fn fill_in(&self, text: Vec<u8>) -> Vec<u8> {
        self.constants.iter().fold(text, |text, (mark, value)| text.replace(mark, value))
    }

    pub(super) fn with_constants(&self, files: Package) -> Package {
        let filled = |name: &str, blob: &Blob| match (!self.constants.is_empty()
            && (is_code(name) || name.ends_with(".ctd") || name.ends_with(".md")))
        .then(|| blob.read(MAX_SOURCE))
        {
            Some(Ok(text)) => Blob::in_memory(self.fill_in(text)),
            _ => blob.clone(),
        };
        files.iter().map(|(name, blob)| (name.to_owned(), filled(name, blob))).collect()
    }
}

/// From a code in the format's table of languages.
pub(super) fn language(code: &str) -> Option<Language> {
    code.trim().to_lowercase().trim_end_matches("gmp").trim_end_matches("numpy").parse().ok()
}
