//! One run, from instantiation to its report.

use super::cost::Amounts;
use super::ending::Ending;
use super::engine::Linked;
use super::extension::LinkedExtension;
use super::guest::meter::{self, Meter, Watchdog};
use super::guest::profiler::{self, Profiler};
use super::guest::simulation::{self, Simulation};
use super::guest::space::{self, Space};
use super::guest::{Guest, hosted};
use super::instrument::{ENTRY_EXPORTS, Gauge, Metering};
use super::options::RunOptions;
use super::profile::Profile;
use super::program::Program;
use super::report::{AppliedLimits, HostUse, Provenance, Report, Status};
use super::stop::Stop;
use super::wasi::{InputRequest, Sink, Streams, System};
use crate::host::shared::Shared;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::units::{Bytes, Fuel, nanos};
use std::io::Write;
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
    /// See [`simulation::census`].
    pub(crate) census: Option<Amounts>,
    /// When the program read its input, if that came line by line.
    pub(crate) input_requests: Vec<InputRequest>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        Outcome {
            report,
            stdout: Vec::new(),
            stderr: Vec::new(),
            files: Files::new(),
            profile: None,
            signal: None,
            filled: None,
            census: None,
            input_requests: Vec::new(),
        }
    }
}

impl Program {
    /// Runs the program, and keeps what it writes in the outcome.
    ///
    /// An error means that the run could not start. A failure of the host after that is a report with
    /// [`Status::InternalError`](crate::Status::InternalError).
    pub fn run(&self, options: &RunOptions) -> Result<Outcome> {
        Ok(Execution::start(self, options, Streams::captured(options))?.finish())
    }

    /// Like [`Program::run`], but passes standard output and standard error on as they are written.
    pub fn run_to(
        &self,
        options: &RunOptions,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Result<Outcome> {
        let stdout = Sink::Forward(Box::new(stdout));
        let stderr = Sink::Forward(Box::new(stderr));
        Ok(Execution::start(self, options, Streams { stdout, stderr, ..Streams::captured(options) })?.finish())
    }

    /// Like [`Program::run`], with standard error written into standard output.
    pub(crate) fn run_merged(&self, options: &RunOptions) -> Result<Outcome> {
        let both = Shared::<Vec<u8>>::default();
        let outcome = self.run_to(options, both.clone(), both.clone())?;
        Ok(Outcome { stdout: both.take(), ..outcome })
    }
}

pub(super) struct Execution {
    program: Program,
    linked: Arc<Linked>,
    extension: Option<Arc<LinkedExtension>>,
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
        let budget = options.budget.clone();
        if let Some(Err(objection)) = budget.as_ref().map(|budget| budget.check(Duration::ZERO)) {
            return Err(Error::Host(objection.to_string()));
        }
        let &RunOptions { cost_model, touched, profile, census, .. } = options;
        let checks_floor = program.is_interpreted();
        let metering = Metering { cost_model, touched, profile, checks_floor, census };
        let (linked, extension) = program.linked(metering, &limits)?;
        let watchdog = Watchdog { started: Instant::now(), patience: options.patience(&limits), budget };
        let guest = Guest {
            prices: options.cost_model.prices(),
            meter: Meter { limit: limits.fuel, watchdog },
            simulation: cost_model.work_prices().map(Simulation::new),
            space: Space::new(&program.0.code.shape, program.initial_memory(), limits, !checks_floor),
            system: System::new(
                &program.0.wasm,
                &program.0.attached,
                program.0.code.shape.live_bytes,
                options,
                streams,
            ),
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
        let program = program.clone();
        let cpu_before = cpu_time();
        let counts_filled = options.filled;
        Ok(Execution { program, linked, extension, store, metering, limits, provenance, cpu_before, counts_filled })
    }

    pub(super) fn finish(mut self) -> Outcome {
        let watchdog = self.store.data().meter.watchdog.clone();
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
        let started = Instant::now();
        for execution in [&mut *first, second] {
            let watchdog = &mut execution.store.data_mut().meter.watchdog;
            watchdog.started = started;
            watchdog.patience = patience;
            execution.cpu_before = None;
        }
        first.store.data().meter.watchdog.clone()
    }

