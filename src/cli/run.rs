//! `fuelgauge run`

use super::Exit;
use super::flags::{CompileFlags, LimitFlags};
use super::output::{Destination, check_apart, check_folders, is_dash, say, say_regions};
use super::profiling::ProfileFlags;
use super::programs::{self, Loaded};
use super::progress;
use crate::experiment::Baseline;
use crate::model::amount::parse_duration;
use crate::model::units::grouped;
use crate::{Fuel, Home, Input, MemoryFaultKind, Outcome, Report, RunOptions, Sandbox, Span, Status, bundle};
use anyhow::{Context, Result};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// Run a program in the sandbox, and measure it
#[derive(clap::Args)]
pub struct Run {
    /// A source file, a folder of sources, or a .wasm or .wat module
    program: PathBuf,
    /// The program's arguments
    #[arg(last = true)]
    args: Vec<String>,
    /// Standard input; - is this command's own, even a terminal [default: a pipe or a redirected file]
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// Where the program's standard output goes
    #[arg(long, value_name = "FILE")]
    stdout: Option<PathBuf>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Give the program a copy of a file or folder, under its own name or NAME
    #[arg(long, value_name = "[NAME=]PATH")]
    file: Vec<String>,
    /// After the run, save a file that the program wrote, under its own name or at PATH
    #[arg(long, value_name = "NAME[=PATH]")]
    save: Vec<String>,
    /// Set a variable in the program's environment, which is otherwise empty
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
    /// The seed of the program's randomness
    #[arg(long, default_value_t = 0, allow_hyphen_values = true)]
    seed: u64,
    /// Also count the 4 KiB pages that the program writes
    #[arg(long)]
    touched: bool,
    /// Run a C or C++ program again, with checks for overruns, bad frees and leaks
    #[arg(long)]
    check_memory: bool,
    /// Real time after which fuelgauge gives up [default: 60s plus 100 times the time limit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    watchdog: Option<Duration>,
    /// Write the run as a bundle for `replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Fail if fuel or memory has risen since this report
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// The rise that --baseline allows, such as 1% [default: 0%]
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percentage, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    #[command(flatten)]
    profiling: ProfileFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    compile: CompileFlags,
}

impl Run {
    pub fn execute(mut self) -> Result<Exit> {
        let mut inputs = vec![self.program.as_path()];
        inputs.extend(self.stdin.as_deref().into_iter().chain(self.file.iter().map(|file| named_path(file).1)));
        inputs.extend(self.baseline.as_deref());
        check_apart(&inputs, self.stdout.as_deref().into_iter().chain(self.exports()))?;
        check_folders(self.exports())?;
        anyhow::ensure!(
            self.exports().filter(|path| is_dash(path)).count() <= 1,
            "only one format can go to standard output"
        );
        anyhow::ensure!(!self.record.as_deref().is_some_and(is_dash), "--record needs the name of a file");
        let baseline = self.baseline.as_ref().map(|path| match self.limits.cost_model {
            Some(cost_model) => Baseline::open(path, cost_model),
            None => Baseline::read(path),
        });
        let baseline = baseline.transpose()?;
        self.limits.cost_model = self.limits.cost_model.or(baseline.as_ref().map(Baseline::cost_model));
        let destination = Destination::open_if(self.report.as_deref())?;
        let outcome = self.measure().unwrap_or_else(|error| Report::internal_error(format!("{error:#}")).into());
        let written = destination.map_or(Ok(()), |destination| destination.write_json(&outcome.report));
        if outcome.report.status == Status::InternalError {
            anyhow::bail!(outcome.report.message.unwrap_or_default());
        }
        written?;
        say!("{}", summary(&outcome.report));
        say_regions(&outcome.report.regions);
        self.profiling.write(outcome.profile.as_ref())?;
        if self.record.is_some() && outcome.report.status == Status::CompileError {
            say!("warning: nothing ran, so nothing was recorded");
        }
        for wanted in &self.save {
            let (name, path) = wanted.split_once('=').unwrap_or((wanted, wanted));
            match outcome.files.get(name) {
                Some(content) => Destination::open(Path::new(path))?.write(content)?,
                None => say!("warning: the program left no file {name}"),
            }
        }
        let standing = baseline.and_then(|baseline| baseline.standing(&outcome.report, self.tolerance.unwrap_or(0.0)));
        if let Some(standing) = &standing {
            standing.warnings.iter().for_each(|warning| say!("warning: {warning}"));
            standing.changes.iter().for_each(|change| say!("baseline: {change}"));
        }
        Ok(Exit::unless(outcome.report.status != Status::Ok || standing.is_some_and(|standing| standing.has_risen)))
    }

    fn exports(&self) -> impl Iterator<Item = &Path> {
        [&self.report, &self.record].into_iter().filter_map(Option::as_deref).chain(self.profiling.paths())
    }

