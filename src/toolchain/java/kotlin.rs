//! The pinned Kotlin compiler and its standard library.

use super::jdk::Driver;
use crate::model::error::{During, Result};
use crate::toolchain::install::download::CondaPackage;
use crate::toolchain::install::embedded::embedded;
use crate::toolchain::install::{Store, read_file, write_file};
use std::path::PathBuf;

pub(super) const NAME: &str = "kotlin-2.3.20";
/// The part with the standard library, which runs only in the sandbox and so can be exported.
pub(super) const LIBRARY: &str = "libkotlin-2.3.20";
const PACKAGE: CondaPackage = CondaPackage {
    platform: "noarch",
    specification: "kotlin=2.3.20=hc364b38_0",
    digest: "9d1d8d4da4cb92c76e90ad336c364334d8ebf1e4acfc7f14b5397de388da8ddc",
};
const STANDARD_LIBRARY: &str = "kotlin-stdlib.jar";

pub(super) const KOTLINC: Driver = Driver {
    kind: "kotlinc",
    class: "Kotlinc",
    source: embedded!["java/tools/Kotlinc.java"],
    // The compiler's manifest names the other jars that it needs.
    jars: &["kotlin-2.3.20/lib/kotlin-compiler.jar"],
    flags: &["-no-stdlib", "-no-reflect", "-jvm-target", "25", "-Xdisable-default-scripting-plugin"],
    sample: embedded!["java/tools/sample.kt"],
};

pub(super) fn standard_library(store: &Store) -> PathBuf {
    store.folder.join(LIBRARY).join(STANDARD_LIBRARY)
}

pub(super) fn install(store: &Store) -> Result<()> {
    let compiler = store.part(NAME, |draft| {
        let work = store.home.scratch()?;
        let unpacked = PACKAGE.unpack(store, work.path())?.join("libexec/kotlin/lib");
        std::fs::rename(&unpacked, draft.join("lib")).during("move", &unpacked)
    })?;
    store.part(LIBRARY, |draft| {
        write_file(&draft.join(STANDARD_LIBRARY), &read_file(&compiler.join("lib").join(STANDARD_LIBRARY))?)
    })?;
    KOTLINC.install(store, &[standard_library(store)])
}
