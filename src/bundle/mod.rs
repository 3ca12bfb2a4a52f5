//! A run in one file, which can be repeated and checked without a toolchain.

mod archive;
mod output;
mod replay;

pub use replay::{Difference, Replay, Replayed};

use crate::model::error::Result;
use crate::sandbox::{Origin, Outcome, Program, Report, RunOptions, Status};
use crate::toolchain::{Language, Submission};
use output::OutputDigests;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::Path;

const VERSION: u64 = 1;

/// `bundle.json`. The report has the limits, the seed, the arguments and the cost model.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Manifest {
    version: u64,
    report: Report,
    #[serde(flatten)]
    output: OutputDigests,
    build: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Recipe>,
}

/// How the files under `source/` were built. A replay does not need it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Recipe {
    language: Language,
    entry: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    std: Option<String>,
    opt: String,
    define: Vec<String>,
}

impl Recipe {
    fn of(Submission { language, entry, options, .. }: &Submission) -> Self {
        let std = options.standard.clone();
        let opt = options.optimization.flag().into();
        let define = options.defines.clone();
        Recipe { language: *language, entry: entry.clone(), std, opt, define }
    }
}

/// A recorded run that has been read, and found whole.
#[derive(Clone, Debug)]
pub struct Bundle {
    manifest: Manifest,
    wasm: Vec<u8>,
    options: RunOptions,
}

impl Bundle {
    /// Reads a bundle from anyone. One that is cut, altered, too new or past a limit is an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        archive::read(path.as_ref())
    }

    /// The report of the recorded run, without `host`.
    pub fn report(&self) -> &Report {
        &self.manifest.report
    }
}

/// Runs `program` as [`Program::run_to`] does, and writes the run to `path`. The same run gives the same bytes.
///
/// A run that ends in [`Status::InternalError`] writes nothing.
pub fn record(
    path: impl AsRef<Path>,
    program: &Program,
    source: Option<&Submission>,
    options: &RunOptions,
    stdout: impl Write + Send + 'static,
    stderr: impl Write + Send + 'static,
) -> Result<Outcome> {
    let (outcome, output) = output::run_digesting(program, options, stdout, stderr)?;
    if outcome.report.status != Status::InternalError {
        let report = Report { host: None, ..outcome.report.clone() };
        let build = program.origin().clone();
        let manifest = Manifest { version: VERSION, report, output, build, source: source.map(Recipe::of) };
        archive::write(path.as_ref(), &manifest, program.wasm(), options, source.map(|source| &source.files))?;
    }
    Ok(outcome)
}
