//! A program in source form, and how it is made ready for its compiler.

use super::options::CompileOptions;
use super::sources::{Sources, is_code};
use super::{Language, entry};
use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::model::files::{Files, read_at_most};
use crate::model::text;
use crate::model::units::Bytes;
use std::path::Path;

const MAX_SOURCES: Bytes = Bytes::mib(16);
const MAX_UNITS: usize = 256;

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

    /// A digest of all that decides the program. There is none if that includes folders of the host, which may change.
    pub(super) fn fingerprint(&self) -> Option<String> {
        let choices = format!("{:?}", (self.language, &self.entry, &self.options));
        let files = self.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        self.options.python_path.is_empty().then(|| fingerprint([choices.as_bytes()].into_iter().chain(files)))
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
        let compiler = self.language.compiler();
        let is_lone = self.files.iter().count() == 1 && !compiler.needs_own_name(&self.files, &self.entry);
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
            let is_taken =
                |own: &Language| self.language.absorbs(*own) || (name != sources.entry && own.absorbs(self.language));
            own.filter(is_taken).unwrap_or(self.language)
        };
        let mut units = compiler.units(&sources.files, &sources.entry);
        if let Some(linked) =
            self.options.linked.as_ref().filter(|_| matches!(self.language, Language::C | Language::Cpp))
        {
            units.retain(|name| *name == sources.entry || linked.iter().any(|other| other == name));
        }
        sources.units = units.into_iter().map(|name| (name.to_owned(), language_of(name))).collect();
        if sources.files.size() > MAX_SOURCES || sources.units.len() > MAX_UNITS {
            return Err(Error::Input(format!("{} is past the limit of {MAX_SOURCES} or {MAX_UNITS} sources", self.id)));
        }
        sources.renamed = is_lone.then(|| (fixed, self.entry.clone()));
        Ok(sources)
    }

    fn needs_decoding(&self, name: &str, content: &[u8]) -> bool {
        Language::of_file(name, content) == Some(self.language)
            && str::from_utf8(content).is_err()
            && !self.language.compiler().reads_other_encoding(content)
    }
}

impl Sources {
    pub(super) fn lone(language: Language, source: &str) -> Result<Self> {
        Submission::from_source("check", source, Some(language))?.sources()
    }
}
