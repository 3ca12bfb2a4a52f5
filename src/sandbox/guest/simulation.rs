//! The host's side of code that counts for itself: it reads the ledger, and runs the trace through the processor.

use super::Context;
use crate::model::units::Fuel;
use crate::sandbox::cost::{Amounts, CHECKPOINT_INTERVAL, PARTS_PER_FUEL, Processor, Work};
use crate::sandbox::instrument::ledger;
use crate::sandbox::stalls::Stalls;
use crate::sandbox::stop::Stop;
use wasmtime::Memory;

pub(in crate::sandbox) struct Simulation {
    prices: &'static Amounts,
    /// It exists once the module has been instantiated.
    pub ledger: Option<Memory>,
    processor: Processor,
    /// The address of the last entry that the processor has seen.
    simulated_to: usize,
    /// The parts of fuel that the code has handed over at checkpoints.
    handed_over: u64,
    /// The fuel that the host has charged by itself.
    pub charged: u64,
    /// The fuel at which the guest next gives up its turn.
    turn_ends: u64,
}

impl Simulation {
    pub(in crate::sandbox) fn new(prices: &'static Amounts) -> Self {
        Simulation {
            prices,
            ledger: None,
            processor: Processor::new(),
            simulated_to: ledger::TRACE_START,
            handed_over: 0,
            charged: 0,
            turn_ends: CHECKPOINT_INTERVAL,
        }
    }

    pub(in crate::sandbox) fn stalls(&self) -> Stalls {
        Stalls::of(&self.processor.events, self.prices)
    }

    /// The processor's state depends on the entries alone, so it makes no difference how often this is called.
    fn catch_up(&mut self, ledger: &[u8], trace_end: usize) {
        let unseen = &ledger[self.simulated_to + ledger::ENTRY_SIZE..trace_end + ledger::ENTRY_SIZE];
        self.processor.run(unseen.as_chunks().0);
        self.simulated_to = trace_end;
    }

    fn fuel_with(&self, counted_parts: u64) -> Fuel {
        let events: u64 = Work::SIMULATED.iter().map(|&work| self.processor.events[work] * self.prices[work]).sum();
        Fuel(((self.handed_over + counted_parts + events) / PARTS_PER_FUEL).saturating_add(self.charged))
    }
}

fn with_ledger<T>(context: &mut Context<'_>, action: impl FnOnce(&mut Simulation, &mut [u8]) -> T) -> Option<T> {
    let (ledger, guest) = context.data().simulation.as_ref()?.ledger?.data_and_store_mut(context);
    Some(action(guest.simulation.as_mut()?, ledger))
}

fn cell<const N: usize>(ledger: &mut [u8], address: usize) -> &mut [u8; N] {
    ledger[address..].first_chunk_mut().expect("the cell lies in the ledger")
}

fn empty_ledger(simulation: &mut Simulation, ledger: &mut [u8]) {
    *cell(ledger, ledger::FUEL) = 0_u64.to_le_bytes();
    *cell(ledger, ledger::TRACE_END) = (ledger::TRACE_START as u32).to_le_bytes();
    simulation.simulated_to = ledger::TRACE_START;
}

/// `None`, here and below, if the run has no simulation.
pub(super) fn start(context: &mut Context<'_>) -> Option<()> {
    with_ledger(context, empty_ledger)
}

/// The fuel up to the place where the code last wrote its counters back.
pub(super) fn used(context: &mut Context<'_>) -> Option<Fuel> {
    with_ledger(context, |simulation, ledger| {
        let trace_end = u32::from_le_bytes(*cell(ledger, ledger::TRACE_END));
        simulation.catch_up(ledger, trace_end as usize);
        simulation.fuel_with(u64::from_le_bytes(*cell(ledger, ledger::FUEL)))
    })
}

/// Takes over what the code has counted, and says whether its turn is over.
pub(super) fn checkpoint(context: &mut Context<'_>, parts: u64, trace_end: u32) -> Result<bool, Stop> {
    let limit = context.data().meter.limit;
    let outcome = with_ledger(context, |simulation, ledger| {
        simulation.catch_up(ledger, trace_end as usize);
        simulation.handed_over += parts;
        empty_ledger(simulation, ledger);
        let used = simulation.fuel_with(0);
        let is_turn_over = used.0 >= simulation.turn_ends;
        if is_turn_over {
            simulation.turn_ends = used.0 + CHECKPOINT_INTERVAL;
        }
        if used > limit { Err(Stop::Time) } else { Ok(is_turn_over) }
    });
    outcome.expect("only code with a ledger has checkpoints")
}

pub(super) fn sweep(context: &mut Context<'_>, start: u32, length: u32) {
    with_ledger(context, |simulation, _| simulation.processor.sweep(start, length));
}

/// How often the run has done each kind of work. Only in a census does the code count its own part.
pub(in crate::sandbox) fn census(context: &mut Context<'_>) -> Option<Amounts> {
    with_ledger(context, |simulation, ledger| {
        let mut amounts = simulation.processor.events;
        for &work in Work::ALL {
            amounts[work] += u64::from_le_bytes(*cell(ledger, ledger::CENSUS + size_of::<u64>() * work as usize));
        }
        amounts[Work::Host] = simulation.charged;
        amounts
    })
}
