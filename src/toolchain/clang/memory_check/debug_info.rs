//! The files and lines that the metadata of LLVM IR gives.

use crate::sandbox::LIBRARY_PREFIX;
use std::collections::HashMap;

/// Each node's text, by its name such as `!12`.
pub(super) struct DebugInfo<'a>(HashMap<&'a str, &'a str>);

impl<'a> DebugInfo<'a> {
    pub(super) fn of(ir: &'a str) -> Self {
        DebugInfo(ir.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = ")).collect())
    }

    /// Whether a line starts a function of the program's own, and not of a library's header.
    pub(super) fn starts_own_function(&self, line: &str) -> bool {
        line.starts_with("define ") && attached(line).and_then(|function| self.own_file(function)).is_some()
    }

    /// `FILE:LINE` of an instruction, or of the call that it was inlined at if it comes from a library.
    pub(super) fn own_site(&self, instruction: &str) -> Option<String> {
        let mut locations = std::iter::successors(attached(instruction), |location| self.field(location, "inlinedAt"));
        let (file, location) = locations.find_map(|it| Some((self.own_file(self.field(it, "scope")?)?, it)))?;
        // The optimizer gives the line 0 to an instruction that it has made of two.
        let line = self.field(location, "line").filter(|line| *line != "0")?;
        Some(format!("{file}:{line}"))
    }

    /// The name has the escapes of a string in IR.
    fn own_file(&self, scope: &str) -> Option<&'a str> {
        let file = self.0.get(self.field(scope, "file")?)?;
        let name = file.split('"').nth(1)?;
        (!file.contains(&format!("\"{LIBRARY_PREFIX}"))).then(|| name.trim_start_matches("./"))
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        self.0.get(node)?.split_once(&format!("{name}: "))?.1.split([',', ')']).next()
    }
}

fn attached(line: &str) -> Option<&str> {
    line.rsplit_once("!dbg ")?.1.split([',', ' ']).next()
}
