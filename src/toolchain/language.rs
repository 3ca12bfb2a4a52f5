//! The languages that can be compiled, and how a file's name tells which it is in.

use crate::error::{Error, Result};
use crate::files::Files;
use crate::text::printable;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A language that fuelgauge compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// C, by default gnu17.
    C,
    /// C++, by default gnu++20.
    Cpp,
}

impl Language {
    /// Every language.
    pub const ALL: &[Language] = &[Language::C, Language::Cpp];

    /// The name in reports and on the command line.
    pub fn name(self) -> &'static str {
        self.extensions()[0]
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Language::C => &["c"],
            Language::Cpp => &["cpp", "cc", "cxx", "c++"],
        }
    }

    /// The language of a source file, by its extension in any case.
    pub(crate) fn of_file(name: &str, content: &[u8]) -> Option<Language> {
        let extension = Path::new(name).extension()?.to_str()?;
        // `.C` means C++ to a Unix compiler, but is also how Windows users shout `.c`.
        let cpp_signs = || regex::bytes::Regex::new(r"#\s*include\s*<(\w+|bits/.*)>|\bstd::").expect("a valid pattern");
        if extension == "C" && cpp_signs().is_match(content) {
            return Some(Language::Cpp);
        }
        extension.parse().ok()
    }

    /// C files beside C++ ones are part of a C++ program.
    pub(crate) fn of_files(id: &str, files: &Files) -> Result<Language> {
        let languages = files.iter().filter_map(|(name, content)| Language::of_file(name, content));
        languages.max().ok_or_else(|| Language::unknown(id, files))
    }

    pub(super) fn unknown(id: &str, files: &Files) -> Error {
        let known: Vec<_> = Language::ALL.iter().map(|language| language.name()).collect();
        let others: Vec<_> = files.iter().map(|(name, _)| name).filter(|name| !id.ends_with(name)).collect();
        let found = if others.is_empty() { String::new() } else { format!("; it has {}", others.join(", ")) };
        Error::Input(printable(&format!("{id} has no source in a known language ({}){found}", known.join(", "))))
    }

    /// Whether its programs are run by an interpreter, and so get a time limit of their own.
    pub fn is_interpreted(self) -> bool {
        false
    }

    /// Puts code around a source. Where the language has a way to, the source keeps its line numbers.
    pub(crate) fn surround(self, before: &[u8], source: &[u8], after: &[u8]) -> Vec<u8> {
        [before, b"\n#line 1\n", source, b"\n#line 1 \"(after the submission)\"\n", after].concat()
    }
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
        Self::ALL.iter().copied().find(|language| language.extensions().contains(&name.as_str())).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|language| language.name()).collect();
            format!("the languages are: {}", names.join(", "))
        })
    }
}
