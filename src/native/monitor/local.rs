//! This machine's /proc.

use super::sample::Snapshot;
use super::{Source, Target};
use crate::model::error::{Error, Result};
use crate::native::procfs::{self, Stat};

pub(super) struct Local {
    #[cfg(unix)]
    descendants: Option<crate::native::unix::Members>,
}

impl Local {
    pub(super) fn new(target: &Target) -> Result<Self> {
        if !cfg!(any(target_os = "linux", target_os = "android")) {
            return Err(Error::Input(format!(
                "this system has no /proc, so {target:?} cannot be watched; a device can"
            )));
        }
        Ok(Local {
            #[cfg(unix)]
            descendants: match *target {
                Target::Tree(id) => Some(crate::native::unix::Members::below(id, id)),
                _ => None,
            },
        })
    }
}

impl Source for Local {
    fn processes(&mut self) -> Result<Vec<(u32, Vec<String>)>> {
        let names = |id| {
            let stat = Stat::of_process(id).filter(|stat| !stat.has_ended && id != std::process::id())?;
            // The kernel's name for a process is cut at 15 bytes, so its first argument counts too.
            let line = procfs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
            let program = line.split('\0').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
            Some((id, vec![stat.name, program.to_owned()]))
        };
        Ok(procfs::ids_in("/proc").filter_map(names).collect())
    }

    fn foreground(&mut self) -> Result<String> {
        Err(Error::Input("only a device has an app in the foreground".into()))
    }

    fn snapshot(&mut self, process: Option<u32>) -> Result<Snapshot> {
        let cores = procfs::cores(&procfs::read("/proc/stat").unwrap_or_default());
        if cores.is_empty() {
            return Err(Error::Host("cannot read /proc/stat".into()));
        }
        let frequency =
            |core, file| procfs::read(format!("/sys/devices/system/cpu/cpu{core}/cpufreq/{file}"))?.trim().parse().ok();
        let both = |&core| Some((core, (frequency(core, "scaling_cur_freq")?, frequency(core, "cpuinfo_max_freq")?)));
        let mut snapshot = Snapshot { process: process.and_then(Stat::of_process), ..Snapshot::default() };
        snapshot.frequencies = cores.keys().filter_map(both).collect();
        snapshot.cores = cores;
        let Some(stat) = &mut snapshot.process else { return Ok(snapshot) };
        let folder = format!("/proc/{}", stat.id);
        let threads =
            procfs::ids_in(format!("{folder}/task")).filter_map(|id| procfs::read(format!("{folder}/task/{id}/stat")));
        snapshot.threads = Stat::all(&threads.collect::<String>());
        snapshot.resident =
            procfs::read(format!("{folder}/status")).and_then(|text| procfs::size_field(&text, "VmRSS:"));
        #[cfg(unix)]
        if let Some(usage) = self.descendants.as_mut().map(|descendants| descendants.usage()) {
            // A child's time moves to its parent's count when it is waited for, so the sum does not jump.
            let jiffies = usage.cpu_time.as_secs_f64() * rustix::param::clock_ticks_per_second() as f64;
            stat.children_jiffies += jiffies.round() as u64;
            snapshot.resident.iter_mut().for_each(|resident| resident.0 += usage.resident.0);
        }
        Ok(snapshot)
    }
}
