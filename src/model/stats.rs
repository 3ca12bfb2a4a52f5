//! Summaries of repeated measurements.

use serde::{Deserialize, Serialize};

/// A summary of some values, in their own unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The arithmetic mean.
    pub mean: f64,
    /// The sample standard deviation, which takes two values or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stddev: Option<f64>,
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
}

/// With fewer values, nothing would be left after trimming.
pub(crate) const LEAST_TO_TRIM: usize = 3;

impl Summary {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.into_iter().collect();
        let min = values.iter().copied().reduce(f64::min)?;
        let max = values.iter().copied().reduce(f64::max)?;
        // Summing differences keeps the mean of equal values exact.
        let mean = min + values.iter().map(|value| value - min).sum::<f64>() / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let stddev = (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt());
        Some(Summary { mean, stddev, min, max })
    }

    /// Without the one highest and the one lowest value, if there are enough.
    pub(crate) fn trimmed(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let cut = usize::from(values.len() >= LEAST_TO_TRIM);
        Self::of(values[cut..values.len() - cut].iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_drops_one_value_from_each_end() {
        let summary = Summary::trimmed([90.0, 2.0, 4.0, 0.0, 6.0]);
        assert_eq!(summary, Some(Summary { mean: 4.0, stddev: Some(2.0), min: 2.0, max: 6.0 }));
    }

    #[test]
    fn too_few_values_are_not_trimmed() {
        assert_eq!(Summary::trimmed([1.0, 3.0]).unwrap().mean, 2.0);
        assert_eq!(Summary::trimmed([1.0]).unwrap().stddev, None);
        assert_eq!(Summary::trimmed([]), None);
    }
}
