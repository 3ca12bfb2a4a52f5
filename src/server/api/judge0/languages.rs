//! The languages, as Judge0's clients know them.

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

const MODULE: Known = Known { id: 44, language: None, name: "Executable (WASI module)", source_file: "a.out" };

/// In the order of their names, as Judge0 lists them.
pub(super) fn all() -> impl Iterator<Item = Known> {
    let mut all = vec![MODULE];
    for &language in Language::ALL {
        let entry = &language.facts().judge0;
        let known = |&id| Known { id, language: Some(language), name: entry.title, source_file: entry.source_file };
        all.extend(entry.ids.iter().map(known));
    }
    all.sort_by_key(|known| known.name);
    all.into_iter()
}

pub(super) fn find(id: i64) -> Option<Known> {
    all().find(|known| known.id == id)
}

impl Known {
    /// These ids stand for versions of GCC that took C++14 by default, in which `data` and `size` are free names.
    pub(super) fn standard(self) -> Option<&'static str> {
        (52..=54).contains(&self.id).then_some("gnu++14")
    }

    /// Clients tell languages apart by their names.
    fn title(self) -> String {
        format!("{}, id {})", self.name.trim_end_matches(')'), self.id)
    }

    pub(super) fn short(self) -> Value {
        json!({"id": self.id, "name": self.title()})
    }

    pub(super) fn whole(self) -> Value {
        let is_compiled = self.language.is_some_and(|language| !language.is_interpreted());
        json!({
            "id": self.id,
            "name": self.title(),
            "is_archived": false,
            "source_file": self.source_file,
            "compile_cmd": is_compiled.then(|| format!("fuelgauge build {} -o a.out", self.source_file)),
            "run_cmd": format!("fuelgauge run {}", if is_compiled { "a.out" } else { self.source_file }),
        })
    }
}
