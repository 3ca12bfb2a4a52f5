//! The interpreter for tests: a snapshot in which unittest, pytest and the harness are already imported.

use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::text::printable;
use crate::sandbox::{Status, attach, attached_sections};
use crate::toolchain::clang::CProject;
use crate::toolchain::install::embedded::{Embedded, embedded, texts};
use crate::toolchain::install::pack::Pack;
use crate::toolchain::install::{Store, part_name, read_file, write_file};
use crate::toolchain::interpreter::{self, SNAPSHOT};
use crate::toolchain::python::cpython::CPython;
use crate::toolchain::python::snapshot;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const HARNESS: Embedded = embedded![
    "testing/python/_submitted_modules.py",
    "testing/python/_test_compiler.py",
    "testing/python/_test_harness.py",
    "testing/python/_test_runners.py",
    "testing/python/gradescope_utils/autograder_utils/decorators.py",
];
const RUNNER: &str = include_str!("../../../../guests/runtime/python/lib/_runner.py");
const PRELOADED: &str = "\nPRELOADED += ' _test_compiler _test_harness doctest unittest.mock'\n";

pub(in crate::toolchain::python) fn name() -> String {
    static NAME: LazyLock<String> =
        LazyLock::new(|| part_name("pytest", [&snapshot::name(), PRELOADED].into_iter().chain(texts(HARNESS))));
    NAME.clone()
}

/// The file of the module.
pub(in crate::toolchain::python) fn install(store: &Store) -> Result<PathBuf> {
    Ok(store.part(&name(), |draft| take_snapshot(store, draft))?.join(SNAPSHOT))
}

pub(in crate::toolchain::python) fn pack(pack: &mut Pack<'_>) -> Result<()> {
    install(pack.store)?;
    pack.add([name()]);
    pack.credit_only(snapshot::pack)
}

/// The harness as attached files, for an interpreter that lacks it.
pub(super) fn harness_sections(store: &Store) -> Result<Vec<u8>> {
    let mut files = Files::new();
    HARNESS.iter().try_for_each(|(name, text)| files.insert(name.trim_start_matches("testing/python/"), *text))?;
    snapshot::library_sections(store, "lib", &files)
}

fn take_snapshot(store: &Store, draft: &Path) -> Result<()> {
    let plain = read_file(&snapshot::install(store)?)?;
    store.announce("starting Python with unittest and pytest", 0, 0);
    let work = store.home.scratch()?;
    let wasm = CPython::install(store)?.link(&CProject::new(store, work.path())?, work.path(), None)?;
    let mut runner = Files::new();
    runner.insert("_runner.py", [RUNNER, PRELOADED].concat())?;
    // Of two attached files with one name, the first counts.
    let runner = snapshot::library_sections(store, "lib", &runner)?;
    let attached = [&runner, attached_sections(&plain)?, &harness_sections(store)?].concat();
    write_file(&draft.join(SNAPSHOT), &[interpreter::snapshot(store, &wasm, &attached)?, attached].concat())
}

/// A section that makes the `main` of one of the harness's modules the program.
pub(super) fn main_section(store: &Store, module: &str) -> Result<Vec<u8>> {
    const FILE: &str = "main.py";
    let source = format!("__import__('{module}').main()\n");
    cached(store, [source.as_bytes()], || {
        let mut files = Files::new();
        files.insert(FILE, source.as_str())?;
        let compiled = snapshot::compile_files(store, &files, &[FILE.into()], "/dev/module/")?.files;
        let mut section = Vec::new();
        attach(&mut section, "main.pyc", compiled.get("main.pyc").unwrap_or_default());
        Ok(section)
    })
}

/// Sections with the bytecode of a problem's files. A whole class shares them, so they are compiled once.
pub(super) fn test_sections(store: &Store, tests: &Files) -> Result<Vec<u8>> {
    cached(store, tests.iter().flat_map(|(name, content)| [name.as_bytes(), content]), || {
        let compiler = store.append_to(&install(store)?, main_section(store, "_test_compiler")?)?;
        let names = tests.iter().map(|(name, _)| name.to_owned()).collect();
        let outcome = interpreter::compile(store, compiler, names, tests.clone())?;
        if outcome.report.status != Status::Ok {
            let cause = printable(String::from_utf8_lossy(&outcome.stdout).trim());
            return Err(Error::Input(format!("the problem's tests do not compile: {cause}")));
        }
        let mut sections = Vec::new();
        for (name, _) in tests.iter() {
            attach(
                &mut sections,
                &format!("bytecode/{name}c"),
                outcome.files.get(&format!("{name}c")).unwrap_or_default(),
            );
        }
        Ok(sections)
    })
}

fn cached<'a>(
    store: &Store,
    inputs: impl IntoIterator<Item = &'a [u8]>,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let key = fingerprint([name(), fingerprint(inputs)]);
    store.builds.get(&key).map_or_else(|| make().inspect(|sections| store.builds.put(&key, sections)), Ok)
}
