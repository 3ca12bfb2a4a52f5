//! `fuelgauge monitor`

use super::output::{Exports, json, say};
use super::{Exit, on_ctrl_c, progress};
use crate::model::amount::parse_duration;
use crate::native::monitor::{self, End, MonitorReport, Sample, Target};
use crate::native::{Command, Status, Stream};
use anyhow::{Result, bail};
use indicatif::{MultiProgress, ProgressBar};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// Sample the CPU use of a machine or a process, here or on an Android device
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["pid", "name", "package", "command"]))]
pub struct Monitor {
    /// A command to start and watch, with its descendants; it ends when the sampling does
    #[arg(last = true, conflicts_with = "device")]
    command: Vec<OsString>,
    /// A process, by its id [default: the machine alone, or a device's app in the foreground]
    #[arg(long)]
    pid: Option<u32>,
    /// A process, by its name
    #[arg(long)]
    name: Option<String>,
    /// An Android app, by its package name
    #[arg(long)]
    package: Option<String>,
    /// An Android device's serial number, or all; it may be given several times
    #[arg(long, value_name = "SERIAL")]
    device: Vec<String>,
    /// The time between samples, such as 200ms; a plain number is seconds
    #[arg(long, value_name = "TIME", default_value = "0.5s", value_parser = interval, allow_hyphen_values = true)]
    interval: Duration,
    /// How many samples to take [default: until the process ends, or Ctrl-C]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the samples as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw a timeline
    #[arg(long, visible_alias = "svg", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

/// The first device's report, so that the keys are the same for one and for several.
#[derive(serde::Serialize)]
struct Reports<'a> {
    #[serde(flatten)]
    first: &'a MonitorReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices: Option<&'a [MonitorReport]>,
}

impl Monitor {
    pub fn execute(self) -> Result<Exit> {
        let exports = Exports::open(&self.command, [&self.report, &self.csv, &self.plot])?;
        let devices = self.devices()?;
        let interrupt = on_ctrl_c()?;
        let mut plan = monitor::Monitor { interval: self.interval, count: self.count, interrupt, ..Default::default() };
        plan.check()?;
        plan.target = match (self.pid, self.name.clone().or(self.package.clone())) {
            (Some(id), _) => Target::Process(id),
            (_, Some(name)) => Target::Name(name),
            _ if devices.is_empty() => Target::Machine,
            _ => Target::Foreground,
        };
        let (results, mut exit) = match self.command.split_first() {
            Some((program, args)) => self.watch_command(plan, Command::new(program, args), exports.takes_stdout())?,
            None => (self.watch_all(&plan, devices), Exit::Success),
        };
        let mut reports = Vec::new();
        let mut failures = Vec::new();
        results
            .into_iter()
            .for_each(|result| result.map_or_else(|error| failures.push(error.to_string()), |it| reports.push(it)));
        if let Some(first) = reports.first() {
            let all = Reports { first, devices: first.device.is_some().then_some(&reports) };
            let summaries: Vec<_> = reports.iter().map(MonitorReport::to_string).collect();
            exports.write(
                &summaries.join("\n"),
                [&|| json(&all), &|| monitor::csv(&reports), &|| monitor::svg(&reports)],
            )?;
        }
        failures.iter().for_each(|failure| say!("error: {failure}"));
        if !failures.is_empty() || reports.iter().any(|report| report.end == End::SourceLost) {
            exit = Exit::ToolFailed;
        }
        Ok(exit)
    }

    fn devices(&self) -> Result<Vec<String>> {
        let wants_all = self.device.iter().any(|device| device == "all");
        if !wants_all && (!self.device.is_empty() || self.package.is_none()) {
            return Ok(self.device.clone());
        }
        match monitor::attached_devices()? {
            attached if attached.is_empty() => bail!("no device is attached: see `adb devices`"),
            attached if attached.len() > 1 && !wants_all => bail!("choose with --device: all, {}", attached.join(", ")),
            attached => Ok(attached),
        }
    }

    fn watch_all(&self, plan: &monitor::Monitor, devices: Vec<String>) -> Vec<crate::Result<MonitorReport>> {
        let places = if devices.is_empty() { vec![None] } else { devices.into_iter().map(Some).collect() };
        let display = MultiProgress::new();
        std::thread::scope(|scope| {
            let watch = |device| {
                let mut plan = plan.clone();
                let bar = display.add(self.bar());
                plan.device = device;
                scope.spawn(move || plan.run(|sample| show(&bar, plan.device.as_deref(), sample)))
            };
            let watchers: Vec<_> = places.into_iter().map(watch).collect();
            watchers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        })
    }

    fn watch_command(
        &self,
        mut plan: monitor::Monitor,
        mut command: Command,
        stdout_is_taken: bool,
    ) -> Result<(Vec<crate::Result<MonitorReport>>, Exit)> {
        command.stdout = if stdout_is_taken { Stream::Stderr } else { Stream::Inherit };
        command.stdin = super::native::input(None, false)?.0;
        command.stderr = Stream::Inherit;
        command.limits.wall_time = Duration::MAX;
        let running = command.start()?;
        let bar = self.bar();
        plan.target = Target::Tree(running.id());
        let (run, report) = plan.run_during(running, |sample| show(&bar, None, sample));
        drop(bar);
        let run = run?;
        let has_failed = !matches!(run.status, Status::Ok | Status::Interrupted);
        run.message.iter().filter(|_| has_failed).for_each(|message| say!("{message}"));
        Ok((vec![report], Exit::unless(has_failed)))
    }

    fn bar(&self) -> ProgressBar {
        progress::bar("sampling", self.count.unwrap_or(0))
    }
}

fn show(bar: &ProgressBar, device: Option<&str>, sample: &Sample) {
    let device = device.map(|device| format!("{device}: ")).unwrap_or_default();
    let memory = sample.rss_bytes.map(|rss| format!(", {rss}")).unwrap_or_default();
    let Sample { cpu_percent, core_percent, machine_percent, .. } = sample;
    bar.set_message(format!(
        "{device}CPU {cpu_percent:5.1}% ({core_percent:3.0}% of a core), machine {machine_percent:3.0}%{memory}"
    ));
    bar.inc(1);
}

/// `top`, `pidstat` and `vmstat` all take plain seconds here.
fn interval(text: &str) -> Result<Duration, String> {
    parse_duration(text).or_else(|error| parse_duration(&format!("{text}s")).map_err(|_| error))
}
