//! One run, from instantiation to its report.

use super::ending::{Ending, Stop};
use super::engine::Linked;
use super::guest::{Guest, hosted};
use super::instrument::{ENTRY_EXPORTS, Gauge, Metering};
use super::long_double;
use super::meter::{self, Meter, Watchdog};
use super::options::RunOptions;
use super::profile::Profile;
use super::profiler::{self, Profiler};
use super::program::Program;
use super::report::{AppliedLimits, HostUse, Provenance, Report, Status};
use super::space::{self, Space};
use super::wasi::{Streams, System};
use crate::error::Result;
use crate::files::Files;
use crate::units::{Bytes, Fuel, nanos};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use wasmtime::{AsContextMut, Store};

/// A run's report, and what the program left behind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict and the figures.
    pub report: Report,
    /// Standard output, unless it was passed on.
    pub stdout: Vec<u8>,
    /// Standard error, unless it was passed on.
    pub stderr: Vec<u8>,
    /// The files in the guest's folder at the end, given or made.
    pub files: Files,
    /// If one was asked for, and the run has figures.
    pub profile: Option<Profile>,
    /// What a native process would have died of.
    pub(crate) signal: Option<u32>,
    /// See [`space::filled`].
    pub(crate) filled: Option<Bytes>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        let (stdout, stderr, files) = Default::default();
        Outcome { report, stdout, stderr, files, profile: None, signal: None, filled: None }
    }
}

pub(super) struct Execution {
    program: Program,
    linked: Arc<Linked>,
    store: Store<Guest>,
    metering: Metering,
    limits: AppliedLimits,
    provenance: Provenance,
    cpu_before: Option<Duration>,
    counts_filled: bool,
}

impl Execution {
    pub(super) fn start(program: &Program, options: &RunOptions, streams: Streams) -> Result<Self> {
        let limits = options.check()?;
        let (&RunOptions { cost_model, touched, profile, .. }, checks_floor) = (options, program.is_interpreted());
        let metering = Metering { cost_model, touched, profile, checks_floor };
        let linked = program.linked(metering, &limits)?;
        let watchdog = Watchdog { started: Instant::now(), patience: options.patience(&limits) };
        let guest = Guest {
            prices: options.cost_model.prices(),
            meter: Meter { limit: limits.fuel, watchdog },
            space: Space::new(&program.0.code.shape, limits, !checks_floor),
            system: System::new(program, options, streams),
            memory: None,
            touched_map: None,
            gauges: Vec::new(),
            sizing_memory: false,
            table_elements: 0,
            throws: 0,
            last_throw: None,
            fault_address: None,
            profiler: profile.then(Profiler::new),
        };
        let mut store = Store::new(linked.pre.module().engine(), guest);
        store.limiter(|guest| guest);
        let provenance = Provenance { module_sha256: Some(program.0.sha256.clone()), ..options.provenance() };
        let (program, cpu_before, counts_filled) = (program.clone(), cpu_time(), options.filled);
        Ok(Execution { program, linked, store, metering, limits, provenance, cpu_before, counts_filled })
    }

