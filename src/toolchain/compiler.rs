//! What the toolchain needs to know of each language.

use super::install::Store;
use super::module::Product;
use super::submission::{CompileOptions, Sources};
use crate::error::Result;
use crate::files::Files;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub(super) trait Compiler: Sync {
    /// Stands for everything but the source that shapes a module. Options that make no sense are an error.
    fn id(&self, options: &CompileOptions) -> Result<String>;

    /// The parts that need the network or a long wait.
    fn parts(&self) -> Result<Vec<String>>;

    fn install(&self, store: &Store) -> Result<()>;

    /// The files that could each be the main one.
    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str>;

    /// The files that the compiler is given, for the program whose main file is `entry`.
    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str>;

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product>;

    /// The interpreter that a product is appended to. It is large, so the build cache leaves it out.
    fn interpreter(&self, _store: &Store, _options: &CompileOptions) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Reasons why the answers may differ from a native build's.
    fn warnings(&self, _sources: &Sources) -> Vec<String> {
        Vec::new()
    }

    fn for_host(&self, store: &Store, build: &HostBuild<'_>) -> Result<HostPlan>;
}

pub(super) struct HostBuild<'a> {
    pub sources: &'a Sources,
    pub options: &'a CompileOptions,
    /// Where the sources lie, and where each step runs.
    pub folder: &'a Path,
    /// A folder for the language's own support files.
    pub runtime: &'a Path,
    pub executable: &'a Path,
    /// Whether a C or C++ program reports itself as one region.
    pub as_one_region: bool,
}

pub(super) struct HostPlan {
    pub steps: Vec<Command>,
    /// What then runs the program.
    pub command_line: Vec<OsString>,
}
