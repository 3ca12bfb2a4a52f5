//! A YAML mapping whose keys are taken one by one, so that those left over can be named.

use crate::judge::package::Package;
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(super) struct Keys {
    place: String,
    left: Map<String, Value>,
    asked: Vec<&'static str>,
}

impl Keys {
    /// A missing or empty file has no keys.
    pub(super) fn of_file(package: &Package, name: &str) -> Result<Self> {
        let text = package.get(name).map_or(Ok(String::new()), |blob| blob.text())?;
        Self::of_text(name, &text)
    }

    pub(super) fn of_text(name: &str, text: &str) -> Result<Self> {
        let parsed = serde_saphyr::from_str::<Option<Value>>(text).map_err(|error| {
            let message = error.to_string();
            Error::Input(format!(
                "{name}: {}",
                printable(message.lines().next().unwrap_or("").trim_start_matches("error: "))
            ))
        })?;
        Self::of_value(name.to_owned(), parsed.unwrap_or_default())
    }

    pub(super) fn of_value(place: String, value: Value) -> Result<Self> {
        match value {
            Value::Null => Ok(Keys { place, left: Map::new(), asked: Vec::new() }),
            Value::Object(left) => Ok(Keys { place, left, asked: Vec::new() }),
            _ => Err(Error::Input(format!("{place} should hold lines of the form `key: value`"))),
        }
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {}", self.place, printable(&cause.to_string())))
    }

    pub(super) fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.asked.push(key);
        let value = self.left.remove(key).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| self.error(format!("{key}: {error}")))
    }

    pub(super) fn inner(&mut self, key: &'static str) -> Result<Keys> {
        Self::of_value(format!("{}, {key}", self.place), self.take(key)?.unwrap_or_default())
    }

    /// From a list, or from a text with spaces between them.
    pub(super) fn words(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        Ok(self.take(key)?.map(|value| match value {
            Value::Array(items) => items.iter().map(plain_text).collect(),
            other => plain_text(&other).split_whitespace().map(str::to_owned).collect(),
        }))
    }

    pub(super) fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.take::<Value>(key)?.as_ref().map(plain_text) else { return Ok(None) };
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        let found = choices.iter().find(|(name, _)| *name == word).map(|(_, value)| Some(*value));
        found.ok_or_else(|| self.error(format!("{key} is {word:?}, and should be one of {}", names.join(", "))))
    }

    pub(super) fn positive(&mut self, key: &'static str) -> Result<Option<f64>> {
        match self.take::<f64>(key)? {
            Some(value) if !(value > 0.0 && value < 1e9) => Err(self.error(format!("{key} cannot be {value}"))),
            value => Ok(value),
        }
    }

    /// For keys that change no verdict.
    pub(super) fn pass_over(&mut self, keys: &[&str]) {
        keys.iter().for_each(|key| _ = self.left.remove(*key));
    }

    pub(super) fn take_rest(&mut self) -> Map<String, Value> {
        std::mem::take(&mut self.left)
    }

    /// For a mapping in which any key may change a verdict.
    pub(super) fn finish(self) -> Result<()> {
        self.left.keys().next().map_or(Ok(()), |key| Err(self.unknown(key)))
    }

    /// For a mapping that mostly describes. An unknown key is refused only if it looks like a slip for one that
    /// matters.
    pub(super) fn finish_with_notes(self, notes: &mut Vec<String>) -> Result<()> {
        const MATTERS: [&str; 5] = ["limit", "toleran", "validat", "memory", "scor"];
        for key in self.left.keys() {
            if self.nearest(key).is_some() || MATTERS.iter().any(|part| key.contains(part)) {
                return Err(self.unknown(key));
            }
            notes.push(format!("{}: the unknown key {key:?} was passed over", self.place));
        }
        Ok(())
    }

    fn nearest(&self, key: &str) -> Option<&str> {
        self.asked
            .iter()
            .copied()
            .find(|known| strsim::damerau_levenshtein(known, &key.to_lowercase()) <= known.len() / 4)
    }

    fn unknown(&self, key: &str) -> Error {
        let hint = self.nearest(key).map(|known| format!("; is it {known}?")).unwrap_or_default();
        self.error(format!("the key {key:?} is unknown, and may be meant to change verdicts{hint}"))
    }
}

pub(super) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
