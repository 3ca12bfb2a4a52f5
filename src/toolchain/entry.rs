//! Which of a submission's files is the main one.

use super::Language;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::text::printable;
use std::path::Path;

/// Of several programs, none is guessed at.
pub(super) fn choose<'a>(id: &str, files: &'a Files, language: Language) -> Result<&'a str> {
    if let [(lone, _)] = files.iter().collect::<Vec<_>>()[..] {
        return Ok(lone);
    }
    match language.compiler().programs(files)[..] {
        // The compiler then says what is missing.
        [] => language.files(files).next().map(|(name, _)| name).ok_or_else(|| Language::unknown(id, files)),
        [only] => Ok(only),
        ref several => Err(Error::Input(format!(
            "{} has {} programs ({}): choose one with --entry",
            printable(id),
            several.len(),
            printable(&several.join(", "))
        ))),
    }
}

/// For languages in which any file can be run: what is named `main`, or else what no other file imports.
pub(super) fn scripts<'a>(all: Vec<&'a str>, imported: &[&str]) -> Vec<&'a str> {
    let is_main = |name: &&str| {
        Path::new(name).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    let free: Vec<_> = all.into_iter().filter(|name| !imported.contains(name)).collect();
    if free.iter().any(is_main) { free.into_iter().filter(is_main).collect() } else { free }
}
