//! Judge0's numbers for languages. All of a language's numbers lead to our one toolchain for it.

use crate::toolchain::Language;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub(super) struct Known {
    pub id: i64,
    /// `None` for a module.
    pub language: Option<Language>,
    name: &'static str,
    pub source_file: &'static str,
}

const TABLE: [(&[i64], Option<Language>, &str, &str); 7] = [
    (&[48, 49, 50, 75, 103, 110], Some(Language::C), "C (Clang, WASI)", "main.c"),
    (&[52, 53, 54, 76, 105], Some(Language::Cpp), "C++ (Clang, WASI)", "main.cpp"),
    (&[44], None, "Executable (WASI module)", "a.out"),
    (&[60, 107], Some(Language::Go), "Go (WASI)", "main.go"),
    (&[63, 102], Some(Language::JavaScript), "JavaScript (QuickJS, WASI)", "script.js"),
    (&[71, 113], Some(Language::Python), "Python (3.13, WASI)", "script.py"),
    (&[73, 108], Some(Language::Rust), "Rust (WASI)", "main.rs"),
];

pub(super) fn all() -> impl Iterator<Item = Known> {
    let rows = TABLE.into_iter();
    rows.flat_map(|(ids, language, name, source_file)| {
        ids.iter().map(move |&id| Known { id, language, name, source_file })
    })
}

pub(super) fn find(id: i64) -> Option<Known> {
    all().find(|known| known.id == id)
}

impl Known {
    pub(super) fn short(self) -> Value {
        json!({"id": self.id, "name": self.name})
    }

    pub(super) fn whole(self) -> Value {
        let is_compiled = self.language.is_some_and(|language| !language.is_interpreted());
        json!({
            "id": self.id,
            "name": self.name,
            "is_archived": false,
            "source_file": self.source_file,
            "compile_cmd": is_compiled.then(|| format!("fuelgauge build {} -o a.out", self.source_file)),
            "run_cmd": format!("fuelgauge run {}", if is_compiled { "a.out" } else { self.source_file }),
        })
    }
}
