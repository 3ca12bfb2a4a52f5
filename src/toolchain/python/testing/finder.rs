//! Finds the tests of unittest and pytest in their text.

use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::toolchain::testing::tokens::Tokens;
use crate::toolchain::testing::{Definition, UnitTest};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// Comments and strings are matched whole, so that no word inside one is taken for code.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"#[^\n]*|\\\r?\n|"""(?s:\\.|[^\\])*?"""|'''(?s:\\.|[^\\])*?'''|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#,
        r"|[0-9](?-u:[\w.])*|(?:(?-u:\w)|[^\x00-\x7f])+|(?-u:[!-~])",
    ))
});
/// A class cannot be its own ancestor, but two classes may have one name.
const DEEPEST_INHERITANCE: usize = 16;

fn tokens(source: &str) -> Tokens<'_> {
    Tokens::new(source, &TOKEN, |token| token.starts_with(['#', '\\']))
}

pub(in crate::toolchain::python) fn definitions(source: &str) -> Vec<Definition> {
    let tokens = tokens(source);
    tokens.definitions((1..tokens.len()).filter(|&index| tokens.at(index - 1) == "def"))
}

/// What decorators say of a test or of a class.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_disabled: bool,
    is_hidden: bool,
    is_fixture: bool,
    points: Option<f64>,
    parameter_sets: Option<usize>,
}

/// A class, or the functions outside any.
#[derive(Default)]
struct Scope {
    file: String,
    name: String,
    bases: Vec<String>,
    marks: Marks,
    tests: Vec<(String, Marks)>,
}

pub(super) fn find(files: &Files) -> Vec<UnitTest> {
    let scopes: Vec<_> = files.iter().flat_map(|(file, text)| scopes(file, &String::from_utf8_lossy(text))).collect();
    let mut found = Vec::new();
    for scope in &scopes {
        let lineage = lineage(scope, &scopes, 0);
        let is_test_case = lineage.iter().flat_map(|it| &it.bases).any(|base| base.ends_with("TestCase"));
        if !(scope.name.is_empty() || scope.name.starts_with("Test") || is_test_case) {
            continue;
        }
        let tests: Vec<_> = lineage.iter().flat_map(|it| &it.tests).collect();
        for (index, (name, marks)) in tests.iter().enumerate() {
            if tests[index + 1..].iter().any(|(later, _)| later == name) {
                continue;
            }
            let name = if scope.name.is_empty() { name.clone() } else { format!("{}.{name}", scope.name) };
            let is_disabled = marks.is_disabled || scope.marks.is_disabled;
            let test = UnitTest::new(&scope.file, name);
            let test = UnitTest { is_disabled, is_hidden: marks.is_hidden, points: marks.points, ..test };
            let sets = [marks, &scope.marks].map(|it| it.parameter_sets.unwrap_or(1));
            found.extend(test.in_shares(sets[0].saturating_mul(sets[1])));
        }
    }
    found
}

/// The class comes last, after what it inherits from.
fn lineage<'a>(scope: &'a Scope, all: &'a [Scope], depth: usize) -> Vec<&'a Scope> {
    let named = |base: &String| {
        let candidates = all.iter().filter(|it| it.name == *base && !std::ptr::eq(*it, scope));
        candidates.min_by_key(|it| it.file != scope.file).filter(|_| depth < DEEPEST_INHERITANCE)
    };
    let bases = scope.bases.iter().rev().filter_map(named);
    bases.flat_map(|base| lineage(base, all, depth + scope.bases.len())).chain([scope]).collect()
}

fn scopes(file: &str, source: &str) -> Vec<Scope> {
    let tokens = tokens(source);
    let mut scopes = vec![Scope { file: file.into(), ..Scope::default() }];
    // The indentation of the methods, once the class that is being read has shown it.
    let mut class: Option<Option<usize>> = None;
    let mut marks = Marks::default();
    for (indentation, line) in logical_lines(source, &tokens) {
        let start = line.start + usize::from(tokens.at(line.start) == "async");
        let name = tokens.at(start + 1);
        class = class.filter(|_| indentation > 0).map(|known| known.or(Some(indentation)));
        match tokens.at(start) {
            "@" => {
                marks.read(&tokens, line);
                continue;
            }
            "class" if indentation == 0 => {
                let bases = tokens.items(start + 2).into_iter().map(|base| tokens.at(base.end - 1).into()).collect();
                scopes.push(Scope { file: file.into(), name: name.into(), bases, marks, tests: Vec::new() });
                class = Some(None);
            }
            "def" if name.starts_with("test") && !marks.is_fixture => {
                let owner = if class == Some(Some(indentation)) {
                    scopes.last_mut()
                } else {
                    scopes.first_mut().filter(|_| indentation == 0)
                };
                owner.into_iter().for_each(|scope| scope.tests.push((name.into(), marks)));
            }
            _ => {}
        }
        marks = Marks::default();
    }
    scopes
}

/// The indentation and the tokens of each. A line goes on inside brackets, and after a backslash.
fn logical_lines(source: &str, tokens: &Tokens<'_>) -> Vec<(usize, Range<usize>)> {
    let mut lines: Vec<(usize, Range<usize>)> = Vec::new();
    let mut index = 0;
    while index < tokens.len() {
        let gap = &source[if index == 0 { 0 } else { tokens.span(index - 1).end }..tokens.span(index).start];
        let end = tokens.end_of(index) + 1;
        match lines.last_mut() {
            Some((_, line)) if !gap.contains('\n') || gap.trim_start().starts_with('\\') => line.end = end,
            _ => lines.push((gap.rsplit('\n').next().unwrap_or_default().len(), index..end)),
        }
        index = end;
    }
    lines
}

impl Marks {
    fn read(&mut self, tokens: &Tokens<'_>, decorator: Range<usize>) {
        let open = decorator.clone().find(|&index| tokens.at(index) == "(").unwrap_or(decorator.end);
        let first_argument = tokens.at(open + 1);
        match tokens.at(open - 1) {
            "skip" => self.is_disabled = true,
            "fixture" => self.is_fixture = true,
            "weight" => self.points = first_argument.parse().ok(),
            "visibility" => self.is_hidden = !first_argument.contains("visible"),
            "parametrize" => {
                let sets = tokens.items(open).get(1).and_then(|values| length_of_list(tokens, values.clone()));
                self.parameter_sets = Some(self.parameter_sets.unwrap_or(1).saturating_mul(sets.unwrap_or(1)));
            }
            _ => {}
        }
    }
}

/// The length of a list or tuple that is written out.
fn length_of_list(tokens: &Tokens<'_>, list: Range<usize>) -> Option<usize> {
    let items = tokens.items(list.start);
    let is_whole = ["[", "("].contains(&tokens.at(list.start)) && tokens.end_of(list.start) + 1 == list.end;
    let is_computed =
        tokens.texts(list).any(|token| token == "for") || items.iter().any(|it| tokens.at(it.start) == "*");
    (is_whole && !is_computed).then_some(items.len())
}
