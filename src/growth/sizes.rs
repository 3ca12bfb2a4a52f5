//! The sizes to measure at, and how people write them.

use crate::model::error::{Error, Result};
use std::collections::BTreeSet;

const MOST_SIZES: usize = 200;
const LARGEST: u64 = 1_000_000_000_000_000_000;

/// Up to 200 sizes from 1 to 10^18, in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes(pub(super) Vec<u64>);

impl Sizes {
    /// Sorts them, and drops repeats.
    pub fn new(sizes: impl IntoIterator<Item = u64>) -> Result<Self> {
        let sizes: Vec<_> = sizes.into_iter().take(MOST_SIZES + 1).collect();
        if !(1..=MOST_SIZES).contains(&sizes.len()) || sizes.iter().any(|size| !(1..=LARGEST).contains(size)) {
            return Err(Error::Input(format!("expected 1 to {MOST_SIZES} sizes, each from 1 to 1e18")));
        }
        Ok(Sizes(BTreeSet::from_iter(sizes).into_iter().collect()))
    }
}

impl std::str::FromStr for Sizes {
    type Err = String;

    /// Reads a list such as `250,500,1e3`, where an item may be a range: `1000..64000` doubles, `1000..1e6x10`
    /// multiplies and `10..24+2` adds.
    fn from_str(text: &str) -> Result<Self, String> {
        let items = text.split([',', ' ']).filter(|item| !item.is_empty()).map(item);
        Sizes::new(items.collect::<Result<Vec<_>, _>>()?.concat()).map_err(|error| error.to_string())
    }
}

fn item(text: &str) -> Result<Vec<u64>, String> {
    let Some((first, rest)) = text.split_once("..").filter(|(first, _)| !first.is_empty()) else {
        return Ok(vec![size(text)?]);
    };
    let (last, step) = rest.split_at(rest.find(['x', '*', '+']).unwrap_or(rest.len()));
    let first = size(first)?;
    let last = size(last)?;
    let (factor, addend) = match step.split_at_checked(1) {
        None => (2.0, 0),
        Some(("+", addend)) => (1.0, size(addend)?),
        Some((_, factor)) => {
            (factor.parse().ok().filter(|it: &f64| *it > 1.0).ok_or("a range's factor must be above 1")?, 0)
        }
    };
    if last < first {
        return Err(format!("the range {text} is empty"));
    }
    let nth = |n: u64| match addend {
        0 => (first as f64 * libm::pow(factor, n as f64)).round() as u64,
        _ => first.saturating_add(addend.saturating_mul(n)),
    };
    Ok((0..=MOST_SIZES as u64).map(nth).take_while(|size| *size <= last).collect())
}

/// A leading zero is what is left of a number with thousands separators.
fn size(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let scientific = || digits.parse::<f64>().ok().filter(|it| digits.contains(['e', 'E']) && it.fract() == 0.0);
    let size = digits.parse().ok().or_else(|| Some(scientific()? as u64)).filter(|_| !digits.starts_with('0'));
    size.ok_or_else(|| {
        format!("{text:?} is not a size: write a list such as 250,500,1000 or a range such as 1000..64000")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_read() {
        let read = |text: &str| text.parse::<Sizes>().map(|sizes| sizes.0);
        assert_eq!(read("500, 250,1e3,250,"), Ok(vec![250, 500, 1000]));
        assert_eq!(read("1_000..5000"), Ok(vec![1000, 2000, 4000]));
        assert_eq!(read("10..1e3x10,4..9+2"), Ok(vec![4, 6, 8, 10, 100, 1000]));
        for nonsense in
            ["", "0", "-5", "1,000", "1.500", "1,2,...", "9..1", "1..9x1", "1..9xNaN", "1..1e9+1", "1e30", "1..é"]
        {
            assert!(read(nonsense).is_err(), "{nonsense}");
        }
    }
}
