//! Pinned packages, each fetched by its ecosystem's own client, so that the user's mirror settings hold.

mod cargo;
mod client;
mod conda;
mod pip;
mod release;

pub(crate) use cargo::Crate;
pub(crate) use client::Client;
pub(crate) use conda::CondaPackage;
pub(crate) use pip::{host_wheel, pure_wheel, python_source};
pub(crate) use release::Release;

use super::{Progress, Store, run_step};
use crate::model::error::{Error, Result};
use crate::model::units::Bytes;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const WAY_OUT: &str = "Check the network and the client's settings, or run `fuelgauge setup --export FILE` \
    on a machine that is online and `fuelgauge setup --from FILE` here";
/// The name of a file that is being downloaded has one of these in it. What a client unpacks beside it may be larger.
const MARKS_OF_DOWNLOADS: [&str; 4] = [".whl", ".tar", ".conda", ".download"];
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// A part of a toolchain that cannot be made without the network.
pub(crate) struct Download {
    pub part: String,
    pub client: Client,
}

impl Download {
    pub(crate) fn new(part: impl Into<String>, client: Client) -> Self {
        Download { part: part.into(), client }
    }
}

pub(crate) fn check(what: &str, is_pinned: bool) -> Result<()> {
    is_pinned.then_some(()).ok_or_else(|| Error::Toolchain(format!("{what} does not have the pinned checksum")))
}

/// Runs a client that downloads into `work`, and reports how much has come.
///
/// The clients have no common way to say that. Each writes what it gets to one file, so that file is watched.
fn fetch(store: &Store, what: &str, command: &mut Command, work: &Path) -> Result<()> {
    store.announce(&format!("downloading {what}"), 0, 0);
    command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, work)));
    let report = || {
        if let Some(received) = received_in(work) {
            (store.observer)(Progress::Downloading { what, received });
        }
    };
    let (running, ended) = mpsc::channel::<()>();
    let fetched = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                report();
            }
        });
        let _running = running;
        run_step(&format!("download {what}"), command)
    });
    fetched.map(|()| report()).map_err(|error| Error::Toolchain(format!("{error}. {WAY_OUT}")))
}

fn received_in(folder: &Path) -> Option<Bytes> {
    let is_download = |name: &str| MARKS_OF_DOWNLOADS.iter().any(|mark| name.contains(mark));
    // Files come and go while the client works.
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let downloads = entries.filter(|entry| is_download(&entry.file_name().to_string_lossy()));
    downloads.filter_map(|entry| Some(Bytes(entry.metadata().ok()?.len()))).max()
}
