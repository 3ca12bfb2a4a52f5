//! Whether an output is right: by comparison with the answer, or by the problem's own checker.

pub(super) mod checker;
pub(super) mod compare;
