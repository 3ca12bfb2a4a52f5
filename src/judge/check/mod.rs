//! Whether an output is right: by comparison with the answer, or by the problem's own checker.

pub(super) mod call;
pub(super) mod checker;
pub(super) mod compare;
pub(super) mod helper;
pub(super) mod prompts;
mod scripts;
mod search;
pub(super) mod unit_test;
pub(super) mod validator;