    pub(super) async fn run(&mut self) -> wasmtime::Result<()> {
        let store = &mut self.store;
        store.data().space.static_data_fits()?;
        if !self.metering.has_ledger() {
            store.set_fuel(u64::MAX)?;
        }
        store.data_mut().sizing_memory = true;
        let instance = self.linked.pre.instantiate_async(&mut *store).await?;
        let extension = match &self.extension {
            Some(extension) => Some(extension.instantiate(store, instance).await?),
            None => None,
        };
        let mut export = |index| instance.get_module_export(&mut *store, index);
        let [memory, touched_map, ledger] = [&self.linked.memory, &self.linked.touched_map, &self.linked.ledger]
            .map(|index| export(index.as_ref()?)?.into_memory());
        let gauges = self.linked.gauges.iter().filter_map(|index| export(index)?.into_global()).collect();
        let guest = store.data_mut();
        guest.memory = memory;
        guest.touched_map = touched_map;
        guest.simulation.iter_mut().for_each(|simulation| simulation.ledger = ledger);
        guest.gauges = gauges;
        guest.sizing_memory = false;
        meter::start(&mut store.as_context_mut())?;
        hosted(&mut *store, space::start)?;
        let [start_function, main] = ENTRY_EXPORTS;
        let start_functions = [instance].into_iter().chain(extension).map(|instance| (instance, start_function));
        for (instance, name) in start_functions.chain([(extension.unwrap_or(instance), main)]) {
            if let Some(entry) = instance.get_func(&mut *store, name) {
                entry.typed::<(), ()>(&*store)?.call_async(&mut *store, ()).await?;
                profiler::last_tick(&mut store.as_context_mut());
            }
        }
        Ok(())
    }

    pub(super) fn conclude(mut self, result: wasmtime::Result<()>) -> Outcome {
        let mut context = self.store.as_context_mut();
        let mut fuel = Fuel(0);
        if !context.data().gauges.is_empty() {
            fuel = meter::used(&mut context);
            space::update(&mut context);
            profiler::last_tick(&mut context);
            context.data_mut().fault_address = Gauge::FaultEnd.get(&mut context).checked_sub(1);
        }
        let touched = self.metering.touched.then(|| space::touched(&context));
        let filled = self.counts_filled.then(|| space::filled(&context));
        let census = simulation::census(&mut context);
        let live_peak = space::live_peak(&mut context);
        let mut guest = self.store.into_data();
        let error = match guest.system.flush() {
            Ok(()) => result.err().unwrap_or_else(|| Stop::Exit(0).into()),
            Err(stop) => stop.into(),
        };
        let ending = Ending::of(&error, &guest, &self.program, self.metering, &self.limits, fuel);
        let mut report = Report::without_figures(ending.status, ending.message);
        let mut profile = None;
        if ending.status != Status::InternalError {
            let fuel = fuel.min(self.limits.fuel);
            let model = self.metering.cost_model;
            let (total, parts) = guest.space.figures(ending.shortfall, touched, live_peak);
            report.exit_code = ending.exit_code;
            report.fuel = Some(fuel);
            report.time_ns = Some(nanos(model.time(fuel)));
            report.stalls = guest.simulation.as_ref().map(Simulation::stalls);
            report.memory_bytes = Some(total);
            report.memory = Some(parts);
            (report.regions, report.warnings) = guest.system.regions(fuel);
            report.output_bytes = Some(guest.system.peak_output());
            profile = guest.profiler.map(|profiler| {
                profiler.finish(guest.space.used(), self.program.function_names(), |fuel| nanos(model.time(fuel)))
            });
        }
        report.limits = Some(self.limits);
        report.provenance = Some(self.provenance);
        let wall_time = guest.meter.watchdog.started.elapsed();
        guest.meter.watchdog.budget.inspect(|budget| budget.spend(wall_time));
        report.host = Some(HostUse {
            wall_ns: nanos(wall_time),
            cpu_ns: cpu_time().zip(self.cpu_before).map(|(now, before)| nanos(now.saturating_sub(before))),
        });
        self.program.0.origin.stamp(&mut report);
        let input_requests = guest.system.take_input_requests();
        let (stdout, stderr, files) = guest.system.into_remains();
        Outcome { report, stdout, stderr, files, profile, signal: ending.signal, filled, census, input_requests }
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
