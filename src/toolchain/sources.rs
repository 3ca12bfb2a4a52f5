//! A submission in the form in which a compiler sees it.

use super::Language;
use super::install::write_file;
use crate::model::error::Result;
use crate::model::files::Files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each becomes an argument of the compiler.
const MOST_FOLDERS: usize = 1000;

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

pub(crate) fn is_code(name: &str) -> bool {
    is_header(name) || Language::of_file(name, &[]).is_some()
}

pub(crate) fn is_header(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "tpp"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Sources {
    /// Writes the files into a new folder in `work`.
    pub(super) fn write_in(&self, work: &Path) -> Result<PathBuf> {
        let folder = work.join("source");
        self.files.iter().try_for_each(|(name, content)| write_file(&folder.join(name), content))?;
        Ok(folder)
    }

    /// The folders with headers, as a project's own build would have them searched.
    pub(super) fn header_folders(&self) -> BTreeSet<&str> {
        let headers = self.files.iter().map(|(name, _)| name).filter(|name| is_header(name));
        headers.flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end])).take(MOST_FOLDERS).collect()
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
