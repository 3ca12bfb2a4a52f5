//! wasmtime's configuration.

use super::shape::GUEST_FEATURES;
use std::num::NonZeroUsize;
use wasmtime::{Config, OperatorCost, OptLevel, WasmFeatures};

/// Enough to get from deep in a library back to the user's code.
const BACKTRACE_FRAMES: usize = 64;

/// Settings of the code generator. They change how fast a run is on the host, and none of its figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// Whether Cranelift optimizes. On by default.
    pub optimize: bool,
    /// Whether a module's data is mapped rather than copied, where the system can. On by default.
    pub copy_on_write: bool,
    /// Whether the code is for wasmtime's Pulley interpreter instead of this CPU. It is a second opinion, and slow.
    pub interpret: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning { optimize: true, copy_on_write: true, interpret: false }
    }
}

/// `counts_fuel` is false for code that counts for itself.
pub(super) fn config(tuning: Tuning, counts_fuel: bool) -> Config {
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(GUEST_FEATURES, true)
        // These two are for the code that metering adds. Guests are checked without them.
        .wasm_multi_memory(true)
        .wasm_branch_hinting(true)
        .consume_fuel(counts_fuel)
        .operator_cost(nops_only())
        .cranelift_opt_level(if tuning.optimize { OptLevel::Speed } else { OptLevel::None })
        .memory_init_cow(tuning.copy_on_write)
        // Closed pages must stay where they are.
        .memory_may_move(false)
        .wasm_backtrace_max_frames(NonZeroUsize::new(BACKTRACE_FRAMES))
        .wasm_backtrace_details(wasmtime::WasmBacktraceDetails::Disable)
        .native_unwind_info(cfg!(windows) && !tuning.interpret);
    if tuning.interpret {
        config.target(if cfg!(target_endian = "big") { "pulley64be" } else { "pulley64" }).expect("Pulley is built in");
    }
    config
}

/// See [`instrument`](super::instrument) for why. Table operators keep wasmtime's price of 1 for each element.
fn nops_only() -> OperatorCost {
    let mut cost = OperatorCost::new();
    macro_rules! make_free {
        ($(@$proposal:ident $operator:ident $({ $($fields:tt)* })? => $visit:ident ($($arity:tt)*))*) => {
            $(cost.$operator = 0;)*
        };
    }
    wasmparser::for_each_operator!(make_free);
    cost.Nop = 1;
    cost.variable.memory_copy_per_byte = 0;
    cost.variable.memory_fill_per_byte = 0;
    cost.variable.memory_init_per_byte = 0;
    cost
}
