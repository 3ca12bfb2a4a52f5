//! Line charts, one below another.

use super::{Area, Drawn, FONT, axis_end, colour, svg, tick, with_legend};
use plotters::prelude::*;

const PANEL_SIZE: (u32, u32) = (960, 260);

pub(crate) struct LinePanel {
    pub y_title: String,
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

pub(crate) fn lines(x_title: &str, panels: &[LinePanel]) -> String {
    let x_end = axis_end(panels.iter().flat_map(points).map(|(x, _)| x));
    svg((PANEL_SIZE.0, PANEL_SIZE.1 * panels.len() as u32), |area| {
        let areas = area.split_evenly((panels.len(), 1));
        areas.iter().zip(panels).try_for_each(|(area, panel)| draw(area, x_title, x_end, panel))
    })
}

fn points(panel: &LinePanel) -> impl Iterator<Item = (f64, f64)> {
    panel.series.iter().flat_map(|(_, points)| points.iter().copied())
}

fn draw(area: &Area<'_>, x_title: &str, x_end: f64, panel: &LinePanel) -> Drawn {
    let area = with_legend(area, &panel.series.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(38)
        .y_label_area_size(56)
        .build_cartesian_2d(0.0..x_end, 0.0..axis_end(points(panel).map(|(_, y)| y)))?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).label_style((FONT, 14)).x_label_formatter(&tick).y_label_formatter(&tick).y_labels(6);
    mesh.x_desc(x_title).y_desc(&panel.y_title).draw()?;
    for (series, (_, points)) in panel.series.iter().enumerate() {
        chart.draw_series(LineSeries::new(points.iter().copied(), colour(series).stroke_width(2)).point_size(1))?;
    }
    Ok(())
}
