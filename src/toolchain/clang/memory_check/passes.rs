//! The changes to the text of LLVM IR that go with AddressSanitizer's pass.

use super::debug_info::DebugInfo;
use crate::model::pattern::pattern;
use regex::Regex;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

static ADDRESS_PROMISES: LazyLock<Regex> = LazyLock::new(|| pattern(r"getelementptr (?:inbounds |nuw |nusw )+"));

/// Keeps the optimizer from removing a faulty access in the program's own code, as it otherwise may.
///
/// This is for IR that is not yet optimized. Plain variables and the libraries' templates are still optimized, which
/// is why a checked run is not much slower than a plain one.
pub(super) fn keep_accesses(ir: &str) -> String {
    let info = DebugInfo::of(ir);
    let mut changed = String::with_capacity(ir.len());
    let mut is_own = false;
    let mut variables = HashSet::new();
    for line in ir.lines() {
        if line.starts_with("define ") || line == "}" {
            is_own = info.starts_own_function(line);
            variables.clear();
        }
        if line.starts_with("attributes ") {
            // With this attribute, a `new` whose result is not used would be removed.
            changed += &line.replace(" builtin ", " ");
        } else if is_own {
            changed += &with_access_kept(&ADDRESS_PROMISES.replace_all(line, "getelementptr "), line, &mut variables);
        } else {
            changed += line;
        }
        changed.push('\n');
    }
    changed + "declare void @__fuelgauge_keep(ptr)\n"
}

/// `variables` are the function's own that have been met so far. Their names are borrowed from `original`.
fn with_access_kept<'a>(line: &str, original: &'a str, variables: &mut HashSet<&'a str>) -> String {
    // A variable that is shown to code which the optimizer cannot see stays in memory.
    let kept = |variable: &str| format!("\n  call void @__fuelgauge_keep(ptr {variable}) nounwind");
    if let Some((variable, kind)) = original.trim_start().split_once(" = alloca ") {
        let is_array = kind.starts_with('[') || kind.contains(", i64 ");
        variables.extend((!is_array).then_some(variable));
        return if is_array { format!("{line}{}", kept(variable)) } else { line.to_owned() };
    }
    if let Some(returned) = line.strip_prefix("  ret ptr ").and_then(|rest| rest.split(',').next())
        && variables.contains(returned)
    {
        return format!("{}\n{line}", kept(returned));
    }
    let is_store = line.starts_with("  store ");
    if !(is_store || line.contains(" = load ")) || line.contains(" volatile ") || line.contains(" atomic ") {
        return line.to_owned();
    }
    let address = line.rsplit_once(", ptr ").and_then(|(_, rest)| rest.split(',').next()).unwrap_or_default();
    let stored_pointer = line.strip_prefix("  store ptr ").and_then(|rest| rest.split(',').next());
    // A pointer in a global variable keeps its block from being a leak, even if nothing reads it.
    let is_safe = variables.contains(address) || (address.starts_with('@') && stored_pointer.is_none());
    let word = if is_store { "  store " } else { " = load " };
    let access = if is_safe { line.to_owned() } else { line.replacen(word, &format!("{word}volatile "), 1) };
    access + &stored_pointer.filter(|pointer| variables.contains(pointer)).map(kept).unwrap_or_default()
}

/// Has each call of the program's own note its file and line first, since WebAssembly has no return addresses to read.
///
/// This is for IR that has its checks, so that the calls which report a fault are among them.
pub(super) fn note_call_sites(ir: &str) -> String {
    let info = DebugInfo::of(ir);
    let mut changed = String::with_capacity(ir.len());
    let mut sites = BTreeMap::new();
    let lines: Vec<_> = ir.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let instruction = line.split_once(" = ").map_or(*line, |(_, it)| it).trim_start();
        let is_invoke = instruction.starts_with("invoke ");
        let is_call = is_invoke || ["call ", "tail call ", "notail call "].iter().any(|it| instruction.starts_with(it));
        // An `invoke` has its labels and its place on a second line.
        let end = lines
            .get(index + usize::from(is_invoke))
            .filter(|_| is_call && !line.contains("@llvm.") && !line.contains(" asm "));
        if let Some(site) = end.and_then(|end| info.own_site(end)) {
            let count = sites.len();
            let number = sites.entry(site).or_insert(count);
            changed += &format!("  store ptr @fuelgauge.site.{number}, ptr @__fuelgauge_site\n");
        }
        changed += line;
        changed.push('\n');
    }
    for (site, number) in sites {
        let length = site.len() - 2 * site.replace("\\\\", "").matches('\\').count() - site.matches("\\\\").count() + 1;
        changed += &format!("@fuelgauge.site.{number} = private constant [{length} x i8] c\"{site}\\00\"\n");
    }
    changed + "@__fuelgauge_site = external global ptr\n"
}
