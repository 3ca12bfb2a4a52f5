//! The languages that can be compiled, and how a file's name tells which it is in.

use super::compiler::Compiler;
use super::{clang, go, javascript, python, rust};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::text::printable;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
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
    /// Python 3, on CPython.
    Python,
    /// Rust, by default of the 2021 edition.
    Rust,
    /// Go.
    Go,
    /// JavaScript, on QuickJS.
    JavaScript,
}

struct Row {
    /// Its own name first, then what other judges call it.
    names: &'static [&'static str],
    extensions: &'static [&'static str],
    compiler: &'static dyn Compiler,
}

impl Language {
    /// Every language.
    pub const ALL: &[Language] = &[Self::C, Self::Cpp, Self::Python, Self::Rust, Self::Go, Self::JavaScript];

    fn row(self) -> Row {
        let row = |names, extensions, compiler| Row { names, extensions, compiler };
        match self {
            Self::C => row(&["c"], &["c"], &clang::Clang(Self::C) as &dyn Compiler),
            Self::Cpp => row(&["cpp"], &["cpp", "cc", "cxx", "c++"], &clang::Clang(Self::Cpp)),
            Self::Python => row(&["python", "python3", "pypy3"], &["py", "py3"], &python::Python),
            Self::Rust => row(&["rust"], &["rs"], &rust::Rust),
            Self::Go => row(&["go", "golang"], &["go"], &go::Go),
            Self::JavaScript => row(&["javascript", "nodejs"], &["js", "mjs", "cjs"], &javascript::JavaScript),
        }
    }

    /// The name in reports and on the command line.
    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    pub(crate) fn extension(self) -> &'static str {
        self.row().extensions[0]
    }

    pub(super) fn compiler(self) -> &'static dyn Compiler {
        self.row().compiler
    }

    /// Whether its programs are run by an interpreter, and so get a time limit of their own.
    pub fn is_interpreted(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    /// C and C++ files can be parts of one program.
    pub(super) fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// The language of a source file, by its extension in any case.
    pub(crate) fn of_file(name: &str, content: &[u8]) -> Option<Language> {
        let extension = Path::new(name).extension()?.to_str()?;
        // `.C` means C++ to a Unix compiler, but is also how Windows users shout `.c`.
        if extension == "C" && clang::looks_like_cpp(content) {
            return Some(Self::Cpp);
        }
        let extension = extension.to_ascii_lowercase();
        let language = Self::ALL.iter().copied().find(|it| it.row().extensions.contains(&extension.as_str()))?;
        (language != Self::Python || !python::asks_for_version_2(content)).then_some(language)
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
        let widened =
            |language: Self| if language == Self::C && all.contains(&Self::Cpp) { Self::Cpp } else { language };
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
        let (id, names) = (printable(id), names(all));
        Err(Error::Input(format!("{id} has sources in several languages ({names}): choose with --entry or --language")))
    }

    pub(super) fn unknown(id: &str, files: &Files) -> Error {
        if files.iter().any(|(_, content)| python::asks_for_version_2(content)) {
            return Error::Input(format!("{} asks for Python 2, and only Python 3 is offered", printable(id)));
        }
        let others: Vec<_> = files.iter().map(|(name, _)| name).filter(|name| !id.ends_with(name)).collect();
        let found = if others.is_empty() { String::new() } else { format!("; it has {}", others.join(", ")) };
        let known = names(Self::ALL.iter().copied());
        Error::Input(printable(&format!("{id} has no source in a known language ({known}){found}")))
    }

    /// Puts code around a source. Where the language has a way to, the source keeps its line numbers.
    pub(crate) fn surround(self, before: &[u8], source: &[u8], after: &[u8]) -> Vec<u8> {
        let (first, second): (&[u8], &[u8]) = match self {
            Self::C | Self::Cpp => (b"\n#line 1\n", b"\n#line 1 \"(after the submission)\"\n"),
            _ if before.is_empty() || before.ends_with(b"\n") => (b"", b"\n"),
            _ => (b"\n", b"\n"),
        };
        [before, first, source, second, after].concat()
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
        let is_it = |row: Row| row.names.iter().chain(row.extensions).any(|known| *known == name);
        let found = Self::ALL.iter().copied().find(|language| is_it(language.row()));
        found.ok_or_else(|| format!("the languages are: {}", names(Self::ALL.iter().copied())))
    }
}
