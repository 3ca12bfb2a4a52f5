//! Curves on logarithmic axes, one panel below another.

use super::{Area, Drawn, FONT, colour, svg, with_legend};
use plotters::prelude::*;
use std::ops::Range;

const PANEL_SIZE: (u32, u32) = (960, 380);
const LONGEST_NAME: usize = 18;

pub(crate) struct GrowthPanel {
    pub y_title: String,
    pub curves: Vec<Curve>,
    /// Upright lines, each with its caption.
    pub marks: Vec<(f64, String)>,
}

pub(crate) struct Curve {
    pub name: String,
    pub note: Option<String>,
    pub points: Vec<(f64, f64)>,
    /// Points that are no part of the line.
    pub strays: Vec<(f64, f64)>,
}

pub(crate) fn growth(x_title: &str, panels: &[GrowthPanel]) -> String {
    svg((PANEL_SIZE.0, PANEL_SIZE.1 * panels.len() as u32), |area| {
        area.split_evenly((panels.len(), 1)).iter().zip(panels).try_for_each(|(area, panel)| draw(area, x_title, panel))
    })
}

/// In powers of ten, with a little room.
fn axis(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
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

fn draw(area: &Area<'_>, x_title: &str, panel: &GrowthPanel) -> Drawn {
    let title = |curve: &Curve| {
        let end: String = curve.name.chars().skip(curve.name.chars().count().saturating_sub(LONGEST_NAME)).collect();
        curve.note.iter().fold(end, |name, note| format!("{name}: {note}"))
    };
    let titles: Vec<_> = panel.curves.iter().map(title).collect();
    let area = with_legend(area, &titles.iter().map(String::as_str).collect::<Vec<_>>())?;
    let all = panel.curves.iter().flat_map(|curve| curve.points.iter().chain(&curve.strays));
    let x = axis(all.clone().map(|point| point.0));
    let y = axis(all.map(|point| point.1));
    let ticked = |axis: &Range<f64>| Ticked(axis.clone(), round_numbers(axis));
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(38)
        .y_label_area_size(70)
        .build_cartesian_2d(ticked(&x), ticked(&y))?;
    let mut mesh = chart.configure_mesh();
    mesh.label_style((FONT, 14)).light_line_style(TRANSPARENT).x_label_formatter(&tick).y_label_formatter(&tick);
    mesh.x_desc(x_title).y_desc(&panel.y_title).draw()?;
    let placed = |&(across, up): &(f64, f64)| (libm::log10(across), libm::log10(up).max(y.start));
    for (series, curve) in panel.curves.iter().enumerate() {
        let pen = colour(series).stroke_width(2);
        chart.draw_series(LineSeries::new(curve.points.iter().map(placed), pen.filled()).point_size(3))?;
        chart.draw_series(curve.strays.iter().map(|point| Cross::new(placed(point), 5, pen)))?;
    }
    let marks = panel.marks.iter().map(|(at, caption)| (libm::log10(*at), caption));
    for (row, (at, caption)) in (0..).zip(marks.filter(|(at, _)| x.contains(at))) {
        chart.draw_series(LineSeries::new([(at, y.start), (at, y.end)], BLACK.mix(0.6)))?;
        let left = if at > x.start.midpoint(x.end) { -6 - 6 * caption.len() as i32 } else { 6 };
        chart.draw_series([
            EmptyElement::at((at, y.end)) + Text::new(caption.clone(), (left, 4 + 16 * row), (FONT, 14))
        ])?;
    }
    Ok(())
}

/// An axis with ticks of our choice.
struct Ticked(Range<f64>, Vec<f64>);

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
