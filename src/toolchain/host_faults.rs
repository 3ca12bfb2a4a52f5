//! Tells a compiler that the host has failed from one that rejects a source. Both exit with the same code.

use crate::model::error::Error;
use crate::model::files::Files;
use bstr::ByteSlice;

/// The system's own words, as compilers pass them on. Go writes them in lower case. The last is how rustc tells of a
/// linker that was killed.
const CAUSES: [&str; 9] = [
    "no space left on device",
    "not enough space on the disk",
    "disk quota exceeded",
    "file too large",
    "read-only file system",
    "input/output error",
    "too many open files",
    "cannot allocate memory",
    "failed: signal: ",
];

/// The fault that a failed compiler's messages name. Words that stand in one of `sources` may only be quoted.
pub(super) fn named_in(messages: &str, sources: &Files) -> Option<Error> {
    if messages.trim().is_empty() {
        return Some(Error::Host("the compiler failed without a message".into()));
    }
    let messages = messages.to_ascii_lowercase();
    let is_quoted = |cause: &str| sources.iter().any(|(_, text)| text.to_ascii_lowercase().contains_str(cause));
    let cause = CAUSES.iter().find(|cause| messages.contains(*cause) && !is_quoted(cause))?;
    let cause = if cause.contains("signal") { "the linker was killed" } else { cause };
    Some(Error::Host(format!("the host failed the compiler: {cause}")))
}
