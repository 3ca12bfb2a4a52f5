//! One figure at several sizes, and the curve of each class that comes nearest to it.

use super::class::Class;
use super::least_squares::{Term, solve};

/// Below this a base is no faster than a polynomial, at the sizes that can be run.
const LEAST_BASE: f64 = 1.1;
/// More than `scanf`, `printf` or an interpreter spends on one more digit.
const MOST_FUEL_PER_DIGIT: f64 = 600.0;
const UNBOUNDED: f64 = f64::INFINITY;

/// How finely a figure follows the work behind it.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// A difference that means nothing.
    pub step: f64,
    /// The same, as a part of the growth so far.
    pub relative: f64,
    /// A faster class is ruled out once a term of this part of the growth is.
    pub substantial: f64,
    /// Whether the first point may be the start-up's own peak, even if the second is higher.
    pub may_hide: bool,
}

pub(super) struct Series {
    pub sizes: Vec<f64>,
    pub values: Vec<f64>,
    /// The bytes read and written at each size, if they are there because numbers get longer.
    digits: Option<(Class, Vec<f64>)>,
    pub grain: Grain,
    sigmas: Vec<f64>,
}

/// `start + lead * class(n) + lower * companion(n)`
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    pub class: Class,
    pub base: f64,
    start: f64,
    lead: f64,
    lower: f64,
    /// The typical error, in grains.
    pub error: f64,
    /// The points less the parameters.
    pub freedom: usize,
}

impl Curve {
    /// The error, but never below the one grain that means nothing.
    pub(super) fn cost(&self) -> f64 {
        self.error.max(1.0)
    }

    pub(super) fn at(&self, n: f64) -> f64 {
        self.start
            + self.lead * self.class.at(n, self.base)
            + self.class.companion().map_or(0.0, |it| self.lower * it.at(n, 1.0))
    }
}

impl Series {
    /// The sizes rise, and there are two or more.
    pub(super) fn new(sizes: &[f64], values: &[f64], grain: Grain) -> Self {
        // Growth may hide under an earlier peak or in spare room, so a flat start says nothing of its shape.
        let flat = values.windows(2).take_while(|pair| pair[0] == pair[1]).count();
        let hidden = match flat {
            0 => usize::from(grain.may_hide && values.len() > 5),
            _ if flat + 1 == values.len() => 0,
            _ => flat + 1,
        };
        let skipped = hidden.min(values.len().saturating_sub(3));
        let sizes = sizes[skipped..].to_vec();
        let values = values[skipped..].to_vec();
        let least = values.iter().copied().fold(UNBOUNDED, f64::min);
        let first_step = (values[1] - values[0]).abs();
        // Errors count against the growth, so that no start-up cost drowns them.
        let sigmas = values.iter().map(|value| grain.step + grain.relative * (value - least + first_step)).collect();
        Series { sizes, values, digits: None, grain, sigmas }
    }

    /// Allows for the longer numbers of a larger input, which would otherwise pass for a factor of `log n`.
    pub(super) fn with_traffic(self, bytes: &[f64]) -> Self {
        let bytes = &bytes[bytes.len() - self.sizes.len()..];
        let drift = |count: Class| bytes[bytes.len() - 1] / bytes[0] / self.rise(count, 1.0);
        let fits = |count: &Class| match count {
            Class::Constant => bytes.iter().all(|bytes| *bytes <= 256.0) && drift(*count) > 1.0,
            _ => (1.05..=4.0).contains(&drift(*count)),
        };
        let count = [Class::Constant, Class::Linear, Class::Quadratic].into_iter().find(fits);
        Series { digits: count.map(|count| (count, bytes.to_vec())), ..self }
    }

    pub(super) fn ends(&self) -> (f64, f64) {
        (self.sizes[0], self.sizes[self.sizes.len() - 1])
    }

    /// The factor by which a class grows over the sizes.
    pub(super) fn rise(&self, class: Class, base: f64) -> f64 {
        class.at(self.ends().1, base) / class.at(self.ends().0, base).max(1.0)
    }

    fn growth(&self) -> f64 {
        self.values[self.values.len() - 1] - self.values[0]
    }

    /// The nearest curve whose leading term makes at least `share` of the growth, and is no smaller than a real one.
    pub(super) fn nearest(&self, class: Class, share: f64) -> Option<Curve> {
        if class != Class::Exponential {
            return self.nearest_with_base(class, 1.0, share);
        }
        // The term cannot be much below one at the size 0.
        let steepest = libm::pow(1e3 * self.values[self.values.len() - 1].max(1.0), 1.0 / self.ends().1);
        let cost = |base| self.nearest_with_base(class, base, share.max(0.5)).map_or(UNBOUNDED, |curve| curve.error);
        let base = (steepest > LEAST_BASE).then(|| lowest(LEAST_BASE, steepest.min(100.0), cost))?;
        self.nearest_with_base(class, base, share.max(0.5))
    }

