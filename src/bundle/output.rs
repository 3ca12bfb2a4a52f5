//! Digests of all that a run writes.

use crate::host::shared::Shared;
use crate::model::digest::fingerprint;
use crate::model::error::Result;
use crate::sandbox::{Outcome, Program, RunOptions};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{self, Write};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OutputDigests {
    stdout_sha256: String,
    stderr_sha256: String,
    /// Of the names and contents in the guest's folder at the end.
    folder_sha256: String,
}

struct Digesting<W>(W, Shared<Sha256>);

impl<W: Write> Write for Digesting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.lock().update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn run_digesting(
    program: &Program,
    options: &RunOptions,
    stdout: impl Write + Send + 'static,
    stderr: impl Write + Send + 'static,
) -> Result<(Outcome, OutputDigests)> {
    let hashers = [Shared::default(), Shared::default()];
    let outcome =
        program.run_to(options, Digesting(stdout, hashers[0].clone()), Digesting(stderr, hashers[1].clone()))?;
    let [stdout_sha256, stderr_sha256] = hashers.map(|hasher| hex::encode(hasher.take().finalize()));
    let folder_sha256 = fingerprint(outcome.files.digests().into_iter().flat_map(|(name, digest)| [name, digest]));
    Ok((outcome, OutputDigests { stdout_sha256, stderr_sha256, folder_sha256 }))
}
