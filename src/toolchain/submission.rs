//! What is handed in, and the form in which a compiler sees it.

use super::install::write_file;
use super::language::Language;
use super::{entry, python};
use crate::error::{Error, Result};
use crate::files::{Files, read_at_most};
use crate::text;
use crate::units::Bytes;
use std::path::{Path, PathBuf};

const MAX_SOURCES: Bytes = Bytes::mib(16);
const MAX_UNITS: usize = 256;

/// How hard the compiler optimizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// `-O0`
    None,
    /// `-O1`
    Basic,
    /// `-O2`
    #[default]
    Full,
    /// `-O3`
    Aggressive,
    /// `-Os`
    Size,
    /// `-Oz`
    MinimalSize,
}

impl Optimization {
    const ALL: [Self; 6] = [Self::None, Self::Basic, Self::Full, Self::Aggressive, Self::Size, Self::MinimalSize];

    pub(crate) fn flag(self) -> &'static str {
        ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"][self as usize]
    }
}

impl std::str::FromStr for Optimization {
    type Err = String;

    /// Takes `2`, `O2` or `-O2`.
    fn from_str(text: &str) -> Result<Self, String> {
        let level = text.trim_start_matches('-').trim_start_matches(['O', 'o']);
        Self::ALL.into_iter().find(|it| &it.flag()[2..] == level).ok_or_else(|| "expected 0, 1, 2, 3, s or z".into())
    }
}

/// The choices that a user has over the compiler.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileOptions {
    /// As for `-std=`, such as `c++17` or `gnu11`; or Rust's edition.
    pub standard: Option<String>,
    /// By default `-O2`.
    pub optimization: Optimization,
    /// Macros for C and C++, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Folders of pure-Python libraries, which become part of a Python program's module.
    pub python_path: Vec<PathBuf>,
}

impl CompileOptions {
    pub(super) fn without_standard(&self, language: Language) -> Result<()> {
        let refusal =
            |given| Err(Error::Input(format!("{given:?} is not a standard of {language}, which has only one")));
        self.standard.as_ref().map_or(Ok(()), refusal)
    }
}

/// A program in source form: at most 16 MiB, in at most 256 source files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Whose or which it is. This has no effect on the module.
    pub id: String,
    /// All that the compiler may read. In C and C++, every source file among them is compiled.
    pub files: Files,
    /// The main file, which is compiled as `language` whatever its name.
    pub entry: String,
    /// The language of the main file.
    pub language: Language,
    /// Flags for the compiler.
    pub options: CompileOptions,
}

/// A submission as the compiler sees it.
#[derive(Clone, Default)]
pub(super) struct Sources {
    pub files: Files,
    pub entry: String,
    pub warnings: Vec<String>,
    pub units: Vec<(String, Language)>,
    /// The fixed name of a lone source file, and the user's own.
    pub renamed: Option<(String, String)>,
}

impl Submission {
    /// A submission of one file. Without a `language`, the name's extension decides.
    pub fn from_source(name: &str, source: impl Into<Vec<u8>>, language: Option<Language>) -> Result<Self> {
        let mut files = Files::new();
        files.insert(name, source)?;
        Self::from_files(name, files, language)
    }

    /// Reads a source file, or a folder of sources and headers.
    pub fn from_path(path: impl AsRef<Path>, language: Option<Language>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        if !path.is_dir() {
            return Self::from_source(&name, read_at_most(path, MAX_SOURCES)?, language);
        }
        let mut files = Files::new();
        files.insert_visible(path)?;
        Self::from_files(&name, files, language)
    }

    /// Reads a folder that holds several programs, of which `entry` is the one to build.
    pub fn from_folder(folder: impl AsRef<Path>, entry: &str, language: Option<Language>) -> Result<Self> {
        let mut files = Files::new();
        files.insert_visible(folder.as_ref())?;
        Self::with_entry(&folder.as_ref().display().to_string(), files, entry, language)
    }

