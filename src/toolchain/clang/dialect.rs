//! What submissions expect beyond the standards: GCC's extensions, the habits of Windows, and fast wide arithmetic.

use super::libcxx;
use super::sysroot::{archive, compile_own, runtime_name};
use crate::error::Result;
use crate::toolchain::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Patch, Store, part_name, patch, write_file};
use crate::toolchain::language::Language;
use crate::toolchain::zig::Zig;
use std::path::{Path, PathBuf};

/// Comes before libc in a link, so its functions take the place of libc's.
pub(super) const ARCHIVE: &str = "dialect.a";

/// One object each, so that a program may define any of them itself.
const SOURCES: Embedded =
    embedded!["libc/gets.c", "libc/system.c", "libc/rand.c", "libc/qsort.c", "libc/long_double.c", "libc/int128.c"];
/// This LLVM can read a result of wide arithmetic before it is written (llvm/llvm-project#199910). So submissions
/// are built without it, and only these files, whose code is tested against the host's, with it.
const SOURCE_FLAG: &str = "-mwide-arithmetic";
const HEADERS: Embedded = embedded![
    "include/bits/stdc++.h",
    "include/conio.h",
    "include/sys/resource.h",
    "include/ext/rope",
    "include/fuelgauge/bit_words.h",
    "include/fuelgauge/constant_math.h",
    "include/fuelgauge/gnu.h",
    "include/fuelgauge/habits.h",
    "include/fuelgauge/pb_ds/hash_table.h",
    "include/fuelgauge/pb_ds/priority_queue.h",
    "include/fuelgauge/pb_ds/tags.h",
    "include/fuelgauge/pb_ds/tree.h",
    "include/immintrin.h",
    "include/windows.h",
];
const CONTAINERS: &str = "fuelgauge/pb_ds/tree.h fuelgauge/pb_ds/hash_table.h";
/// Headers that only include others.
const ALIASES: &[[&str; 2]] = &[
    ["bits/extc++.h", "bits/stdc++.h ext/pb_ds/assoc_container.hpp ext/pb_ds/priority_queue.hpp ext/rope"],
    ["ext/pb_ds/assoc_container.hpp ext/pb_ds/tree_policy.hpp ext/pb_ds/trie_policy.hpp", CONTAINERS],
    ["ext/pb_ds/hash_policy.hpp ext/pb_ds/tag_and_trait.hpp ext/pb_ds/exception.hpp", CONTAINERS],
    ["ext/pb_ds/detail/standard_policies.hpp", CONTAINERS],
    ["ext/pb_ds/priority_queue.hpp", "fuelgauge/pb_ds/priority_queue.h"],
    ["ext/numeric ext/algorithm ext/functional", "algorithm functional numeric"],
    ["x86intrin.h emmintrin.h xmmintrin.h nmmintrin.h smmintrin.h intrin.h", "immintrin.h"],
    ["Windows.h", "windows.h"],
    ["stdafx.h pch.h tchar.h", "stdio.h"],
];
const PATCHES: &[Patch] = &[
    [
        "include/__algorithm/comp.h",
        "_LIBCPP_BEGIN_NAMESPACE_STD",
        "#include <fuelgauge/gnu.h>\n_LIBCPP_BEGIN_NAMESPACE_STD",
    ],
    // GCC's algorithms take an `operator<` that is not const.
    ["include/__algorithm/comp.h", "(const _Tp& __lhs, const _Up& __rhs)", "(_Tp&& __lhs, _Up&& __rhs)"],
    ["include/__algorithm/comp.h", "(const _T1& __x, const _T2& __y)", "(_T1&& __x, _T2&& __y)"],
    // As in GCC's library, an integer is its own hash, so that near keys lie near each other.
    [
        "include/__functional/hash.h",
        "(sizeof(_Tp) > sizeof(size_t))> >\n    : __scalar_hash<_Tp> {};",
        "(sizeof(_Tp) > sizeof(size_t))> >\n    : __scalar_hash<_Tp> { size_t operator()(_Tp __v) const noexcept { return sizeof __v > 8 ? __scalar_hash<_Tp>::operator()(__v) : size_t(__v) + size_t(__v >> 32) * 0x9e3779b1; } };",
    ],
    // For `basic_string<int>`.
    ["include/__string/char_traits.h", "struct char_traits;", "struct char_traits : __any_char_traits<_CharT> {};"],
    ["include/__string/char_traits.h", "_LIBCPP_PUSH_MACROS", "#include <fuelgauge/gnu.h>\n_LIBCPP_PUSH_MACROS"],
    // C++20 took away `cin >> pointer`.
    [
        "include/istream",
        "#    else\n\ntemplate <class _CharT, class _Traits>\ninline",
        "template <class _CharT, class _Traits, class _Pointer> requires is_same_v<remove_cvref_t<_Pointer>, _CharT*>\nbasic_istream<_CharT, _Traits>& operator>>(basic_istream<_CharT, _Traits>& __is, _Pointer&& __p) { return std::__input_c_string(__is, __p, __is.width() > 0 ? __is.width() : 1 << 30); }\n#    else\n\ntemplate <class _CharT, class _Traits>\ninline",
    ],
    ["include/bitset", "_LIBCPP_PUSH_MACROS", "#include <fuelgauge/bit_words.h>\n_LIBCPP_PUSH_MACROS"],
    [
        "include/bitset",
        "  typedef __bitset<__n_words, _Size> __base;",
        "  typedef __bitset<__n_words, _Size> __base; _FUELGAUGE_BITSET_MEMBERS",
    ],
    [
        "include/bitset",
        "std::copy_backward(__base::__make_iter(0),",
        "if (__shift_up_by_words(__pos)) return *this;\n  std::copy_backward(__base::__make_iter(0),",
    ],
    [
        "include/bitset",
        "std::copy(__base::__make_iter(__pos),",
        "if (__shift_down_by_words(__pos)) return *this;\n  std::copy(__base::__make_iter(__pos),",
    ],
];

pub(super) fn name() -> String {
    let (below, lists) =
        ([runtime_name(), libcxx::name()], ALIASES.as_flattened().iter().chain(PATCHES.as_flattened()));
    part_name(
        "dialect",
        below
            .iter()
            .map(String::as_str)
            .chain(lists.copied())
            .chain([SOURCE_FLAG])
            .chain(texts(SOURCES))
            .chain(texts(HEADERS)),
    )
}

pub(super) fn install(store: &Store, zig: &Zig) -> Result<PathBuf> {
    store.part(&name(), |draft| build(zig, draft))
}

fn build(zig: &Zig, draft: &Path) -> Result<()> {
    libcxx::write_headers(zig, draft)?;
    patch(&zig.lib("libcxx"), draft, PATCHES)?;
    write_all(draft, HEADERS)?;
    for [names, included] in ALIASES {
        let text: String = included.split(' ').map(|header| format!("#include <{header}>\n")).collect();
        // Where the case of names does not count, `Windows.h` is already there.
        for path in names.split(' ').map(|name| draft.join("include").join(name)).filter(|path| !path.exists()) {
            write_file(&path, text.as_bytes())?;
        }
    }
    write_all(draft, SOURCES)?;
    let objects: Vec<_> = SOURCES.iter().map(|(name, _)| format!("{name}.o")).collect();
    SOURCES
        .iter()
        .zip(&objects)
        .try_for_each(|((name, _), object)| compile_own(zig, Language::C, draft, &[SOURCE_FLAG, name], object))?;
    archive(zig, draft, &draft.join(ARCHIVE), &objects)
}
