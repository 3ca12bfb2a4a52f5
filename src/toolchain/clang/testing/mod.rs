//! Unit tests in C and C++, and calls of single functions. The harness is compiled with each submission.
//!
//! It has the only `main`. Sources are changed only so that every line keeps its number.

mod conditions;
mod finder;
mod frameworks;
mod includes;
mod unity;

use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::text::{decode, unmarked_bytes};
use crate::toolchain::Language;
use crate::toolchain::options::CompileOptions;
use crate::toolchain::sources::{is_code, is_header};
use crate::toolchain::testing::names::{is_meant_as, is_named_as_tests, stem_and_extension};
use crate::toolchain::testing::tokens::{Function, Tokens};
use crate::toolchain::testing::{FoundTests, Frameworks, Harnessed, UnitTest};
use frameworks::{FOLDER, Framework, with_harness};
use includes::Includes;

pub(super) struct CFrameworks;

impl Frameworks for CFrameworks {
    fn is_framework(&self, name: &str) -> bool {
        Framework::of_path(name).is_some()
    }

    fn find(&self, files: &Files, options: &CompileOptions) -> Result<FoundTests> {
        let mut found = FoundTests::default();
        for (file, source) in files.iter().filter(|(name, _)| is_source(name)) {
            finder::find(file, &decode(source), &options.defines, &mut found)?;
        }
        Ok(found)
    }

    fn with_tests(&self, teachers: &Files, tests: &[UnitTest], own: &Files) -> Result<Harnessed> {
        let has_tests =
            |name: &str| is_code(name) && own.get(name).is_some_and(|it| Framework::of_source(&decode(it)).is_some());
        let own =
            own.only(|name| !self.is_framework(name) && !has_tests(name) && tests.iter().all(|it| it.file != name));
        // A header beside the tests is the one that the student started from.
        let is_replaced = |header: &str| {
            own.iter().any(|(name, _)| is_header(name) && is_meant_as(name, stem_and_extension(header).0))
        };
        let teachers = teachers.only(|name| !(is_header(name) && !is_named_as_tests(name) && is_replaced(name)));
        let includes = Includes { teachers: &teachers, own: &own };
        let mut sources = Vec::new();
        for (name, text) in teachers.iter().chain(own.iter()).filter(|(name, _)| is_code(name)) {
            sources.push((name, includes.redirect(name, &as_text(text))));
        }
        let mut files = Files::new();
        for (index, (name, source)) in sources.iter().enumerate() {
            let others = sources.iter().filter(|(other, _)| other != name).map(|(_, text)| text.as_str());
            if teachers.get(name).is_none() && is_only_driver(name, source, others) {
                continue;
            }
            let is_test_file = tests.iter().any(|test| test.file == *name);
            let source = if is_test_file { as_test_file(name, index, source, tests) } else { without_main(source) };
            files = files.with(name, as_bytes(&source))?;
        }
        files.fill_from(&teachers.only(|name| !is_code(name)));
        files.fill_from(&own.only(|name| !is_code(name)));
        let of_teachers: String = teachers.iter().filter(|(name, _)| is_code(name)).map(|(_, it)| decode(it)).collect();
        harnessed(&files, &unity::macros_for(&of_teachers), Vec::new())
    }
}

pub(super) fn with_call(
    language: Language,
    function: &str,
    own: &Files,
    entry: &str,
) -> Result<Result<Harnessed, String>> {
    const NAME: &str = "call";
    let mut source = without_main(&as_text(own.get(entry).unwrap_or_default()));
    let caller = |pointer: &str| {
        let run = format!("static int fuelgauge_run(void) {{ return fuelgauge_calling::call({pointer}); }}");
        format!("\n#include \"{FOLDER}/call.hpp\"\n{run}\n{}", registration(&format!("\"{NAME}\"")))
    };
    let mut files = own.clone();
    if language == Language::Cpp {
        source += &caller(&format!("&{}", function.replace('.', "::")));
    } else {
        let Some(declaration) = pointer_declaration(&source, function) else {
            return Ok(Err(format!("the submission has no function {function}")));
        };
        source += &format!("\n__typeof__({function}) *fuelgauge_target = {function};\n");
        let driver = format!(
            "#include <stddef.h>\n#include <stdint.h>\nextern \"C\" {declaration};{}",
            caller("fuelgauge_target")
        );
        files = files.with(&format!("{FOLDER}/caller.cpp"), driver)?;
    }
    harnessed(&files.with(entry, as_bytes(&source))?, "", vec![NAME.into(), NAME.into()]).map(Ok)
}

fn harnessed(files: &Files, macros: &str, args: Vec<String>) -> Result<Harnessed> {
    Ok(Harnessed { files: with_harness(files, macros)?, entry: format!("{FOLDER}/harness.c"), args })
}

fn is_source(name: &str) -> bool {
    matches!(Language::of_file(name, &[]), Some(Language::C | Language::Cpp))
}

/// clang takes any bytes in a literal, so each byte that is not UTF-8 is kept as a private letter.
fn as_text(source: &[u8]) -> String {
    let private = |byte: &u8| char::from_u32(PRIVATE_LETTERS + u32::from(*byte));
    let source = unmarked_bytes(source);
    source
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(private)))
        .collect()
}

const PRIVATE_LETTERS: u32 = 0x10_fe00;

fn as_bytes(text: &str) -> Vec<u8> {
    let byte = |letter: char| u8::try_from(u32::from(letter).checked_sub(PRIVATE_LETTERS)?).ok();
    text.chars()
        .flat_map(|letter| byte(letter).map_or_else(|| letter.to_string().into_bytes(), |it| vec![it]))
        .collect()
}

