//! Rust's standard library and our `fuelgauge` crate, built for the guest.

use super::rustc::{FLAGS, Rustc, TARGET};
use crate::model::error::{During, Error, Result};
use crate::sandbox::LIBRARY_PREFIX;
use crate::toolchain::install::download::CondaPackage;
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::recipe::Recipe;
use crate::toolchain::install::{Store, files_below, part_name, run_step, write_file};
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) const GUEST: Embedded = embedded!["rust/fuelgauge.rs"];
const RECIPE: &str = include_str!("../../../guests/runtime/rust/recipe.toml");
const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";
/// The version that the recipe is known to fit.
const TESTED_RELEASE: &str = "1.95.0";
/// For a `rustc` of that version that did not come with rustup: the package with its library's source.
const SOURCE_PACKAGE: CondaPackage = CondaPackage {
    platform: "noarch",
    specification: "rust-src=1.95.0=unix_1",
    digest: "a7b1e29ef7ed01394b4df8a74dc26a75b51107cad1a9a3140b784ae12e78c97e",
};

pub(super) fn name(rustc: &Rustc) -> String {
    part_name("libstd", [&rustc.version, TARGET, RECIPE].into_iter().chain(FLAGS.iter().copied()).chain(texts(GUEST)))
}

pub(super) fn install(store: &Store, rustc: &Rustc) -> Result<PathBuf> {
    store.part(&name(rustc), |draft| {
        let scratch = store.home.scratch()?;
        let upstream = find_source(store, rustc, scratch.path())?;
        store.announce("building Rust's standard library", 0, 0);
        build(rustc, &upstream, scratch.path(), draft).map_err(|error| match rustc.release() {
            TESTED_RELEASE => error,
            other => Error::Toolchain(format!(
                "{error}. This rustc is {other}; if that is the cause, run `rustup toolchain install {TESTED_RELEASE}` \
                 and set RUSTUP_TOOLCHAIN={TESTED_RELEASE}"
            )),
        })
    })
}

/// The library's own workspace is built, so that no name in it depends on where it lies.
fn build(rustc: &Rustc, upstream: &Path, work: &Path, draft: &Path) -> Result<()> {
    let source = work.join("library");
    Recipe::parse(RECIPE).stage(upstream, &source)?;
    rustc.describe_target(draft)?;
    let cargo = |task: &str| {
        let mut command = Command::new("cargo");
        command.current_dir(work).env("RUSTC", rustc.path()).env("RUSTC_WRAPPER", "");
        command.env("CARGO_ENCODED_RUSTFLAGS", library_flags(&source).join("\x1f"));
        command.args([task, "--quiet", "--locked", "--manifest-path"]).arg(source.join("Cargo.toml"));
        Rustc::aim_at_guest(&mut command, draft);
        command
    };
    run_step("download what Rust's library needs", &mut cargo("fetch"))?;
    let choices = ["--release", "--package=std", "--target-dir=target", "--config=profile.release.debug=false"];
    run_step("build Rust's library", cargo("build").args(choices))?;
    let built = work.join("target").join(TARGET);
    for name in files_below(&built)?.iter().filter(|name| name.ends_with(".rlib") || name.ends_with(".rmeta")) {
        let file = draft.join(name.rsplit('/').next().unwrap_or(name));
        std::fs::rename(built.join(name), file).during("move", built.join(name))?;
    }
    // The `libc` crate asks for this by name. The real one is given by its path.
    write_file(&draft.join("libc.a"), b"!<arch>\n")?;
    write_all(work, GUEST)?;
    let mut command = Command::new(rustc.path());
    Rustc::aim_at_guest(&mut command, draft).current_dir(work);
    command.args(["--edition=2021", "--crate-type=rlib", "-O", GUEST[0].0]).args(FLAGS);
    command.arg(format!("--remap-path-prefix={}={LIBRARY_PREFIX}", work.display()));
    run_step("build the guest runtime", command.arg("-L").arg(draft).arg("--out-dir").arg(draft))
}

/// Paths are remapped, so that no module holds one of this machine's.
fn library_flags(source: &Path) -> Vec<String> {
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(dirs::home_dir()?.join(".cargo"))).unwrap_or_default();
    let mut flags: Vec<_> = FLAGS.iter().map(|&flag| flag.to_owned()).collect();
    flags.extend(["-Zforce-unstable-if-unmarked".into(), format!("--remap-path-prefix=={LIBRARY_PREFIX}/rust/")]);
    flags.push(format!("--remap-path-prefix={}={LIBRARY_PREFIX}/rust", source.display()));
    let registries = walkdir::WalkDir::new(cargo_home.join("registry/src")).min_depth(1).max_depth(1);
    for registry in registries.into_iter().flatten() {
        flags.push(format!("--remap-path-prefix={}={LIBRARY_PREFIX}/crates", registry.path().display()));
    }
    flags
}

fn find_source(store: &Store, rustc: &Rustc, work: &Path) -> Result<PathBuf> {
    let own = rustc.sysroot.join(LIBRARY_SOURCE);
    store.announce("downloading the source of Rust's library", 0, 0);
    let add =
        || run_step("add rust-src", Command::new("rustup").args(["component", "add", "rust-src"]).current_dir("/"));
    if own.is_dir() || (add().is_ok() && own.is_dir()) {
        return Ok(own);
    }
    if rustc.release() != TESTED_RELEASE {
        return Err(Error::Toolchain(
            "the source of Rust's library is needed: run `rustup component add rust-src`, or install your \
             system's package rust-src"
                .into(),
        ));
    }
    Ok(SOURCE_PACKAGE.unpack(store, work)?.join(LIBRARY_SOURCE))
}
