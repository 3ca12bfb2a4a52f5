//! What can be asked of any language, and how files tell which they are in.

use super::Language;
use super::compiler::{Addition, Facts};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::text::printable;
use std::collections::BTreeSet;
use std::path::Path;

impl Language {
    pub(crate) fn facts(self) -> &'static Facts {
        self.compiler().facts()
    }

    pub(crate) fn additions() -> impl Iterator<Item = (Language, &'static Addition)> {
        Self::ALL.iter().flat_map(|&language| language.facts().additions.iter().map(move |it| (language, it)))
    }

    /// The name in reports and on the command line.
    pub fn name(self) -> &'static str {
        self.facts().names[0]
    }

    pub(crate) fn extension(self) -> &'static str {
        self.facts().extensions[0]
    }

    /// Whether its programs are run by an interpreter, and so get a time limit of their own.
    pub fn is_interpreted(self) -> bool {
        self.facts().is_interpreted
    }

    /// Whether files in `other` can be part of a program in this language.
    pub(crate) fn absorbs(self, other: Language) -> bool {
        self.facts().absorbs.contains(&other)
    }

    /// Whether `standard` has the form of one of this language's standards.
    #[cfg(feature = "cli")]
    pub(crate) fn is_named_by(self, standard: &str) -> bool {
        self.compiler().is_named_by(standard)
    }

    /// The language of a source file.
    pub(crate) fn of_file(name: &str, content: &[u8]) -> Option<Language> {
        let extension = Path::new(name).extension()?.to_str()?;
        Self::ALL.iter().copied().find(|language| language.compiler().claims(extension, content))
    }

    /// The files that are in this language.
    pub(super) fn files(self, files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
        files.iter().filter(move |(name, content)| Self::of_file(name, content) == Some(self))
    }

    /// C files beside C++ ones are part of a C++ program. Among other mixtures, `entry` or the name `main` decides.
    pub(crate) fn of_files(id: &str, files: &Files, entry: Option<&str>) -> Result<Language> {
        let languages_of = |wanted: &dyn Fn(&Path) -> bool| -> BTreeSet<_> {
            let files = files.iter().filter(|(name, _)| wanted(Path::new(name)));
            files.filter_map(|(name, content)| Self::of_file(name, content)).collect()
        };
        let all = languages_of(&|_| true);
        let widened = |language: Self| all.iter().copied().find(|wider| wider.absorbs(language)).unwrap_or(language);
        let chosen = languages_of(&|name| entry.is_some_and(|entry| name.ends_with(entry)));
        let main = languages_of(&|name| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")));
        for candidates in [&chosen, &all, &main] {
            let mut candidates: BTreeSet<_> = candidates.iter().copied().map(widened).collect();
            if let (Some(only), true) = (candidates.pop_first(), candidates.is_empty()) {
                return Ok(only);
            }
        }
        if all.is_empty() {
            return Err(Self::unknown(id, files));
        }
        let id = printable(id);
        let names = names(all);
        Err(Error::Input(format!("{id} has sources in several languages ({names}): choose with --entry or --language")))
    }

    pub(super) fn unknown(id: &str, files: &Files) -> Error {
        let objection = |content| Self::ALL.iter().find_map(|language| language.compiler().objection_to(content));
        if let Some(objection) = files.iter().find_map(|(_, content)| objection(content)) {
            return Error::Input(format!("{} {objection}", printable(id)));
        }
        let others: Vec<_> = files.iter().map(|(name, _)| name).filter(|name| !id.ends_with(name)).collect();
        let found = if others.is_empty() { String::new() } else { format!("; it has {}", others.join(", ")) };
        let known = names(Self::ALL.iter().copied());
        Error::Input(printable(&format!("{id} has no source in a known language ({known}){found}")))
    }
}

fn names(languages: impl IntoIterator<Item = Language>) -> String {
    languages.into_iter().map(Language::name).collect::<Vec<_>>().join(", ")
}

impl std::fmt::Display for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for Language {
    type Err = String;

    /// Takes a language's name or any of its extensions.
    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.to_ascii_lowercase();
        let is_it = |facts: &Facts| facts.names.iter().chain(facts.extensions).any(|known| *known == name);
        let found = Self::ALL.iter().copied().find(|language| is_it(language.facts()));
        found.ok_or_else(|| format!("the languages are: {}", names(Self::ALL.iter().copied())))
    }
}
