//! The supervisor's side: start the command, watch its limits, reap everything, and report.

use super::members::{Members, SAMPLE_INTERVAL};
use super::{Reply, SOCKET_VARIABLE, send};
use crate::model::units::{Bytes, nanos};
use crate::native::command::{Limits, Request};
use crate::native::report::{Measurement, Status};
use rustix::process::{Pid, Signal};
use std::io::{self, BufRead, BufReader};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// `ru_maxrss` is in bytes on macOS, and in KiB elsewhere.
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// How long to wait for what cannot be killed, such as a process of another user.
const LAST_RITES: Duration = Duration::from_secs(5);

enum Event {
    Reaped { id: u32, status: ExitStatus, usage: libc::rusage, at: Instant },
    NoneLeft,
    AskedToStop,
}

/// In a process that was started as a supervisor, does that work and exits.
pub(crate) fn supervise_if_asked() {
    let Some(socket) = std::env::var(SOCKET_VARIABLE).ok().and_then(|number| number.parse().ok()) else { return };
    // SAFETY: our parent opened this descriptor for us, and nothing else here knows of it.
    let socket = unsafe { UnixStream::from_raw_fd(socket) };
    std::process::exit(supervise(socket).is_err().into());
}

fn supervise(socket: UnixStream) -> io::Result<()> {
    rustix::io::fcntl_setfd(&socket, rustix::io::FdFlags::CLOEXEC)?;
    let mut reader = BufReader::new(socket.try_clone()?);
    let mut line = String::new();
    reader.read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let mut process = request.process();
    // A group, not a session: a new session would get a share of the CPU that shields it from load.
    process.env_remove(SOCKET_VARIABLE).process_group(0);
    // SAFETY: the closure does nothing. Having one forces a real `fork`; after a `vfork` the child would start
    // with our whole resident set as its peak.
    unsafe { process.pre_exec(|| Ok(())) };
    let started = Instant::now();
    let id = match process.spawn() {
        Ok(child) => child.id(),
        Err(error) => return send(&socket, &Reply::CannotStart(error.raw_os_error().unwrap_or(libc::EINVAL))),
    };
    let (events, inbox) = mpsc::channel();
    let stop = events.clone();
    std::thread::spawn(move || reap_all(id, &events));
    std::thread::spawn(move || {
        let _ = reader.read_line(&mut line);
        let _ = stop.send(Event::AskedToStop);
    });
    // SAFETY: ignoring a signal is always sound. The parent may be gone, and the command must still be ended.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let _ = send(&socket, &Reply::Started(id));
    send(&socket, &Reply::Ended(watch(id, started, &request.limits, &inbox)))
}

fn watch(first: u32, started: Instant, limits: &Limits, inbox: &Receiver<Event>) -> Measurement {
    let mut run = Measurement::default();
    let mut members = Members::below(std::process::id(), first);
    let mut ending_since = None::<Instant>;
    let mut next_sample = started + SAMPLE_INTERVAL;
    let mut left_running = false;
    while ending_since.is_none_or(|since| since.elapsed() < LAST_RITES) {
        match inbox.recv_timeout(next_sample.saturating_duration_since(Instant::now())) {
            Ok(Event::NoneLeft) => break,
            Ok(Event::AskedToStop) if ending_since.is_none() => {
                run.status = Status::Interrupted;
                ending_since = Some(Instant::now());
            }
            Ok(Event::AskedToStop) => {}
            Ok(Event::Reaped { id, status, usage, at }) => {
                run.user_ns += nanoseconds(usage.ru_utime);
                run.system_ns += nanoseconds(usage.ru_stime);
                run.peak_rss_bytes = run.peak_rss_bytes.max(Bytes(usage.ru_maxrss as u64 * MAXRSS_UNIT));
                left_running |= id != first && run.wall_ns > 0 && status.signal() == Some(libc::SIGKILL);
                if id == first {
                    run.wall_ns = nanos(at - started);
                    run.exit_code = status.code();
                    run.signal = status.signal();
                    ending_since.get_or_insert(at);
                }
            }
            Err(_) => {
                next_sample = Instant::now() + SAMPLE_INTERVAL;
                let live = members.usage();
                run.peak_tree_bytes = run.peak_tree_bytes.max(live.resident);
                let cpu_time = live.cpu_time + Duration::from_nanos(run.user_ns + run.system_ns);
                if ending_since.is_some() {
                    members.ids().for_each(|id| kill(id, rustix::process::kill_process));
                } else if limits.memory.is_some_and(|limit| live.resident > limit && members.unshared_memory() > limit)
                {
                    run.status = Status::MemoryLimit;
                    ending_since = Some(Instant::now());
                } else if started.elapsed() > limits.wall_time || limits.cpu_time.is_some_and(|limit| cpu_time > limit)
                {
                    run.status = Status::TimeLimit;
                    ending_since = Some(Instant::now());
                }
            }
        }
        if ending_since.is_some() {
            kill(first, rustix::process::kill_process_group);
        }
    }
    if left_running && run.signal.is_none() {
        run.warnings.push("the command left processes running; they were ended, and their time is counted".into());
    }
    run
}

fn kill(id: u32, how: fn(Pid, Signal) -> rustix::io::Result<()>) {
    // It may have ended by itself.
    let _ = Pid::from_raw(id as i32).map(|id| how(id, Signal::KILL));
}

fn reap_all(first: u32, events: &Sender<Event>) {
    loop {
        // Where no orphan is adopted, the only other children are our own calls of `ps`.
        let whom = if cfg!(target_os = "linux") { -1 } else { first as i32 };
        // SAFETY: `rusage` is plain numbers, and both pointers are to locals that outlive the call.
        let (id, status, usage) = unsafe {
            let mut status = 0;
            let mut usage = std::mem::zeroed();
            (libc::wait4(whom, &mut status, 0, &mut usage), status, usage)
        };
        let event = match u32::try_from(id) {
            Ok(id) => Event::Reaped { id, status: ExitStatus::from_raw(status), usage, at: Instant::now() },
            Err(_) if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => Event::NoneLeft,
        };
        if events.send(event).is_err() || id < 0 {
            return;
        }
    }
}

fn nanoseconds(time: libc::timeval) -> u64 {
    time.tv_sec as u64 * 1_000_000_000 + time.tv_usec as u64 * 1000
}
