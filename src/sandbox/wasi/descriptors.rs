//! File descriptors, and the calls on them that move no data.

use super::clock::START_OF_RUN;
use super::ram::Buffer;
use super::tree::{Inode, ROOT};
use super::{Answer, Call, decode};
use wasmtime_wasi::p1::types::{
    Advice, Clockid, Errno, Fdflags, Fdstat, Filestat, Filetype, Fstflags, Prestat, PrestatDir, Rights,
};

const MAX_OPEN: usize = 1024;
/// C libraries start in `/`, so relative paths and absolute ones both lead here.
const ROOT_NAME: &str = "/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Stdin,
    Stdout,
    Stderr,
    Null,
    Random,
    Marks,
    File(Inode),
    Folder(Inode),
    /// A file or folder under `/dev/module`.
    Attached(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    pub target: Target,
    pub position: u64,
    pub flags: Fdflags,
    /// Of these, only reading and writing are enforced.
    pub rights: Rights,
    is_preopen: bool,
}

impl Descriptor {
    pub(super) fn new(target: Target, rights: Rights, flags: Fdflags) -> Self {
        Descriptor { target, position: 0, flags, rights, is_preopen: false }
    }

    pub(super) fn inode(&self) -> Option<Inode> {
        match self.target {
            Target::File(inode) | Target::Folder(inode) => Some(inode),
            _ => None,
        }
    }
}

pub(super) struct Descriptors {
    /// For each number, its place in `open`. Duplicates have the same place, and so share a position and flags.
    numbers: Vec<Option<usize>>,
    /// Each with the count of the numbers that lead to it.
    open: Vec<(Descriptor, usize)>,
}

impl Descriptors {
    pub(super) fn standard() -> Self {
        let stream = |target, rights| Descriptor::new(target, rights, Fdflags::empty());
        let open = [
            stream(Target::Stdin, Rights::FD_READ),
            stream(Target::Stdout, Rights::FD_WRITE),
            stream(Target::Stderr, Rights::FD_WRITE),
            Descriptor { is_preopen: true, ..stream(Target::Folder(ROOT), Rights::all()) },
        ];
        Descriptors { numbers: (0..open.len()).map(Some).collect(), open: open.map(|it| (it, 1)).into() }
    }

    fn place(&self, fd: u32) -> Result<usize, Errno> {
        self.numbers.get(fd as usize).copied().flatten().ok_or(Errno::Badf)
    }

    pub(super) fn get(&mut self, fd: u32) -> Result<&mut Descriptor, Errno> {
        let place = self.place(fd)?;
        Ok(&mut self.open[place].0)
    }

    pub(super) fn add(&mut self, descriptor: Descriptor) -> Result<u32, Errno> {
        let place = self.open.iter().position(|(_, users)| *users == 0).unwrap_or(self.open.len());
        self.open.resize(self.open.len().max(place + 1), (descriptor, 0));
        self.open[place].0 = descriptor;
        self.number(place)
    }

    pub(super) fn duplicate(&mut self, fd: u32) -> Result<u32, Errno> {
        self.number(self.place(fd)?)
    }

    /// Takes the lowest free number, as POSIX does.
    fn number(&mut self, place: usize) -> Result<u32, Errno> {
        let fd = self.numbers.iter().position(Option::is_none).unwrap_or(self.numbers.len());
        if fd == MAX_OPEN {
            return Err(Errno::Mfile);
        }
        self.numbers.resize(self.numbers.len().max(fd + 1), None);
        self.numbers[fd] = Some(place);
        self.open[place].1 += 1;
        Ok(fd as u32)
    }

    fn take(&mut self, fd: u32) -> Result<Descriptor, Errno> {
        let place = self.place(fd)?;
        self.numbers[fd as usize] = None;
        self.open[place].1 -= 1;
        Ok(self.open[place].0)
    }

    fn has(&self, target: Target) -> bool {
        self.open.iter().any(|(descriptor, users)| descriptor.target == target && *users > 0)
    }
}

