//! The list of allowed compiler options. They become fields of the job, and never reach a command line as given.

use crate::job::JobDocument;
use crate::model::amount::Amount;
use crate::model::text::printable;
use crate::toolchain::{Language, Optimization};

/// These change nothing that a program can see.
const IDLE: [&str; 12] = [
    "-g",
    "-s",
    "-w",
    "-lm",
    "-lstdc++",
    "-pipe",
    "-static",
    "-pedantic",
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Wshadow",
];

pub(super) fn apply(words: Vec<String>, language: Option<Language>, job: &mut JobDocument) -> Result<(), String> {
    let is_c = matches!(language, Some(Language::C | Language::Cpp));
    let is_rust = language == Some(Language::Rust);
    let mut words = words.into_iter();
    while let Some(mut word) = words.next() {
        if ["-D", "-C", "--edition"].contains(&word.as_str()) {
            word += if word == "--edition" { "=" } else { "" };
            word.extend(words.next());
        }
        let after = |prefix: &str, applies: bool| word.strip_prefix(prefix).filter(|_| applies).map(str::to_owned);
        let level = after("-O", is_c || is_rust).or(after("-Copt-level=", is_rust));
        let level = level.map(|level| if level.is_empty() { if is_c { "1" } else { "3" }.into() } else { level });
        if let Some(level) = level.filter(|level| level.parse::<Optimization>().is_ok()) {
            job.opt = Some(Amount::Text(level));
        } else if let Some(standard) = after("-std=", is_c).or(after("--std=", is_c)).or(after("--edition=", is_rust)) {
            job.std = Some(standard);
        } else if let Some(definition) = after("-D", is_c) {
            job.define.push(definition);
        } else if !(is_c && (IDLE.contains(&word.as_str()) || word.starts_with("-Wno-"))) {
            return Err(format!("{} is not among the options allowed for this language", printable(&word)));
        }
    }
    Ok(())
}
