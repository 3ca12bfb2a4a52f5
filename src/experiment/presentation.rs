//! A comparison as tables, a spreadsheet and a plot.

use super::comparison::{Comparison, Figures, Method, ProgramComparison};
use crate::model::regions::Region;
use crate::model::stats::Summary;
use crate::model::units::{Bytes, Span};
use crate::render::plot::{BarPanel, bars};
use crate::render::table::{Cell, Table};
use std::time::Duration;

impl std::fmt::Display for Comparison {
    /// The tables, for a terminal.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.tables(Table::text))
    }
}

impl Comparison {
    /// The same tables as on a terminal.
    pub fn markdown(&self) -> String {
        self.tables(Table::markdown)
    }

    /// A row for each program and method, unrounded.
    pub fn csv(&self) -> String {
        let statistics =
            ["idle", "loaded"].map(|phase| ["mean", "stddev", "min", "max"].map(|it| format!("{phase}_{it}")));
        let titles =
            ["program", "method", "unit"].into_iter().chain(statistics.as_flattened().iter().map(String::as_str));
        let mut table = Table::new(titles.chain(["drift_percent"]));
        let columns = |it: Option<Summary>| {
            [it.map(|it| it.mean), it.and_then(|it| it.stddev), it.map(|it| it.min), it.map(|it| it.max)]
        };
        for program in &self.programs {
            for figures in &program.methods {
                let unit = if figures.method.measures_time() { "ns" } else { "bytes" };
                let numbers = [columns(Some(figures.idle)), columns(figures.loaded)].into_iter().flatten();
                let subject = [&program.name, figures.method.title(), unit].map(Cell::text);
                table.push(subject.into_iter().chain(numbers.chain([figures.drift_percent]).map(Cell::figure)));
            }
        }
        table.csv()
    }

    /// A bar chart for each method.
    pub fn svg(&self) -> String {
        let panel = |method: Method| {
            let (unit, size) = if method.measures_time() { ("ms", 1e6) } else { ("KiB", 1024.0) };
            let scaled =
                |it: Summary| Summary { mean: it.mean / size, min: it.min / size, max: it.max / size, stddev: None };
            let row = |program: &ProgramComparison| {
                let figures = program.by(method);
                vec![figures.map(|it| scaled(it.idle)), figures.and_then(|it| it.loaded).map(scaled)]
            };
            BarPanel { title: format!("{} ({unit})", method.title()), rows: self.programs.iter().map(row).collect() }
        };
        let names: Vec<_> = self.programs.iter().map(|program| program.name.as_str()).collect();
        bars(&names, &["idle", &format!("under {} busy threads", self.load)], &Method::ALL.map(panel))
    }

    fn tables(&self, draw: fn(&Table) -> String) -> String {
        let measured: Vec<_> = self.programs.iter().filter(|program| !program.methods.is_empty()).collect();
        let mut tables = match measured[..] {
            [] => Vec::new(),
            [program] => vec![by_method(program)],
            _ => [true, false].map(|time| by_program(&measured, time)).into(),
        };
        tables.extend(regions(&measured));
        let model = (!tables.is_empty()).then(|| format!("Fuel is under the cost model {}.\n", self.cost_model.name()));
        tables.iter().map(draw).chain(model).collect::<Vec<_>>().join("\n")
    }
}

impl ProgramComparison {
    fn by(&self, method: Method) -> Option<&Figures> {
        self.methods.iter().find(|figures| figures.method == method)
    }
}

fn by_method(program: &ProgramComparison) -> Table {
    let mut table = Table::new([&program.name, "idle", "spread", "loaded", "spread", "drift"]);
    for Figures { method, idle, loaded, drift_percent } in &program.methods {
        let cells = |it: Option<Summary>| [it.map(|it| amount(*method, it.mean)), it.and_then(spread)];
        let figures = [cells(Some(*idle)), cells(*loaded)].into_iter().flatten().chain([drift_percent.map(drift)]);
        table.push([Cell::text(method.title())].into_iter().chain(figures.map(Cell::figure)));
    }
    table
}

/// Each cell is the idle mean, its spread, and its drift under load.
fn by_program(programs: &[&ProgramComparison], time: bool) -> Table {
    let methods = || Method::ALL.into_iter().filter(|method| method.measures_time() == time);
    let corner = if time { "time, ±spread, drift" } else { "space, ±spread, drift" };
    let mut table = Table::new([corner].into_iter().chain(methods().map(Method::title)));
    for program in programs {
        let cell = |it: &Figures| {
            let parts = [Some(amount(it.method, it.idle.mean)), spread(it.idle), it.drift_percent.map(drift)];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        table.push(
            [Cell::text(&program.name)].into_iter().chain(methods().map(|it| Cell::figure(program.by(it).map(cell)))),
        );
    }
    table
}

fn regions(programs: &[&ProgramComparison]) -> Option<Table> {
    let mut table =
        Table::new(["program", "region", "calls", "native time", "virtual time", "native heap", "sandbox heap"]);
    for (program, region) in programs.iter().flat_map(|program| program.regions.iter().map(move |it| (program, it))) {
        let both = [region.native.as_ref(), Some(&region.sandbox)];
        let times = both.map(|it| Cell::figure(it.map(|it: &Region| Span(Duration::from_nanos(it.time_ns)))));
        let heaps = both.map(|it| Cell::figure(it.map(|it| it.heap_bytes)));
        let subject =
            [Cell::text(&program.name), Cell::text(&region.sandbox.name), Cell::figure(Some(region.sandbox.calls))];
        table.push(subject.into_iter().chain(times).chain(heaps));
    }
    programs.iter().any(|program| !program.regions.is_empty()).then_some(table)
}

fn amount(method: Method, value: f64) -> String {
    match method.measures_time() {
        true => Span(Duration::from_nanos(value as u64)).to_string(),
        false => Bytes(value as u64).to_string(),
    }
}

/// The standard deviation, as a share of the mean.
fn spread(summary: Summary) -> Option<String> {
    summary.stddev.map(|stddev| format!("±{:.0}%", if stddev == 0.0 { 0.0 } else { 100.0 * stddev / summary.mean }))
}

fn drift(percent: f64) -> String {
    format!("{percent:+.0}%")
}
