//! CPU use from /proc, on this machine or on an Android device.

mod adb;
mod export;
mod local;
mod report;
mod sample;

pub use adb::attached_devices;
pub use export::{csv, svg};
pub use report::{End, MonitorReport, MonitorSummary, ThreadSummary};
pub use sample::{CoreSample, Sample, ThreadSample};

// The first release had this name.
pub use MonitorReport as Report;

use super::{Measurement, Running};
use crate::host::interrupt::Interrupt;
use crate::model::error::{Error, Result};
use crate::model::units::Span;
use sample::Snapshot;
use std::time::{Duration, Instant};

/// The kernel counts in hundredths of a second, so a shorter interval would hold nothing.
const LEAST_INTERVAL: Duration = Duration::from_millis(20);
const MOST_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);

/// What to watch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The machine and its cores alone.
    #[default]
    Machine,
    /// A process, by its id.
    Process(u32),
    /// A process of this machine, with its descendants.
    Tree(u32),
    /// The one process with this name. On Android that is an app's package name, or `package:service`.
    Name(String),
    /// The app in the foreground of a device.
    Foreground,
}

/// How to take samples.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Monitor {
    /// What to watch.
    pub target: Target,
    /// The serial number of an Android device, reached through `adb`. Without one, this machine.
    pub device: Option<String>,
    /// From 20 ms up. The default is 0.5 s.
    pub interval: Duration,
    /// How many samples to take. Without a count, it goes on until the process ends or it is interrupted.
    pub count: Option<u64>,
    /// Ends the sampling, and keeps what was taken.
    pub interrupt: Interrupt,
}

impl Default for Monitor {
    fn default() -> Self {
        let interval = Duration::from_millis(500);
        Monitor { target: Target::Machine, device: None, interval, count: None, interrupt: Interrupt::default() }
    }
}

/// Somewhere that has a /proc.
trait Source {
    /// Each process's id, with the names that it goes by.
    fn processes(&mut self) -> Result<Vec<(u32, Vec<String>)>>;
    fn foreground(&mut self) -> Result<String>;
    fn snapshot(&mut self, process: Option<u32>) -> Result<Snapshot>;
}

impl Monitor {
    /// Refuses an interval that makes no sense.
    pub fn check(&self) -> Result<()> {
        if !(LEAST_INTERVAL..=MOST_INTERVAL).contains(&self.interval) {
            return Err(Error::Input(format!("the interval must be between {} and a day", Span(LEAST_INTERVAL))));
        }
        Ok(())
    }

    /// Takes samples, and shows each to `on_sample`.
    ///
    /// An error means that sampling could not begin. Whatever ends it later is in [`MonitorReport::end`].
    pub fn run(&self, on_sample: impl FnMut(&Sample)) -> Result<MonitorReport> {
        self.check()?;
        match &self.device {
            Some(serial) => self.sample(&mut adb::Device(serial), on_sample),
            None => self.sample(&mut local::Local::new(&self.target)?, on_sample),
        }
    }

    /// Samples while a command runs. The command is ended once the count is reached, or at an interrupt.
    pub fn run_during(
        &self,
        command: Running,
        on_sample: impl FnMut(&Sample),
    ) -> (Result<Measurement>, Result<MonitorReport>) {
        let sampling_ended = Interrupt::default();
        let command_ended = Interrupt::default();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| {
                let run = command.wait_unless(|| sampling_ended.is_raised() || self.interrupt.is_raised());
                command_ended.raise();
                run
            });
            let mut report = Monitor { interrupt: command_ended.clone(), ..self.clone() }.run(on_sample);
            match &mut report {
                Ok(report) if report.end == End::Count => sampling_ended.raise(),
                Ok(report) if report.end == End::Interrupted && !self.interrupt.is_raised() => {
                    report.end = End::ProcessEnded
                }
                _ => {}
            }
            (waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), report)
        })
    }

    fn sample(&self, source: &mut impl Source, mut on_sample: impl FnMut(&Sample)) -> Result<MonitorReport> {
        let (id, name) = match &self.target {
            Target::Machine => (None, None),
            Target::Process(id) | Target::Tree(id) => (Some(*id), None),
            Target::Name(name) => (Some(find(source, name)?), Some(name.clone())),
            Target::Foreground => source.foreground().and_then(|name| Ok((Some(find(source, &name)?), Some(name))))?,
        };
        let mut before = source.snapshot(id)?;
        let started = Instant::now();
        let mut due = Instant::now();
        if let (Target::Process(id), None) = (&self.target, &before.process) {
            return Err(Error::Input(format!("there is no process {id}, or its /proc entry cannot be read")));
        }
        let name = name.or(before.process.as_ref().map(|process| process.name.clone()));
        let mut samples = Vec::new();
        let mut notes = Vec::new();
        let mut skipped = 0;
        let end = loop {
            if id.is_some() && before.process.as_ref().is_none_or(|process| process.has_ended) {
                break End::ProcessEnded;
            }
            if self.count.is_some_and(|count| samples.len() as u64 + skipped >= count) {
                break End::Count;
            }
            // After a stall, the next sample still gets at least half an interval to measure.
            due = (due + self.interval).max(Instant::now() + self.interval / 2);
            if !self.interrupt.sleep_until(due) {
                break End::Interrupted;
            }
            let after = match source.snapshot(id) {
                Ok(after) => after,
                Err(_) if self.interrupt.is_raised() => break End::Interrupted,
                Err(error) => {
                    notes.push(error.to_string());
                    break End::SourceLost;
                }
            };
            match (&before.process, &after.process) {
                (Some(old), Some(new)) if old.started != new.started => break End::IdReused,
                (Some(_), new) if new.as_ref().is_none_or(|new| new.has_ended) => break End::ProcessEnded,
                _ => {}
            }
            match Sample::between(&before, &after, started.elapsed()) {
                Some(sample) => {
                    on_sample(&sample);
                    samples.push(sample);
                }
                None => skipped += 1,
            }
            before = after;
        };
        if skipped > 0 {
            notes
                .push(format!("{skipped} of the samples were left out, because a counter stood still or stepped back"));
        }
        Ok(MonitorReport::new(self, id, name, samples, end, notes))
    }
}

fn find(source: &mut impl Source, name: &str) -> Result<u32> {
    let named = source.processes()?.into_iter().filter(|(_, names)| names.iter().any(|it| it == name));
    let ids: std::collections::BTreeSet<_> = named.map(|(id, _)| id).collect();
    match ids.into_iter().collect::<Vec<_>>()[..] {
        [id] => Ok(id),
        [] => Err(Error::Input(format!("no process is named {name:?}"))),
        ref ids => Err(Error::Input(format!("several processes are named {name:?}: choose one of {ids:?} by its id"))),
    }
}
