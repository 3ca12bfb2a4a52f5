//! Which class a series belongs to, and which others its sizes cannot rule out.

use super::class::Class;
use super::series::{Curve, Series};

/// A term below this part of the growth is no evidence for its class.
const NOTICEABLE: f64 = 0.05;
/// Below this, caches of small numbers and the like add as much as a logarithm does.
const SETTLED_SIZE: f64 = 16_000.0;
/// On a narrower range, only classes that part by this factor over it are told apart.
const SEPARATION: f64 = 4.0;
/// A curve that is further from the points than this describes nothing.
const WORST_MISFIT: f64 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub best: Class,
    pub runner_up: Class,
    /// The slowest and the fastest growth that is not ruled out.
    pub possible: (Class, Class),
}

impl Choice {
    /// For a series of three points or more.
    pub(super) fn of(series: &Series) -> Option<Self> {
        // A leading term is believed only if it is much larger than what its curve leaves unexplained.
        let believable = |class| {
            let unexplained = series.misfit(series.nearest(class, NOTICEABLE)?.error);
            series.nearest(class, (20.0 * unexplained).clamp(NOTICEABLE, 0.7))
        };
        let curves: Vec<_> = Class::ALL.into_iter().filter_map(believable).collect();
        let nearest = cheapest(curves.iter().copied())?;
        // More terms always fit noise better, the more so with few points to spare.
        let score = |curve: &Curve| (curve.error + 0.5) * (1.0 + 4.0 / curve.freedom as f64);
        let best = *curves.iter().min_by(|a, b| score(a).total_cmp(&score(b)))?;
        // What a constant figure does grow by is digits, and a part of that would always pass for `log n`.
        let substantial = if best.class == Class::Constant { 1.0 } else { series.grain.substantial };
        let rival = |class: Class| series.nearest(class, if class > best.class { substantial } else { NOTICEABLE });
        let rivals: Vec<_> = Class::ALL.into_iter().filter(|class| *class != best.class).filter_map(rival).collect();
        let margin = 2.5 + 8.0 / (best.freedom * best.freedom) as f64;
        let stands = |rival: &&Curve| {
            let is_worse = rival.cost() > best.cost() * margin && rival.class != nearest.class;
            !(is_worse && can_tell(series, &best, rival) && series.misfit(best.cost()) <= WORST_MISFIT)
        };
        let mut possible: Vec<_> = rivals.iter().filter(stands).map(|rival| rival.class).chain([best.class]).collect();
        let (power, cost) = series.exponent();
        if best.class != Class::Exponential && cost * 3.0 < best.cost() {
            possible.extend(classes_around(power));
        }
        let possible = (*possible.iter().min()?, *possible.iter().max()?);
        let is_near = |rival: &Curve| (rival.class as usize).abs_diff(best.class as usize) == 1;
        let runner_up = cheapest(rivals.iter().copied().filter(is_near)).or(cheapest(rivals.into_iter()))?.class;
        Some(Choice { best: best.class, runner_up, possible })
    }

    /// With doubt, if `class` is faster than all that were possible.
    pub(super) fn allowing(self, class: Class) -> Choice {
        Choice { possible: (self.possible.0, self.possible.1.max(class)), ..self }
    }

    /// For the sum of two figures.
    pub(super) fn plus(self, other: Choice) -> Choice {
        let possible = (self.possible.0.max(other.possible.0), self.possible.1.max(other.possible.1));
        let Choice { best, runner_up, .. } =
            if (other.best, other.possible.1) > (self.best, self.possible.1) { other } else { self };
        Choice { best, runner_up, possible }
    }
}

fn cheapest(curves: impl Iterator<Item = Curve>) -> Option<Curve> {
    curves.min_by(|a, b| a.cost().total_cmp(&b.cost()))
}

/// Small sizes and long numbers make growth look faster than it is, so it takes more to rule out a slower class.
fn can_tell(series: &Series, best: &Curve, rival: &Curve) -> bool {
    let ratio = series.rise(best.class, best.base) / series.rise(rival.class, rival.base);
    let points = series.sizes.len();
    let range = series.rise(Class::Linear, 1.0);
    let is_wide = points >= 5 && range >= 16.0;
    let is_apart = points >= 4 && ratio.max(1.0 / ratio) >= SEPARATION;
    match (rival.class, best.class) {
        (faster, slower) if faster > slower => is_apart || (points >= 4 && range >= 8.0),
        (Class::Constant, Class::Logarithmic)
        | (Class::Logarithmic, Class::SquareRoot)
        | (Class::Linear, Class::Linearithmic) => is_wide && series.ends().1 >= SETTLED_SIZE,
        _ => is_wide || is_apart,
    }
}

/// For growth such as `n^1.5`, which has no class of its own.
fn classes_around(power: f64) -> Vec<Class> {
    match power {
        0.15..0.4 => vec![Class::Logarithmic, Class::SquareRoot],
        0.6..0.9 => vec![Class::SquareRoot, Class::Linear],
        1.25..1.9 => vec![Class::Linearithmic, Class::Quadratic],
        2.15..2.9 => vec![Class::Quadratic, Class::Cubic],
        3.15.. => vec![Class::Cubic, Class::Exponential],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::fitting::FUEL;
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn choose(sizes: &[f64], value: impl Fn(usize, f64) -> f64) -> Choice {
        let values: Vec<_> = sizes.iter().enumerate().map(|(index, n)| value(index, *n).round()).collect();
        Choice::of(&Series::new(sizes, &values, FUEL)).unwrap()
    }

    fn sizes(class: Class, factor: f64, count: i32) -> Vec<f64> {
        let nth = |n: i32| {
            if class == Class::Exponential { 8.0 + f64::from(n) * factor.ceil() } else { 200.0 * factor.powi(n) }
        };
        (0..count).map(|n| nth(n).round()).collect()
    }

    #[test]
    fn each_class_is_named_behind_a_large_start_up_cost() {
        for class in Class::ALL {
            let choice = choose(&sizes(class, 2.0, 8), |_, n| 5e7 + 300.0 * class.at(n, 1.6));
            assert_eq!((choice.best, choice.possible), (class, (class, class)));
        }
    }

    #[test]
    fn growth_between_two_classes_is_neither() {
        let choice = choose(&sizes(Class::Linear, 2.0, 8), |_, n| 20.0 * n.powf(1.5));
        assert_eq!(choice.possible, (Class::Linearithmic, Class::Quadratic));
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_true_class_is_never_ruled_out(
            class in prop::sample::select(&Class::ALL[1..]),
            factor in 1.02..3.0,
            count in 3..10,
            noise in prop::sample::select(&[0.0, 0.003, 0.03][..]),
            errors in prop::array::uniform10(-1.0..1.0),
        ) {
            let choice = choose(&sizes(class, factor, count), |index, n| 1e5 + 500.0 * class.at(n, 2.0) * (1.0 + noise * errors[index]));
            prop_assert!(choice.best == class || choice.possible.0 != choice.possible.1, "{choice:?}");
        }
    }
}
