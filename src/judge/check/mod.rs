//! Whether an output is right: by comparison with the answer, or by the problem's own checker.

pub(super) mod call;
pub(super) mod checker;
pub(super) mod compare;
pub(super) mod prompts;
mod search;
pub(super) mod unit_test;
