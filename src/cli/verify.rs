//! `fuelgauge verify`

use super::Exit;
use super::judging::JudgingFlags;
use super::output::{Destination, Exports, json, say};
use crate::judge::{Problem, Verification, VerifyReport};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Validate packages' data, check their own submissions against their labels, and derive their time limits
#[derive(clap::Args)]
pub struct Verify {
    /// Folders, zips or FPS sets
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Save the time limits as NAME.limits.toml beside each problem, for `judge`
    #[arg(long)]
    save: bool,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write a page with every submission on every case, against the limit
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Verify {
    pub fn execute(self) -> Result<Exit> {
        anyhow::ensure!(self.judging.compile.language.is_none(), "--language is for `judge`; a package names its own");
        let exports = Exports::open(&self.problems, [&self.report, &self.html])?;
        let mut problems = Vec::new();
        for path in self.problems.iter().flat_map(Problem::members) {
            let verification = self.verify(&path)?;
            match verification.error.is_some() || exports.takes_stdout() {
                true => say!("{}", verification.text().trim_end()),
                false => Destination::stdout().write(verification.text() + "\n")?,
            }
            problems.push(verification);
        }
        let report = VerifyReport::new(problems);
        let submissions = || report.problems.iter().flat_map(|problem| &problem.submissions);
        let count = |agrees| submissions().filter(|submission| submission.agrees == agrees).count();
        let agreeing = count(Some(true));
        let differing = count(Some(false));
        let unjudged = count(None);
        let faults: usize = report.problems.iter().map(|problem| problem.faults.len()).sum();
        let of_data = if faults > 0 { format!("; {faults} faults in data or validators") } else { String::new() };
        let total = format!("{agreeing} as labelled, {differing} not as labelled, {unjudged} not judged{of_data}\n");
        exports
            .write(if submissions().next().is_some() { &total } else { "" }, [&|| json(&report), &|| report.html()])?;
        Ok(if report.problems.iter().any(Verification::is_incomplete) {
            Exit::ToolFailed
        } else {
            Exit::unless(differing + faults > 0)
        })
    }

    fn verify(&self, path: &Path) -> Result<Verification> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let verified = self.judging.with_judge(&format!("verifying {name}"), |judge| {
            let problem = self.judging.problem(path)?;
            let mut verification = judge.verify(&problem)?;
            if self.save {
                let saved = verification.save_limits(&problem)?;
                verification.notes.push(format!("the limits were saved in {}", saved.display()));
            }
            Ok(verification)
        })?;
        Ok(verified.unwrap_or_else(|error| {
            Verification::failed(&name, self.judging.limits.cost_model.unwrap_or_default(), &error)
        }))
    }
}
