//! Weighted least squares with a bound on each coefficient, for a handful of terms.

use std::ops::RangeInclusive;

pub(super) struct Term {
    pub values: Vec<f64>,
    pub allowed: RangeInclusive<f64>,
}

/// The coefficients, and the sum of the squared errors in units of `sigmas`.
///
/// At the optimum each coefficient is either free or at a bound, so every such choice is tried.
pub(super) fn solve(terms: &[Term], observed: &[f64], sigmas: &[f64]) -> Option<(Vec<f64>, f64)> {
    let weighted = |values: &[f64]| values.iter().zip(sigmas).map(|(value, sigma)| value / sigma).collect::<Vec<_>>();
    let columns: Vec<_> = terms.iter().map(|term| weighted(&term.values)).collect();
    let attempt = |choice: usize| {
        let bound = |(index, term): (u32, &Term)| {
            [None, Some(*term.allowed.start()), Some(*term.allowed.end())][choice / 3usize.pow(index) % 3]
        };
        let fixed: Vec<_> = (0..).zip(terms).map(bound).collect();
        if fixed.iter().flatten().any(|bound| bound.is_infinite()) {
            return None;
        }
        let mut rest = weighted(observed);
        let mut free = Vec::new();
        for (column, fixed) in columns.iter().zip(&fixed) {
            match fixed {
                Some(coefficient) => subtract(&mut rest, *coefficient, column),
                None => free.push(column.clone()),
            }
        }
        let mut found = project(&free, &mut rest)?.into_iter();
        let coefficients: Vec<_> = fixed.iter().map(|fixed| fixed.or_else(|| found.next())).collect::<Option<_>>()?;
        let is_allowed = terms.iter().zip(&coefficients).all(|(term, coefficient)| term.allowed.contains(coefficient));
        Some((coefficients, dot(&rest, &rest))).filter(|(_, error)| is_allowed && error.is_finite())
    };
    (0..3usize.pow(terms.len() as u32)).filter_map(attempt).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Modified Gram-Schmidt, which leaves the residual in `rest`. `None` if the columns depend on each other.
fn project(columns: &[Vec<f64>], rest: &mut [f64]) -> Option<Vec<f64>> {
    let Some((first, others)) = columns.split_first() else { return Some(Vec::new()) };
    let along = |vector: &[f64]| dot(vector, first) / dot(first, first);
    let own = along(rest);
    let shares = others.iter().map(|other| along(other)).collect::<Vec<_>>();
    subtract(rest, own, first);
    let mut remainders = others.to_vec();
    remainders.iter_mut().zip(&shares).for_each(|(remainder, share)| subtract(remainder, *share, first));
    if remainders.iter().zip(others).any(|(left, whole)| dot(left, left) <= 1e-20 * dot(whole, whole)) {
        return None;
    }
    let later = project(&remainders, rest)?;
    Some([own - dot(&shares, &later)].into_iter().chain(later).collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(from: &mut [f64], times: f64, vector: &[f64]) {
    from.iter_mut().zip(vector).for_each(|(value, other)| *value -= times * other);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_and_a_bound_holds() {
        let line = |most: f64| {
            let terms = [([1.0; 3], f64::INFINITY), ([0.0, 1.0, 2.0], most)];
            solve(
                &terms.map(|(values, most)| Term { values: values.into(), allowed: 0.0..=most }),
                &[5.0, 7.0, 9.0],
                &[1.0; 3],
            )
        };
        assert_eq!(line(10.0), Some((vec![5.0, 2.0], 0.0)));
        assert_eq!(line(1.0), Some((vec![6.0, 1.0], 2.0)));
    }
}
