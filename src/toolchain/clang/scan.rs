//! What can be told from a source's tokens, without compiling it.

use crate::files::Files;
use crate::toolchain::submission::{Sources, is_header};
use regex::bytes::Regex;
use std::sync::LazyLock;

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("a valid pattern")
}

/// Comments, literals and numbers are matched whole, so that no word inside one is taken for code.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"//[^\n]*|/\*(?s:.*?)\*/|R"\((?s:.*?)\)"|"(?:\\(?s:.)|[^"\\\n])*"|[0-9](?:'?[\w.])*|'(?:\\.|[^'\\\n])*'|\w+|\S"#,
    )
});
static LONG_LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(0x[0-9a-f']+|[0-9][0-9b']*)u?lu?$"));
static LONG_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(atol|labs|ldiv|lround|strtou?l|stou?l|to_ulong|U?LONG_M(AX|IN)|__builtin_(clz|ctz|ffs|parity|popcount)l)$",
    )
});
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)""#));
/// Before the header may stand only what cannot change its meaning.
static WHOLE_LIBRARY_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    let harmless =
        r"\s|//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#[ \t]*pragma[ \t]+GCC[ \t]+(?:optimize|target)[^\n\\]*\n";
    pattern(&format!(r#"\A(?:{harmless}|#[ \t]*include[ \t]*<\w+>)*#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]"#))
});

pub(in crate::toolchain) fn looks_like_cpp(source: &[u8]) -> bool {
    pattern(r"#\s*include\s*<(\w+|bits/.*)>|\bstd::").is_match(source)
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
pub(in crate::toolchain) fn defines_main(source: &[u8]) -> bool {
    let tokens: Vec<_> = TOKEN.find_iter(source).map(|token| token.as_bytes()).filter(|it| !is_comment(it)).collect();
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

fn is_comment(token: &[u8]) -> bool {
    token.starts_with(b"//") || token.starts_with(b"/*")
}

pub(in crate::toolchain) fn warnings(sources: &Sources) -> Vec<String> {
    let code =
        || sources.files.iter().filter(|(name, _)| is_header(name) || sources.units.iter().any(|unit| unit.0 == *name));
    let warning = |find: fn(&[u8]) -> Option<usize>, text: &str| {
        let place =
            |(name, source): (_, &[u8])| Some((name, source[..find(source)?].split(|&byte| byte == b'\n').count()));
        code().find_map(place).map(|(name, line)| format!("{name}:{line}: {text}"))
    };
    let warnings = [
        warning(
            first_plain_long,
            "`long` has 32 bits here, not 64 as on Linux; for values past 2147483647 use `long long`",
        ),
        warning(first_thread, "threads cannot start in the sandbox, since they would make its figures vary"),
    ];
    warnings.into_iter().flatten().collect()
}

pub(in crate::toolchain) fn names_long_double(sources: &Sources) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\blong\s+double\b|\bdouble\s+long\b|\b__float128\b"));
    sources.files.iter().any(|(_, source)| NAME.is_match(source))
}

fn first_thread(source: &[u8]) -> Option<usize> {
    let tokens: Vec<_> = TOKEN.find_iter(source).collect();
    let starts_one = |words: &&[regex::bytes::Match<'_>]| {
        let words = [0, 1, 2].map(|index| words[index].as_bytes());
        matches!(
            words,
            [_, b"pthread_create", b"("] | [b":", b":", b"thread" | b"jthread" | b"async"] | [b"join", b"(", b")"]
        )
    };
    tokens.windows(3).find(starts_one).map(|words| words[1].start())
}

/// The offset of the first thing whose type is `long` or `unsigned long`.
fn first_plain_long(source: &[u8]) -> Option<usize> {
    let is_specifier = |token: &[u8]| {
        ["long", "int", "double", "signed", "unsigned", "const", "volatile"].iter().any(|word| word.as_bytes() == token)
    };
    let tokens: Vec<_> = TOKEN.find_iter(source).filter(|token| !is_comment(token.as_bytes())).collect();
    let mut types = tokens.chunk_by(|left, right| is_specifier(left.as_bytes()) && is_specifier(right.as_bytes()));
    types.find_map(|words| {
        let count = |word: &str| words.iter().filter(|token| token.as_bytes() == word.as_bytes()).count();
        let first = words[0].as_bytes();
        let is_long =
            (count("long"), count("double")) == (1, 0) || LONG_LITERAL.is_match(first) || LONG_NAME.is_match(first);
        is_long.then(|| words[0].start())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_a_plain_long_is_seen() {
        for source in ["long x;", "unsigned long int x;", "(long)a", "1L << 40", "0xffUL", "atol(s)", "LONG_MAX"] {
            assert!(first_plain_long(source.as_bytes()).is_some(), "{source}");
        }
    }

    #[test]
    fn wider_types_and_prose_are_not_a_plain_long() {
        let sources = [
            "long long x;",
            "long unsigned /* wide */ long x;",
            "#define int long long",
            "long double x = 1.0L + 1e9L;",
            "1'000LL + 1ull",
            "// a long line",
            "puts(\"so \\\" long\"); char c = '\"'; int longest;",
        ];
        for source in sources {
            assert_eq!(first_plain_long(source.as_bytes()), None, "{source}");
        }
    }

    #[test]
    fn the_header_is_precompiled_only_where_nothing_before_it_could_change_it() {
        let is_first = |before: &str| starts_with_whole_library(format!("{before}#include<bits/stdc++.h>").as_bytes());
        assert!(is_first("/** a */ // b\r\n#pragma GCC optimize(\"O3\")\n#include <vector>\n"));
        for before in ["#define NDEBUG\n", "#if 0\n", "// ", "/* */ int x; /* */\n", "#include \"own.h\"\n"] {
            assert!(!is_first(before), "{before}");
        }
    }
}
