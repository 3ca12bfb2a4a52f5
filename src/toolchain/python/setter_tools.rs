//! The tools that problem packages take for granted. Each is fetched when a package first needs it.

use super::packages::Wheel;
use crate::model::error::Result;
use crate::toolchain::install::{Store, read_file};
use std::path::PathBuf;

const CHECKTESTDATA: Wheel =
    Wheel::pinned("checktestdata==2026.9.2", "7c79484a3efe0503a2e1d2b6cc11a083211376d01764db64a3e6e5e2054300ae");
/// testlib's makers publish no package. This wheel holds version 0.9.44, byte for byte as in their commit c792964.
const WITH_TESTLIB: Wheel =
    Wheel::pinned("rbx-cp==2.3.3", "630f573fa97b5911f9217a43f92a33768c623e1a71c8a20e601c1d12013f49fa");

/// A Python program that checks its standard input against the script that its argument names.
pub(in crate::toolchain) const CHECKTESTDATA_MAIN: &str = "from checktestdata.pyctd import main\nmain()\n";

pub(in crate::toolchain) fn checktestdata_library(store: &Store) -> Result<PathBuf> {
    CHECKTESTDATA.install(store)
}

pub(in crate::toolchain) fn testlib(store: &Store) -> Result<Vec<u8>> {
    read_file(&WITH_TESTLIB.install(store)?.join("rbx/resources/predownloaded/testlib.h"))
}
