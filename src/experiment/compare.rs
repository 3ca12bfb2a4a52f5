//! Builds each program twice, and measures it by every method.

use super::comparison::{Comparison, Figures, Method, ProgramComparison, RegionComparison};
use super::load::Load;
use crate::host::interrupt::Interrupt;
use crate::host::parallel;
use crate::model::error::{During, Error, Result};
use crate::model::files::read_at_most;
use crate::model::limits::Limits;
use crate::model::stats::Summary;
use crate::native::monitor::{Monitor, Target};
use crate::native::{self, Measurement, Stream};
use crate::sandbox::{CostModel, Input, Outcome, Program, Report, RunOptions, Sandbox, Status};
use crate::toolchain::{Submission, Toolchain, WHOLE_PROGRAM};
use std::path::{Path, PathBuf};
use std::time::Duration;

const SCHEMA: u32 = 1;
/// Shorter than the usual half second, so that a program of one second gets enough samples to trim.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
const MOST_LOAD: u32 = 1024;

/// How to compare the methods. The native builds run unconfined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compare {
    /// Runs of each program, idle and again under load. The default is 5.
    pub runs: u32,
    /// Busy threads, up to 1024. The default is two for each core, and 0 leaves out the runs under load.
    pub load: u32,
    /// A file that every run gets as its standard input.
    pub stdin: Option<PathBuf>,
    /// The programs' arguments.
    pub args: Vec<String>,
    /// For the sandbox. A program that passes one there is not run natively.
    pub limits: Limits,
    /// For the sandbox.
    pub cost_model: CostModel,
    /// Ends the comparison with an error.
    pub interrupt: Interrupt,
}

impl Default for Compare {
    fn default() -> Self {
        Compare {
            runs: 5,
            load: (2 * parallel::cores().get() as u32).min(MOST_LOAD),
            stdin: None,
            args: Vec::new(),
            limits: Limits::default(),
            cost_model: CostModel::default(),
            interrupt: Interrupt::default(),
        }
    }
}

/// One run of each build.
struct Round {
    sandbox: Report,
    native: Measurement,
    sampled_ns: Option<f64>,
}

/// The outer error is the tool's, and the inner one says why this program cannot be compared.
type Attempt<T> = Result<Result<T, String>>;

impl Compare {
    /// Measures each submission in turn, and calls `on_progress` with the rounds done and their total.
    pub fn run(
        &self,
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        submissions: &[Submission],
        mut on_progress: impl FnMut(u64, u64),
    ) -> Result<Comparison> {
        if self.runs == 0 || self.load > MOST_LOAD {
            return Err(Error::Input(format!("a comparison needs a run, and at most {MOST_LOAD} threads of load")));
        }
        let mut options = RunOptions { touched: true, args: self.args.clone(), ..RunOptions::default() };
        options.limits = self.limits;
        options.cost_model = self.cost_model;
        options.stdin = self.stdin.as_ref().map_or(Ok(Input::default()), Input::from_file)?;
        let rounds_each = u64::from(self.runs) * if self.load > 0 { 2 } else { 1 };
        let mut programs = Vec::new();
        for (index, submission) in (0..).zip(submissions) {
            let mut done = index * rounds_each;
            let mut result = ProgramComparison {
                name: submission.id.clone(),
                message: None,
                outputs_agree: None,
                fuel: None,
                stalls: None,
                warnings: Vec::new(),
                methods: Vec::new(),
                regions: Vec::new(),
            };
            let scratch = toolchain.home().scratch()?;
            let measured = match self.build(toolchain, sandbox, submission, scratch.path(), &options)? {
                Ok(pair) => self.measure(&pair, &mut result, || {
                    done += 1;
                    on_progress(done, rounds_each * submissions.len() as u64);
                })?,
                Err(cause) => Err(cause),
            };
            result.message = measured.err().or(result.message);
            programs.push(result);
        }
        let runs = self.runs;
        let load = self.load;
        let cost_model = self.cost_model;
        Ok(Comparison { schema: SCHEMA, runs, load, cores: parallel::cores().get(), cost_model, programs })
    }

