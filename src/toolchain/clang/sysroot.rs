//! What is built for the guest ahead of any submission: libc, libc++, our runtime, and the dialect of C and C++ that
//! submissions are written in.

use super::flags::{Flags, LIBCXX_CONFIG, TARGET};
use super::{dialect, libcxx};
use crate::error::{During, Error, Result};
use crate::sandbox::LIBRARY_PREFIX;
use crate::toolchain::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, part_name, run_step, write_file};
use crate::toolchain::language::Language;
use crate::toolchain::zig::{self, Zig};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) const RUNTIME: Embedded =
    embedded!["malloc.c", "start.c", "call_main.c", "regions.c", "tags.s", "snapshot.h", "include/fuelgauge.h"];
pub(super) const FOR_HOST: Embedded = embedded!["whole_program.c", "include/fuelgauge.h", "include/fuelgauge_native.h"];
const RUNTIME_FLAGS: &[&str] = &[
    "-O2",
    "-fno-builtin",
    "-fno-strict-aliasing",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-Wno-unused-command-line-argument",
];
/// The forms of `main` that `call_main.c` knows, the usual one first.
pub(super) const MAIN_FORMS: [&str; 4] = ["ARGUMENTS", "VOID", "VOID_ARGUMENTS", "ENVIRONMENT"];

/// Linking anything makes Zig build these, and they are then taken from its cache.
const LIBC_FILES: &[&str] = &["libc.a", "libzigc.a", "libcompiler_rt.a"];
const LIBC_FLAGS: &[&str] = &["-target", "wasm32-wasi", "-O2", "-s"];

const C_INCLUDES: &[&str] = &["include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl"];
const CPP_INCLUDES: &[&str] = &["libcxx/include", "libcxxabi/include"];

fn libc_name() -> String {
    part_name("libc", [zig::NAME].iter().chain(LIBC_FLAGS))
}

pub(super) fn runtime_name() -> String {
    let flags = [&[zig::NAME], TARGET, LIBCXX_CONFIG, RUNTIME_FLAGS].into_iter().flatten().copied();
    part_name("runtime", flags.chain(texts(RUNTIME)))
}

/// The parts that are slow to build and the same on every host.
pub(super) fn libraries(language: Language) -> Vec<String> {
    if language == Language::C { vec![libc_name()] } else { vec![libcxx::name(), libc_name()] }
}

pub(super) struct Sysroot {
    pub zig: Zig,
    pub runtime: PathBuf,
    /// In link order.
    archives: Vec<PathBuf>,
}

impl Sysroot {
    pub(super) fn install(store: &Store, language: Language) -> Result<Self> {
        let (zig, mut archives) = (Zig::install(store)?, Vec::new());
        let libc = store.part(&libc_name(), |draft| build_libc(store, &zig, draft))?;
        if language == Language::Cpp {
            archives.push(libcxx::install(store, &zig)?);
        }
        archives.extend(LIBC_FILES.iter().map(|name| libc.join(name)));
        let runtime = store.part(&runtime_name(), |draft| build_runtime(store, &zig, draft))?;
        Ok(Sysroot { zig, runtime, archives })
    }

    /// All that a program is linked with but its entry point.
    pub(super) fn linked(&self, main_form: &str) -> Vec<PathBuf> {
        let own = ["malloc.o", "setjmp.o", "tags.o", "regions.a", &format!("{main_form}.a")];
        own.iter().map(|name| self.runtime.join(name)).chain(self.archives.iter().cloned()).collect()
    }

    /// clang, set to compile a submission's file.
    pub(super) fn clang(&self, dialect: &Path, language: Language, flags: &Flags, work: &Path) -> Command {
        let mut command = clang(&self.zig, language, &[&dialect.join("include"), &self.runtime.join("include")], work);
        command.args(flags.of_unit(language));
        command
    }

