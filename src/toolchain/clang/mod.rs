//! C and C++, with clang and lld.

mod compile;
mod flags;
mod scan;
mod sysroot;
mod zeroed;

pub(super) use compile::compile;
pub(super) use flags::Flags;
pub(crate) use scan::included_names;
pub(super) use scan::{defines_main, warnings};
pub(super) use sysroot::{libraries, library_files, write_runtime};

use super::install::Store;
use super::language::Language;
use super::submission::CompileOptions;
use crate::error::Result;
use sysroot::Sysroot;

pub(super) fn install(store: &Store, language: Language) -> Result<()> {
    let sysroot = Sysroot::install(store, language)?;
    if language == Language::Cpp {
        sysroot.precompiled_header(store, &Flags::new(language, &CompileOptions::default())?)?;
    }
    Ok(())
}
