//! The Windows back end: a job object holds the limits and the accounts, and ends the tree when it is closed.

use super::command::{Limits, Request};
use super::report::{Measurement, Status};
use crate::model::error::{During, Result};
use crate::model::units::{Bytes, nanos};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Stdio};
use std::ptr::{null, null_mut};
use std::time::Instant;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, INVALID_HANDLE_VALUE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::IO::{CreateIoCompletionPort, GetQueuedCompletionStatus};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemInformation::GetTickCount64;
use windows_sys::Win32::System::SystemServices::{JOB_OBJECT_MSG_JOB_MEMORY_LIMIT, JOB_OBJECT_MSG_NEW_PROCESS};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, GetProcessTimes, OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, ResumeThread,
    THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

const CHECK_INTERVAL_MS: u32 = 20;
/// Windows counts process times in these.
const NANOSECONDS_PER_UNIT: u64 = 100;

pub(super) struct Tree {
    child: Child,
    job: OwnedHandle,
    port: OwnedHandle,
    limits: Limits,
    started: Instant,
    started_tick: u64,
}

impl Tree {
    pub(super) fn start(request: &Request, [stdin, stdout, stderr]: [Stdio; 3]) -> Result<Self> {
        let (job, port) = new_job(&request.limits).during("create", "a job object")?;
        let mut process = request.process();
        // It starts asleep, so that it can make no child before it is in the job.
        process.stdin(stdin).stdout(stdout).stderr(stderr).creation_flags(CREATE_SUSPENDED);
        let mut child = process.spawn().map_err(|error| request.cannot_start(error))?;
        // SAFETY: both handles are open.
        let joined = check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) });
        let thread = joined.and_then(|()| first_thread(child.id())).map_err(|error| {
            let _ = child.kill();
            request.cannot_start(error)
        })?;
        let started = Instant::now();
        let started_tick = tick_count();
        // SAFETY: the handle is open, with the right to resume.
        if unsafe { ResumeThread(thread.as_raw_handle()) } == u32::MAX {
            return Err(request.cannot_start(io::Error::last_os_error()));
        }
        Ok(Tree { child, job, port, limits: request.limits, started, started_tick })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(super) fn wait(mut self, must_stop: impl Fn() -> bool) -> Result<Measurement> {
        self.watch(must_stop).during("measure", "the command")
    }

    fn watch(&mut self, must_stop: impl Fn() -> bool) -> io::Result<Measurement> {
        let mut run = Measurement::default();
        let mut members = Vec::new();
        loop {
            // SAFETY: the handle is open.
            let has_ended =
                unsafe { WaitForSingleObject(self.child.as_raw_handle(), CHECK_INTERVAL_MS) } != WAIT_TIMEOUT;
            run.wall_ns = nanos(self.started.elapsed());
            run.tick_count_ns = Some((tick_count() - self.started_tick) * 1_000_000);
            let (user_ns, system_ns) = self.job_times()?;
            let over_cpu = self.limits.cpu_time.is_some_and(|limit| user_ns + system_ns > nanos(limit));
            run.status = match self.read_notices(&mut members) {
                true => Status::MemoryLimit,
                false if has_ended => Status::Ok,
                false if over_cpu || run.wall_ns > nanos(self.limits.wall_time) => Status::TimeLimit,
                false if must_stop() => Status::Interrupted,
                false => continue,
            };
            break;
        }
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) })?;
        run.exit_code = self.child.wait()?.code();
        (run.user_ns, run.system_ns) = self.job_times()?;
        run.own_cpu_ns = Some(process_time(self.child.as_raw_handle())?);
        let peaks = members.iter().filter_map(|member| peak_working_set(member.as_raw_handle()).ok());
        run.peak_rss_bytes = peaks.fold(peak_working_set(self.child.as_raw_handle())?, Bytes::max);
        let extended: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = self.query(JobObjectExtendedLimitInformation)?;
        run.peak_tree_bytes = Bytes(extended.PeakJobMemoryUsed as u64);
        Ok(run)
    }

    /// Opens each new member, so that its peak can be read after it ends. Says whether the memory limit was hit.
    fn read_notices(&self, members: &mut Vec<OwnedHandle>) -> bool {
        let mut notice = 0;
        let mut key = 0;
        let mut detail = null_mut();
        let mut out_of_memory = false;
        // SAFETY: the port is open, and the pointers are to locals. For a job, `detail` is a process id.
        while unsafe { GetQueuedCompletionStatus(self.port.as_raw_handle(), &mut notice, &mut key, &mut detail, 0) }
            != 0
        {
            out_of_memory |= notice == JOB_OBJECT_MSG_JOB_MEMORY_LIMIT;
            if notice == JOB_OBJECT_MSG_NEW_PROCESS {
                // SAFETY: the call takes integers, and the handle that it gives is ours.
                members
                    .extend(unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, detail.addr() as u32)) });
            }
        }
        out_of_memory
    }

    fn job_times(&self) -> io::Result<(u64, u64)> {
        let account: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION = self.query(JobObjectBasicAccountingInformation)?;
        Ok((account.TotalUserTime as u64 * NANOSECONDS_PER_UNIT, account.TotalKernelTime as u64 * NANOSECONDS_PER_UNIT))
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> io::Result<T> {
        let job = self.job.as_raw_handle();
        let mut answer = T::default();
        // SAFETY: the job is open, and the buffer has the size that is stated.
        check(unsafe {
            QueryInformationJobObject(job, class, (&raw mut answer).cast(), size_of::<T>() as u32, null_mut())
        })?;
        Ok(answer)
    }
}

