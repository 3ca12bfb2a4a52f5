//! The live processes of a command, and what they use: from /proc on Linux, and from `ps` elsewhere.

use crate::model::units::Bytes;
use crate::native::procfs::{self, Stat};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const HAS_PROC: bool = cfg!(target_os = "linux");
pub(super) const SAMPLE_INTERVAL: Duration = Duration::from_millis(if HAS_PROC { 20 } else { 200 });

pub(in crate::native) struct Members {
    ancestor: u32,
    group: u32,
    live: BTreeMap<u32, Usage>,
    /// A process that is no descendant never becomes one, so it is read once.
    strangers: BTreeSet<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::native) struct Usage {
    pub cpu_time: Duration,
    pub resident: Bytes,
}

impl Members {
    /// The descendants of `ancestor`. Without /proc, the members of `group`.
    pub(in crate::native) fn below(ancestor: u32, group: u32) -> Self {
        Members { ancestor, group, live: BTreeMap::new(), strangers: BTreeSet::new() }
    }

    /// Looks again, and adds up. The time includes that of children whom a member has waited for.
    pub(in crate::native) fn usage(&mut self) -> Usage {
        self.live = if HAS_PROC { self.descendants() } else { group_by_ps(self.group) };
        let cpu_time = self.live.values().map(|usage| usage.cpu_time).sum();
        Usage { cpu_time, resident: Bytes(self.live.values().map(|usage| usage.resident.0).sum()) }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        self.live.keys().copied()
    }

    /// Resident memory with shared pages counted once, as after a `fork`. It is dear, so it only confirms an excess.
    pub(super) fn unshared_memory(&self) -> Bytes {
        let share = |id| procfs::size_field(&procfs::read(format!("/proc/{id}/smaps_rollup"))?, "Pss:");
        let shares = self.live.iter().map(|(id, usage)| share(id).unwrap_or(usage.resident).0);
        self.live.values().map(|usage| usage.resident).fold(Bytes(shares.sum()), Bytes::max)
    }

    fn descendants(&mut self) -> BTreeMap<u32, Usage> {
        let present: BTreeSet<u32> = procfs::ids_in("/proc").collect();
        self.strangers.retain(|id| present.contains(id));
        let mut unsorted: Vec<_> = present.difference(&self.strangers).filter_map(|&id| Stat::of_process(id)).collect();
        let mut found = BTreeMap::new();
        loop {
            let is_member = |stat: &mut Stat| stat.parent == self.ancestor || found.contains_key(&stat.parent);
            let generation: Vec<_> = unsorted.extract_if(.., is_member).collect();
            if generation.is_empty() {
                break;
            }
            found.extend(generation.iter().map(|stat| (stat.id, usage_of(stat))));
        }
        // One whose parent ended during the scan may yet turn out to be ours.
        let is_settled = |stat: &&Stat| stat.parent == 0 || self.strangers.contains(&stat.parent);
        let settled: Vec<_> = unsorted.iter().filter(is_settled).map(|stat| stat.id).collect();
        self.strangers.extend(settled);
        found
    }
}

fn usage_of(stat: &Stat) -> Usage {
    let jiffy = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let resident = Bytes(stat.resident_pages * rustix::param::page_size() as u64);
    Usage { cpu_time: jiffy.mul_f64((stat.own_jiffies + stat.children_jiffies) as f64), resident }
}

fn group_by_ps(group: u32) -> BTreeMap<u32, Usage> {
    let listing = std::process::Command::new("ps")
        .args(["-A", "-o", "pgid=", "-o", "pid=", "-o", "rss=", "-o", "time="])
        .output();
    listing.map(|listing| parse_ps(&String::from_utf8_lossy(&listing.stdout), group)).unwrap_or_default()
}

fn parse_ps(listing: &str, group: u32) -> BTreeMap<u32, Usage> {
    let parse = |line: &str| {
        let [own_group, id, kib, time] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let seconds =
            time.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))?;
        let usage =
            Usage { cpu_time: Duration::try_from_secs_f64(seconds).ok()?, resident: Bytes::kib(kib.parse().ok()?) };
        (own_group.parse() == Ok(group)).then_some((id.parse().ok()?, usage))
    };
    listing.lines().filter_map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_read_from_ps() {
        let usage = Usage { cpu_time: Duration::from_millis(62_500), resident: Bytes::kib(2048) };
        assert_eq!(parse_ps("  1   1  900   0:00.10\n 40  41 2048   1:02.50\n", 40), [(41, usage)].into());
    }
}
