//! Packages of conda-forge. A user's own conda client fetches them if there is one, since its settings may be the only
//! way to the channel. Otherwise rattler does, from its wheel: as a crate it would add minutes to every build.

use super::client::{self, Client};
use super::{check, fetch, host_wheel};
use crate::model::error::{During, Result};
use crate::toolchain::install::{Store, read_file};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

const RATTLER: &str = "py-rattler==0.30.0";
/// Those of its wheels for Linux, macOS and Windows, on x86-64 and arm64.
const RATTLER_DIGESTS: &[&str] = &[
    "01f325df4a174af9f7ebdc286f2c8dcda71f9719d2c3a96c8d6768aa76714a6d",
    "30b3a85d4b722cf4337834ccc6d614484de10ae95cb84e00582531f09147ed0a",
    "fd4d8a88d71077260d1eedfe1b23e6595ef1f27cbeae95f7999f549c1f704ebc",
    "0d67d45b9aa1e2caf1ebd1ca7876edea0dca8a86fc881e84cecaea6ccfa391eb",
    "2f5377658a17acd0051a7b554bffd0eeac962604803ff21b2cf9e16d9a4f8d7e",
    "61109958a5f0ae70bb4c94d71f7ebd72108661e35422b4bd4a823758aaaff138",
    "ccac06505f0d1bcfa75448e42171346912ca3a31ca9a97deebda0ce3dbb960cc",
    "b739deec5184c151b61c8cbe54da28c847c8b30377f3468b5658032353aeb629",
];
const FETCH_WITH_RATTLER: &str = include_str!("fetch_with_rattler.py");

#[derive(Clone, Copy)]
pub(crate) struct CondaPackage {
    /// The channel's folder for the host, or `noarch`.
    pub platform: &'static str,
    /// `NAME=VERSION=BUILD`
    pub specification: &'static str,
    pub digest: &'static str,
}

impl CondaPackage {
    /// Unpacks it, without what it depends on, into a new folder in `work`.
    pub(crate) fn unpack(self, store: &Store, work: &Path) -> Result<PathBuf> {
        let prefix = work.join("prefix");
        match client::conda(work) {
            Some(conda) => self.unpack_with_conda(store, conda, work, &prefix)?,
            None => self.unpack_with_rattler(store, work, &prefix)?,
        }
        Ok(prefix)
    }

    fn file_stem(self) -> String {
        self.specification.replace('=', "-")
    }

    fn unpack_with_conda(self, store: &Store, mut conda: Command, work: &Path, prefix: &Path) -> Result<()> {
        conda.args(["create", "--quiet", "--yes", "--no-deps", "--copy", "--override-channels"]);
        conda.args(["--channel=conda-forge", "--prefix"]).arg(prefix).arg(self.specification);
        // The download can be watched there, and no second copy stays in the client's own cache.
        conda.env("CONDA_PKGS_DIRS", work.join("packages"));
        fetch(store, self.specification, &mut conda, work)?;
        let record = read_file(&prefix.join(format!("conda-meta/{}.json", self.file_stem())))?;
        let record: serde_json::Value = serde_json::from_slice(&record).unwrap_or_default();
        check(self.specification, record["sha256"] == self.digest)
    }

    fn unpack_with_rattler(self, store: &Store, work: &Path, prefix: &Path) -> Result<()> {
        let mut python = client::recent_python(work).ok_or_else(|| Client::Conda.missing())?;
        python.env("PYTHONPATH", install_rattler(store)?).args(["-c", FETCH_WITH_RATTLER]);
        python.arg(format!("{}/{}.conda", self.platform, self.file_stem())).arg(self.digest).arg(prefix);
        fetch(store, self.specification, &mut python, work)
    }
}

fn install_rattler(store: &Store) -> Result<PathBuf> {
    store.part(&RATTLER.replace("==", "-"), |draft| {
        let work = store.home.scratch()?;
        let wheel = host_wheel(store, RATTLER, RATTLER_DIGESTS, work.path())?;
        let reader = BufReader::new(File::open(&wheel).during("read", &wheel)?);
        zip::ZipArchive::new(reader).and_then(|mut archive| archive.extract(draft)).during("unpack", &wheel)
    })
}
