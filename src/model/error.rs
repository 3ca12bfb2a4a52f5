//! Failures of the tool or of its use. What a measured program does wrong is a status in its report.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is fuelgauge's own.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why fuelgauge could not do what was asked. None of these is a verdict on a submission.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused an operation on a file or a program.
    #[error("cannot {action} {}: {reason}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// What it was tried on.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// The bytes are not a WASI command that the sandbox runs.
    #[error("{0}")]
    Module(String),
    /// An option, a limit or a file is not usable as given.
    #[error("{0}")]
    Input(String),
    /// A toolchain could not be installed, or is damaged.
    #[error("{0}")]
    Toolchain(String),
    /// The host ran out of something, or a compiler passed its limits on the host's time or memory.
    #[error("{0}")]
    Host(String),
    /// The work was asked to stop, and has no result.
    #[error("interrupted")]
    Interrupted,
}

/// Names the operation and its object on a system error.
pub(crate) trait During<T> {
    fn during(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|reason| Error::Io { action, path: path.as_ref().to_owned(), reason: reason.into() })
    }
}
