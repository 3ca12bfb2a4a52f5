//! The host's side of a profile: which stack of calls each unit of fuel went to, and when memory grew.

use super::simulation::Simulation;
use super::{Context, meter, space};
use crate::model::units::{Bytes, Fuel};
use crate::sandbox::instrument::Gauge;
use crate::sandbox::profile::{Moment, Node, Profile};
use crate::sandbox::stalls::Stalls;
use crate::sandbox::stop::Parts;
use rustc_hash::FxHashMap;

const MOST_STACKS: usize = 50_000;
const MOST_DEPTH: usize = 200;
/// Besides those that make a stack, for those that lead back to one.
const MOST_REMEMBERED_PLACES: usize = 1 << 20;
/// Moments that are closer than this part of the time so far are merged.
const MOMENT_SPACING: u64 = 512;
const ROOT: u32 = 0;
/// Holds a stack for each function that found no room elsewhere.
const OVERFLOW: u32 = 1;

struct Stack {
    caller: u32,
    function: Option<u32>,
    fuel: u64,
    stalls: Stalls,
}

impl Stack {
    fn new(caller: u32, function: Option<u32>) -> Self {
        Stack { caller, function, fuel: 0, stalls: Stalls::default() }
    }
}

pub(in crate::sandbox) struct Profiler {
    stacks: Vec<Stack>,
    by_place: FxHashMap<u64, u32>,
    /// The fuel that has been given to some stack.
    counted: u64,
    /// The same for stalls, if the cost model has them.
    counted_stalls: Option<Stalls>,
    moments: Vec<(u64, Parts)>,
    next_moment: u64,
    next_look: u64,
}

impl Profiler {
    pub(in crate::sandbox) fn new() -> Self {
        let stacks = [ROOT, OVERFLOW].map(|_| Stack::new(ROOT, None)).into();
        Profiler {
            stacks,
            by_place: FxHashMap::default(),
            counted: 0,
            counted_stalls: None,
            moments: Vec::new(),
            next_moment: 0,
            next_look: 0,
        }
    }

    fn stack_at(&mut self, place: u64) -> u32 {
        self.by_place.get(&place).copied().unwrap_or_else(|| self.find_stack(place))
    }

    /// A function that is already on the stack takes its old place, so recursion adds no depth.
    #[cold]
    fn find_stack(&mut self, place: u64) -> u32 {
        let caller = (place >> 32) as u32;
        let function = Some(place as u32);
        let above = |&stack: &u32| (stack != ROOT).then(|| self.stacks[stack as usize].caller);
        let callers: Vec<_> = std::iter::successors(Some(caller), above).collect();
        let is_full = self.stacks.len() >= MOST_STACKS || callers.len() > MOST_DEPTH;
        let stack = match callers.into_iter().find(|&stack| self.stacks[stack as usize].function == function) {
            Some(stack) => stack,
            None if is_full && caller != OVERFLOW => self.stack_at(u64::from(OVERFLOW) << 32 | u64::from(place as u32)),
            None => {
                self.stacks.push(Stack::new(caller, function));
                self.by_place.insert(place, self.stacks.len() as u32 - 1);
                self.stacks.len() as u32 - 1
            }
        };
        if self.by_place.len() < MOST_REMEMBERED_PLACES {
            self.by_place.insert(place, stack);
        }
        stack
    }

    pub(in crate::sandbox) fn note(&mut self, now: u64, memory: Parts) {
        match self.moments.last_mut() {
            Some((_, last)) if last.total() == memory.total() => {}
            Some(last) if now < self.next_moment => *last = (now, memory),
            _ => {
                self.moments.push((now, memory));
                self.next_moment = now + now / MOMENT_SPACING;
            }
        }
    }

    pub(in crate::sandbox) fn finish(
        mut self,
        memory: Parts,
        name: impl Fn(u32) -> String,
        time_ns: impl Fn(Fuel) -> u64,
    ) -> Profile {
        self.moments.push((self.counted, memory));
        let moments = self.moments.into_iter().map(|(fuel, memory)| Moment {
            fuel: Fuel(fuel),
            time_ns: time_ns(Fuel(fuel)),
            memory_bytes: Bytes(memory.total()),
            heap_bytes: Bytes(memory.heap),
            stack_bytes: Bytes(memory.stack()),
        });
        let nodes = self.stacks.into_iter().skip(1).map(|Stack { caller, function, fuel, stalls }| Node {
            caller: (caller as usize).checked_sub(1),
            name: function.map_or_else(|| "(more stacks)".into(), &name),
            fuel,
            stalls: self.counted_stalls.map(|_| stalls),
        });
        Profile::new(nodes.collect(), moments.collect())
    }
}

/// Gives the fuel since the last tick to `place`, and returns the stack that its callees have above them.
pub(in crate::sandbox) fn tick(context: &mut Context<'_>, place: u64, debt: u64) -> u64 {
    let now = meter::used_with(context, debt).min(context.data().meter.limit).0;
    let stalls = context.data().simulation.as_ref().map(Simulation::stalls);
    let Some(profiler) = &mut context.data_mut().profiler else { return 0 };
    let stack = profiler.stack_at(place);
    profiler.stacks[stack as usize].fuel += now.saturating_sub(profiler.counted);
    profiler.counted = profiler.counted.max(now);
    if let Some(stalls) = stalls {
        let new_stalls = stalls.since(profiler.counted_stalls.replace(stalls).unwrap_or_default());
        let own = &mut profiler.stacks[stack as usize].stalls;
        *own = own.plus(new_stalls);
    }
    // The call stack grows without a word to the host.
    if now >= profiler.next_look {
        profiler.next_look = now + now / MOMENT_SPACING;
        let memory = space::update(context);
        space::note_memory(context, memory);
    }
    u64::from(stack) << 32
}

/// The tick for a guest that has returned or was stopped.
pub(in crate::sandbox) fn last_tick(context: &mut Context<'_>) {
    if context.data().profiler.is_some() {
        let place = Gauge::Running.get(context);
        let debt = Gauge::Debt.get(context);
        tick(context, place, debt);
        Gauge::Caller.set(context, ROOT.into());
    }
}
