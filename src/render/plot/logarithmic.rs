//! Logarithmic axes. What is drawn on them is given in powers of ten.

use super::{Area, FONT};
use plotters::prelude::*;
use std::ops::Range;

pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Ticked, Ticked>>;

/// Draws the axes, each of which comes with its title.
pub(super) fn chart<'a, 'b>(
    area: &'a Area<'b>,
    (x, x_title): (&Range<f64>, &str),
    (y, y_title): (&Range<f64>, &str),
) -> Result<Chart<'a, 'b>, DrawingAreaErrorKind<std::io::Error>> {
    let ticked = |axis: &Range<f64>| Ticked(axis.clone(), round_numbers(axis));
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(38)
        .y_label_area_size(70)
        .build_cartesian_2d(ticked(x), ticked(y))?;
    let mut mesh = chart.configure_mesh();
    mesh.label_style((FONT, 14)).light_line_style(TRANSPARENT).x_label_formatter(&tick).y_label_formatter(&tick);
    mesh.x_desc(x_title).y_desc(y_title).draw()?;
    Ok(chart)
}

/// In powers of ten, with a little room.
pub(super) fn axis(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let powers = values.filter(|value| *value > 0.0).map(libm::log10);
    let low = powers.clone().reduce(f64::min).unwrap_or(0.0);
    let high = powers.reduce(f64::max).unwrap_or(0.0);
    let room = ((high - low) * 0.04).max((0.5 - (high - low)) / 2.0);
    low - room..high + room
}

/// The powers of the round numbers on an axis, as many as can be read.
fn round_numbers(axis: &Range<f64>) -> Vec<f64> {
    let span = axis.end - axis.start;
    let leads: &[f64] = if span > 4.0 {
        &[1.0]
    } else if span > 1.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0]
    };
    let decades = (axis.start.floor() as i32..=axis.end.ceil() as i32).step_by(1 + span as usize / 12);
    let powers = decades.flat_map(|decade| leads.iter().map(move |lead| f64::from(decade) + libm::log10(*lead)));
    powers.filter(|power| axis.contains(power)).collect()
}

fn tick(power: &f64) -> String {
    let value: f64 = format!("{:.1e}", libm::exp10(*power)).parse().unwrap_or_default();
    if (1e-4..1e6).contains(&value) { value.to_string() } else { format!("{value:e}") }
}

/// An axis with ticks of our choice.
pub(super) struct Ticked(Range<f64>, Vec<f64>);

impl Ranged for Ticked {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * (value - self.0.start) / (self.0.end - self.0.start)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.1.clone()
    }

    fn range(&self) -> Range<f64> {
        self.0.clone()
    }
}
