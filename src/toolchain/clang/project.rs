//! The C toolchain as other languages use it: to build an interpreter, or to link against libc.

use super::flags::LINK;
use super::sysroot::{self, MAIN_FORMS, RUNTIME_FLAGS, Sysroot};
use crate::model::error::Result;
use crate::model::units::Bytes;
use crate::toolchain::Language;
use crate::toolchain::install::embedded::write_all;
use crate::toolchain::install::recipe::Unit;
use crate::toolchain::install::{Store, read_file, run_step};
use crate::toolchain::lowering::lower;
use std::path::{Path, PathBuf};

pub(in crate::toolchain) struct CProject<'a> {
    store: &'a Store,
    sysroot: Sysroot,
    folder: &'a Path,
}

impl<'a> CProject<'a> {
    pub(in crate::toolchain) fn new(store: &'a Store, folder: &'a Path) -> Result<Self> {
        Self::in_language(store, folder, Language::C)
    }

    /// With C++, the project may have sources in both languages.
    pub(in crate::toolchain) fn in_language(store: &'a Store, folder: &'a Path, language: Language) -> Result<Self> {
        Ok(CProject { store, sysroot: Sysroot::install(store, language)?, folder })
    }

    /// Compiles someone else's sources, named from the project's folder, into one library.
    pub(in crate::toolchain) fn archive(&self, step: &str, mut units: Vec<Unit>, to: &Path) -> Result<()> {
        for unit in units.iter_mut().filter(|unit| unit.source.ends_with(".cpp")) {
            unit.flags.extend(self.sysroot.cpp_headers().map(|folder| format!("-I{}", folder.display())));
        }
        let objects = self.sysroot.driver.compile_all(self.store, step, self.folder, &units)?;
        self.sysroot.driver.archive(self.folder, &objects, to)
    }

    /// Links a file of ours, which has its own `_start`, with libraries. The module is ready to run.
    pub(in crate::toolchain) fn link(&self, main: &str, flags: &[String], libraries: &[PathBuf]) -> Result<Vec<u8>> {
        write_all(self.folder, sysroot::RUNTIME)?;
        let flags: Vec<_> = RUNTIME_FLAGS.iter().copied().chain(flags.iter().map(String::as_str)).collect();
        self.sysroot.driver.compile(self.folder, main, &flags, "main.o")?;
        let mut linker = self.sysroot.linker(self.folder);
        // A call of the wrong type is only a warning to the linker, and a trap when it runs.
        linker.args(["--fatal-warnings", "-o", "main.wasm", "main.o"]).args(libraries);
        run_step("link an interpreter", linker.args(self.sysroot.linked(MAIN_FORMS[0])))?;
        lower(&read_file(&self.folder.join("main.wasm"))?, Bytes(0))
    }

    /// The program that has the linker in it.
    pub(in crate::toolchain) fn compiler(&self) -> PathBuf {
        self.sysroot.driver.zig.program()
    }

    /// What another compiler passes to its linker, to get our entry point, allocator, libc and layout. The module that
    /// comes of it must still be lowered.
    pub(in crate::toolchain) fn linker_arguments(&self) -> Vec<PathBuf> {
        let entry_point = self.sysroot.entry_point();
        LINK.iter().map(PathBuf::from).chain([entry_point]).chain(self.sysroot.linked(MAIN_FORMS[0])).collect()
    }
}
