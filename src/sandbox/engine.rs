//! The way from a metered module to native code.

use super::compiler;
use super::extension::LinkedExtension;
use super::guest::{self, Guest};
use super::instrument::{Gauge, MEMORY_EXPORT, Metering, TOUCHED_EXPORT, instrument, ledger};
use super::module_bytes::{Author, MappedModule, Survey};
use super::shape::Shape;
use super::tuning::{Tuning, config};
use crate::host::cache::Cache;
use crate::host::child::own_executable;
use crate::host::home::Home;
use crate::host::memory_cache::MemoryCache;
use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::model::units::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use wasmtime::{Engine, InstancePre, Linker, Module, ModuleExport};

const CACHE_CAPACITY: Bytes = Bytes::gib(2);
const LARGE_MODULE: usize = 1 << 20;
const KEPT_INTERPRETERS: usize = 4;
/// Native frames are about the size of logical ones. The slack lets the logical limit always come first.
const NATIVE_STACK_PER_LOGICAL: u64 = 4;
const LEAST_NATIVE_STACK: Bytes = Bytes::mib(64);
/// For host functions, which run on the guest's stack.
const HOST_STACK: Bytes = Bytes::mib(2);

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
    linkers: Mutex<HashMap<EngineKind, Arc<Linker<Guest>>>>,
    interpreters: MemoryCache<String, Arc<Code>>,
    /// It only shows progress, so a panic in it leaves nothing half done. Users may hold a sandbox in `catch_unwind`.
    wait_observer: AssertUnwindSafe<OnceLock<WaitObserver>>,
}

/// Is told `true` before a toolchain's own module is compiled, which is a long wait, and `false` after it.
type WaitObserver = Box<dyn Fn(bool) + Send + Sync>;

/// What sets one engine apart from another: its stack, and whether wasmtime counts fuel in it.
type EngineKind = (NativeStack, bool);

/// The size of the real stack that a guest runs on. wasmtime fixes it for each engine, so there are few sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NativeStack(usize);

impl NativeStack {
    pub(super) fn for_limit(limit: Bytes) -> Self {
        let size = (limit.0.next_power_of_two() * NATIVE_STACK_PER_LOGICAL).max(LEAST_NATIVE_STACK.0);
        NativeStack(size.try_into().unwrap_or(usize::MAX / 2))
    }
}

/// A module without its attached files.
pub(super) struct Code<Native = Linked> {
    pub sha256: String,
    pub shape: Shape,
    author: Author,
    /// Its native code for each way in which it has been run.
    variants: Mutex<HashMap<(Metering, NativeStack), Arc<Native>>>,
}

impl<Native> Code<Native> {
    pub(super) fn new(sha256: String, shape: Shape, author: Author) -> Self {
        Code { sha256, shape, author, variants: Mutex::default() }
    }

    pub(super) fn variant(
        &self,
        metering: Metering,
        stack: NativeStack,
        link: impl FnOnce() -> Result<Native>,
    ) -> Result<Arc<Native>> {
        // The lock is held while compiling, so that parallel runs wait for one compilation.
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(linked) = variants.get(&(metering, stack)) {
            return Ok(linked.clone());
        }
        Ok(variants.entry((metering, stack)).or_insert(Arc::new(link()?)).clone())
    }
}

