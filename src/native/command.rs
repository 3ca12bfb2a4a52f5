//! Starting a process, waiting for it, and judging it by its limits. The systems' parts are in `unix` and `windows`.

use super::relay::{Relay, Stream};
use super::report::{Measurement, NativeReport, Status};
use super::system;
use crate::host::interrupt::Interrupt;
use crate::model::error::{During, Error, Result};
use crate::model::files::read_at_most;
use crate::model::regions::{MAX_REGIONS, Region, overflow_warning};
use crate::model::units::{Bytes, Span, nanos};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use tempfile::TempDir;

/// Where `fuelgauge.h` writes a program's regions when it exits.
const REGIONS_VARIABLE: &str = "FUELGAUGE_REGIONS";
const REGIONS_FILE: &str = "regions";

/// What a process and its descendants may use together. Passing a limit ends them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// The default is an hour.
    pub wall_time: Duration,
    /// User and system time.
    pub cpu_time: Option<Duration>,
    /// Resident memory on Unix, where it is sampled and can be passed briefly. Committed memory on Windows.
    pub memory: Option<Bytes>,
    /// Standard output and standard error. With this limit, both are pipes.
    pub output: Option<Bytes>,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { wall_time: Duration::from_secs(60 * 60), cpu_time: None, memory: None, output: None }
    }
}

/// A command to measure. It runs with all the rights of the user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Command {
    /// Looked up in `PATH`, and started without a shell.
    pub program: OsString,
    /// Its arguments.
    pub args: Vec<OsString>,
    /// Its working folder, if that is not this process's.
    pub folder: Option<PathBuf>,
    /// Empty by default.
    pub stdin: Stream,
    /// Discarded by default.
    pub stdout: Stream,
    /// Discarded by default.
    pub stderr: Stream,
    /// What it may use.
    pub limits: Limits,
    /// Ends it early.
    pub interrupt: Interrupt,
}

/// What a system's back end is asked to run.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    program: OsString,
    args: Vec<OsString>,
    folder: Option<OsString>,
    regions: OsString,
    pub limits: Limits,
}

impl Request {
    pub(super) fn process(&self) -> std::process::Command {
        let mut process = std::process::Command::new(&self.program);
        process.args(&self.args).env(REGIONS_VARIABLE, &self.regions);
        if let Some(folder) = &self.folder {
            process.current_dir(folder);
        }
        process
    }

    pub(super) fn cannot_start(&self, reason: std::io::Error) -> Error {
        Error::Io { action: "start", path: self.program.clone().into(), reason }
    }
}

/// A process that is being measured. Dropping it ends the process and its descendants.
pub struct Running {
    tree: system::Tree,
    relay: Relay,
    scratch: TempDir,
    limits: Limits,
    interrupt: Interrupt,
}

impl Command {
    /// A command with no input, whose output is discarded.
    pub fn new(program: impl Into<OsString>, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Command {
            program: program.into(),
            args: args.into_iter().map(Into::into).collect(),
            folder: None,
            stdin: Stream::Null,
            stdout: Stream::Null,
            stderr: Stream::Null,
            limits: Limits::default(),
            interrupt: Interrupt::default(),
        }
    }

    /// Starts one run.
    pub fn start(&self) -> Result<Running> {
        let scratch = TempDir::new().during("create a folder in", std::env::temp_dir())?;
        let request = Request {
            program: self.program.clone(),
            args: self.args.clone(),
            folder: self.folder.clone().map(Into::into),
            regions: scratch.path().join(REGIONS_FILE).into(),
            limits: self.limits,
        };
        let stdin = match &self.stdin {
            Stream::File(path) => File::open(path).during("read", path)?.into(),
            Stream::Inherit => Stdio::inherit(),
            Stream::Null | Stream::Stderr => Stdio::null(),
        };
        let mut relay = Relay::new(self.limits.output);
        let streams =
            [stdin, relay.connect(&self.stdout, std::io::stdout)?, relay.connect(&self.stderr, std::io::stderr)?];
        let tree = system::Tree::start(&request, streams)?;
        Ok(Running { tree, relay, scratch, limits: self.limits, interrupt: self.interrupt.clone() })
    }

