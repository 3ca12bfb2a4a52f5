//! Pinned packages, each fetched by its ecosystem's own client, so that the user's mirror settings hold.

use super::{Store, output_of, run_step, write_file};
use crate::model::digest::sha256;
use crate::model::error::{During, Error, Result};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const WAY_OUT: &str = "Check the network and the client's settings, or run `fuelgauge setup --export FILE` \
    on a machine that is online and `fuelgauge setup --from FILE` here";

const PIP_COMMANDS: [&[&str]; 4] = [&["python3", "-m", "pip"], &["python", "-m", "pip"], &["pip3"], &["pip"]];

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

pub(crate) fn check(what: &str, is_pinned: bool) -> Result<()> {
    is_pinned.then_some(()).ok_or_else(|| Error::Toolchain(format!("{what} does not have the pinned checksum")))
}

/// Unpacks one package of conda-forge, given as `NAME=VERSION=BUILD`, into a new folder in `work`.
pub(crate) fn conda(store: &Store, package: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    store.announce(&format!("downloading {package}"), 0, 0);
    let mut command = client(&["micromamba", "mamba", "conda"], package, work)?;
    let prefix = work.join("prefix");
    command.args(["create", "--quiet", "--yes", "--no-deps", "--copy", "--override-channels", "--channel=conda-forge"]);
    fetch(package, command.arg("--prefix").arg(&prefix).arg(package))?;
    let record = prefix.join(format!("conda-meta/{}.json", package.replace('=', "-")));
    let record: serde_json::Value =
        serde_json::from_slice(&fs::read(&record).during("read", &record)?).unwrap_or_default();
    check(package, record["sha256"] == digest).map(|()| prefix)
}

/// Unpacks one crate into a new folder in `work`.
pub(crate) fn cargo(store: &Store, name: &str, version: &str, digest: &str, work: &Path) -> Result<PathBuf> {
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

/// Downloads with pip a wheel for this machine. `requirement` is `NAME==VERSION`.
pub(crate) fn host_wheel(store: &Store, requirement: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    pip(store, requirement, Some(digest), work, |pip| pip.arg("--only-binary=:all:"))
}

/// Downloads a wheel of nothing but Python, for this version of it. None of its code is run.
pub(crate) fn pure_wheel(
    store: &Store,
    requirement: &str,
    digest: Option<&str>,
    python_version: &str,
    work: &Path,
) -> Result<PathBuf> {
    pip(store, requirement, digest, work, |pip| {
        pip.args(["--only-binary=:all:", "--platform=any", "--implementation=py", "--abi=none"]);
        pip.args(["--python-version", python_version])
    })
}

/// Downloads the source release of a Python package that is built with Meson.
///
/// pip would build it, only to learn its name. So it is given a back end of ours, which reads that from the release.
pub(crate) fn python_source(store: &Store, requirement: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    let back_end = work.join("back-end");
    write_file(&back_end.join("mesonpy.py"), include_bytes!("../../../guests/runtime/python/metadata_back_end.py"))?;
    pip(store, requirement, Some(digest), work, |pip| {
        pip.args(["--no-binary=:all:", "--no-build-isolation", "--ignore-requires-python"]).env("PYTHONPATH", back_end)
    })
}

fn pip(
    store: &Store,
    requirement: &str,
    digest: Option<&str>,
    work: &Path,
    choose_form: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<PathBuf> {
    store.announce(&format!("downloading {requirement} with pip"), 0, 0);
    let requirements = work.join("requirements.txt");
    let hash = digest.map(|digest| format!(" --hash=sha256:{digest}")).unwrap_or_default();
    write_file(&requirements, format!("{requirement}{hash}\n").as_bytes())?;
    let start = |words: &[&str]| {
        let mut command = Command::new(words[0]);
        // `python -m` would import from the current folder, which may hold submissions.
        command.args(&words[1..]).current_dir(work);
        command
    };
    let found = PIP_COMMANDS.into_iter().find(|words| run_step("find pip", start(words).arg("--version")).is_ok());
    let mut command = start(found.ok_or_else(|| {
        Error::Toolchain(format!(
            "pip is needed to fetch {requirement}: install it, or use `fuelgauge setup --from FILE`"
        ))
    })?);
    let downloads = work.join("downloads");
    command.args(["download", "--quiet", "--no-input", "--no-deps"]);
    fetch(requirement, choose_form(command.arg("--requirement").arg(&requirements).arg("--dest").arg(&downloads)))?;
    let downloaded =
        fs::read_dir(&downloads).and_then(|mut files| files.next().unwrap_or(Err(io::ErrorKind::NotFound.into())));
    Ok(downloaded.during("find a package in", &downloads)?.path())
}

/// A source archive as its makers released it, which Debian's mirrors carry too.
pub(crate) struct Release {
    pub name: &'static str,
    pub address: &'static str,
    pub in_debian: &'static str,
}

impl Release {
    /// Downloads it into `work`, from one of apt's mirrors or else from its makers. The caller checks what came.
    pub(crate) fn download(&self, store: &Store, work: &Path) -> Result<PathBuf> {
        store.announce(&format!("downloading {}", self.name), 0, 0);
        let file = work.join("release");
        if !self.is_fetched_by_apt(&file) {
            let mut curl = client(&["curl"], self.name, work)?;
            fetch(self.name, curl.args(["-fsSL", "--connect-timeout", "30", self.address, "-o"]).arg(&file))?;
        }
        Ok(file)
    }

    /// Unpacks into `work` a `.tar.xz` that must have this digest.
    pub(crate) fn unpack(&self, store: &Store, digest: &str, work: &Path) -> Result<()> {
        let file = self.download(store, work)?;
        let bytes = fs::read(&file).during("read", &file)?;
        check(self.name, sha256(&bytes) == digest)?;
        tar::Archive::new(lzma_rust2::XzReader::new(bytes.as_slice(), true)).unpack(work).during("unpack", &file)
    }

    fn is_fetched_by_apt(&self, file: &Path) -> bool {
        let listing = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
        let mirrors = output_of("list apt's mirrors", Command::new("apt-get").args(listing)).unwrap_or_default();
        mirrors.lines().collect::<std::collections::BTreeSet<_>>().into_iter().any(|mirror| {
            let mut command = Command::new("/usr/lib/apt/apt-helper");
            command.arg("download-file").arg(format!("{mirror}{}", self.in_debian)).arg(file);
            run_step("download", &mut command).is_ok()
        })
    }
}
