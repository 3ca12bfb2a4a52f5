//! Unity has hundreds of macros, whose names say what they do. Those that a problem uses are made from their names.

use crate::model::pattern::pattern;
use std::collections::BTreeSet;

const INTEGER: &str = r"(?<type>(?<family>U?INT|HEX)(?<bits>8|16|32|64)?|CHAR|size_t|PTR)";
const RELATION: &str = r"(?<relation>(?:NOT_)?EQUAL|(?:GREATER|LESS)_(?:THAN|OR_EQUAL))";

/// The definitions that `unity.h` lacks for these sources.
pub(super) fn macros_for(sources: &str) -> String {
    let used = pattern(r"\bTEST_ASSERT\w*");
    let names: BTreeSet<_> = used.find_iter(sources).map(|name| name.as_str().trim_end_matches("_MESSAGE")).collect();
    let integers =
        pattern(&format!("^TEST_ASSERT_(?<each>EACH_)?(?:{RELATION}_?)?{INTEGER}?(?<form>_WITHIN|_ARRAY)?$"));
    let mut macros = String::new();
    // A problem may define further macros in Unity's style.
    for name in names.into_iter().filter(|name| !sources.contains(&format!("define {name}("))) {
        macros += &format!("#define {name}(...) {name}_MESSAGE(__VA_ARGS__, NULL)\n");
        if let Some(parts) = integers.captures(name) {
            let part = |name| parts.name(name).map_or("", |it| it.as_str());
            macros += &format!("#define {name}_MESSAGE{}\n", on_integers(part));
        }
    }
    macros
}

/// The parameters and the body of a macro, from the parts of its name.
fn on_integers<'a>(part: impl Fn(&'static str) -> &'a str) -> String {
    let is_array = part("form") == "_ARRAY";
    let (style, sign) = match (part("family"), part("type")) {
        (_, "CHAR") => ("FUELGAUGE_CHAR", ""),
        ("HEX", _) | (_, "PTR") => ("FUELGAUGE_HEX", "u"),
        ("UINT", _) | (_, "size_t") => ("FUELGAUGE_UNSIGNED", "u"),
        _ => ("FUELGAUGE_SIGNED", ""),
    };
    let bits = match (part("bits"), part("type")) {
        (_, "CHAR") => "8",
        ("", "HEX") => "32",
        ("", "INT" | "UINT") if is_array || !part("each").is_empty() => "32",
        ("", _) => "64",
        (bits, _) => bits,
    };
    let kind = format!("{style}, {sign}int{bits}_t");
    match part("form") {
        "_WITHIN" => format!(
            "(delta, wanted, got, message) FUELGAUGE_INTEGERS(FUELGAUGE_WITHIN, {kind}, delta, wanted, got, message)"
        ),
        _ if is_array => {
            format!("(wanted, got, count, message) FUELGAUGE_INTEGER_ARRAYS({kind}, wanted, 1, got, count, message)")
        }
        _ if !part("each").is_empty() => format!(
            "(wanted, got, count, message) do {{ {sign}int{bits}_t fuelgauge_each = (wanted); \
            FUELGAUGE_INTEGER_ARRAYS({kind}, &fuelgauge_each, 0, got, count, message); }} while (0)"
        ),
        _ => format!(
            "(wanted, got, message) FUELGAUGE_INTEGERS(FUELGAUGE_{}, {kind}, 0, wanted, got, message)",
            part("relation")
        ),
    }
}
