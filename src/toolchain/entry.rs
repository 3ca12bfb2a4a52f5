//! Which of a submission's files is the main one.

use super::clang;
use super::language::Language;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::text::printable;
use std::path::Path;

/// The sources that no other one includes.
pub(super) fn units(files: &Files) -> Vec<(&str, Language)> {
    let all: Vec<_> =
        files.iter().filter_map(|(name, content)| Some((name, Language::of_file(name, content)?))).collect();
    let included = clang::included_names(files);
    let is_free = |(unit, _): &(&str, Language)| !included.iter().any(|name| Path::new(unit).ends_with(name));
    let free: Vec<_> = all.iter().copied().filter(is_free).collect();
    if free.is_empty() { all } else { free }
}

pub(super) fn has_main(files: &Files, name: &str) -> bool {
    files.get(name).is_some_and(clang::defines_main)
}

/// Of several programs, none is guessed at.
pub(super) fn choose<'a>(id: &str, files: &'a Files) -> Result<&'a str> {
    if let [(lone, _)] = files.iter().collect::<Vec<_>>()[..] {
        return Ok(lone);
    }
    let units = units(files);
    let mains: Vec<_> = units.iter().map(|(name, _)| *name).filter(|name| has_main(files, name)).collect();
    match mains[..] {
        [] => units.first().map(|(name, _)| *name).ok_or_else(|| Language::unknown(id, files)),
        [only] => Ok(only),
        _ => Err(Error::Input(format!(
            "{} has {} programs ({}): choose one with --entry",
            printable(id),
            mains.len(),
            printable(&mains.join(", "))
        ))),
    }
}
