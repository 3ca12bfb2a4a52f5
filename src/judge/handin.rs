//! What someone handed in, and how it becomes a submission to a problem.

use super::package::{Blob, Package, strip_extension};
use super::problem::Problem;
use crate::error::{During, Error, Result};
use crate::files::Files;
use crate::text::unmarked_bytes;
use crate::toolchain::{Language, Submission, is_code};
use crate::units::Bytes;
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
        let (mut files, mut others) = (Files::new(), 0);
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

    /// Its own files, and their language.
    pub(super) fn read(&self, problem: &Problem) -> Result<(Files, Language)> {
        let files = Self::read_files(&self.files)?;
        let entry = self.entry.as_deref().or(problem.entry.as_deref());
        let language = self.language.map_or_else(|| Language::of_files(&self.id, &files, entry), Ok)?;
        Ok((files, language))
    }

    /// Adds the problem's own files and code. The inner error is a rule of the problem that the files break.
    pub(super) fn submit(
        &self,
        own: &Files,
        language: Language,
        problem: &Problem,
    ) -> Result<Result<Submission, String>> {
        if problem.allowed_languages.as_ref().is_some_and(|allowed| !allowed.contains(&language)) {
            return Ok(Err(format!("the problem does not allow {language}")));
        }
        let code = Bytes(own.iter().filter(|(name, _)| is_code(name)).map(|(_, code)| code.len() as u64).sum());
        if let Some(limit) = problem.code_limit.filter(|&limit| code > limit) {
            return Ok(Err(format!("the source has {code}, and the problem's limit is {limit}")));
        }
        let (rules, mut files) = (&problem.languages[&language], Files::new());
        rules.included.iter().try_for_each(|(name, blob)| files.insert(name, blob.read(MAX_SOURCE)?))?;
        files.fill_from(own);
        // The problem's choice is for those who have several programs. Others may have used another name.
        let entry = self.entry.as_deref().or(problem.entry.as_deref());
        let entry =
            entry.and_then(|entry| files.iter().map(|(name, _)| name).find(|name| Path::new(name).ends_with(entry)));
        let mut submission = match entry.map(str::to_owned) {
            Some(entry) => Submission::with_entry(&self.id, files, &entry, Some(language))?,
            None => match Submission::from_files(&self.id, files.clone(), Some(language)) {
                // Any script looks like a program, but one of the problem's that drives nothing is only a library.
                Err(_) if language.is_interpreted() => {
                    let entry = Submission::from_files(&self.id, own.clone(), Some(language))?.entry;
                    Submission::with_entry(&self.id, files, &entry, Some(language))?
                }
                whole => whole?,
            },
        };
        submission.options = rules.options.clone();
        if rules.before.is_some() || rules.after.is_some() {
            let read = |blob: &Option<Blob>| blob.as_ref().map_or(Ok(Vec::new()), |blob| blob.read(MAX_SOURCE));
            let own = submission.files.get(&submission.entry).unwrap_or_default().to_vec();
            let parts = [read(&rules.before)?, own, read(&rules.after)?].map(|part| unmarked_bytes(&part));
            let mut files = Files::new();
            files.insert(&submission.entry, language.surround(&parts[0], &parts[1], &parts[2]))?;
            files.fill_from(&submission.files);
            submission.files = files;
        }
        Ok(Ok(submission))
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
    let (mut files, mut zipped) = (Vec::new(), 0);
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
