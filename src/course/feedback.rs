//! A zip with a page for each student.

use crate::judge::JudgeReport;
use crate::model::error::{During, Result};
use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The pages of an export's students are named as their platform imports them. Hidden cases show only their verdicts.
pub fn feedback_zip(report: &JudgeReport) -> Result<Vec<u8>> {
    const WHAT: &str = "the feedback";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut taken = BTreeSet::new();
    for (number, grade) in (1..).zip(&report.submissions) {
        let name = grade.student.as_ref().map_or_else(|| format!("{}.html", grade.id), |it| it.feedback_file.clone());
        let name = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "-");
        // Moodle passes over a file that starts as a hidden one does.
        let name = name.trim_start_matches(['.', '~']);
        let name = if taken.insert(name.to_lowercase()) { name.to_owned() } else { format!("{number}-{name}") };
        zip.start_file(name, SimpleFileOptions::DEFAULT).during("write", WHAT)?;
        zip.write_all(report.feedback_page(grade).as_bytes()).during("write", WHAT)?;
    }
    Ok(zip.finish().during("write", WHAT)?.into_inner())
}
