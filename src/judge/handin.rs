//! What someone handed in.

use super::package::{Blob, Package, strip_extension};
use super::report::Student;
use crate::model::error::{During, Error, Result};
use crate::model::files::Files;
use crate::model::units::Bytes;
use crate::toolchain::{Language, is_code};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) const MAX_SOURCE: Bytes = Bytes::mib(16);
/// Other files may be a program's data, but a large one is a report or an executable.
const MAX_OTHER_FILE: Bytes = Bytes::mib(1);
const MAX_OTHER_FILES: Bytes = Bytes::mib(8);
const MAX_INNER_ZIP: Bytes = Bytes::mib(256);
const MAX_ZIP_DEPTH: usize = 3;
const MOST_PATH_PARTS: usize = 32;

/// The files that one person handed in. They are read when their turn comes.
#[derive(Clone)]
pub struct Handin {
    pub(super) id: String,
    pub(super) path: String,
    pub(super) files: Package,
    pub(super) language: Option<Language>,
    pub(super) entry: Option<String>,
    pub(super) student: Option<Student>,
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

    #[cfg(feature = "server")]
    pub(crate) fn student(&self) -> Option<&Student> {
        self.student.as_ref()
    }

    pub(crate) fn new(id: String, path: String, files: Package) -> Self {
        Handin { id, path, files, language: None, entry: None, student: None }
    }

    pub(crate) fn by(self, student: Option<Student>) -> Self {
        Handin { student, ..self }
    }

    /// Gives those that have one name as much of their paths as tells them apart.
    pub(super) fn with_distinct_ids(handins: &[Handin]) -> Vec<Handin> {
        let tail = |handin: &Handin, count: usize| {
            let parts: Vec<_> = handin.path.trim_end_matches(['/', '\\']).split(['/', '\\']).collect();
            parts[parts.len().saturating_sub(count)..].join("/")
        };
        let mut namesakes = BTreeMap::<&str, Vec<&Handin>>::new();
        handins.iter().for_each(|handin| namesakes.entry(&handin.id).or_default().push(handin));
        let parts_needed = |all: &Vec<&Handin>| {
            let tells_apart =
                |&count: &usize| all.iter().map(|it| tail(it, count)).collect::<BTreeSet<_>>().len() == all.len();
            (2..MOST_PATH_PARTS).find(tells_apart).filter(|_| all.len() > 1)
        };
        let needed: BTreeMap<_, _> = namesakes.iter().map(|(id, all)| (*id, parts_needed(all))).collect();
        let id = |handin: &Handin| needed[handin.id.as_str()].map_or(handin.id.clone(), |count| tail(handin, count));
        handins.iter().map(|handin| Handin { id: id(handin), ..handin.clone() }).collect()
    }

    pub(super) fn read_files(package: &Package) -> Result<Files> {
        let mut files = Files::new();
        let mut others = 0;
        let package = with_zips_opened(package, 0)?.unwrapped(|_| false);
        for (name, blob) in package.iter() {
            blob.check()?;
            // Notepad saves `bmi.py` as `bmi.py.txt`.
            let name =
                strip_extension(name, "txt").filter(|it| is_code(it) && package.get(it).is_none()).unwrap_or(name);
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
