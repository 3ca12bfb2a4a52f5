//! The rules of `docs/architecture.md`, checked against the source.

use crate::support::*;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// Each part may use only those after it.
const LAYERS: &str =
    "before_main cli server experiment job course judge growth bundle toolchain sandbox native render host model";

/// Each module's path, and its code without comments or tests.
fn modules() -> BTreeMap<Vec<String>, String> {
    let root = repository("src");
    let comment = Regex::new("//.*").unwrap();
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: std::path::PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let path = name.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(file).unwrap();
        (path, comment.replace_all(text.split("#[cfg(test)]").next().unwrap(), "").into_owned())
    };
    files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(module).collect()
}

/// The pairs of modules in one folder of which the first, or something in it, uses the second.
fn uses_among_siblings() -> BTreeSet<(Vec<String>, Vec<String>)> {
    let modules = modules();
    let reference = Regex::new(r"\b((?:super::)+|crate::)((?:\w+::)*)(\{[^;]*\}|\w+)").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    let mut uses = BTreeSet::new();
    for (user, code) in &modules {
        for (_, [start, middle, ends]) in reference.captures_iter(code).map(|found| found.extract()) {
            let kept = if start == "crate::" { 0 } else { user.len() - start.matches("super").count() };
            for end in word.find_iter(ends) {
                let rest = middle.split_terminator("::").chain([end.as_str()]).map(str::to_owned);
                let used: Vec<_> = user[..kept].iter().cloned().chain(rest).collect();
                let fork = user.iter().zip(&used).position(|(own, other)| own != other);
                let fork = fork.filter(|&fork| modules.contains_key(&used[..=fork]));
                uses.extend(fork.map(|fork| (user[..=fork].to_vec(), used[..=fork].to_vec())));
            }
        }
    }
    uses
}

#[test]
fn imports_run_down_the_layers() {
    let layer = |name: &str| LAYERS.split(' ').position(|layer| layer == name).expect(name);
    for (user, used) in uses_among_siblings().iter().filter(|(user, _)| user.len() == 1) {
        assert!(layer(&user[0]) < layer(&used[0]), "{user:?} uses {used:?}");
    }
}

#[test]
fn the_files_of_a_folder_form_no_circle() {
    let mut uses = uses_among_siblings();
    assert!(uses.len() > 100);
    // A module that uses nothing is in no circle. Taking those away again and again leaves only circles.
    loop {
        let users: BTreeSet<_> = uses.iter().map(|(user, _)| user.clone()).collect();
        let before = uses.len();
        uses.retain(|(_, used)| users.contains(used));
        if uses.len() == before {
            break;
        }
    }
    assert_eq!(uses, BTreeSet::new());
}

#[test]
fn wasmtime_http_and_constructors_stay_in_their_places() {
    let places = [("wasmtime::", "sandbox"), ("ctor::", "before_main"), ("axum::", "server")];
    for (path, code) in modules() {
        for (name, place) in places {
            let is_named = Regex::new(&format!(r"\b{name}")).unwrap().is_match(&code);
            assert!(!is_named || path[0] == place, "{path:?} names {name}");
        }
    }
}
