//! A folder or a zip as one list of files, which are read only when they are needed.
//!
//! Symbolic links are resolved within that list, never by the system, so none can lead to a file of the host.

use crate::model::error::{During, Error, Result};
use crate::model::files::{is_clutter, read_at_most};
use crate::model::text::{self, printable};
use crate::model::units::Bytes;
use std::collections::{BTreeMap, HashMap};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tempfile::TempPath;
use zip::ZipArchive;

const MAX_ENTRIES: usize = 200_000;
const MAX_UNPACKED: Bytes = Bytes::gib(16);
const MAX_LINK_DEPTH: usize = 16;
const MAX_LINK_TEXT: Bytes = Bytes::kib(4);
const MAX_SETTINGS: Bytes = Bytes::mib(16);

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

type Archive = Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>;

/// The content of one file. A link shares its target's.
#[derive(Clone)]
pub(crate) struct Blob(Arc<Place>);

enum Place {
    Disk(PathBuf),
    Zipped {
        archive: Archive,
        index: usize,
        name: String,
    },
    Memory(Vec<u8>),
    Refused(String),
    /// Test data that is generated before the problem is first judged.
    Promised(OnceLock<TempPath>),
}

impl Blob {
    pub(super) fn on_disk(path: impl Into<PathBuf>) -> Self {
        Blob(Arc::new(Place::Disk(path.into())))
    }

    pub(crate) fn in_memory(bytes: impl Into<Vec<u8>>) -> Self {
        Blob(Arc::new(Place::Memory(bytes.into())))
    }

    pub(super) fn refused(reason: String) -> Self {
        Blob(Arc::new(Place::Refused(reason)))
    }

    pub(super) fn promised() -> Self {
        Blob(Arc::new(Place::Promised(OnceLock::new())))
    }

    pub(super) fn is_awaited(&self) -> bool {
        matches!(&*self.0, Place::Promised(file) if file.get().is_none())
    }

    /// Gives a promised file its content. That goes to the disk, since a problem's data may be large.
    pub(super) fn deliver(&self, content: &[u8]) -> Result<()> {
        let Place::Promised(place) = &*self.0 else { return Ok(()) };
        let file = tempfile::NamedTempFile::new().during("write in", std::env::temp_dir())?.into_temp_path();
        std::fs::write(&file, content).during("write", &*file)?;
        // Another thread may have delivered the same bytes.
        let _ = place.set(file);
        Ok(())
    }

    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Place::Refused(reason) = &*self.0 { Err(Error::Input(reason.clone())) } else { Ok(()) }
    }

    pub(crate) fn read(&self, limit: Bytes) -> Result<Vec<u8>> {
        match &*self.0 {
            Place::Disk(path) => read_at_most(path, limit),
            Place::Memory(bytes) => Ok(bytes.clone()),
            Place::Refused(reason) => Err(Error::Input(reason.clone())),
            Place::Promised(file) => read_at_most(
                file.get().ok_or_else(|| Error::Input("the test data is not generated yet".into()))?,
                limit,
            ),
            Place::Zipped { archive, index, name } => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let member = archive.by_index(*index).during("unpack", name)?;
                let mut bytes = Vec::new();
                let stated = member.size();
                if stated > limit.0 {
                    return Err(Error::Input(format!("{name} is larger than the limit of {limit}")));
                }
                if member.take(stated + 1).read_to_end(&mut bytes).during("unpack", name)? as u64 != stated {
                    return Err(Error::Input(format!("{name} does not have the size that its archive states")));
                }
                Ok(bytes)
            }
        }
    }

    pub(crate) fn text(&self) -> Result<String> {
        Ok(text::decode(&self.read(MAX_SETTINGS)?))
    }
}

enum Node {
    File(Blob),
    Link(String),
}

/// Files by their path from the top, with `/` between the parts.
#[derive(Clone, Default)]
pub(crate) struct Package {
    files: BTreeMap<String, Blob>,
    by_lower_case: HashMap<String, String>,
}

