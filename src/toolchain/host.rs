//! Native builds, with the user's own compiler. Neither the compiler nor what it builds is confined.

use super::Toolchain;
use super::clang::{self, Flags};
use super::install::write_file;
use super::language::Language;
use super::module::CompileError;
use super::submission::Submission;
use crate::child;
use crate::error::{During, Error, Result};
use crate::sandbox::Origin;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(600);
/// The name that `whole_program.c` gives its region.
pub(crate) const WHOLE_PROGRAM: &str = "(whole program)";

impl Toolchain {
    /// Compiles a submission for this machine with `CC` and `CXX`, or else `cc` and `c++`. Nothing is confined.
    ///
    /// `fuelgauge.h` can be included, as in the sandbox.
    pub fn build_native(
        &self,
        submission: &Submission,
        executable: impl AsRef<Path>,
    ) -> Result<Result<(), CompileError>> {
        self.build_for_host(submission, executable.as_ref(), false)
    }

    /// With `as_one_region`, the program reports itself as the region [`WHOLE_PROGRAM`].
    pub(crate) fn build_for_host(
        &self,
        submission: &Submission,
        executable: &Path,
        as_one_region: bool,
    ) -> Result<Result<(), CompileError>> {
        let (flags, sources) = (Flags::new(submission.language, &submission.options)?, submission.sources()?);
        let scratch = self.store.home.scratch()?;
        let (runtime, folder) = (scratch.path().join("runtime"), scratch.path().join("source"));
        clang::write_runtime(&runtime, |name| name.contains("fuelgauge") || name == "whole_program.c")?;
        sources.files.iter().try_for_each(|(name, content)| write_file(&folder.join(name), content))?;
        let mut units: Vec<_> = sources.units.iter().map(|(name, language)| (format!("./{name}"), *language)).collect();
        units.extend(as_one_region.then(|| ("../runtime/whole_program.c".into(), Language::C)));
        let objects: Vec<_> = (0..units.len()).map(|index| format!("../{index}.o")).collect();
        let mut steps = Vec::new();
        for ((name, language), object) in units.iter().zip(&objects) {
            let mut command = compiler(*language)?;
            command
                .args(flags.for_any_compiler(*language))
                .args(&flags.defines)
                .args(["-I../runtime/include", "-iquote."]);
            command.args([if *language == Language::C { "-xc" } else { "-xc++" }, "-c", name, "-o", object]);
            steps.push(command);
        }
        let mut link = compiler(sources.language())?;
        link.args(&objects).args(["-lm", "-o"]).arg(std::path::absolute(executable).during("find", executable)?);
        for mut step in steps.into_iter().chain([link]) {
            let ended =
                child::run_within(step.current_dir(&folder).stdin(Stdio::null()).stdout(Stdio::null()), PATIENCE)?;
            match ended.status.code() {
                Some(0) => {}
                Some(1) => {
                    let compile_output = Some(sources.in_users_names(&ended.messages));
                    return Ok(Err(CompileError { origin: Origin { compile_output, ..Origin::default() } }));
                }
                _ => return Err(Error::Host(format!("the native compiler failed: {}", ended.status))),
            }
        }
        Ok(Ok(()))
    }
}

fn compiler(language: Language) -> Result<Command> {
    let (variable, usual) = if language == Language::C { ("CC", "cc") } else { ("CXX", "c++") };
    let line = std::env::var(variable).ok().filter(|line| !line.trim().is_empty()).unwrap_or_else(|| usual.into());
    let words = shlex::split(&line).unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::Input(format!("{variable} is not a command")))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
