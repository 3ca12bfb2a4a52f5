//! The host's side of a running guest, and the hooks that its metered code calls.

mod calls;
pub(super) mod meter;
pub(super) mod profiler;
pub(super) mod simulation;
pub(super) mod space;

use super::cost::Prices;
use super::instrument::{Gauge, HOOKS, Hook};
use super::shape::MAX_TABLE_ELEMENTS;
use super::stop::Stop;
use super::wasi::{self, System};
use crate::model::units::Bytes;
use meter::Meter;
use profiler::Profiler;
use simulation::Simulation;
use space::Space;
use wasmtime::{AsContextMut, Caller, Engine, Global, Linker, Memory, ResourceLimiter, Store, Val, WasmBacktrace};

/// wasmtime keeps exceptions in flight in a collected heap of its own.
const MAX_EXCEPTION_HEAP: Bytes = Bytes::mib(64);
/// A backtrace walks the whole stack, so only a few throws, and only shallow ones, get one.
const TRACED_THROWS: u64 = 256;
const TRACED_DEPTH: Bytes = Bytes::mib(1);

pub(super) type Context<'a> = wasmtime::StoreContextMut<'a, Guest>;

pub(super) struct Guest {
    pub prices: &'static Prices,
    pub meter: Meter,
    /// If the cost model has one.
    pub simulation: Option<Simulation>,
    pub space: Space,
    pub system: System,
    pub memory: Option<Memory>,
    pub touched_map: Option<Memory>,
    pub gauges: Vec<Global>,
    /// Set while the host makes or grows linear memory. Any other growth is of the exception heap.
    pub sizing_memory: bool,
    pub table_elements: u64,
    pub throws: u64,
    pub last_throw: Option<WasmBacktrace>,
    /// The closed address that the added code stopped an access to.
    pub fault_address: Option<u64>,
    pub profiler: Option<Profiler>,
}

impl Gauge {
    pub(super) fn get(self, context: &mut Context<'_>) -> u64 {
        let global = context.data().gauges[self as usize];
        global.get(context).unwrap_i64() as u64
    }

    pub(super) fn set(self, context: &mut Context<'_>, value: u64) {
        let global = context.data().gauges[self as usize];
        global.set(context, Val::I64(value as i64)).expect("a gauge is a mutable i64");
    }
}

pub(super) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    wasi::add_to(&mut linker)?;
    linker.func_wrap(HOOKS, Hook::Grow.name(), |caller: Caller<'_, Guest>, pages: u32| {
        hosted(caller, |context| space::grow(context, pages))
    })?;
    linker.func_wrap(HOOKS, Hook::Deepen.name(), |caller: Caller<'_, Guest>, pointer: u32| {
        hosted(caller, |context| space::deepen(context, pointer))
    })?;
    linker.func_wrap(HOOKS, Hook::Overflow.name(), |caller: Caller<'_, Guest>, depth: u64, function: u32| {
        hosted(caller, |context| Err::<(), _>(space::overflow(context, depth, function)))
    })?;
    linker.func_wrap(HOOKS, Hook::Settle.name(), |caller: Caller<'_, Guest>| {
        hosted(caller, |context| meter::charge(context, 0))
    })?;
    linker.func_wrap(HOOKS, Hook::Throw.name(), |caller: Caller<'_, Guest>| hosted(caller, note_throw))?;
    linker.func_wrap(HOOKS, Hook::Tick.name(), |mut caller: Caller<'_, Guest>, place: u64, debt: u64| {
        profiler::tick(&mut caller.as_context_mut(), place, debt)
    })?;
    linker.func_wrap_async(HOOKS, Hook::Checkpoint.name(), |caller: Caller<'_, Guest>, (parts, trace_end)| {
        let is_turn_over = hosted(caller, |context| simulation::checkpoint(context, parts, trace_end));
        Box::new(async move {
            if is_turn_over? {
                wasi::pass_turn().await;
            }
            Ok(())
        })
    })?;
    linker.func_wrap(HOOKS, Hook::Sweep.name(), |caller: Caller<'_, Guest>, start: u32, length: u32| {
        hosted(caller, |context| {
            simulation::sweep(context, start, length);
            meter::charge(context, 0)
        })
    })?;
    Ok(linker)
}

/// Runs the body of a host function, and turns a [`Stop`] into the error that unwinds the guest.
pub(super) fn hosted<T>(
    mut caller: impl AsContextMut<Data = Guest>,
    body: impl FnOnce(&mut Context<'_>) -> Result<T, Stop>,
) -> wasmtime::Result<T> {
    let mut context = caller.as_context_mut();
    body(&mut context).map_err(|stop| {
        if stop.has_place() {
            return wasmtime::Error::new(stop);
        }
        // wasmtime walks the whole stack unless the error has a backtrace, and that can be millions of frames.
        wasmtime::Error::new(stop).context(WasmBacktrace::capture(Store::new(context.engine(), ())))
    })
}

/// By the time that an exception turns out to be uncaught, the frames that threw it are gone.
fn note_throw(context: &mut Context<'_>) -> Result<(), Stop> {
    let traced = context.data().throws < TRACED_THROWS && Gauge::Depth.get(context) < TRACED_DEPTH.0;
    let backtrace = traced.then(|| WasmBacktrace::capture(&*context));
    let guest = context.data_mut();
    guest.last_throw = backtrace;
    guest.throws += 1;
    let price = guest.prices.throw;
    meter::charge(context, price)
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(self.sizing_memory || desired as u64 <= MAX_EXCEPTION_HEAP.0)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        let total = self.table_elements.saturating_add((desired - current) as u64);
        let allowed = total <= MAX_TABLE_ELEMENTS && maximum.is_none_or(|maximum| desired <= maximum);
        if allowed {
            self.table_elements = total;
        }
        Ok(allowed)
    }
}
