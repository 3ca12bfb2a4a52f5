//! The runs of clang that make an object file of a source.
//!
//! The front end stops at optimized LLVM IR, which [`ir`] adapts before the back end gets it.

use super::flags::{BACK_END, FRONT_END, TARGET};
use super::ir;
use super::zig::Zig;
use crate::host::parallel;
use crate::model::error::{During, Result};
use crate::sandbox::LIBRARY_PREFIX;
use crate::toolchain::install::recipe::Unit;
use crate::toolchain::install::{Store, run_step, write_file};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub(super) struct Driver {
    pub zig: Zig,
    /// The folders of the libraries' headers, in the order of search.
    pub includes: Vec<PathBuf>,
}

impl Driver {
    /// The same driver, which looks for headers in `folder` first.
    pub(super) fn with_include(&self, folder: impl Into<PathBuf>) -> Self {
        Driver { zig: self.zig.clone(), includes: [vec![folder.into()], self.includes.clone()].concat() }
    }

    /// A driver for C, whose library has its headers in `folder`.
    pub(super) fn for_libc(zig: &Zig, folder: PathBuf) -> Self {
        Driver { zig: zig.clone(), includes: vec![zig.lib("include"), folder] }
    }

    pub(super) fn clang(&self, work: &Path) -> Command {
        let mut command = self.zig.command("clang", work);
        command.args(TARGET);
        command
    }

    /// clang, set to read C or C++.
    pub(super) fn front_end(&self, work: &Path) -> Command {
        let mut command = self.clang(work);
        command.args(FRONT_END).arg(prefix_map(self.zig.folder.parent().unwrap_or(&self.zig.folder)));
        for folder in &self.includes {
            command.arg("-isystem").arg(folder);
        }
        command
    }

    /// clang, set to read adapted IR.
    pub(super) fn back_end(&self, work: &Path) -> Command {
        let mut command = self.clang(work);
        command.args(BACK_END);
        command
    }

    /// Compiles a file of ours or of a pinned library.
    pub(super) fn compile(&self, work: &Path, source: &str, flags: &[impl AsRef<str>], output: &str) -> Result<()> {
        let step = format!("compile {source}");
        let flags = flags.iter().map(AsRef::as_ref);
        let ir_file = format!("{output}.ll");
        run_step(&step, self.front_end(work).args(flags).args(["-S", "-emit-llvm", source, "-o", &ir_file]))?;
        adapt_file(&work.join(&ir_file))?;
        let mut back_end = self.back_end(work);
        back_end.args(["-O2", "-Xclang", "-disable-llvm-passes", "-c", &ir_file, "-o", output]);
        run_step(&step, &mut back_end)
    }

    /// Compiles on every core, and gives the objects' names.
    pub(super) fn compile_all(&self, store: &Store, step: &str, work: &Path, units: &[Unit]) -> Result<Vec<String>> {
        let objects = parallel::map(parallel::cores(), units, |index, unit| {
            store.announce(step, index, units.len());
            // The linker's messages name the object.
            let object = format!("{index}-{}.o", unit.source.rsplit('/').next().unwrap_or_default());
            self.compile(work, &unit.source, &unit.flags, &object).map(|()| object)
        });
        objects.into_iter().collect()
    }

    pub(super) fn archive(&self, work: &Path, objects: &[String], archive: &Path) -> Result<()> {
        // The names of a whole library's objects are too long for a command line on Windows.
        let listing = tempfile::NamedTempFile::new_in(work).during("create a file in", work)?;
        write_file(listing.path(), objects.join("\n").as_bytes())?;
        let mut command = self.zig.command("ar", work);
        command.args(["--format=gnu", "rcsD"]).arg(archive);
        run_step("make an archive", command.arg(OsString::from_iter(["@".as_ref(), listing.path().as_os_str()])))
    }
}

/// Adapts a file of IR in place.
pub(super) fn adapt_file(path: &Path) -> Result<()> {
    let adapted = ir::adapt(&std::fs::read_to_string(path).during("read", path)?);
    write_file(path, adapted.as_bytes())
}

/// Keeps the home's path out of modules.
fn prefix_map(toolchains: &Path) -> OsString {
    ["-ffile-prefix-map=".as_ref(), toolchains.as_os_str(), "=".as_ref(), LIBRARY_PREFIX.as_ref()].into_iter().collect()
}
