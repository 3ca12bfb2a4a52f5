//! `/dev/module`: the files that the module carries, as a folder that cannot be changed.

use super::clock::START_OF_RUN;
use super::descriptors::Target;
use super::tree::ROOT;
use super::{Answer, Call, System};
use wasmtime_wasi::p1::types::{Errno, Filestat, Filetype, Oflags, Rights};

const MOUNT: &str = "dev/module";
const DEVICE: u64 = 2;

impl System {
    pub(super) fn attached_content(&self, index: usize) -> Result<&[u8], Errno> {
        Ok(self.wasm.get(self.attached.entries[index].content.clone().ok_or(Errno::Isdir)?))
    }

    pub(super) fn attached_stat(&self, index: usize) -> Filestat {
        let content = self.attached_content(index);
        let filetype = if content.is_ok() { Filetype::RegularFile } else { Filetype::Directory };
        let ino = index as u64 + 1;
        let size = content.map_or(0, <[u8]>::len) as u64;
        let time = START_OF_RUN;
        Filestat { dev: DEVICE, ino, filetype, nlink: 1, size, atim: time, mtim: time, ctim: time }
    }
}

impl Call<'_> {
    /// The entry that a path names, or `None` if the path leads elsewhere.
    pub(super) fn find_attached(&mut self, fd: u32, path: &str) -> Answer<Option<usize>> {
        let attached = &self.system.attached;
        let (start, rest) = match (self.system.descriptors.get(fd)?.target, path.strip_prefix(MOUNT)) {
            (Target::Attached(folder), _) => (attached.entries[folder].path.as_str(), path),
            (Target::Folder(ROOT), Some(rest)) if rest.is_empty() || rest.starts_with('/') => ("", rest),
            _ => return Ok(None),
        };
        let mut parts = Vec::new();
        for part in start.split('/').chain(rest.split('/')).filter(|part| !["", "."].contains(part)) {
            if part == ".." { _ = parts.pop() } else { parts.push(part) }
        }
        let found = attached.find(&parts.join("/"));
        self.charge_bytes(path.len() as u64, self.prices.transferred_byte);
        Ok(Some(found.ok_or(Errno::Noent)?))
    }

    pub(super) fn open_attached(&mut self, index: usize, how: Oflags, rights: Rights) -> Result<Target, Errno> {
        if rights.contains(Rights::FD_WRITE) || how.intersects(Oflags::TRUNC | Oflags::CREAT) {
            return Err(Errno::Rofs);
        }
        if how.contains(Oflags::DIRECTORY) && self.system.attached_content(index).is_ok() {
            return Err(Errno::Notdir);
        }
        Ok(Target::Attached(index))
    }
}
