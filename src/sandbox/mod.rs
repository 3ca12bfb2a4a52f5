//! One module, its input and its limits in; one report out.
//!
//! `shape` checks a module and `instrument` rewrites it. `engine` has it compiled by a child process.
//! `execution` runs it against `meter` (time), `space` (memory) and `wasi` (a system with nothing of the
//! host in it), and `ending` says what became of it.

mod attached;
mod compiler;
mod conversation;
mod cost;
mod ending;
mod engine;
mod execution;
mod function_cache;
mod guest;
mod hashing;
mod input;
mod instrument;
mod last_words;
mod location;
mod long_double;
mod meter;
mod options;
mod profile;
mod profiler;
mod program;
mod report;
mod shape;
mod space;
mod wasi;

pub use cost::CostModel;
pub use engine::{Sandbox, Tuning};
pub use execution::Outcome;
pub use input::Input;
pub use options::{Limits, RunOptions, TimeLimit};
pub use profile::{FunctionFuel, Moment, Profile};
pub use program::Program;
pub use report::{AppliedLimits, HostUse, MemoryUse, Provenance, Report, Status};

pub(crate) use attached::attach;
pub(crate) use location::LIBRARY_PREFIX;
pub(crate) use program::{MAX_MODULE, Origin};
