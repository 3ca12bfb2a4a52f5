//! Renames the symbols that the assembler would take for numbers, such as a global variable called `infinity`.

use crate::model::pattern::pattern;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;

static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)@(?:nan|infinity)\b"));
/// Strings are matched too, so that nothing inside one is taken for a symbol.
static SYMBOL: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|[@$]((?-u:[\w.$-])+)"#));

/// libc's own `nan` gets its new name in the same way. See `libc/nan.c`.
pub(super) fn avoid_names_of_numbers(ir: &str) -> Cow<'_, str> {
    if !MENTION.is_match(ir) {
        return ir.into();
    }
    SYMBOL.replace_all(ir, |token: &Captures<'_>| {
        let name = token.get(1).map(|name| name.as_str().to_ascii_lowercase());
        let suffix = if matches!(name.as_deref(), Some("nan" | "infinity")) { ".symbol" } else { "" };
        format!("{}{suffix}", &token[0])
    })
}
