//! The guest's C library, built from the sources that come with the compiler.

use super::driver::Driver;
use super::flags::target_id;
use super::zig::{self, Zig};
use crate::host::parallel;
use crate::model::error::{During, Result};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::recipe::Recipe;
use crate::toolchain::install::{Store, part_name, run_step};
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const ARCHIVE: &str = "libc.a";

const RECIPE: &str = include_str!("../../../guests/runtime/libc/recipe.toml");
const OWN_SOURCES: Embedded = embedded![
    "libc/compare.c",
    "libc/dup.c",
    "libc/gets.c",
    "libc/int128.c",
    "libc/nan.c",
    "libc/qsort.c",
    "libc/rand.c",
    "libc/system.c",
    "libc/temporary_files.c",
    "libc/threads/c11.c",
    "libc/threads/create.c",
    "libc/threads/keys.c",
    "libc/threads/locks.c",
    "libc/threads/scheduler.c",
    "libc/threads/scheduler.h",
    "libc/wasi_calls.c",
    "libc/x87/arithmetic.c",
    "libc/x87/libm.c",
    "libc/x87/parts.h",
    "libc/x87/rare_cases.c",
];
/// The parts that are written in Zig, each with the flags that only it needs.
const ZIG_SOURCES: [(&str, &[&str]); 2] = [("c", &["-lc"]), ("compiler_rt", &[])];
const ZIG_FLAGS: &[&str] =
    &["-target", "wasm64-wasi", "-mcpu=lime1", "-OReleaseFast", "-fstrip", "-fno-builtin", "-mno-red-zone"];

pub(in crate::toolchain) fn name() -> String {
    let target = target_id();
    part_name("libc", [&target, RECIPE].into_iter().chain(ZIG_FLAGS.iter().copied()).chain(texts(OWN_SOURCES)))
}

/// The folder with the library and its `include` folder.
pub(super) fn install(store: &Store, zig: &Zig) -> Result<PathBuf> {
    store.part(&name(), |draft| build(store, zig, draft))
}

pub(super) fn credit(pack: &mut Pack<'_>, zig: &Zig) -> Result<()> {
    let licenses = &["LICENSE", "lib/libc/musl/COPYRIGHT", "lib/libc/wasi/**/{LICENSE,COPY}*"];
    pack.credit(Credit { name: "libc", origin: zig::origin(), licenses }, |_| Ok(zig.folder.clone()))
}

fn build(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    const STEP: &str = "building libc";
    store.announce(STEP, 0, 0);
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    let recipe = Recipe::parse(RECIPE);
    recipe.stage(&zig.lib(""), work)?;
    write_all(work, OWN_SOURCES)?;
    let driver = Driver::for_libc(zig, "include".into());
    let mut objects = driver.compile_all(store, STEP, work, &recipe.units(work)?)?;
    for object in parallel::map(parallel::cores(), &ZIG_SOURCES, |_, (name, flags)| compile_zig(zig, work, name, flags))
    {
        objects.push(object?);
    }
    driver.archive(work, &objects, &draft.join(ARCHIVE))?;
    fs::rename(work.join("include"), draft.join("include")).during("move", "include")
}

fn compile_zig(zig: &Zig, work: &Path, name: &str, flags: &[&str]) -> Result<String> {
    let object = format!("{name}.o");
    let mut command = zig.command("build-obj", work);
    // With more threads, the numbers in the names of anonymous constants vary from build to build. They reach no
    // module, but a prebuilt part must have the same bytes each time.
    command.arg("-j1");
    command.args(ZIG_FLAGS).args(flags).arg(format!("zig/{name}.zig")).arg(format!("-femit-bin={object}"));
    run_step("build libc", &mut command).map(|()| object)
}
