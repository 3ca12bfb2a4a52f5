//! Misuses of memory that a checked run has found.

use serde::{Deserialize, Serialize};

/// One misuse of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryFault {
    /// What went wrong.
    pub kind: MemoryFaultKind,
    /// The file of the faulty line. For a leak, that is the line of the allocation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The faulty line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Where the memory was allocated, or its variable declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocated: Option<SourceLine>,
    /// Where it was freed before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freed: Option<SourceLine>,
    /// All of that in a sentence.
    pub message: String,
}

/// The kinds of [`MemoryFault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MemoryFaultKind {
    /// An access just outside a block from `malloc` or `new`.
    HeapOverflow,
    /// An access just outside a local variable.
    StackOverflow,
    /// An access just outside a global variable or a string literal.
    GlobalOverflow,
    /// An access to a block that was freed.
    UseAfterFree,
    /// An access to a variable whose braces have ended.
    UseAfterScope,
    /// An access to a variable whose function has returned.
    UseAfterReturn,
    /// A block was freed twice.
    DoubleFree,
    /// What was freed is not the start of a block.
    BadFree,
    /// A block was freed in a way that does not go with how it was allocated.
    MismatchedFree,
    /// An access through a null pointer.
    NullPointer,
    /// An access through a pointer that leads to no object.
    WildPointer,
    /// Nothing pointed to a block when the program ended. This alone does not make a run fail.
    Leak,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file's name in the submission.
    pub file: String,
    /// From 1.
    pub line: u32,
}

impl std::fmt::Display for SourceLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
