//! CPython, built for the guest from its makers' source.

use crate::error::{During, Result};
use crate::files::Files;
use crate::toolchain::clang::{self, CProject};
use crate::toolchain::download::Tarball;
use crate::toolchain::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Patch, Store, files_below, part_name, patch};
use globset::{GlobBuilder, GlobSet};
use std::fs;
use std::path::Path;

pub(super) const VERSION: &str = "3.13.5";
const SOURCE: Tarball = Tarball {
    name: "CPython",
    address: "https://www.python.org/ftp/python/3.13.5/Python-3.13.5.tar.xz",
    in_debian: "pool/main/p/python3.13/python3.13_3.13.5.orig.tar.xz",
    digest: "93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640",
};
const CONFIGURATION: Embedded = embedded!["python/pyconfig.h", "python/modules.c"];
const ARCHIVE: &str = "libpython.a";

const PATCHES: &[Patch] = &[
    // The sandbox limits the stack, so recursion through C, as with `functools.cache`, may go as deep as any other.
    ["Include/cpython/pystate.h", "Py_C_RECURSION_LIMIT 5000", "Py_C_RECURSION_LIMIT 100000000"],
    // Freeing a long chain must still be cut into short steps, so that gets a counter of its own.
    ["Include/cpython/object.h", "tstate->c_recursion_remaining", "_Py_trash_room"],
    ["Objects/object.c", "tstate->c_recursion_remaining", "_Py_trash_room"],
];
const FLAGS: &[&str] = &[
    "-O2",
    "-std=c11",
    "-w",
    // `time` takes the names of clocks for numbers, and here they are pointers.
    "-Wno-int-conversion",
    "-fwrapv",
    "-DNDEBUG",
    "-DPy_BUILD_CORE_BUILTIN",
    "-Ipython",
    "-IInclude",
    "-IInclude/internal",
    "-IInclude/internal/mimalloc",
    "-IModules/_hacl/include",
    "-IModules/_decimal/libmpdec",
    "-IModules/expat",
];
const COMPILED: &[&str] = &[
    "{Parser,Objects,Python}/**/*.c",
    "python/modules.c",
    "Modules/{_io,_blake2,_hacl,cjkcodecs,_decimal,_decimal/libmpdec,_sre}/*.c",
    "Modules/expat/{xmlparse,xmlrole,xmltok}.c",
    "Modules/_{bisect,codecs,collections,contextvars,datetime,functools,heapq,locale,queue,random}module.c",
    "Modules/{_statistics,_thread,array,atexit,cmath,errno,gc,itertools,math,md5,posix,select}module.c",
    "Modules/{sha1,sha2,sha3,signal,symtable,time}module.c",
    "Modules/_{abc,csv,json,lsprof,opcode,operator,pickle,stat,struct,suggestions,sysconfig,tracemalloc}.c",
    "Modules/{_typingmodule,_weakref,binascii,faulthandler,getbuildinfo,main,pyexpat,rotatingtree,unicodedata}.c",
];
/// Inputs of generators, files that others include, and what is for other systems.
const NOT_COMPILED: &[&str] = &[
    "Objects/mimalloc/**",
    "Python/{bytecodes,optimizer_bytecodes,dup2,dynload_hpux,dynload_shlib,dynload_win,frozen,frozenmain}.c",
    "Python/emscripten_*.c",
    "**/bench*.c",
];
/// Tests, tools, and what needs a screen or a C library that is not built.
const NOT_IN_LIBRARY: &[&str] = &[
    "{test,idlelib,tkinter,turtledemo,ensurepip,venv,pydoc_data,ctypes,curses,sqlite3,dbm,_pyrepl,site-packages}/**",
    "{turtle,antigravity}.py",
];

pub(super) fn name() -> String {
    let target = clang::target_id();
    let lists = [FLAGS, COMPILED, NOT_COMPILED, NOT_IN_LIBRARY, PATCHES.as_flattened()].into_iter().flatten().copied();
    part_name("cpython", [SOURCE.digest, &target].into_iter().chain(lists).chain(texts(CONFIGURATION)))
}

/// The interpreter with `guest` as its main program, and the sources of the standard library.
pub(super) fn link(store: &Store, guest: Embedded) -> Result<(Vec<u8>, Files)> {
    let part = store.part(&name(), |draft| build(store, draft))?;
    let work = store.home.scratch()?;
    write_all(work.path(), guest)?;
    let includes = ["python", "Include"].map(|folder| format!("-isystem{}", part.join(folder).display()));
    let wasm = CProject::new(store, work.path())?.link(guest[0].0, &includes, &part.join(ARCHIVE))?;
    let mut library = Files::new();
    library.insert_path(".", part.join("lib"))?;
    Ok((wasm, library))
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let work = store.home.scratch()?;
    SOURCE.unpack(store, work.path())?;
    let top = work.path().join(format!("Python-{VERSION}"));
    patch(&top, &top, PATCHES)?;
    write_all(&top, CONFIGURATION)?;
    let (compiled, not_compiled) = (globs(COMPILED), globs(NOT_COMPILED));
    let mut sources = files_below(&top)?;
    sources.retain(|name| compiled.is_match(name) && !not_compiled.is_match(name));
    CProject::new(store, &top)?.archive("building CPython", &sources, FLAGS, &draft.join(ARCHIVE))?;
    fs::rename(top.join("Include"), draft.join("Include")).during("move", &top)?;
    write_all(draft, CONFIGURATION)?;
    let (library, left_out) = (top.join("Lib"), globs(NOT_IN_LIBRARY));
    for name in files_below(&library)?.iter().filter(|name| name.ends_with(".py") && !left_out.is_match(name)) {
        let path = draft.join("lib").join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::rename(library.join(name), &path))
            .during("create", &path)?;
    }
    Ok(())
}

fn globs(patterns: &[&str]) -> GlobSet {
    let glob = |pattern: &&str| GlobBuilder::new(pattern).literal_separator(true).build().expect("a valid pattern");
    GlobSet::new(patterns.iter().map(glob)).expect("valid patterns")
}
