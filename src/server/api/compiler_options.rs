//! The list of allowed compiler options. They become fields of the job, and never reach a command line as given.

use crate::job::JobDocument;
use crate::model::amount::Amount;
use crate::model::pattern::pattern;
use crate::model::text::printable;
use crate::toolchain::{CompileOptions, Language, Optimization, Toolchain};
use regex::Regex;
use std::sync::LazyLock;

/// These change nothing that a program can see. Clang warns of other things than GCC, so `-Werror` is among them: it
/// would reject programs that are right. `-Wl,` and its like have a comma.
static IDLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\A-(g[0-3]?|s|w|lm|lstdc[+][+]|l?pthread|pipe|static|pedantic(-errors)?|W[a-z0-9+=-]*|fdiagnostics-[a-z=-]+|x ?c([+][+])?)\z",
    )
});

pub(super) fn apply(words: Vec<String>, language: Option<Language>, job: &mut JobDocument) -> Result<(), String> {
    let is_c = matches!(language, Some(Language::C | Language::Cpp));
    let is_rust = language == Some(Language::Rust);
    let mut words = words.into_iter();
    while let Some(mut word) = words.next() {
        if ["-D", "-C", "-x", "--edition"].contains(&word.as_str()) {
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
        } else if is_c && !word.starts_with('-') && job.files.contains_key(&word) {
            job.link.get_or_insert_default().push(word);
        } else if !(is_c && IDLE.is_match(&word)) {
            return Err(format!("{} is not among the options allowed for this language", printable(&word)));
        }
    }
    let chosen = CompileOptions { standard: job.std.clone(), defines: job.define.clone(), ..CompileOptions::default() };
    let is_changed = chosen.standard.is_some() || !chosen.defines.is_empty();
    language
        .filter(|_| is_changed)
        .map_or(Ok(()), |it| Toolchain::check_options(it, &chosen))
        .map_err(|error| error.to_string())
}
