//! Pinned packages, each fetched by its ecosystem's own client, so that the user's mirror settings hold.

use super::install::{Store, output_of, run_step, write_file};
use crate::digest::sha256;
use crate::error::{During, Error, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) const WAY_OUT: &str = "Check the network and the client's settings, or run `fuelgauge setup --export FILE` \
    on a machine that is online and `fuelgauge setup --from FILE` here";

/// The first of these programs that is installed. It runs in `work`, since the current folder may hold submissions.
fn client(names: &[&str], what: &str, work: &Path) -> Result<Command> {
    let command = |name: &str| {
        let mut command = Command::new(name);
        command.current_dir(work);
        command
    };
    let found = names.iter().find(|name| run_step("start", command(name).arg("--version")).is_ok());
    let missing = || Error::Toolchain(format!("{} is needed to fetch {what}: install it", names.join(" or ")));
    found.map(|name| command(name)).ok_or_else(missing)
}

fn fetch(what: &str, command: &mut Command) -> Result<()> {
    run_step(&format!("download {what}"), command).map_err(|error| Error::Toolchain(format!("{error}. {WAY_OUT}")))
}

fn check(what: &str, is_pinned: bool) -> Result<()> {
    is_pinned.then_some(()).ok_or_else(|| Error::Toolchain(format!("{what} does not have the pinned checksum")))
}

/// Unpacks one package of conda-forge, given as `NAME=VERSION=BUILD`, into a new folder in `work`.
pub(super) fn conda(store: &Store, package: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    store.announce(&format!("downloading {package}"), 0, 0);
    let (mut command, prefix) = (client(&["micromamba", "mamba", "conda"], package, work)?, work.join("prefix"));
    command.args(["create", "--quiet", "--yes", "--no-deps", "--copy", "--override-channels", "--channel=conda-forge"]);
    fetch(package, command.arg("--prefix").arg(&prefix).arg(package))?;
    let record = prefix.join(format!("conda-meta/{}.json", package.replace('=', "-")));
    let record: serde_json::Value =
        serde_json::from_slice(&fs::read(&record).during("read", &record)?).unwrap_or_default();
    check(package, record["sha256"] == digest).map(|()| prefix)
}

/// Unpacks one crate into a new folder in `work`.
pub(super) fn cargo(store: &Store, name: &str, version: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    store.announce(&format!("downloading {name}"), 0, 0);
    let package = "[workspace]\n[package]\nname = 'fetch'\nedition = '2021'\n[lib]\npath = 'Cargo.toml'";
    write_file(&work.join("Cargo.toml"), format!("{package}\n[dependencies]\n{name} = '={version}'\n").as_bytes())?;
    fetch(name, client(&["cargo"], name, work)?.args(["vendor", "--quiet", "--respect-source-config"]))?;
    let folder = work.join("vendor").join(name);
    let record = folder.join(".cargo-checksum.json");
    let record: serde_json::Value =
        serde_json::from_slice(&fs::read(&record).during("read", &record)?).unwrap_or_default();
    check(name, record["package"] == digest).map(|()| folder)
}

/// A source archive as its makers released it. Debian's mirrors carry the same file.
pub(super) struct Tarball {
    pub name: &'static str,
    pub address: &'static str,
    pub in_debian: &'static str,
    pub digest: &'static str,
}

impl Tarball {
    /// Unpacks it into `work`, from one of apt's mirrors or else from its makers.
    pub(super) fn unpack(&self, store: &Store, work: &Path) -> Result<()> {
        store.announce(&format!("downloading {}", self.name), 0, 0);
        let file = work.join("source.tar.xz");
        if !self.is_fetched_by_apt(&file) {
            let mut curl = client(&["curl"], self.name, work)?;
            fetch(self.name, curl.args(["-fsSL", "--connect-timeout", "30", self.address, "-o"]).arg(&file))?;
        }
        let bytes = fs::read(&file).during("read", &file)?;
        check(self.name, sha256(&bytes) == self.digest)?;
        tar::Archive::new(lzma_rust2::XzReader::new(bytes.as_slice(), true)).unpack(work).during("unpack", &file)
    }

    fn is_fetched_by_apt(&self, file: &Path) -> bool {
        let listing = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
        let mirrors = output_of("list apt's mirrors", Command::new("apt-get").args(listing)).unwrap_or_default();
        mirrors.lines().collect::<std::collections::BTreeSet<_>>().into_iter().any(|mirror| {
            let mut command = Command::new("/usr/lib/apt/apt-helper");
            command.arg("download-file").arg(format!("{mirror}{}", self.in_debian)).arg(file);
            run_step("download", command.arg(format!("SHA256:{}", self.digest))).is_ok()
        })
    }
}
