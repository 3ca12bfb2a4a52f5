//! wasmtime's configuration, and the way from a metered module to native code.

use super::compiler;
use super::guest::{self, Guest};
use super::hashing::ModuleHasher;
use super::instrument::{Gauge, MEMORY_EXPORT, Metering, TOUCHED_EXPORT, instrument};
use super::program::Code;
use super::shape::{GUEST_FEATURES, Shape};
use crate::cache::Cache;
use crate::child::own_executable;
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
const LARGE_MODULE: usize = 1 << 20;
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
    /// Whether the code is for wasmtime's Pulley interpreter instead of this CPU. It is a second opinion, and slow.
    pub interpret: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning { optimize: true, copy_on_write: true, interpret: false }
    }
}

/// Loads [`Program`](crate::Program)s. Clones share everything, and any number of threads may use one.
///
/// Modules are compiled to native code by a second copy of the current executable, which does that work before its
/// `main` and exits. So fuelgauge must be linked into the executable, not loaded as a shared library.
#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    home: Home,
    cache: Cache,
    tuning: Tuning,
    hasher: ModuleHasher,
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
        Ok(Sandbox(Arc::new(Shared {
            home: home.clone(),
            cache,
            tuning,
            hasher: ModuleHasher::default(),
            linkers: Mutex::default(),
            interpreters: Mutex::default(),
        })))
    }

    pub(super) fn tuning(&self) -> Tuning {
        self.0.tuning
    }

    pub(super) fn hasher(&self) -> &ModuleHasher {
        &self.0.hasher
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

    /// Checks a module, unless it is a large one that this executable has checked before.
    pub(super) fn shape(&self, wasm: &[u8], sha256: &str) -> Result<Shape> {
        let key = memo_key(wasm, [sha256, "shape"]);
        if let Some(shape) = key.as_ref().and_then(|key| serde_json::from_slice(&self.0.cache.get(key)?).ok()) {
            return Ok(shape);
        }
        let shape = Shape::of(wasm)?;
        key.inspect(|key| self.0.cache.put(key, &serde_json::to_vec(&shape).expect("a shape is plain data")));
        Ok(shape)
    }

    pub(super) fn link(&self, wasm: &[u8], code: &Code, metering: Metering, stack: NativeStack) -> Result<Linked> {
        let linker = self.linker(stack)?;
        let module = self.native_code(linker.engine(), wasm, code, metering)?;
        Ok(Linked {
            pre: linker.instantiate_pre(&module).map_err(host_error)?,
            memory: module.get_export_index(MEMORY_EXPORT),
            touched_map: module.get_export_index(TOUCHED_EXPORT),
            gauges: Gauge::ALL.iter().filter_map(|gauge| module.get_export_index(&gauge.name())).collect(),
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

    fn native_code(&self, engine: &Engine, wasm: &[u8], code: &Code, metering: Metering) -> Result<Module> {
        let (cache, mut compatibility) = (&self.0.cache, DefaultHasher::new());
        engine.precompile_compatibility_hash().hash(&mut compatibility);
        let compatibility = compatibility.finish().to_string();
        // SAFETY: the bytes are our own compiler's, fresh or from a cache that is sealed and private to this user.
        let load = |artifact: &[u8]| unsafe { Module::deserialize(engine, artifact) };
        // SAFETY: as above, and an entry is replaced or removed but never changed.
        let map = |key: &str| unsafe { Module::deserialize_open_file(engine, cache.file(key)?) }.ok();
        // A file system may forbid mapping code.
        let cached = |key: &str| map(key).or_else(|| load(&cache.get(key)?).ok());
        let memo = memo_key(wasm, [&code.sha256, &compatibility, &format!("{metering:?}")]);
        if let Some(module) = memo.as_ref().and_then(|memo| cached(str::from_utf8(&cache.get(memo)?).ok()?)) {
            return Ok(module);
        }
        let metered = instrument(wasm, &code.shape, metering)?;
        let key = fingerprint([compatibility.as_bytes(), &metered]);
        memo.inspect(|memo| cache.put(memo, key.as_bytes()));
        if let Some(module) = cached(&key) {
            return Ok(module);
        }
        let artifact = compiler::compile(&metered, self.0.tuning, &self.0.home)?;
        cache.put(&key, &artifact);
        load(&artifact).map_err(host_error)
    }
}

/// Where to remember something that is slow to work out for a large module. It holds for this executable alone.
fn memo_key<const N: usize>(wasm: &[u8], subject: [&str; N]) -> Option<String> {
    let executable = own_executable().ok().filter(|_| wasm.len() > LARGE_MODULE)?.metadata().ok()?;
    let identity = format!("{} {:?}", executable.len(), executable.modified().ok()?);
    Some(fingerprint([env!("CARGO_PKG_VERSION"), &identity].into_iter().chain(subject)))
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
