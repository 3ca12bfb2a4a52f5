//! Finds the tests of JUnit 4 and 5 in their text.

use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::toolchain::testing::UnitTest;
use crate::toolchain::testing::tokens::Tokens;

const TESTS: &[&str] = &["Test", "ParameterizedTest", "RepeatedTest"];
/// These decide which tests there are or how they end, and the harness has none of them.
const NOT_OFFERED: &[&str] =
    &["TestFactory", "TestTemplate", "RunWith", "ExtendWith", "Rule", "ClassRule", "CsvFileSource", "ArgumentsSource"];
const DEEPEST_INHERITANCE: usize = 16;

#[derive(Default)]
pub(super) struct Class {
    file: String,
    /// As `Class.forName` takes it.
    pub binary_name: String,
    /// Without the package, and with dots between nested classes.
    pub name: String,
    parent: String,
    is_abstract: bool,
    is_disabled: bool,
    tests: Vec<Method>,
    /// The index of its closing brace.
    end: usize,
    pub methods: Vec<String>,
}

struct Method {
    name: String,
    is_disabled: bool,
    parameter_sets: usize,
}

pub(super) fn find(files: &Files) -> Result<Vec<UnitTest>> {
    let mut all = Vec::new();
    for (file, text) in files.iter() {
        let text = String::from_utf8_lossy(text);
        let tokens = Tokens::with_braces(&text);
        if let Some(at) = (0..tokens.len()).find(|&at| tokens.at(at) == "@" && NOT_OFFERED.contains(&tokens.at(at + 1)))
        {
            return Err(Error::Input(format!("{file} uses JUnit's @{}, which is not offered", tokens.at(at + 1))));
        }
        all.extend(classes(file, &tokens));
    }
    let mut found: Vec<UnitTest> = Vec::new();
    for class in all.iter().filter(|class| !class.is_abstract) {
        let parent = |class: &&Class| all.iter().find(|it| it.name.rsplit('.').next() == Some(&class.parent));
        for method in std::iter::successors(Some(class), parent).take(DEEPEST_INHERITANCE).flat_map(|it| &it.tests) {
            let address = vec![class.binary_name.clone(), method.name.clone()];
            if found.iter().all(|overriding| overriding.address != address) {
                let test = UnitTest::new(&class.file, format!("{}.{}", class.name, method.name));
                let test = UnitTest { address, is_disabled: class.is_disabled || method.is_disabled, ..test };
                found.extend(test.in_shares(method.parameter_sets));
            }
        }
    }
    Ok(found)
}

pub(super) fn package_of(tokens: &Tokens<'_>) -> String {
    tokens.all().skip(1).take_while(|token| tokens.at(0) == "package" && *token != ";").collect()
}

pub(super) fn classes(file: &str, tokens: &Tokens<'_>) -> Vec<Class> {
    let package = package_of(tokens);
    let mut classes: Vec<Class> = Vec::new();
    // The indices of the names of the annotations and modifiers that stand before the next declaration.
    let mut marks = Vec::new();
    let mut index = 0;
    while index < tokens.len() {
        let has = |wanted: &[&str]| marks.iter().any(|&mark| wanted.contains(&tokens.at(mark)));
        let is_disabled = has(&["Disabled", "Ignore"]);
        let outer = classes.iter_mut().rfind(|class| class.end > index);
        match tokens.at(index) {
            "@" => {
                index += 1;
                while tokens.at(index + 1) == "." {
                    index += 2;
                }
                marks.push(index);
                index = if tokens.at(index + 1) == "(" { tokens.end_of(index + 1) } else { index };
            }
            "abstract" => marks.push(index),
            "class" => {
                let own = tokens.at(index + 1);
                let body = (index..tokens.len()).find(|&it| tokens.at(it) == "{").unwrap_or(tokens.len());
                let parent = (index..body).rfind(|&it| tokens.at(it) == "extends").map_or("", |it| tokens.at(it + 1));
                let name = outer.as_ref().map_or(own.to_owned(), |outer| format!("{}.{own}", outer.name));
                let class = Class {
                    file: file.into(),
                    binary_name: format!("{package}.{}", name.replace('.', "$")).trim_start_matches('.').into(),
                    name,
                    parent: parent.into(),
                    is_abstract: has(&["abstract"]),
                    is_disabled: is_disabled || outer.is_some_and(|outer| outer.is_disabled),
                    end: tokens.end_of(body),
                    ..Class::default()
                };
                classes.push(class);
                marks.clear();
                index = body;
            }
            "(" if let Some(class) = outer => {
                let name = tokens.at(index - 1).to_owned();
                class.methods.push(name.clone());
                class.tests.extend(has(TESTS).then(|| Method {
                    name,
                    is_disabled,
                    parameter_sets: parameter_sets(tokens, &marks),
                }));
                marks.clear();
                index = tokens.end_of(index);
            }
            "{" | ";" => {
                marks.clear();
                index = tokens.end_of(index);
            }
            _ => {}
        }
        index += 1;
    }
    classes
}

/// The length of the list in a `@ValueSource` or a `@CsvSource`.
fn parameter_sets(tokens: &Tokens<'_>, marks: &[usize]) -> usize {
    let source = marks.iter().find(|&&mark| ["ValueSource", "CsvSource"].contains(&tokens.at(mark)));
    let list = source.and_then(|&mark| tokens.items(mark + 1).into_iter().flatten().find(|&it| tokens.at(it) == "{"));
    list.filter(|&open| tokens.at(open.saturating_sub(2)) != "nullValues").map_or(1, |open| tokens.items(open).len())
}
