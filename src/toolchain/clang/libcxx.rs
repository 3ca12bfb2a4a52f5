//! libc++, built from the wheel's source with exceptions, and with short cuts through its streams.

use super::flags::{LIBCXX_CONFIG, TARGET};
use super::sysroot::{archive, clang};
use crate::error::{During, Result};
use crate::parallel;
use crate::toolchain::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Patch, Store, part_name, patch, run_step};
use crate::toolchain::language::Language;
use crate::toolchain::zig::{self, Zig};
use std::path::{Path, PathBuf};

const ARCHIVE: &str = "libc++.a";
const FOLDERS: &[&str] = &["libcxx/src", "libcxx/src/filesystem", "libcxx/src/ryu", "libcxxabi/src"];
/// For builds without exceptions, for threads, the same as another file, or built from a patched copy.
const LEFT_OUT: &[&str] = &[
    "cxa_noexception.cpp",
    "cxa_thread_atexit.cpp",
    "stdlib_new_delete.cpp",
    "int128_builtins.cpp",
    "iostream.cpp",
    "locale.cpp",
];
const FLAGS: &[&str] = &[
    "-O2",
    "-w",
    "-DNDEBUG",
    "-D_LIBCPP_BUILDING_LIBRARY",
    "-D_LIBCXXABI_BUILDING_LIBRARY",
    "-DLIBCXX_BUILDING_LIBCXXABI",
    "-D_LIBCXXABI_HAS_NO_THREADS",
    // The demangler would be the largest thing in most modules.
    "-DLIBCXXABI_NON_DEMANGLING_TERMINATE",
    "-D_LIBUNWIND_HIDE_SYMBOLS",
    "-DLIBC_NAMESPACE=__llvm_libc_common_utils",
];

const OWN_SOURCES: Embedded = embedded!["streams/short_cuts.cpp", "streams/standard_input.h"];
const OWN_HEADERS: Embedded = embedded!["include/fuelgauge/short_cuts.h", "include/fuelgauge/rare_facets.h"];
/// Each short cut does the whole operation or leaves it to the code that follows. See `short_cuts.cpp`,
/// and `rare_facets.h` for the changes to locales.
const HEADER_PATCHES: &[Patch] = &[
    [
        "include/__locale",
        "_LIBCPP_BEGIN_NAMESPACE_STD",
        "#include <fuelgauge/rare_facets.h>\n_LIBCPP_BEGIN_NAMESPACE_STD",
    ],
    ["include/__locale", "return __l.has_facet(", "return __is_rare_facet<_Facet>::value || __l.has_facet("],
    [
        "include/__locale",
        "use_facet(const locale& __l) {",
        "use_facet(const locale& __l) { if (__is_rare_facet<_Facet>::value && !__l.has_facet(_Facet::id)) return *std::__rare_facet<_Facet>(__is_rare_facet<_Facet>());",
    ],
    ["include/istream", "_LIBCPP_PUSH_MACROS", "#include <fuelgauge/short_cuts.h>\n_LIBCPP_PUSH_MACROS"],
    ["include/istream", "_Tp& __n) {", "_Tp& __n) { if (__short_cut::__read(__is, __n)) return __is;"],
    [
        "include/istream",
        "_CharT& __c) {\n  ios_base",
        "_CharT& __c) { if (__short_cut::__read(__is, __c)) return __is;\n  ios_base",
    ],
    [
        "include/istream",
        "__str) {\n  ios_base",
        "__str) { if (__short_cut::__read(__is, __str)) return __is;\n  ios_base",
    ],
    [
        "include/istream",
        "_CharT* __p, size_t __n) {",
        "_CharT* __p, size_t __n) { if (__short_cut::__read_word(__is, __p, __n)) return __is;",
    ],
    [
        "include/istream",
        "__dlm) {\n  ios_base::iostate __state = ios_base::goodbit;\n  typename",
        "__dlm) { if (__short_cut::__read_line(__is, __str, __dlm)) return __is;\n  ios_base::iostate __state = ios_base::goodbit;\n  typename",
    ],
    [
        "include/__ostream/basic_ostream.h",
        "(_Tp __value) {",
        "(_Tp __value) { if (__short_cut::__write(*this, __value)) return *this;",
    ],
    [
        "include/__ostream/put_character_sequence.h",
        "_LIBCPP_BEGIN_NAMESPACE_STD",
        "#include <fuelgauge/short_cuts.h>\n_LIBCPP_BEGIN_NAMESPACE_STD",
    ],
    [
        "include/__ostream/put_character_sequence.h",
        "size_t __len) {",
        "size_t __len) { if (__short_cut::__write(__os, __str, __len)) return __os;",
    ],
];
const SOURCE_PATCHES: &[Patch] = &[
    ["src/locale.cpp", "install(&make<money", "// "],
    ["src/locale.cpp", "install(&make<time_", "// "],
    ["src/locale.cpp", "install(&make<std::messages", "// "],
    ["src/locale.cpp", "install(&make<num_get<wchar_t>", "// "],
    ["src/locale.cpp", "install(&make<num_put<wchar_t>", "// "],
    ["src/locale.cpp", "install(const_cast<F*>(", "if (one.has_facet(id)) install(const_cast<F*>("],
    ["src/iostream.cpp", "#include <istream>", "#include <istream>\n#include \"../streams/standard_input.h\""],
    ["src/iostream.cpp", "__stdinbuf, char,", "__short_cut::standard_input, char,"],
    [
        "src/iostream.cpp",
        "  cin.value.tie(",
        "  __short_cut::adopt(&cin_data.buffer, &cout_data.buffer);\n  cin.value.tie(",
    ],
];

