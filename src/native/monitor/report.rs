//! What monitoring gives.

use super::Monitor;
use super::sample::Sample;
use crate::model::stats::{LEAST_TO_TRIM, Summary};
use crate::model::units::nanos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SCHEMA: u32 = 1;

/// The samples of one machine or device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MonitorReport {
    /// The version of this format.
    pub schema: u32,
    /// The device's serial number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// The process that was watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<u32>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The interval that was asked for.
    pub interval_ns: u64,
    /// Why sampling ended.
    pub end: End,
    /// What a reader of the figures should know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Unless there are no samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<MonitorSummary>,
    /// In the order taken.
    pub samples: Vec<Sample>,
}

/// Why sampling ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// All the samples that were asked for were taken.
    Count,
    /// It was asked to stop.
    Interrupted,
    /// The process ended.
    ProcessEnded,
    /// The process ended, and another has its id.
    IdReused,
    /// The device, or /proc, stopped answering.
    SourceLost,
}

/// Each figure of the samples, without its one highest and one lowest value if `trimmed`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the field of `Sample` with the same name")]
pub struct MonitorSummary {
    pub trimmed: bool,
    pub cpu_percent: Summary,
    pub core_percent: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalized_percent: Option<Summary>,
    pub machine_percent: Summary,
    pub steal_percent: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rss_bytes: Option<Summary>,
    pub cores: BTreeMap<u32, Summary>,
    /// The busiest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub threads: Vec<ThreadSummary>,
}

/// One thread, over the samples that it was alive for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ThreadSummary {
    /// Its id.
    pub tid: u32,
    /// Its last name.
    pub name: String,
    /// Its share, where 100 is the whole machine.
    pub cpu_percent: Summary,
}

impl MonitorReport {
    pub(super) fn new(
        monitor: &Monitor,
        pid: Option<u32>,
        name: Option<String>,
        samples: Vec<Sample>,
        end: End,
        mut notes: Vec<String>,
    ) -> Self {
        match end {
            End::ProcessEnded => notes.push("the process ended".into()),
            End::IdReused => notes.push("the process ended, and another has its id".into()),
            _ => {}
        }
        match samples.len() {
            0 => notes.push("no whole interval was measured".into()),
            count if count < LEAST_TO_TRIM => notes.push("too few samples to trim: the figures cover them all".into()),
            _ => {}
        }
        let device = monitor.device.clone();
        let interval_ns = nanos(monitor.interval);
        let summary = MonitorSummary::of(&samples);
        MonitorReport { schema: SCHEMA, device, pid, name, interval_ns, end, notes, summary, samples }
    }
}

impl MonitorSummary {
    fn of(samples: &[Sample]) -> Option<Self> {
        let over = |figure: fn(&Sample) -> Option<f64>| Summary::trimmed(samples.iter().filter_map(figure));
        let mut cores = BTreeMap::<_, Vec<_>>::new();
        let mut threads = BTreeMap::<_, (&str, Vec<_>)>::new();
        for sample in samples {
            sample.cores.iter().for_each(|core| cores.entry(core.core).or_default().push(core.busy_percent));
            for thread in &sample.threads {
                let (name, shares) = threads.entry(thread.tid).or_default();
                *name = &thread.name;
                shares.push(thread.cpu_percent);
            }
        }
        let mut threads: Vec<_> = (threads.into_iter())
            .filter_map(|(tid, (name, shares))| {
                Some(ThreadSummary { tid, name: name.into(), cpu_percent: Summary::trimmed(shares)? })
            })
            .collect();
        threads.sort_by(|left, right| right.cpu_percent.mean.total_cmp(&left.cpu_percent.mean));
        Some(MonitorSummary {
            trimmed: samples.len() >= LEAST_TO_TRIM,
            cpu_percent: over(|sample| Some(sample.cpu_percent))?,
            core_percent: over(|sample| Some(sample.core_percent))?,
            normalized_percent: over(|sample| sample.normalized_percent),
            machine_percent: over(|sample| Some(sample.machine_percent))?,
            steal_percent: over(|sample| Some(sample.steal_percent))?,
            rss_bytes: over(|sample| Some(sample.rss_bytes?.0 as f64)),
            cores: cores.into_iter().filter_map(|(core, shares)| Some((core, Summary::trimmed(shares)?))).collect(),
            threads,
        })
    }
}
