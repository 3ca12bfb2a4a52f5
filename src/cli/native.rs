//! `fuelgauge native`

use super::output::{Destination, check_apart, is_dash, say, say_regions};
use super::{Exit, on_ctrl_c, progress};
use crate::model::amount::parse_duration;
use crate::native::{Command, Limits, NativeReport, Status, Stream};
use crate::{Bytes, Span, Summary};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

/// Measure a host process and its descendants. This is a measurer, not a sandbox
#[derive(clap::Args)]
pub struct Native {
    /// The command, which runs without a shell and with all your rights
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    /// Measure this many runs; with more than one, their standard output is discarded
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Make this many runs first, and do not count them
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u32,
    /// Standard input [default: a pipe or a redirected file]
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// Where the command's standard output goes
    #[arg(long, value_name = "FILE")]
    stdout: Option<PathBuf>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Wall time of each run [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true, help_heading = "Limits")]
    time_limit: Option<Duration>,
    /// User and system time of all the processes together
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true, help_heading = "Limits")]
    cpu_limit: Option<Duration>,
    /// Memory of all the processes together
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true, help_heading = "Limits")]
    memory_limit: Option<Bytes>,
    /// Standard output and standard error together
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true, help_heading = "Limits")]
    output_limit: Option<Bytes>,
}

impl Native {
    pub fn execute(self) -> Result<Exit> {
        let inputs: Vec<_> = self.stdin.as_deref().into_iter().chain(self.command.iter().map(Path::new)).collect();
        check_apart(&inputs, [&self.stdout, &self.report].into_iter().flatten().map(PathBuf::as_path))?;
        let destination = Destination::open_if(self.report.as_deref())?;
        let rounds = u64::from(self.warmup) + u64::from(self.runs);
        let mut command = Command::new(&self.command[0], &self.command[1..]);
        let (stdin, _copy) = input(self.stdin.as_deref(), rounds > 1)?;
        command.stdin = stdin;
        command.stderr = Stream::Inherit;
        command.limits = self.limits()?;
        command.stdout = match &self.stdout {
            Some(path) if !is_dash(path) => Stream::File(path.clone()),
            None if rounds > 1 => Stream::Null,
            _ if self.report.as_deref().is_some_and(is_dash) => Stream::Stderr,
            _ => Stream::Inherit,
        };
        command.interrupt = on_ctrl_c()?;
        let bar = (rounds > 1).then(|| progress::bar("measuring", rounds));
        let report = command.measure(self.warmup, self.runs, || bar.iter().for_each(|bar| bar.inc(1)))?;
        drop(bar);
        destination.map_or(Ok(()), |destination| destination.write_json(&report))?;
        show(&report);
        Ok(match report.overall.status {
            Status::Ok => Exit::Success,
            Status::Interrupted => Exit::Interrupted,
            _ => Exit::ProgramFailed,
        })
    }

    fn limits(&self) -> Result<Limits> {
        let too_small = self.memory_limit.filter(|&limit| limit < Bytes::kib(64));
        anyhow::ensure!(
            too_small.is_none(),
            "no process fits that memory limit: write the size with its unit, as in 256MiB"
        );
        let mut limits = Limits::default();
        limits.wall_time = self.time_limit.unwrap_or(limits.wall_time);
        limits.cpu_time = self.cpu_limit;
        limits.memory = self.memory_limit;
        limits.output = self.output_limit;
        Ok(limits)
    }
}

/// A command's standard input. If it is `needed_again`, a pipe is copied to a file, which lasts as long as it is held.
pub fn input(given: Option<&Path>, needed_again: bool) -> Result<(Stream, Option<NamedTempFile>)> {
    match given {
        Some(path) if !is_dash(path) => return Ok((Stream::File(path.to_owned()), None)),
        None if io::stdin().is_terminal() => return Ok((Stream::Null, None)),
        // The command is not in the terminal's foreground, so it could not read one.
        _ if !needed_again && !io::stdin().is_terminal() => return Ok((Stream::Inherit, None)),
        _ => {}
    }
    let mut copy = NamedTempFile::new().context("cannot keep a copy of standard input")?;
    super::run::read_standard_input()?.write_to(&mut copy).context("cannot keep a copy of standard input")?;
    Ok((Stream::File(copy.path().to_owned()), Some(copy)))
}

fn show(report: &NativeReport) {
    let run = &report.overall;
    let time = |nanos: f64| Span(Duration::from_nanos(nanos as u64)).to_string();
    let size = |bytes: f64| Bytes(bytes as u64).to_string();
    let row = |title: &str, single: u64, summary: Option<Summary>, show: &dyn Fn(f64) -> String| match summary {
        Some(Summary { mean, stddev, min, max, .. }) => {
            let [mean, stddev, min, max] = [mean, stddev.unwrap_or(0.0), min, max].map(show);
            say!("  {title:<9} {mean:>10} ± {stddev:<10} from {min} to {max}");
        }
        None => say!("  {title:<9} {}", show(single as f64)),
    };
    run.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    say!("{} (measured on the host, not sandboxed)", run.message.as_deref().unwrap_or("ok"));
    row("wall", run.wall_ns, report.summary.map(|it| it.wall_ns), &time);
    row("user", run.user_ns, report.summary.map(|it| it.user_ns), &time);
    row("system", run.system_ns, report.summary.map(|it| it.system_ns), &time);
    row("peak RSS", run.peak_rss_bytes.0, report.summary.map(|it| it.peak_rss_bytes), &size);
    say_regions(&run.regions);
}