fn new_job(limits: &Limits) -> io::Result<(OwnedHandle, OwnedHandle)> {
    // SAFETY: both calls accept null for what they are not given, and the handles that they give are ours.
    let (job, port) = unsafe {
        (
            owned(CreateJobObjectW(null(), null()))?,
            owned(CreateIoCompletionPort(INVALID_HANDLE_VALUE, null_mut(), 0, 1))?,
        )
    };
    let mut extended = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    extended.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if let Some(memory) = limits.memory {
        extended.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY;
        extended.JobMemoryLimit = memory.0.try_into().unwrap_or(usize::MAX);
    }
    configure(&job, JobObjectExtendedLimitInformation, &extended)?;
    let notices =
        JOBOBJECT_ASSOCIATE_COMPLETION_PORT { CompletionKey: null_mut(), CompletionPort: port.as_raw_handle() };
    configure(&job, JobObjectAssociateCompletionPortInformation, &notices)?;
    Ok((job, port))
}

fn configure<T>(job: &OwnedHandle, class: JOBOBJECTINFOCLASS, value: &T) -> io::Result<()> {
    // SAFETY: the job is open, and the buffer has the size that is stated.
    check(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const *value).cast(), size_of::<T>() as u32)
    })
}

/// The standard library does not hand out a new process's thread, so it is looked up.
fn first_thread(process: u32) -> io::Result<OwnedHandle> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: `entry` states its own size, and the handles that the calls give are ours.
    unsafe {
        let snapshot = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(snapshot.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(snapshot.as_raw_handle(), &mut entry))?;
        }
        owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))
    }
}

fn process_time(process: HANDLE) -> io::Result<u64> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the pointers are to locals. A bad handle is an error, not a fault.
    check(unsafe { GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user) })?;
    let units = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Ok((units(kernel) + units(user)) * NANOSECONDS_PER_UNIT)
}

fn peak_working_set(process: HANDLE) -> io::Result<Bytes> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the buffer has the size that is stated. A bad handle is an error, not a fault.
    check(unsafe { GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) })?;
    Ok(Bytes(counters.PeakWorkingSetSize as u64))
}

fn tick_count() -> u64 {
    // SAFETY: the call has no preconditions.
    unsafe { GetTickCount64() }
}

/// # Safety
/// `handle` must be a fresh handle that nothing else closes, or the failure value of the call that gave it.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: by this function's contract.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
