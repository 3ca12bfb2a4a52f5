//! The installed parts of toolchains.
//!
//! A part is a folder whose name says all about its content. It is made elsewhere and renamed into place under
//! a lock, so it is either whole or absent, however many processes want it and whenever one is killed.

use crate::error::{During, Error, Result};
use crate::home::Home;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// How an installation is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A step has begun, or got further.
    #[non_exhaustive]
    Working {
        /// What is being done, such as `building libc++`.
        step: &'a str,
        /// How many of the step's items are done.
        done: u64,
        /// How many it has, or 0 if that is not known.
        total: u64,
    },
    /// Nothing is being installed any more.
    Idle,
}

pub(super) struct Store {
    pub home: Home,
    pub folder: PathBuf,
    pub observer: Arc<dyn Fn(Progress<'_>) + Send + Sync>,
}

impl Store {
    pub(super) fn open(home: &Home) -> Result<Self> {
        Ok(Store { home: home.clone(), folder: home.private_folder("toolchains")?, observer: Arc::new(|_| {}) })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.folder.join(name).is_dir()
    }

    /// The folder of a part, which `make` fills if the part is missing.
    pub(super) fn part(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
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

    pub(super) fn announce(&self, step: &str, done: usize, total: usize) {
        (self.observer)(Progress::Working { step, done: done as u64, total: total as u64 });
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

/// Runs a step of an installation. Its input is ours, so it needs no confinement.
pub(super) fn run_step(what: &str, command: &mut Command) -> Result<()> {
    let output = command.stdin(Stdio::null()).output().during("start", command.get_program())?;
    if output.status.success() {
        return Ok(());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    let cause = messages.lines().find(|line| line.to_lowercase().contains("error")).or(messages.lines().last());
    Err(Error::Toolchain(format!("cannot {what}: {}", cause.map_or(output.status.to_string(), str::to_owned))))
}

pub(super) fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content)).during("write", path)
}
