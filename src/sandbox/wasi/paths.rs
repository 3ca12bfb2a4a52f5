//! The calls that take a path, and listing a folder.

use super::descriptors::{Descriptor, Target};
use super::ram::Buffer;
use super::tree::{Inode, Kind, Place, ROOT};
use super::{Answer, Call, decode};
use std::sync::Arc;
use wasmtime_wasi::p1::types::{Errno, Filestat, Lookupflags, Oflags, Rights};

/// Our own device, and those that programs written for Unix open. They are in no listing.
const DEVICES: [(&str, Target); 7] = [
    ("dev/fuelgauge", Target::Marks),
    ("dev/stdin", Target::Stdin),
    ("dev/stdout", Target::Stdout),
    ("dev/stderr", Target::Stderr),
    ("dev/null", Target::Null),
    ("dev/random", Target::Random),
    ("dev/urandom", Target::Random),
];
const NO_FOLLOW: i32 = 0;

#[expect(clippy::too_many_arguments, reason = "the signatures are WASI's")]
impl Call<'_> {
    pub(super) fn path_open(
        &mut self,
        fd: u32,
        lookup: i32,
        path: u32,
        length: u32,
        how: i32,
        rights: u64,
        _inherited: u64,
        flags: i32,
        out: u32,
    ) -> Answer {
        let how = decode(how)?;
        let flags = decode(flags)?;
        let rights = Rights::from_bits_truncate(rights);
        let opened = if let Some(original) = self.find_descriptor(fd, path, length)? {
            self.system.descriptors.duplicate(original)?
        } else {
            let target = match self.find_device(fd, path, length)? {
                Some(Target::Attached(index)) => self.open_attached(index, how, rights)?,
                Some(device) => device,
                None => {
                    let place = self.place(fd, lookup, path, length)?;
                    self.open_place(&place, how, rights)?
                }
            };
            self.system.descriptors.add(Descriptor::new(target, rights, flags))?
        };
        if let Some(inode) = self.system.descriptors.get(opened)?.inode() {
            self.system.tree.open(inode);
        }
        self.ram.put(out, opened)
    }

    pub(super) fn path_create_directory(&mut self, fd: u32, path: u32, length: u32) -> Answer {
        let place = self.place(fd, NO_FOLLOW, path, length)?;
        self.system.tree.create(&place, Kind::folder(place.folder)).map(drop)
    }

    pub(super) fn path_remove_directory(&mut self, fd: u32, path: u32, length: u32) -> Answer {
        let place = self.place(fd, NO_FOLLOW, path, length)?;
        let tree = &mut self.system.tree;
        let (entries, _) = tree.folder(tree.existing(&place)?).ok_or(Errno::Notdir)?;
        Ok(if entries.is_empty() { tree.unlink(&place) } else { Err(Errno::Notempty) }?)
    }

    pub(super) fn path_unlink_file(&mut self, fd: u32, path: u32, length: u32) -> Answer {
        let place = self.place(fd, NO_FOLLOW, path, length)?;
        let tree = &mut self.system.tree;
        Ok(if tree.folder(tree.existing(&place)?).is_some() { Err(Errno::Isdir) } else { tree.unlink(&place) }?)
    }

    pub(super) fn path_filestat_get(&mut self, fd: u32, lookup: i32, path: u32, length: u32, out: u32) -> Answer {
        let target = match self.find_device(fd, path, length)? {
            Some(device) => device,
            None => Target::File(self.find(fd, lookup, path, length)?),
        };
        self.ram.put(out, self.stat(target))
    }

    pub(super) fn path_filestat_set_times(
        &mut self,
        fd: u32,
        lookup: i32,
        path: u32,
        length: u32,
        accessed: u64,
        modified: u64,
        flags: i32,
    ) -> Answer {
        let inode = self.find(fd, lookup, path, length)?;
        self.set_times(inode, accessed, modified, flags)
    }

    pub(super) fn path_link(
        &mut self,
        fd: u32,
        lookup: i32,
        path: u32,
        length: u32,
        to_fd: u32,
        to: u32,
        to_length: u32,
    ) -> Answer {
        let inode = self.find(fd, lookup, path, length)?;
        if self.system.tree.folder(inode).is_some() {
            return Err(Errno::Perm.into());
        }
        let place = self.place(to_fd, NO_FOLLOW, to, to_length)?;
        self.system.tree.link(&place, inode)
    }

    pub(super) fn path_symlink(&mut self, target: u32, target_length: u32, fd: u32, path: u32, length: u32) -> Answer {
        let target = self.ram.path(target, target_length)?;
        let place = self.place(fd, NO_FOLLOW, path, length)?;
        if target.starts_with('/') {
            return Err(Errno::Perm.into());
        }
        self.charge_bytes(target_length.into(), self.prices.transferred_byte);
        self.system.tree.create(&place, Kind::Symlink(target)).map(drop)
    }

    pub(super) fn path_readlink(&mut self, fd: u32, path: u32, length: u32, to: u32, size: u32, out: u32) -> Answer {
        let inode = self.find(fd, NO_FOLLOW, path, length)?;
        let Kind::Symlink(target) = &self.system.tree.node(inode).kind else { return Err(Errno::Inval.into()) };
        let written = self.ram.fill(Buffer { address: to, length: size }, target.as_bytes())?;
        self.charge_bytes(written.into(), self.prices.transferred_byte);
        self.ram.put(out, written)
    }

    pub(super) fn path_rename(&mut self, fd: u32, path: u32, length: u32, to_fd: u32, to: u32, size: u32) -> Answer {
        let from = self.place(fd, NO_FOLLOW, path, length)?;
        let to = self.place(to_fd, NO_FOLLOW, to, size)?;
        Ok(self.system.tree.rename(&from, &to)?)
    }

    pub(super) fn fd_readdir(&mut self, fd: u32, address: u32, length: u32, cookie: u64, out: u32) -> Answer {
        let target = self.system.descriptors.get(fd)?.target;
        let listing = match target {
            Target::Folder(folder) => encoded(self.system.tree.listing(folder, cookie), length),
            Target::Attached(folder) if self.system.attached_content(folder).is_err() => {
                let attached = &self.system.attached;
                let entry = |(index, name)| (index as u64, name, self.system.attached_stat(index));
                let listing = encoded(attached.children(folder).filter(|it| it.0 as u64 > cookie).map(entry), length);
                // Finding a folder's entries may pass over all the others.
                self.charge(attached.entries.len() as u64);
                listing
            }
            _ => return Err(Errno::Notdir.into()),
        };
        let written = self.ram.fill(Buffer { address, length }, &listing)?;
        self.charge_bytes(written.into(), self.prices.transferred_byte);
        self.ram.put(out, written)
    }

    /// WASI has no `dup`. As on BSD, opening `/dev/fd/N` does its work.
    fn find_descriptor(&mut self, fd: u32, path: u32, length: u32) -> Answer<Option<u32>> {
        let is_from_root = self.system.descriptors.get(fd)?.target == Target::Folder(ROOT);
        let name = self.ram.path(path, length)?;
        Ok(name.strip_prefix("dev/fd/").filter(|_| is_from_root).and_then(|number| number.parse().ok()))
    }

    fn find_device(&mut self, fd: u32, path: u32, length: u32) -> Answer<Option<Target>> {
        let start = self.system.descriptors.get(fd)?.target;
        let name = self.ram.path(path, length)?;
        match DEVICES.iter().find(|(device, _)| start == Target::Folder(ROOT) && *device == name) {
            Some((_, device)) => Ok(Some(*device)),
            None => Ok(self.find_attached(fd, &name)?.map(Target::Attached)),
        }
    }

    fn open_place(&mut self, place: &Place, how: Oflags, rights: Rights) -> Answer<Target> {
        let tree = &mut self.system.tree;
        let inode = match place.inode {
            _ if how.contains(Oflags::DIRECTORY | Oflags::CREAT) => return Err(Errno::Inval.into()),
            Some(_) if how.contains(Oflags::CREAT | Oflags::EXCL) => return Err(Errno::Exist.into()),
            None if how.contains(Oflags::CREAT) => tree.create(place, Kind::File(Arc::default()))?,
            _ => tree.existing(place)?,
        };
        let changes_it = rights.contains(Rights::FD_WRITE) || how.intersects(Oflags::TRUNC | Oflags::CREAT);
        match tree.node(inode).kind {
            Kind::Symlink(_) => Err(Errno::Loop.into()),
            Kind::Folder { .. } if changes_it => Err(Errno::Isdir.into()),
            Kind::Folder { .. } => Ok(Target::Folder(inode)),
            Kind::File(_) if how.contains(Oflags::DIRECTORY) => Err(Errno::Notdir.into()),
            Kind::File(_) if how.contains(Oflags::TRUNC) => self.resize(inode, 0).map(|()| Target::File(inode)),
            Kind::File(_) => Ok(Target::File(inode)),
        }
    }

    fn find(&mut self, fd: u32, lookup: i32, path: u32, length: u32) -> Answer<Inode> {
        let place = self.place(fd, lookup, path, length)?;
        Ok(self.system.tree.existing(&place)?)
    }

    fn place(&mut self, fd: u32, lookup: i32, path: u32, length: u32) -> Answer<Place> {
        let start = self.start_folder(fd)?;
        let path = self.ram.path(path, length)?;
        let follow = decode::<Lookupflags, _>(lookup)?.contains(Lookupflags::SYMLINK_FOLLOW);
        self.charge_bytes(length.into(), self.prices.transferred_byte);
        Ok(self.system.tree.resolve(start, &path, follow)?)
    }

    fn start_folder(&mut self, fd: u32) -> Result<Inode, Errno> {
        match self.system.descriptors.get(fd)?.target {
            Target::Folder(inode) => Ok(inode),
            _ => Err(Errno::Notdir),
        }
    }
}

/// Directory entries, each with the cookie of the next, until there are `length` bytes.
fn encoded<'a>(entries: impl Iterator<Item = (u64, &'a str, Filestat)>, length: u32) -> Vec<u8> {
    let mut listing = Vec::new();
    for (next, name, stat) in entries {
        if listing.len() >= length as usize {
            break;
        }
        listing.extend([next, stat.ino].map(u64::to_le_bytes).as_flattened());
        listing.extend([name.len() as u32, stat.filetype as u32].map(u32::to_le_bytes).as_flattened());
        listing.extend(name.as_bytes());
    }
    listing
}
