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

pub use command::{Command, Limits, Running, Stream};
pub use report::{Measurement, Report, RunSummary, Status};

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;
