//! The classic ways to measure a host process. Nothing here confines it, and no figure here repeats exactly.

mod command;
pub mod monitor;
mod procfs;
mod relay;
mod report;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use command::{Command, Limits, Running};
pub use relay::Stream;
pub use report::{Measurement, NativeReport, RunSummary, Status};

// The first release had this name.
pub use NativeReport as Report;

#[cfg(unix)]
pub(crate) use unix::supervise_if_asked;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;
