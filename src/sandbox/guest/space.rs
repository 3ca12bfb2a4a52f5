//! Memory: what a guest has used, and whether it may have more.
//!
//! The part of a reserved stack that has not been reached is not counted, so it is kept closed: a guest cannot
//! store data there for free, and a null pointer faults as it does natively.

use super::{Context, meter};
use crate::model::units::Bytes;
use crate::sandbox::instrument::{Gauge, TOUCHED_PAGE_BITS};
use crate::sandbox::report::{AppliedLimits, MemoryUse};
use crate::sandbox::shape::{PAGE, Shape};
use crate::sandbox::stop::{Bound, Parts, Shortfall, Stop};
use crate::sandbox::wasi::Ram;
use region::Protection;

const ADDRESS_SPACE_PAGES: u64 = 1 << 16;
/// The stack in linear memory is counted in these steps, so that the host is not called for every frame.
const STACK_STEP: u64 = 1 << 10;
/// Leaf functions use up to 128 bytes below the stack pointer without moving it.
const RED_ZONE: u64 = 1 << 12;
const FILLED_BLOCK: usize = 16;

pub(in crate::sandbox) struct Space {
    limits: AppliedLimits,
    reserved_stack: u64,
    protects_pages: bool,
    maximum_pages: Option<u64>,
    used: Parts,
    /// Addresses below this are closed. A multiple of the wasm page, and so of any host's.
    pub floor: u64,
    /// The last growth that was refused. A guest may get over it, so it is not yet a verdict.
    pub refused: Option<Shortfall>,
}

impl Space {
    pub(in crate::sandbox) fn new(
        shape: &Shape,
        initial_memory: Bytes,
        limits: AppliedLimits,
        protects_pages: bool,
    ) -> Self {
        let reserved_stack = shape.stack.map_or(0, |stack| stack.top.into());
        let fixed = initial_memory.0 - reserved_stack + shape.oversized_data.0;
        Space {
            limits,
            reserved_stack,
            protects_pages,
            maximum_pages: shape.memory.and_then(|memory| memory.maximum_pages),
            used: Parts { fixed, heap: 0, linear_stack: 0, call_stack: 0 },
            floor: 0,
            refused: None,
        }
    }

    pub(in crate::sandbox) fn used(&self) -> Parts {
        self.used
    }

    pub(in crate::sandbox) fn heap(&self) -> u64 {
        self.used.heap
    }

    pub(in crate::sandbox) fn static_data_fits(&self) -> Result<(), Stop> {
        self.fits(self.used).map_err(Stop::Memory)
    }

    pub(in crate::sandbox) fn figures(
        &self,
        shortfall: Option<Shortfall>,
        touched_bytes: Option<Bytes>,
        live_peak_bytes: Option<Bytes>,
    ) -> (Bytes, MemoryUse) {
        let used = self.used;
        let parts = MemoryUse {
            linear_peak_bytes: Bytes(used.total() - used.call_stack),
            static_bytes: Bytes(used.fixed),
            heap_bytes: Bytes(used.heap),
            stack_bytes: Bytes(used.stack()),
            touched_bytes,
            live_peak_bytes,
            needed_bytes: shortfall.map(|shortfall| Bytes(shortfall.needed.total())),
        };
        (Bytes(used.total()), parts)
    }

    fn fits(&self, needed: Parts) -> Result<(), Shortfall> {
        let linear = self.reserved_stack + needed.fixed + needed.heap;
        let bounds = [
            (Bound::Memory, needed.total(), self.limits.memory_bytes),
            (Bound::Stack, needed.stack(), self.limits.stack_bytes),
            (Bound::ReservedStack, needed.linear_stack, Bytes(self.reserved_stack)),
            (Bound::AddressSpace, linear, Bytes(ADDRESS_SPACE_PAGES * PAGE)),
        ];
        match bounds.into_iter().find(|(_, figure, limit)| *figure > limit.0) {
            Some((bound, _, limit)) => Err(Shortfall { needed, bound, limit }),
            None => Ok(()),
        }
    }

    fn call_stack_allowed(&self) -> u64 {
        let room = self.limits.memory_bytes.0 - self.used.total();
        self.used.call_stack + room.min(self.limits.stack_bytes.0 - self.used.stack())
    }
}

/// Brings the peak of the call stack, which the guest keeps for itself, into the account.
pub(in crate::sandbox) fn update(context: &mut Context<'_>) -> Parts {
    context.data_mut().space.used.call_stack = Gauge::DepthPeak.get(context);
    context.data().space.used
}

/// The size of the pages that are marked as written.
pub(in crate::sandbox) fn touched(context: &Context<'_>) -> Bytes {
    let map = context.data().touched_map.map_or(&[][..], |map| map.data(context));
    let pages = context.data().memory.map_or(0, |memory| memory.data_size(context) >> TOUCHED_PAGE_BITS);
    Bytes((map.iter().take(pages).filter(|&&mark| mark != 0).count() as u64) << TOUCHED_PAGE_BITS)
}

/// The peak of live allocated bytes, if the guest counts them.
pub(in crate::sandbox) fn live_peak(context: &mut Context<'_>) -> Option<Bytes> {
    let (memory, guest) = context.data().memory?.data_and_store_mut(context);
    guest.system.note_live_bytes(&mut Ram::new(memory, guest.space.floor, false))
}

/// The size of the blocks of static data and heap that are not all zero.
pub(in crate::sandbox) fn filled(context: &Context<'_>) -> Bytes {
    let memory = context.data().memory.map_or(&[][..], |memory| memory.data(context));
    let above_stack = memory.get(context.data().space.reserved_stack as usize..).unwrap_or_default();
    let (blocks, _) = above_stack.as_chunks::<FILLED_BLOCK>();
    Bytes((blocks.iter().filter(|block| **block != [0; FILLED_BLOCK]).count() * FILLED_BLOCK) as u64)
}

