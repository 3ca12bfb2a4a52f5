//! Gives `long double` the 80 bits that it has on x86-64.
//!
//! clang is told to use x87's format, so literals, constant folding and the layout in memory are those of a native
//! build. The back end has no such type. So each value becomes an `i80` with the same bits, and each operation a call
//! to `__x87_NAME` in the guest's libc, where NAME is that of LLVM's instruction or intrinsic.

use crate::model::pattern::pattern;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

const TYPE: &str = "x86_fp80";
const SIGN_BIT: &str = "u0x80000000000000000000";
const OTHER_BITS: &str = "u0x7FFFFFFFFFFFFFFFFFFF";
/// A predicate's place in this list has a bit for each outcome that makes it true: 1 for equal, 2 for greater, 4 for
/// less and 8 for unordered. `__x87_fcmp` returns one of those bits.
const PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

/// Strings and names are matched whole, so that nothing inside one is taken for a type or a constant.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?-u)@llvm\.(?<intrinsic>[\w.]*f80[\w.]*)|(?u:"[^"]*")|[@%!$][\w.$-]+"#,
        r"|(?<type>\bx86_fp80\b)|\b0xK(?<bits>[0-9A-F]{20})",
        r"|(?<for_floats> (?:nofpclass\([a-z ]*\)|(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast|immarg)\b))",
    ))
});
/// An instruction's result, its operation, and the metadata that may follow.
static INSTRUCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^  (%\S+) = (?:tail )?(.*?)((?:, !.*)?)$"));
/// A call of a renamed intrinsic: its result's type, its name without any type, and its arguments.
static INTRINSIC_CALL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^call .*?(i[0-9]+) @__x87_([a-z]+)[a-z0-9_]*\(([^)]*)\)"));

/// `None` if the module has no `long double`.
pub(super) fn replace_with_calls(ir: &str) -> Option<String> {
    if !ir.contains(TYPE) {
        return None;
    }
    let mut module = Rewriter { text: String::with_capacity(ir.len()), callees: BTreeSet::new(), temporaries: 0 };
    for line in ir.lines() {
        let line = if line.contains(TYPE) { module.rewrite(&with_integers(line)) } else { line.into() };
        module.text.push_str(&line);
        module.text.push('\n');
    }
    for (name, result, parameters) in std::mem::take(&mut module.callees) {
        // The library that defines these functions uses them too.
        let signature = format!(" @__x87_{name}(");
        if !ir.lines().any(|line| line.starts_with("de") && line.contains(&signature)) {
            let _ = writeln!(module.text, "declare {result}{signature}{parameters}) nounwind willreturn memory(none)");
        }
    }
    Some(module.text)
}

fn with_integers(line: &str) -> Cow<'_, str> {
    TOKEN.replace_all(line, |token: &Captures<'_>| {
        if let Some(intrinsic) = token.name("intrinsic") {
            format!("@__x87_{}", intrinsic.as_str().replace(".f80", "").replace('.', "_"))
        } else if let Some(bits) = token.name("bits") {
            format!("u0x{}", bits.as_str())
        } else if token.name("type").is_some() {
            "i80".into()
        } else if token.name("for_floats").is_some() {
            String::new()
        } else {
            token[0].into()
        }
    })
}

struct Rewriter {
    text: String,
    /// The name, the result's type and the parameters' types of each function that must be declared.
    callees: BTreeSet<(String, String, String)>,
    temporaries: usize,
}

