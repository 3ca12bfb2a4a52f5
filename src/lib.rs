//! Time and memory figures for programs that are the same on any machine, under any load.
//!
//! A [`Toolchain`] compiles a [`Submission`] to a WASI module, a [`Sandbox`] loads that as a [`Program`], and each
//! run gives a [`Report`]. The library prints nothing.
//!
//! ```
//! use fuelgauge::{Fuel, Home, RunOptions, Sandbox, Status};
//!
//! # let folder = tempfile::tempdir()?;
//! let sandbox = Sandbox::new(&Home::at(folder.path())?)?;
//! let program = sandbox.load(r#"(module (func (export "_start") (drop (i32.mul (i32.const 6) (i32.const 7)))))"#)?;
//! let report = program.run(&RunOptions::default())?.report;
//! assert_eq!((report.status, report.fuel), (Status::Ok, Some(Fuel(1))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod before_main;
pub mod bundle;
// The command lives here so that it can share jobs and limits with the server. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod course;
pub mod experiment;
mod growth;
mod host;
mod job;
pub mod judge;
mod model;
pub mod native;
mod render;
mod sandbox;
#[cfg(feature = "server")]
pub mod server;
mod toolchain;

pub use host::home::Home;
pub use host::interrupt::Interrupt;
pub use model::error::{Error, Result};
pub use model::files::Files;
pub use model::limits::{Limits, TimeLimit};
pub use model::memory_faults::{MemoryFault, MemoryFaultKind, SourceLine};
pub use model::regions::Region;
pub use model::stats::Summary;
pub use model::units::{Bytes, Fuel, Span};
pub use sandbox::{
    AppliedLimits, CostModel, FunctionFuel, HostUse, Input, MemoryUse, Moment, Outcome, Profile, Program, Provenance,
    Report, RunOptions, Sandbox, Stalls, Status, Tuning,
};
pub use toolchain::{CompileError, CompileOptions, Language, Module, Optimization, Progress, Submission, Toolchain};
