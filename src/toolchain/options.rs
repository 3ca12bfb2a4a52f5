//! The choices that a user has over a compiler.

use super::Language;
use crate::model::amount::Quantity;
use crate::model::error::{Error, Result};
use std::path::PathBuf;

/// How hard the compiler optimizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimization {
    /// `-O0`
    None,
    /// `-O1`
    Basic,
    /// `-O2`
    #[default]
    Full,
    /// `-O3`
    Aggressive,
    /// `-Os`
    Size,
    /// `-Oz`
    MinimalSize,
}

impl Optimization {
    const ALL: [Self; 6] = [Self::None, Self::Basic, Self::Full, Self::Aggressive, Self::Size, Self::MinimalSize];

    pub(crate) fn flag(self) -> &'static str {
        ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"][self as usize]
    }
}

impl std::str::FromStr for Optimization {
    type Err = String;

    /// Takes `2`, `O2` or `-O2`.
    fn from_str(text: &str) -> Result<Self, String> {
        let level = text.trim_start_matches('-').trim_start_matches(['O', 'o']);
        Self::ALL.into_iter().find(|it| &it.flag()[2..] == level).ok_or_else(|| "expected 0, 1, 2, 3, s or z".into())
    }
}

impl Quantity for Optimization {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

/// The choices that a user has over the compiler.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileOptions {
    /// As for `-std=`, such as `c++17` or `gnu11`; or Rust's edition.
    pub standard: Option<String>,
    /// By default `-O2`.
    pub optimization: Optimization,
    /// Macros for C and C++, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Folders of pure-Python libraries, which become part of a Python program's module.
    pub python_path: Vec<PathBuf>,
    /// Packages of pure Python, each as `NAME==VERSION`. pip fetches them on first use, without what they depend on.
    pub python_packages: Vec<String>,
    /// Whether this is the build for a [`MemoryCheck`](super::MemoryCheck).
    pub(crate) checks_memory: bool,
    /// The sources in C or C++ that are compiled besides the main one. By default, all of them.
    pub(crate) linked: Option<Vec<String>>,
}

impl CompileOptions {
    pub(super) fn without_standard(&self, language: Language) -> Result<()> {
        let refusal =
            |given| Err(Error::Input(format!("{given:?} is not a standard of {language}, which has only one")));
        self.standard.as_ref().map_or(Ok(()), refusal)
    }
}
