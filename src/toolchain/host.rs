//! Native builds. Neither the compiler nor what it builds is confined.

use super::Toolchain;
use super::compiler::HostBuild;
use super::module::CompileError;
use super::submission::Submission;
use crate::host::child;
use crate::model::error::{During, Error, Result};
use crate::sandbox::Origin;
use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(600);
/// The name that `whole_program.c` gives its region.
pub(crate) const WHOLE_PROGRAM: &str = "(whole program)";

impl Toolchain {
    /// Compiles a submission for this machine. Nothing is confined. Regions can be marked, as in the sandbox.
    ///
    /// C and C++ are built with `CC` and `CXX`, or else `cc` and `c++`. A language that needs an
    /// interpreter or a virtual machine is an error.
    pub fn build_native(
        &self,
        submission: &Submission,
        executable: impl AsRef<Path>,
    ) -> Result<Result<(), CompileError>> {
        if !submission.language.facts().has_executable {
            return Err(Error::Input(format!(
                "{} has no native build: measure its interpreter or machine",
                submission.language
            )));
        }
        let scratch = self.store.home.scratch()?;
        let executable = executable.as_ref();
        match self.build_for_host(submission, scratch.path(), false)? {
            Ok(command_line) => std::fs::copy(&command_line[0], executable).during("write", executable).map(|_| Ok(())),
            Err(rejection) => Ok(Err(rejection)),
        }
    }

    /// Builds in `work`, and gives the command line that runs the program.
    ///
    /// With `as_one_region`, a C or C++ program reports itself as the region [`WHOLE_PROGRAM`].
    pub(crate) fn build_for_host(
        &self,
        submission: &Submission,
        work: &Path,
        as_one_region: bool,
    ) -> Result<Result<Vec<OsString>, CompileError>> {
        let sources = &submission.sources()?;
        let options = &submission.options;
        let folder = &sources.write_in(work)?;
        let runtime = &work.join("runtime");
        let executable = &work.join(format!("main{}", std::env::consts::EXE_SUFFIX));
        let build = HostBuild { sources, options, folder, runtime, executable, as_one_region };
        let plan = submission.language.compiler().for_host(&self.store, &build)?;
        for mut step in plan.steps {
            let ended =
                child::run_within(step.current_dir(folder).stdin(Stdio::null()), PATIENCE, child::Captured::Both)?;
            match ended.status.code() {
                Some(0) => {}
                Some(1) => {
                    let compile_output = Some(sources.in_users_names(&ended.messages));
                    return Ok(Err(CompileError::new(Origin { compile_output, ..Origin::default() })));
                }
                _ => return Err(Error::Host(format!("the native compiler failed: {}", ended.status))),
            }
        }
        Ok(Ok(plan.command_line))
    }
}
