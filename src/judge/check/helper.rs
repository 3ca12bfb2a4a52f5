//! A problem's own programs in source form: checkers, interactors, graders, validators and generators.

use super::checker::{Built, Protocol};
use super::scripts;
use crate::judge::handin::{Handin, MAX_SOURCE};
use crate::judge::package::{Blob, Package, base_name, strip_extension};
use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::sandbox::Sandbox;
use crate::toolchain::{Language, Toolchain, included_names};
use bstr::ByteSlice;

const TESTLIB: &str = "testlib.h";

#[derive(Clone)]
pub(in crate::judge) struct Helper {
    pub name: String,
    pub files: Package,
    pub protocol: Protocol,
    /// The main file, where the package names it.
    pub entry: Option<String>,
}

/// Why a helper cannot be run.
pub(in crate::judge) struct Unbuilt {
    pub message: String,
    /// Whether it asks for what is not offered here, such as another language. If not, the helper or the host is at
    /// fault.
    pub is_unsupported: bool,
}

impl Helper {
    /// One source file, with the headers beside it that it includes. `sibling` finds those.
    pub(in crate::judge) fn with_headers(
        name: &str,
        source: &Blob,
        sibling: impl Fn(&str) -> Option<Blob>,
    ) -> Result<Self> {
        let mut files = Files::new();
        files.insert(base_name(name), source.read(MAX_SOURCE)?)?;
        loop {
            let mut missing = included_names(&files).into_iter().filter(|header| files.get(header).is_none());
            let Some((header, blob)) = missing.find_map(|header| sibling(&header).map(|blob| (header, blob))) else {
                break;
            };
            files.insert(&header, blob.read(MAX_SOURCE)?)?;
        }
        let files = files.iter().map(|(name, content)| (name.to_owned(), Blob::in_memory(content))).collect();
        Ok(Self::new(name, files))
    }

    /// The protocol is testlib's if the source names that library. A file that cannot be read shows when it is built.
    pub(in crate::judge) fn new(name: &str, files: Package) -> Self {
        let protocol = if mentions(&files, TESTLIB) { Protocol::Testlib } else { Protocol::Kattis };
        Helper { name: name.to_owned(), files, protocol, entry: None }
    }

    pub(in crate::judge) fn speaking(self, protocol: Protocol) -> Self {
        Helper { protocol, ..self }
    }

    /// testlib's header has a form for Kattis, which keeps its name. Only that form has this file's name in it.
    pub(in crate::judge) fn in_kattis_package(self) -> Self {
        if mentions(&self.files, "judgemessage.txt") { self.speaking(Protocol::Kattis) } else { self }
    }

    pub(in crate::judge) fn in_package(package: &Package, name: &str) -> Result<Self> {
        let Some(source) = package.get(name) else {
            let files = Some(package.folder(name.trim_end_matches('/'))).filter(|files| !files.is_empty());
            return Ok(Self::new(name, files.ok_or_else(|| Error::Input(format!("there is no file {name}")))?));
        };
        let folder = &name[..name.len() - base_name(name).len()];
        let places = |header: &str| [format!("{folder}{header}"), header.to_owned(), format!("files/{header}")];
        Self::with_headers(name, source, |header| places(header).iter().find_map(|it| package.get(it).cloned()))
    }

    pub(in crate::judge) fn on_host(path: &std::path::Path) -> Result<Self> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Ok(Self::new(&name, Package::open(path)?));
        }
        Self::with_headers(&name, &Blob::on_disk(path), |header| {
            Some(path.with_file_name(header)).filter(|path| path.is_file()).map(Blob::on_disk)
        })
    }

    /// The name of its script, if it is one for checktestdata.
    pub(in crate::judge) fn checktestdata_script(&self) -> Option<&str> {
        let mut names = self.files.iter().map(|(name, _)| name);
        names.next().filter(|name| strip_extension(name, "ctd").is_some() && names.next().is_none())
    }

    pub(in crate::judge) fn build(
        &self,
        role: &'static str,
        sandbox: &Sandbox,
        toolchain: &Toolchain,
    ) -> Result<Built, Unbuilt> {
        let unbuilt = |is_unsupported| {
            let message = format!("the {role} {} cannot be built", self.name);
            move |error: Error| Unbuilt { message: format!("{message}: {error}"), is_unsupported }
        };
        let files = Handin::read_files(&self.files).map_err(unbuilt(false))?;
        let mut submission = match self.checktestdata_script() {
            Some(_) => toolchain.checktestdata().map_err(unbuilt(false))?,
            None => scripts::submission(&self.name, files.clone(), self.entry.as_deref()).map_err(unbuilt(true))?,
        };
        let mut load = || {
            let wants_testlib = submission.language == Language::Cpp
                && included_names(&files).iter().any(|name| name == TESTLIB)
                && files.iter().all(|(name, _)| base_name(name) != TESTLIB);
            if wants_testlib {
                submission.files.insert(TESTLIB, toolchain.testlib()?)?;
            }
            toolchain.load(&submission, sandbox)?.map_err(|rejection| Error::Input(rejection.to_string()))
        };
        let program = load().map_err(unbuilt(false))?;
        let identity = fingerprint([program.sha256(), &format!("{:?}", (self.protocol, files.digests()))]);
        Ok(Built { role, identity, program, protocol: self.protocol, files })
    }
}

fn mentions(files: &Package, text: &str) -> bool {
    files.iter().any(|(_, blob)| blob.read(MAX_SOURCE).is_ok_and(|content| content.contains_str(text)))
}
