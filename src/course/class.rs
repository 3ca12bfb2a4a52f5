//! A whole class's work, as a learning platform exports it.

use super::platform::{ExportedFile, Platform};
use super::{PLATFORMS, online_text};
use crate::judge::{Blob, Handin, Package, Student};
use crate::model::error::{Error, Result};
use crate::toolchain::is_code;
use std::collections::BTreeMap;
use std::path::Path;

/// What one student or group has handed in.
#[derive(Default)]
struct Work {
    path: String,
    files: Vec<(String, Blob)>,
    online_text: Option<(String, Blob)>,
    owner: Option<(&'static dyn Platform, Student)>,
}

fn exported_file(path: &str) -> Option<(&'static dyn Platform, ExportedFile)> {
    PLATFORMS.into_iter().find_map(|platform| Some((platform, platform.exported_file(path)?)))
}

impl Handin {
    /// One for each student, by name, from a zip or folder as Moodle or Canvas gives it, or with a folder, a zip or a
    /// file for each student.
    pub fn class(path: impl AsRef<Path>) -> Result<Vec<Handin>> {
        let path = path.as_ref();
        Self::class_in(Package::open(path)?, path, path.is_file())
    }

    pub(crate) fn class_in(package: Package, path: &Path, is_zip: bool) -> Result<Vec<Handin>> {
        let holds_students = |folder: &str| {
            let inner = package.folder(folder);
            !folder.contains("_assignsubmission_")
                && (inner.children().iter().all(|child| inner.has_folder(child))
                    || inner.iter().any(|(name, _)| exported_file(name).is_some())
                    || is_zip)
        };
        let package = match package.children().as_slice() {
            [only] if package.has_folder(only) && holds_students(only) => package.folder(only),
            _ => package,
        };
        let mut class = BTreeMap::<(String, String), Work>::new();
        for (name, blob) in package.iter() {
            let (top, inner) = name.split_once('/').unwrap_or((name, name));
            let exported = exported_file(name);
            let key = exported
                .as_ref()
                .map(|(_, file)| (file.student.name.clone(), file.student.id.clone().unwrap_or_default()));
            let new = || Work { path: path.join(top).display().to_string(), ..Work::default() };
            let work = class.entry(key.unwrap_or_else(|| (top.to_owned(), String::new()))).or_insert_with(new);
            match &exported {
                Some((_, file)) if file.is_online_text => {
                    work.online_text = Some((file.own_name.clone(), blob.clone()))
                }
                Some((_, file)) => work.files.push((file.own_name.clone(), blob.clone())),
                None => work.files.push((inner.to_owned(), blob.clone())),
            }
            work.owner = work.owner.take().or(exported.map(|(platform, file)| (platform, file.student)));
        }
        if class.is_empty() {
            return Err(Error::Input(format!("{} holds no submissions", path.display())));
        }
        let mut namesakes = BTreeMap::<String, usize>::new();
        class.keys().for_each(|(name, _)| *namesakes.entry(name.clone()).or_default() += 1);
        let mut handins: Vec<_> = class
            .into_iter()
            .map(|((name, number), work)| {
                let is_clear = namesakes[&name] == 1 && name != "Participant";
                let id = if is_clear { name } else { format!("{name} {number}") };
                Handin::new(id, work.path.clone(), work.package()).by(work.owner.map(|(_, student)| student))
            })
            .collect();
        handins.sort_by(|left, right| natord::compare_ignore_case(left.id(), right.id()));
        Ok(handins)
    }
}

impl Work {
    /// A name is restored unless that would hide another file, or another file uses it as it is.
    fn package(&self) -> Package {
        let restored =
            |name: &str| self.owner.as_ref().and_then(|(it, _)| it.first_name_of(name)).unwrap_or(name.to_owned());
        let is_quoted = |name: &str| {
            let quoted = format!("\"{name}\"");
            self.files.iter().any(|(_, blob)| blob.text().is_ok_and(|text| text.contains(&quoted)))
        };
        let mut files = BTreeMap::new();
        for (index, (name, blob)) in self.files.iter().enumerate() {
            let plain = restored(name);
            let is_alone = || self.files.iter().filter(|(other, _)| restored(other) == plain).count() == 1;
            let name = if plain != *name && is_alone() && !is_quoted(name) { plain } else { name.clone() };
            files.insert(if files.contains_key(&name) { format!("{index}/{name}") } else { name }, blob.clone());
        }
        // Beside code, the text is a remark to the teacher.
        let may_be_code =
            |name: &String| is_code(name.trim_end_matches(".txt")) || name.to_lowercase().ends_with(".zip");
        if let Some((name, page)) = self.online_text.as_ref().filter(|_| !files.keys().any(may_be_code)) {
            let source = page.text().ok().and_then(|page| online_text::source(&page));
            files.extend([source.map_or((name.clone(), page.clone()), |(name, text)| (name, Blob::in_memory(text)))]);
        }
        files.into_iter().collect()
    }
}
