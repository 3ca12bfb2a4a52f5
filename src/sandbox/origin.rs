//! What a module's reports say of where it came from.

use super::report::{Report, Status};

/// What a toolchain knows of a module that it built. Bundles store it.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    pub toolchain: Option<String>,
    pub warnings: Vec<String>,
    /// Warnings for a run that passes its time limit.
    pub causes_of_slowness: Vec<String>,
    pub compile_output: Option<String>,
    /// The name that the compiler knew the source by, and the user's own.
    pub renamed: Option<(String, String)>,
}

impl Origin {
    pub(crate) fn stamp(&self, report: &mut Report) {
        report.warnings.extend(self.warnings.iter().cloned());
        if report.status == Status::TimeLimit {
            report.warnings.extend(self.causes_of_slowness.iter().cloned());
        }
        report.compile_output.clone_from(&self.compile_output);
        if let Some(provenance) = &mut report.provenance {
            provenance.toolchain.clone_from(&self.toolchain);
        }
    }
}
