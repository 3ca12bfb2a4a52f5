//! Python: a snapshot of the started interpreter, with the program's bytecode attached.

mod cpython;
mod imports;
mod notebook;
mod numpy;
mod packages;
pub(super) mod setter_tools;
mod snapshot;
mod testing;

#[cfg(feature = "server")]
pub(crate) use packages::pins as python_pins;

use super::compiler::{Addition, Compiler, Facts, HostBuild, HostPlan, Judge0Entry, TerminalSetUp};
use super::install::download::Download;
use super::install::embedded::{Embedded, embedded};
use super::install::pack::Pack;
use super::install::{Store, part_name, write_file};
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use super::testing::{Definition, Frameworks, Harnessed};
use super::{Language, entry};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::model::text::printable;
use crate::sandbox::{ModuleBytes, Status, attach};
use bstr::ByteSlice;
use imports::imported_files;
use notebook::is_notebook;
use testing::Manifest;

const NATIVE: Embedded = embedded!["python/native_fuelgauge.py", "python/lib/fuelgauge.py"];

static FACTS: Facts = Facts {
    names: &["python", "python3", "pypy3"],
    extensions: &["py", "py3", "ipynb"],
    last_words: Some(
        r#"(?m)^  File "(?<file>[^"/<][^"]*)", line (?<line>\d+)(?:, in (?<function>.+))?\n(?:(?:    |  \[|  File "[/<]).*\n)*(?<what>[\w.]+(?::.*)?)\n(?:.*\n){0,3}\z"#,
    ),
    is_interpreted: true,
    has_executable: false,
    leading_statements: Some(r"(?m)^from[ \t]+__future__[ \t]+import[ \t]+(?:\([^)]*\)|.*)"),
    terminal_set_up: Some(TerminalSetUp::Line("__import__('sys').stdout.reconfigure(line_buffering=True)\n")),
    additions: &[
        Addition {
            name: "numpy",
            part: numpy::name,
            install: |store| numpy::install(store).map(drop),
            downloads: numpy::downloads,
            pack: numpy::pack,
            shortest_use: "import numpy",
        },
        Addition {
            name: "pytest",
            part: testing::interpreter::name,
            install: |store| testing::interpreter::install(store).map(drop),
            downloads: Vec::new,
            pack: testing::interpreter::pack,
            shortest_use: "0",
        },
    ],
    judge0: Judge0Entry { ids: &[71, 92, 100, 109, 113], title: "Python (3.13, WASI)", source_file: "script.py" },
    ..Facts::USUAL
};

pub(super) struct Python;