impl Rewriter {
    /// Gives what takes the place of a line, after writing any steps that lead up to it.
    fn rewrite(&mut self, line: &str) -> String {
        let Some(instruction) = INSTRUCTION.captures(line) else { return line.into() };
        let (_, [result, operation, metadata]) = instruction.extract();
        let words: Vec<_> = operation.split([' ', ',']).filter(|word| !word.is_empty() && *word != "nneg").collect();
        let operation = match words[..] {
            [name @ ("fadd" | "fsub" | "fmul" | "fdiv" | "frem"), "i80", left, right] => {
                self.call(name, "i80", &[("i80", left), ("i80", right)])
            }
            ["fneg", "i80", value] => format!("xor i80 {value}, {SIGN_BIT}"),
            ["fcmp", predicate, "i80", left, right] => {
                let wanted = PREDICATES.iter().position(|name| *name == predicate).unwrap_or_default();
                let comparison = self.call("fcmp", "i32", &[("i80", left), ("i80", right)]);
                let outcome = self.step(&comparison, metadata);
                format!("icmp ne i32 {}, 0", self.step(&format!("and i32 {outcome}, {wanted}"), metadata))
            }
            ["fpext" | "fptrunc", from, value, "to", "i80"] => {
                self.call(&format!("from_{from}"), "i80", &[(from, value)])
            }
            ["fpext" | "fptrunc", "i80", value, "to", to] => self.call(&format!("to_{to}"), to, &[("i80", value)]),
            [name @ ("sitofp" | "uitofp"), from, value, "to", "i80"] => {
                let wide = if width(from) <= 64 { "i64" } else { "i128" };
                let widening = if from == wide {
                    "bitcast"
                } else if name == "sitofp" {
                    "sext"
                } else {
                    "zext"
                };
                let value = self.step(&format!("{widening} {from} {value} to {wide}"), metadata);
                self.call(&format!("{name}_{wide}"), "i80", &[(wide, &value)])
            }
            [name @ ("fptosi" | "fptoui"), "i80", value, "to", to] => {
                self.convert_to_integer(name, value, to, metadata)
            }
            _ => match self.expand_intrinsic(operation, metadata) {
                Some(expanded) => expanded,
                None => return line.into(),
            },
        };
        format!("  {result} = {operation}{metadata}")
    }

    /// Most intrinsics only change their name. The optimizer makes `fabs` and `copysign` out of operations on bits, so
    /// no function written in C could stand for those.
    fn expand_intrinsic(&mut self, operation: &str, metadata: &str) -> Option<String> {
        let (_, [result_type, name, arguments]) = INTRINSIC_CALL.captures(operation)?.extract();
        let values: Vec<_> = arguments.split(", ").filter_map(|argument| argument.rsplit(' ').next()).collect();
        match (name, values.as_slice()) {
            ("fabs", [value]) => Some(format!("and i80 {value}, {OTHER_BITS}")),
            ("copysign", [magnitude, sign]) => {
                let magnitude = self.step(&format!("and i80 {magnitude}, {OTHER_BITS}"), metadata);
                Some(format!("or i80 {magnitude}, {}", self.step(&format!("and i80 {sign}, {SIGN_BIT}"), metadata)))
            }
            // These are what `-fno-strict-float-cast-overflow` makes of a cast.
            ("fptosi" | "fptoui", [value]) if operation.contains("_sat_") => {
                Some(self.convert_to_integer(name, value, result_type, metadata))
            }
            _ => None,
        }
    }

    /// As on x86-64, a narrow unsigned integer is cut from a wider signed one.
    fn convert_to_integer(&mut self, name: &str, value: &str, to: &str, metadata: &str) -> String {
        let (name, wide) = match (name, width(to)) {
            ("fptosi", ..=32) => (name, "i32"),
            (_, ..=32) => ("fptosi", "i64"),
            (_, ..=64) => (name, "i64"),
            _ => (name, "i128"),
        };
        let conversion = self.call(&format!("{name}_{wide}"), wide, &[("i80", value)]);
        let narrowing = if to == wide { "bitcast" } else { "trunc" };
        format!("{narrowing} {wide} {} to {to}", self.step(&conversion, metadata))
    }

    fn call(&mut self, name: &str, result: &str, arguments: &[(&str, &str)]) -> String {
        let types: Vec<_> = arguments.iter().map(|(kind, _)| *kind).collect();
        self.callees.insert((name.into(), result.into(), types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(|(kind, value)| format!("{kind} {value}")).collect();
        format!("call {result} @__x87_{name}({})", arguments.join(", "))
    }

    /// Writes an operation as an instruction of its own, and gives the name of its result.
    fn step(&mut self, operation: &str, metadata: &str) -> String {
        self.temporaries += 1;
        let name = format!("%x87.{}", self.temporaries);
        let _ = writeln!(self.text, "  {name} = {operation}{metadata}");
        name
    }
}

fn width(integer_type: &str) -> u32 {
    integer_type[1..].parse().unwrap_or(u32::MAX)
}
