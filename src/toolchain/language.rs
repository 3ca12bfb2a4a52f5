//! The languages that can be compiled, and how a file's name tells which it is in.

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
