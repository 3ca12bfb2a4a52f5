//! Measures a folder of programs natively and in the sandbox.

use super::{Calibration, MODEL, Sample};
use crate::host::interrupt::Interrupt;
use crate::model::error::{During, Error, Result};
use crate::model::files::is_clutter;
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::{Bytes, Span};
use crate::native::{self, Stream};
use crate::sandbox::{CostModel, Input, Outcome, Program, Report, RunOptions, Sandbox, Status};
use crate::toolchain::{Language, Module, Submission, Toolchain};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// A shorter run is mostly the start of a process.
const LEAST_NATIVE_TIME: Duration = Duration::from_millis(10);
const TIME_LIMIT: Duration = Duration::from_secs(120);
const MEMORY_LIMIT: Bytes = Bytes::gib(2);
/// Whatever else the machine does can only add time, so the least of several runs is taken. A shared machine is slow
/// for minutes on end, so the runs of one program lie a whole round of the folder apart.
const FURTHER_ROUNDS: usize = 7;
/// The first rounds time the sandbox too.
const FURTHER_SANDBOX_ROUNDS: usize = 2;

/// The outer error is the tool's, and the inner one says why this program is left out.
type Attempt<T> = Result<Result<T, String>>;

impl Calibration {
    /// Measures each source below `folder` on the `.in` file beside it that takes it longest, or on no input.
    ///
    /// A source's own folder is its problem. The native builds run unconfined. `on_progress` gets the steps done
    /// and their total, and `on_left_out` each source that cannot be measured, with the reason.
    pub fn measure(
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        folder: &Path,
        interrupt: &Interrupt,
        mut on_progress: impl FnMut(usize, usize),
        mut on_left_out: impl FnMut(&Path, &str),
    ) -> Result<Self> {
        let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(&name_of(entry.path()))) {
            let entry = entry.during("read", folder)?;
            files.extend(entry.file_type().is_file().then(|| entry.into_path()));
        }
        let sources: Vec<_> = files.iter().filter(|path| Language::of_file(&name_of(path), b"").is_some()).collect();
        if sources.is_empty() {
            return Err(Error::Input(format!("{} holds no sources", folder.display())));
        }
        let mut measured = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            let is_input = |path: &&PathBuf| path.parent() == source.parent() && name_of(path).ends_with(".in");
            match Measured::new(toolchain, sandbox, source, files.iter().filter(is_input), interrupt)? {
                Ok(program) => measured.push(program),
                Err(reason) => on_left_out(source, &reason),
            }
            on_progress(index + 1, sources.len() * (1 + FURTHER_ROUNDS));
        }
        for round in 1..=FURTHER_ROUNDS {
            for (index, program) in measured.iter_mut().enumerate() {
                program.time_natively()?;
                if round <= FURTHER_SANDBOX_ROUNDS {
                    program.time_in(sandbox)?;
                }
                on_progress(round * sources.len() + index + 1, sources.len() * (1 + FURTHER_ROUNDS));
            }
        }
        Ok(Calibration { samples: measured.into_iter().map(|program| program.sample).collect() })
    }
}

/// A program in both its builds, with its least times so far.
struct Measured {
    sample: Sample,
    module: Module,
    input: Option<PathBuf>,
    command: native::Command,
    _native_build: TempDir,
}

