//! From a path on the command line to a program that can be run.

use super::flags::CompileFlags;
use super::progress;
use crate::{CompileError, Home, Program, Sandbox, Submission};
use anyhow::Result;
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
    let toolchain = progress::toolchain(home)?;
    let source = flags.submission(path)?;
    let loaded = toolchain.load(&source, sandbox)?;
    let diagnostics = match &loaded {
        Ok(program) => program.origin().compile_output.as_deref().unwrap_or_default(),
        Err(rejection) => rejection.diagnostics(),
    };
    let _ = io::stderr().write_all(diagnostics.as_bytes());
    Ok(loaded.map(|program| Loaded { program, source: Some(source) }))
}

/// A file with no extension is taken for a module, which its content then confirms or refutes.
fn is_source(path: &Path) -> bool {
    let is_module = |extension: &std::ffi::OsStr| ["wasm", "wat"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    path.is_dir() || path.extension().is_some_and(|extension| !is_module(extension))
}
