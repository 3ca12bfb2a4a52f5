//! From a submission's files to its programs, with what the compiler says of them in its grade.

use super::build::Build;
use super::driver::{self, DRIVER_ERROR};
use super::submit::{Purpose, Submitted};
use super::{Entry, Judge};
use crate::judge::problem::Problem;
use crate::judge::problem::time_limits::TimeLimits;
use crate::judge::report::{Grade, LimitInForce, Verdict};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::limits::TimeLimit;
use crate::model::units::Fuel;
use crate::sandbox::RunOptions;
use crate::toolchain::Language;
use std::collections::{BTreeMap, BTreeSet};

impl Judge<'_> {
    /// A program for each of `purposes`, unless one does not compile.
    pub(super) fn builds(
        &self,
        problem: &Problem,
        purposes: &[Purpose],
        entry: &Entry<'_>,
        limits: &TimeLimits,
        grade: &mut Grade,
    ) -> Result<Option<BTreeMap<Purpose, Build>>> {
        let (files, language) = entry.handin.read(problem)?;
        grade.language = Some(language);
        let mut builds = BTreeMap::new();
        let limit = limits.of(language, self.cost_model);
        let options = RunOptions {
            budget: self.budget.clone().filter(|_| !entry.is_jurys),
            ..self.options_for(problem, language, &limit, entry.slack)
        };
        for purpose in BTreeSet::from_iter(purposes.iter().copied()) {
            let build = match entry.handin.submit(&files, language, problem, purpose)? {
                Ok(source) => self.build(problem, source, &files, options.clone(), grade)?,
                Err(broken_rule) => Err(broken_rule),
            };
            match build {
                Ok(build) => _ = builds.insert(purpose, build),
                Err(message) => {
                    grade.verdict = Verdict::CompileError;
                    grade.message = Some(message);
                    grade.score = problem.is_scored.then_some(0.0);
                    return Ok(None);
                }
            }
        }
        grade.warnings.extend(limits.warnings.get(&language).cloned());
        grade.time_limit = Some(limit);
        Ok(Some(builds))
    }

    /// Compiles one program, and puts what the compiler says into `grade`. The inner error is a compile error.
    fn build(
        &self,
        problem: &Problem,
        source: Submitted,
        own: &Files,
        options: RunOptions,
        grade: &mut Grade,
    ) -> Result<Result<Build, String>> {
        let corrected = |text: &str| {
            let mut text = text.to_owned();
            source.line_shift.iter().for_each(|shift| shift.correct(&mut text));
            text
        };
        let program = match self.toolchain.load(&source.submission, self.sandbox)? {
            Ok(program) => program,
            Err(rejection) => {
                let message = corrected(&rejection.to_string());
                grade.compile_output = Some(corrected(rejection.diagnostics()));
                let is_own = driver::lies_in_own_file(&message, own, problem, source.submission.language);
                grade.team_message =
                    source.has_hidden_code.then(|| if is_own { message.clone() } else { DRIVER_ERROR.into() });
                return Ok(Err(message));
            }
        };
        grade.compile_output =
            program.origin().compile_output.as_deref().map(corrected).or(grade.compile_output.take());
        for warning in program.origin().warnings.iter().chain(&source.warnings).map(|warning| corrected(warning)) {
            grade.warn(warning);
        }
        let memory_check = problem.checks_memory.then(|| self.toolchain.memory_check(&source.submission, self.sandbox));
        Build::new(program, memory_check.transpose()?.flatten(), source, problem, options).map(Ok)
    }

    fn options_for(&self, problem: &Problem, language: Language, limit: &LimitInForce, slack: f64) -> RunOptions {
        let mut options = RunOptions { limits: problem.limits, ..self.run_options() };
        let extra = (limit.fuel.0 as f64 * (slack - 1.0)).ceil() as u64;
        options.limits.time = TimeLimit::Fuel(Fuel(limit.fuel.0.saturating_add(extra)));
        options.limits.memory = problem.languages[&language].memory_limit.unwrap_or(options.limits.memory);
        options
    }
}
