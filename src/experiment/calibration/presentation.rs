//! A calibration as tables and as a plot.

use super::{Calibration, MODEL, Sample, fit, geometric_mean, released_prices};
use crate::model::units::{Fuel, nanos};
use crate::render::plot::{self, ScatterPanel};
use crate::render::table::{Cell, Table};
use crate::sandbox::{Amounts, CostModel, Work};
use std::collections::BTreeMap;
use std::fmt;

/// The factors within which a virtual time is counted as near the native one.
const FACTORS: [f64; 2] = [1.5, 2.0];

/// A way to tell a sample's virtual time.
#[derive(Clone, Copy)]
enum Pricing<'a> {
    V1,
    ByWork(&'a Amounts),
}

impl Pricing<'_> {
    /// Each sample's virtual time over its native time, after the one scale that makes their geometric mean 1.
    fn scaled_ratios(self, samples: &[&Sample]) -> (f64, Vec<f64>) {
        let ratio = |sample: &&Sample| match self {
            Pricing::V1 => nanos(CostModel::V1.time(Fuel(sample.v1_fuel))).max(1) as f64 / sample.native_ns as f64,
            Pricing::ByWork(prices) => sample.ratio(prices),
        };
        let ratios: Vec<_> = samples.iter().map(ratio).collect();
        let scale = geometric_mean(&ratios);
        (scale, ratios.into_iter().map(|ratio| ratio / scale).collect())
    }
}

impl Calibration {
    /// The samples by processor and by the kind of program.
    fn groups(&self) -> BTreeMap<(&str, String), Vec<&Sample>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for sample in &self.samples {
            let languages = if sample.is_c_family() { "c, cpp" } else { sample.language.name() };
            let part = if sample.is_fitted() { "in the fit" } else { "held out" };
            groups.entry((sample.processor.as_str(), format!("{languages}: {part}"))).or_default().push(sample);
        }
        groups
    }

    fn agreement(&self, fitted: &Amounts) -> Table {
        let titles = ["processor", "programs", "count", "prices", "scale", "within 1.5x", "within 2x", "real time"];
        let mut table = Table::new(titles);
        let v1_real: fn(&Sample) -> u64 = |sample| sample.v1_real_ns;
        let v2_real: fn(&Sample) -> u64 = |sample| sample.v2_real_ns;
        let mut pricings =
            vec![("v1", Pricing::V1, v1_real), (MODEL.name(), Pricing::ByWork(released_prices()), v2_real)];
        pricings.extend((fitted != released_prices()).then_some(("fitted", Pricing::ByWork(fitted), v2_real)));
        for ((processor, programs), samples) in self.groups() {
            for &(name, pricing, real_ns) in &pricings {
                let (scale, ratios) = pricing.scaled_ratios(&samples);
                let [near, fair] = FACTORS.map(|factor| {
                    let count = ratios.iter().filter(|ratio| (1.0 / factor..=factor).contains(ratio)).count();
                    format!("{count} ({:.0}%)", 100.0 * count as f64 / ratios.len() as f64)
                });
                let real: Vec<_> =
                    samples.iter().map(|sample| real_ns(sample) as f64 / sample.native_ns as f64).collect();
                let names =
                    [Cell::text(processor), Cell::text(&programs), Cell::figure(Some(samples.len())), Cell::text(name)];
                let figures = [format!("{scale:.2}"), near, fair, format!("{:.2}", geometric_mean(&real))];
                table.push(names.into_iter().chain(figures.map(|figure| Cell::figure(Some(figure)))));
            }
        }
        table
    }

    /// An SVG of virtual against native time under `v1` and `v2`, for the C and C++ programs that are held out.
    pub fn svg(&self) -> String {
        let mut groups = self.groups();
        groups.retain(|_, samples| samples.iter().all(|sample| sample.is_c_family() && !sample.is_fitted()));
        let panel = |name: &str, pricing: Pricing<'_>| {
            let series = groups.iter().map(|((processor, _), samples)| {
                let native_ms = samples.iter().map(|sample| sample.native_ns as f64 / 1e6);
                let points = native_ms.zip(pricing.scaled_ratios(samples).1).map(|(ms, ratio)| (ms, ms * ratio));
                (processor.to_string(), points.collect())
            });
            ScatterPanel { y_title: format!("{name}, after one scale (ms)"), series: series.collect() }
        };
        let panels = [panel("v1", Pricing::V1), panel(MODEL.name(), Pricing::ByWork(released_prices()))];
        plot::scatter("native time (ms), with lines at 1.5x and 2x", &panels, &FACTORS)
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fitted = fit::prices(&self.samples);
        let mut prices = Table::new(["work, in 1/320 ns", MODEL.name(), "fitted"]);
        for &work in Work::ALL {
            let figures = [released_prices()[work], fitted[work]].map(|price| Cell::figure(Some(price)));
            prices.push([Cell::text(work.name())].into_iter().chain(figures));
        }
        write!(f, "{}\n{}", prices.text(), self.agreement(&fitted).text())
    }
}
