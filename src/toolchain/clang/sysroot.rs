//! What is built for the guest ahead of any submission: libc, libc++, our runtime and the precompiled header.

use super::flags::{Flags, LIBCXX_CONFIG, TARGET};
use crate::digest::fingerprint;
use crate::error::{During, Error, Result};
use crate::parallel;
use crate::sandbox::LIBRARY_PREFIX;
use crate::toolchain::install::{Store, run_step, write_file};
use crate::toolchain::language::Language;
use crate::toolchain::zig::{self, Zig};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../guests/runtime/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = embedded![
    "malloc.c",
    "start.c",
    "call_main.c",
    "regions.c",
    "whole_program.c",
    "tags.s",
    "include/bits/stdc++.h",
    "include/fuelgauge.h",
    "include/fuelgauge_native.h"
];
const RUNTIME_FLAGS: &[&str] = &["-O2", "-fno-builtin", "-fno-strict-aliasing", "-Wall", "-Wextra", "-Werror"];
/// The forms of `main` that `call_main.c` knows, the usual one first.
pub(super) const MAIN_FORMS: [&str; 4] = ["ARGUMENTS", "VOID", "VOID_ARGUMENTS", "ENVIRONMENT"];

/// Linking anything makes Zig build these, and they are then taken from its cache.
const LIBC_FILES: &[&str] = &["libc.a", "libzigc.a", "libcompiler_rt.a"];
const LIBC_FLAGS: &[&str] = &["-target", "wasm32-wasi", "-O2", "-s"];

const LIBCXX_FILES: &[&str] = &["libc++.a"];
const LIBCXX_FOLDERS: &[&str] = &["libcxx/src", "libcxx/src/filesystem", "libcxx/src/ryu", "libcxxabi/src"];
/// For builds without exceptions, for threads, or the same as another file.
const LIBCXX_LEFT_OUT: &[&str] =
    &["cxa_noexception.cpp", "cxa_thread_atexit.cpp", "stdlib_new_delete.cpp", "int128_builtins.cpp"];
const LIBCXX_FLAGS: &[&str] = &[
    "-O2",
    "-w",
    "-DNDEBUG",
    "-D_LIBCPP_BUILDING_LIBRARY",
    "-D_LIBCXXABI_BUILDING_LIBRARY",
    "-DLIBCXX_BUILDING_LIBCXXABI",
    "-D_LIBCXXABI_HAS_NO_THREADS",
    // The demangler would be the largest thing in most modules.
    "-DLIBCXXABI_NON_DEMANGLING_TERMINATE",
    "-D_LIBUNWIND_HIDE_SYMBOLS",
    "-DLIBC_NAMESPACE=__llvm_libc_common_utils",
];

const C_INCLUDES: &[&str] = &["include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl"];
const CPP_INCLUDES: &[&str] = &["libcxx/include", "libcxxabi/include"];

fn part_name<'a>(kind: &str, recipe: impl IntoIterator<Item = &'a &'a str>) -> String {
    format!("{kind}-{}", &fingerprint([zig::NAME].into_iter().chain(recipe.into_iter().copied()))[..12])
}

fn libc_name() -> String {
    part_name("libc", LIBC_FLAGS)
}

fn libcxx_name() -> String {
    part_name("libcxx", [TARGET, LIBCXX_CONFIG, LIBCXX_FLAGS, LIBCXX_FOLDERS, LIBCXX_LEFT_OUT].into_iter().flatten())
}

pub(super) fn runtime_name() -> String {
    let flags = [TARGET, LIBCXX_CONFIG, RUNTIME_FLAGS].into_iter().flatten();
    part_name("runtime", flags.chain(RUNTIME.iter().map(|(_, text)| text)))
}

/// The parts that are slow to build and the same on every host, in link order.
pub(in crate::toolchain) fn libraries(language: Language) -> Vec<String> {
    if language == Language::C { vec![libc_name()] } else { vec![libcxx_name(), libc_name()] }
}

pub(in crate::toolchain) fn library_files(part: &str) -> &'static [&'static str] {
    if part == libc_name() { LIBC_FILES } else { LIBCXX_FILES }
}

pub(super) struct Sysroot {
    pub zig: Zig,
    pub runtime: PathBuf,
    pub archives: Vec<PathBuf>,
}

impl Sysroot {
    pub(super) fn install(store: &Store, language: Language) -> Result<Self> {
        let zig = Zig::install(store)?;
        store.part(&libc_name(), |draft| build_libc(store, &zig, draft))?;
        if language == Language::Cpp {
            store.part(&libcxx_name(), |draft| build_libcxx(store, &zig, draft))?;
        }
        let runtime = store.part(&runtime_name(), |draft| build_runtime(store, &zig, draft))?;
        let files = |part: String| library_files(&part).iter().map(move |name| store.folder.join(&part).join(name));
        Ok(Sysroot { zig, runtime, archives: libraries(language).into_iter().flat_map(files).collect() })
    }

