//! Fuel, bytes and durations, and how people write them.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// An amount of computation under some [`CostModel`](crate::CostModel).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fuel(pub u64);

impl fmt::Display for Fuel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        indicatif::HumanCount(self.0).fmt(f)
    }
}

/// A count with a comma between its thousands, as fuel is shown.
pub(crate) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

impl FromStr for Fuel {
    type Err = String;

    /// Reads a whole number, with the separators that [`Fuel`] is shown with or without them.
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.replace([',', '_'], "");
        digits.parse().map(Fuel).map_err(|_| "expected a whole number, such as 5000000".into())
    }
}

/// An amount of memory or data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    /// `count` times 1024 bytes.
    pub const fn kib(count: u64) -> Self {
        Bytes(count.saturating_mul(1 << 10))
    }

    /// `count` times 1024 KiB.
    pub const fn mib(count: u64) -> Self {
        Bytes(count.saturating_mul(1 << 20))
    }

    /// `count` times 1024 MiB.
    pub const fn gib(count: u64) -> Self {
        Bytes(count.saturating_mul(1 << 30))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&bytesize::ByteSize(self.0).display().iec().to_string().replace(".0 ", " "))
    }
}

impl FromStr for Bytes {
    type Err = String;

    /// Reads `256MiB`, `1.5 GB` or a plain number of bytes.
    fn from_str(text: &str) -> Result<Self, String> {
        let size = text.trim().parse::<bytesize::ByteSize>();
        size.map(|size| Bytes(size.0)).map_err(|_| "expected a size, such as 256MiB".into())
    }
}

/// Shows a duration to about four digits, in the unit that suits it.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub Duration);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, unit) = match self.0.as_nanos() as f64 {
            nanos if nanos >= 1e8 => (nanos / 1e9, "s"),
            nanos if nanos >= 1e5 => (nanos / 1e6, "ms"),
            nanos => (nanos / 1e3, "µs"),
        };
        let digits = format!("{value:.3}");
        f.pad(&format!("{} {unit}", digits.trim_end_matches('0').trim_end_matches('.')))
    }
}

/// Whole nanoseconds, as reports hold them. That is good for 584 years.
pub(crate) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        assert_eq!("256MiB".parse(), Ok(Bytes::mib(256)));
        assert_eq!(" 1.5 kib ".parse(), Ok(Bytes(1536)));
        assert_eq!("2MB".parse(), Ok(Bytes(2_000_000)));
        for nonsense in ["", "-1MiB", "lots", "1,5MiB", "NaN"] {
            assert!(nonsense.parse::<Bytes>().is_err(), "{nonsense}");
        }
    }

    #[test]
    fn shown_fuel_can_be_typed_back() {
        assert_eq!(Fuel(1_234_567).to_string().parse(), Ok(Fuel(1_234_567)));
    }

    #[test]
    fn figures_are_shown_without_idle_zeros() {
        assert_eq!(Bytes::mib(256).to_string(), "256 MiB");
        assert_eq!(Span(Duration::from_secs(10)).to_string(), "10 s");
        assert_eq!(Span(Duration::from_micros(41_500)).to_string(), "41.5 ms");
        assert_eq!(Span(Duration::ZERO).to_string(), "0 µs");
    }
}
