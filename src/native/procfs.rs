//! The formats of /proc, whether read here or sent by a device.
//!
//! Text from a device may be cut anywhere, and cores must keep their numbers when some are offline. The procfs
//! crate panics on the first and loses the second, so these few fields are read here.

use crate::model::units::Bytes;
use std::collections::BTreeMap;
use std::path::Path;

/// The kernel allows 15 bytes, and more for its own threads.
const LONGEST_NAME: usize = 64;

pub(super) fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn ids_in(folder: impl AsRef<Path>) -> impl Iterator<Item = u32> {
    std::fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// A line such as `VmRSS:  1234 kB`.
pub(super) fn size_field(text: &str, key: &str) -> Option<Bytes> {
    text.lines().rev().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok().map(Bytes::kib))
}

/// Of `/proc/PID/stat`, or the same for a thread.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stat {
    pub id: u32,
    pub name: String,
    pub has_ended: bool,
    pub parent: u32,
    pub own_jiffies: u64,
    pub children_jiffies: u64,
    /// With `id`, this tells a process from a later one.
    pub started: u64,
    pub resident_pages: u64,
}

impl Stat {
    pub(super) fn of_process(id: u32) -> Option<Stat> {
        Stat::all(&read(format!("/proc/{id}/stat"))?).pop()
    }

    /// Every whole record in `text`. A name may hold spaces, brackets and line breaks.
    pub(super) fn all(mut text: &str) -> Vec<Stat> {
        let mut stats = Vec::new();
        while !text.is_empty() {
            let next_line = text.split_once('\n').map_or("", |(_, rest)| rest);
            let record = Stat::first(text);
            text = record.as_ref().map_or(next_line, |(_, rest)| rest);
            stats.extend(record.map(|(stat, _)| stat));
        }
        stats
    }

    fn first(text: &str) -> Option<(Stat, &str)> {
        let (id, named) = text.split_once(' ')?;
        let id = id.parse().ok()?;
        let named = named.strip_prefix('(')?;
        // No name is long enough to hold a row of fields, so the first bracket that one follows is the name's end.
        named.match_indices(") ").take_while(|(end, _)| *end <= LONGEST_NAME).find_map(|(end, _)| {
            let (line, rest) = named[end + 2..].split_once('\n')?;
            let (state, numbers) = line.split_once(' ')?;
            let numbers = numbers.split_whitespace().map(|it| it.parse::<i128>().ok()).collect::<Option<Vec<_>>>()?;
            // By their numbers in proc(5).
            let field =
                |number: usize| numbers.get(number - 4).map(|&value| value.clamp(0, u32::MAX as i128 * 65536) as u64);
            let stat = Stat {
                id,
                name: named[..end].to_owned(),
                // A process whose first thread has ended looks like a zombie while its others run.
                has_ended: ["Z", "X"].contains(&state) && field(20)? <= 1,
                parent: field(4)? as u32,
                own_jiffies: field(14)? + field(15)?,
                children_jiffies: field(16)? + field(17)?,
                started: field(22)?,
                resident_pages: field(24)?,
            };
            Some((stat, rest))
        })
    }
}

/// One `cpu` line of `/proc/stat`, in jiffies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CpuTimes {
    /// User, nice, system, idle, iowait, irq and softirq.
    pub total: u64,
    pub idle: u64,
    pub iowait: u64,
    pub steal: u64,
}

/// The cores that are online, by number.
pub(super) fn cores(text: &str) -> BTreeMap<u32, CpuTimes> {
    let parse = |line: &str| {
        let (core, rest) = line.strip_prefix("cpu")?.split_once(' ')?;
        let fields = rest.split_whitespace().map(|it| it.parse::<u64>().ok().filter(|it| it >> 48 == 0));
        let fields = fields.collect::<Option<Vec<_>>>()?;
        let total = fields.get(..7)?.iter().sum();
        let steal = fields.get(7).copied().unwrap_or(0);
        Some((core.parse().ok()?, CpuTimes { total, idle: fields[3], iowait: fields[4], steal }))
    };
    text.lines().filter_map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(name: &str) -> String {
        format!(
            "7 ({name}) S 1 7 7 0 -1 4194304 101 0 0 0 30 4 200 1000 20 0 1 0 555 3133440 383 18446744073709551615\n"
        )
    }

    #[test]
    fn odd_names_do_not_move_the_fields() {
        for name in ["plain", "", "a b", "a) R 1 2 (", ") ", "x\n9 (y) Z 1\n", "é)"] {
            let stats = Stat::all(&format!("cat: no such file\n{}{}", record(name), record("next")));
            let figures: Vec<_> =
                stats.iter().map(|it| (&*it.name, it.own_jiffies, it.children_jiffies, it.started)).collect();
            assert_eq!(figures, [(name, 34, 1200, 555), ("next", 34, 1200, 555)]);
        }
    }

    #[test]
    fn a_record_that_is_cut_short_is_no_record() {
        let whole = record("é (x)");
        for end in (0..whole.len()).filter(|&end| whole.is_char_boundary(end)) {
            assert_eq!(Stat::all(&whole[..end]), []);
        }
    }

    #[test]
    fn cores_keep_their_numbers_and_steal_stays_apart() {
        let cores = cores("cpu  9 9 9 9 9 9 9 9\ncpu0 1 2 3 4 5 6 7 8 9 9\ncpu3 1 1 1 1 1 1 1\nintr 5\n");
        let expected = [
            (0, CpuTimes { total: 28, idle: 4, iowait: 5, steal: 8 }),
            (3, CpuTimes { total: 7, idle: 1, iowait: 1, steal: 0 }),
        ];
        assert_eq!(cores, expected.into());
    }
}
