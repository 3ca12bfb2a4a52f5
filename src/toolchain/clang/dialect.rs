//! Headers that submissions expect beyond the standards: the habits of Windows, and a little of x86.

use crate::model::error::Result;
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, part_name, write_file};
use std::path::{Path, PathBuf};

const HEADERS: Embedded = embedded![
    "include/conio.h",
    "include/errno.h",
    "include/sys/resource.h",
    "include/fuelgauge/constant_math.h",
    "include/fuelgauge/habits.h",
    "include/fuelgauge/indirect_includes.h",
    "include/fuelgauge/mixed_integers.h",
    "include/immintrin.h",
    "include/windows.h",
];
/// Headers that only include another.
const ALIASES: &[[&str; 2]] = &[
    ["x86intrin.h emmintrin.h xmmintrin.h nmmintrin.h smmintrin.h intrin.h", "immintrin.h"],
    ["Windows.h", "windows.h"],
    ["stdafx.h pch.h tchar.h", "stdio.h"],
];

pub(super) fn name() -> String {
    part_name("dialect", ALIASES.as_flattened().iter().copied().chain(texts(HEADERS)))
}

/// The folder of the headers.
pub(super) fn install(store: &Store) -> Result<PathBuf> {
    Ok(store.part(&name(), write_headers)?.join("include"))
}

fn write_headers(draft: &Path) -> Result<()> {
    write_all(draft, HEADERS)?;
    for [names, included] in ALIASES {
        // Where the case of names does not count, `Windows.h` is already there.
        for path in names.split(' ').map(|name| draft.join("include").join(name)).filter(|path| !path.exists()) {
            write_file(&path, format!("#include <{included}>\n").as_bytes())?;
        }
    }
    Ok(())
}