impl Call<'_> {
    pub(super) fn fd_close(&mut self, fd: u32) -> Answer {
        if let Some(inode) = self.system.descriptors.take(fd)?.inode() {
            self.system.tree.close(inode);
        }
        if let Some(pipe) = self.system.streams.stdout.pipe() {
            pipe.state().is_closed |= !self.system.descriptors.has(Target::Stdout);
        }
        Ok(())
    }

    pub(super) fn fd_renumber(&mut self, from: u32, to: u32) -> Answer {
        self.system.descriptors.place(from)?;
        if from != to {
            self.system.descriptors.place(to)?;
            self.system.descriptors.numbers.swap(from as usize, to as usize);
            self.fd_close(from)?;
        }
        Ok(())
    }

    pub(super) fn fd_fdstat_get(&mut self, fd: u32, out: u32) -> Answer {
        let Descriptor { target, flags, rights, .. } = *self.system.descriptors.get(fd)?;
        let access = Rights::FD_READ | Rights::FD_WRITE;
        let of_files = Rights::FD_SEEK | Rights::FD_TELL | Rights::FD_FILESTAT_SET_SIZE | Rights::FD_ALLOCATE;
        let (fs_rights_base, fs_rights_inheriting) = match target {
            // The right to truncate by path exists only to be dropped, and rights cannot be dropped here.
            Target::Folder(_) => (Rights::all() - access - of_files - Rights::PATH_FILESTAT_SET_SIZE, Rights::all()),
            // A C library takes a device that cannot seek for a terminal, so every kind claims that it can.
            _ => ((Rights::all() - access) | (rights & access), Rights::empty()),
        };
        let fs_filetype = self.stat(target).filetype;
        self.ram.put(out, Fdstat { fs_filetype, fs_flags: flags, fs_rights_base, fs_rights_inheriting })
    }

    pub(super) fn fd_fdstat_set_flags(&mut self, fd: u32, flags: i32) -> Answer {
        self.system.descriptors.get(fd)?.flags = decode(flags)?;
        Ok(())
    }

    pub(super) fn fd_fdstat_set_rights(&mut self, fd: u32, _base: u64, _inheriting: u64) -> Answer {
        self.system.descriptors.get(fd)?;
        Err(Errno::Notsup.into())
    }

    pub(super) fn fd_filestat_get(&mut self, fd: u32, out: u32) -> Answer {
        let target = self.system.descriptors.get(fd)?.target;
        self.ram.put(out, self.stat(target))
    }

    pub(super) fn fd_filestat_set_size(&mut self, fd: u32, size: u64) -> Answer {
        let inode = self.writable_file(fd)?;
        self.resize(inode, size)
    }

    pub(super) fn fd_allocate(&mut self, fd: u32, offset: u64, length: u64) -> Answer {
        let inode = self.writable_file(fd)?;
        self.resize(inode, offset.saturating_add(length).max(self.system.tree.stat(inode).size))
    }

    pub(super) fn fd_filestat_set_times(&mut self, fd: u32, accessed: u64, modified: u64, flags: i32) -> Answer {
        let inode = self.system.descriptors.get(fd)?.inode().ok_or(Errno::Badf)?;
        self.set_times(inode, accessed, modified, flags)
    }

    pub(super) fn fd_advise(&mut self, fd: u32, _offset: u64, _length: u64, advice: i32) -> Answer {
        decode::<Advice, _>(advice)?;
        self.check_not_folder(fd)
    }

    /// A folder's descriptor is only for paths and listings, like one opened with `O_PATH` on Linux.
    pub(super) fn check_not_folder(&mut self, fd: u32) -> Answer {
        match self.system.descriptors.get(fd)?.target {
            Target::Folder(_) => Err(Errno::Badf.into()),
            _ => Ok(()),
        }
    }

    pub(super) fn fd_sync(&mut self, fd: u32) -> Answer {
        self.system.descriptors.get(fd)?;
        Ok(())
    }

    pub(super) fn fd_datasync(&mut self, fd: u32) -> Answer {
        self.fd_sync(fd)
    }

    pub(super) fn fd_prestat_get(&mut self, fd: u32, out: u32) -> Answer {
        self.check_preopen(fd)?;
        self.ram.put(out, Prestat::Dir(PrestatDir { pr_name_len: ROOT_NAME.len() as u32 }))
    }

    pub(super) fn fd_prestat_dir_name(&mut self, fd: u32, address: u32, length: u32) -> Answer {
        self.check_preopen(fd)?;
        let written = self.ram.fill(Buffer { address, length }, ROOT_NAME.as_bytes())?;
        if written as usize == ROOT_NAME.len() { Ok(()) } else { Err(Errno::Nametoolong.into()) }
    }

    pub(super) fn stat(&self, target: Target) -> Filestat {
        let (ino, filetype, size) = match target {
            Target::File(inode) | Target::Folder(inode) => return self.system.tree.stat(inode),
            Target::Attached(index) => return self.system.attached_stat(index),
            Target::Stdin if let Some(size) = self.system.streams.stdin.size() => (1, Filetype::RegularFile, size),
            // WASI has no name for a pipe.
            Target::Stdin => (1, Filetype::Unknown, 0),
            Target::Stdout => (2, Filetype::Unknown, 0),
            Target::Stderr => (3, Filetype::Unknown, 0),
            Target::Null => (4, Filetype::CharacterDevice, 0),
            Target::Marks => (6, Filetype::CharacterDevice, 0),
            Target::Random => (5, Filetype::CharacterDevice, 0),
        };
        Filestat { dev: 1, ino, filetype, nlink: 1, size, atim: START_OF_RUN, mtim: START_OF_RUN, ctim: START_OF_RUN }
    }

    pub(super) fn set_times(&mut self, inode: Inode, accessed: u64, modified: u64, flags: i32) -> Answer {
        let flags: Fstflags = decode(flags)?;
        let now = self.now(Clockid::Realtime);
        let choose = |given, to_given, to_now| match (flags.contains(to_given), flags.contains(to_now)) {
            (true, true) => Err(Errno::Inval),
            (true, false) => Ok(Some(given)),
            (false, to_now) => Ok(to_now.then_some(now)),
        };
        let accessed = choose(accessed, Fstflags::ATIM, Fstflags::ATIM_NOW)?;
        let modified = choose(modified, Fstflags::MTIM, Fstflags::MTIM_NOW)?;
        let node = self.system.tree.node(inode);
        node.accessed = accessed.unwrap_or(node.accessed);
        node.modified = modified.unwrap_or(node.modified);
        Ok(())
    }

    pub(super) fn resize(&mut self, inode: Inode, size: u64) -> Answer {
        let old_size = self.system.tree.stat(inode).size;
        self.system.check_output(size.saturating_sub(old_size))?;
        // Growing writes the new part, and shrinking copies what is left.
        self.charge_bytes(size.checked_sub(old_size).unwrap_or(size), self.prices.transferred_byte);
        self.system.tree.resize(inode, size)?;
        self.system.note_output();
        Ok(())
    }

    fn writable_file(&mut self, fd: u32) -> Result<Inode, Errno> {
        match self.system.descriptors.get(fd)? {
            Descriptor { target: Target::File(inode), rights, .. } if rights.contains(Rights::FD_WRITE) => Ok(*inode),
            _ => Err(Errno::Badf),
        }
    }

    fn check_preopen(&mut self, fd: u32) -> Result<(), Errno> {
        if self.system.descriptors.get(fd)?.is_preopen { Ok(()) } else { Err(Errno::Badf) }
    }
}