    /// `bits/stdc++.h` for these flags. It holds absolute paths, so it belongs to this home where it is now.
    pub(super) fn precompiled_header(&self, store: &Store, flags: &Flags) -> Result<PathBuf> {
        const FILE: &str = "stdc++.pch";
        let dialect = dialect::install(store, &self.zig)?;
        let recipe = [runtime_name(), dialect.to_string_lossy().into_owned()];
        let folder =
            store.part(&part_name("header", recipe.into_iter().chain(flags.of_unit(Language::Cpp))), |draft| {
                store.announce("precompiling bits/stdc++.h", 0, 0);
                let mut command = self.clang(&dialect, Language::Cpp, flags, draft);
                command.args(["-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-w", "-xc++-header"]);
                run_step("precompile a header", command.arg(dialect.join("include/bits/stdc++.h")).args(["-o", FILE]))
            })?;
        Ok(folder.join(FILE))
    }
}

/// Headers are looked for in `first` before the libraries' own folders.
pub(super) fn clang(zig: &Zig, language: Language, first: &[&Path], work: &Path) -> Command {
    let mut command = zig.command("clang", work);
    command.args(TARGET).arg(prefix_map(zig.folder.parent().unwrap_or(&zig.folder)));
    let cpp_includes = if language == Language::Cpp { CPP_INCLUDES } else { &[] };
    let own = cpp_includes.iter().chain(C_INCLUDES).map(|folder| zig.lib(folder));
    for folder in first.iter().map(PathBuf::from).chain(own) {
        command.arg("-isystem").arg(folder);
    }
    if language == Language::Cpp {
        command.args(LIBCXX_CONFIG).arg("-xc++")
    } else {
        command.arg("-xc")
    };
    command
}

/// Compiles a file of ours, with warnings as errors.
pub(super) fn compile_own(zig: &Zig, language: Language, work: &Path, arguments: &[&str], object: &str) -> Result<()> {
    let mut command = clang(zig, language, &[], work);
    command.args(RUNTIME_FLAGS).args((language == Language::C).then_some("-std=gnu23"));
    run_step("build the guest runtime", command.args(arguments).args(["-c", "-o", object]))
}

/// Keeps the home's path out of modules.
fn prefix_map(toolchains: &Path) -> OsString {
    ["-ffile-prefix-map=".as_ref(), toolchains.as_os_str(), "=".as_ref(), LIBRARY_PREFIX.as_ref()].into_iter().collect()
}

fn build_libc(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    store.announce("building libc", 0, 0);
    let work = store.home.scratch()?;
    write_file(&work.path().join("empty.c"), b"int main(void) {}\n")?;
    run_step("build libc", zig.command("cc", work.path()).args(LIBC_FLAGS).args(["empty.c", "-o", "empty.wasm"]))?;
    for name in LIBC_FILES {
        let built = walkdir::WalkDir::new(work.path()).into_iter().flatten().find(|entry| entry.file_name() == *name);
        let built = built.ok_or_else(|| Error::Toolchain(format!("building libc gave no {name}")))?;
        fs::rename(built.path(), draft.join(name)).during("move", built.path())?;
    }
    Ok(())
}

fn build_runtime(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    store.announce("building the guest runtime", 0, 0);
    write_all(draft, RUNTIME)?;
    let compile = |language, arguments: &[&str], object: &str| compile_own(zig, language, draft, arguments, object);
    let setjmp = zig.lib("libc/wasi/libc-top-half/musl/src/setjmp/wasm32/rt.c");
    compile(Language::C, &[&setjmp.to_string_lossy()], "setjmp.o")?;
    compile(Language::C, &["malloc.c"], "malloc.o")?;
    compile(Language::C, &["-xassembler", "tags.s"], "tags.o")?;
    for language in [Language::C, Language::Cpp] {
        compile(language, &["start.c"], &format!("start-{language}.o"))?;
    }
    compile(Language::C, &["regions.c"], "regions.o")?;
    // In an archive, so that a program may have a `coreleft` of its own.
    archive(zig, draft, &draft.join("regions.a"), &["regions.o".into()])?;
    for form in MAIN_FORMS {
        compile(Language::C, &[&format!("-DFORM_{form}"), "call_main.c"], "call_main.o")?;
        archive(zig, draft, &draft.join(format!("{form}.a")), &["call_main.o".into()])?;
    }
    Ok(())
}

pub(super) fn archive(zig: &Zig, work: &Path, archive: &Path, objects: &[String]) -> Result<()> {
    run_step("make an archive", zig.command("ar", work).args(["--format=gnu", "rcsD"]).arg(archive).args(objects))
}
