//! From two readings of the kernel's counters to shares of the CPU.

use crate::model::units::{Bytes, nanos};
use crate::native::procfs::{CpuTimes, Stat};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub(super) struct Snapshot {
    pub cores: BTreeMap<u32, CpuTimes>,
    /// The current and the highest frequency of each core that tells.
    pub frequencies: BTreeMap<u32, (f64, f64)>,
    pub process: Option<Stat>,
    pub threads: Vec<Stat>,
    pub resident: Option<Bytes>,
}

/// CPU use over one interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// When the interval ended, from the start of sampling.
    pub at_ns: u64,
    /// The target's share, where 100 is the whole machine. With no process to watch, `machine_percent`.
    pub cpu_percent: f64,
    /// The same where 100 is one core, as `top` shows it.
    pub core_percent: f64,
    /// `cpu_percent` scaled by the cores' current frequencies over their highest, where the system tells them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalized_percent: Option<f64>,
    /// How much of the machine was not idle.
    pub machine_percent: f64,
    /// The time that a hypervisor took away, as a share of that and the machine's own.
    pub steal_percent: f64,
    /// The process's resident memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rss_bytes: Option<Bytes>,
    /// The cores that were online at both ends of the interval.
    pub cores: Vec<CoreSample>,
    /// The process's threads that were alive at its end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub threads: Vec<ThreadSample>,
}

/// One core over one interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoreSample {
    /// The kernel's number for it.
    pub core: u32,
    /// How much of it was not idle.
    pub busy_percent: f64,
}

/// One thread over one interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ThreadSample {
    /// Its id.
    pub tid: u32,
    /// Its name at the time.
    pub name: String,
    /// Its share, where 100 is the whole machine.
    pub cpu_percent: f64,
}

impl Sample {
    /// `None` if the counters stood still or stepped back.
    ///
    /// The machine is the sum of its cores: the kernel's own sum jumps when one goes offline or comes back.
    pub(super) fn between(before: &Snapshot, after: &Snapshot, at: Duration) -> Option<Sample> {
        let cores: Vec<_> = (after.cores.iter())
            .filter_map(|(&core, new)| Some((core, elapsed(before.cores.get(&core)?, new)?)))
            .collect();
        let sum = |field: fn(&CpuTimes) -> u64| cores.iter().map(|(_, times)| field(times)).sum::<u64>();
        let total = Some(sum(|times| times.total)).filter(|&total| total > 0)?;
        let machine_percent = percent(total - sum(|times| times.idle), total);
        let cpu_percent = match (&before.process, &after.process) {
            (Some(old), Some(new)) => {
                let jiffies = |stat: &Stat| stat.own_jiffies + stat.children_jiffies;
                percent(jiffies(new).checked_sub(jiffies(old))?, total)
            }
            _ => machine_percent,
        };
        let frequencies = cores.iter().filter_map(|(core, _)| after.frequencies.get(core));
        let (current, highest) = frequencies.fold((0.0, 0.0), |sums, core| (sums.0 + core.0, sums.1 + core.1));
        let earlier: BTreeMap<_, _> = before.threads.iter().map(|it| ((it.id, it.started), it.own_jiffies)).collect();
        let threads = after.threads.iter().map(|thread| {
            let jiffies = thread.own_jiffies.saturating_sub(*earlier.get(&(thread.id, thread.started)).unwrap_or(&0));
            ThreadSample { tid: thread.id, name: thread.name.clone(), cpu_percent: percent(jiffies, total) }
        });
        let busy = |(core, times): &(u32, CpuTimes)| CoreSample {
            core: *core,
            busy_percent: percent(times.total - times.idle, times.total),
        };
        Some(Sample {
            at_ns: nanos(at),
            cpu_percent,
            core_percent: cpu_percent * cores.len() as f64,
            normalized_percent: (highest > 0.0).then(|| cpu_percent * current / highest),
            machine_percent,
            steal_percent: percent(sum(|times| times.steal), total + sum(|times| times.steal)),
            rss_bytes: after.resident,
            cores: cores.iter().map(busy).collect(),
            threads: threads.collect(),
        })
    }
}

/// The kernel may move time from iowait to idle after the fact, so iowait alone may step back.
fn elapsed(old: &CpuTimes, new: &CpuTimes) -> Option<CpuTimes> {
    let working = |times: &CpuTimes| times.total - times.idle - times.iowait;
    working(new).checked_sub(working(old))?;
    let total = new.total.checked_sub(old.total).filter(|&total| total > 0)?;
    let idle = new.idle.checked_sub(old.idle)?.min(total - (working(new) - working(old)).min(total));
    Some(CpuTimes { total, idle, iowait: 0, steal: new.steal.saturating_sub(old.steal) })
}

/// The counters are not read at one instant, so a share can come out a little over the whole.
fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part.min(whole) as f64 / whole as f64
}
