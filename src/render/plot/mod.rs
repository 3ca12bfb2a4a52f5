//! SVG plots. They know nothing of what they show.

mod bars;
mod flames;
mod growth;
mod lines;
mod logarithmic;
mod scatter;

pub(crate) use bars::{BarPanel, bars};
pub(crate) use flames::flames;
pub(crate) use growth::{Curve, GrowthPanel, growth};
pub(crate) use lines::{LinePanel, lines};
pub(crate) use scatter::{ScatterPanel, scatter};

use plotters::coord::Shift;
use plotters::prelude::*;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const LEGEND_HEIGHT: u32 = 28;

fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

fn svg(size: (u32, u32), draw: impl FnOnce(&Area<'_>) -> Drawn) -> String {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)
            .and_then(|()| draw(&area))
            .and_then(|()| area.present())
            .expect("drawing to memory cannot fail");
    }
    svg
}

/// Names the series in a strip at the top, where it hides no data, and gives the area below.
fn with_legend<'a>(area: &Area<'a>, names: &[&str]) -> Result<Area<'a>, DrawingAreaErrorKind<std::io::Error>> {
    let (strip, rest) = area.split_vertically(LEGEND_HEIGHT);
    let mut left = 16;
    for (series, name) in names.iter().enumerate() {
        let name = label(name);
        strip.draw(&Rectangle::new([(left, 10), (left + 12, 22)], colour(series).filled()))?;
        strip.draw(&Text::new(name.as_str(), (left + 17, 11), (FONT, 15)))?;
        left += 36 + 7 * name.chars().count() as i32;
    }
    Ok(rest)
}

fn label(text: &str) -> String {
    crate::model::text::printable(text).chars().take(28).collect()
}

/// The end of an axis from zero, with a little room, and never empty.
fn axis_end(values: impl Iterator<Item = f64>) -> f64 {
    let highest = values.fold(0.0, f64::max);
    if highest > 0.0 { highest * 1.05 } else { 1.0 }
}

fn tick(value: &f64) -> String {
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
