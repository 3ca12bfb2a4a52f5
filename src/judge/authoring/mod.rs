//! What the author of a problem does with it.

pub(super) mod generate;
mod mutate;
mod shrink;
pub(super) mod stress;
pub(super) mod template;
mod validate;
pub(super) mod verify;
mod words;
