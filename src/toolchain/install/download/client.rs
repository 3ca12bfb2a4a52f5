//! Finds the programs that download, and says what to do about one that is missing.

use crate::model::error::{Error, Result};
use crate::toolchain::install::{run_step, surroundings};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

/// The oldest Python that rattler runs on.
const HAS_RECENT_PYTHON: &str = "import sys; sys.exit(sys.version_info < (3, 10))";

/// What a download takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Client {
    Pip,
    Conda,
    Cargo,
    AptOrCurl,
}

impl Client {
    /// Fails with advice if the client is not there.
    pub(crate) fn check(self, work: &Path) -> Result<()> {
        let is_there = match self {
            Client::Pip => pip(work).is_some(),
            Client::Conda => conda(work).is_some() || (recent_python(work).is_some() && pip(work).is_some()),
            Client::Cargo => program("cargo", work).is_some(),
            Client::AptOrCurl => ["apt-get", "curl"].iter().any(|name| program(name, work).is_some()),
        };
        is_there.then_some(()).ok_or_else(|| self.missing())
    }

    pub(super) fn missing(self) -> Error {
        let (name, remedy) = match self {
            Client::Pip => ("pip", "install Python 3 with pip"),
            Client::Conda => ("a client of conda-forge", "install Python 3.10 or later with pip, or micromamba"),
            Client::Cargo => ("cargo", "install Rust, or fuelgauge's wheels"),
            Client::AptOrCurl => ("apt or curl", "install curl, or fuelgauge's wheels"),
        };
        Error::Toolchain(format!("{name} is needed for a download: {remedy}"))
    }
}

/// Every client runs in `work`. The current folder may hold submissions, and Python would import from it.
fn command(program: impl AsRef<OsStr>, arguments: &[&str], work: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(work);
    command
}

fn succeeds(command: &mut Command) -> bool {
    run_step("find a client", command).is_ok()
}

/// The command, if it answers when it is asked for its version.
fn working(program: impl AsRef<OsStr>, arguments: &[&str], work: &Path) -> Option<Command> {
    let start = || command(&program, arguments, work);
    succeeds(start().arg("--version")).then(start)
}

pub(super) fn program(name: &str, work: &Path) -> Option<Command> {
    working(name, &[], work)
}

pub(super) fn conda(work: &Path) -> Option<Command> {
    ["micromamba", "mamba", "conda"].iter().find_map(|name| program(name, work))
}

/// The Python of our own environment comes first, since it need not be on the path.
fn pythons() -> impl Iterator<Item = OsString> {
    surroundings::own_python().map(OsString::from).into_iter().chain(["python3", "python", "py"].map(OsString::from))
}

pub(super) fn pip(work: &Path) -> Option<Command> {
    let as_module = pythons().find_map(|python| working(python, &["-m", "pip"], work));
    as_module.or_else(|| ["pip3", "pip"].iter().find_map(|name| program(name, work)))
}

pub(super) fn recent_python(work: &Path) -> Option<Command> {
    let found = pythons().find(|python| succeeds(&mut command(python, &["-c", HAS_RECENT_PYTHON], work)));
    found.map(|python| command(python, &[], work))
}
