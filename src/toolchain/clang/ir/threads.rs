//! What the guest's threads (`libc/threads/scheduler.c`) need of compiled code.

use crate::model::pattern::pattern;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A definition up to the end of its initial value, and the attributes that must follow a section's name.
static THREAD_LOCAL: LazyLock<Regex> = LazyLock::new(|| {
    let linkage = "private|internal|weak|weak_odr|linkonce|linkonce_odr|dso_local|hidden|protected";
    let definition = format!(r#"@(?:"[^"]*"|\S+) = (?:(?:{linkage}) )*thread_local\S* (?:[a-z_]+ )?global .*?"#);
    pattern(&format!(r"(?m)^({definition})((?:, comdat\S*)?(?:, align [0-9]+)?(?:, ![^\n]*)?)$"))
});
/// A call up to its third argument, and the function that this names.
static THREAD_START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(  .* @pthread_create\((?:(?:[^,()]|\([^()]*\))+, ){2}ptr [a-z ]*@)([A-Za-z0-9_]+),")
});

/// Without shared memory, LLVM makes thread-local variables plain globals. With all of them in one section, the
/// scheduler can give each thread its own values by saving and restoring it.
pub(super) fn gather_thread_locals(ir: &str) -> Cow<'_, str> {
    if !ir.contains(" thread_local") {
        return ir.into();
    }
    THREAD_LOCAL.replace_all(ir, r#"$1, section "thread_locals"$2"#)
}

/// Programs often start a thread with a function that lacks the argument or the result. Through a pointer, such a call
/// traps. LLVM adapts a direct one, so each function gets a wrapper of the right type that calls it directly.
pub(super) fn adapt_start_functions(ir: &str) -> Cow<'_, str> {
    if !ir.contains(" @pthread_create(") {
        return ir.into();
    }
    let mut wrappers = BTreeSet::new();
    let text = THREAD_START.replace_all(ir, |call: &Captures<'_>| {
        let (_, [before, function]) = call.extract();
        let body = format!("  %result = call ptr @{function}(ptr %argument) noinline\n  ret ptr %result");
        wrappers
            .insert(format!("define internal ptr @{function}.thread(ptr %argument) noinline optnone {{\n{body}\n}}\n"));
        format!("{before}{function}.thread,")
    });
    (text.into_owned() + &wrappers.into_iter().collect::<String>()).into()
}
