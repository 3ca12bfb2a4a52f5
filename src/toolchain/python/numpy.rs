//! A second interpreter, with NumPy built in and already imported. Only programs that name NumPy get it.

use super::cpython::{self, CPython};
use super::packages::{self, Wheel};
use super::snapshot;
use crate::host::parallel;
use crate::model::error::{During, Error, Result};
use crate::model::files::Files;
use crate::sandbox::attached_sections;
use crate::toolchain::Language;
use crate::toolchain::clang::{self, CProject};
use crate::toolchain::install::download::{self, Client, Download};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::recipe::{Recipe, globs};
use crate::toolchain::install::{Store, copy_tree, files_below, part_name, read_file, write_file};
use crate::toolchain::interpreter::{self, SNAPSHOT};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const VERSION: &str = "2.4.6";
const DIGEST: &str = "f3a3570c4a2a16746ac2c31a7c7c7b0c186b95ce902e33db6f28094ed7387dda";
const CYTHON: Wheel<'static> =
    Wheel::pinned("cython==3.2.9", "a2b0e87f6b80790c929308ca0831d686f7a180feab684fe8cd4a4380bd96aaca");
const RECIPE: &str = include_str!("../../../guests/runtime/numpy/recipe.toml");
const GENERATOR: &str = include_str!("../../../guests/runtime/numpy/generate.py");
const OWN_SOURCES: Embedded = embedded!["numpy/modules.c"];
/// What `generate.py` reads.
const GENERATOR_INPUTS: &[&str] = &[
    "meson_cpu/main_config.h.in",
    "numpy/{,_core/,_core/include/numpy/,random/}*.{in,pxd,pyx}",
    "numpy/{,random/}__init__.py",
    "numpy/{_build_utils,_core/code_generators}/**",
    "numpy/distutils/conv_template.py",
    "numpy/_core/src/{common,multiarray,npymath,npysort,umath}/*",
    "numpy/_core/src/multiarray/*/*",
];
const NOT_IN_LIBRARY: &[&str] = &[
    "**/{tests,_examples,src,code_generators,lapack_lite}/**",
    "{_build_utils,_pyinstaller,distutils,fft/pocketfft}/**",
];
const ARCHIVE: &str = "library.a";

/// The part that takes long to build. It does not depend on Python's library.
fn compiled_name() -> String {
    let below = [cpython::name(), clang::libstdcxx_id(), CYTHON.part()];
    let own = [DIGEST, RECIPE, GENERATOR].into_iter().chain(NOT_IN_LIBRARY.iter().copied()).chain(texts(OWN_SOURCES));
    part_name("libnumpy", below.iter().map(String::as_str).chain(own))
}

pub(super) fn name() -> String {
    static NAME: LazyLock<String> =
        LazyLock::new(|| part_name(&format!("numpy-{VERSION}"), [compiled_name(), snapshot::name()]));
    NAME.clone()
}

/// The file of the module.
pub(super) fn install(store: &Store) -> Result<PathBuf> {
    Ok(store.part(&name(), |draft| take_snapshot(store, draft))?.join(SNAPSHOT))
}

fn take_snapshot(store: &Store, draft: &Path) -> Result<()> {
    let cpython = CPython::install(store)?;
    let compiled = store.part(&compiled_name(), |draft| build(store, &cpython, draft))?;
    let work = store.home.scratch()?;
    let project = CProject::in_language(store, work.path(), Language::Cpp)?;
    let wasm = cpython.link(&project, work.path(), Some(compiled.join(ARCHIVE)))?;
    store.announce("starting Python with NumPy", 0, 0);
    let plain = read_file(&snapshot::install(store)?)?;
    let own = snapshot::library_sections(store, "lib", &packages::merged(&[compiled.join("lib")])?)?;
    let attached = [attached_sections(&plain)?, &own].concat();
    write_file(&draft.join(SNAPSHOT), &[interpreter::snapshot(store, &wasm, &attached)?, attached].concat())
}

