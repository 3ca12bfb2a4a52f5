//! A tree of files in memory: a submission's sources, or what a guest finds in its folder.

use crate::model::digest::sha256;
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

const MAX_ENTRIES: usize = 10_000;
/// Each folder above a file is kept under its whole name, so memory grows with the square of this.
const MAX_NAME: usize = 8192;
pub(crate) const MAX_TOTAL: Bytes = Bytes::gib(1);

/// Files by relative path, with `/` between the parts: at most 10,000 entries and 1 GiB. Clones share content.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: BTreeMap<String, Arc<Content>>,
    folders: BTreeSet<String>,
    total: u64,
}

#[derive(Debug)]
struct Content {
    bytes: Arc<Vec<u8>>,
    sha256: OnceLock<String>,
}

impl Files {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file and the folders above it. A name that is taken, or leads out of the tree, is an error.
    pub fn insert(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        self.insert_shared(name, Arc::new(content.into()))
    }

    pub(crate) fn insert_shared(&mut self, name: &str, bytes: Arc<Vec<u8>>) -> Result<()> {
        let name = normal_name(name)?;
        if name.is_empty() || self.files.contains_key(&name) || self.folders.contains(&name) {
            return Err(Error::Input(format!("the file name {name:?} is taken")));
        }
        self.check_room(bytes.len() as u64)?;
        self.insert_folder(name.rsplit_once('/').map_or("", |(folder, _)| folder))?;
        self.total += bytes.len() as u64;
        self.files.insert(name, Arc::new(Content { bytes, sha256: OnceLock::new() }));
        Ok(())
    }

    /// Adds those of `other`'s files whose names are free.
    pub(crate) fn fill_from(&mut self, other: &Files) {
        other.shared().for_each(|(name, bytes)| _ = self.insert_shared(name, bytes.clone()));
    }

    /// The files whose names are `wanted`.
    pub(crate) fn only(&self, wanted: impl Fn(&str) -> bool) -> Files {
        let mut chosen = Files::new();
        self.shared()
            .filter(|(name, _)| wanted(name))
            .for_each(|(name, it)| _ = chosen.insert_shared(name, it.clone()));
        chosen
    }

    /// The same files, with `content` under `name` whether or not that is taken.
    pub(crate) fn with(&self, name: &str, content: impl Into<Vec<u8>>) -> Result<Files> {
        let mut files = Files::new();
        files.insert(name, content)?;
        files.fill_from(self);
        Ok(files)
    }

    /// Copies a host file, or a folder with all that it holds, to `name`. The name `.` is the top of the tree.
    ///
    /// Symbolic links inside a folder are refused, since they could bring in any file of the host.
    pub fn insert_path(&mut self, name: &str, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if !path.is_dir() {
            return self.insert(name, read_at_most(path, MAX_TOTAL)?);
        }
        self.insert_tree(name, path, |_| true)
    }

    /// Copies a folder to the top of the tree, without what version control and archivers leave in it.
    pub(crate) fn insert_visible(&mut self, folder: &Path) -> Result<()> {
        self.insert_tree(".", folder, |name| !is_clutter(name))
    }

    pub(crate) fn insert_tree(&mut self, name: &str, folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || wanted(&entry.file_name().to_string_lossy())) {
            let entry = entry.during("list", folder)?;
            let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
            let inner = parts.fold(name.to_owned(), |name, part| format!("{name}/{}", part.to_string_lossy()));
            if entry.depth() == 0 || entry.file_type().is_dir() {
                self.insert_folder_named(&inner)?;
            } else if entry.file_type().is_file() {
                self.insert(&inner, read_at_most(entry.path(), MAX_TOTAL)?)?;
            } else {
                return Err(Error::Input(format!("{} is not a plain file or folder", entry.path().display())));
            }
        }
        Ok(())
    }

    /// The content of one file.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.files.get(&normal_name(name).ok()?).map(|content| content.bytes.as_slice())
    }

    /// Every file, in the byte order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.shared().map(|(name, bytes)| (name, bytes.as_slice()))
    }

    pub(crate) fn shared(&self) -> impl Iterator<Item = (&str, &Arc<Vec<u8>>)> {
        self.files.iter().map(|(name, content)| (name.as_str(), &content.bytes))
    }

    /// Every folder, each after the one that holds it.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().map(String::as_str)
    }

    /// The SHA-256 of each file. A folder is listed as `name/`, with an empty digest.
    pub(crate) fn digests(&self) -> BTreeMap<String, String> {
        let digest = |content: &Content| content.sha256.get_or_init(|| sha256(&content.bytes)).clone();
        let files = self.files.iter().map(|(name, content)| (name.clone(), digest(content)));
        files.chain(self.folders().map(|name| (format!("{name}/"), String::new()))).collect()
    }

    pub(crate) fn size(&self) -> Bytes {
        Bytes(self.total)
    }

    pub(crate) fn insert_folder_named(&mut self, name: &str) -> Result<()> {
        self.insert_folder(&normal_name(name)?)
    }

    pub(crate) fn insert_folder(&mut self, name: &str) -> Result<()> {
        let ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
        for folder in ends.map(|end| &name[..end]).filter(|folder| !folder.is_empty()) {
            if self.files.contains_key(folder) {
                return Err(Error::Input(format!("{folder:?} is both a file and a folder")));
            }
            if !self.folders.contains(folder) {
                self.check_room(0)?;
                self.folders.insert(folder.to_owned());
            }
        }
        Ok(())
    }

    fn check_room(&self, more: u64) -> Result<()> {
        if self.files.len() + self.folders.len() >= MAX_ENTRIES || self.total + more > MAX_TOTAL.0 {
            return Err(Error::Input(format!("too many files: the limit is {MAX_ENTRIES} entries and {MAX_TOTAL}")));
        }
        Ok(())
    }
}

/// Whether a file or folder of this name is some tool's, not its owner's.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

fn normal_name(name: &str) -> Result<String> {
    if name.len() > MAX_NAME {
        return Err(Error::Input(format!("a file name is longer than the limit of {MAX_NAME} bytes")));
    }
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let has_drive = cfg!(windows) && name.contains(':');
    if parts.contains(&"..") || name.contains('\0') || has_drive {
        return Err(Error::Input(format!("the file name {name:?} leads out of its folder")));
    }
    Ok(parts.join("/"))
}

/// Reads a whole file, or refuses one past `limit` without reading more than that.
pub(crate) fn read_at_most(path: &Path, limit: Bytes) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).during("read", path)?;
    let mut bytes = Vec::new();
    let size = file.metadata().during("read", path)?.len();
    if size > limit.0 || file.take(limit.0 + 1).read_to_end(&mut bytes).during("read", path)? as u64 > limit.0 {
        return Err(Error::Input(format!("{} is larger than the limit of {limit}", path.display())));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_spelling() {
        let mut files = Files::new();
        files.insert("./data\\in.txt", "1").unwrap();
        assert_eq!(files.get("/data//in.txt"), Some(&b"1"[..]));
        assert_eq!(files.folders().collect::<Vec<_>>(), ["data"]);
    }

    #[test]
    fn names_that_clash_or_lead_out_are_refused() {
        let mut files = Files::new();
        files.insert("a/b", "1").unwrap();
        for name in ["a", "a/b", "a/b/c", "../x", "a/../../x", "", "x\0", &"d/".repeat(5000)] {
            assert!(files.insert(name, "2").is_err(), "{name}");
        }
    }
}