    fn build<'a>(
        &self,
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        submission: &Submission,
        folder: &Path,
        options: &'a RunOptions,
    ) -> Attempt<Pair<'a>> {
        let program = match toolchain.build(submission)? {
            Ok(module) => module.load(sandbox)?,
            Err(rejection) => return Ok(Err(rejection.to_string())),
        };
        let mut words = match toolchain.build_for_host(submission, folder, true)? {
            Ok(command_line) => command_line,
            Err(rejection) => return Ok(Err(format!("natively, {rejection}"))),
        };
        words.extend(self.args.iter().map(Into::into));
        let mut command = native::Command::new(&words[0], &words[1..]);
        let output = folder.join("stdout");
        command.folder = Some(folder.to_owned());
        command.interrupt = self.interrupt.clone();
        command.stdout = Stream::File(output.clone());
        if let Some(path) = &self.stdin {
            command.stdin = Stream::File(std::path::absolute(path).during("find", path)?);
        }
        Ok(Ok(Pair { program, options, command, output }))
    }

    fn measure(&self, pair: &Pair<'_>, result: &mut ProgramComparison, mut after_round: impl FnMut()) -> Attempt<()> {
        let first = pair.sandboxed()?;
        result.warnings.clone_from(&first.report.warnings);
        if let Some(message) = first.report.message {
            return Ok(Err(format!("in the sandbox, {message}")));
        }
        // This run also warms the caches. Only it has an output limit, since that puts a pipe in the way.
        let mut checked = pair.command.clone();
        checked.limits.output = Some(self.limits.output);
        let native = match finished(checked.start()?.wait()?)? {
            Ok(native) => native,
            Err(cause) => return Ok(Err(cause)),
        };
        result.message = first_difference(&read_at_most(&pair.output, self.limits.output)?, &first.stdout);
        result.outputs_agree = Some(result.message.is_none());
        result.fuel = first.report.fuel;
        result.stalls = first.report.stalls;
        let in_native = |name: &str| native.regions.iter().find(|region| region.name == name).cloned();
        let regions = first.report.regions.into_iter();
        result.regions =
            regions.map(|sandbox| RegionComparison { native: in_native(&sandbox.name), sandbox }).collect();

        let mut phases = [Vec::new(), Vec::new()];
        for (rounds, load) in phases.iter_mut().zip([0, self.load]).take(if self.load > 0 { 2 } else { 1 }) {
            let _load = Load::start(load)?;
            for _ in 0..self.runs {
                match pair.round()? {
                    Ok(round) => rounds.push(round),
                    Err(cause) => return Ok(Err(cause)),
                }
                after_round();
            }
        }
        let figures = |method| {
            let [idle, loaded] =
                phases.each_ref().map(|rounds| Summary::of(rounds.iter().filter_map(|it| it.figure(method))));
            Some(Figures::new(method, idle?, loaded))
        };
        result.methods = Method::ALL.into_iter().filter_map(figures).collect();
        Ok(Ok(()))
    }
}

/// A program in both its builds.
struct Pair<'a> {
    program: Program,
    options: &'a RunOptions,
    command: native::Command,
    output: PathBuf,
}

impl Pair<'_> {
    fn sandboxed(&self) -> Result<Outcome> {
        let outcome = self.program.run(self.options)?;
        match outcome.report.status {
            Status::InternalError => Err(Error::Host(outcome.report.message.unwrap_or_default())),
            _ => Ok(outcome),
        }
    }

    fn round(&self) -> Attempt<Round> {
        let running = self.command.start()?;
        let monitor = Monitor { target: Target::Tree(running.id()), interval: SAMPLE_INTERVAL, ..Monitor::default() };
        let (native, sampled) = monitor.run_during(running, |_| {});
        let native = match finished(native?)? {
            Ok(native) => native,
            Err(cause) => return Ok(Err(cause)),
        };
        // A system without /proc has no such figure.
        let share = sampled.ok().and_then(|report| report.summary).map(|summary| summary.core_percent.mean / 100.0);
        let sampled_ns = share.map(|share| share * native.wall_ns as f64);
        Ok(Ok(Round { sandbox: self.sandboxed()?.report, native, sampled_ns }))
    }
}

fn finished(run: Measurement) -> Attempt<Measurement> {
    match (run.status, &run.message) {
        (native::Status::Interrupted, _) => Err(Error::Interrupted),
        (_, Some(message)) => Ok(Err(format!("natively, {message}"))),
        _ => Ok(Ok(run)),
    }
}

impl Round {
    fn figure(&self, method: Method) -> Option<f64> {
        let whole = self.native.regions.iter().find(|region| region.name == WHOLE_PROGRAM);
        let figure = match method {
            Method::TickCount => self.native.tick_count_ns.unwrap_or(self.native.wall_ns),
            Method::Clock => whole?.time_ns,
            Method::ProcessTimes => self.native.cpu_ns,
            Method::ProcSampling => return self.sampled_ns,
            Method::Fuel => self.sandbox.time_ns?,
            Method::Coreleft => whole?.heap_bytes.0,
            Method::WorkingSet => self.native.peak_rss_bytes.0,
            Method::LinearHighWater => self.sandbox.memory?.linear_peak_bytes.0,
            Method::TouchedPages => self.sandbox.memory?.touched_bytes?.0,
        };
        Some(figure as f64)
    }
}

/// Line endings aside, since a Windows build writes CRLF.
fn first_difference(native: &[u8], sandbox: &[u8]) -> Option<String> {
    use bstr::ByteSlice;
    let mut native = native.lines();
    let mut sandbox = sandbox.lines();
    let mut pairs =
        (1..).map(|number| (number, native.next(), sandbox.next())).take_while(|it| it.1.or(it.2).is_some());
    let (number, native, sandbox) = pairs.find(|(_, native, sandbox)| native != sandbox)?;
    let shown = |line: Option<&[u8]>| line.map_or("nothing".into(), crate::model::text::quoted);
    Some(format!("the outputs differ at line {number}: {} natively, {} in the sandbox", shown(native), shown(sandbox)))
}
