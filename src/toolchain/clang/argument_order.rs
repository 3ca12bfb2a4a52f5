//! Finds calls whose result depends on the order in which their arguments are evaluated.
//!
//! The standards leave that order open. GCC goes from right to left and clang from left to right, so
//! `add_edge(read(), read())` works with one and not with the other. Only tokens are looked at, so this finds the usual
//! forms and not all.

use super::scan::tokens;
use crate::model::pattern::byte_pattern;
use crate::toolchain::sources::{Sources, is_header};
use regex::bytes::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A call that gives the next of a sequence: input, a random number, or the top of a stack.
static DRAWS_NEXT: LazyLock<Regex> = LazyLock::new(|| {
    let readers =
        r"(?:fast_?|q)?(?:read|scan|next|input)\w*|get_?(?:c|char|int|ll|num\w*)(?:_unlocked)?|fgetc|rd|in|ni|ri|nxt";
    byte_pattern(&format!(r"(?i)^(?:{readers}|rand\w*|rng|rnd|mt|gen|engine|pop\w*|dequeue)$"))
});
/// What a function may be given in order to draw from it.
static HOLDS_SEQUENCE: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r"^(?:rng|rnd|mt|gen|generator|eng|engine|cin|stdin)$"));
const NOT_CALLS: [&[u8]; 7] = [b"if", b"while", b"for", b"switch", b"return", b"sizeof", b"decltype"];
/// How many brackets around a name are looked at. It keeps the time linear in a source of any nesting.
const DEEPEST_LOOK: usize = 8;

pub(super) fn warning(sources: &Sources) -> Option<String> {
    let is_code = |name: &str| is_header(name) || sources.units.iter().any(|(unit, _)| unit == name);
    sources.files.iter().filter(|(name, _)| is_code(name)).find_map(|(name, source)| {
        let line = source[..first_dependent_call(source)?].split(|&byte| byte == b'\n').count();
        Some(format!(
            "{name}:{line}: this call depends on the order of its arguments, which are evaluated from left to right \
             here and from right to left by GCC; give each its own statement"
        ))
    })
}

/// An open bracket. For that of a call, it keeps what each argument does to each name.
#[derive(Default)]
struct Bracket<'a> {
    is_call: bool,
    is_brace: bool,
    argument: usize,
    /// The first argument that uses a name, and whether any argument changes what the name stands for.
    uses: HashMap<&'a [u8], (usize, bool)>,
}

impl<'a> Bracket<'a> {
    /// Records a use, and says whether two arguments now conflict.
    fn conflicts(&mut self, name: &'a [u8], changes: bool) -> bool {
        let (first_user, is_changed) = self.uses.entry(name).or_insert((self.argument, false));
        *is_changed |= changes;
        self.is_call && *is_changed && *first_user != self.argument
    }
}

fn first_dependent_call(source: &[u8]) -> Option<usize> {
    let found: Vec<_> = tokens(source).collect();
    let words: Vec<_> = found.iter().map(|token| token.as_bytes()).collect();
    let mut open: Vec<Bracket<'_>> = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let before = &words[..index];
        let after = &words[index + 1..];
        match word {
            b"(" | b"[" | b"{" => {
                let is_callee = |last: &&[u8]| (is_name(last) || *last == b">") && !NOT_CALLS.contains(last);
                let is_call = word == b"(" && before.last().is_some_and(is_callee);
                open.push(Bracket { is_call, is_brace: word == b"{", ..Bracket::default() });
            }
            b")" | b"]" | b"}" => _ = open.pop(),
            b"," => open.last_mut().into_iter().for_each(|bracket| bracket.argument += 1),
            _ if is_name(word) => {
                let is_member = matches!(before, [.., b"."] | [.., b"-", b">"]);
                let changes = draws_next(word, after) || (!is_member && is_stepped(before, after));
                // Braces fix the order of a list, and a lambda's body runs later.
                let mut innermost = open.iter_mut().rev().take(DEEPEST_LOOK).take_while(|bracket| !bracket.is_brace);
                if (changes || !is_member) && innermost.any(|bracket| bracket.conflicts(word, changes)) {
                    return Some(found[index].start());
                }
            }
            _ => {}
        }
    }
    None
}

fn is_name(word: &[u8]) -> bool {
    word[0] == b'_' || word[0].is_ascii_alphabetic()
}

fn draws_next(name: &[u8], after: &[&[u8]]) -> bool {
    match after {
        [b"(", b")", ..] | [b"<", _, b">", b"(", b")", ..] => DRAWS_NEXT.is_match(name),
        [b"(", argument, b")", ..] => HOLDS_SEQUENCE.is_match(argument),
        _ => false,
    }
}

fn is_stepped(before: &[&[u8]], after: &[&[u8]]) -> bool {
    let is_whole_operand = !matches!(after, [b"[" | b"." | b"(", ..] | [b"-", b">", ..]);
    matches!(after, [b"+", b"+", ..] | [b"-", b"-", ..])
        || (is_whole_operand && matches!(before, [.., b"+", b"+"] | [.., b"-", b"-"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_that_change_what_others_see_are_found() {
        let calls = [
            "add(read(), read());",
            "v.emplace_back(rand() % n, 1 + rand() % n);",
            "f(die(rng), g(die(rng)));",
            "make_pair(in.nextInt(), in.nextInt());",
            "f(read<int>(), read<int>());",
            "printf(\"%d %d\", i, i++);",
            "put(a[--top], a[--top]);",
        ];
        for call in calls {
            assert!(first_dependent_call(call.as_bytes()).is_some(), "{call}");
        }
    }

    #[test]
    fn a_defined_order_and_calls_without_effects_are_not() {
        let calls = [
            "f(read(), n); g(read());",
            "pair<int, int> p{read(), read()}; f({read(), read()});",
            "int a = read(), b = read();",
            "for (i = 0, j = 0; i < n; i++, j += i) {}",
            "sort(v.begin(), v.end()); max(a.size(), b.size()); min(dist(a), dist(b));",
            "f(i++, j++, p.i); f(++count[i], count[j]); // f(read(), read())",
            "each(n, [&] { n++; });",
        ];
        for call in calls {
            assert_eq!(first_dependent_call(call.as_bytes()), None, "{call}");
        }
    }
}
