//! Curves on logarithmic axes, one panel below another.

use super::logarithmic::{axis, chart};
use super::{Area, Drawn, FONT, colour, svg, with_legend};
use plotters::prelude::*;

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
    let mut chart = chart(&area, (&x, x_title), (&y, &panel.y_title))?;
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
