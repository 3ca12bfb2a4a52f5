//! A [`Scaling`] as text, CSV and a plot.

use super::report::{Crossover, Growth, Point, ProgramGrowth, Scaling};
use crate::model::text::printable;
use crate::model::units::{Bytes, Span};
use crate::render::plot::{self, Curve, GrowthPanel};
use crate::render::table::{Cell, Table};
use crate::sandbox::Status;
use indicatif::HumanCount;
use std::fmt;
use std::time::Duration;

impl Scaling {
    /// One row for each program and size, unrounded.
    pub fn csv(&self) -> String {
        let mut table =
            Table::new(["program", "size", "status", "fuel", "time_ns", "memory_bytes", "heap_bytes", "stack_bytes"]);
        for (program, point) in
            self.programs().flat_map(|program| program.points.iter().map(move |point| (program, point)))
        {
            let start =
                [Cell::text(&program.name), Cell::figure(Some(point.size)), Cell::text(status_name(point.status))];
            let parts = [point.memory.map(|it| it.heap_bytes.0), point.memory.map(|it| it.stack_bytes.0)];
            let figures = [point.fuel.0, point.time_ns, point.memory_bytes.0].map(Some).into_iter().chain(parts);
            table.push(start.into_iter().chain(figures.map(Cell::figure)));
        }
        table.csv()
    }

    /// Time and memory against size, on logarithmic axes.
    pub fn svg(&self) -> String {
        let panel = |y_title: &str, growth: fn(&ProgramGrowth) -> &Option<Growth>, figure: fn(&Point) -> f64, marks| {
            let curve = |program: &ProgramGrowth| {
                let points = |ended_well| {
                    let points = program.points.iter().filter(|point| (point.status == Status::Ok) == ended_well);
                    points.map(|point| (point.size as f64, figure(point))).collect()
                };
                let class = growth(program)
                    .as_ref()
                    .map(|it| format!("{}{}", it.best_fit, if it.confident { "" } else { "?" }));
                Curve { name: program.name.clone(), note: class, points: points(true), strays: points(false) }
            };
            GrowthPanel { y_title: y_title.into(), curves: self.programs().map(curve).collect(), marks }
        };
        let mark =
            |crossover: &Crossover| (crossover.size as f64, format!("crossover at {}", HumanCount(crossover.size)));
        let marks = self.crossovers.iter().map(mark).collect();
        plot::growth(
            "size (a cross is a run that failed or hit a limit)",
            &[
                panel("virtual time (ms)", |it| &it.time, |point| point.time_ns as f64 / 1e6, marks),
                panel(
                    "peak memory (MiB)",
                    |it| &it.space,
                    |point| point.memory_bytes.0 as f64 / Bytes::mib(1).0 as f64,
                    Vec::new(),
                ),
            ],
        )
    }
}

fn status_name(status: Status) -> String {
    serde_json::json!(status).as_str().unwrap_or_default().to_owned()
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, program) in self.programs().enumerate() {
            let mut table = Table::new(["size", "fuel", "time", "memory", ""]);
            for Point { size, fuel, time_ns, memory_bytes, message, .. } in &program.points {
                let time = Span(Duration::from_nanos(*time_ns));
                let figures =
                    [HumanCount(*size).to_string(), fuel.to_string(), time.to_string(), memory_bytes.to_string()];
                let note =
                    message.as_ref().map(|message| format!("left out: {}", message.lines().next().unwrap_or_default()));
                table.push(figures.map(Cell::Figure).into_iter().chain([Cell::Text(note.unwrap_or_default())]));
            }
            write!(f, "{}{}\n{}", if index > 0 { "\n" } else { "" }, printable(&program.name), table.text())?;
            program.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {}", printable(warning)))?;
            let Some((time, space)) = program.time.as_ref().zip(program.space.as_ref()) else {
                writeln!(f, "no fit: that takes three runs that end well")?;
                continue;
            };
            write_growth(f, "time ", time, Span(Duration::from_nanos(self.limits.time_ns)))?;
            write_growth(f, "space", space, self.limits.memory_bytes)?;
        }
        for (index, Crossover { size, faster_below, faster_above, predicted }) in self.crossovers.iter().enumerate() {
            let gap = if index == 0 { "\n" } else { "" };
            let verb = if *predicted { "should overtake" } else { "overtakes" };
            writeln!(
                f,
                "{gap}{} {verb} {} at about {}",
                printable(faster_above),
                printable(faster_below),
                HumanCount(*size)
            )?;
        }
        Ok(())
    }
}

fn write_growth(f: &mut fmt::Formatter<'_>, what: &str, growth: &Growth, limit: impl fmt::Display) -> fmt::Result {
    let Growth { best_fit, runner_up, .. } = growth;
    let shape = growth
        .base
        .map(|base| format!(", base {base:.2}"))
        .or(growth.exponent.map(|power| format!(", exponent {power:.2}")));
    let doubt = if growth.confident { "" } else { "?" };
    write!(f, "{what}  {best_fit}{doubt}  (runner-up {runner_up}{})", shape.unwrap_or_default())?;
    match growth.largest_size {
        Some(size) => writeln!(f, "; {limit} is enough up to about {}", HumanCount(size))?,
        None => writeln!(f)?,
    }
    if let [slowest, .., fastest] = growth.possible.as_slice() {
        writeln!(
            f,
            "       these sizes cannot tell the classes from {slowest} to {fastest} apart: try more of them, or larger ones"
        )?;
    }
    Ok(())
}
