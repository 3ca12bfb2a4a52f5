//! The started interpreter with its library, and its use as a tool.

use super::cpython::{self, CPython};
use super::packages::{self, BUNDLED, Wheel};
use crate::host::parallel;
use crate::model::digest::fingerprint;
use crate::model::error::Result;
use crate::model::files::Files;
use crate::sandbox::{Outcome, attach};
use crate::toolchain::Language;
use crate::toolchain::clang::{self, CProject};
use crate::toolchain::install::embedded::{Embedded, embedded, texts};
use crate::toolchain::install::pack::Pack;
use crate::toolchain::install::recipe::Recipe;
use crate::toolchain::install::{Store, copy_tree, part_name, read_file, write_file};
use crate::toolchain::interpreter::{self, SET_UP_MODEL, SNAPSHOT};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const RECIPE: &str = include_str!("../../../guests/runtime/python/library.toml");
const OWN_MODULES: Embedded = embedded![
    "python/lib/_compiler.py",
    "python/lib/_key_derivation.py",
    "python/lib/_multiprocessing.py",
    "python/lib/_notebook.py",
    "python/lib/_posixshmem.py",
    "python/lib/_processes.py",
    "python/lib/_runner.py",
    "python/lib/_socket.py",
    "python/lib/_sources_in_folder.py",
    "python/lib/_sysconfigdata__wasi_.py",
    "python/lib/_threads.py",
    "python/lib/_turns.py",
    "python/lib/fuelgauge.py",
    "python/lib/resource.py",
    "python/lib/ssl.py",
];
const COMPILER: &str = "compiler.pyc";
/// Bytecode can depend on what was compiled before it, so the shares of the work do not depend on the host's cores.
const SHARES: usize = 8;

pub(super) fn name() -> String {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let below = [cpython::name(), clang::c_runtime_id(), SET_UP_MODEL.name().into()];
        let below: Vec<_> = below.into_iter().chain(BUNDLED.iter().map(Wheel::part)).collect();
        let own = texts(cpython::MAIN).chain(texts(OWN_MODULES)).chain([RECIPE]);
        part_name(&format!("python-{}", cpython::VERSION), below.iter().map(String::as_str).chain(own))
    });
    NAME.clone()
}

/// The file of the module.
pub(super) fn install(store: &Store) -> Result<PathBuf> {
    Ok(store.part(&name(), |draft| build(store, draft))?.join(SNAPSHOT))
}

pub(super) fn pack(pack: &mut Pack<'_>) -> Result<()> {
    install(pack.store)?;
    pack.add([name()]);
    cpython::pack(pack)?;
    pack.credit_only(|pack| Language::C.compiler().pack(pack))?;
    BUNDLED.iter().try_for_each(|wheel| wheel.credit(pack))
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let cpython = CPython::install(store)?;
    let work = store.home.scratch()?;
    let wasm = cpython.link(&CProject::new(store, work.path())?, work.path(), None)?;
    let folder = work.path().join("lib");
    copy_tree(&cpython.library(), &folder, |_| true)?;
    for wheel in parallel::map(parallel::cores(), &BUNDLED, |_, wheel| wheel.install(store)) {
        copy_tree(&wheel?, &folder, |_| true)?;
    }
    Recipe::parse(RECIPE).patch(&folder)?;
    let mut library = packages::merged(&[folder])?;
    for (name, text) in OWN_MODULES {
        library.insert(name.trim_start_matches("python/lib/"), *text)?;
    }
    store.announce("compiling Python's library", 0, 0);
    // Without its library, the interpreter compiles the files that its arguments name.
    let bare = interpreter::load(store, wasm.clone())?;
    let compiled = in_shares(&library, |names| interpreter::run_loaded(&bare, names, library.clone()))?;
    let mut attached = Vec::new();
    attach_library(&mut attached, "lib", &library, &compiled);
    store.announce("starting Python", 0, 0);
    write_file(&draft.join(SNAPSHOT), &[interpreter::snapshot(store, &wasm, &attached)?, attached].concat())?;
    write_file(&draft.join(COMPILER), compiled.get("_compiler.pyc").unwrap_or_default())
}

/// Has `compile` work on shares of the Python files side by side, and gathers what it leaves.
fn in_shares(files: &Files, compile: impl Fn(Vec<String>) -> Result<Outcome> + Sync) -> Result<Files> {
    let names: Vec<_> = files.iter().map(|(name, _)| name).filter(|name| name.ends_with(".py")).collect();
    let shares: Vec<_> = names.chunks(names.len().div_ceil(SHARES).max(1)).collect();
    let work = |_, share: &&[&str]| compile(share.iter().map(|&name| name.to_owned()).collect());
    let mut compiled = Files::new();
    for outcome in parallel::map(parallel::cores(), &shares, work) {
        compiled.fill_from(&outcome?.files);
    }
    Ok(compiled)
}

/// Runs a program of ours, given as bytecode, with `sections` attached too.
pub(super) fn run_tool(
    store: &Store,
    main: &[u8],
    sections: &[u8],
    args: Vec<String>,
    files: Files,
) -> Result<Outcome> {
    let mut sections = sections.to_vec();
    attach(&mut sections, "main.pyc", main);
    interpreter::run(store, store.append_to(&install(store)?, sections)?, args, files)
}

/// Leaves `NAMEc` beside each named file that compiles. Tracebacks will show the names with `shown_folder` in front.
pub(super) fn compile_files(store: &Store, files: &Files, names: &[String], shown_folder: &str) -> Result<Outcome> {
    compile_with(store, &install(store)?, files, names, shown_folder)
}

/// The same on another snapshot of the interpreter.
pub(super) fn compile_with(
    store: &Store,
    snapshot: &Path,
    files: &Files,
    names: &[String],
    shown_folder: &str,
) -> Result<Outcome> {
    let mut compiler = Vec::new();
    attach(&mut compiler, "main.pyc", &read_file(&install(store)?.with_file_name(COMPILER))?);
    let mut given = Files::new();
    given.insert(".names", names.join("\0"))?;
    given.fill_from(files);
    interpreter::compile(store, store.append_to(snapshot, compiler)?, vec![shown_folder.into()], given)
}

/// Sections that put `files` and their bytecode in a folder of `/dev/module`.
pub(super) fn library_sections(store: &Store, folder: &str, files: &Files) -> Result<Vec<u8>> {
    if files.iter().next().is_none() {
        return Ok(Vec::new());
    }
    let id = name();
    let contents = files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
    let key = fingerprint([id.as_bytes(), folder.as_bytes()].into_iter().chain(contents));
    if let Some(sections) = store.builds.get(&key) {
        return Ok(sections);
    }
    let compiled = in_shares(files, |names| compile_files(store, files, &names, &format!("/dev/module/{folder}/")))?;
    let mut sections = Vec::new();
    attach_library(&mut sections, folder, files, &compiled);
    store.builds.put(&key, &sections);
    Ok(sections)
}

/// Lays out sources and bytecode as an installed library has them.
fn attach_library(sections: &mut Vec<u8>, folder: &str, files: &Files, compiled: &Files) {
    for (name, content) in files.iter() {
        let path = format!("{folder}/{name}");
        attach(sections, &path, content);
        if let Some((parent, stem)) = path.strip_suffix(".py").and_then(|path| path.rsplit_once('/'))
            && let Some(bytecode) = compiled.get(&format!("{name}c"))
        {
            attach(sections, &format!("{parent}/__pycache__/{stem}.cpython-313.pyc"), bytecode);
        }
    }
}
