//! The layout of the memory in which code that counts for itself keeps its fuel and its trace.
//!
//! It is a memory of its own, so a guest cannot address it, and it is in no figure.

use crate::sandbox::cost::{PARTS_PER_FUEL, Work};

pub(in crate::sandbox) const EXPORT: &str = "ledger";

/// Where the parts of fuel since the last checkpoint are written back, as an `i64`.
pub(in crate::sandbox) const FUEL: usize = 0;
/// Where the address of the trace's last entry is written back, as an `i32`.
pub(in crate::sandbox) const TRACE_END: usize = 8;
/// In a census, an `i64` for each kind of work starts here.
pub(in crate::sandbox) const CENSUS: usize = 16;
/// That address while the trace is empty, as it is after each checkpoint.
pub(in crate::sandbox) const TRACE_START: usize = 2048;
pub(in crate::sandbox) const ENTRY_SIZE: usize = 4;

/// The code's own idea of the trace's end may be this far behind or ahead, so it never drops below zero.
pub(super) const MOST_UNCOUNTED_BYTES: u32 = 1024;
const _: () = assert!(CENSUS + 8 * Work::ALL.len() <= TRACE_START && MOST_UNCOUNTED_BYTES as usize * 2 <= TRACE_START);

/// The code calls the host once it has used this many parts of fuel. Such a trace usually fits a first-level cache.
pub(super) const CHECKPOINT_PARTS: u64 = 50_000 * PARTS_PER_FUEL;

/// An entry costs at least a part of fuel. Past [`CHECKPOINT_PARTS`], at most two function bodies run without a check,
/// and the largest that is valid has room for 1.1 million entries. Pages that are never reached cost nothing.
pub(super) const PAGES: u64 = 256;
