//! A grid of bar charts with the same rows.

use super::{Area, Drawn, FONT, LEGEND_HEIGHT, axis_end, colour, label, svg, tick, with_legend};
use crate::model::stats::Summary;
use plotters::prelude::*;

const COLUMNS: usize = 3;
const PANEL_WIDTH: u32 = 380;

pub(crate) struct BarPanel {
    pub title: String,
    /// For each row, a bar for each series. It ends at the mean, with a line from the least value to the most.
    pub rows: Vec<Vec<Option<Summary>>>,
}

pub(crate) fn bars(rows: &[&str], series: &[&str], panels: &[BarPanel]) -> String {
    let grid = (panels.len().div_ceil(COLUMNS), COLUMNS);
    let panel_height = 80 + 26 * rows.len() as u32;
    svg((PANEL_WIDTH * COLUMNS as u32, LEGEND_HEIGHT + panel_height * grid.0 as u32), |area| {
        let areas = with_legend(area, series)?.split_evenly(grid);
        areas.iter().zip(panels).try_for_each(|(area, panel)| draw(area, rows, panel))
    })
}

fn draw(area: &Area<'_>, names: &[&str], panel: &BarPanel) -> Drawn {
    let end = axis_end(panel.rows.iter().flatten().flatten().map(|bar| bar.max));
    let widest = names.iter().map(|name| label(name).chars().count() as u32).max().unwrap_or(0);
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 17))
        .margin(12)
        .x_label_area_size(22)
        .y_label_area_size(12 + 6 * widest)
        .build_cartesian_2d(0.0..end, names.len() as f64 - 0.5..-0.5)?;
    let name_at = |row: &f64| names.get(*row as usize).filter(|_| row.fract() == 0.0).map(|name| label(name));
    let mut mesh = chart.configure_mesh();
    mesh.disable_y_mesh().max_light_lines(0).label_style((FONT, 13)).x_labels(5).x_label_formatter(&tick);
    mesh.y_labels(names.len() + 1).y_label_formatter(&|row| name_at(row).unwrap_or_default()).draw()?;
    for (row, bars) in panel.rows.iter().enumerate() {
        let thickness = 0.8 / bars.len() as f64;
        for (series, bar) in bars.iter().enumerate().filter_map(|(series, bar)| Some((series, (*bar)?))) {
            let top = row as f64 - 0.4 + thickness * series as f64;
            let middle = top + thickness / 2.0;
            chart.draw_series([Rectangle::new([(0.0, top), (bar.mean, top + thickness)], colour(series).filled())])?;
            chart.draw_series([PathElement::new([(bar.min, middle), (bar.max, middle)], BLACK)])?;
        }
    }
    Ok(())
}
