//! Source archives as their makers released them, which Debian's mirrors carry too.

use super::client::{self, Client};
use super::{check, fetch};
use crate::model::digest::sha256;
use crate::model::error::{During, Result};
use crate::toolchain::install::{Store, output_of};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) struct Release {
    pub name: &'static str,
    pub address: &'static str,
    pub in_debian: &'static str,
}

impl Release {
    pub(crate) fn origin(&self) -> String {
        format!("{}, or {} on a mirror of Debian", self.address, self.in_debian)
    }

    /// Downloads it into `work`, from one of apt's mirrors or else from its makers. The caller checks what came.
    pub(crate) fn download(&self, store: &Store, work: &Path) -> Result<PathBuf> {
        let file = work.join("release.download");
        let is_fetched_from = |mirror: &String| {
            let mut apt = Command::new("/usr/lib/apt/apt-helper");
            apt.arg("download-file").arg(format!("{mirror}{}", self.in_debian)).arg(&file);
            fetch(store, self.name, &mut apt, work).is_ok()
        };
        if !mirrors_of_apt().iter().any(is_fetched_from) {
            let mut curl = client::program("curl", work).ok_or_else(|| Client::AptOrCurl.missing())?;
            curl.args(["-fsSL", "--connect-timeout", "30", self.address, "-o"]).arg(&file);
            fetch(store, self.name, &mut curl, work)?;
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
}

fn mirrors_of_apt() -> BTreeSet<String> {
    let listing = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let mirrors = output_of("list apt's mirrors", Command::new("apt-get").args(listing)).unwrap_or_default();
    mirrors.lines().map(str::to_owned).collect()
}
