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
//! let program = sandbox.load(r#"(module (func (export "_start") (drop (i32.add (i32.const 1) (i32.const 2)))))"#)?;
//! let report = program.run(&RunOptions::default())?.report;
//! assert_eq!((report.status, report.fuel), (Status::Ok, Some(Fuel(2))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

pub mod bundle;
mod cache;
mod child;
mod digest;
mod error;
pub mod experiment;
mod files;
mod home;
mod interrupt;
pub mod judge;
pub mod native;
mod parallel;
mod plot;
mod recent;
mod regions;
mod sandbox;
#[cfg(feature = "server")]
pub mod server;
mod shared;
mod stats;
mod table;
mod text;
mod toolchain;
mod units;

pub use error::{Error, Result};
pub use files::Files;
pub use home::Home;
pub use interrupt::Interrupt;
pub use regions::Region;
pub use sandbox::{
    AppliedLimits, CostModel, FunctionFuel, HostUse, Input, Limits, MemoryUse, Moment, Outcome, Profile, Program,
    Provenance, Report, RunOptions, Sandbox, Status, TimeLimit, Tuning,
};
pub use stats::Summary;
pub use toolchain::{CompileError, CompileOptions, Language, Module, Optimization, Progress, Submission, Toolchain};
pub use units::{Bytes, Fuel, Span};
