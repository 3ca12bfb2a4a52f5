//! Puts marks into the teacher's own file, for the platform to import.

use super::PLATFORMS;
use super::platform::{Layout, Platform, StudentRow};
use super::sheet::Sheet;
use crate::judge::{Grade, JudgeReport, points};
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use crate::model::units::Bytes;
use std::collections::BTreeMap;

/// Moodle's grading worksheet, or Canvas's gradebook.
pub struct Gradebook {
    platform: &'static dyn Platform,
    sheet: Sheet,
    layout: Layout,
}

/// A gradebook with marks in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FilledGradebook {
    /// The file to import. Only the cells of the marks differ from the teacher's.
    pub csv: String,
    /// How many rows have been given a mark.
    pub marked: usize,
    /// A line for each submission whose mark is not in it, and for each row that no submission was for.
    pub unmatched: Vec<String>,
}

impl Gradebook {
    /// The most that a file may have.
    pub const MAX_SIZE: Bytes = Bytes::mib(64);

    /// Reads CSV in any usual encoding and with any usual delimiter.
    ///
    /// `column` is the title of the column for the marks. Without one, that is Moodle's grade, Canvas's only
    /// assignment, or its assignment with the name `problem`.
    pub fn parse(bytes: &[u8], column: Option<&str>, problem: &str) -> Result<Self> {
        if bytes.len() as u64 > Self::MAX_SIZE.0 {
            return Err(Error::Input(format!("the gradebook is larger than the limit of {}", Self::MAX_SIZE)));
        }
        let sheet = Sheet::parse(bytes)?;
        let found =
            PLATFORMS.into_iter().find_map(|platform| Some((platform, platform.layout(&sheet, column, problem)?)));
        let unknown = "the gradebook is neither Moodle's grading worksheet, with rows such as \"Participant 12\", \
            nor Canvas's, with the columns Student and ID";
        let (platform, layout) = found.ok_or_else(|| Error::Input(unknown.into()))?;
        Ok(Gradebook { platform, layout: layout?, sheet })
    }

    /// Adds to the report who was late, where only the gradebook says so.
    pub fn note_lateness(&self, report: &mut JudgeReport) {
        for grade in &mut report.submissions {
            let is_late = self.rows_of(grade).ok().and_then(|rows| rows.first()?.is_late);
            grade.student.iter_mut().for_each(|student| student.late = student.late.or(is_late));
        }
    }

    /// Each mark is scaled to the gradebook's maximum. A submission that was not judged gets none.
    pub fn fill(&self, report: &JudgeReport) -> FilledGradebook {
        let mut unmatched = Vec::new();
        let mut claims = BTreeMap::<usize, Vec<&Grade>>::new();
        for grade in &report.submissions {
            match self.rows_of(grade) {
                Ok(rows) => rows.iter().for_each(|row| claims.entry(row.index).or_default().push(grade)),
                Err(cause) => unmatched.push(format!("{} has no mark: {cause}", grade.id)),
            }
        }
        let mut sheet = self.sheet.clone();
        let mut marked = 0;
        for row in &self.layout.rows {
            let name = if row.name.is_empty() { format!("the participant {}", row.id) } else { row.name.clone() };
            match claims.get(&row.index).map_or(&[][..], Vec::as_slice) {
                [] => unmatched.push(format!("{name} has no submission")),
                [grade] if let Some(mark) = mark(grade, row) => {
                    let cells = &mut sheet.rows[row.index];
                    cells.resize(cells.len().max(self.layout.grade_column + 1), String::new());
                    cells[self.layout.grade_column] = points((mark * 100.0).round() / 100.0);
                    marked += 1;
                }
                [grade] => {
                    unmatched.push(format!("{name} has no mark: {}", grade.message.as_deref().unwrap_or_default()))
                }
                several => unmatched.push(format!("{name} has no mark: there are {} submissions", several.len())),
            }
        }
        FilledGradebook {
            csv: sheet.to_csv(),
            marked,
            unmatched: unmatched.iter().map(|line| printable(line)).collect(),
        }
    }

    fn rows_of(&self, grade: &Grade) -> Result<Vec<&StudentRow>, String> {
        let student = grade.student.as_ref().filter(|student| student.platform == self.platform.name());
        let student = student.ok_or_else(|| format!("it is not from an export of {}", self.platform.name()))?;
        self.platform.rows_of(student, &self.layout.rows)
    }
}

impl std::fmt::Debug for Gradebook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gradebook").field("platform", &self.platform.name()).finish_non_exhaustive()
    }
}

fn mark(grade: &Grade, row: &StudentRow) -> Option<f64> {
    let (score, most) = grade.mark()?;
    Some(match most.zip(row.most) {
        Some((most, wanted)) if most > 0.0 && wanted > 0.0 => score / most * wanted,
        _ => score,
    })
}
