//! CPython and the C libraries behind its modules, built for the guest from their makers' sources.

use crate::model::error::{During, Result};
use crate::toolchain::clang::{self, CProject};
use crate::toolchain::install::download::{Client, Crate, Download, Release};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::recipe::{Recipe, globs};
use crate::toolchain::install::{Store, copy_tree, part_name};
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const VERSION: &str = "3.13.5";
const SOURCE: Release = Release {
    name: "CPython",
    address: "https://www.python.org/ftp/python/3.13.5/Python-3.13.5.tar.xz",
    in_debian: "pool/main/p/python3.13/python3.13_3.13.5.orig.tar.xz",
};
const DIGEST: &str = "93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640";
const RECIPE: &str = include_str!("../../../guests/runtime/python/interpreter.toml");
const OWN_SOURCES: Embedded = embedded![
    "live_bytes.h",
    "python/ffi.c",
    "python/ffi.h",
    "python/mapped_files.c",
    "python/modules.c",
    "python/no_further_modules.c",
    "python/pyconfig.h",
    "python/suspension.h",
    "python/threads.c",
];
pub(super) const MAIN: Embedded = embedded!["python/main.c"];
/// Tests, and what needs a screen or a terminal. `ssl.py` is replaced.
const NOT_IN_LIBRARY: &[&str] =
    &["{test,idlelib,tkinter,turtledemo,curses,site-packages}/**", "{turtle,antigravity,ssl}.py"];

/// The crates that carry the libraries' sources.
const CRATES: [Crate; 4] = [
    Crate {
        name: "libsqlite3-sys",
        version: "0.41.0",
        digest: "7afda52a0fe64b054cb7027592478e1121f85e3a81cb767e9920eeb4578572aa",
    },
    Crate {
        name: "libz-sys",
        version: "1.1.33",
        digest: "fee3f59f4321dab0c78d828942e7aa09d0bd8ad6e78a501977e6bf3d02938045",
    },
    Crate {
        name: "bzip2-sys",
        version: "0.1.13",
        digest: "225bff33b2141874fe80d71e07d6eec4f85c5c216453dd96388240f96e1acc14",
    },
    Crate {
        name: "lzma-sys",
        version: "0.1.20",
        digest: "5fda04ab3764e6cde78b9974eec4f779acaba7c4e84b36eca3cf77c581b85d27",
    },
];
/// For each of the crates, its library's name and licence. SQLite is in the public domain, as its header says.
const CREDITS: [[&str; 2]; 4] = [
    ["sqlite", "sqlite3/sqlite3ext.h"],
    ["zlib", "src/zlib/LICENSE"],
    ["bzip2", "bzip2-1.0.8/LICENSE"],
    ["xz", "xz-5.2/COPYING"],
];
/// The others are for the libraries that CPython includes. HACL* has its licence only at the top of each file.
const LICENSES: &[&str] = &["LICENSE", "Doc/license.rst", "Modules/expat/COPYING", "Modules/_hacl/Hacl_Hash_MD5.h"];
const LIBRARIES_RECIPE: &str = include_str!("../../../guests/runtime/python/libraries.toml");
const ARCHIVE: &str = "library.a";

fn libraries_name() -> String {
    let libc = clang::libc_id();
    part_name("cpython-libraries", [&libc, LIBRARIES_RECIPE].iter().chain(CRATES.map(Crate::pin).as_flattened()))
}

pub(super) fn name() -> String {
    let libraries = libraries_name();
    let recipe = [DIGEST, &libraries, RECIPE].into_iter().chain(NOT_IN_LIBRARY.iter().copied());
    part_name("cpython", recipe.chain(texts(OWN_SOURCES)))
}

pub(super) fn downloads() -> [Download; 2] {
    [Download::new(libraries_name(), Client::Cargo), Download::new(name(), Client::AptOrCurl)]
}

/// The interpreter comes unlinked too, so that NumPy can be built into it with no need for cargo or apt.
pub(super) fn pack(pack: &mut Pack<'_>) -> Result<()> {
    let store = pack.store;
    CPython::install(store)?;
    pack.add([libraries_name(), name()]);
    for (carrier, [name, license]) in CRATES.into_iter().zip(CREDITS) {
        let credit = Credit { name, origin: carrier.origin(), licenses: &[license] };
        pack.credit(credit, |work| carrier.unpack(store, work))?;
    }
    pack.credit(Credit { name: "cpython", origin: SOURCE.origin(), licenses: LICENSES }, |work| source(store, work))
}

fn source(store: &Store, work: &Path) -> Result<PathBuf> {
    SOURCE.unpack(store, DIGEST, work).map(|()| work.join(format!("Python-{VERSION}")))
}

/// The installed parts.
pub(super) struct CPython {
    folder: PathBuf,
    libraries: PathBuf,
}

impl CPython {
    pub(super) fn install(store: &Store) -> Result<Self> {
        let libraries = store.part(&libraries_name(), |draft| build_libraries(store, draft))?;
        Ok(CPython { folder: store.part(&name(), |draft| build(store, &libraries, draft))?, libraries })
    }

    /// The sources of the standard library.
    pub(super) fn library(&self) -> PathBuf {
        self.folder.join("lib")
    }

    /// The flags with which a C file finds `Python.h`.
    pub(super) fn include_flags(&self) -> [String; 2] {
        ["python", "Include"].map(|folder| format!("-isystem{}", self.folder.join(folder).display()))
    }

    /// The interpreter, linked in the project's folder `work`, with the modules of `further` built in too.
    pub(super) fn link(&self, project: &CProject<'_>, work: &Path, further: Option<PathBuf>) -> Result<Vec<u8>> {
        write_all(work, MAIN)?;
        let archives: Vec<_> =
            further.into_iter().chain([self.folder.join(ARCHIVE), self.libraries.join(ARCHIVE)]).collect();
        project.link(MAIN[0].0, &self.include_flags(), &archives)
    }
}

fn build_libraries(store: &Store, draft: &Path) -> Result<()> {
    let upstream = store.home.scratch()?;
    for carrier in CRATES {
        let download = store.home.scratch()?;
        let folder = carrier.unpack(store, download.path())?;
        fs::rename(&folder, upstream.path().join(carrier.name)).during("move", &folder)?;
    }
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    let recipe = Recipe::parse(LIBRARIES_RECIPE);
    recipe.stage(upstream.path(), work)?;
    CProject::new(store, work)?.archive(
        "building SQLite and the compressors",
        recipe.units(work)?,
        &draft.join(ARCHIVE),
    )?;
    fs::rename(work.join("include"), draft.join("include")).during("move", work)
}

fn build(store: &Store, libraries: &Path, draft: &Path) -> Result<()> {
    let scratch = store.home.scratch()?;
    let work = source(store, scratch.path())?;
    let recipe = Recipe::parse(RECIPE);
    recipe.patch(&work)?;
    write_all(&work, OWN_SOURCES)?;
    copy_tree(&libraries.join("include"), &work.join("libraries"), |_| true)?;
    CProject::new(store, &work)?.archive("building CPython", recipe.units(&work)?, &draft.join(ARCHIVE))?;
    fs::rename(work.join("Include"), draft.join("Include")).during("move", &work)?;
    write_all(draft, OWN_SOURCES)?;
    let left_out = globs(NOT_IN_LIBRARY);
    copy_tree(&work.join("Lib"), &draft.join("lib"), |name| name.ends_with(".py") && !left_out.is_match(name))
}
