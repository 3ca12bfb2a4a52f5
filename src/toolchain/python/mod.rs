//! Python: a snapshot of the started interpreter, with the program's bytecode attached.

mod cpython;

use super::compiler::{Compiler, HostBuild, HostPlan};
use super::embedded::{Embedded, embedded, texts};
use super::install::{Store, part_name, read_file, write_file};
use super::interpreter::{self, SET_UP_MODEL, SNAPSHOT};
use super::language::Language;
use super::module::Product;
use super::submission::{CompileOptions, Sources};
use super::{clang, entry};
use crate::digest::fingerprint;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::sandbox::{Outcome, Status, attach};
use regex::bytes::Regex;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

const GUEST: Embedded = embedded!["python/main.c"];
const LIBRARY: Embedded = embedded![
    "python/lib/_compiler.py",
    "python/lib/_inline_threads.py",
    "python/lib/_runner.py",
    "python/lib/_sysconfigdata__wasi_.py",
    "python/lib/fuelgauge.py",
    "python/lib/resource.py",
];
const NATIVE: Embedded = embedded!["python/native_fuelgauge.py", "python/lib/fuelgauge.py"];
const COMPILER: &str = "compiler.pyc";

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^\n#]*)").expect("a valid pattern")
});

pub(super) struct Python;

pub(super) fn asks_for_version_2(source: &[u8]) -> bool {
    use bstr::ByteSlice;
    source.starts_with(b"#!") && source.lines().next().is_some_and(|line| line.contains_str("python2"))
}

/// Whether a source says what encoding it is in, as PEP 263 lets it.
pub(super) fn declares_encoding(source: &[u8]) -> bool {
    Regex::new(r"(?-u)\A(?:.*\n)?[ \t]*#.*coding[:=]").expect("a valid pattern").is_match(source)
}

impl Compiler for Python {
    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(Language::Python).map(|()| name())
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok(vec![name()])
    }

    fn install(&self, store: &Store) -> Result<()> {
        store.part(&name(), |draft| build(store, draft)).map(drop)
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let all = Language::Python.files(files).map(|(name, _)| name).filter(|name| !name.ends_with("__init__.py"));
        entry::scripts(all.collect(), &imported(files))
    }

    /// A file that nothing imports may be a draft, and its errors are no reason to reject the program.
    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        [entry].into_iter().chain(imported(files).into_iter().filter(|name| *name != entry)).collect()
    }

    fn compile(&self, store: &Store, sources: &Sources, _: &CompileOptions) -> Result<Product> {
        let outcome = compile_files(store, &sources.files, sources.units.iter().map(|(name, _)| name.as_str()), "")?;
        let mut wasm = Vec::new();
        attach(&mut wasm, "main.pyc", outcome.files.get(&format!("{}c", sources.entry)).unwrap_or_default());
        attach_compiled(&mut wasm, "bytecode", &sources.files, &outcome.files);
        sources.files.iter().for_each(|(name, content)| attach(&mut wasm, &format!("source/{name}"), content));
        let wasm = (outcome.report.status == Status::Ok).then_some(wasm);
        Ok(Product { wasm, diagnostics: String::from_utf8_lossy(&outcome.stdout).into_owned() })
    }

    fn interpreter(&self, store: &Store, options: &CompileOptions) -> Result<Vec<u8>> {
        self.install(store)?;
        let (mut wasm, libraries) = (read_file(&store.folder.join(name()).join(SNAPSHOT))?, libraries(options)?);
        if libraries.iter().next().is_none() {
            return Ok(wasm);
        }
        let (id, files) = (name(), libraries.iter().flat_map(|(name, content)| [name.as_bytes(), content]));
        let key = fingerprint([id.as_bytes(), b"libraries"].into_iter().chain(files));
        if let Some(attached) = store.builds.get(&key) {
            return Ok([wasm, attached].concat());
        }
        let names = Language::Python.files(&libraries).map(|(name, _)| name);
        let (compiled, start) = (compile_files(store, &libraries, names, "/dev/module/libraries/")?.files, wasm.len());
        attach_compiled(&mut wasm, "libraries", &libraries, &compiled);
        store.builds.put(&key, &wasm[start..]);
        Ok(wasm)
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        let (main, mut files) = (build.folder.join(&build.sources.entry), libraries(build.options)?);
        for (name, (_, text)) in ["_fuelgauge.py", "fuelgauge.py"].into_iter().zip(NATIVE) {
            files.insert(name, *text)?;
        }
        for (path, content) in files.iter().map(|(name, content)| (main.with_file_name(name), content)) {
            if !path.exists() {
                write_file(&path, content)?;
            }
        }
        Ok(HostPlan { steps: Vec::new(), command_line: vec!["python3".into(), main.into()] })
    }
}