fn main_of(tokens: &Tokens<'_>) -> Option<Function> {
    let is_main =
        |function: &Function| tokens.at(function.name) == "main" && tokens.at(function.name.wrapping_sub(1)) != ":";
    tokens.functions().filter(is_main).last()
}

/// The source with another name for its `main`, and nothing in that.
fn without_main(source: &str) -> String {
    let tokens = Tokens::with_braces(source);
    let Some(main) = main_of(&tokens) else { return source.to_owned() };
    let has_type = ["int", "void", "signed", "int32_t", "auto"].contains(&tokens.at(main.name.wrapping_sub(1)));
    let start = tokens.span(main.name).start;
    let end = tokens.span(tokens.end_of(main.body)).end;
    let line_ends: String = source[start..end].matches('\n').collect();
    let declaration = format!("{}fuelgauge_main_of_submission();", if has_type { "" } else { "int " });
    [&source[..start], &declaration, &line_ends, &source[end..]].concat()
}

/// Whether a file is a program of the student's that no other file needs.
fn is_only_driver<'a>(name: &str, source: &str, mut others: impl Iterator<Item = &'a str>) -> bool {
    let tokens = Tokens::with_braces(source);
    let Some(main) = main_of(&tokens) else { return false };
    let defined: Vec<_> = tokens.functions().filter(|it| it.name != main.name).map(|it| tokens.at(it.name)).collect();
    let needs_it = |other: &str| {
        let other_tokens = Tokens::with_braces(other);
        let has_own: Vec<_> = other_tokens.functions().map(|it| other_tokens.at(it.name)).collect();
        other.contains(&format!("\"{name}\""))
            || other_tokens.all().any(|it| defined.contains(&it) && !has_own.contains(&it))
    };
    !others.any(needs_it)
}

/// Code that hands `fuelgauge_run` to the harness, for the file that the literal `file` names.
fn registration(file: &str) -> String {
    format!(
        "static struct fuelgauge_test fuelgauge_entry = {{{file}, 0, fuelgauge_run, 0}};\n\
        __attribute__((constructor)) static void fuelgauge_register(void) {{ fuelgauge_add_test(&fuelgauge_entry); }}\n"
    )
}

/// `number` keeps the functions that every test file has apart.
fn as_test_file(name: &str, number: usize, source: &str, tests: &[UnitTest]) -> String {
    let tokens = Tokens::with_braces(source);
    let mut head = format!("#define FUELGAUGE_TEST_FILE {}\n", serde_json::Value::from(name));
    for function in tokens.functions().map(|it| tokens.at(it.name)).filter(|it| ["setUp", "tearDown"].contains(it)) {
        head += &format!("#define {function} fuelgauge_{function}_{number}\n");
    }
    let framework = Framework::of_source(source);
    let (body, run) = match (framework, main_of(&tokens)) {
        (Some(Framework::Catch | Framework::GoogleTest), _) => {
            return format!("{head}#line 1\n{}", without_main(source));
        }
        (Some(_), Some(main)) if tokens.all().any(|token| token == "RUN_TEST") => {
            let (body, call) = with_callable_main(source, &tokens, &main, number);
            (body, format!("{call}; return fuelgauge_unity_has_run;"))
        }
        (None, Some(main)) => {
            let (body, call) = with_callable_main(source, &tokens, &main, number);
            let failure = "fuelgauge_fail(\"\", 0, \"\", 0, 0, \"the test's main did not return 0\")";
            (body, format!("if ({call}) {failure}; return 1;"))
        }
        _ => {
            let own = tests.iter().filter(|test| test.file == name);
            let runs: String = own.map(|test| format!("RUN_TEST({}); ", test.name)).collect();
            (without_main(source), format!("{runs}return fuelgauge_unity_has_run;"))
        }
    };
    let tail = format!("static int fuelgauge_run(void) {{ {run} }}\n{}", registration("FUELGAUGE_TEST_FILE"));
    format!("{head}#line 1\n{body}\n#include \"{FOLDER}/harness.h\"\n{tail}")
}

/// The source with its `main` as an ordinary function, and an expression that calls that and gives its status.
fn with_callable_main(source: &str, tokens: &Tokens<'_>, main: &Function, number: usize) -> (String, String) {
    let name = format!("fuelgauge_main_{number}");
    let is_void = tokens.at(main.name.wrapping_sub(1)) == "void";
    let old_name = tokens.span(main.name);
    let end = tokens.span(tokens.end_of(main.body)).start.max(old_name.end);
    let last_statement = if is_void { "" } else { "return 0; " };
    let changed =
        [&source[..old_name.start], &name, &source[old_name.end..end], last_statement, &source[end..]].concat();
    let arguments = if tokens.items(main.name + 1).len() == 2 { "1, (char **)&fuelgauge_test_file" } else { "" };
    (changed, format!("({name}({arguments}){})", if is_void { ", 0" } else { "" }))
}

/// A declaration, for C++, of a pointer to a function that a C source defines.
fn pointer_declaration(source: &str, function: &str) -> Option<String> {
    let compiled = conditions::split(source, &[]).compiled;
    let tokens = Tokens::with_braces(&compiled);
    let found = tokens.functions().find(|it| tokens.at(it.name) == function)?;
    let start = (0..found.name).rfind(|&index| [";", "}"].contains(&tokens.at(index))).map_or(0, |index| index + 1);
    let words =
        (start..found.body).map(|index| if index == found.name { "(*fuelgauge_target)" } else { tokens.at(index) });
    Some(words.filter(|word| !["static", "inline", "extern", "restrict"].contains(word)).collect::<Vec<_>>().join(" "))
}
