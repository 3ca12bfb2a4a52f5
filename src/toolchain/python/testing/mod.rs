//! unittest and pytest, and calls of single functions. The main file of such a program is a [`Manifest`].

mod finder;
pub(super) mod interpreter;

pub(super) use finder::definitions;

use super::imports::{imported_files, imported_modules};
use super::notebook::is_notebook;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::toolchain::Language;
use crate::toolchain::install::Store;
use crate::toolchain::options::CompileOptions;
use crate::toolchain::testing::names::{base_name, is_meant_as, is_named_as_tests, stem_and_extension};
use crate::toolchain::testing::{FoundTests, Frameworks, Harnessed, UnitTest};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MANIFEST: &str = "fuelgauge-tests.json";
/// With one of these, a submission could change what pytest does.
const PYTEST_SETTINGS: &[&str] = &[
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
];

/// What `_test_harness.py` needs to know.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The name of the harness's part. With it, the source changes whenever the module does.
    harness: String,
    /// The problem's Python files.
    teachers: Vec<String>,
    /// The names of the tests in each file.
    tests: BTreeMap<String, Vec<String>>,
    has_conftest: bool,
    /// The submission's files by the names that they are imported under.
    modules: BTreeMap<String, String>,
    /// The same for names that no file has. These are used if the library has no such module either.
    stand_ins: BTreeMap<String, String>,
    /// Where else modules are looked for.
    folders: BTreeSet<String>,
    /// For a call: the function, and the file that has it.
    function: String,
    main: String,
}

impl Manifest {
    /// `None` for a program that has no harness.
    pub(super) fn of(files: &Files, entry: &str) -> Option<Self> {
        serde_json::from_slice(files.get(entry).filter(|_| entry == MANIFEST)?).ok()
    }

    /// The files of the submission's that can come to run.
    pub(super) fn units<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let named: Vec<_> = self.modules.values().chain(self.stand_ins.values()).chain([&self.main]).collect();
        let imported = imported_files(files);
        let is_used = |name: &&str| named.iter().any(|it| it == name) || imported.contains(name);
        files.iter().map(|(name, _)| name).filter(|name| !self.is_teachers(name)).filter(is_used).collect()
    }

    pub(super) fn is_teachers(&self, name: &str) -> bool {
        self.teachers.iter().any(|it| it == name)
    }

    /// What is attached besides the submission. `has_harness` says whether the interpreter has that already.
    pub(super) fn sections(&self, store: &Store, files: &Files, has_harness: bool) -> Result<Vec<u8>> {
        let tests = interpreter::test_sections(store, &files.only(|name| self.is_teachers(name)))?;
        let harness = if has_harness { Vec::new() } else { interpreter::harness_sections(store)? };
        Ok([interpreter::main_section(store, "_test_harness")?, tests, harness].concat())
    }

    fn with(self, mut files: Files) -> Result<Harnessed> {
        let text = serde_json::to_vec(&Manifest { harness: interpreter::name(), ..self });
        files.insert(MANIFEST, text.map_err(|error| Error::Host(error.to_string()))?)?;
        Ok(Harnessed { files, entry: MANIFEST.into(), args: Vec::new() })
    }

    /// Finds a file of `own` for each module that is imported.
    fn link(&mut self, teachers: &Files, own: &Files) {
        let mut sources: Vec<_> = Language::Python.files(own).map(|(name, _)| name).collect();
        sources.sort_by_key(|name| (is_notebook(name), name.matches('/').count(), name.len()));
        let of_tests = imported_modules(teachers);
        for module in of_tests.iter().chain(&imported_modules(own)) {
            let path = format!("/{}.py", module.replace('.', "/"));
            let last_part = module.rsplit('.').next().unwrap_or(module);
            if let Some(file) = sources.iter().find(|file| format!("/{file}").ends_with(&path)) {
                self.modules.insert(module.clone(), (*file).to_owned());
                // The packages above it may lie in a folder that is not searched.
                self.stand_ins.insert(module.clone(), (*file).to_owned());
            } else if let Some(file) = sources.iter().find(|file| is_meant_as(file, last_part)) {
                self.stand_ins.insert(module.clone(), (*file).to_owned());
            }
        }
        let imported = imported_files(own);
        sources.retain(|name| !imported.contains(name) && !is_named_as_tests(name));
        let is_linked = of_tests.iter().any(|module| self.stand_ins.contains_key(module));
        if let ([only], false) = (&sources[..], is_linked) {
            self.stand_ins.extend(of_tests.into_iter().map(|module| (module, (*only).to_owned())));
        }
    }
}

pub(super) struct PythonFrameworks;

impl Frameworks for PythonFrameworks {
    fn find(&self, files: &Files, _: &CompileOptions) -> Result<FoundTests> {
        let scripts = files.only(|name| stem_and_extension(name).1 == "py");
        Ok(FoundTests { tests: finder::find(&scripts), notes: Vec::new() })
    }

    fn with_tests(&self, teachers: &Files, tests: &[UnitTest], own: &Files) -> Result<Harnessed> {
        // A module that the submission has too is the teacher's own solution, unless it is named as tests are.
        let is_solution = |name: &str| {
            let (stem, extension) = stem_and_extension(name);
            let is_submitted = Language::Python.files(own).any(|(it, _)| is_meant_as(it, stem));
            extension == "py"
                && is_submitted
                && !stem.contains("test")
                && !is_named_as_tests(name)
                && stem != "__init__"
        };
        let teachers = &teachers.only(|name| !is_solution(name));
        let own = own.only(|name| teachers.get(name).is_none() && !PYTEST_SETTINGS.contains(&base_name(name)));
        let mut manifest = Manifest::default();
        manifest.link(teachers, &own);
        manifest.teachers = teachers.iter().map(|(name, _)| name.to_owned()).filter(|it| it.ends_with(".py")).collect();
        manifest.has_conftest = manifest.teachers.iter().any(|name| base_name(name) == "conftest.py");
        manifest.folders = manifest.teachers.iter().filter_map(|it| Some(it.rsplit_once('/')?.0.to_owned())).collect();
        // A helper of the problem's is not to be replaced by a file of the submission's.
        let helpers: Vec<_> = manifest.teachers.iter().map(|name| stem_and_extension(name).0).collect();
        manifest.modules.retain(|module, _| !helpers.contains(&module.as_str()));
        for test in tests.iter().filter(|test| teachers.get(&test.file).is_some()) {
            manifest.tests.entry(test.file.clone()).or_default().push(test.name.clone());
        }
        let mut files = teachers.clone();
        files.fill_from(&own);
        manifest.with(files)
    }
}

pub(super) fn with_call(function: &str, own: &Files, entry: &str) -> Result<Harnessed> {
    let mut manifest = Manifest { function: function.into(), main: entry.into(), ..Manifest::default() };
    manifest.link(&Files::new(), own);
    manifest.with(own.clone())
}
