//! Turns TypeScript into JavaScript with oxc. Types are stripped and not checked, as Node does it.

use crate::model::text::printable;
use crate::toolchain::helper::HelperRequest;
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_diagnostics::Diagnostics;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Part of the toolchain's id. It must change with oxc's version, and with what this file asks of oxc.
pub(super) const RECIPE: &str = "oxc 0.146.0";
const MOST_MESSAGES: usize = 20;
/// oxc recurses on nested expressions. A fixed stack makes the depth that it can take the same on every host.
const STACK: usize = 1 << 28;

/// The names and the texts of TypeScript files.
#[derive(Serialize, Deserialize)]
pub(super) struct Request(pub Vec<(String, String)>);

#[derive(Serialize, Deserialize)]
pub(super) struct Stripped {
    pub code: String,
    /// For each line of the code, its tokens: each one's column, and its line and column in the source, from 0.
    pub places: Vec<Vec<[u32; 3]>>,
}

impl HelperRequest for Request {
    const VARIABLE: &str = "FUELGAUGE_INTERNAL_STRIP_TYPES";
    /// For each file, what it became or what is wrong with it.
    type Answer = Vec<Result<Stripped, String>>;

    fn answer(&self) -> Self::Answer {
        let strip_all = || self.0.iter().map(|(name, source)| strip(name, source)).collect();
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, strip_all);
            thread.expect("a thread for oxc").join().expect("an answer from oxc")
        })
    }
}

fn strip(name: &str, source: &str) -> Result<Stripped, String> {
    let check = |diagnostics: &Diagnostics| {
        if diagnostics.has_errors() { Err(messages(name, source, diagnostics)) } else { Ok(()) }
    };
    let path = Path::new(name);
    let allocator = Allocator::default();
    let kind = SourceType::from_path(path).ok().filter(|kind| kind.is_typescript()).unwrap_or(SourceType::ts());
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
    check(&parsed.diagnostics)?;
    let mut program = parsed.program;
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
    check(&analysed.diagnostics)?;
    let scoping = analysed.semantic.into_scoping();
    let options = TransformOptions::default();
    check(&Transformer::new(&allocator, path, &options).build_with_scoping(scoping, &mut program).diagnostics)?;
    let options = CodegenOptions {
        source_map_path: Some(path.into()),
        comments: CommentOptions::disabled(),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(&program);
    let mut places = vec![Vec::new(); generated.code.lines().count()];
    for token in generated.map.iter().flat_map(|map| map.get_tokens()) {
        if let Some(line) = places.get_mut(token.get_dst_line() as usize) {
            line.push([token.get_dst_col(), token.get_src_line(), token.get_src_col()]);
        }
    }
    Ok(Stripped { code: generated.code, places })
}

fn messages(name: &str, source: &str, diagnostics: &Diagnostics) -> String {
    let mut text = String::new();
    for error in diagnostics.errors().take(MOST_MESSAGES) {
        // Of two places, as for a name that is declared twice, the later one is at fault.
        let offset = error.labels.iter().map(|label| label.offset() as usize).max().unwrap_or_default();
        let before = &source[..source.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        text += &format!("{name}:{line}:{column}: error: {}\n", printable(&error.message));
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_toolchains_id_names_the_version_of_oxc() {
        let version = super::RECIPE.split(' ').nth(1).unwrap();
        assert!(include_str!("../../../Cargo.toml").contains(&format!("oxc_transformer = \"={version}\"")));
    }
}
