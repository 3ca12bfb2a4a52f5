//! What a program imports, as far as its text shows.

use super::notebook;
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::toolchain::Language;
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    byte_pattern(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\r?\n|[^\n#;])*)")
});
/// A name in quotes may be on its way to `__import__` or `pytest.importorskip`.
static QUOTED_NUMPY: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#"\(\s*['"]numpy['".]"#));

fn code<'a>(name: &str, content: &'a [u8]) -> Cow<'a, [u8]> {
    if notebook::is_notebook(name) {
        return notebook::code_cells(content).unwrap_or_default().join("\n").into_bytes().into();
    }
    content.into()
}

/// The names of modules and of their members in the import statements of one file.
fn imported_words(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Compiling the pattern takes as long as the rest of a short run.
    let statements = code.contains_str("import").then(|| IMPORT.captures_iter(code)).into_iter().flatten();
    let parts = statements.flat_map(|statement| [statement.get(1), statement.get(2)]).flatten();
    parts.flat_map(|part| part.as_bytes().split(|byte| b" \t\r\n.,()\\".contains(byte)))
}

/// The dotted names of the modules that the files import. A relative name is taken from the top.
pub(super) fn imported_modules(files: &Files) -> BTreeSet<String> {
    let mut modules = BTreeSet::new();
    for (name, content) in Language::Python.files(files) {
        for statement in IMPORT.captures_iter(&code(name, content)) {
            let source = statement.get(1).map(|it| it.as_bytes().to_str_lossy().trim_start_matches('.').to_owned());
            let list = statement[2].to_str_lossy();
            let members = list
                .split(',')
                .filter_map(|it| it.split([' ', '\t', '\r', '\n', '(', ')', '\\']).find(|it| !it.is_empty()));
            match source.filter(|it| !it.is_empty()) {
                // This is the name of a folder, so what is imported from it is a module.
                Some(package) if package == "src" => modules.extend(members.map(|it| format!("{package}.{it}"))),
                Some(module) => _ = modules.insert(module),
                None => modules.extend(members.map(str::to_owned)),
            }
        }
    }
    modules
}

/// The files whose module's name stands in an import statement of another file.
pub(super) fn imported_files(files: &Files) -> Vec<&str> {
    let names: Vec<_> = Language::Python.files(files).map(|(name, _)| name).collect();
    if names.len() < 2 {
        return Vec::new();
    }
    let mut words = BTreeSet::new();
    for (name, content) in Language::Python.files(files) {
        let code = code(name, content);
        words.extend(imported_words(&code).filter(|word| *word != module_name(name).as_bytes()).map(<[u8]>::to_vec));
    }
    names.into_iter().filter(|name| words.contains(module_name(name).as_bytes())).collect()
}

fn module_name(file: &str) -> &str {
    let path = file.trim_end_matches("/__init__.py").trim_end_matches(".py");
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn names_numpy(name: &str, content: &[u8]) -> bool {
    content.contains_str("numpy") && {
        let code = code(name, content);
        imported_words(&code).any(|word| word == b"numpy") || QUOTED_NUMPY.is_match(&code)
    }
}

/// Whether a library imports NumPy outside any function or `try`, and so cannot do without it.
pub(super) fn library_needs_numpy(files: &Files) -> bool {
    let is_it = |line: &[u8]| line.starts_with(b"import numpy") || line.starts_with(b"from numpy");
    Language::Python.files(files).any(|(name, content)| !name.contains("test") && content.lines().any(is_it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numpy_is_found_in_any_form_of_import_and_not_in_prose() {
        let imports = [
            "import sys, numpy as np",
            "from numpy.linalg import norm",
            "try: import numpy\nexcept ImportError: pass",
            "import sys; import numpy",
            "import sys, \\\n  numpy",
            "np = __import__('numpy')",
        ];
        assert!(imports.iter().all(|code| names_numpy("a.py", code.as_bytes())));
        let others = ["# import numpy", "print('do it without numpy')", "import numpyro", "import sys # not numpy"];
        assert!(!others.iter().any(|code| names_numpy("a.py", code.as_bytes())));
    }
}
