//! Gives each variadic argument eight bytes or more, as x86-64 does.
//!
//! Programs rely on that without knowing it: `printf("%d %d", v.size(), n)` prints both numbers natively. WebAssembly
//! packs arguments tightly, so the second `%d` would read the upper half of the size. The reading side is a macro
//! among the compiler's flags, which aligns the list before each argument.

use crate::model::pattern::pattern;
use regex::Regex;
use std::fmt::Write;
use std::sync::LazyLock;

/// A call up to its arguments. The group is the fixed parameters in the callee's type.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^  (?:%\S+ = )?(?:[a-z]*tail )?(?:call|invoke) [^"@]*? \(([^()]*)\.\.\.\) [@%](?:"[^"]*"|[^("]+)\("#)
});
/// The type and the value of an argument of fewer than eight bytes. A `float` is what a struct of one is passed as.
static NARROW: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(i1|i8|i16|i32|float) (?:(?:noundef|signext|zeroext|(?:range|nofpclass)\([^)]*\)) )*(.+)$")
});

pub(super) fn widen_arguments(ir: &str) -> String {
    let mut text = String::with_capacity(ir.len());
    let mut temporaries = 0;
    for line in ir.lines() {
        let Some(call) = line.contains("...) ").then(|| CALL.captures(line)).flatten() else {
            text.extend([line, "\n"]);
            continue;
        };
        let fixed_count = split_list(&call[1]).0.len() - 1;
        let (arguments, rest) = split_list(&line[call[0].len()..]);
        let mut widened = Vec::new();
        for (index, argument) in arguments.into_iter().enumerate() {
            let Some((_, [kind, value])) =
                NARROW.captures(argument).filter(|_| index >= fixed_count).map(|it| it.extract())
            else {
                widened.push(argument.to_owned());
                continue;
            };
            temporaries += 1;
            let integer = if kind == "float" { "i32" } else { kind };
            let _ = writeln!(text, "  %narrow.{temporaries} = bitcast {kind} {value} to {integer}");
            let _ = writeln!(text, "  %wide.{temporaries} = zext {integer} %narrow.{temporaries} to i64");
            widened.push(format!("i64 %wide.{temporaries}"));
        }
        let _ = writeln!(text, "{}{}{rest}", &call[0], widened.join(", "));
    }
    text
}

/// The items of a list up to its closing parenthesis or the end of the text, and what is left from there.
fn split_list(text: &str) -> (Vec<&str>, &str) {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut is_quoted = false;
    let mut end = text.len();
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b')' if depth == 0 => {
                end = index;
                break;
            }
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b',' if depth == 0 => {
                items.push(text[start..index].trim_start());
                start = index + 1;
            }
            _ => {}
        }
    }
    items.push(text[start..end].trim_start());
    (items, &text[end..])
}
