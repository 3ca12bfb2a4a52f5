//! Finds the tests of Unity, Catch2, doctest and GoogleTest in their text.

use super::conditions;
use super::frameworks::Framework;
use crate::model::error::{Error, Result};
use crate::toolchain::testing::tokens::{Function, Tokens};
use crate::toolchain::testing::{FoundTests, UnitTest};
use std::ops::Range;

/// These decide which tests there are or how they end, and the harness has none of them.
const NOT_OFFERED: &[&str] = &[
    "TYPED_TEST",
    "TYPED_TEST_P",
    "EXPECT_DEATH",
    "ASSERT_DEATH",
    "EXPECT_THAT",
    "ASSERT_THAT",
    "MOCK_METHOD",
    "TEMPLATE_TEST_CASE",
    "TEST_CASE_TEMPLATE",
    "GENERATE",
    "TEST_GROUP",
    "TEST_PROTECT",
    "should_fail",
    "may_fail",
];
const SKIPS: &[&str] = &["TEST_IGNORE", "TEST_IGNORE_MESSAGE", "GTEST_SKIP"];
const TEST_MACROS: &[&str] =
    &["TEST", "TEST_F", "TEST_P", "TEST_CASE", "TEST_CASE_METHOD", "TEST_CASE_FIXTURE", "SCENARIO", "RUN_TEST"];

pub(super) fn find(file: &str, source: &str, defines: &[String], found: &mut FoundTests) -> Result<()> {
    let parts = conditions::split(source, defines);
    let tokens = Tokens::with_braces(&parts.compiled);
    let Some(framework) = Framework::of_source(source) else {
        // Such a file checks for itself, and its `main` says how that went.
        let has_main = tokens.functions().any(|function| tokens.at(function.name) == "main");
        found.tests.extend(has_main.then(|| UnitTest::new(file, "main")));
        return Ok(());
    };
    let is_unwanted =
        |token: &&str| NOT_OFFERED.contains(token) || token.contains("[!shouldfail]") || token.contains("[!mayfail]");
    if let Some(name) = tokens.all().find(is_unwanted) {
        return Err(Error::Input(format!("{file} uses {name}, which is not offered")));
    }
    if Tokens::with_braces(&parts.macros).all().any(|token| TEST_MACROS.contains(&token)) {
        return Err(Error::Input(format!("{file} makes tests with a macro of its own, so they cannot be counted")));
    }
    let switched_off = Tokens::with_braces(&parts.switched_off);
    let macros_off = switched_off.all().filter(|token| TEST_MACROS.contains(token)).count();
    match macros_off.max(test_functions(&switched_off).len()) {
        0 => {}
        count => found.notes.push(format!("an #if leaves {count} of the tests in {file} out; `define` sets macros")),
    }
    let functions: Vec<_> = tokens.functions().collect();
    let tests =
        if framework == Framework::Unity { of_unity(&tokens, &functions) } else { of_macros(&tokens, &functions) };
    for (name, function) in tests {
        let whole = function.map_or(0..0, |function| function.name..tokens.end_of(function.body));
        let is_disabled =
            tokens.texts(whole.clone()).any(|token| SKIPS.contains(&token)) || is_disabled(&tokens, whole.start);
        if found.tests.iter().any(|other| other.file == file && other.name == name) {
            return Err(Error::Input(format!("{file} has two tests named {name:?}")));
        }
        found.tests.push(UnitTest { is_disabled, ..UnitTest::new(file, name) });
    }
    Ok(())
}

/// The names of a file's tests, for a file of Unity's that has no `main` to run them.
fn test_functions<'a>(tokens: &Tokens<'a>) -> Vec<&'a str> {
    let takes_nothing = |function: &Function| tokens.texts(function.name + 2..function.body - 1).all(|it| it == "void");
    let names = tokens.functions().filter(takes_nothing).map(|function| tokens.at(function.name));
    names.filter(|name| name.starts_with("test")).collect()
}

fn of_unity<'a>(tokens: &Tokens<'_>, functions: &'a [Function]) -> Vec<(String, Option<&'a Function>)> {
    let mut names = Vec::new();
    for name in (0..tokens.len()).filter(|&index| tokens.at(index) == "RUN_TEST").map(|index| tokens.at(index + 2)) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let names = if names.is_empty() { test_functions(tokens) } else { names };
    names.into_iter().map(|name| (name.to_owned(), functions.iter().find(|it| tokens.at(it.name) == name))).collect()
}

fn of_macros<'a>(tokens: &Tokens<'_>, functions: &'a [Function]) -> Vec<(String, Option<&'a Function>)> {
    let name = |function: &Function| {
        let arguments = tokens.items(function.name + 1);
        let word = |index: usize| Some(tokens.at(arguments.get(index)?.start));
        match tokens.at(function.name) {
            "TEST" | "TEST_F" | "TEST_P" => Some(format!("{}.{}", word(0)?, word(1)?)),
            "TEST_CASE" | "SCENARIO" => Some(literal(tokens, arguments.first()?.clone())),
            "TEST_CASE_METHOD" | "TEST_CASE_FIXTURE" => Some(literal(tokens, arguments.get(1)?.clone())),
            _ => None,
        }
    };
    functions.iter().filter_map(|function| Some((name(function)?, Some(function)))).collect()
}

/// The text of the string literals at the start of `indices`. The usual escapes of C are those of JSON.
fn literal(tokens: &Tokens<'_>, indices: Range<usize>) -> String {
    let literals = tokens.texts(indices).take_while(|token| token.starts_with('"'));
    let unescaped = |token: &str| serde_json::from_str(&token.replace("\\'", "'").replace("\\?", "?"));
    literals.map(|token| unescaped(token).unwrap_or_else(|_| token.trim_matches('"').to_owned())).collect()
}

/// Whether the arguments of the macro at `index` switch its test off.
fn is_disabled(tokens: &Tokens<'_>, index: usize) -> bool {
    let is_mark = |token: &str| {
        token.starts_with("DISABLED_") || token == "skip" || token.contains("[.") || token.contains("[!hide]")
    };
    TEST_MACROS.contains(&tokens.at(index)) && tokens.texts(index + 1..tokens.end_of(index + 1)).any(is_mark)
}