    /// A submission of any number of files. Several programs among them are an error.
    pub fn from_files(id: &str, files: Files, language: Option<Language>) -> Result<Self> {
        let language = language.map_or_else(|| Language::of_files(id, &files, None), Ok)?;
        let entry = entry::choose(id, &files, language)?.to_owned();
        Self::with_entry(id, files, &entry, Some(language))
    }

    /// A submission whose main file is `entry`. Other programs among the files are left out of the build.
    pub fn with_entry(id: &str, files: Files, entry: &str, language: Option<Language>) -> Result<Self> {
        let language = language.map_or_else(|| Language::of_files(id, &files, Some(entry)), Ok)?;
        Ok(Submission {
            id: id.to_owned(),
            files,
            entry: entry.to_owned(),
            language,
            options: CompileOptions::default(),
        })
    }

    pub(super) fn sources(&self) -> Result<Sources> {
        let mut sources = Sources::default();
        if self.files.get(&self.entry).is_none() {
            return Err(Error::Input(format!("{} has no file {}", self.id, self.entry)));
        }
        // The name reaches the module through `__FILE__` and line tables, so a lone file gets a fixed one.
        let fixed = format!("main.{}", self.language.extension());
        let is_lone = self.files.iter().count() == 1;
        for (own_name, content) in self.files.iter() {
            let name = if is_lone { &fixed } else { own_name };
            let mut content =
                if own_name == self.entry || is_code(name) { text::unmarked_bytes(content) } else { content.to_vec() };
            if self.needs_decoding(name, &content) {
                sources.warnings.push(format!("{name}: the file is not UTF-8, so some letters in it were replaced"));
                content = text::decode(&content).into_bytes();
            }
            sources.files.insert(name, content)?;
        }
        sources.entry = if is_lone { fixed.clone() } else { self.entry.clone() };
        let language_of = |name: &str| {
            let own = Language::of_file(name, sources.files.get(name).unwrap_or_default());
            let is_own = self.language.is_c_family() && (name != sources.entry || self.language == Language::Cpp);
            own.filter(|own| is_own && own.is_c_family()).unwrap_or(self.language)
        };
        let units = self.language.compiler().units(&sources.files, &sources.entry);
        sources.units = units.into_iter().map(|name| (name.to_owned(), language_of(name))).collect();
        if sources.files.size() > MAX_SOURCES || sources.units.len() > MAX_UNITS {
            return Err(Error::Input(format!("{} is past the limit of {MAX_SOURCES} or {MAX_UNITS} sources", self.id)));
        }
        sources.renamed = is_lone.then(|| (fixed, self.entry.clone()));
        Ok(sources)
    }

    /// clang takes any bytes in a comment. The other compilers would reject the file.
    fn needs_decoding(&self, name: &str, content: &[u8]) -> bool {
        let is_source = !self.language.is_c_family() && Language::of_file(name, content) == Some(self.language);
        let is_declared = || self.language == Language::Python && python::declares_encoding(content);
        is_source && str::from_utf8(content).is_err() && !is_declared()
    }
}

pub(crate) fn is_code(name: &str) -> bool {
    is_header(name) || Language::of_file(name, &[]).is_some()
}

pub(super) fn is_header(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "tpp"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Sources {
    pub(super) fn lone(language: Language, source: &str) -> Result<Self> {
        Submission::from_source("check", source, Some(language))?.sources()
    }

    /// Writes the files into a new folder in `work`.
    pub(super) fn write_in(&self, work: &Path) -> Result<PathBuf> {
        let folder = work.join("source");
        self.files.iter().try_for_each(|(name, content)| write_file(&folder.join(name), content))?;
        Ok(folder)
    }

    /// The language whose libraries the whole needs.
    pub(super) fn language(&self) -> Language {
        self.units.iter().map(|(_, language)| *language).max().unwrap_or(Language::C)
    }

    /// Puts the user's file name wherever a message gives a place in the file.
    pub(super) fn in_users_names(&self, text: &str) -> String {
        match &self.renamed {
            Some((fixed, own)) => text.replace(&format!("{fixed}:"), &format!("{own}:")),
            None => text.to_owned(),
        }
    }
}
