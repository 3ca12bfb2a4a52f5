//! A source as a list of tokens with its brackets matched, which is enough to find tests and functions in it.

use super::Definition;
use crate::model::pattern::pattern;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// Comments and literals are matched whole, so that no word inside one is taken for code.
static WITH_BRACES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"//[^\n]*|/\*(?s:.*?)\*/|R"\((?s:.*?)\)"|"""(?s:.*?)"""|"(?:\\(?s:.)|[^"\\\n])*""#,
        r#"|[0-9](?:'?(?-u:[\w.]))*|'(?:\\.|[^'\\\n])*'|(?:(?-u:[\w$])|[^\x00-\x7f])+|(?-u:[!-~])"#,
    ))
});
const STATEMENTS: &[&str] = &["if", "for", "while", "switch", "catch", "synchronized", "try", "return"];

pub(in crate::toolchain) struct Tokens<'a> {
    source: &'a str,
    spans: Vec<Range<usize>>,
    /// For an opening bracket, the index of the one that closes it. For any other token, its own.
    ends: Vec<usize>,
}

/// A function with a body, by the indices of its tokens.
pub(in crate::toolchain) struct Function {
    pub name: usize,
    /// The opening brace.
    pub body: usize,
}

impl<'a> Tokens<'a> {
    /// For C, Java and their like.
    pub(in crate::toolchain) fn with_braces(source: &'a str) -> Self {
        Self::new(source, &WITH_BRACES, |token| token.starts_with("//") || token.starts_with("/*"))
    }

    pub(in crate::toolchain) fn new(source: &'a str, token: &Regex, is_comment: fn(&str) -> bool) -> Self {
        let spans: Vec<_> =
            token.find_iter(source).filter(|it| !is_comment(it.as_str())).map(|it| it.range()).collect();
        let mut ends: Vec<_> = (0..spans.len()).collect();
        let mut open = Vec::new();
        for (index, span) in spans.iter().enumerate() {
            match &source[span.clone()] {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|start| ends[start] = index),
                _ => {}
            }
        }
        Tokens { source, spans, ends }
    }

    pub(in crate::toolchain) fn len(&self) -> usize {
        self.spans.len()
    }

    /// It is empty past either end.
    pub(in crate::toolchain) fn at(&self, index: usize) -> &'a str {
        &self.source[self.span(index)]
    }

    pub(in crate::toolchain) fn span(&self, index: usize) -> Range<usize> {
        self.spans.get(index).cloned().unwrap_or(self.source.len()..self.source.len())
    }

    pub(in crate::toolchain) fn end_of(&self, index: usize) -> usize {
        self.ends.get(index).copied().unwrap_or(index)
    }

    pub(in crate::toolchain) fn texts(&self, indices: Range<usize>) -> impl Iterator<Item = &'a str> + Clone {
        indices.map(|index| self.at(index))
    }

    pub(in crate::toolchain) fn all(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.texts(0..self.len())
    }

    /// What stands between the commas in the brackets that open at `open`.
    pub(in crate::toolchain) fn items(&self, open: usize) -> Vec<Range<usize>> {
        let close = self.end_of(open);
        let mut items = Vec::new();
        let mut start = open + 1;
        let mut index = start;
        while index <= close {
            if index == close || self.at(index) == "," {
                items.extend((start < index).then_some(start..index));
                start = index + 1;
            }
            index = self.end_of(index) + 1;
        }
        items
    }

    pub(in crate::toolchain) fn is_word(&self, index: usize) -> bool {
        self.at(index).starts_with(|first: char| first.is_alphabetic() || first == '_') && !self.at(index).contains('"')
    }

    /// Each `name(...) {`, with any words such as `const` or `throws` before the brace.
    pub(in crate::toolchain) fn functions(&self) -> impl Iterator<Item = Function> {
        let is_name =
            |&index: &usize| self.at(index + 1) == "(" && self.is_word(index) && !STATEMENTS.contains(&self.at(index));
        (0..self.len()).filter(is_name).filter_map(|name| {
            const MOST_WORDS: usize = 16;
            let mut after = (self.end_of(name + 1) + 1..).take(MOST_WORDS);
            let body = after.find(|&index| !self.is_word(index) && ![",", "."].contains(&self.at(index)))?;
            (self.at(body) == "{" && self.at(name.wrapping_sub(1)) != "new").then_some(Function { name, body })
        })
    }

    /// The functions that these tokens name, with their lines.
    pub(in crate::toolchain) fn definitions(&self, names: impl Iterator<Item = usize>) -> Vec<Definition> {
        let line_ends: Vec<_> = self.source.match_indices('\n').map(|(offset, _)| offset).collect();
        let line = |index| line_ends.partition_point(|&end| end < self.span(index).start) + 1;
        names.map(|index| Definition { name: self.at(index).to_owned(), line: line(index) }).collect()
    }
}

pub(in crate::toolchain) fn definitions_with_braces(source: &str) -> Vec<Definition> {
    let tokens = Tokens::with_braces(source);
    tokens.definitions(tokens.functions().map(|function| function.name))
}
