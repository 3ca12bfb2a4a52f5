//! How JSON holds bytes.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;

pub(crate) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Many encoders break their lines.
pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, &'static str> {
    BASE64.decode(text.split_ascii_whitespace().collect::<String>()).map_err(|_| "is not valid base64")
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Data(pub Vec<u8>);

/// Text as it is, or any bytes in base64.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(untagged, expecting = r#"expected text, or {"base64": "..."}"#)]
enum Written<'a> {
    Text(Cow<'a, str>),
    Binary { base64: String },
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => Written::Text(text.into()),
            Err(_) => Written::Binary { base64: BASE64.encode(&self.0) },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Written::deserialize(source)? {
            Written::Text(text) => Ok(Data(text.into_owned().into_bytes())),
            Written::Binary { base64 } => from_base64(&base64).map(Data).map_err(de::Error::custom),
        }
    }
}

#[cfg(feature = "server")]
impl utoipa::PartialSchema for Data {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        Written::schema()
    }
}

#[cfg(feature = "server")]
impl utoipa::ToSchema for Data {}
