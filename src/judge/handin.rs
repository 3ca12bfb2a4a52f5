//! What someone handed in.

use super::package::{Blob, Package, strip_extension};
use crate::model::error::{During, Error, Result};
use crate::model::files::Files;
use crate::model::units::Bytes;
use crate::toolchain::{Language, is_code};
use std::path::Path;

pub(super) const MAX_SOURCE: Bytes = Bytes::mib(16);
/// Other files may be a program's data, but a large one is a report or an executable.
const MAX_OTHER_FILE: Bytes = Bytes::mib(1);
const MAX_OTHER_FILES: Bytes = Bytes::mib(8);
const MAX_INNER_ZIP: Bytes = Bytes::mib(256);
const MAX_ZIP_DEPTH: usize = 3;

/// The files that one person handed in. They are read when their turn comes.
#[derive(Clone)]
pub struct Handin {
    pub(super) id: String,
    pub(super) path: String,
    pub(super) files: Package,
    pub(super) language: Option<Language>,
    pub(super) entry: Option<String>,
}

impl Handin {
    /// A source file, a folder or a zip.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let files = match path.metadata().during("read", path)?.is_dir() {
            true => Package::open(path).unwrap_or_else(|error| unreadable(&name, &error)),
            false => [(name.clone(), Blob::on_disk(path))].into_iter().collect(),
        };
        Ok(Handin::new(name, path.display().to_string(), files))
    }

    /// Files that are already in memory.
    pub fn from_files(id: &str, files: &Files) -> Self {
        let files = files.iter().map(|(name, content)| (name.to_owned(), Blob::in_memory(content))).collect();
        Handin::new(id.to_owned(), id.to_owned(), files)
    }

    /// Has it compiled as `language`, whatever its extension.
    pub fn in_language(self, language: Language) -> Self {
        Handin { language: Some(language), ..self }
    }

    pub(crate) fn starting_at(self, entry: Option<String>) -> Self {
        Handin { entry, ..self }
    }

    /// The student's name, or the file's.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub(super) fn new(id: String, path: String, files: Package) -> Self {
        Handin { id, path, files, language: None, entry: None }
    }

    pub(super) fn read_files(package: &Package) -> Result<Files> {
        let mut files = Files::new();
        let mut others = 0;
        let package = with_zips_opened(package, 0)?.unwrapped(|_| false);
        for (name, blob) in package.iter() {
            blob.check()?;
            if is_code(name) || package.iter().nth(1).is_none() {
                files.insert(name, blob.read(MAX_SOURCE)?)?;
            } else if let Some(content) = (others < MAX_OTHER_FILES.0).then(|| blob.read(MAX_OTHER_FILE).ok()).flatten()
            {
                others += content.len() as u64;
                files.insert(name, content)?;
            }
            if files.size() > MAX_SOURCE {
                return Err(Error::Input(format!("the files are past the limit of {MAX_SOURCE}")));
            }
        }
        Ok(files)
    }
}

impl std::fmt::Debug for Handin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Handin").field("id", &self.id).field("path", &self.path).finish_non_exhaustive()
    }
}

/// The error then shows in this submission's row, and stops no other.
fn unreadable(name: &str, error: &Error) -> Package {
    [(name.to_owned(), Blob::refused(error.to_string()))].into_iter().collect()
}

fn with_zips_opened(package: &Package, depth: usize) -> Result<Package> {
    const MAX_FILES: usize = 10_000;
    let mut files = Vec::new();
    let mut zipped = 0;
    for (name, blob) in package.iter().filter(|(name, _)| strip_extension(name, "zip").is_some()) {
        // Each level may hold a sixteenth of the one above, which bounds the sum however the zips are nested.
        let bytes = blob.read(Bytes((MAX_INNER_ZIP.0 >> (4 * depth)) - zipped))?;
        zipped += bytes.len() as u64;
        let inner = Package::unzip(bytes, name)?.unwrapped(|_| false);
        let inner = if depth + 1 < MAX_ZIP_DEPTH { with_zips_opened(&inner, depth + 1)? } else { inner };
        let folder = name.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        for (inner_name, blob) in inner.iter() {
            let beside = format!("{folder}{inner_name}");
            let twin = package.get(&beside).or(files.iter().find(|(name, _)| *name == beside).map(|(_, blob)| blob));
            match twin {
                None => files.push((beside, blob.clone())),
                Some(twin) if twin.read(MAX_SOURCE).ok() == blob.read(MAX_SOURCE).ok() => {}
                Some(_) => files.push((format!("{name}/{inner_name}"), blob.clone())),
            }
            if files.len() > MAX_FILES {
                return Err(Error::Input(format!("{name} holds more files than the limit of {MAX_FILES}")));
            }
        }
    }
    let plain = package.iter().filter(|(name, _)| strip_extension(name, "zip").is_none());
    Ok(plain.map(|(name, blob)| (name.to_owned(), blob.clone())).chain(files).collect())
}