    /// Makes `warmup` runs that are not counted, then `runs` that are, and calls `after_each` as it goes.
    ///
    /// It stops at the first run that does not end well, and reports that one.
    pub fn measure(&self, warmup: u32, runs: u32, mut after_each: impl FnMut()) -> Result<NativeReport> {
        let mut measured = Vec::new();
        for round in 0..u64::from(warmup) + u64::from(runs.max(1)) {
            let run = self.start()?.wait()?;
            let went_well = run.status == Status::Ok;
            measured.extend((round >= warmup.into() || !went_well).then_some(run));
            after_each();
            if !went_well {
                break;
            }
        }
        let words = [&self.program].into_iter().chain(&self.args);
        Ok(NativeReport::new(words.map(|word| word.to_string_lossy().into_owned()).collect(), measured))
    }
}

impl Running {
    /// The id of the first process.
    pub fn id(&self) -> u32 {
        self.tree.id()
    }

    /// Waits for the first process to end, then ends whatever it left running.
    pub fn wait(self) -> Result<Measurement> {
        self.wait_unless(|| false)
    }

    pub(super) fn wait_unless(self, must_stop: impl Fn() -> bool) -> Result<Measurement> {
        let Running { tree, relay, scratch, limits, interrupt } = self;
        let mut run = tree.wait(|| must_stop() || interrupt.is_raised() || relay.has_overflowed())?;
        run.cpu_ns = run.user_ns + run.system_ns;
        run.peak_tree_bytes = run.peak_tree_bytes.max(run.peak_rss_bytes);
        let overflowed = relay.finish()?;
        if let Some((status, message)) = verdict(&run, &limits, overflowed, interrupt.is_raised()) {
            run.status = status;
            run.message = Some(message);
        }
        read_regions(&scratch.path().join(REGIONS_FILE), &mut run);
        Ok(run)
    }
}

impl std::fmt::Debug for Running {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Running").field("id", &self.id()).finish_non_exhaustive()
    }
}

/// A process may pass a limit between two samples and still exit, so the final figures are checked too.
fn verdict(run: &Measurement, limits: &Limits, overflowed: bool, interrupted: bool) -> Option<(Status, String)> {
    let over = |used: u64, limit: Duration, kind: &str| {
        let message =
            format!("time limit: used {} of {} of {kind} time", Span(Duration::from_nanos(used)), Span(limit));
        (used > nanos(limit)).then_some((Status::TimeLimit, message))
    };
    let memory = limits.memory.filter(|&limit| run.status == Status::MemoryLimit || run.peak_rss_bytes > limit);
    let failure = match (run.status, run.signal, run.exit_code) {
        (status, ..) if interrupted || status == Status::Interrupted => {
            Some((Status::Interrupted, "interrupted".to_owned()))
        }
        (_, Some(signal), _) => Some((Status::RuntimeError, format!("runtime error: ended by signal {signal}"))),
        (.., Some(0) | None) => None,
        (.., Some(code)) => Some((Status::RuntimeError, format!("runtime error: exited with code {code}"))),
    };
    let output = limits.output.filter(|_| overflowed);
    (output.map(|limit| (Status::OutputLimit, format!("output limit: wrote more than {limit}"))))
        .or(memory.map(|limit| (Status::MemoryLimit, format!("memory limit: used {} of {limit}", run.peak_tree_bytes))))
        .or(limits.cpu_time.and_then(|limit| over(run.cpu_ns, limit, "CPU")))
        .or(over(run.wall_ns, limits.wall_time, "wall"))
        .or(failure)
}

/// Each record is `CALLS NANOSECONDS HEAP NAME` and a NUL. The program wrote them, so odd ones are passed over.
fn read_regions(path: &Path, run: &mut Measurement) {
    let Ok(records) = read_at_most(path, Bytes::mib(256)) else { return };
    let parse = |record: &str| {
        let mut fields = record.splitn(4, ' ');
        let mut number = || fields.next()?.parse().ok();
        let calls = number()?;
        let time_ns = number()?;
        let heap = number()?;
        Some(Region { calls, time_ns, heap_bytes: Bytes(heap), name: fields.next()?.to_owned(), ..Region::default() })
    };
    let mut is_cut = false;
    for record in String::from_utf8_lossy(&records).split('\0') {
        is_cut |= record == "overflow";
        let Some(next) = parse(record) else { continue };
        // Go and Rust write a record for each call.
        if let Some(region) = run.regions.iter_mut().find(|region| region.name == next.name) {
            region.calls = region.calls.saturating_add(next.calls);
            region.time_ns = region.time_ns.saturating_add(next.time_ns);
            region.heap_bytes = Bytes(region.heap_bytes.0.saturating_add(next.heap_bytes.0));
        } else if run.regions.len() < MAX_REGIONS {
            run.regions.push(next);
        } else {
            is_cut = true;
        }
    }
    run.warnings.extend(is_cut.then(overflow_warning));
}
