//! `fuelgauge judge`

use super::Exit;
use super::judging::JudgingFlags;
use super::output::{Exports, json};
use crate::judge::{Handin, Verdict};
use anyhow::Result;
use std::path::PathBuf;

/// Grade submissions against a problem
#[derive(clap::Args)]
pub struct Judge {
    /// A folder or zip: pairs of inputs and answers, a Kattis package or a Polygon package
    problem: PathBuf,
    /// Source files, folders or zips
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// Each SUBMISSION is a whole class: an export of Moodle or Canvas, or a folder for each student
    #[arg(long)]
    class: bool,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write one row for each submission
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a single web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Record each case that fails as a bundle for `replay`. A bundle holds the case's input
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Judge {
    pub fn execute(self) -> Result<Exit> {
        let problem = self.judging.problem(&self.problem)?;
        let mut handins = Vec::new();
        for path in &self.submissions {
            handins.extend(if self.class { Handin::class(path)? } else { vec![Handin::open(path)?] });
        }
        if let Some(language) = self.judging.compile.language {
            handins = handins.into_iter().map(|handin| handin.in_language(language)).collect();
        }
        let inputs = self.submissions.iter().chain([&self.problem]);
        let exports = Exports::open(inputs, [&self.report, &self.csv, &self.junit, &self.html])?;
        let report = self.judging.with_judge("judging", |judge| match &self.record {
            Some(folder) => judge.with_recording(folder).grade(&problem, &handins),
            None => judge.grade(&problem, &handins),
        })??;
        exports.write(&report.text(), [&|| json(&report), &|| report.csv(), &|| report.junit(), &|| report.html()])?;
        let exits = report.submissions.iter().map(|grade| match grade.verdict {
            Verdict::JudgeError => Exit::ToolFailed,
            _ => Exit::unless(!grade.is_success()),
        });
        Ok(exits.max().unwrap_or(Exit::Success))
    }
}
