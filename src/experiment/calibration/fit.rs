//! Finds the prices that bring virtual time nearest to native time.
//!
//! The loss is Cauchy's on the logarithm of each program's ratio, so that a program which one compiler happens to treat
//! much better than the other cannot drag the rest along. A second term pulls each price towards what that work is
//! known to take, and so decides the prices that few programs bear on.

use super::{MODEL, Sample, geometric_mean};
use crate::sandbox::{Amounts, Work};

/// Beyond this logarithm of a ratio, a program counts for less and less.
const TOLERATED_ERROR: f64 = 0.4;
/// The weight of a price's squared logarithmic distance from its expected value.
const PULL: f64 = 0.1;
/// The search multiplies or divides one price at a time by each of these in turn, for as long as that helps.
const STEPS: [f64; 4] = [2.0, 1.3, 1.1, 1.03];

/// What a kind of work is expected to take, and the least that it may cost, in nanoseconds.
///
/// The least is about a third of the real time of a loop of nothing else, so that no program can spin cheaply. Stalls
/// and declared work need none.
fn expected_and_least(work: Work) -> (f64, f64) {
    use Work::*;
    match work {
        Simple => (0.04, 0.02),
        Select => (0.15, 0.05),
        Multiply => (0.15, 0.05),
        DivideByConstant => (0.6, 0.2),
        Divide => (1.5, 0.8),
        Float => (0.12, 0.08),
        FloatDivide => (2.0, 0.8),
        FloatSequence => (0.5, 0.4),
        Vector => (0.12, 0.1),
        Load => (0.06, 0.03),
        Store => (0.15, 0.135),
        Lookup => (0.1, 0.1),
        Loop => (0.15, 0.13),
        Wait => (0.15, 0.11),
        Branch => (0.15, 0.15),
        BranchTable => (1.0, 0.5),
        Call => (1.8, 1.8),
        IndirectCall => (2.2, 2.0),
        Bulk => (3.0, 2.5),
        BulkByte => (0.02, 0.01),
        RuntimeCall => (25.0, 25.0),
        TableElement => (2.0, 2.0),
        X87 => (0.5, 0.0),
        X87Divide => (3.0, 0.0),
        StreamRead => (15.0, 0.0),
        StreamByte => (1.0, 0.0),
        SyncedByte => (15.0, 0.0),
        StreamWrite => (10.0, 0.0),
        SyncedWrite => (20.0, 0.0),
        StreamDecimal => (150.0, 0.0),
        NearMiss => (1.0, 0.0),
        FarMiss => (3.0, 0.0),
        ChainedNearMiss => (8.0, 0.0),
        AwaitedFarMiss => (100.0, 0.0),
        PrefetchedLine => (0.5, 0.0),
        PrefetchedFarBlock => (8.0, 0.0),
        FarByte => (0.05, 0.02),
        PageFault => (1000.0, 0.0),
        Misprediction => (10.0, 0.0),
        // These two are units of time already, and are not fitted.
        DeclaredNanosecond => (1.0, 1.0),
        Host => (0.05, 0.05),
    }
}

fn in_parts(nanoseconds: f64) -> u64 {
    ((nanoseconds * MODEL.parts_per_nanosecond() as f64).round() as u64).max(1)
}

/// Fits the samples that are not held out.
pub(super) fn prices(samples: &[Sample]) -> Amounts {
    let fitted: Vec<_> = samples.iter().filter(|sample| sample.is_fitted()).collect();
    let by_processor: Vec<_> = fitted.chunk_by(|a, b| a.processor == b.processor).collect();
    let mut prices = Amounts::ZERO;
    Work::ALL.iter().for_each(|&work| prices[work] = in_parts(expected_and_least(work).0));
    let mut least_loss = loss(&by_processor, &prices);
    for step in STEPS {
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for &work in Work::ALL.iter().filter(|work| !matches!(work, Work::DeclaredNanosecond | Work::Host)) {
                for round in [|price: f64, step| f64::ceil(price * step), |price, step| f64::floor(price / step)] {
                    let mut tried = prices;
                    tried[work] = (round(prices[work] as f64, step) as u64).max(in_parts(expected_and_least(work).1));
                    let tried_loss = loss(&by_processor, &tried);
                    if tried_loss < least_loss {
                        least_loss = tried_loss;
                        prices = tried;
                        has_improved = true;
                    }
                }
            }
        }
    }
    prices
}

/// The first processor sets the scale, and each of the others may be faster or slower by a factor of its own.
fn loss(by_processor: &[&[&Sample]], prices: &Amounts) -> f64 {
    let mut loss = 0.0;
    for (index, samples) in by_processor.iter().enumerate() {
        let ratios: Vec<_> = samples.iter().map(|sample| sample.ratio(prices)).collect();
        let scale = if index == 0 { 1.0 } else { geometric_mean(&ratios) };
        let errors = ratios.iter().map(|ratio| libm::log(ratio / scale) / TOLERATED_ERROR);
        loss += TOLERATED_ERROR * TOLERATED_ERROR * errors.map(|error| libm::log1p(error * error)).sum::<f64>();
    }
    let distance = |&work: &Work| libm::log(prices[work] as f64 / in_parts(expected_and_least(work).0) as f64);
    loss + PULL * Work::ALL.iter().map(distance).map(|distance| distance * distance).sum::<f64>()
}
