//! Which lines the preprocessor leaves in, as far as plain conditions on macros show.

use crate::model::pattern::pattern;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*#\s*(\w+)\s*([^/]*)"));

/// A source's lines in three parts.
#[derive(Default)]
pub(super) struct Parts {
    pub compiled: String,
    /// What an `#if` leaves out.
    pub switched_off: String,
    /// The definitions of macros.
    pub macros: String,
}

/// `defines` are each `NAME` or `NAME=VALUE`.
pub(super) fn split(source: &str, defines: &[String]) -> Parts {
    let given = defines.iter().map(|define| define.split_once('=').unwrap_or((define, "1")));
    let mut macros: BTreeMap<_, _> = given.chain([("ONLINE_JUDGE", "1")]).collect();
    // For each `#if` that is open: whether its present branch is taken, and whether any has been.
    let mut branches: Vec<(bool, bool)> = Vec::new();
    let mut parts = Parts::default();
    let mut is_continued = false;
    for line in source.split_inclusive('\n') {
        let is_on = branches.iter().all(|branch| branch.0);
        let directive = DIRECTIVE.captures(line).map(|found| found.extract::<2>().1);
        let part = match directive {
            _ if is_continued => &mut parts.macros,
            Some(_) => &mut parts.macros,
            None if is_on => &mut parts.compiled,
            None => &mut parts.switched_off,
        };
        part.push_str(line);
        is_continued = (is_continued || directive.is_some()) && line.trim_end().ends_with('\\');
        let Some([word, rest]) = directive else { continue };
        let holds = match word {
            "ifdef" => macros.contains_key(rest.trim()),
            "ifndef" => !macros.contains_key(rest.trim()),
            "else" => true,
            _ => holds(rest, &macros),
        };
        match (word, branches.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => branches.push((holds, holds)),
            ("elif" | "else", Some(branch)) => *branch = (holds && !branch.1, holds || branch.1),
            ("endif", _) => _ = branches.pop(),
            ("define", _) if is_on => macros.extend([rest.trim().split_once([' ', '\t']).unwrap_or((rest.trim(), ""))]),
            _ => {}
        }
    }
    parts
}

fn holds(condition: &str, macros: &BTreeMap<&str, &str>) -> bool {
    let term_holds = |term: &str| {
        let words: Vec<_> = term.split([' ', '\t', '\r', '\n', '(', ')', '!']).filter(|it| !it.is_empty()).collect();
        let is_true = match words[..] {
            ["defined", name] => macros.contains_key(name),
            [word] => macros.get(word).unwrap_or(&word).trim().parse().is_ok_and(|number: i64| number != 0),
            // A test that is wrongly taken to be there fails as the problem's fault, and so is not overlooked.
            _ => return true,
        };
        is_true != term.contains('!')
    };
    condition.split("||").any(|terms| terms.split("&&").all(term_holds))
}