pub(super) fn downloads() -> Vec<Download> {
    vec![clang::libstdcxx_download(), Download::new(compiled_name(), Client::Pip)]
}

/// This interpreter has all of the plain one in it, and the C++ library too.
pub(super) fn pack(pack: &mut Pack<'_>) -> Result<()> {
    let store = pack.store;
    install(store)?;
    pack.add([name()]);
    pack.credit_only(snapshot::pack)?;
    pack.credit_only(|pack| Language::Cpp.compiler().pack(pack))?;
    let origin = format!("the source release of the Python package numpy=={VERSION}, SHA-256 {DIGEST}");
    let licenses = &["LICENSE.txt", "numpy/**/{LICENSE,COPYING}*"];
    pack.credit(Credit { name: "numpy", origin, licenses }, |work| source(store, work))
}

fn source(store: &Store, work: &Path) -> Result<PathBuf> {
    let release = download::python_source(store, &format!("numpy=={VERSION}"), DIGEST, work)?;
    let unzipped = flate2::read::GzDecoder::new(File::open(&release).during("read", &release)?);
    tar::Archive::new(unzipped).unpack(work).during("unpack", &release)?;
    Ok(work.join(format!("numpy-{VERSION}")))
}

fn build(store: &Store, cpython: &CPython, draft: &Path) -> Result<()> {
    let scratch = store.home.scratch()?;
    let top = source(store, scratch.path())?;
    let work = top.join("numpy");
    let recipe = Recipe::parse(RECIPE);
    recipe.patch(&work)?;
    write_all(&work, OWN_SOURCES)?;
    generate_sources(store, &top)?;
    let mut units = recipe.units(&work)?;
    units.iter_mut().for_each(|unit| unit.flags.extend(cpython.include_flags()));
    CProject::in_language(store, &work, Language::Cpp)?.archive("building NumPy", units, &draft.join(ARCHIVE))?;
    let left_out = globs(NOT_IN_LIBRARY);
    copy_tree(&work, &draft.join("lib/numpy"), |name| name.ends_with(".py") && !left_out.is_match(name))?;
    // With this, `importlib.metadata` knows the version, and packages that need NumPy find it installed.
    write_file(&draft.join(format!("lib/numpy-{VERSION}.dist-info/METADATA")), &read_file(&top.join("PKG-INFO"))?)
}

fn generate_sources(store: &Store, top: &Path) -> Result<()> {
    const SCRIPT: &str = "generate.py";
    const STEP: &str = "generating NumPy's sources";
    store.announce(STEP, 0, 0);
    let mut inputs = Files::new();
    inputs.insert(SCRIPT, GENERATOR)?;
    let compiled = snapshot::compile_files(store, &inputs, &[SCRIPT.into()], "")?.files;
    let main = compiled.get("generate.pyc").ok_or_else(|| Error::Toolchain(format!("{SCRIPT} does not compile")))?;
    let wanted = globs(GENERATOR_INPUTS);
    for name in files_below(top)?.iter().filter(|name| wanted.is_match(name)) {
        inputs.insert(name, read_file(&top.join(name))?)?;
    }
    let mut generated = snapshot::run_tool(store, main, &[], Vec::new(), inputs.clone())?.files;
    let cython = snapshot::library_sections(store, "libraries", &packages::merged(&[CYTHON.install(store)?])?)?;
    let modules: Vec<_> = generated.iter().map(|(name, _)| name.to_owned()).filter(|it| it.ends_with(".pyx")).collect();
    let translations = parallel::map(parallel::cores(), &modules, |index, module| {
        store.announce(STEP, index, modules.len());
        snapshot::run_tool(store, main, &cython, vec![module.clone()], generated.clone())
    });
    for outcome in translations {
        generated.fill_from(&outcome?.files);
    }
    let mut new = generated.iter().filter(|(name, _)| inputs.get(name).is_none());
    new.try_for_each(|(name, content)| write_file(&top.join(name), content))
}
