//! What measuring a host process gives.

use crate::model::regions::Region;
use crate::model::stats::Summary;
use crate::model::units::Bytes;
use serde::{Deserialize, Serialize};

const SCHEMA: u32 = 1;

/// Why a process ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It exited with code 0.
    #[default]
    Ok,
    /// It exited with another code, or a signal ended it.
    RuntimeError,
    /// It passed the limit on wall time or on CPU time.
    TimeLimit,
    /// It passed the limit on memory.
    MemoryLimit,
    /// It passed the limit on output.
    OutputLimit,
    /// It was ended on request.
    Interrupted,
}

/// One run of a process and its descendants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Why it ended.
    pub status: Status,
    /// What happened, unless all went well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The code that it exited with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The signal that ended it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
    /// From its start to its end.
    pub wall_ns: u64,
    /// The same by `GetTickCount64`, on Windows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_count_ns: Option<u64>,
    /// In user mode, descendants included.
    pub user_ns: u64,
    /// In the kernel, descendants included.
    pub system_ns: u64,
    /// `user_ns` plus `system_ns`.
    pub cpu_ns: u64,
    /// The first process alone, by `GetProcessTimes`, on Windows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_cpu_ns: Option<u64>,
    /// The peak resident set, or working set, of the largest process.
    pub peak_rss_bytes: Bytes,
    /// The peak of all the processes together: sampled resident sets on Unix, committed memory on Windows.
    pub peak_tree_bytes: Bytes,
    /// What the program marked with `fuelgauge.h`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    /// What else a reader of the figures should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One or more runs of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NativeReport {
    /// The version of this format.
    pub schema: u32,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The last run. If several all went well, its times are their means and its peaks their highest.
    #[serde(flatten)]
    pub overall: Measurement,
    /// Over the runs that went well, if more than one run was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<RunSummary>,
    /// Each run, if there was more than one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<Measurement>,
}

/// The spread of each figure of a [`Measurement`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the field of `Measurement` with the same name")]
pub struct RunSummary {
    pub wall_ns: Summary,
    pub user_ns: Summary,
    pub system_ns: Summary,
    pub cpu_ns: Summary,
    pub peak_rss_bytes: Summary,
}

impl NativeReport {
    pub(super) fn new(command: Vec<String>, runs: Vec<Measurement>) -> Self {
        let mut overall = runs.last().cloned().unwrap_or_default();
        let runs = if runs.len() > 1 { runs } else { Vec::new() };
        let summary = RunSummary::of(&runs);
        if let (Some(summary), Status::Ok) = (summary, overall.status) {
            overall.wall_ns = summary.wall_ns.mean as u64;
            overall.user_ns = summary.user_ns.mean as u64;
            overall.system_ns = summary.system_ns.mean as u64;
            overall.cpu_ns = overall.user_ns + overall.system_ns;
            overall.peak_rss_bytes = Bytes(summary.peak_rss_bytes.max as u64);
            overall.peak_tree_bytes = runs.iter().map(|run| run.peak_tree_bytes).max().unwrap_or_default();
        }
        NativeReport { schema: SCHEMA, command, overall, summary, runs }
    }
}

impl RunSummary {
    fn of(runs: &[Measurement]) -> Option<Self> {
        let over = |figure: fn(&Measurement) -> u64| {
            Summary::of(runs.iter().filter(|run| run.status == Status::Ok).map(|run| figure(run) as f64))
        };
        Some(RunSummary {
            wall_ns: over(|run| run.wall_ns)?,
            user_ns: over(|run| run.user_ns)?,
            system_ns: over(|run| run.system_ns)?,
            cpu_ns: over(|run| run.cpu_ns)?,
            peak_rss_bytes: over(|run| run.peak_rss_bytes.0)?,
        })
    }
}
