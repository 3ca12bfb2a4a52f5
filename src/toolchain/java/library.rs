//! Builds the module that every program extends: the common part of the class library, with its classes initialized.

use super::runtime::{API, LIBRARY, OFFERED};
use super::{aot, jdk};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::TimeLimit;
use crate::model::units::Fuel;
use crate::sandbox::{RunOptions, attach};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, files_below, output_of, part_name, read_file, run_step, write_file};
use crate::toolchain::interpreter::{self, SET_UP_MODEL};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The files of the part.
pub(super) const MODULE: &str = "library.wasm";
pub(super) const STATE: &str = "library.state";
pub(super) const JDK_JAR: &str = "jdk.jar";
pub(super) const RUNTIME_JAR: &str = "runtime.jar";

const LOCALE_TABLE: Embedded = embedded!["java/tools/LocaleTable.java"];
const EXTRACTED: &str = "regex:/java.base/.*,regex:/java.desktop/java/awt/(Point|geom/).*";
const UNICODE_FOLDER: &str = "java.base/jdk/internal/icu/impl/data/icudt76b";
const UNICODE_TABLES: [&str; 3] = ["nfc.nrm", "nfkc.nrm", "uprops.icu"];

pub(super) fn name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let below = [jdk::NAME, aot::VERSION, SET_UP_MODEL.name(), EXTRACTED].into_iter().chain(UNICODE_TABLES);
        part_name("libjava", below.chain([API, LIBRARY, OFFERED, LOCALE_TABLE].into_iter().flat_map(texts)))
    });
    &NAME
}

pub(super) fn install(store: &Store) -> Result<PathBuf> {
    store.part(name(), |draft| build(store, draft))
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let home = jdk::install(store)?;
    store.announce("compiling Java's library", 0, 0);
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    let mut extract = jdk::program(store, "jimage", work)?;
    run_step(
        "unpack the JDK's classes",
        extract.args(["extract", "--include", EXTRACTED]).arg(home.join("lib/modules")),
    )?;
    let offered = files_below(work)?.into_iter().filter_map(|path| {
        let (_module, name) = path.split_once('/')?;
        is_offered(name).then(|| (work.join(&path), name.to_owned()))
    });
    let [jdk_jar, runtime] = [JDK_JAR, RUNTIME_JAR].map(|name| draft.join(name));
    jdk::pack(offered, &jdk_jar)?;
    let as_part_of_jdk = ["--patch-module", "java.base=java/library:java/api"].map(Into::into);
    jdk::compile_jar(store, &[API, LIBRARY], &as_part_of_jdk, &runtime)?;
    let data = data_files(store, &home, work)?;
    let with_files = |mut module: aot::Emitted| {
        attach(&mut module.wasm, "java/library.sites", &module.sites);
        [module.wasm, data.clone()].concat()
    };

    let failed = |error: aot::Error| Error::Toolchain(format!("cannot compile Java's library: {error}"));
    let library = aot::Library::link(aot::Jars { runtime: &runtime, libraries: &[&jdk_jar] }).map_err(failed)?;
    let preparing = with_files(library.preparing_module().map_err(failed)?);
    store.announce("initializing Java's library", 0, 0);
    let snapshot = interpreter::run(store, preparing, Vec::new(), Files::new())?.stdout;
    let (module, state) = library.finish(snapshot).map_err(failed)?;
    let module = with_files(module);
    write_file(&draft.join(MODULE), &module)?;
    // A run that ends at once puts the library's native code in the cache, so the first real one need not wait for it.
    let mut briefly = RunOptions::default();
    briefly.limits.time = TimeLimit::Fuel(Fuel(1));
    store.sandbox.load(module)?.run(&briefly)?;
    write_file(&draft.join(STATE), &state)
}

/// The last line of `offered.txt` that matches decides.
fn is_offered(file: &str) -> bool {
    let mut rules = OFFERED[0].1.lines().rev().filter_map(|line| line.split_at_checked(1));
    file.ends_with(".class") && rules.find(|(_, start)| file.starts_with(start)).is_some_and(|(sign, _)| sign == "+")
}

/// The tables that the library reads as it runs, as attached files.
fn data_files(store: &Store, jdk_home: &Path, extracted: &Path) -> Result<Vec<u8>> {
    write_all(extracted, LOCALE_TABLE)?;
    let mut tool = jdk::machine(store, extracted)?;
    tool.args([
        "--add-exports=java.base/sun.util.locale.provider=ALL-UNNAMED",
        "--add-opens=java.base/java.text=ALL-UNNAMED",
    ]);
    let locales = output_of("list the JDK's locales", tool.arg(LOCALE_TABLE[0].0))? + "\n";
    let mut files = Vec::new();
    attach(&mut files, "java/locales.txt", locales.as_bytes());
    attach(&mut files, "java/lib/tzdb.dat", &read_file(&jdk_home.join("lib/tzdb.dat"))?);
    for table in UNICODE_TABLES {
        attach(
            &mut files,
            &format!("java/resources/{table}"),
            &read_file(&extracted.join(UNICODE_FOLDER).join(table))?,
        );
    }
    Ok(files)
}
