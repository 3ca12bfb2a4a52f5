//! The guest's files, in memory. Given files come in the order of their names, and made ones as they are made.

use super::clock::START_OF_RUN;
use super::{Answer, Failure};
use crate::model::files::Files;
use crate::sandbox::stop::Stop;
use std::collections::BTreeMap;
use std::sync::Arc;
use wasmtime_wasi::p1::types::{Errno, Filestat, Filetype};

pub(super) type Inode = u64;
/// Lower numbers are left to the standard streams.
pub(super) const ROOT: Inode = 8;
const MAX_MADE_ENTRIES: usize = 10_000;
const MAX_NAME: usize = 255;
const MAX_SYMLINKS_FOLLOWED: u32 = 32;

pub(super) struct Tree {
    nodes: BTreeMap<Inode, Node>,
    next_inode: Inode,
    last_serial: u64,
    entries: usize,
    most_entries: usize,
    size: u64,
    steps: u64,
}

pub(super) struct Node {
    pub kind: Kind,
    pub accessed: u64,
    pub modified: u64,
    links: u64,
    opened: u32,
}

pub(super) enum Kind {
    /// Shared with the caller's copy until it is written.
    File(Arc<Vec<u8>>),
    Folder {
        entries: Entries,
        parent: Inode,
    },
    Symlink(String),
}

/// Each name has an inode, and a serial number that keeps its place in a listing while others are removed.
type Entries = BTreeMap<String, (Inode, u64)>;

impl Kind {
    pub(super) fn folder(parent: Inode) -> Self {
        Kind::Folder { entries: BTreeMap::new(), parent }
    }
}

/// Where a path leads.
pub(super) struct Place {
    pub folder: Inode,
    /// `None` if the path ends in `.` or `..`.
    pub name: Option<String>,
    pub inode: Option<Inode>,
    /// The path ends in a slash.
    pub must_be_folder: bool,
}

impl Tree {
    pub(super) fn new(files: &Files) -> Self {
        let mut tree = Tree {
            nodes: BTreeMap::new(),
            next_inode: ROOT,
            last_serial: 2,
            entries: 0,
            most_entries: 0,
            size: 0,
            steps: 0,
        };
        tree.add_node(Kind::folder(ROOT));
        tree.node(ROOT).links = 1;
        let mut folders = BTreeMap::from([("", ROOT)]);
        let contents = files.shared().map(|(path, bytes)| (path, Some(bytes)));
        for (path, bytes) in files.folders().map(|path| (path, None)).chain(contents).collect::<BTreeMap<_, _>>() {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let folder = folders[folder];
            let inode = tree.add_node(bytes.map_or(Kind::folder(folder), |bytes| Kind::File(bytes.clone())));
            tree.attach(folder, name, inode);
            folders.insert(path, inode);
        }
        Tree { most_entries: tree.entries + MAX_MADE_ENTRIES, size: files.size().0, ..tree }
    }

    /// The bytes in all files, those that are removed but still open included.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    /// The steps taken since the last time, to be paid for.
    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    pub(super) fn node(&mut self, inode: Inode) -> &mut Node {
        self.nodes.get_mut(&inode).expect("a node lives while it is linked or open")
    }

    pub(super) fn stat(&self, inode: Inode) -> Filestat {
        let node = &self.nodes[&inode];
        let (filetype, size) = match &node.kind {
            Kind::File(bytes) => (Filetype::RegularFile, bytes.len()),
            Kind::Folder { .. } => (Filetype::Directory, 0),
            Kind::Symlink(target) => (Filetype::SymbolicLink, target.len()),
        };
        let atim = node.accessed;
        let mtim = node.modified;
        let ctim = START_OF_RUN;
        Filestat { dev: 1, ino: inode, filetype, nlink: node.links, size: size as u64, atim, mtim, ctim }
    }

    /// A folder's entries and its parent.
    pub(super) fn folder(&self, inode: Inode) -> Option<(&Entries, Inode)> {
        match &self.nodes.get(&inode)?.kind {
            Kind::Folder { entries, parent } => Some((entries, *parent)),
            _ => None,
        }
    }

