//! A folder of inputs and answers, paired by their names.

use crate::judge::package::{Blob, Package, strip_extension};
use crate::judge::problem::{Case, Problem};
use crate::judge::scoring::{CheckersSay, Item};
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const INPUT_WORDS: &[&str] = &["in", "input", "inputs", "inp", "stdin"];
const ANSWER_WORDS: &[&str] = &["ans", "answer", "answers", "expected", "a", "ok", "sol"];
/// Beside an answer, one of these may be no more than what some program once printed.
const OUTPUT_WORDS: &[&str] = &["out", "output", "outputs", "stdout"];
const DATA_EXTENSIONS: &[&str] = &["txt", "dat", "csv", "json"];

/// A word, a number, or what stands between them.
static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|."));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    Output,
}

pub(super) struct Pairs {
    pub cases: Vec<Case>,
    notes: Vec<String>,
}

impl Pairs {
    pub(super) fn add_to(self, problem: &mut Problem) {
        problem.root.items = self.cases.into_iter().map(|case| Item::Case(problem.add(case))).collect();
        problem.notes.extend(self.notes);
        problem.is_scored = true;
    }
}

pub(super) fn pairs(package: &Package) -> Result<Pairs> {
    let mut pairs = BTreeMap::<String, (String, BTreeMap<Role, (&str, &Blob)>)>::new();
    let mut unsorted = BTreeMap::new();
    for (file, blob) in package.iter() {
        blob.check()?;
        let Some((role, name)) = role_and_name(file) else {
            unsorted.insert(file.to_lowercase(), (file, blob));
            continue;
        };
        let (shown, files) = pairs.entry(name.to_lowercase()).or_default();
        if let Some((other, _)) = files.insert(role, (file, blob)) {
            return Err(Error::Input(format!("{other} and {file} are both for the case {name}")));
        }
        if role == Role::Input || shown.is_empty() {
            *shown = name;
        }
    }
    let mut cases = Vec::new();
    let mut notes = Vec::new();
    for (key, (name, files)) in pairs {
        let answer = files.get(&Role::Answer).or(files.get(&Role::Output));
        // Polygon's own way is `01` with `01.a`.
        let Some((_, input)) = files.get(&Role::Input).or(unsorted.get(&key)).or(unsorted.get(&format!("{key}.txt")))
        else {
            notes.extend(answer.map(|(file, _)| format!("{file} has no input, and was passed over")));
            continue;
        };
        let mut case = Case::new(name, input, answer.map(|(_, blob)| *blob));
        case.points.say = CheckersSay::Bounded;
        cases.push(case);
    }
    cases.sort_by(|left, right| natord::compare_ignore_case(&left.name, &right.name));
    Ok(Pairs { cases, notes })
}

/// The word nearest the end gives the role, and the name is what is left without such words.
fn role_and_name(file: &str) -> Option<(Role, String)> {
    let role_of = |word: &str| {
        let roles = [(Role::Input, INPUT_WORDS), (Role::Answer, ANSWER_WORDS), (Role::Output, OUTPUT_WORDS)];
        roles.into_iter().find(|(_, words)| words.contains(&word.to_lowercase().as_str())).map(|(role, _)| role)
    };
    let stem = DATA_EXTENSIONS.iter().find_map(|extension| strip_extension(file, extension)).unwrap_or(file);
    let extension = stem.rsplit_once('.').map(|(_, last)| last).filter(|last| !last.contains('/'));
    let is_other_kind = |last: &str| role_of(last).is_none() && !last.starts_with(|first: char| first.is_ascii_digit());
    if stem == file && extension.is_some_and(is_other_kind) {
        return None;
    }
    let pieces: Vec<_> = PIECE.find_iter(stem).map(|piece| piece.as_str()).collect();
    let role_at = |index: usize| {
        let is_extension = index + 1 == pieces.len() && extension == Some(pieces[index]);
        // These are common in names, as in `1a.in`.
        role_of(pieces[index]).filter(|_| is_extension || !["a", "ok", "sol"].contains(&&*pieces[index].to_lowercase()))
    };
    let role = (0..pieces.len()).rev().find_map(role_at)?;
    let mut name = String::new();
    let mut after_role = false;
    for (index, piece) in pieces.iter().enumerate() {
        let is_joint = ["_", "-", ".", " "].contains(piece);
        if role_at(index).is_none() && !(after_role && is_joint) {
            name += piece;
        }
        after_role = role_at(index).is_some();
    }
    let parts = name.split('/').map(|part| part.trim_matches(['_', '-', '.', ' '])).filter(|part| !part.is_empty());
    let name = parts.collect::<Vec<_>>().join("/");
    Some((role, if name.is_empty() { "test".into() } else { name }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_and_its_answer_get_one_name() {
        let table = [
            ("1.in", "1.out", "1"),
            ("1a.IN", "1a.ANS", "1a"),
            ("input1.txt", "output1.txt", "1"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("input/7.txt", "output/7.txt", "7"),
            ("tests/3/input.txt", "tests/3/expected_output.txt", "tests/3"),
            ("test_2_in.txt", "test_2_out.txt", "test_2"),
            ("sum.in.4", "sum.out.4", "sum.4"),
            ("zażółć 1.in.txt", "zażółć 1.out.txt", "zażółć 1"),
            ("Input.txt", "ExpectedOutput.txt", "test"),
        ];
        for (input, answer, name) in table {
            assert!(role_and_name(input) == Some((Role::Input, name.into())), "{input}");
            assert!(role_and_name(answer).is_some_and(|(role, own)| role != Role::Input && own == name), "{answer}");
        }
        for other in ["README.md", "read_input.c", "main.cpp", "notes.txt"] {
            assert!(role_and_name(other).is_none(), "{other}");
        }
    }
}