    /// clang, set to compile a submission's file.
    pub(super) fn clang(&self, language: Language, flags: &Flags, work: &Path) -> Command {
        let mut command = clang(&self.zig, language, work);
        command.arg("-isystem").arg(self.runtime.join("include")).args(flags.of_unit(language));
        command
    }

    /// `bits/stdc++.h` for these flags. It holds absolute paths, so it belongs to this home where it is now.
    pub(super) fn precompiled_header(&self, store: &Store, flags: &Flags) -> Result<PathBuf> {
        const FILE: &str = "stdc++.pch";
        let recipe = [runtime_name(), store.folder.to_string_lossy().into_owned()];
        let digest = fingerprint(recipe.into_iter().chain(flags.of_unit(Language::Cpp)));
        let folder = store.part(&format!("header-{}", &digest[..12]), |draft| {
            store.announce("precompiling bits/stdc++.h", 0, 0);
            let mut command = self.clang(Language::Cpp, flags, draft);
            command.args(["-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-w", "-xc++-header"]);
            run_step("precompile a header", command.arg(self.runtime.join("include/bits/stdc++.h")).args(["-o", FILE]))
        })?;
        Ok(folder.join(FILE))
    }
}

fn clang(zig: &Zig, language: Language, work: &Path) -> Command {
    let mut command = zig.command("clang", work);
    command.args(TARGET).arg(prefix_map(zig.folder.parent().unwrap_or(&zig.folder)));
    let cpp_includes = if language == Language::Cpp { CPP_INCLUDES } else { &[] };
    for folder in cpp_includes.iter().chain(C_INCLUDES) {
        command.arg("-isystem").arg(zig.lib(folder));
    }
    if language == Language::Cpp {
        command.args(LIBCXX_CONFIG).arg("-xc++")
    } else {
        command.arg("-xc")
    };
    command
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

fn build_libcxx(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    let mut sources = vec![(zig.lib("libunwind/src/Unwind-wasm.c"), Language::C)];
    for folder in LIBCXX_FOLDERS.iter().map(|folder| zig.lib(folder)) {
        for entry in walkdir::WalkDir::new(&folder).max_depth(1).sort_by_file_name() {
            let path = entry.during("list", &folder)?.into_path();
            if path.extension() == Some("cpp".as_ref()) && !LIBCXX_LEFT_OUT.iter().any(|name| path.ends_with(name)) {
                sources.push((path, Language::Cpp));
            }
        }
    }
    let work = store.home.scratch()?;
    let objects = parallel::map(parallel::cores(), &sources, |index, (source, language)| {
        store.announce("building libc++", index, sources.len());
        let (mut command, object) = (clang(zig, *language, work.path()), format!("{index}.o"));
        command.args(LIBCXX_FLAGS).arg(if *language == Language::Cpp { "-std=c++23" } else { "-std=c17" });
        for folder in ["libcxx/src", "libcxx/libc", "libunwind/include"] {
            command.arg("-I").arg(zig.lib(folder));
        }
        run_step("build libc++", command.arg("-c").arg(source).args(["-o", &object])).map(|()| object)
    });
    let objects = objects.into_iter().collect::<Result<Vec<_>>>()?;
    archive(zig, work.path(), &draft.join(LIBCXX_FILES[0]), &objects)
}

pub(in crate::toolchain) fn write_runtime(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let mut files = RUNTIME.iter().filter(|(name, _)| wanted(name));
    files.try_for_each(|(name, text)| write_file(&folder.join(name), text.as_bytes()))
}

fn build_runtime(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    store.announce("building the guest runtime", 0, 0);
    write_runtime(draft, |_| true)?;
    let compile = |language, arguments: &[&str], object: &str| {
        let mut command = clang(zig, language, draft);
        command.args(RUNTIME_FLAGS).arg("-Wno-unused-command-line-argument");
        command.args((language == Language::C).then_some("-std=gnu23"));
        run_step("build the guest runtime", command.args(arguments).args(["-c", "-o", object]))
    };
    let setjmp = zig.lib("libc/wasi/libc-top-half/musl/src/setjmp/wasm32/rt.c");
    compile(Language::C, &[&setjmp.to_string_lossy()], "setjmp.o")?;
    compile(Language::C, &["malloc.c"], "malloc.o")?;
    compile(Language::C, &["-xassembler", "tags.s"], "tags.o")?;
    for &language in Language::ALL {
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

fn archive(zig: &Zig, work: &Path, archive: &Path, objects: &[String]) -> Result<()> {
    run_step("make an archive", zig.command("ar", work).args(["--format=gnu", "rcsD"]).arg(archive).args(objects))
}
