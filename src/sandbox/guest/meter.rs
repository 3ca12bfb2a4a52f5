//! Virtual time: the fuel that wasmtime or the code itself has counted, and what the host adds to it.

use super::{Context, simulation};
use crate::model::units::{Fuel, Span};
use crate::sandbox::budget::Budget;
use crate::sandbox::cost::{CHECKPOINT_INTERVAL, PARTS_PER_FUEL};
use crate::sandbox::instrument::Gauge;
use crate::sandbox::stop::Stop;
use std::time::{Duration, Instant};

pub(in crate::sandbox) struct Meter {
    pub limit: Fuel,
    pub watchdog: Watchdog,
}

impl Meter {
    /// wasmtime's count stops at zero, so a run that is given just its limit could pass it unseen.
    fn granted(&self) -> u64 {
        self.limit.0 + 1
    }
}

#[derive(Clone)]
pub(in crate::sandbox) struct Watchdog {
    pub started: Instant,
    pub patience: Duration,
    pub budget: Option<Budget>,
}

impl Watchdog {
    pub(in crate::sandbox) fn check(&self) -> Result<(), Stop> {
        let elapsed = self.started.elapsed();
        if elapsed > self.patience {
            return Err(Stop::Host(format!("the watchdog ended the run after {} of real time", Span(self.patience))));
        }
        let allowed = self.budget.as_ref().map_or(Ok(()), |budget| budget.check(elapsed));
        allowed.map_err(|objection| Stop::Host(objection.to_string()))
    }
}

/// Comes after instantiation, whose fuel depends on whether the host can map data.
pub(in crate::sandbox) fn start(context: &mut Context<'_>) -> wasmtime::Result<()> {
    if simulation::start(context).is_some() {
        return Ok(());
    }
    context.fuel_async_yield_interval(Some(CHECKPOINT_INTERVAL))?;
    context.set_fuel(context.data().meter.granted())
}

/// The fuel used so far. It is above the limit once the limit has been passed.
pub(in crate::sandbox) fn used(context: &mut Context<'_>) -> Fuel {
    let debt = Gauge::Debt.get(context);
    used_with(context, debt)
}

pub(in crate::sandbox) fn used_with(context: &mut Context<'_>, debt: u64) -> Fuel {
    let counted = simulation::used(context)
        .unwrap_or_else(|| Fuel(context.data().meter.granted() - context.get_fuel().expect("fuel is on")));
    Fuel(counted.0.saturating_add(debt / PARTS_PER_FUEL))
}

/// The fuel used so far, if the guest may go on.
pub(in crate::sandbox) fn check(context: &mut Context<'_>) -> Result<Fuel, Stop> {
    let used = used(context);
    if used > context.data().meter.limit { Err(Stop::Time) } else { Ok(used) }
}

/// Takes `price`, and the debt, from the guest's fuel.
pub(in crate::sandbox) fn charge(context: &mut Context<'_>, price: u64) -> Result<(), Stop> {
    let debt = Gauge::Debt.get(context);
    if debt >= PARTS_PER_FUEL {
        Gauge::Debt.set(context, debt % PARTS_PER_FUEL);
    }
    let price = price.saturating_add(debt / PARTS_PER_FUEL);
    match &mut context.data_mut().simulation {
        Some(simulation) => simulation.charged = simulation.charged.saturating_add(price),
        None => {
            let left = context.get_fuel().expect("fuel is on").saturating_sub(price);
            context.set_fuel(left).expect("fuel is on");
        }
    }
    if used_with(context, 0) > context.data().meter.limit {
        return Err(Stop::Time);
    }
    // Setting the fuel puts off the next yield, so a guest that keeps calling the host never reaches one.
    context.data().meter.watchdog.check()
}
