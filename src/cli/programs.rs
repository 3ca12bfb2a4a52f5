//! From a path on the command line to a program that can be run.

use super::flags::CompileFlags;
use super::progress;
use anyhow::Result;
use fuelgauge::{CompileError, Home, Program, Sandbox, Submission};
use std::io::{self, Write};
use std::path::Path;

pub struct Loaded {
    pub program: Program,
    pub source: Option<Submission>,
}

/// Builds a source or reads a module, and shows what the compiler says.
pub fn load(path: &Path, flags: &CompileFlags, home: &Home, sandbox: &Sandbox) -> Result<Result<Loaded, CompileError>> {
    if flags.language.is_none() && !is_source(path) {
        return Ok(Ok(Loaded { program: sandbox.load_file(path)?, source: None }));
    }
    let (toolchain, source) = (progress::toolchain(home)?, flags.submission(path)?);
    let built = toolchain.build(&source)?;
    let diagnostics = built.as_ref().map_or_else(CompileError::diagnostics, |module| module.diagnostics());
    let _ = io::stderr().write_all(diagnostics.as_bytes());
    Ok(match built {
        Ok(module) => Ok(Loaded { program: module.load(sandbox)?, source: Some(source) }),
        Err(rejection) => Err(rejection),
    })
}

/// A file with no extension is taken for a module, which its content then confirms or refutes.
fn is_source(path: &Path) -> bool {
    let is_module = |extension: &std::ffi::OsStr| ["wasm", "wat"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    path.is_dir() || path.extension().is_some_and(|extension| !is_module(extension))
}
