//! The build for `--check-memory`: LLVM's AddressSanitizer pass, with the run-time half in
//! `guests/runtime/memory_check`.

mod debug_info;
mod passes;

use super::driver::Driver;
use super::sysroot::{self, RUNTIME_FLAGS};
use crate::model::error::{During, Result};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, part_name, write_file};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Part of the toolchain id of a checked build. Raise it with any change to `passes` that can change a module.
const VERSION: &str = "1";
const SOURCES: Embedded = embedded![
    "memory_check/blocks.h",
    "memory_check/faults.c",
    "memory_check/heap.c",
    "memory_check/leaks.c",
    "memory_check/library_calls.c",
    "memory_check/shadow.h",
    "memory_check/variables.c",
];
/// The functions whose calls the linker leads through the runtime.
const WRAPPED: &str = "__main_void __cxa_throw strlen strnlen strcpy stpcpy strncpy strcat strncat strcmp strncmp memcmp \
    strchr qsort fwrite fread fgets gets vsnprintf vfscanf";
/// clang's driver does not offer the sanitizer for this target, but its compiler has it.
pub(super) const SANITIZE: &[&str] = &[
    "-fno-discard-value-names",
    "-Xclang",
    "-fsanitize=address",
    "-Xclang",
    "-fsanitize-address-use-after-scope",
    "-mllvm",
    "-asan-mapping-offset=0x40000000",
];
/// The optimizer would remove a block that is never read, and with it the leak.
pub(super) const FRONT_END: &[&str] =
    &["-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-realloc", "-fno-builtin-free", "-fno-builtin-strdup"];
/// The static data starts after the stack and the shadow of all 4 GiB.
const LAYOUT: &str = "--global-base=1610612736";

pub(super) fn name() -> String {
    let below = sysroot::runtime_name();
    part_name("memory-check", [&below, VERSION, WRAPPED, LAYOUT].into_iter().chain(texts(SOURCES)))
}

fn objects() -> impl Iterator<Item = (&'static str, String)> {
    SOURCES.iter().filter_map(|(source, _)| Some((*source, format!("{}.o", source.strip_suffix(".c")?))))
}

pub(super) fn install(store: &Store, driver: &Driver) -> Result<PathBuf> {
    store.part(&name(), |draft| {
        store.announce("building the memory check", 0, 0);
        write_all(draft, sysroot::RUNTIME)?;
        write_all(draft, SOURCES)?;
        objects().try_for_each(|(source, object)| driver.compile(draft, source, RUNTIME_FLAGS, &object))
    })
}

/// What the linker is given in the place of the plain allocator.
pub(super) fn linker_arguments(store: &Store, driver: &Driver) -> Result<Vec<OsString>> {
    let folder = install(store, driver)?;
    let wraps = WRAPPED.split(' ').map(|function| format!("--wrap={function}").into());
    Ok(objects().map(|(_, object)| folder.join(object).into()).chain(wraps).chain([LAYOUT.into()]).collect())
}

/// Prepares a file of IR for the sanitizer.
pub(super) fn before_sanitizer(path: &Path) -> Result<()> {
    rewrite(path, passes::keep_accesses)
}

pub(super) fn after_sanitizer(path: &Path) -> Result<()> {
    rewrite(path, passes::note_call_sites)
}

fn rewrite(path: &Path, pass: fn(&str) -> String) -> Result<()> {
    write_file(path, pass(&std::fs::read_to_string(path).during("read", path)?).as_bytes())
}