/// Marks what a host call has written.
pub(in crate::sandbox) fn touch(context: &mut Context<'_>, written: &[std::ops::Range<usize>]) {
    let Some(map) = context.data().touched_map else { return };
    for range in written {
        map.data_mut(&mut *context)[range.start >> TOUCHED_PAGE_BITS..=(range.end - 1) >> TOUCHED_PAGE_BITS].fill(1);
    }
}

pub(in crate::sandbox) fn start(context: &mut Context<'_>) -> Result<(), Stop> {
    let used = context.data().space.used;
    grant(context, used)
}

/// `memory.grow`: the old size in pages, or -1.
pub(in crate::sandbox) fn grow(context: &mut Context<'_>, pages: u32) -> Result<i32, Stop> {
    // A charge moves the next checkpoint even if it is of nothing, and that would move the old models' figures.
    match context.data().prices.growth {
        0 => _ = meter::check(context)?,
        price => meter::charge(context, price)?,
    }
    let memory = context.data().memory.expect("a valid module grows only a memory that it has");
    if pages == 0 {
        return meter::charge(context, 0).map(|()| memory.size(&*context) as i32);
    }
    let used = update(context);
    let pages = u64::from(pages);
    let needed = Parts { heap: used.heap + pages * PAGE, ..used };
    if let Err(shortfall) = context.data().space.fits(needed) {
        context.data_mut().space.refused = Some(shortfall);
        return Ok(-1);
    }
    if context.data().space.maximum_pages.is_some_and(|maximum| memory.size(&*context) + pages > maximum) {
        return Ok(-1);
    }
    context.data_mut().sizing_memory = true;
    let grown = memory.grow(&mut *context, pages);
    context.data_mut().sizing_memory = false;
    let before = grown.map_err(|error| Stop::Host(format!("the host has no memory left: {}", error.root_cause())))?;
    #[cfg(target_os = "linux")]
    prefer_large_pages(&mut memory.data_mut(&mut *context)[(before * PAGE) as usize..]);
    grant(context, needed)?;
    meter::charge(context, pages * context.data().prices.grown_page)?;
    Ok(before as i32)
}

/// A guest that walks a large heap otherwise spends much of its real time on the host's page tables.
#[cfg(target_os = "linux")]
fn prefer_large_pages(grown: &mut [u8]) {
    const LARGE_PAGE: usize = 2 << 20;
    if grown.len() >= LARGE_PAGE {
        // SAFETY: the range is mapped, and this advice changes none of its content. A kernel may refuse it.
        unsafe { libc::madvise(grown.as_mut_ptr().cast(), grown.len(), libc::MADV_HUGEPAGE) };
    }
}

pub(in crate::sandbox) fn deepen(context: &mut Context<'_>, pointer: u32) -> Result<(), Stop> {
    let top = context.data().space.reserved_stack;
    let size = context.data().memory.map_or(0, |memory| memory.data_size(&*context) as u64);
    if (top..=size).contains(&pointer.into()) {
        // A coroutine's stack, in memory that is already counted.
        return Ok(());
    }
    let depth = u64::from((top as u32).wrapping_sub(pointer));
    let linear_stack = if depth > top { depth } else { depth.next_multiple_of(STACK_STEP).min(top) };
    let needed = Parts { linear_stack, ..update(context) };
    context.data().space.fits(needed).map_err(|shortfall| Stop::Stack { shortfall, function: None })?;
    grant(context, needed)
}

pub(in crate::sandbox) fn overflow(context: &mut Context<'_>, depth: u64, function: u32) -> Stop {
    let needed = Parts { call_stack: depth, ..update(context) };
    let shortfall = context.data().space.fits(needed).expect_err("the depth is past what was allowed");
    Stop::Stack { shortfall, function: Some(function) }
}

/// Records what the guest now has, and tells its code how far it may go before it asks again.
fn grant(context: &mut Context<'_>, used: Parts) -> Result<(), Stop> {
    let space = &mut context.data_mut().space;
    space.used = used;
    let floor = (space.reserved_stack - used.linear_stack).saturating_sub(RED_ZONE) / PAGE * PAGE;
    let old_floor = std::mem::replace(&mut space.floor, floor);
    let allowed = space.call_stack_allowed();
    Gauge::DepthAllowed.set(context, allowed);
    Gauge::StackGranted.set(context, used.linear_stack);
    Gauge::Floor.set(context, floor);
    note_memory(context, used);
    let is_due = floor != old_floor && context.data().space.protects_pages;
    let Some(memory) = context.data().memory.filter(|_| is_due) else { return Ok(()) };
    let protection = if floor > old_floor { Protection::NONE } else { Protection::READ_WRITE };
    let start = memory.data_ptr(&*context).wrapping_add(floor.min(old_floor) as usize);
    // SAFETY: the pages lie in this store's linear memory, which never moves and is unmapped with the store.
    // A guest's access to them is a trap. Bulk operators and host calls check the floor before they touch any.
    unsafe { region::protect(start, floor.abs_diff(old_floor) as usize, protection) }
        .map_err(|error| Stop::Host(format!("the host cannot protect the stack: {error}")))
}

/// Tells the profiler, if there is one, what the guest now has.
pub(super) fn note_memory(context: &mut Context<'_>, memory: Parts) {
    if context.data().profiler.is_some() {
        let now = meter::used(context).min(context.data().meter.limit).0;
        context.data_mut().profiler.iter_mut().for_each(|profiler| profiler.note(now, memory));
    }
}