    fn measure(&self) -> Result<Outcome> {
        let mut options = self.options()?;
        let home = Home::from_env()?;
        let sandbox = Sandbox::new(&home)?;
        let loaded = programs::load(&self.program, &self.compile, &home, &sandbox)?;
        options.stdin = self.input()?;
        let Loaded { program, source } = match loaded {
            Ok(loaded) => loaded,
            Err(rejection) => return Ok(rejection.report(&options).into()),
        };
        let stdout = match &self.stdout {
            Some(path) if !is_dash(path) => Destination::open(path)?.into_writer()?,
            _ if self.exports().any(is_dash) => Box::new(io::stderr()),
            _ => Destination::stdout().into_writer()?,
        };
        let check = match source.as_ref().filter(|_| self.check_memory) {
            Some(source) => progress::toolchain(&home)?.memory_check(source, &sandbox)?,
            None => None,
        };
        anyhow::ensure!(check.is_some() == self.check_memory, "--check-memory is for sources in C and C++");
        let mut outcome = match &self.record {
            Some(path) => bundle::record(path, &program, source.as_ref(), &options, stdout, io::stderr())?,
            None => program.run_to(&options, stdout, io::stderr())?,
        };
        if let Some(check) = check.filter(|_| outcome.report.status != Status::InternalError) {
            check.examine(&options, &mut outcome.report)?;
        }
        Ok(outcome)
    }

    fn options(&self) -> Result<RunOptions> {
        let mut options = RunOptions::default();
        options.args.clone_from(&self.args);
        options.env = self.env.iter().cloned().collect();
        options.limits = self.limits.limits()?;
        options.touched = self.touched;
        options.profile = self.profiling.is_wanted();
        options.seed = self.seed;
        options.cost_model = self.limits.cost_model.unwrap_or_default();
        options.watchdog = self.watchdog;
        for (name, path) in self.file.iter().map(|file| named_path(file)) {
            options.files.insert_path(name, path).context("--file")?;
        }
        Ok(options)
    }

    fn input(&self) -> Result<Input> {
        match &self.stdin {
            Some(path) if !is_dash(path) => Ok(Input::from_file(path)?),
            None if io::stdin().is_terminal() => Ok(Input::default()),
            _ => read_standard_input(),
        }
    }
}

/// Says what it is waiting for, since a pipe that is never closed looks like a hang.
pub fn read_standard_input() -> Result<Input> {
    let (_reading, finished) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        if finished.recv_timeout(Duration::from_secs(5)) == Err(mpsc::RecvTimeoutError::Timeout) {
            say!("waiting for the end of standard input");
        }
    });
    Ok(Input::from_reader(io::stdin().lock())?)
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().strip_suffix('%').or((text == "0").then_some(text));
    let percent = number.and_then(|number| number.trim().parse::<f64>().ok()).filter(|it| it.is_finite() && *it >= 0.0);
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage with its sign, such as 1% or 0.5%")
}

fn named_path(text: &str) -> (&str, &Path) {
    match text.split_once('=') {
        Some((name, path)) if !Path::new(text).exists() => (name, Path::new(path)),
        _ => (Path::new(text).file_name().and_then(|name| name.to_str()).unwrap_or("."), Path::new(text)),
    }
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

pub fn summary(report: &Report) -> String {
    let mut lines: Vec<_> = report.warnings.iter().map(|warning| format!("warning: {warning}")).collect();
    lines.push(report.message.clone().unwrap_or_else(|| "ok".into()));
    let leaks = report.memory_faults.iter().filter(|fault| fault.kind == MemoryFaultKind::Leak);
    lines.extend(leaks.map(|leak| format!("memory leak: {}", leak.message)));
    if let (Some(total), Some(memory)) = (report.memory_bytes, report.memory) {
        let fuel = report.fuel.unwrap_or(Fuel(0));
        let time = Duration::from_nanos(report.time_ns.unwrap_or(0));
        let heap = memory.heap_bytes;
        let fixed = memory.static_bytes;
        let stack = memory.stack_bytes;
        lines.push(format!("  fuel    {fuel}"));
        lines.push(format!("  time    {} (virtual)", Span(time)));
        if let Some(stalls) = report.stalls {
            let share = |part: Fuel| format!("{:.0}%", (100.0 * part.0 as f64 / fuel.0.max(1) as f64).min(100.0));
            let misses = format!("{} cache misses ({})", grouped(stalls.cache_misses), share(stalls.cache_fuel));
            let wrong =
                format!("{} mispredictions ({})", grouped(stalls.mispredictions), share(stalls.misprediction_fuel));
            lines.push(format!("  stalls  {misses}, {wrong}"));
        }
        lines.push(format!("  memory  {total} (heap {heap}, static {fixed}, stack {stack})"));
        lines.extend(memory.touched_bytes.map(|touched| format!("  touched {touched}")));
    }
    // A bundle's warnings and file names are a stranger's text.
    lines.join("\n").replace(|letter: char| letter.is_control() && letter != '\n', "?")
}