impl Measured {
    fn new<'a>(
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        source: &Path,
        inputs: impl Iterator<Item = &'a PathBuf>,
        interrupt: &Interrupt,
    ) -> Attempt<Self> {
        let submission = Submission::from_path(source, None)?;
        let scratch = toolchain.home().scratch()?;
        let module = match toolchain.build(&submission) {
            Ok(Ok(module)) => module,
            Ok(Err(_)) => return Ok(Err("it does not compile".into())),
            // One source that is too much for the compiler must not cost the measurements of all the others.
            Err(Error::Host(cause)) => return Ok(Err(cause)),
            Err(error) => return Err(error),
        };
        let Ok(words) = toolchain.build_for_host(&submission, scratch.path(), false)? else {
            return Ok(Err("it does not compile natively".into()));
        };
        let mut command = native::Command::new(&words[0], &words[1..]);
        command.folder = Some(scratch.path().to_owned());
        command.stdout = Stream::File(scratch.path().join("stdout"));
        command.limits.wall_time = TIME_LIMIT;
        command.interrupt = interrupt.clone();
        let (native_ns, input) = match slowest_input(&command, inputs)? {
            Ok(slowest) => slowest,
            Err(cause) => return Ok(Err(cause)),
        };
        if Duration::from_nanos(native_ns) < LEAST_NATIVE_TIME {
            return Ok(Err(format!("it takes under {} natively", Span(LEAST_NATIVE_TIME))));
        }
        command.stdin = input.clone().map_or(command.stdin, Stream::File);

        let counted = run(&module.clone().load(sandbox)?, &RunOptions { census: true, ..options(input.as_deref())? })?;
        let (None, Some(work)) = (&counted.report.message, counted.census) else {
            return Ok(Err(format!("in the sandbox, {}", counted.report.message.unwrap_or_default())));
        };
        let source = std::path::absolute(source).during("find", source)?;
        let sample = Sample {
            processor: "this one".into(),
            problem: source.parent().map(name_of).unwrap_or_default(),
            program: name_of(&source),
            input: input.as_deref().map(name_of).unwrap_or_default(),
            language: submission.language,
            native_ns,
            v1_real_ns: u64::MAX,
            v2_real_ns: u64::MAX,
            v1_fuel: 0,
            work,
        };
        Ok(Ok(Measured { sample, module, input, command, _native_build: scratch }))
    }

    fn time_natively(&mut self) -> Result<()> {
        // A program that ended well once is not left out for a fault that comes and goes.
        if let Ok(native_ns) = native_time(&self.command)? {
            self.sample.native_ns = self.sample.native_ns.min(native_ns);
        }
        Ok(())
    }

    /// The program is loaded anew each time, since hundreds of loaded ones would hold too many files open.
    fn time_in(&mut self, sandbox: &Sandbox) -> Result<()> {
        let program = self.module.clone().load(sandbox)?;
        let options = options(self.input.as_deref())?;
        let [v1, v2] =
            [CostModel::V1, MODEL].map(|cost_model| run(&program, &RunOptions { cost_model, ..options.clone() }));
        let v1 = v1?.report;
        let real_ns = |report: &Report| report.host.map_or(u64::MAX, |host| host.cpu_ns.unwrap_or(host.wall_ns));
        self.sample.v1_fuel = v1.fuel.unwrap_or_default().0;
        self.sample.v1_real_ns = self.sample.v1_real_ns.min(real_ns(&v1));
        self.sample.v2_real_ns = self.sample.v2_real_ns.min(real_ns(&v2?.report));
        Ok(())
    }
}

fn slowest_input<'a>(
    command: &native::Command,
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Attempt<(u64, Option<PathBuf>)> {
    let absolute = |input| std::path::absolute(input).during("find", input).map(Some);
    let mut inputs = inputs.map(absolute).collect::<Result<Vec<_>>>()?;
    if inputs.is_empty() {
        inputs.push(None);
    }
    let mut slowest = (0, None);
    for input in inputs {
        let mut command = command.clone();
        command.stdin = input.clone().map_or(command.stdin, Stream::File);
        match native_time(&command)? {
            Ok(native_ns) => slowest = slowest.max((native_ns, input)),
            Err(cause) => return Ok(Err(cause)),
        }
    }
    Ok(Ok(slowest))
}

fn native_time(command: &native::Command) -> Attempt<u64> {
    let run = command.start()?.wait()?;
    match (run.status, run.message) {
        (native::Status::Interrupted, _) => Err(Error::Interrupted),
        (_, Some(message)) => Ok(Err(format!("natively, {message}"))),
        // A virtual machine's compiler works on another core, and the program does not wait for it.
        _ => Ok(Ok(run.cpu_ns.min(run.wall_ns))),
    }
}

fn options(input: Option<&Path>) -> Result<RunOptions> {
    let stdin = input.map_or(Ok(Input::default()), Input::from_file)?;
    let limits = Limits { time: TimeLimit::Time(TIME_LIMIT), memory: MEMORY_LIMIT, ..Limits::default() };
    Ok(RunOptions { stdin, limits, cost_model: MODEL, ..RunOptions::default() })
}

fn run(program: &Program, options: &RunOptions) -> Result<Outcome> {
    let outcome = program.run(options)?;
    match outcome.report.status {
        Status::InternalError => Err(Error::Host(outcome.report.message.unwrap_or_default())),
        _ => Ok(outcome),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
