//! All that is built for the guest ahead of any submission: the libraries, our runtime, and the precompiled header.

use super::driver::Driver;
use super::flags::{Flags, LINK};
use super::zig::Zig;
use super::{dialect, libc, libstdcxx};
use crate::model::error::Result;
use crate::toolchain::Language;
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, part_name, run_step};
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) const RUNTIME: Embedded = embedded![
    "malloc.c",
    "live_bytes.h",
    "start.c",
    "call_main.c",
    "regions.c",
    "tags.s",
    "snapshot.h",
    "include/fuelgauge.h"
];
pub(super) const FOR_HOST: Embedded = embedded!["whole_program.c", "include/fuelgauge.h", "include/fuelgauge_native.h"];
/// For the files of ours, whose warnings are errors.
pub(super) const RUNTIME_FLAGS: &[&str] =
    &["-O2", "-std=gnu23", "-fno-builtin", "-fno-strict-aliasing", "-Wall", "-Wextra", "-Werror"];
const START_IN_CPP: &[&str] = &["-O2", "-xc++", "-Wall", "-Wextra", "-Werror"];
/// The forms of `main` that `call_main.c` knows, the usual one first.
pub(super) const MAIN_FORMS: [&str; 5] = ["ARGUMENTS", "VOID", "VOID_ARGUMENTS", "ENVIRONMENT", "COUNT"];

pub(super) fn runtime_name() -> String {
    let below = libc::name();
    let flags = RUNTIME_FLAGS.iter().chain(START_IN_CPP).copied();
    part_name("runtime", [below.as_str()].into_iter().chain(flags).chain(texts(RUNTIME)))
}

/// The parts that are slow to build and the same on every host.
pub(super) fn libraries(language: Language) -> Vec<String> {
    if language == Language::C { vec![libc::name()] } else { vec![libstdcxx::name(), libc::name()] }
}

pub(super) struct Sysroot {
    /// Knows the headers of libc and no others.
    pub driver: Driver,
    language: Language,
    libc: PathBuf,
    libstdcxx: Option<PathBuf>,
    runtime: PathBuf,
    dialect: PathBuf,
}

impl Sysroot {
    pub(super) fn install(store: &Store, language: Language) -> Result<Self> {
        let zig = Zig::install(store)?;
        let libc = libc::install(store, &zig)?;
        let driver = Driver::for_libc(&zig, libc.join("include"));
        let libstdcxx = (language == Language::Cpp).then(|| libstdcxx::install(store, &driver)).transpose()?;
        let runtime = store.part(&runtime_name(), |draft| build_runtime(store, &driver, draft))?;
        Ok(Sysroot { driver, language, libc, libstdcxx, runtime, dialect: dialect::install(store)? })
    }

    /// clang, set to compile a submission's file in `language`.
    pub(super) fn front_end(&self, language: Language, flags: &Flags, work: &Path) -> Command {
        let mut driver = self.driver.clone();
        if let Some(libstdcxx) = self.libstdcxx.as_ref().filter(|_| language == Language::Cpp) {
            driver = driver.with_include(libstdcxx.join("include/backward")).with_include(libstdcxx.join("include"));
        }
        let mut command = driver.with_include(self.runtime.join("include")).with_include(&self.dialect).front_end(work);
        command.arg(if language == Language::Cpp { "-xc++" } else { "-xc" }).args(flags.of_unit(language));
        command
    }

    pub(super) fn cpp_headers(&self) -> Option<PathBuf> {
        self.libstdcxx.as_ref().map(|folder| folder.join("include"))
    }

    pub(super) fn linker(&self, work: &Path) -> Command {
        let mut command = self.driver.zig.command("wasm-ld", work);
        command.args(LINK);
        command
    }

    pub(super) fn entry_point(&self) -> PathBuf {
        self.runtime.join(format!("start-{}.o", self.language))
    }

    /// All that a program is linked with but its entry point, in link order.
    pub(super) fn linked(&self, main_form: &str) -> Vec<PathBuf> {
        [vec![self.runtime.join("malloc.o")], self.linked_without_allocator(main_form)].concat()
    }

    pub(super) fn linked_without_allocator(&self, main_form: &str) -> Vec<PathBuf> {
        let own = ["tags.o", "regions.a", &format!("{main_form}.a")].map(|name| self.runtime.join(name));
        let libstdcxx = self.libstdcxx.iter().map(|folder| folder.join(libstdcxx::ARCHIVE));
        own.into_iter().chain(libstdcxx).chain([self.libc.join(libc::ARCHIVE)]).collect()
    }

    /// `bits/stdc++.h` for these flags. It holds absolute paths, so it belongs to this home where it is now.
    pub(super) fn precompiled_header(&self, store: &Store, flags: &Flags) -> Result<PathBuf> {
        const FILE: &str = "stdc++.pch";
        let library = self.libstdcxx.clone().unwrap_or_default();
        let recipe = [runtime_name(), dialect::name(), library.to_string_lossy().into_owned()];
        let name = part_name("header", recipe.into_iter().chain(flags.of_unit(Language::Cpp)));
        let folder = store.part(&name, |draft| {
            store.announce("precompiling bits/stdc++.h", 0, 0);
            let mut command = self.front_end(Language::Cpp, flags, draft);
            command.args(["-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-w", "-xc++-header"]);
            run_step("precompile a header", command.arg(library.join("include/bits/stdc++.h")).args(["-o", FILE]))
        })?;
        Ok(folder.join(FILE))
    }
}

fn build_runtime(store: &Store, driver: &Driver, draft: &Path) -> Result<()> {
    store.announce("building the guest runtime", 0, 0);
    write_all(draft, RUNTIME)?;
    driver.compile(draft, "malloc.c", RUNTIME_FLAGS, "malloc.o")?;
    driver.compile(draft, "start.c", RUNTIME_FLAGS, &format!("start-{}.o", Language::C))?;
    driver.compile(draft, "start.c", START_IN_CPP, &format!("start-{}.o", Language::Cpp))?;
    run_step("build the guest runtime", driver.clang(draft).args(["-c", "tags.s", "-o", "tags.o"]))?;
    driver.compile(draft, "regions.c", RUNTIME_FLAGS, "regions.o")?;
    // In an archive, so that a program may have a `coreleft` of its own.
    driver.archive(draft, &["regions.o".into()], &draft.join("regions.a"))?;
    for form in MAIN_FORMS {
        let choice = format!("-DFORM_{form}");
        driver.compile(draft, "call_main.c", &[RUNTIME_FLAGS, &[&choice]].concat(), "call_main.o")?;
        driver.archive(draft, &["call_main.o".into()], &draft.join(format!("{form}.a")))?;
    }
    Ok(())
}
