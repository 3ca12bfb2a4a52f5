//! The Unix back end: a supervisor stands between us and the command.
//!
//! The supervisor is a fresh copy of this executable. It is small, so the command inherits no peak resident set
//! worth naming. It adopts orphans, so that none escapes the account. And it ends them all when its socket closes,
//! so they do not outlive us, even after a `kill -9`.

mod members;
mod supervisor;

pub(crate) use supervisor::supervise_if_asked;

pub(super) use members::Members;

use super::command::Request;
use super::report::Measurement;
use crate::host::child::own_executable;
use crate::model::error::{During, Error, Result};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Holds the number of the supervisor's end of the socket.
const SOCKET_VARIABLE: &str = "FUELGAUGE_INTERNAL_SUPERVISE";
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// A line of JSON from the supervisor.
#[derive(Serialize, Deserialize)]
enum Reply {
    Started(u32),
    CannotStart(i32),
    Ended(Measurement),
}

pub(super) struct Tree {
    supervisor: Child,
    socket: BufReader<UnixStream>,
    id: u32,
}

impl Tree {
    pub(super) fn start(request: &Request, [stdin, stdout, stderr]: [Stdio; 3]) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair().during("create", "a socket")?;
        let executable = own_executable()?;
        let mut command = Command::new(&executable);
        // A group of its own keeps Ctrl-C from it: it has to outlast the command.
        command.env(SOCKET_VARIABLE, theirs.as_raw_fd().to_string()).process_group(0);
        // SAFETY: the closure makes one system call. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(move || Ok(rustix::io::fcntl_setfd(&theirs, rustix::io::FdFlags::empty())?)) };
        let supervisor = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn().during("start", &executable)?;
        drop(command);
        let mut tree = Tree { supervisor, socket: BufReader::new(ours), id: 0 };
        send(tree.socket.get_ref(), request).map_err(lost)?;
        match tree.receive(|| false)? {
            Reply::Started(id) => tree.id = id,
            Reply::CannotStart(errno) => return Err(request.cannot_start(io::Error::from_raw_os_error(errno))),
            Reply::Ended(_) => return Err(lost(ErrorKind::InvalidData.into())),
        }
        Ok(tree)
    }

    pub(super) fn id(&self) -> u32 {
        self.id
    }

    pub(super) fn wait(mut self, must_stop: impl Fn() -> bool) -> Result<Measurement> {
        match self.receive(must_stop)? {
            Reply::Ended(measurement) => Ok(measurement),
            _ => Err(lost(ErrorKind::InvalidData.into())),
        }
    }

    fn receive(&mut self, must_stop: impl Fn() -> bool) -> Result<Reply> {
        // macOS refuses this once the other end has closed, and reads then do not wait anyway.
        let _ = self.socket.get_ref().set_read_timeout(Some(CHECK_INTERVAL));
        let mut line = Vec::new();
        loop {
            if must_stop() {
                self.ask_to_stop();
            }
            match self.socket.read_until(b'\n', &mut line) {
                Ok(_) => return serde_json::from_slice(&line).map_err(|error| lost(error.into())),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(lost(error)),
                Err(_) => {}
            }
        }
    }

    fn ask_to_stop(&self) {
        // This fails only if the supervisor has gone already.
        let _ = self.socket.get_ref().shutdown(Shutdown::Write);
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.ask_to_stop();
        let _ = self.supervisor.wait();
    }
}

fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    socket.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

fn lost(error: io::Error) -> Error {
    Error::Host(format!("the process that watches the command was lost: {error}"))
}