    /// The entries of a folder after the one with the serial number `after`, each with its own.
    pub(super) fn listing(&mut self, folder: Inode, after: u64) -> impl Iterator<Item = (u64, &str, Filestat)> {
        self.steps += self.folder(folder).map_or(0, |(entries, _)| entries.len() as u64);
        let mut listing = Vec::new();
        if let Some((entries, parent)) = self.folder(folder) {
            // A folder that was removed while open may have lost its parent too.
            listing.extend([(1, ".", folder), (2, "..", if self.folder(parent).is_some() { parent } else { folder })]);
            listing.extend(entries.iter().map(|(name, (inode, serial))| (*serial, name.as_str(), *inode)));
        }
        listing.retain(|(serial, ..)| *serial > after);
        listing.sort_unstable();
        listing.into_iter().map(|(serial, name, inode)| (serial, name, self.stat(inode)))
    }

    pub(super) fn content(&mut self, inode: Inode) -> Result<&mut Arc<Vec<u8>>, Errno> {
        match &mut self.node(inode).kind {
            Kind::File(bytes) => Ok(bytes),
            _ => Err(Errno::Badf),
        }
    }

    pub(super) fn resize(&mut self, inode: Inode, size: u64) -> Result<(), Errno> {
        let bytes = self.content(inode)?;
        let old_size = bytes.len() as u64;
        if size < old_size {
            *bytes = Arc::new(bytes[..size as usize].to_vec());
        } else {
            Arc::make_mut(bytes).resize(size as usize, 0);
        }
        self.size = self.size - old_size + size;
        Ok(())
    }

    /// Walks `path` from `start`, and never above it.
    pub(super) fn resolve(&mut self, start: Inode, path: &str, follow: bool) -> Result<Place, Errno> {
        let mut must_be_folder = path.ends_with('/');
        let mut remaining = components(path)?;
        let mut above = Vec::new();
        let mut folder = start;
        let mut followed = 0;
        while let Some(name) = remaining.pop() {
            self.steps += 1;
            let (entries, _) = self.folder(folder).ok_or(Errno::Notdir)?;
            match (name.as_str(), entries.get(&name).map(|(inode, _)| (*inode, &self.nodes[inode].kind))) {
                (".", _) => {}
                ("..", _) => folder = above.pop().ok_or(Errno::Perm)?,
                _ if name.len() > MAX_NAME => return Err(Errno::Nametoolong),
                (_, Some((_, Kind::Symlink(target)))) if follow || !remaining.is_empty() => {
                    followed += 1;
                    if followed > MAX_SYMLINKS_FOLLOWED {
                        return Err(Errno::Loop);
                    }
                    must_be_folder |= remaining.is_empty() && target.ends_with('/');
                    remaining.extend(components(target)?);
                }
                (_, found) if remaining.is_empty() => {
                    return Ok(Place {
                        folder,
                        name: Some(name),
                        inode: found.map(|(inode, _)| inode),
                        must_be_folder,
                    });
                }
                (_, Some((inode, _))) => above.push(std::mem::replace(&mut folder, inode)),
                (_, None) => return Err(Errno::Noent),
            }
        }
        Ok(Place { folder, name: None, inode: Some(folder), must_be_folder })
    }

    /// What is at a place.
    pub(super) fn existing(&self, place: &Place) -> Result<Inode, Errno> {
        let inode = place.inode.ok_or(Errno::Noent)?;
        if place.must_be_folder && self.folder(inode).is_none() { Err(Errno::Notdir) } else { Ok(inode) }
    }

    pub(super) fn create(&mut self, place: &Place, kind: Kind) -> Answer<Inode> {
        let name = self.vacant(place, matches!(kind, Kind::Folder { .. }))?;
        let inode = self.add_node(kind);
        self.attach(place.folder, name, inode);
        Ok(inode)
    }

    pub(super) fn link(&mut self, place: &Place, inode: Inode) -> Answer {
        let name = self.vacant(place, false)?;
        self.attach(place.folder, name, inode);
        Ok(())
    }

    pub(super) fn unlink(&mut self, place: &Place) -> Result<(), Errno> {
        let name = place.name.as_ref().ok_or(Errno::Inval)?;
        let Kind::Folder { entries, .. } = &mut self.node(place.folder).kind else { return Err(Errno::Notdir) };
        let (inode, _) = entries.remove(name).ok_or(Errno::Noent)?;
        self.entries -= 1;
        self.node(inode).links -= 1;
        self.drop_if_unused(inode);
        Ok(())
    }

