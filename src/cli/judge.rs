//! `fuelgauge judge`

use super::Exit;
use super::judging::JudgingFlags;
use super::output::{Destination, Exports, check_apart, check_folders, is_dash, json, say};
use crate::course::{Gradebook, feedback_zip, gradescope_results};
use crate::judge::{Handin, Problem, Verdict};
use crate::model::files::read_at_most;
use anyhow::{Context, Result};
use std::path::PathBuf;

/// Grade submissions against a problem
#[derive(clap::Args)]
pub struct Judge {
    /// A folder or zip: pairs of inputs and answers, unit tests, a Kattis package or a Polygon package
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
    /// Moodle's grading worksheet or Canvas's gradebook, to be filled in
    #[arg(long, value_name = "FILE", requires = "grades", requires = "class")]
    gradebook: Option<PathBuf>,
    /// Write the gradebook with the marks in it
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    grades: Option<PathBuf>,
    /// The gradebook's column for the marks [default: Moodle's grade, or Canvas's assignment of the problem's name]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    grade_column: Option<String>,
    /// Write a zip with a page for each student, as Moodle and Canvas import it
    #[arg(long, value_name = "FILE")]
    feedback: Option<PathBuf>,
    /// Write Gradescope's results.json, for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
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
        anyhow::ensure!(self.gradescope.is_none() || handins.len() == 1, "--gradescope takes one submission");
        anyhow::ensure!(!self.feedback.as_deref().is_some_and(is_dash), "--feedback needs the name of a file");
        let gradebook = self.read_gradebook(&problem)?;
        let inputs: Vec<_> =
            self.submissions.iter().chain([&self.problem]).chain(&self.gradebook).map(PathBuf::as_path).collect();
        check_apart(&inputs, self.feedback.as_deref())?;
        check_folders(self.feedback.as_deref())?;
        let exports =
            Exports::open(inputs, [&self.report, &self.csv, &self.junit, &self.html, &self.grades, &self.gradescope])?;
        let mut report = self.judging.with_judge("judging", |judge| match &self.record {
            Some(folder) => judge.with_recording(folder).grade(&problem, &handins),
            None => judge.grade(&problem, &handins),
        })??;
        gradebook.iter().for_each(|gradebook| gradebook.note_lateness(&mut report));
        let filled = gradebook.map(|gradebook| gradebook.fill(&report));
        let grades = || filled.as_ref().map(|filled| filled.csv.clone()).unwrap_or_default();
        let gradescope = || json(&gradescope_results(&report.submissions[0]));
        exports.write(
            &report.text(),
            [&|| json(&report), &|| report.csv(), &|| report.junit(), &|| report.html(), &grades, &gradescope],
        )?;
        if let Some(path) = &self.feedback {
            Destination::open(path)?.write(feedback_zip(&report)?)?;
        }
        if let Some(filled) = filled {
            filled.unmatched.iter().for_each(|line| say!("warning: {line}"));
            anyhow::ensure!(filled.marked > 0, "no mark went into the gradebook");
            say!("marks in the gradebook: {}", filled.marked);
        }
        let exits = report.submissions.iter().map(|grade| match grade.verdict {
            Verdict::JudgeError => Exit::ToolFailed,
            _ => Exit::unless(!grade.is_success()),
        });
        Ok(exits.max().unwrap_or(Exit::Success))
    }

    fn read_gradebook(&self, problem: &Problem) -> Result<Option<Gradebook>> {
        let Some(path) = &self.gradebook else { return Ok(None) };
        let gradebook =
            Gradebook::parse(&read_at_most(path, Gradebook::MAX_SIZE)?, self.grade_column.as_deref(), problem.name());
        gradebook.with_context(|| path.display().to_string()).map(Some)
    }
}
