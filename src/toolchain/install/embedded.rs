//! Files of `guests/runtime` that are built into the executable.

use super::write_file;
use crate::model::error::Result;
use std::path::Path;

/// Each file's name and text.
pub(crate) type Embedded = &'static [(&'static str, &'static str)];

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/guests/runtime/", $name)))),*]
    };
}
pub(crate) use embedded;

pub(crate) fn write_all(folder: &Path, files: Embedded) -> Result<()> {
    files.iter().try_for_each(|(name, text)| write_file(&folder.join(name), text.as_bytes()))
}

pub(crate) fn texts<'a>(files: &'a [(&'a str, &'a str)]) -> impl Iterator<Item = &'a str> {
    files.iter().flat_map(|(name, text)| [*name, *text])
}