impl Compiler for Python {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn objection_to(&self, source: &[u8]) -> Option<&'static str> {
        let first_line = source.lines().next()?;
        let asks_for_version_2 = first_line.starts_with(b"#!") && first_line.contains_str("python2");
        asks_for_version_2.then_some("asks for Python 2, and only Python 3 is offered")
    }

    /// A source may say what encoding it is in, as PEP 263 describes.
    fn reads_other_encoding(&self, source: &[u8]) -> bool {
        byte_pattern(r"\A(?:.*\n)?[ \t]*#.*coding[:=]").is_match(source)
    }

    /// A notebook is told by its extension, and pytest finds tests by the names of their files.
    fn needs_own_name(&self, files: &Files, entry: &str) -> bool {
        is_notebook(entry) || files.get(entry).is_some_and(|source| source.contains_str("pytest"))
    }

    /// NumPy's part stands for the plain interpreter too.
    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(Language::Python)?;
        let recipe = [numpy::name()].into_iter().chain(packages::pins(&options.python_packages)?);
        Ok(part_name(&format!("python-{}", cpython::VERSION), recipe))
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok(vec![snapshot::name()])
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        let mut downloads = Language::C.compiler().downloads()?;
        downloads.extend(cpython::downloads());
        downloads.extend(packages::BUNDLED.iter().map(packages::Wheel::download));
        Ok(downloads)
    }

    fn pack(&self, pack: &mut Pack<'_>) -> Result<()> {
        snapshot::pack(pack)
    }

    fn install(&self, store: &Store) -> Result<()> {
        snapshot::install(store).map(drop)
    }

    /// A notebook beside a script is taken for the script's draft.
    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let all = Language::Python.files(files).map(|(name, _)| name).filter(|name| !name.ends_with("__init__.py"));
        let (notebooks, scripts): (Vec<_>, _) = all.partition(|name| is_notebook(name));
        let scripts = entry::scripts(scripts, &imported_files(files));
        if scripts.is_empty() { entry::scripts(notebooks, &[]) } else { scripts }
    }

    /// A file that nothing imports may be a draft, and its errors are no reason to reject the program.
    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        if let Some(manifest) = Manifest::of(files, entry) {
            return manifest.units(files);
        }
        [entry].into_iter().chain(imported_files(files).into_iter().filter(|name| *name != entry)).collect()
    }

    fn compile(&self, store: &Store, sources: &Sources, _: &CompileOptions) -> Result<Product> {
        let mut given = Files::new();
        for (name, _) in sources.units.iter().filter(|(name, _)| is_notebook(name)) {
            match notebook::code_cells(sources.files.get(name).unwrap_or_default()) {
                Ok(cells) => given.insert(name, serde_json::Value::from(cells).to_string())?,
                Err(cause) => {
                    let diagnostics = format!("{name}: error: {}\n", printable(&cause));
                    return Ok(Product { wasm: None, diagnostics });
                }
            }
        }
        given.fill_from(&sources.files);
        let names: Vec<_> = sources.units.iter().map(|(name, _)| name.clone()).collect();
        let manifest = Manifest::of(&sources.files, &sources.entry);
        // The interpreter for tests has the compiler's imports behind it, and so starts sooner.
        let interpreter =
            if manifest.is_some() { testing::interpreter::install(store) } else { snapshot::install(store) };
        let outcome = snapshot::compile_with(store, &interpreter?, &given, &names, "")?;
        let bytecode = |name: &str| outcome.files.get(&format!("{name}c"));
        let mut wasm = Vec::new();
        if manifest.is_none() {
            attach(&mut wasm, "main.pyc", bytecode(&sources.entry).unwrap_or_default());
        }
        for name in names.iter().filter(|name| manifest.is_some() && !name.ends_with(".py")) {
            attach(&mut wasm, &format!("bytecode/{name}c"), bytecode(name).unwrap_or_default());
        }
        for (name, content) in sources.files.iter().filter(|(name, _)| !is_notebook(name)) {
            match bytecode(name).filter(|_| name.ends_with(".py")) {
                Some(bytecode) => attach(&mut wasm, &format!("bytecode/{name}c"), bytecode),
                None if manifest.as_ref().is_some_and(|manifest| manifest.is_teachers(name)) => {}
                None => attach(&mut wasm, &format!("bytecode/{name}"), content),
            }
            attach(&mut wasm, &format!("source/{name}"), content);
        }
        let wasm = (outcome.report.status == Status::Ok).then_some(wasm);
        Ok(Product { wasm, diagnostics: String::from_utf8_lossy(&outcome.stdout).into_owned() })
    }

    fn complete(
        &self,
        store: &Store,
        sources: &Sources,
        options: &CompileOptions,
        own: Vec<u8>,
    ) -> Result<ModuleBytes> {
        let libraries = packages::libraries(store, options)?;
        // pytest and `importlib` reach files that no import statement names.
        let is_run = |name: &str| name.ends_with(".py") || sources.units.iter().any(|(unit, _)| unit == name);
        let wants_numpy =
            sources.files.iter().any(|(name, content)| is_run(name) && imports::names_numpy(name, content))
                || imports::library_needs_numpy(&libraries);
        let manifest = Manifest::of(&sources.files, &sources.entry);
        let interpreter = match &manifest {
            _ if wants_numpy => numpy::install(store)?,
            Some(_) => testing::interpreter::install(store)?,
            None => snapshot::install(store)?,
        };
        let harness = manifest.map(|it| it.sections(store, &sources.files, !wants_numpy)).transpose()?;
        let libraries = snapshot::library_sections(store, "libraries", &libraries)?;
        store.append_to(&interpreter, [libraries, harness.unwrap_or_default(), own].concat())
    }

    fn frameworks(&self) -> Option<&'static dyn Frameworks> {
        Some(&testing::PythonFrameworks)
    }

    fn definitions(&self, source: &str) -> Vec<Definition> {
        testing::definitions(source)
    }

    fn with_call(&self, function: &str, own: &Files, entry: &str) -> Result<Result<Harnessed, String>> {
        testing::with_call(function, own, entry).map(Ok)
    }

    fn for_host(&self, store: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        if is_notebook(&build.sources.entry) {
            return Err(Error::Input(
                "a notebook runs only in the sandbox: export it as a script to run it natively".into(),
            ));
        }
        let main = build.folder.join(&build.sources.entry);
        let mut files = packages::libraries(store, build.options)?;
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
