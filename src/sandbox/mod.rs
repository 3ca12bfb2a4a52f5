//! One module, its input and its limits in; one report out.
//!
//! `shape` checks a module and `instrument` rewrites it. `engine` has it compiled by a child process.
//! `execution` runs it against `guest` (the meters of time and memory) and `wasi` (a system with nothing of the
//! host in it), and `ending` says what became of it.

mod access;
mod annotations;
mod attached;
mod budget;
mod compiler;
mod conversation;
mod cost;
mod ending;
mod engine;
mod execution;
mod extension;
mod function_cache;
mod guest;
mod input;
mod instrument;
mod last_words;
mod location;
mod module_bytes;
mod options;
mod origin;
mod profile;
mod program;
mod report;
mod shape;
mod stalls;
mod stop;
mod tuning;
mod wasi;

pub use cost::CostModel;
pub use engine::Sandbox;
pub use execution::Outcome;
pub use input::Input;
pub use options::RunOptions;
pub use profile::{FunctionFuel, Moment, Profile};
pub use program::Program;
pub use report::{AppliedLimits, HostUse, MemoryUse, Provenance, Report, Status};
pub use stalls::Stalls;
pub use tuning::Tuning;

pub(crate) use access::memory_access;
pub(crate) use annotations::{MOVED_DWARF_PREFIX, MovedCode, OversizedData};
pub(crate) use attached::{attach, attach_extension, attached_sections};
pub(crate) use budget::Budget;
pub(crate) use compiler::compile_if_asked;
pub(crate) use cost::{Amounts, Work};
pub(crate) use last_words::LastWordsFormats;
pub(crate) use location::LIBRARY_PREFIX;
pub(crate) use module_bytes::{MAX_MODULE, MappedModule, ModuleBytes};
pub(crate) use origin::Origin;
pub(crate) use wasi::InputRequest;