impl Package {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return with_links_resolved(&folder_nodes(path)?);
        }
        let file = std::fs::File::open(path).during("read", path)?;
        with_links_resolved(&zip_nodes(Box::new(BufReader::new(file)), &path.display().to_string(), is_wanted)?)
    }

    pub(crate) fn unzip(bytes: Vec<u8>, name: &str) -> Result<Self> {
        with_links_resolved(&zip_nodes(Box::new(Cursor::new(bytes)), name, is_wanted)?)
    }

    /// What is inside the folders that wrap everything else.
    pub(super) fn unwrapped(self, is_content: impl Fn(&str) -> bool) -> Self {
        match self.children().as_slice() {
            [only] if self.has_folder(only) && !is_content(only) => self.folder(only).unwrapped(is_content),
            _ => self,
        }
    }

    /// The file of this name, in any case.
    pub(crate) fn get(&self, name: &str) -> Option<&Blob> {
        self.files.get(name).or_else(|| self.files.get(self.by_lower_case.get(&name.to_lowercase())?))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Blob)> {
        self.files.iter().map(|(name, blob)| (name.as_str(), blob))
    }

    /// Of two files with one name, the added one stays.
    pub(super) fn with(&self, added: impl IntoIterator<Item = (String, Blob)>) -> Package {
        self.files.clone().into_iter().chain(added).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub(crate) fn has_folder(&self, name: &str) -> bool {
        under(&self.files, name).next().is_some()
    }

    pub(crate) fn folder(&self, name: &str) -> Package {
        under(&self.files, name).map(|(inner, blob)| (inner.to_owned(), blob.clone())).collect()
    }

    /// A folder's files, or a single file under its own name.
    pub(super) fn file_or_folder(&self, name: &str) -> Package {
        match self.get(name) {
            Some(blob) => [(base_name(name).to_owned(), blob.clone())].into_iter().collect(),
            None => self.folder(name),
        }
    }

    /// The names of the files and folders at the top, in byte order.
    pub(crate) fn children(&self) -> Vec<String> {
        let mut names: Vec<_> = self.files.keys().map(|name| name.split('/').next().unwrap_or(name)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }

    /// A broken link may stand for a whole folder, so where every file counts, none may be broken.
    pub(super) fn check_links(&self) -> Result<()> {
        self.files.values().try_for_each(Blob::check)
    }
}

impl FromIterator<(String, Blob)> for Package {
    fn from_iter<I: IntoIterator<Item = (String, Blob)>>(files: I) -> Self {
        let files: BTreeMap<_, _> = files.into_iter().collect();
        Package { by_lower_case: files.keys().map(|name| (name.to_lowercase(), name.clone())).collect(), files }
    }
}

/// A zip's files as they lie in it, of at most `limit` in all.
#[cfg(feature = "server")]
pub(crate) fn unzip(zip: Vec<u8>, label: &str, limit: Bytes) -> Result<crate::Files> {
    let mut files = crate::Files::new();
    let nodes = zip_nodes(Box::new(Cursor::new(zip)), label, |part| part != "__MACOSX")?;
    for (name, blob) in with_links_resolved(&nodes)?.iter() {
        files.insert(name, blob.read(limit)?)?;
        if files.size() > limit {
            return Err(Error::Input(format!("{label} unpacks to more than the limit of {limit}")));
        }
    }
    Ok(files)
}

pub(super) fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The name without its extension, if that is `extension` in any case.
pub(super) fn strip_extension<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    name.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

fn under<'a, T>(entries: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = (&'a str, &'a T)> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    entries.range(prefix.clone()..).map_while(move |(name, entry)| Some((name.strip_prefix(&prefix)?, entry)))
}

fn is_wanted(part: &str) -> bool {
    let is_generated =
        ["node_modules", "__pycache__", "CMakeFiles"].contains(&part) || part.starts_with("cmake-build-");
    // Polygon keeps its statements in the last two.
    [".timelimit", ".html", ".pdf"].contains(&part) || !(is_clutter(part) || is_generated)
}

fn too_many_files() -> Error {
    Error::Input(format!("there are more files than the limit of {MAX_ENTRIES}"))
}

fn folder_nodes(folder: &Path) -> Result<BTreeMap<String, Node>> {
    let root = folder.canonicalize().during("read", folder)?;
    let mut nodes = BTreeMap::new();
    let slashed = |path: &Path| path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())) {
        let name_of = |path: &Path| slashed(path.strip_prefix(folder).unwrap_or(path));
        let entry = match entry {
            Err(error) if error.depth() > 0 => {
                let name = name_of(error.path().unwrap_or(folder));
                nodes.insert(name, Node::File(Blob::refused(error.to_string())));
                continue;
            }
            entry => entry.during("list", folder)?,
        };
        let name = name_of(entry.path());
        let kind = entry.file_type();
        let node = if kind.is_dir() {
            continue;
        } else if kind.is_symlink() {
            let target = std::fs::read_link(entry.path()).during("read", entry.path())?;
            Node::Link(match target.strip_prefix(&root) {
                Ok(inner) => "../".repeat(entry.depth() - 1) + &slashed(inner),
                Err(_) => slashed(&target),
            })
        } else if kind.is_file() {
            Node::File(Blob::on_disk(entry.path()))
        } else {
            Node::File(Blob::refused(format!("{name} is not a plain file")))
        };
        nodes.insert(name, node);
        if nodes.len() > MAX_ENTRIES {
            return Err(too_many_files());
        }
    }
    Ok(nodes)
}

