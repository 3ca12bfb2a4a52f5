//! Crates that carry the source of a C library.

use super::client::{self, Client};
use super::{check, fetch};
use crate::model::error::Result;
use crate::toolchain::install::{Store, read_file, write_file};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub(crate) struct Crate {
    pub name: &'static str,
    pub version: &'static str,
    pub digest: &'static str,
}

impl Crate {
    /// What goes into the name of a part that is built from it.
    pub(crate) fn pin(self) -> [&'static str; 3] {
        [self.name, self.version, self.digest]
    }

    pub(crate) fn origin(self) -> String {
        format!("the crate {} {}, SHA-256 {}", self.name, self.version, self.digest)
    }

    /// Unpacks it into a new folder in `work`.
    pub(crate) fn unpack(self, store: &Store, work: &Path) -> Result<PathBuf> {
        let Crate { name, version, digest } = self;
        let package = "[workspace]\n[package]\nname = 'fetch'\nedition = '2021'\n[lib]\npath = 'Cargo.toml'";
        write_file(&work.join("Cargo.toml"), format!("{package}\n[dependencies]\n{name} = '={version}'\n").as_bytes())?;
        let mut cargo = client::program("cargo", work).ok_or_else(|| Client::Cargo.missing())?;
        fetch(store, name, cargo.args(["vendor", "--quiet", "--respect-source-config"]), work)?;
        let folder = work.join("vendor").join(name);
        let record: serde_json::Value =
            serde_json::from_slice(&read_file(&folder.join(".cargo-checksum.json"))?).unwrap_or_default();
        check(name, record["package"] == digest).map(|()| folder)
    }
}