fn name() -> String {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let below = [cpython::name(), clang::c_runtime_id(), SET_UP_MODEL.name().into()];
        let recipe = below.iter().map(String::as_str).chain(texts(GUEST)).chain(texts(LIBRARY));
        part_name(&format!("python-{}", cpython::VERSION), recipe)
    });
    NAME.clone()
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let (wasm, mut library) = cpython::link(store, GUEST)?;
    for (name, text) in LIBRARY {
        library.insert(name.trim_start_matches("python/lib/"), *text)?;
    }
    store.announce("compiling Python's library", 0, 0);
    let names = library.iter().map(|(name, _)| name.to_owned()).collect();
    let compiled = interpreter::run(store, wasm.clone(), names, library.clone())?.files;
    let mut attached = Vec::new();
    attach_compiled(&mut attached, "lib", &library, &compiled);
    store.announce("starting Python", 0, 0);
    write_file(&draft.join(SNAPSHOT), &[interpreter::snapshot(store, &wasm, &attached)?, attached].concat())?;
    write_file(&draft.join(COMPILER), compiled.get("_compiler.pyc").unwrap_or_default())
}

fn compile_files<'a>(
    store: &Store,
    files: &Files,
    names: impl Iterator<Item = &'a str>,
    shown_folder: &str,
) -> Result<Outcome> {
    let mut module = Python.interpreter(store, &CompileOptions::default())?;
    attach(&mut module, "main.pyc", &read_file(&store.folder.join(name()).join(COMPILER))?);
    let mut given = Files::new();
    given.insert(".names", names.collect::<Vec<_>>().join("\0"))?;
    given.fill_from(files);
    interpreter::run(store, module, vec![shown_folder.into()], given)
}

/// Attaches each file as its bytecode, or as it is if it has none.
fn attach_compiled(wasm: &mut Vec<u8>, folder: &str, files: &Files, compiled: &Files) {
    for (name, content) in files.iter() {
        match compiled.get(&format!("{name}c")).filter(|_| name.ends_with(".py")) {
            Some(bytecode) => attach(wasm, &format!("{folder}/{name}c"), bytecode),
            None => attach(wasm, &format!("{folder}/{name}"), content),
        }
    }
}

/// What `--python-path` names, as one tree. Bytecode and machine code in it are for another interpreter.
fn libraries(options: &CompileOptions) -> Result<Files> {
    let mut files = Files::new();
    for folder in &options.python_path {
        if !folder.is_dir() {
            return Err(Error::Input(format!("the Python path {} is not a folder", folder.display())));
        }
        let is_foreign = |name: &str| ["__pycache__", ".pyc", ".so", ".pyd"].iter().any(|end| name.ends_with(end));
        let mut own = Files::new();
        own.insert_tree(".", folder, |name| !crate::files::is_clutter(name) && !is_foreign(name))?;
        for (name, content) in own.shared() {
            if files.get(name).is_none() {
                files.insert_shared(name, content.clone())?;
            }
        }
    }
    Ok(files)
}

/// The files whose module's name stands in an import statement of another file.
fn imported(files: &Files) -> Vec<&str> {
    let mut words = BTreeSet::new();
    for (name, source) in Language::Python.files(files) {
        for statement in IMPORT.captures_iter(source) {
            let parts = statement.iter().skip(1).flatten().map(|part| part.as_bytes());
            let named = parts.flat_map(|part| part.split(|byte| b" \t\r\n.,()".contains(byte)));
            words.extend(named.filter(|word| *word != module_name(name).as_bytes()));
        }
    }
    let names = Language::Python.files(files).map(|(name, _)| name);
    names.filter(|name| words.contains(module_name(name).as_bytes())).collect()
}

fn module_name(file: &str) -> &str {
    let path = file.trim_end_matches("/__init__.py").trim_end_matches(".py");
    path.rsplit('/').next().unwrap_or(path)
}