fn zip_nodes(reader: Box<dyn Seekable>, label: &str, is_wanted: fn(&str) -> bool) -> Result<BTreeMap<String, Node>> {
    let unreadable = |error| Error::Input(format!("{label} is neither a folder nor a zip that can be read: {error}"));
    let archive = ZipArchive::new(reader).map_err(unreadable)?;
    let count = Some(archive.len()).filter(|&count| count <= MAX_ENTRIES).ok_or_else(too_many_files)?;
    let archive = Arc::new(Mutex::new(archive));
    let mut nodes = BTreeMap::new();
    let mut unpacked = 0u64;
    for index in 0..count {
        let (stored, is_link) = {
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let member = archive.by_index_raw(index).map_err(unreadable)?;
            unpacked = unpacked.saturating_add(member.size());
            (member.name().map_err(unreadable)?.replace('\\', "/"), member.is_symlink())
        };
        if unpacked > MAX_UNPACKED.0 {
            return Err(Error::Input(format!("{label} unpacks to more than the limit of {MAX_UNPACKED}")));
        }
        let parts: Vec<_> = stored.split('/').filter(|part| !["", "."].contains(part)).collect();
        if parts.contains(&"..") {
            return Err(Error::Input(format!("{label} holds {}, which leads out of it", printable(&stored))));
        }
        if stored.ends_with('/') || parts.is_empty() || !parts.iter().all(|part| is_wanted(part)) {
            continue;
        }
        let name = parts.join("/");
        let blob = Blob(Arc::new(Place::Zipped { archive: archive.clone(), index, name: printable(&name) }));
        let node = if is_link { Node::Link(text::decode(&blob.read(MAX_LINK_TEXT)?)) } else { Node::File(blob) };
        nodes.insert(name, node);
    }
    Ok(nodes)
}

fn with_links_resolved(nodes: &BTreeMap<String, Node>) -> Result<Package> {
    let mut files = Vec::new();
    for (name, node) in nodes {
        list(nodes, name.clone(), (name, node), 0, &mut files)?;
    }
    Ok(files.into_iter().collect())
}

/// Lists, under the name `shown`, the file or the files that a node stands for.
fn list(
    nodes: &BTreeMap<String, Node>,
    shown: String,
    (name, node): (&str, &Node),
    depth: usize,
    files: &mut Vec<(String, Blob)>,
) -> Result<()> {
    if files.len() >= MAX_ENTRIES {
        return Err(too_many_files());
    }
    if let Node::File(blob) = node {
        files.push((shown, blob.clone()));
        return Ok(());
    }
    let holds_link = |target: &String| target.is_empty() || name.starts_with(&format!("{target}/"));
    let fault = match real_name(nodes, name) {
        None => "leads out of the package, or in a circle",
        Some(target) if depth > MAX_LINK_DEPTH || holds_link(&target) => "leads in a circle",
        Some(target) if nodes.contains_key(&target) => {
            return list(nodes, shown, (&target, &nodes[&target]), depth + 1, files);
        }
        Some(target) if under(nodes, &target).next().is_none() => "leads to nothing",
        Some(target) => {
            return under(nodes, &target).try_for_each(|(inner, node)| {
                list(nodes, format!("{shown}/{inner}"), (&format!("{target}/{inner}"), node), depth + 1, files)
            });
        }
    };
    files.push((shown, Blob::refused(format!("the link {} {fault}", printable(name)))));
    Ok(())
}

/// The path with every link in it followed, or `None` if that leaves the package or has no end.
fn real_name(nodes: &BTreeMap<String, Node>, name: &str) -> Option<String> {
    let mut done = Vec::new();
    let mut ahead = name.rsplit('/').collect::<Vec<_>>();
    let mut followed = 0;
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => _ = done.pop()?,
            _ => done.push(part),
        }
        if let Some(Node::Link(target)) = nodes.get(&done.join("/")) {
            followed += 1;
            if followed > MAX_LINK_DEPTH || target.starts_with('/') {
                return None;
            }
            done.pop();
            ahead.extend(target.rsplit('/'));
        }
    }
    Some(done.join("/"))
}