    pub(super) fn rename(&mut self, from: &Place, to: &Place) -> Result<(), Errno> {
        let inode = self.existing(from)?;
        let (Some(_), Some(name)) = (&from.name, &to.name) else { return Err(Errno::Busy) };
        let is_folder = self.folder(inode).is_some();
        match to.inode.map(|replaced| self.folder(replaced)) {
            _ if to.inode == Some(inode) => return Ok(()),
            _ if self.nodes[&to.folder].links == 0 => return Err(Errno::Noent),
            _ if to.must_be_folder && !is_folder => return Err(Errno::Notdir),
            Some(None) if is_folder => return Err(Errno::Notdir),
            Some(Some(_)) if !is_folder => return Err(Errno::Isdir),
            Some(Some((entries, _))) if !entries.is_empty() => return Err(Errno::Notempty),
            _ => {}
        }
        if self.is_within(to.folder, inode) {
            return Err(Errno::Inval);
        }
        if to.inode.is_some() {
            self.unlink(to)?;
        }
        self.attach(to.folder, name, inode);
        self.unlink(from)
    }

    pub(super) fn open(&mut self, inode: Inode) {
        self.node(inode).opened += 1;
    }

    pub(super) fn close(&mut self, inode: Inode) {
        let node = self.node(inode);
        node.opened = node.opened.saturating_sub(1);
        self.drop_if_unused(inode);
    }

    /// The regular files. One whose name or size no [`Files`] can hold is left out.
    pub(super) fn into_files(self) -> Files {
        const MAX_PATH: usize = 4096;
        let mut files = Files::new();
        let mut pending = vec![(String::new(), ROOT)];
        while let Some((path, inode)) = pending.pop() {
            match &self.nodes[&inode].kind {
                Kind::File(bytes) => drop(files.insert_shared(&path, bytes.clone())),
                Kind::Folder { entries, .. } if path.len() < MAX_PATH => {
                    pending.extend(entries.iter().map(|(name, (inode, _))| (format!("{path}/{name}"), *inode)));
                }
                _ => {}
            }
        }
        files
    }

    fn is_within(&mut self, mut folder: Inode, ancestor: Inode) -> bool {
        while folder != ancestor && folder != ROOT {
            self.steps += 1;
            folder = self.folder(folder).map_or(ROOT, |(_, parent)| parent);
        }
        folder == ancestor
    }

    fn vacant<'a>(&self, place: &'a Place, for_folder: bool) -> Result<&'a str, Failure> {
        match (&place.name, place.inode) {
            (None, _) | (_, Some(_)) => Err(Errno::Exist.into()),
            _ if self.nodes[&place.folder].links == 0 || (place.must_be_folder && !for_folder) => {
                Err(Errno::Noent.into())
            }
            _ if self.entries >= self.most_entries => Err(Stop::TooManyFiles { limit: MAX_MADE_ENTRIES }.into()),
            (Some(name), None) => Ok(name),
        }
    }

    fn add_node(&mut self, kind: Kind) -> Inode {
        let node = Node { kind, accessed: START_OF_RUN, modified: START_OF_RUN, links: 0, opened: 0 };
        self.nodes.insert(self.next_inode, node);
        self.next_inode += 1;
        self.next_inode - 1
    }

    fn attach(&mut self, folder: Inode, name: &str, inode: Inode) {
        self.last_serial += 1;
        let serial = self.last_serial;
        if let Kind::Folder { entries, .. } = &mut self.node(folder).kind {
            entries.insert(name.to_owned(), (inode, serial));
        }
        self.entries += 1;
        let node = self.node(inode);
        node.links += 1;
        if let Kind::Folder { parent, .. } = &mut node.kind {
            *parent = folder;
        }
    }

    fn drop_if_unused(&mut self, inode: Inode) {
        let node = self.node(inode);
        if node.links == 0 && node.opened == 0 {
            if let Kind::File(bytes) = &node.kind {
                self.size -= bytes.len() as u64;
            }
            self.nodes.remove(&inode);
        }
    }
}

/// Last first, so that they pop in order.
fn components(path: &str) -> Result<Vec<String>, Errno> {
    match path {
        "" => Err(Errno::Noent),
        _ if path.starts_with('/') => Err(Errno::Perm),
        _ => Ok(path.rsplit('/').filter(|name| !name.is_empty()).map(str::to_owned).collect()),
    }
}
