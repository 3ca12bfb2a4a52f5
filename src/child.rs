//! Runs a tool in a child process, under limits on the host's time and memory.

use crate::error::{During, Error, Result};
use crate::units::{Bytes, Span};
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// How much of a child's standard error is kept.
const KEPT_MESSAGES: Bytes = Bytes::kib(64);
/// The wall clock is for a child that hangs without computing. It is generous so that load does not trip it.
const WALL_TIME_PER_CPU_TIME: u32 = 10;
const POLL_INTERVAL: Duration = Duration::from_millis(2);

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
    /// The start of what was heard.
    pub messages: String,
}

/// Which of a child's outputs are its messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heard {
    StandardError,
    Both,
}

pub(crate) fn run(command: &mut Command, bounds: Bounds, heard: Heard) -> Result<Ended> {
    #[cfg(unix)]
    impose(command, bounds);
    run_within(command, bounds.cpu_time * WALL_TIME_PER_CPU_TIME, heard)
}

/// With a limit on wall time alone.
pub(crate) fn run_within(command: &mut Command, patience: Duration, heard: Heard) -> Result<Ended> {
    let program = command.get_program().to_owned();
    let mut log = temporary_file()?;
    command.stderr(log.try_clone().during("start", &program)?);
    if heard == Heard::Both {
        command.stdout(log.try_clone().during("start", &program)?);
    }
    let mut child = command.spawn().during("start", &program)?;
    let deadline = Instant::now() + patience;
    let status = loop {
        if let Some(status) = child.try_wait().during("wait for", &program)? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill().during("stop", &program)?;
        }
        std::thread::sleep(POLL_INTERVAL);
    };
    let mut messages = Vec::new();
    log.rewind()
        .and_then(|()| log.take(KEPT_MESSAGES.0).read_to_end(&mut messages))
        .during("read the messages of", &program)?;
    Ok(Ended { status, messages: String::from_utf8_lossy(&messages).into_owned() })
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
        let ended = run(Command::new("sh").args(["-c", "while :; do :; done"]), SMALL, Heard::Both).unwrap();
        assert_eq!(ended.status.code(), None);
    }

    #[test]
    fn a_flood_of_messages_is_stopped_and_cut() {
        let ended = run(Command::new("sh").args(["-c", "exec yes >&2"]), SMALL, Heard::Both).unwrap();
        assert!(!ended.status.success());
        assert_eq!(ended.messages.len() as u64, KEPT_MESSAGES.0);
    }
}
