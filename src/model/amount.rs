//! Amounts as people write them in flags, TOML and JSON.

use super::units::{Bytes, Fuel};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::str::FromStr;
use std::time::Duration;

const EXPECTED_TIME: &str = "expected a time above zero with its unit, such as 2s, 1.5s or 500ms";

/// Reads a time with its unit. Every time that a user gives is a limit or an interval, so zero is refused.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text.trim()).ok();
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| EXPECTED_TIME.into())
}

/// Text with a unit, such as `500ms` or `256MiB`, or a number of seconds or bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(untagged, expecting = "expected text or a number")]
pub(crate) enum Amount {
    Text(String),
    Number(f64),
}

impl Amount {
    pub(crate) fn read<T: Quantity>(&self) -> Result<T, String> {
        match self {
            Amount::Text(text) => T::from_text(text),
            Amount::Number(number) => T::from_number(*number),
        }
    }
}

/// A type that an [`Amount`] can be read as.
pub(crate) trait Quantity: Sized {
    fn from_text(text: &str) -> Result<Self, String>;

    fn from_number(number: f64) -> Result<Self, String> {
        Self::from_text(&number.to_string())
    }
}

impl Quantity for Duration {
    fn from_text(text: &str) -> Result<Self, String> {
        parse_duration(text)
    }

    fn from_number(seconds: f64) -> Result<Self, String> {
        Duration::try_from_secs_f64(seconds).map_err(|_| EXPECTED_TIME.into())
    }
}

impl Quantity for Fuel {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_str(text)
    }
}

impl Quantity for Bytes {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_str(text)
    }
}

/// Reads an optional field through [`Amount`], for serde's `deserialize_with`.
pub(crate) fn some_quantity<'de, D: Deserializer<'de>, T: Quantity>(source: D) -> Result<Option<T>, D::Error> {
    Amount::deserialize(source)?.read().map(Some).map_err(de::Error::custom)
}

/// Reads the value of the key `name` if it has one, and puts the name before any error.
pub(crate) fn read_key<T, V>(
    name: &str,
    value: &Option<V>,
    read: impl Fn(&V) -> Result<T, String>,
) -> super::error::Result<Option<T>> {
    value.as_ref().map(read).transpose().map_err(|cause| super::error::Error::Input(format!("{name}: {cause}")))
}
