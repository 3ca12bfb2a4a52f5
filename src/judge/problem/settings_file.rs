//! Reads settings as people type them: in any letter case, with stray spaces, and with numbers in quotes.

use crate::model::error::{Error, Result};
use crate::model::text::printable;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// The keys whose value is one of a few words.
const CHOICES: &[&str] = &["compare", "protocol", "std"];
/// The keys whose value is a number, or true or false.
const NEVER_TEXT: &[&str] = &[
    "tolerance",
    "points",
    "leak_penalty",
    "case_sensitive",
    "verbatim",
    "ignore_prompts",
    "check_memory",
    "unit_tests",
    "run_disabled_tests",
    "hidden",
];

/// The one spelling of a key.
pub(super) fn plain_key(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', ' '], "_")
}

pub(super) fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T> {
    let at = |offset: usize, cause: &str| {
        Error::Input(format!("{file}, line {}: {}", text[..offset].matches('\n').count() + 1, printable(cause)))
    };
    let refuse = |error: toml::de::Error| {
        let cause = error.message().lines().next().unwrap_or_default();
        // The choices for a value help, but the list of every key is too long to.
        let cause = if cause.starts_with("unknown field") { cause.split(", expected").next() } else { Some(cause) };
        at(error.span().map_or(0, |span| span.start), cause.unwrap_or_default())
    };
    let mut table = DeTable::parse(text).map_err(refuse)?;
    tidy(table.get_mut(), false).map_err(|offset| at(offset, "this key is given twice"))?;
    T::deserialize(Deserializer::from(table)).map_err(refuse)
}

/// The error is the place of a key that has turned out to be another's twin.
fn tidy(table: &mut DeTable<'_>, keys_are_names: bool) -> Result<(), usize> {
    for (key, mut value) in std::mem::take(table) {
        let span = key.span();
        let key = if keys_are_names { key.into_inner() } else { plain_key(key.get_ref()).into() };
        match value.get_mut() {
            DeValue::Table(inner) => tidy(inner, !keys_are_names && ["cases", "languages"].contains(&&*key))?,
            DeValue::String(word) if CHOICES.contains(&&*key) => *word = word.trim().to_lowercase().into(),
            DeValue::String(Cow::Borrowed(word)) if NEVER_TEXT.contains(&&*key) => {
                let truth = word.trim().to_lowercase().parse().ok().map(DeValue::Boolean);
                if let Some(meant) = truth.or(DeValue::parse(word.trim()).ok().map(Spanned::into_inner)) {
                    *value.get_mut() = meant;
                }
            }
            DeValue::String(word) => *word = word.trim().to_owned().into(),
            _ => {}
        }
        if table.insert(Spanned::new(span.clone(), key), value).is_some() {
            return Err(span.start);
        }
    }
    Ok(())
}
