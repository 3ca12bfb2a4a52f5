//! Samples as a table, a spreadsheet and a timeline.

use super::report::MonitorReport;
use super::sample::Sample;
use crate::model::stats::Summary;
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::render::plot::{LinePanel, lines};
use crate::render::table::{Cell, Table};
use std::collections::BTreeSet;

const THREADS_SHOWN: usize = 5;

impl std::fmt::Display for MonitorReport {
    /// The summary, for a terminal.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let trimmed = self.summary.as_ref().is_some_and(|summary| summary.trimmed);
        let how = if trimmed { ", the highest and the lowest dropped" } else { "" };
        writeln!(f, "{}: {} samples{how}", printable(&self.title()), self.samples.len())?;
        if let Some(summary) = &self.summary {
            let mut table = Table::new(["", "mean", "min", "max"]);
            let mut row = |title: &str, figure: Option<Summary>, show: fn(f64) -> String| {
                let Some(Summary { mean, min, max, .. }) = figure else { return };
                table.push([Cell::text(title)].into_iter().chain([mean, min, max].map(|it| Cell::Figure(show(it)))));
            };
            let percent = |value| format!("{value:.1}%");
            row("CPU, of the machine", Some(summary.cpu_percent), percent);
            row("CPU, of one core", Some(summary.core_percent), percent);
            row("CPU, by frequency", summary.normalized_percent, percent);
            row("resident memory", summary.rss_bytes, |bytes| Bytes(bytes as u64).to_string());
            for thread in summary.threads.iter().take(THREADS_SHOWN) {
                row(&format!("thread {} {}", thread.tid, thread.name), Some(thread.cpu_percent), percent);
            }
            row("machine busy", self.pid.and(Some(summary.machine_percent)), percent);
            summary.cores.iter().for_each(|(core, busy)| row(&format!("core {core} busy"), Some(*busy), percent));
            row("steal", Some(summary.steal_percent), percent);
            f.write_str(&table.text())?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))
    }
}

impl MonitorReport {
    fn title(&self) -> String {
        let process = self.pid.map(|pid| format!("{} ({pid})", self.name.as_deref().unwrap_or("process")));
        match (&self.device, process) {
            (Some(device), Some(process)) => format!("{device}: {process}"),
            (device, process) => process.or(device.clone()).unwrap_or_else(|| "this machine".into()),
        }
    }

    fn series(&self, name: String, figure: impl Fn(&Sample) -> Option<f64>) -> (String, Vec<(f64, f64)>) {
        (name, self.samples.iter().filter_map(|sample| Some((sample.at_ns as f64 / 1e9, figure(sample)?))).collect())
    }
}

/// A row for each sample, with a column for each core. Threads are in the JSON form only.
pub fn csv(reports: &[MonitorReport]) -> String {
    let samples = || reports.iter().flat_map(|report| report.samples.iter().map(move |sample| (report, sample)));
    let cores: BTreeSet<_> = samples().flat_map(|(_, sample)| sample.cores.iter().map(|core| core.core)).collect();
    let titles =
        "device pid name at_ns cpu_percent core_percent normalized_percent machine_percent steal_percent rss_bytes";
    let core_titles = cores.iter().map(|core| format!("core{core}_percent"));
    let mut table = Table::new(titles.split(' ').map(str::to_owned).chain(core_titles));
    for (report, sample) in samples() {
        let text = |text: &Option<String>| Cell::text(text.as_deref().unwrap_or_default());
        let subject =
            [text(&report.device), Cell::figure(report.pid), text(&report.name), Cell::figure(Some(sample.at_ns))];
        let shares = [Some(sample.cpu_percent), Some(sample.core_percent), sample.normalized_percent];
        let machine =
            [Some(sample.machine_percent), Some(sample.steal_percent), sample.rss_bytes.map(|it| it.0 as f64)];
        let busy = cores.iter().map(|&core| Some(sample.cores.iter().find(|it| it.core == core)?.busy_percent));
        table.push(subject.into_iter().chain(shares.into_iter().chain(machine).chain(busy).map(Cell::figure)));
    }
    table.csv()
}

/// CPU shares and resident memory against time, and the busiest threads if there is one report.
pub fn svg(reports: &[MonitorReport]) -> String {
    let each = |figure: fn(&Sample) -> Option<f64>| reports.iter().map(|it| it.series(it.title(), figure)).collect();
    let mut panels = vec![LinePanel { y_title: "% of the machine".into(), series: each(|it| Some(it.cpu_percent)) }];
    if let [report @ MonitorReport { pid: Some(_), summary: Some(summary), .. }] = reports {
        panels[0].series.push(report.series("machine".into(), |sample| Some(sample.machine_percent)));
        let series = summary.threads.iter().take(THREADS_SHOWN).map(|thread| {
            let share = |sample: &Sample| Some(sample.threads.iter().find(|it| it.tid == thread.tid)?.cpu_percent);
            report.series(format!("{} ({})", thread.name, thread.tid), share)
        });
        panels.push(LinePanel { y_title: "threads, % of the machine".into(), series: series.collect() });
    }
    if reports.iter().any(|report| report.pid.is_some()) {
        let series = each(|sample| Some(sample.rss_bytes?.0 as f64 / Bytes::mib(1).0 as f64));
        panels.push(LinePanel { y_title: "resident MiB".into(), series });
    }
    lines("seconds", &panels)
}
