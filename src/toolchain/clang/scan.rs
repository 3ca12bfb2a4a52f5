//! What can be told from a source's tokens, without compiling it.

use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::toolchain::sources::Sources;
use regex::bytes::{Match, Regex};
use std::sync::LazyLock;

/// Comments, literals and numbers are matched whole, so that no word inside one is taken for code.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    byte_pattern(
        r#"//[^\n]*|/\*(?s:.*?)\*/|R"\((?s:.*?)\)"|"(?:\\(?s:.)|[^"\\\n])*"|[0-9](?:'?[\w.])*|'(?:\\.|[^'\\\n])*'|\w+|\S"#,
    )
});
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)""#));
/// Before the header may stand only what cannot change its meaning.
static WHOLE_LIBRARY_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    let harmless =
        r"\s|//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#[ \t]*pragma[ \t]+GCC[ \t]+(?:optimize|target)[^\n\\]*\n";
    byte_pattern(&format!(r#"\A(?:{harmless}|#[ \t]*include[ \t]*<\w+>)*#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]"#))
});

pub(super) fn looks_like_cpp(source: &[u8]) -> bool {
    byte_pattern(r"#\s*include\s*<(\w+|bits/.*)>|\bstd::").is_match(source)
}

pub(super) fn starts_with_whole_library(source: &[u8]) -> bool {
    WHOLE_LIBRARY_FIRST.is_match(source)
}

/// The names in `#include "..."` lines, without any leading `./` or `../`.
pub(crate) fn included_names(files: &Files) -> Vec<String> {
    let names = files.iter().flat_map(|(_, content)| INCLUDE.captures_iter(content));
    names.map(|name| String::from_utf8_lossy(&name[1]).trim_start_matches(['.', '/']).to_owned()).collect()
}

/// Whether there is a `main(...) {` outside all braces, and outside any `#if`.
pub(super) fn defines_main(source: &[u8]) -> bool {
    let tokens: Vec<_> = tokens(source).map(|token| token.as_bytes()).collect();
    let mut depth = 0;
    (0..tokens.len()).any(|index| {
        match tokens[index..] {
            [b"{", ..] | [b"#", b"if" | b"ifdef" | b"ifndef", ..] => depth += 1,
            [b"}", ..] | [b"#", b"endif", ..] => depth -= 1,
            [b"main", b"(", ..] if depth == 0 && (index == 0 || tokens[index - 1] != b":") => {
                return tokens[index..]
                    .iter()
                    .find(|token| matches!(**token, b"{" | b";"))
                    .is_some_and(|it| it == b"{");
            }
            _ => {}
        }
        false
    })
}

/// Words, literals and single marks of punctuation, without the comments.
pub(super) fn tokens(source: &[u8]) -> impl Iterator<Item = Match<'_>> {
    TOKEN.find_iter(source).filter(|token| !token.as_bytes().starts_with(b"//") && !token.as_bytes().starts_with(b"/*"))
}

pub(super) fn names_long_double(sources: &Sources) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"\blong\s+double\b|\bdouble\s+long\b"));
    sources.files.iter().any(|(_, source)| NAME.is_match(source))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_precompiled_only_where_nothing_before_it_could_change_it() {
        let is_first = |before: &str| starts_with_whole_library(format!("{before}#include<bits/stdc++.h>").as_bytes());
        assert!(is_first("/** a */ // b\r\n#pragma GCC optimize(\"O3\")\n#include <vector>\n"));
        for before in ["#define NDEBUG\n", "#if 0\n", "// ", "/* */ int x; /* */\n", "#include \"own.h\"\n"] {
            assert!(!is_first(before), "{before}");
        }
    }
}
