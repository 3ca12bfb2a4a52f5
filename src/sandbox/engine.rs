//! wasmtime's configuration, and the way from a metered module to native code.

use super::compiler;
use super::guest::{self, Guest};
use super::instrument::{Gauge, MEMORY_EXPORT, TOUCHED_EXPORT};
use super::program::Code;
use super::shape::GUEST_FEATURES;
use crate::cache::Cache;
use crate::digest::fingerprint;
use crate::error::{Error, Result};
use crate::home::Home;
use crate::units::Bytes;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use wasmtime::{Config, Engine, InstancePre, Linker, Module, ModuleExport, OperatorCost, OptLevel, WasmFeatures};

const CACHE_CAPACITY: Bytes = Bytes::gib(2);
const KEPT_INTERPRETERS: usize = 4;
/// Native frames are about the size of logical ones. The slack lets the logical limit always come first.
const NATIVE_STACK_PER_LOGICAL: u64 = 4;
const LEAST_NATIVE_STACK: Bytes = Bytes::mib(64);
/// For host functions, which run on the guest's stack.
const HOST_STACK: Bytes = Bytes::mib(2);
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
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning { optimize: true, copy_on_write: true }
    }
}

/// Loads [`Program`](crate::Program)s. Clones share everything, and any number of threads may use one.
///
/// Modules are compiled to native code by a second copy of the current executable, which does that work before its
/// `main` and exits. So fuelgauge must be linked into the executable, not loaded as a shared library.
#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    cache: Cache,
    tuning: Tuning,
    linkers: Mutex<HashMap<NativeStack, Arc<Linker<Guest>>>>,
    /// The most recently used last.
    interpreters: Mutex<Vec<Arc<Code>>>,
}

/// The size of the real stack that a guest runs on. wasmtime fixes it for each engine, so there are few sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NativeStack(usize);

impl NativeStack {
    pub(super) fn for_limit(limit: Bytes) -> Self {
        let size = (limit.0.next_power_of_two() * NATIVE_STACK_PER_LOGICAL).max(LEAST_NATIVE_STACK.0);
        NativeStack(size.try_into().unwrap_or(usize::MAX / 2))
    }
}

/// A metered module, ready to be instantiated.
pub(super) struct Linked {
    pub pre: InstancePre<Guest>,
    pub memory: Option<ModuleExport>,
    pub touched_map: Option<ModuleExport>,
    pub gauges: Vec<ModuleExport>,
}

impl Sandbox {
    /// A sandbox that keeps compiled modules in `home`, up to 2 GiB of them.
    pub fn new(home: &Home) -> Result<Self> {
        Self::tuned(home, Tuning::default())
    }

    /// Like [`Sandbox::new`], with other settings of the code generator.
    pub fn tuned(home: &Home, tuning: Tuning) -> Result<Self> {
        let cache = Cache::open(home, "modules", CACHE_CAPACITY)?;
        Ok(Sandbox(Arc::new(Shared { cache, tuning, linkers: Mutex::default(), interpreters: Mutex::default() })))
    }

    /// The code of modules that differ only in their attached files.
    pub(super) fn shared_code(&self, sha256: &str, check: impl FnOnce() -> Result<Code>) -> Result<Arc<Code>> {
        let mut kept = self.0.interpreters.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|code| code.sha256 == sha256).map(|index| kept.remove(index));
        let code = known.map_or_else(|| check().map(Arc::new), Ok)?;
        if kept.len() == KEPT_INTERPRETERS {
            kept.remove(0);
        }
        kept.push(code.clone());
        Ok(code)
    }

    pub(super) fn link(&self, metered: &[u8], stack: NativeStack) -> Result<Linked> {
        let linker = self.linker(stack)?;
        let module = self.native_code(linker.engine(), metered)?;
        Ok(Linked {
            pre: linker.instantiate_pre(&module).map_err(host_error)?,
            memory: module.get_export_index(MEMORY_EXPORT),
            touched_map: module.get_export_index(TOUCHED_EXPORT),
            gauges: Gauge::ALL.iter().filter_map(|gauge| module.get_export_index(gauge.name())).collect(),
        })
    }

    fn linker(&self, stack: NativeStack) -> Result<Arc<Linker<Guest>>> {
        let mut linkers = self.0.linkers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(linker) = linkers.get(&stack) {
            return Ok(linker.clone());
        }
        let mut config = config(self.0.tuning);
        config.max_wasm_stack(stack.0).async_stack_size(stack.0 + HOST_STACK.0 as usize);
        let linker = Engine::new(&config).and_then(|engine| guest::linker(&engine)).map_err(host_error)?;
        Ok(linkers.entry(stack).or_insert(Arc::new(linker)).clone())
    }

    fn native_code(&self, engine: &Engine, metered: &[u8]) -> Result<Module> {
        let mut compatibility = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut compatibility);
        let key = fingerprint([&compatibility.finish().to_le_bytes(), metered]);
        // SAFETY: the bytes are our own compiler's, fresh or from a cache that is sealed and private to this user.
        let load = |artifact: &[u8]| unsafe { Module::deserialize(engine, artifact) };
        if let Some(module) = self.0.cache.get(&key).and_then(|artifact| load(&artifact).ok()) {
            return Ok(module);
        }
        let artifact = compiler::compile(metered, self.0.tuning)?;
        self.0.cache.put(&key, &artifact);
        load(&artifact).map_err(host_error)
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sandbox").field("tuning", &self.0.tuning).finish_non_exhaustive()
    }
}

pub(super) fn host_error(error: wasmtime::Error) -> Error {
    Error::Host(format!("the runtime failed: {}", error.root_cause()))
}

pub(super) fn config(tuning: Tuning) -> Config {
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(GUEST_FEATURES, true)
        // These two are for the code that metering adds. Guests are checked without them.
        .wasm_multi_memory(true)
        .wasm_branch_hinting(true)
        .consume_fuel(true)
        .operator_cost(nops_only())
        .cranelift_opt_level(if tuning.optimize { OptLevel::Speed } else { OptLevel::None })
        .memory_init_cow(tuning.copy_on_write)
        // Closed pages must stay where they are.
        .memory_may_move(false)
        .wasm_backtrace_max_frames(NonZeroUsize::new(BACKTRACE_FRAMES))
        .wasm_backtrace_details(wasmtime::WasmBacktraceDetails::Disable)
        .native_unwind_info(cfg!(windows));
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