    pub(super) fn finish(mut self) -> Outcome {
        let watchdog = self.store.data().meter.watchdog;
        let result = {
            // The guest yields at each checkpoint and waits for nothing, so it is always ready to go on.
            let mut run = pin!(self.run());
            loop {
                if let Poll::Ready(result) = run.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    break result;
                }
                if let Err(stop) = watchdog.check() {
                    break Err(stop.into());
                }
            }
        };
        self.conclude(result)
    }

    /// Two runs that take turns have one watchdog, and no CPU time of their own.
    pub(super) fn share_thread(first: &mut Self, second: &mut Self) -> Watchdog {
        let patience = first.store.data().meter.watchdog.patience + second.store.data().meter.watchdog.patience;
        let watchdog = Watchdog { started: Instant::now(), patience };
        for execution in [first, second] {
            (execution.store.data_mut().meter.watchdog, execution.cpu_before) = (watchdog, None);
        }
        watchdog
    }

    pub(super) async fn run(&mut self) -> wasmtime::Result<()> {
        let store = &mut self.store;
        store.data().space.static_data_fits()?;
        store.set_fuel(u64::MAX)?;
        store.data_mut().sizing_memory = true;
        let instance = self.linked.pre.instantiate_async(&mut *store).await?;
        let mut export = |index| instance.get_module_export(&mut *store, index);
        let memories =
            [&self.linked.memory, &self.linked.touched_map].map(|index| export(index.as_ref()?)?.into_memory());
        let gauges = self.linked.gauges.iter().filter_map(|index| export(index)?.into_global()).collect();
        let guest = store.data_mut();
        ([guest.memory, guest.touched_map], guest.gauges, guest.sizing_memory) = (memories, gauges, false);
        meter::start(&mut store.as_context_mut())?;
        hosted(&mut *store, space::start)?;
        for name in ENTRY_EXPORTS {
            if let Some(entry) = instance.get_func(&mut *store, name) {
                entry.typed::<(), ()>(&*store)?.call_async(&mut *store, ()).await?;
                profiler::last_tick(&mut store.as_context_mut());
            }
        }
        Ok(())
    }

    pub(super) fn conclude(mut self, result: wasmtime::Result<()>) -> Outcome {
        let mut context = self.store.as_context_mut();
        let (mut fuel, mut long_double_calls) = (Fuel(0), 0);
        if !context.data().gauges.is_empty() {
            (fuel, long_double_calls) = (meter::used(&mut context), Gauge::LongDoubleCalls.get(&mut context));
            space::update(&mut context);
            profiler::last_tick(&mut context);
            context.data_mut().fault_address = Gauge::FaultEnd.get(&mut context).checked_sub(1);
        }
        let touched = self.metering.touched.then(|| space::touched(&context));
        let filled = self.counts_filled.then(|| space::filled(&context));
        let mut guest = self.store.into_data();
        let error = match guest.system.flush() {
            Ok(()) => result.err().unwrap_or_else(|| Stop::Exit(0).into()),
            Err(stop) => stop.into(),
        };
        let ending = Ending::of(&error, &guest, &self.program, self.metering, &self.limits, fuel);
        let (mut report, mut profile) = (Report::without_figures(ending.status, ending.message), None);
        if ending.status != Status::InternalError {
            let (fuel, model) = (fuel.min(self.limits.fuel), self.metering.cost_model);
            let (total, parts) = guest.space.figures(ending.shortfall, touched);
            report.exit_code = ending.exit_code;
            (report.fuel, report.time_ns) = (Some(fuel), Some(nanos(model.time(fuel))));
            (report.memory_bytes, report.memory) = (Some(total), Some(parts));
            (report.regions, report.warnings) = guest.system.regions(fuel);
            if self.program.0.origin.uses_long_double {
                report.warnings.extend(long_double::note(long_double_calls, model.time(fuel)));
            }
            report.output_bytes = Some(guest.system.peak_output());
            profile = guest.profiler.map(|profiler| {
                profiler.finish(guest.space.used(), self.program.function_names(), |fuel| nanos(model.time(fuel)))
            });
        }
        report.limits = Some(self.limits);
        report.provenance = Some(self.provenance);
        report.host = Some(HostUse {
            wall_ns: nanos(guest.meter.watchdog.started.elapsed()),
            cpu_ns: cpu_time().zip(self.cpu_before).map(|(now, before)| nanos(now.saturating_sub(before))),
        });
        self.program.0.origin.stamp(&mut report);
        let (stdout, stderr, files) = guest.system.into_remains();
        Outcome { report, stdout, stderr, files, profile, signal: ending.signal, filled }
    }
}

#[cfg(unix)]
fn cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn cpu_time() -> Option<Duration> {
    None
}
