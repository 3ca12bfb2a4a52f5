//! What the author of a problem does with it.

pub(super) mod verify;
