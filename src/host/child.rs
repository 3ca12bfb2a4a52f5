//! Runs a tool in a child process, under limits on the host's time and memory.

use crate::model::error::{During, Error, Result};
use crate::model::units::{Bytes, Span};
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// How much of a child's standard error is kept.
const KEPT_MESSAGES: Bytes = Bytes::kib(64);
const MAX_MESSAGES: Bytes = Bytes::mib(128);
/// The wall clock is for a child that hangs without computing. It is generous so that load does not trip it.
const WALL_TIME_PER_CPU_TIME: u32 = 10;
/// A child that has closed its outputs is nearly always about to exit.
const FIRST_POLL_INTERVAL: Duration = Duration::from_micros(50);
const LAST_POLL_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub cpu_time: Duration,
    pub memory: Bytes,
    pub file_size: Bytes,
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of CPU time, {} of memory, {} of output", Span(self.cpu_time), self.memory, self.file_size)
    }
}

pub(crate) struct Ended {
    pub status: ExitStatus,
    /// The start of its messages.
    pub messages: String,
}

/// Which of a child's outputs are its messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Captured {
    StandardError,
    Both,
}

pub(crate) fn run(command: &mut Command, bounds: Bounds, captured: Captured) -> Result<Ended> {
    #[cfg(unix)]
    impose(command, bounds);
    run_within(command, bounds.cpu_time * WALL_TIME_PER_CPU_TIME, captured)
}

/// With a limit on wall time alone.
///
/// Messages come through a pipe. A file could be on a full disk, and clang fails if it cannot write a warning.
pub(crate) fn run_within(command: &mut Command, patience: Duration, captured: Captured) -> Result<Ended> {
    let program = command.get_program().to_owned();
    let (reader, writer) = io::pipe().during("start", &program)?;
    if captured == Captured::Both {
        command.stdout(writer.try_clone().during("start", &program)?);
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read_start(reader))).during("start", &program)?;
    let child = command.stderr(writer).spawn();
    // The pipe reaches its end only once the command has let go of it too.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = child.during("start", &program)?;
    let deadline = Instant::now() + patience;
    let messages = receiver.recv_timeout(patience).unwrap_or(Ok(Vec::new()));
    let mut interval = FIRST_POLL_INTERVAL;
    let status = loop {
        if let Some(status) = child.try_wait().during("wait for", &program)? {
            break status;
        }
        if messages.is_err() || Instant::now() > deadline {
            child.kill().during("stop", &program)?;
        }
        std::thread::sleep(interval);
        interval = LAST_POLL_INTERVAL.min(2 * interval);
    };
    let messages = messages.during("read the messages of", &program)?;
    Ok(Ended { status, messages: String::from_utf8_lossy(&messages).into_owned() })
}

/// Reads to the end, so that the child is never held up, and keeps the start.
fn read_start(mut messages: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    (&mut messages).take(KEPT_MESSAGES.0).read_to_end(&mut start)?;
    match io::copy(&mut messages.take(MAX_MESSAGES.0), &mut io::sink())? {
        rest if rest < MAX_MESSAGES.0 => Ok(start),
        _ => Err(io::Error::other(format!("they are past the limit of {MAX_MESSAGES}"))),
    }
}

/// For a helper that is a second copy of this program.
pub(crate) fn own_executable() -> Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") {
        // This still works after an upgrade has replaced the file.
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe().during("find", "the running executable")
}

pub(crate) fn temporary_file() -> Result<std::fs::File, Error> {
    tempfile::tempfile().during("create a file in", std::env::temp_dir())
}

#[cfg(unix)]
fn impose(command: &mut Command, bounds: Bounds) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use std::os::unix::process::CommandExt;

    let limits = [
        (Resource::Core, 0),
        (Resource::Cpu, bounds.cpu_time.as_secs()),
        (Resource::Fsize, bounds.file_size.0),
        // Other systems refuse this limit, or apply it to `brk` alone.
        #[cfg(target_os = "linux")]
        (Resource::Data, bounds.memory.0),
    ];
    let apply = move || {
        for (resource, wanted) in limits {
            let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        Ok(())
    };
    // SAFETY: the closure makes system calls only. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(apply) };
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const SMALL: Bounds = Bounds { cpu_time: Duration::from_secs(1), memory: Bytes::mib(64), file_size: Bytes::mib(1) };

    #[test]
    fn an_endless_child_is_stopped() {
        let ended = run(Command::new("sh").args(["-c", "while :; do :; done"]), SMALL, Captured::Both).unwrap();
        assert_eq!(ended.status.code(), None);
    }

    #[test]
    fn long_messages_are_cut_and_a_flood_is_stopped() {
        let run_script = |script| run(Command::new("sh").args(["-c", script]), SMALL, Captured::Both);
        assert_eq!(run_script("yes | head -c 1000000").unwrap().messages.len() as u64, KEPT_MESSAGES.0);
        let flood = run_script("exec cat /dev/zero").map(drop).unwrap_err();
        assert!(flood.to_string().ends_with("past the limit of 128 MiB"), "{flood}");
    }
}