/// A metered module, ready to be instantiated.
pub(super) struct Linked {
    pub pre: InstancePre<Guest>,
    pub memory: Option<ModuleExport>,
    pub touched_map: Option<ModuleExport>,
    pub ledger: Option<ModuleExport>,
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
            linkers: Mutex::default(),
            interpreters: MemoryCache::new(KEPT_INTERPRETERS),
            wait_observer: AssertUnwindSafe(OnceLock::new()),
        })))
    }

    /// The same for this sandbox and its clones, and different for every other that exists at the same time.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The first observer stays.
    pub(crate) fn observe_waits(&self, observer: impl Fn(bool) + Send + Sync + 'static) {
        self.0.wait_observer.get_or_init(|| Box::new(observer));
    }

    pub(super) fn tuning(&self) -> Tuning {
        self.0.tuning
    }

    /// Maps an installed module. Its file is only read through when it is new or has changed.
    pub(crate) fn map(&self, path: &Path) -> Result<MappedModule> {
        MappedModule::open(path, |wasm, identity| self.remembered(wasm, [identity, "survey"], || Survey::of(wasm)))
    }

    /// The code of modules that differ only in their attached files.
    pub(super) fn shared_code(&self, sha256: &str, check: impl FnOnce() -> Result<Code>) -> Result<Arc<Code>> {
        self.0.interpreters.get(&sha256.to_owned(), || Ok((Arc::new(check()?), 0)))
    }

    /// Checks a module, unless it is a large one that this executable has checked before.
    pub(super) fn shape(&self, wasm: &[u8], sha256: &str) -> Result<Shape> {
        self.remembered(wasm, [sha256, "shape"], || Shape::of(wasm))
    }

    fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        wasm: &[u8],
        subject: [&str; 2],
        find_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = memo_key(wasm, subject);
        if let Some(known) = key.as_ref().and_then(|key| postcard::from_bytes(&self.0.cache.get(key)?).ok()) {
            return Ok(known);
        }
        let found = find_out()?;
        key.inspect(|key| self.0.cache.put(key, &postcard::to_stdvec(&found).expect("it is plain data")));
        Ok(found)
    }

    pub(super) fn link(&self, wasm: &[u8], code: &Code, metering: Metering, stack: NativeStack) -> Result<Linked> {
        let linker = self.linker(stack, !metering.has_ledger())?;
        let module = self.native_code(linker.engine(), wasm, code, metering)?;
        Ok(Linked {
            pre: linker.instantiate_pre(&module).map_err(host_error)?,
            memory: module.get_export_index(MEMORY_EXPORT),
            touched_map: module.get_export_index(TOUCHED_EXPORT),
            ledger: module.get_export_index(ledger::EXPORT),
            gauges: Gauge::ALL.iter().filter_map(|gauge| module.get_export_index(&gauge.name())).collect(),
        })
    }

    pub(super) fn link_extension(
        &self,
        wasm: &[u8],
        code: &Code<LinkedExtension>,
        base: &Linked,
        metering: Metering,
        stack: NativeStack,
    ) -> Result<LinkedExtension> {
        let linker = self.linker(stack, !metering.has_ledger())?;
        LinkedExtension::new(self.native_code(linker.engine(), wasm, code, metering)?, base.pre.module(), linker)
    }

    fn linker(&self, stack: NativeStack, counts_fuel: bool) -> Result<Arc<Linker<Guest>>> {
        let mut linkers = self.0.linkers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(linker) = linkers.get(&(stack, counts_fuel)) {
            return Ok(linker.clone());
        }
        let mut config = config(self.0.tuning, counts_fuel);
        config.max_wasm_stack(stack.0).async_stack_size(stack.0 + HOST_STACK.0 as usize);
        let linker = Engine::new(&config).and_then(|engine| guest::linker(&engine)).map_err(host_error)?;
        Ok(linkers.entry((stack, counts_fuel)).or_insert(Arc::new(linker)).clone())
    }

    fn native_code<Native>(
        &self,
        engine: &Engine,
        wasm: &[u8],
        code: &Code<Native>,
        metering: Metering,
    ) -> Result<Module> {
        let cache = &self.0.cache;
        let mut compatibility = DefaultHasher::new();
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
        let observer = self.0.wait_observer.get().filter(|_| code.author == Author::Toolchain);
        observer.inspect(|tell| tell(true));
        let compiled = compiler::compile(&metered, code.author, self.0.tuning, !metering.has_ledger(), &self.0.home);
        observer.inspect(|tell| tell(false));
        let artifact = compiled?;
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
