//! Names, descriptors and literals, each kept once and known by a number.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Java's strings may hold half of a surrogate pair, and Rust's may not. So a symbol has one character for each
/// UTF-16 unit, and the surrogates are moved up by this much.
const SURROGATE_SHIFT: u32 = 0x1_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Symbol(u32);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Arc<str>>", into = "Vec<Arc<str>>")]
pub struct Symbols {
    texts: Vec<Arc<str>>,
    by_text: FxHashMap<Arc<str>, Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let symbol = Symbol(self.texts.len() as u32);
            let text = Arc::<str>::from(text);
            self.texts.push(text.clone());
            self.by_text.insert(text, symbol);
            symbol
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.by_text.get(text).copied()
    }

    /// The text, for a caller that goes on to add symbols.
    pub fn shared(&self, symbol: Symbol) -> Arc<str> {
        self.texts[symbol.0 as usize].clone()
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }
}

impl From<Vec<Arc<str>>> for Symbols {
    fn from(texts: Vec<Arc<str>>) -> Self {
        Symbols { by_text: texts.iter().cloned().zip((0..).map(Symbol)).collect(), texts }
    }
}

impl From<Symbols> for Vec<Arc<str>> {
    fn from(symbols: Symbols) -> Self {
        symbols.texts
    }
}

pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> String {
    let character = |unit: u32| char::from_u32(unit).or(char::from_u32(unit + SURROGATE_SHIFT));
    units.into_iter().map(u32::from).filter_map(character).collect()
}

pub fn to_utf16(text: &str) -> Vec<u16> {
    text.chars().map(|character| (character as u32 % SURROGATE_SHIFT) as u16).collect()
}

/// A class's name or a member's as its source has it.
pub fn readable(name: &str) -> String {
    String::from_utf16_lossy(&to_utf16(name)).replace('/', ".")
}
