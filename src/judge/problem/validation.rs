//! What a package has for checking its own data and programs.

use super::Case;
use crate::judge::check::helper::Helper;
use crate::judge::package::Blob;

#[derive(Default)]
pub(in crate::judge) struct Validation {
    pub input_validators: Vec<Helper>,
    pub answer_validators: Vec<Helper>,
    pub probes: Vec<Probe>,
    /// Whether the format asks for an input validator.
    pub expects_validator: bool,
}

/// Data that tests a validator or the checker, and no submission.
pub(in crate::judge) struct Probe {
    pub case: Case,
    pub subject: Subject,
    pub is_valid: bool,
}

/// The part of a probe that must be accepted or rejected.
#[derive(Clone)]
pub(in crate::judge) enum Subject {
    Input,
    Answer,
    Output(Blob),
}
