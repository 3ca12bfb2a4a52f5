//! Sets virtual time against a processor's own, and fits the prices of `v2` to it.

mod fit;
mod measuring;
mod presentation;
mod table;

use crate::sandbox::{Amounts, CostModel, Work};
use crate::toolchain::Language;

/// The model whose prices are fitted.
const MODEL: CostModel = CostModel::V2;
/// One problem in this many is left out of the fit.
const HELD_OUT_EVERY: u32 = 3;

/// Measurements of programs on one or more processors. Its text says how well each cost model tells their native
/// time, and which prices they would give `v2`.
#[derive(Clone, Debug, Default)]
pub struct Calibration {
    samples: Vec<Sample>,
}

/// One program on one input and one processor.
#[derive(Clone, Debug)]
struct Sample {
    processor: String,
    problem: String,
    program: String,
    input: String,
    language: Language,
    native_ns: u64,
    /// The real time of the sandbox under `v1`.
    v1_real_ns: u64,
    v2_real_ns: u64,
    v1_fuel: u64,
    work: Amounts,
}

impl Calibration {
    /// Whether it has no measurements.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// Adds another's measurements. The first processor sets the scale of the fit.
    pub fn extend(&mut self, other: Calibration) {
        self.samples.extend(other.samples);
    }
}

impl Sample {
    /// Solutions of one problem are much alike, so they all fall on one side. The other languages are never fitted.
    fn is_fitted(&self) -> bool {
        self.is_c_family() && !crc32fast::hash(self.problem.as_bytes()).is_multiple_of(HELD_OUT_EVERY)
    }

    fn is_c_family(&self) -> bool {
        matches!(self.language, Language::C | Language::Cpp)
    }

    /// Virtual time over native time, with these prices for its work.
    fn ratio(&self, prices: &Amounts) -> f64 {
        let parts: f64 = Work::ALL.iter().map(|&work| self.work[work] as f64 * prices[work] as f64).sum();
        parts / MODEL.parts_per_nanosecond() as f64 / self.native_ns as f64
    }
}

fn released_prices() -> &'static Amounts {
    MODEL.work_prices().expect("the model prices work")
}

fn geometric_mean(values: &[f64]) -> f64 {
    libm::exp(values.iter().map(|&value| libm::log(value)).sum::<f64>() / values.len() as f64)
}