    fn nearest_with_base(&self, class: Class, base: f64, share: f64) -> Option<Curve> {
        let (first, last) = self.ends();
        let points = self.sizes.len();
        let column = |at: &dyn Fn(f64) -> f64| self.sizes.iter().map(|&n| at(n)).collect();
        let mut terms = vec![Term { values: column(&|_| 1.0), allowed: self.lowest_start()..=UNBOUNDED }];
        let companion = class.companion().filter(|_| points > 3);
        // The lower term may be negative, as in n (n - 1), but cancels no more than half of the leading one.
        let slack = companion.map_or(0.0, |lower| 0.5 * class.at(first, base) / lower.at(first, base));
        if class != Class::Constant {
            let span = class.at(last, base) - class.at(first, base);
            let least = (share * self.growth() / span).max(if class == Class::Exponential {
                1e-3
            } else {
                self.least_lead(class)
            });
            let values = column(&|n| class.at(n, base) - companion.map_or(0.0, |lower| slack * lower.at(n, base)));
            terms.push(Term { values, allowed: least..=UNBOUNDED });
        }
        terms.extend(companion.map(|lower| Term { values: column(&|n| lower.at(n, base)), allowed: 0.0..=UNBOUNDED }));
        let own_terms = terms.len();
        let digits = self.digits.as_ref().filter(|(count, _)| (*count..=Class::Cubic).contains(&class) && points > 4);
        // A few digits are nothing beside a class that is a power of n, and would only cost it a parameter.
        let digits = digits.filter(|(count, _)| class as usize <= *count as usize + 1);
        terms.extend(digits.map(|(_, bytes)| Term { values: bytes.clone(), allowed: 0.0..=MOST_FUEL_PER_DIGIT }));
        let (found, error) = solve(&terms, &self.values, &self.sigmas)?;
        let freedom =
            points.checked_sub(terms.len() + usize::from(class == Class::Exponential)).filter(|it| *it > 0)?;
        let own = |index: usize| if index < own_terms { found[index] } else { 0.0 };
        let error = (error / freedom as f64).sqrt();
        let lower = own(2) - slack * own(1);
        Some(Curve { class, base, start: own(0), lead: own(1), lower, error, freedom })
    }

    /// With a start far below nothing, a slow class could follow a fast one.
    fn lowest_start(&self) -> f64 {
        -self.values[0] - 2.0 * self.grain.step
    }

    /// A bit for each element is a real term, however coarse the figure, and so is a byte on each of `log n` levels.
    /// Slower ones must come to several steps, or no figure would ever be called constant.
    fn least_lead(&self, class: Class) -> f64 {
        match class {
            Class::Logarithmic | Class::SquareRoot => {
                8.0 * self.grain.step / (class.at(self.ends().1, 1.0) - class.at(self.ends().0, 1.0))
            }
            Class::Linearithmic => 1.0,
            _ => 1.0 / 8.0,
        }
    }

    /// The `p` of the nearest `start + lead * n^p`, and that curve's cost.
    pub(super) fn exponent(&self) -> (f64, f64) {
        let cost = |power: f64| {
            let column = |power: f64| self.sizes.iter().map(|n| libm::pow(n / self.ends().1, power)).collect();
            let terms = [(0.0, self.lowest_start()), (power, 0.0)]
                .map(|(power, least)| Term { values: column(power), allowed: least..=UNBOUNDED });
            solve(&terms, &self.values, &self.sigmas).map_or(UNBOUNDED, |(_, error)| error)
        };
        let power = lowest(0.001, 12.0, cost);
        (power, (cost(power) / self.sizes.len().saturating_sub(3).max(1) as f64).sqrt().max(1.0))
    }

    /// A cost as a part of the growth.
    pub(super) fn misfit(&self, cost: f64) -> f64 {
        cost * self.grain.relative
    }
}

/// Where `cost` is least, by ever finer grids.
fn lowest(mut from: f64, mut to: f64, cost: impl Fn(f64) -> f64) -> f64 {
    const CELLS: u32 = 40;
    for _ in 0..4 {
        let cell = (to - from) / f64::from(CELLS);
        let costs = (0..=CELLS).map(|index| from + cell * f64::from(index)).map(|at| (cost(at), at));
        let best = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(from, |(_, at)| at);
        from = from.max(best - cell);
        to = to.min(best + cell);
    }
    (from + to) / 2.0
}
