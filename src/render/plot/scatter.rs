//! Points that should lie on the diagonal of logarithmic axes, one panel beside another.

use super::logarithmic::{axis, chart};
use super::{colour, svg, with_legend};
use plotters::prelude::*;

const PANEL_SIZE: (u32, u32) = (480, 480);

pub(crate) struct ScatterPanel {
    pub y_title: String,
    /// Each one's name and points.
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

/// Each of `factors` gets a line on either side of the diagonal. All panels have the same axes.
pub(crate) fn scatter(x_title: &str, panels: &[ScatterPanel], factors: &[f64]) -> String {
    let points = panels.iter().flat_map(|panel| &panel.series).flat_map(|(_, points)| points);
    let both = axis(points.flat_map(|&(across, up)| [across, up]));
    svg((PANEL_SIZE.0 * panels.len() as u32, PANEL_SIZE.1), |area| {
        for (area, panel) in area.split_evenly((1, panels.len())).iter().zip(panels) {
            let area = with_legend(area, &panel.series.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;
            let mut chart = chart(&area, (&both, x_title), (&both, &panel.y_title))?;
            for distance in factors.iter().map(|&factor| libm::log10(factor)) {
                let below = [(both.start + distance, both.start), (both.end, both.end - distance)];
                for line in [below, below.map(|(across, up)| (up, across))] {
                    chart.draw_series(LineSeries::new(line, BLACK.mix(0.5)))?;
                }
            }
            for (series, (_, points)) in panel.series.iter().enumerate() {
                let placed = points.iter().map(|&(across, up)| (libm::log10(across), libm::log10(up)));
                chart.draw_series(placed.map(|point| Circle::new(point, 3, colour(series).mix(0.7).filled())))?;
            }
        }
        Ok(())
    })
}
