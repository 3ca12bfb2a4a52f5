//! What a build gives: a module, or the compiler's refusal.

use super::host_faults;
use super::install::Store;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::sandbox::{ModuleBytes, Origin, Program, Report, RunOptions, Sandbox, Status};

/// A WASI module that was built from source.
#[derive(Clone, Debug)]
pub struct Module {
    pub(super) wasm: ModuleBytes,
    pub(super) origin: Origin,
}

impl Module {
    /// The module in binary form. It imports nothing but WASI preview 1.
    ///
    /// An interpreted program, or one in Java or Kotlin, lies in custom sections that only fuelgauge can run.
    pub fn wasm(&self) -> &[u8] {
        self.wasm.whole()
    }

    /// The compiler's warnings, with the user's file names.
    pub fn diagnostics(&self) -> &str {
        self.origin.compile_output.as_deref().unwrap_or_default()
    }

    /// Reasons why its answers may differ from a native build's.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// Makes it ready to run. Its reports will carry the toolchain id, the warnings and the user's file name.
    pub fn load(self, sandbox: &Sandbox) -> Result<Program> {
        sandbox.load_built(self.wasm, self.origin)
    }
}

/// A source that the compiler rejected.
#[derive(Clone, Debug, thiserror::Error)]
#[error("compile error: {}", self.first_error())]
pub struct CompileError {
    origin: Box<Origin>,
}

impl CompileError {
    pub(super) fn new(origin: Origin) -> Self {
        CompileError { origin: Box::new(origin) }
    }

    /// All that the compiler said, with the user's file names.
    pub fn diagnostics(&self) -> &str {
        self.origin.compile_output.as_deref().unwrap_or_default()
    }

    /// The report of a run with these options, which never started.
    pub fn report(&self, options: &RunOptions) -> Report {
        let mut report = Report::without_figures(Status::CompileError, Some(self.to_string()));
        report.limits = options.check().ok();
        report.provenance = Some(options.provenance());
        self.origin.stamp(&mut report);
        report
    }

    fn first_error(&self) -> String {
        first_error(self.diagnostics())
    }
}

/// rustc gives the place on the line after an error, and Go does not say `error`.
fn first_error(diagnostics: &str) -> String {
    let mut lines = diagnostics.lines().skip_while(|line| !line.contains("error: ") && !line.starts_with("error["));
    let line = lines.next().or(diagnostics.lines().next()).unwrap_or("see the diagnostics");
    match lines.next().and_then(|next| next.trim_start().strip_prefix("--> ")) {
        Some(place) => format!("{place}: {}", line.split_once(": ").map_or(line, |(_, cause)| cause)),
        None => line.replacen("fatal error: ", "", 1).replacen("error: ", "", 1),
    }
}

/// A compiler's result, as the cache keeps it.
pub(super) struct Product {
    pub wasm: Option<Vec<u8>>,
    pub diagnostics: String,
}

impl Product {
    /// For a linker that lets a function be undefined, which a native one would reject.
    pub(super) fn linked(wasm: Option<Vec<u8>>, diagnostics: String) -> Result<Self> {
        for payload in wasm.iter().flat_map(|wasm| wasmparser::Parser::new(0).parse_all(wasm)) {
            let wasmparser::Payload::ImportSection(section) = payload? else { continue };
            if let Some(foreign) = section.into_imports().flatten().find(|it| it.module != "wasi_snapshot_preview1") {
                let diagnostics = format!("{diagnostics}error: undefined symbol: {}\n", foreign.name);
                return Ok(Product { wasm: None, diagnostics });
            }
        }
        Ok(Product { wasm, diagnostics })
    }

    /// Fails if this is a rejection that the host caused, and not `sources`.
    pub(super) fn check_host(&self, sources: &Files) -> Result<()> {
        self.wasm.is_none().then(|| host_faults::named_in(&self.diagnostics, sources)).flatten().map_or(Ok(()), Err)
    }

    /// For the product of a program that is known to be right.
    pub(super) fn proves_sound(self, store: &Store) -> Result<()> {
        self.check_host(&Files::new())?;
        let cause = first_error(&self.diagnostics);
        let folder = store.folder.display();
        let damaged = format!("the toolchain is damaged ({cause}): remove {folder}, and it will be installed again");
        self.wasm.map(drop).ok_or(Error::Toolchain(damaged))
    }

    /// The diagnostics, a byte that UTF-8 never has, and the module if there is one.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [self.diagnostics.as_bytes(), &[0xff], self.wasm.as_deref().unwrap_or_default()].concat()
    }

    pub(super) fn from_bytes(mut bytes: Vec<u8>) -> Option<Self> {
        let wasm = bytes.split_off(bytes.iter().position(|&byte| byte == 0xff)? + 1);
        bytes.pop();
        Some(Product { wasm: Some(wasm).filter(|wasm| !wasm.is_empty()), diagnostics: String::from_utf8(bytes).ok()? })
    }
}
