//! A YAML mapping whose keys are taken one by one, so that those left over can be named.

use crate::judge::package::Package;
use crate::judge::problem::settings_file::plain_key;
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
        // A generator may be named `y`, which the older YAML takes for true.
        let options = serde_saphyr::options! { strict_booleans: true };
        let parsed = serde_saphyr::from_str_with_options::<Option<Value>>(text, options).map_err(|error| {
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
        let value = self.remove(key).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| self.error(format!("{key}: {error}")))
    }

    /// A key may be in any letter case, and have spaces around it.
    fn remove(&mut self, key: &str) -> Option<Value> {
        let spelled = self.left.keys().find(|spelled| plain_key(spelled) == plain_key(key))?.clone();
        self.left.remove(&spelled)
    }

    /// Gives each key that is missing the value that `others` have for it.
    pub(super) fn fall_back_on(&mut self, others: &Map<String, Value>) {
        for (key, value) in others {
            let own = self.remove(key);
            self.left.insert(key.clone(), own.unwrap_or_else(|| value.clone()));
        }
    }

    /// The items of a list. Any other value is a list of one.
    pub(super) fn list(&mut self, key: &'static str) -> Result<Vec<Value>> {
        Ok(self
            .take(key)?
            .map_or(Vec::new(), |value| if let Value::Array(items) = value { items } else { vec![value] }))
    }

    pub(super) fn text(&mut self, key: &'static str) -> Result<Option<String>> {
        Ok(self.take(key)?.as_ref().map(plain_text))
    }

    pub(super) fn truth(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.choice(key, &[("true", true), ("false", false), ("yes", true), ("no", false)])
    }

    pub(super) fn number(&mut self, key: &'static str) -> Result<Option<f64>> {
        let read = |value| number_in(&value).ok_or_else(|| format!("{key} should be a number"));
        self.take::<Value>(key)?.map(read).transpose().map_err(|cause| self.error(cause))
    }

    pub(super) fn inner(&mut self, key: &'static str) -> Result<Keys> {
        Self::of_value(format!("{}, {key}", self.place), self.take(key)?.unwrap_or_default())
    }

    /// From a list, or from a text with spaces between them.
    pub(super) fn words(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        Ok(self.take(key)?.as_ref().map(words_in))
    }

    /// Like [`Keys::words`], for words of the format's own.
    pub(super) fn keywords(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        Ok(self.words(key)?.map(|words| words.iter().map(|word| word.trim().to_lowercase()).collect()))
    }

    pub(super) fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.take::<Value>(key)?.as_ref().map(plain_text) else { return Ok(None) };
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        let found = choices.iter().find(|(name, _)| plain_key(name) == plain_key(&word)).map(|(_, value)| Some(*value));
        found.ok_or_else(|| self.error(format!("{key} is {word:?}, and should be one of {}", names.join(", "))))
    }

    pub(super) fn positive(&mut self, key: &'static str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(value) if !(value > 0.0 && value < 1e9) => Err(self.error(format!("{key} cannot be {value}"))),
            value => Ok(value),
        }
    }

    /// For keys that change no verdict.
    pub(super) fn pass_over(&mut self, keys: &[&str]) {
        keys.iter().for_each(|key| _ = self.remove(key));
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
            if self.nearest(key).is_some() || MATTERS.iter().any(|part| key.to_lowercase().contains(part)) {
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

pub(super) fn words_in(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(plain_text).collect(),
        other => plain_text(other).split_whitespace().map(str::to_owned).collect(),
    }
}

/// It may be in quotes.
pub(super) fn number_in(value: &Value) -> Option<f64> {
    plain_text(value).trim().parse().ok().filter(|number: &f64| number.is_finite())
}
