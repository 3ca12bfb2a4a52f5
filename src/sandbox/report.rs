//! What a run leaves behind.

use super::cost::CostModel;
use super::stalls::Stalls;
use crate::model::memory_faults::MemoryFault;
use crate::model::regions::Region;
use crate::model::units::{Bytes, Fuel};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SCHEMA: u32 = 1;

/// The figures of one run. All but `host` are the same on every machine; unknown ones are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub schema: u32,
    /// Why the run ended.
    pub status: Status,
    /// What happened, unless all went well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the program passed to `exit`, if it got that far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u32>,
    /// All that the module ran. At a time limit, the limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<Fuel>,
    /// `fuel` as virtual time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ns: Option<u64>,
    /// What the simulated processor waited for, if the cost model has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalls: Option<Stalls>,
    /// Static data, heap and stack, each at its peak. The memory limit applies to this figure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_bytes: Option<Bytes>,
    /// The parts of `memory_bytes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<MemoryUse>,
    /// Standard output, standard error and the growth of files, at their peak.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_bytes: Option<Bytes>,
    /// What the program marked with `fuelgauge.h`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    /// What a second run with checks has found, if one was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memory_faults: Vec<MemoryFault>,
    /// Reasons why the answer may differ from a native build's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What the compiler said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_output: Option<String>,
    /// The limits in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<AppliedLimits>,
    /// All else that the figures depend on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// What the run took on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<HostUse>,
}

impl Report {
    /// The report of a run that fuelgauge could not carry out.
    pub fn internal_error(message: impl Into<String>) -> Self {
        Report::without_figures(Status::InternalError, Some(message.into()))
    }

    pub(crate) fn without_figures(status: Status, message: Option<String>) -> Self {
        Report {
            schema: SCHEMA,
            status,
            message,
            exit_code: None,
            fuel: None,
            time_ns: None,
            stalls: None,
            memory_bytes: None,
            memory: None,
            output_bytes: None,
            regions: Vec::new(),
            memory_faults: Vec::new(),
            warnings: Vec::new(),
            compile_output: None,
            limits: None,
            provenance: None,
            host: None,
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It exited with code 0.
    Ok,
    /// It trapped, or exited with another code.
    RuntimeError,
    /// It ran out of fuel.
    TimeLimit,
    /// Its stack overflowed, or it failed for want of memory.
    MemoryLimit,
    /// It wrote too much.
    OutputLimit,
    /// The compiler rejected its source.
    CompileError,
    /// fuelgauge or the host failed. This says nothing of the program.
    InternalError,
}

/// Where a run's memory went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The high-water mark of linear memory, less reserved stack that was never used.
    pub linear_peak_bytes: Bytes,
    /// The memory that the module starts with, less its reserved stack.
    pub static_bytes: Bytes,
    /// What linear memory grew by.
    pub heap_bytes: Bytes,
    /// The deepest stack in linear memory, plus the deepest call stack.
    pub stack_bytes: Bytes,
    /// The 4 KiB pages of linear memory that were written, if they were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touched_bytes: Option<Bytes>,
    /// The most bytes that were allocated and not yet freed, in the languages whose allocator counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_peak_bytes: Option<Bytes>,
    /// At a memory limit, the figure that the refused request would have led to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed_bytes: Option<Bytes>,
}

/// A run's limits, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AppliedLimits {
    /// The most fuel that a run may use and still end well.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// On [`Report::memory_bytes`].
    pub memory_bytes: Bytes,
    /// On [`MemoryUse::stack_bytes`].
    pub stack_bytes: Bytes,
    /// On [`Report::output_bytes`].
    pub output_bytes: Bytes,
}

/// What went into a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provenance {
    /// The prices that `fuel` is in.
    pub cost_model: CostModel,
    /// Of the module's binary form, before any instrumentation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module_sha256: Option<String>,
    /// Of the whole of standard input, read or not.
    pub input_sha256: String,
    /// Whether the input was handed over a line at a time, as a terminal does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub line_by_line: bool,
    /// The compiler, flags and guest runtime, if fuelgauge built the module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// Of the guest's randomness.
    pub seed: u64,
    /// The arguments after `argv[0]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The guest's environment.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// Of each file that the guest was given. A folder is `name/`, with an empty digest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files_sha256: BTreeMap<String, String>,
}

/// The real cost of a run, without compiling. It varies from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HostUse {
    /// By the wall clock.
    pub wall_ns: u64,
    /// Of the thread that ran the guest, where the system tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_ns: Option<u64>,
}
