//! An Android device's /proc, through `adb shell`.
//!
//! No text of the user's is ever part of a script: names are matched here, against a list of all processes.
//! Old versions of `adb shell` exit with 0 whatever happens, so an answer counts only if it has its last line.

use super::Source;
use super::sample::Snapshot;
use crate::host::child;
use crate::model::error::{During, Error, Result};
use crate::model::pattern::pattern;
use crate::model::text::printable;
use crate::native::procfs::{self, Stat};
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(15);
/// Longer than a thread's name can be.
const DIVIDER: &str = "----fuelgauge-section----";
const FREQUENCIES: &str = "for core in /sys/devices/system/cpu/cpu[0-9]*; do \
    echo ${core##*cpu} $(cat $core/cpufreq/scaling_cur_freq $core/cpufreq/cpuinfo_max_freq); done";

pub(super) struct Device<'a>(pub &'a str);

/// The serial numbers of the devices that `adb` can reach.
pub fn attached_devices() -> Result<Vec<String>> {
    let (listing, _) = adb(&["devices"])?;
    let ready = |line: &str| Some(line.strip_suffix("\tdevice")?.to_owned());
    Ok(listing.lines().filter_map(ready).collect())
}

/// Standard output and standard error.
fn adb(arguments: &[&str]) -> Result<(String, String)> {
    let mut output = child::temporary_file()?;
    let mut bytes = Vec::new();
    let mut command = Command::new("adb");
    command.args(arguments).stdin(Stdio::null()).stdout(output.try_clone().during("start", "adb")?);
    let ended = child::run_within(&mut command, PATIENCE, child::Captured::StandardError)?;
    output.rewind().and_then(|()| output.read_to_end(&mut bytes)).during("read from", "adb")?;
    Ok((String::from_utf8_lossy(&bytes).replace('\r', ""), ended.messages))
}

impl Device<'_> {
    /// The output of each command, in one round trip.
    fn shell<const N: usize>(&self, commands: [&str; N]) -> Result<[String; N]> {
        let script = commands.map(|command| format!("{command} 2>/dev/null; echo {DIVIDER}")).join("; ");
        let (output, complaint) = adb(&["-s", self.0, "shell", &script])?;
        let mut sections: Vec<_> = output.split(&format!("{DIVIDER}\n")).map(str::to_owned).collect();
        sections.pop();
        sections.try_into().map_err(|_| {
            let cause = complaint.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("its answer was cut short");
            Error::Host(format!("the device {} does not answer: {}", printable(self.0), printable(cause)))
        })
    }
}

impl Source for Device<'_> {
    /// Since Android 8, `ps` needs `-A`. Before that, it takes `-A` for a name and lists nothing.
    fn processes(&mut self) -> Result<Vec<(u32, Vec<String>)>> {
        let mut processes = Vec::new();
        for listing in self.shell(["ps -A", "ps"])? {
            let mut rows = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
            let Some(column) = rows.find_map(|row| row.iter().position(|&title| title == "PID")) else { continue };
            processes.extend(rows.filter_map(|row| {
                let name = row.last()?;
                Some((row.get(column)?.parse().ok()?, [name, name.rsplit('/').next()?].map(str::to_owned).into()))
            }));
        }
        Ok(processes)
    }

    /// The activity manager is asked first, because a dialog or the status bar can hold a window's focus.
    fn foreground(&mut self) -> Result<String> {
        let dumps = self.shell(["dumpsys activity activities", "dumpsys window"])?.concat();
        let package = |key: &str| {
            let pattern = pattern(&format!(r"{key}[:=] ?\w+\{{[^}}\n]*?\s([\w.]+)/"));
            Some(pattern.captures(&dumps)?[1].to_owned())
        };
        let found = ["topResumedActivity", "mFocusedActivity", "ResumedActivity", "mCurrentFocus"]
            .into_iter()
            .find_map(package);
        found.ok_or_else(|| Error::Input(format!("no app is in the foreground of {}: name its package", self.0)))
    }

    fn snapshot(&mut self, process: Option<u32>) -> Result<Snapshot> {
        let read = |file| process.map_or("true".into(), |id| format!("cat /proc/{id}/{file}"));
        let [machine, stat, threads, status, frequencies] =
            self.shell(["cat /proc/stat", &read("stat"), &read("task/*/stat"), &read("status"), FREQUENCIES])?;
        let cores = procfs::cores(&machine);
        if cores.is_empty() {
            return Err(Error::Host(format!("the device {} does not let its shell read /proc/stat", self.0)));
        }
        let frequency = |line: &str| match line.split(' ').map(str::parse).collect::<Result<Vec<u32>, _>>().ok()?[..] {
            [core, current, highest] => Some((core, (current.into(), highest.into()))),
            _ => None,
        };
        Ok(Snapshot {
            cores,
            frequencies: frequencies.lines().filter_map(frequency).collect(),
            process: Stat::all(&stat).pop(),
            threads: Stat::all(&threads),
            resident: procfs::size_field(&status, "VmRSS:"),
        })
    }
}
