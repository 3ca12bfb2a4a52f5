//! The C toolchain as other languages use it: to build an interpreter, or to link against libc.

use super::flags::LINK;
use super::sysroot::{self, MAIN_FORMS, Sysroot};
use crate::error::Result;
use crate::parallel;
use crate::toolchain::embedded::write_all;
use crate::toolchain::install::{Store, read_file, run_step};
use crate::toolchain::language::Language;
use std::path::{Path, PathBuf};

pub(in crate::toolchain) struct CProject<'a> {
    store: &'a Store,
    sysroot: Sysroot,
    folder: &'a Path,
}

impl<'a> CProject<'a> {
    pub(in crate::toolchain) fn new(store: &'a Store, folder: &'a Path) -> Result<Self> {
        Ok(CProject { store, sysroot: Sysroot::install(store, Language::C)?, folder })
    }

    /// Compiles someone else's sources, named from the project's folder, into one library.
    pub(in crate::toolchain) fn archive(
        &self,
        step: &str,
        sources: &[String],
        flags: &[&str],
        to: &Path,
    ) -> Result<()> {
        let objects = parallel::map(parallel::cores(), sources, |index, source| {
            self.store.announce(step, index, sources.len());
            let (mut command, object) =
                (sysroot::clang(&self.sysroot.zig, Language::C, &[], self.folder), format!("{index}.o"));
            run_step(&format!("compile {source}"), command.args(flags).args(["-c", source, "-o", &object]))
                .map(|()| object)
        });
        sysroot::archive(&self.sysroot.zig, self.folder, to, &objects.into_iter().collect::<Result<Vec<_>>>()?)
    }

    /// Links a file of ours, which has its own `_start`, with a library.
    pub(in crate::toolchain) fn link(&self, main: &str, flags: &[String], library: &Path) -> Result<Vec<u8>> {
        write_all(self.folder, sysroot::RUNTIME)?;
        let arguments: Vec<_> = flags.iter().map(String::as_str).chain([main]).collect();
        sysroot::compile_own(&self.sysroot.zig, Language::C, self.folder, &arguments, "main.o")?;
        let mut link = self.sysroot.zig.command("wasm-ld", self.folder);
        link.args(LINK).args(["-o", "main.wasm", "main.o"]).arg(library).args(self.sysroot.linked(MAIN_FORMS[0]));
        run_step("link an interpreter", &mut link)?;
        read_file(&self.folder.join("main.wasm"))
    }

    /// What another compiler passes to its linker, to get our entry point, allocator, libc and layout.
    pub(in crate::toolchain) fn linker_arguments(&self) -> Vec<PathBuf> {
        let start = self.sysroot.runtime.join("start-c.o");
        LINK.iter().map(PathBuf::from).chain([start]).chain(self.sysroot.linked(MAIN_FORMS[0])).collect()
    }
}
