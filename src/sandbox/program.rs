//! A checked module, and its native code for each way in which it has been run.

use super::attached::Attached;
use super::engine::{Linked, NativeStack, Sandbox};
use super::execution::{Execution, Outcome};
use super::instrument::Metering;
use super::options::RunOptions;
use super::report::{AppliedLimits, Report};
use super::shape::Shape;
use super::wasi::{Sink, Streams};
use crate::error::{Error, Result};
use crate::files::read_at_most;
use crate::shared::Shared;
use crate::text::printable;
use crate::units::Bytes;
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) const MAX_MODULE: Bytes = Bytes::mib(128);
/// Parsing text takes many times its size in memory.
const MAX_TEXT: Bytes = Bytes::mib(16);

/// What a toolchain knows of a module that it built. Bundles store it.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    pub toolchain: Option<String>,
    pub warnings: Vec<String>,
    /// Whether the source names the type. `printf` and `scanf` use it in any program.
    pub uses_long_double: bool,
    pub compile_output: Option<String>,
    /// The name that the compiler knew the source by, and the user's own.
    pub renamed: Option<(String, String)>,
}

impl Origin {
    pub(crate) fn stamp(&self, report: &mut Report) {
        report.warnings.extend(self.warnings.iter().cloned());
        report.compile_output.clone_from(&self.compile_output);
        if let Some(provenance) = &mut report.provenance {
            provenance.toolchain.clone_from(&self.toolchain);
        }
    }
}

/// A WASI command that can be run any number of times, from any number of threads.
///
/// Its first run compiles it to native code, or finds that in the cache. Clones share the result.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Loaded>);

type Variant = (Metering, NativeStack);

pub(super) struct Loaded {
    sandbox: Sandbox,
    pub wasm: Arc<Vec<u8>>,
    pub sha256: String,
    pub attached: Attached,
    pub code: Arc<Code>,
    pub origin: Origin,
}

/// A module without its attached files.
pub(super) struct Code {
    pub sha256: String,
    pub shape: Shape,
    variants: Mutex<HashMap<Variant, Arc<Linked>>>,
}

impl Sandbox {
    /// Checks a module in binary form (up to 128 MiB) or text form (up to 16 MiB).
    pub fn load(&self, module: impl Into<Vec<u8>>) -> Result<Program> {
        self.load_built(binary_form(module.into())?, Origin::default())
    }

    /// Reads a `.wasm` or `.wat` file, and checks it.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Program> {
        let path = path.as_ref();
        self.load(read_at_most(path, MAX_MODULE)?)
            .map_err(|error| Error::Module(format!("{}: {error}", path.display())))
    }

    pub(crate) fn load_built(&self, wasm: Vec<u8>, origin: Origin) -> Result<Program> {
        if wasm.len() as u64 > MAX_MODULE.0 {
            return Err(Error::Module(format!("the module is larger than the limit of {MAX_MODULE}")));
        }
        let (attached, wasm) = (Attached::of(&wasm)?, Arc::new(wasm));
        let (code, files) = wasm.split_at(attached.code_end);
        let [of_code, sha256] = self.hasher().digests(&wasm, attached.code_end);
        let check =
            || Ok(Code { sha256: of_code.clone(), shape: self.shape(code, &of_code)?, variants: Mutex::default() });
        let code = if files.is_empty() { Arc::new(check()?) } else { self.shared_code(&of_code, check)? };
        Ok(Program(Arc::new(Loaded { sandbox: self.clone(), wasm, sha256, attached, code, origin })))
    }
}

fn binary_form(module: Vec<u8>) -> Result<Vec<u8>> {
    if module.starts_with(b"\0asm") {
        return Ok(module);
    }
    let text = crate::text::decode(&module[..module.len().min(MAX_TEXT.0 as usize)]);
    if !text.trim_start().starts_with(['(', ';']) {
        return Err(Error::Module("this is not WebAssembly, in binary or in text form".into()));
    }
    if module.len() as u64 > MAX_TEXT.0 {
        return Err(Error::Module(format!("the text is longer than the limit of {MAX_TEXT}")));
    }
    wat::parse_str(&text).map_err(|error| {
        // The rest of the message quotes the source over several lines.
        let message = error.to_string();
        let cause: Vec<_> = message.lines().take(2).map(|line| line.trim().replace("--> <anon>:", "at ")).collect();
        Error::Module(format!("the text is not a valid module: {}", printable(&cause.join(" "))))
    })
}

impl Program {
    /// Runs the program, and keeps what it writes in the outcome.
    ///
    /// An error means that the run could not start. A failure of the host after that is a report with
    /// [`Status::InternalError`](crate::Status::InternalError).
    pub fn run(&self, options: &RunOptions) -> Result<Outcome> {
        Ok(Execution::start(self, options, Streams::captured(options))?.finish())
    }

    /// Like [`Program::run`], but passes standard output and standard error on as they are written.
    pub fn run_to(
        &self,
        options: &RunOptions,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Result<Outcome> {
        let (stdout, stderr) = (Sink::Forward(Box::new(stdout)), Sink::Forward(Box::new(stderr)));
        Ok(Execution::start(self, options, Streams { stdout, stderr, ..Streams::captured(options) })?.finish())
    }

    /// Like [`Program::run`], with standard error written into standard output.
    pub(crate) fn run_merged(&self, options: &RunOptions) -> Result<Outcome> {
        let both = Shared::<Vec<u8>>::default();
        let outcome = self.run_to(options, both.clone(), both.clone())?;
        Ok(Outcome { stdout: both.take(), ..outcome })
    }

    /// The module in binary form, as it was loaded.
    pub fn wasm(&self) -> &[u8] {
        &self.0.wasm
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub(super) fn is_interpreted(&self) -> bool {
        self.0.sandbox.tuning().interpret
    }

    pub(super) fn linked(&self, metering: Metering, limits: &AppliedLimits) -> Result<Arc<Linked>> {
        let stack = NativeStack::for_limit(limits.stack_bytes.min(limits.memory_bytes));
        // Held while compiling, so that parallel runs wait for one compilation.
        let mut variants = self.0.code.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(linked) = variants.get(&(metering, stack)) {
            return Ok(linked.clone());
        }
        let linked = self.0.sandbox.link(&self.0.wasm, &self.0.code, metering, stack)?;
        Ok(variants.entry((metering, stack)).or_insert(Arc::new(linked)).clone())
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("sha256", &self.0.sha256).finish_non_exhaustive()
    }
}
