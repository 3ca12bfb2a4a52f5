//! Wheels and source releases of Python packages. A requirement is `NAME==VERSION`.

use super::client::{self, Client};
use super::fetch;
use crate::model::error::{During, Result};
use crate::toolchain::install::{Store, write_file};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

const METADATA_BACK_END: &[u8] = include_bytes!("../../../../guests/runtime/python/metadata_back_end.py");

/// Downloads a wheel for this machine, which must have one of the digests.
pub(crate) fn host_wheel(store: &Store, requirement: &str, digests: &[&str], work: &Path) -> Result<PathBuf> {
    download(store, requirement, digests, work, |pip| pip.arg("--only-binary=:all:"))
}

/// Downloads a wheel of nothing but Python, for this version of it. None of its code is run.
pub(crate) fn pure_wheel(
    store: &Store,
    requirement: &str,
    digest: Option<&str>,
    python_version: &str,
    work: &Path,
) -> Result<PathBuf> {
    download(store, requirement, digest.as_slice(), work, |pip| {
        pip.args(["--only-binary=:all:", "--platform=any", "--implementation=py", "--abi=none"]);
        pip.args(["--python-version", python_version])
    })
}

/// Downloads the source release of a Python package that is built with Meson.
///
/// pip would build it, only to learn its name. So it is given a back end of ours, which reads that from the release.
pub(crate) fn python_source(store: &Store, requirement: &str, digest: &str, work: &Path) -> Result<PathBuf> {
    let back_end = work.join("back-end");
    write_file(&back_end.join("mesonpy.py"), METADATA_BACK_END)?;
    download(store, requirement, &[digest], work, |pip| {
        pip.args(["--no-binary=:all:", "--no-build-isolation", "--ignore-requires-python"]).env("PYTHONPATH", back_end)
    })
}

fn download(
    store: &Store,
    requirement: &str,
    digests: &[&str],
    work: &Path,
    choose_form: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<PathBuf> {
    let hashes: String = digests.iter().map(|digest| format!(" --hash=sha256:{digest}")).collect();
    write_file(&work.join("requirements.txt"), format!("{requirement}{hashes}\n").as_bytes())?;
    let mut pip = client::pip(work).ok_or_else(|| Client::Pip.missing())?;
    // These settings guard the user's own environment, and nothing is installed there. A variable overrules the same
    // setting in pip's files, but only if it is not empty.
    write_file(&work.join("empty.txt"), b"")?;
    pip.env("PIP_REQUIRE_VIRTUALENV", "false").env("PIP_REQUIRE_VENV", "false");
    pip.env("PIP_CONSTRAINT", "empty.txt").env("PIP_REQUIREMENT", "empty.txt");
    pip.args(["download", "--quiet", "--no-input", "--no-deps", "--requirement=requirements.txt", "--dest=downloads"]);
    fetch(store, requirement, choose_form(&mut pip), work)?;
    let downloads = work.join("downloads");
    let downloaded =
        fs::read_dir(&downloads).and_then(|mut files| files.next().unwrap_or(Err(io::ErrorKind::NotFound.into())));
    Ok(downloaded.during("find a package in", &downloads)?.path())
}
