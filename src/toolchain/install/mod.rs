//! The installed parts of toolchains.
//!
//! A part is a folder whose name says all about its content. It is made elsewhere and renamed into place under
//! a lock, so it is either whole or absent, however many processes want it and whenever one is killed.

pub(super) mod download;
pub(super) mod embedded;
pub(super) mod pack;
pub(super) mod part_archive;
pub(super) mod prebuilt;
pub(super) mod recipe;
pub(super) mod surroundings;

use crate::host::cache::Cache;
use crate::host::home::Home;
use crate::host::memory_cache::MemoryCache;
use crate::model::digest::{fingerprint, sha256_of_reader};
use crate::model::error::{During, Error, Result};
use crate::model::files::read_at_most;
use crate::model::units::Bytes;
use crate::sandbox::{MAX_MODULE, MappedModule, ModuleBytes, Sandbox};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

const BUILDS_KEPT: Bytes = Bytes::gib(1);
const MAPPED_INTERPRETERS: usize = 16;

/// How an installation is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A step has begun, or got further.
    #[non_exhaustive]
    Working {
        /// What is being done, such as `building libstdc++`.
        step: &'a str,
        /// How many of the step's items are done.
        done: u64,
        /// How many it has, or 0 if that is not known.
        total: u64,
    },
    /// More of a download has come. Its step has been announced before this.
    #[non_exhaustive]
    Downloading {
        /// The name of the package.
        what: &'a str,
        /// How much of it is here.
        received: Bytes,
    },
    /// Nothing is being installed any more.
    Idle,
}

pub(super) struct Store {
    pub home: Home,
    pub folder: PathBuf,
    pub builds: Cache,
    /// Runs interpreters, when they compile or are set up.
    pub sandbox: Sandbox,
    interpreters: MemoryCache<PathBuf, Arc<MappedModule>>,
    pub observer: Arc<dyn Fn(Progress<'_>) + Send + Sync>,
}

impl Store {
    pub(super) fn open(home: &Home) -> Result<Self> {
        Ok(Store {
            home: home.clone(),
            folder: home.private_folder("toolchains")?,
            builds: Cache::open(home, "builds", BUILDS_KEPT)?,
            sandbox: Sandbox::new(home)?,
            interpreters: MemoryCache::new(MAPPED_INTERPRETERS),
            observer: Arc::new(|_| {}),
        })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.folder.join(name).is_dir()
    }

    /// Whether a pack holds the part.
    pub(super) fn has_prebuilt(&self, name: &str) -> Result<bool> {
        prebuilt::find(name).map(|pack| pack.is_some())
    }

    /// The folder of a part. If it is missing, it comes from a pack, or else `make` fills it.
    pub(super) fn part(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        self.part_without_packs(name, |draft| {
            let Some(mut pack) = prebuilt::find(name)? else { return make(draft) };
            self.announce(&format!("unpacking {}", kind_of_part(name)), 0, 0);
            prebuilt::unpack(&mut pack, name, draft)
        })
    }

    pub(super) fn part_without_packs(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        if self.has(name) {
            return Ok(folder);
        }
        let made = self.lock(name).and_then(|_lock| {
            if self.has(name) {
                return Ok(());
            }
            let scratch = self.home.scratch()?;
            let draft = scratch.path().join(name);
            fs::create_dir(&draft).during("create", &draft)?;
            make(&draft)?;
            fs::rename(&draft, &folder).during("create", &folder)
        });
        (self.observer)(Progress::Idle);
        made.map(|()| folder)
    }

    /// The module in an installed file, with attached files or an extension after it.
    pub(super) fn append_to(&self, interpreter: &Path, sections: Vec<u8>) -> Result<ModuleBytes> {
        let map = || self.sandbox.map(interpreter).map(|mapped| (Arc::new(mapped), 0));
        Ok(ModuleBytes::appended(self.interpreters.get(&interpreter.to_owned(), map)?, sections))
    }

    pub(super) fn announce(&self, step: &str, done: usize, total: usize) {
        (self.observer)(Progress::Working { step, done: done as u64, total: total as u64 });
    }

    /// The first run of an interpreter or of Java's library is a step of its set-up too.
    pub(super) fn show_waits_of(&self, sandbox: &Sandbox) {
        let observer = self.observer.clone();
        let waiting = Progress::Working { step: "compiling the runtime for this processor", done: 0, total: 0 };
        sandbox.observe_waits(move |is_waiting| observer(if is_waiting { waiting } else { Progress::Idle }));
    }

    fn lock(&self, name: &str) -> Result<File> {
        let path = self.folder.join(format!("{name}.lock"));
        let file = File::create(&path).during("create", &path)?;
        if file.try_lock().is_err() {
            self.announce("waiting for another set-up", 0, 0);
            file.lock().during("lock", &path)?;
        }
        Ok(file)
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.folder.fmt(f)
    }
}

/// The name of a part, or a toolchain id: its kind, and a digest of all that goes into it.
pub(super) fn part_name(kind: &str, recipe: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{kind}-{}", &fingerprint(recipe)[..12])
}

/// A part's name without its digest.
pub(super) fn kind_of_part(name: &str) -> &str {
    name.rsplit_once('-').map_or(name, |(kind, _digest)| kind)
}

/// Stands for the names and contents of all files in a folder.
pub(super) fn digest_of_folder(folder: &Path) -> Result<String> {
    let mut listing = Vec::new();
    for name in files_below(folder)? {
        let path = folder.join(&name);
        listing.extend([name, File::open(&path).and_then(sha256_of_reader).during("read", &path)?]);
    }
    Ok(fingerprint(listing))
}

/// Runs a step of an installation. Its input is ours, so it needs no confinement.
pub(super) fn run_step(what: &str, command: &mut Command) -> Result<()> {
    output_of(what, command).map(drop)
}

pub(super) fn output_of(what: &str, command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().during("start", command.get_program())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    let cause = messages.lines().find(|line| line.to_lowercase().contains("error")).or(messages.lines().last());
    Err(Error::Toolchain(format!("cannot {what}: {}", cause.map_or(output.status.to_string(), str::to_owned))))
}

pub(super) fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content)).during("write", path)
}

/// Writes a file that may be too large to hold in memory, and gives its size.
pub(super) fn write_from(mut content: impl Read, path: &Path) -> Result<u64> {
    let created = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
    created.and_then(|mut file| io::copy(&mut content, &mut file)).during("write", path)
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_MODULE)
}

/// Every file's path from `folder`, with `/` between the parts, in the same order on every host.
pub(super) fn files_below(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.during("list", folder)?;
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        names.extend(entry.file_type().is_file().then_some(name));
    }
    Ok(names)
}

/// Copies the files whose paths from the folder `from` are wanted.
pub(super) fn copy_tree(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    let names = files_below(from)?;
    names
        .iter()
        .filter(|name| is_wanted(name))
        .try_for_each(|name| write_file(&to.join(name), &read_file(&from.join(name))?))
}