pub(super) fn name() -> String {
    let patches = [HEADER_PATCHES.as_flattened(), SOURCE_PATCHES.as_flattened()];
    let lists = [&[zig::NAME], TARGET, LIBCXX_CONFIG, FLAGS, FOLDERS, LEFT_OUT].into_iter().chain(patches);
    part_name("libcxx", lists.flatten().copied().chain(texts(OWN_SOURCES)).chain(texts(OWN_HEADERS)))
}

/// The library's path.
pub(super) fn install(store: &Store, zig: &Zig) -> Result<PathBuf> {
    Ok(store.part(&name(), |draft| build(store, zig, draft))?.join(ARCHIVE))
}

/// Puts in `folder/include` the headers that differ from the wheel's.
pub(super) fn write_headers(zig: &Zig, folder: &Path) -> Result<()> {
    write_all(folder, OWN_HEADERS)?;
    patch(&zig.lib("libcxx"), folder, HEADER_PATCHES)
}

fn build(store: &Store, zig: &Zig, draft: &Path) -> Result<()> {
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    write_headers(zig, work)?;
    write_all(work, OWN_SOURCES)?;
    patch(&zig.lib("libcxx"), work, SOURCE_PATCHES)?;
    let mut sources = vec![
        zig.lib("libunwind/src/Unwind-wasm.c"),
        "src/iostream.cpp".into(),
        "src/locale.cpp".into(),
        OWN_SOURCES[0].0.into(),
    ];
    for folder in FOLDERS.iter().map(|folder| zig.lib(folder)) {
        for entry in walkdir::WalkDir::new(&folder).max_depth(1).sort_by_file_name() {
            let path = entry.during("list", &folder)?.into_path();
            if path.extension() == Some("cpp".as_ref()) && !LEFT_OUT.iter().any(|name| path.ends_with(name)) {
                sources.push(path);
            }
        }
    }
    let objects = parallel::map(parallel::cores(), &sources, |index, source| {
        store.announce("building libc++", index, sources.len());
        let (language, standard) = if source.extension() == Some("c".as_ref()) {
            (Language::C, "-std=c17")
        } else {
            (Language::Cpp, "-std=c++23")
        };
        let (mut command, object) = (clang(zig, language, &["include".as_ref()], work), format!("{index}.o"));
        command.args(FLAGS).arg(standard).args(source.starts_with("streams").then_some("-fno-access-control"));
        for folder in ["libcxx/src", "libcxx/libc", "libunwind/include"] {
            command.arg("-I").arg(zig.lib(folder));
        }
        run_step("build libc++", command.arg("-c").arg(source).args(["-o", &object])).map(|()| object)
    });
    archive(zig, work, &draft.join(ARCHIVE), &objects.into_iter().collect::<Result<Vec<_>>>()?)
}
