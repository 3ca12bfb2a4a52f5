//! A whole class's work, as a learning platform exports it.

use super::handin::Handin;
use super::package::{Blob, Package};
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use regex::Regex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

/// `Full Name_123_assignsubmission_file_`, then a folder's content or a file's name.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^/]+?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(.+)$"));
/// `lastfirst_LATE_340934_208490284_main.cpp`. A link has no number for its upload.
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^/]+?)(?:_(?i:late))?_(\d+)_(?:(\d+)_([^/]+)|((?:link|text)\.html))$"));
/// What Canvas adds to the name of a file that was uploaded before.
static UPLOADED_AGAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+)-\d{1,2}(\.\w+)$"));

#[derive(Default)]
struct Student {
    path: String,
    files: Vec<(String, Blob)>,
    may_be_renamed: bool,
}

impl Handin {
    /// One for each student, by name, from a zip or folder as Moodle or Canvas gives it, or with a folder, a zip or a
    /// file for each student.
    pub fn class(path: impl AsRef<Path>) -> Result<Vec<Handin>> {
        let path = path.as_ref();
        let package = Package::open(path)?;
        let holds_students = |folder: &str| {
            let inner = package.folder(folder);
            !folder.contains("_assignsubmission_")
                && (inner.children().iter().all(|child| inner.has_folder(child))
                    || inner.iter().any(|(name, _)| MOODLE.is_match(name) || CANVAS.is_match(name))
                    || path.is_file())
        };
        let package = match package.children().as_slice() {
            [only] if package.has_folder(only) && holds_students(only) => package.folder(only),
            _ => package,
        };
        let mut students = BTreeMap::<(String, String), Student>::new();
        for (name, blob) in package.iter() {
            let top = name.split('/').next().unwrap_or(name);
            let (key, own_name, may_be_renamed) = if let Some(parts) = MOODLE.captures(name) {
                ((parts[1].to_owned(), parts[2].to_owned()), parts[3].to_owned(), false)
            } else if let Some(parts) = CANVAS.captures(name) {
                let own_name = parts.get(4).or(parts.get(5)).map_or("", |it| it.as_str());
                ((parts[1].to_owned(), parts[2].to_owned()), own_name.to_owned(), true)
            } else {
                ((top.to_owned(), String::new()), name.split_once('/').map_or(name, |(_, it)| it).to_owned(), false)
            };
            let student = students.entry(key).or_insert_with(|| Student {
                path: path.join(top).display().to_string(),
                may_be_renamed,
                ..Student::default()
            });
            student.files.push((own_name, blob.clone()));
        }
        if students.is_empty() {
            return Err(Error::Input(format!("{} holds no submissions", path.display())));
        }
        let mut namesakes = BTreeMap::<String, usize>::new();
        students.keys().for_each(|(name, _)| *namesakes.entry(name.clone()).or_default() += 1);
        let mut handins: Vec<_> = students
            .into_iter()
            .map(|((name, number), student)| {
                let is_clear = namesakes[&name] == 1 && name != "Participant";
                let id = if is_clear { name } else { format!("{name} {number}") };
                Handin::new(id, student.path.clone(), student.into_files())
            })
            .collect();
        handins.sort_by(|left, right| natord::compare_ignore_case(&left.id, &right.id));
        Ok(handins)
    }
}

impl Student {
    /// A name is restored unless that would hide another file, or another file uses it as it is.
    fn into_files(self) -> Package {
        let restored = |name: &str| UPLOADED_AGAIN.replace(name, "$1$2").into_owned();
        let is_quoted = |name: &str| {
            let quoted = format!("\"{name}\"");
            self.files.iter().any(|(_, blob)| blob.text().is_ok_and(|text| text.contains(&quoted)))
        };
        let mut files = BTreeMap::new();
        for (index, (name, blob)) in self.files.iter().enumerate() {
            let plain = restored(name);
            let is_alone = || self.files.iter().filter(|(other, _)| restored(other) == plain).count() == 1;
            let restores = self.may_be_renamed && plain != *name && is_alone() && !is_quoted(name);
            let name = if restores { plain } else { name.clone() };
            files.insert(if files.contains_key(&name) { format!("{index}/{name}") } else { name }, blob.clone());
        }
        files.into_iter().collect()
    }
}
