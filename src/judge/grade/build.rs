//! One of the programs that are made of a submission, ready to run.

use super::submit::Submitted;
use crate::judge::problem::{Case, Problem};
use crate::model::digest::fingerprint;
use crate::model::error::Result;
use crate::sandbox::{Program, RunOptions};
use crate::toolchain::{MemoryCheck, TOKEN_FILE, is_code};

/// A region's name must hold it.
const TOKEN_LENGTH: usize = 32;

pub(super) struct Build {
    pub program: Program,
    pub memory_check: Option<MemoryCheck>,
    pub source: Submitted,
    /// What each case starts from.
    pub options: RunOptions,
    /// What a harness proves its outcome with. It depends on the sources, so they cannot hold it.
    pub token: String,
}

impl Build {
    /// Puts the files that a run finds in its folder into `options`.
    pub(super) fn new(
        program: Program,
        memory_check: Option<MemoryCheck>,
        source: Submitted,
        problem: &Problem,
        mut options: RunOptions,
    ) -> Result<Self> {
        let files = &source.submission.files;
        let mut token = String::new();
        if let Some(sources) = &source.test_sources {
            token = fingerprint(files.iter().map(|(_, content)| content))[..TOKEN_LENGTH].to_owned();
            options.files.insert(TOKEN_FILE, token.as_str())?;
            // A test may read the submission's text, or run it as a script.
            options.files.fill_from(&files.only(|name| !is_code(name) || sources.own.get(name).is_some()));
        } else if files.iter().nth(1).is_some() {
            // A file of the submission's under the name of the output would pass for one that it wrote.
            let is_data = |name: &str| !is_code(name) && problem.output_file.as_deref() != Some(name);
            options.files.fill_from(&files.only(is_data));
        }
        Ok(Build { program, memory_check, source, options, token })
    }

    /// With the case's arguments and limits.
    pub(super) fn options_for(&self, case: &Case) -> RunOptions {
        let mut options = self.options.clone();
        options.args =
            [self.source.args.clone(), case.test().map(|test| test.args()).unwrap_or_default(), case.args.clone()]
                .concat();
        options.limits.time = case.time_limit.unwrap_or(options.limits.time);
        options.limits.memory = case.memory_limit.unwrap_or(options.limits.memory);
        options
    }

    /// The same for two that give the same trial on every case.
    pub(super) fn identity(&self) -> String {
        let options = &self.options;
        let run = (options.limits, options.seed, options.cost_model, options.files.digests(), &self.source.args);
        fingerprint([self.program.sha256(), &format!("{:?}", (run, self.program.origin()))])
    }

    pub(super) fn correct_lines(&self, message: &mut String) {
        self.source.line_shift.iter().for_each(|shift| shift.correct(message));
    }
}
