//! Moodle: the names in "Download all submissions", and the grading worksheet.

use super::platform::{ExportedFile, Layout, Platform, StudentRow, row_by_id};
use super::sheet::Sheet;
use crate::judge::Student;
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// `Full Name_123_assignsubmission_file_`, then a folder's content or a file's name. The default group has no number.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<owner>(?<name>[^/]+?)(?:_(?<id>[0-9]+))?)_assignsubmission_(?<kind>file|onlinetext)(?:_?/|_)(?<file>.+)$",
    )
});
/// `Participant 123`, in the teacher's language.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^0-9]+([0-9]+)$"));

// A worksheet has its titles in the teacher's language. For one that is not here, the user names the column.
const GRADE: &[&str] =
    &["Grade", "Bewertung", "Note", "Calificación", "Valutazione", "Cijfer", "Nota", "Avaliação", "Ocena", "Betyg"];
const GROUP: &[&str] = &["Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupa", "Grupp"];

pub(super) struct Moodle;

impl Platform for Moodle {
    fn name(&self) -> &'static str {
        "moodle"
    }

    fn exported_file(&self, path: &str) -> Option<ExportedFile> {
        let parts = PATH.captures(path)?;
        let student = Student {
            platform: self.name().into(),
            id: parts.name("id").map(|id| id.as_str().into()),
            name: parts["name"].into(),
            late: None,
            feedback_file: format!("{}_assignfeedback_file_feedback.html", &parts["owner"]),
        };
        let is_online_text = &parts["kind"] == "onlinetext" && parts["file"].ends_with(".html");
        Some(ExportedFile { student, own_name: parts["file"].into(), is_online_text })
    }

    fn layout(&self, sheet: &Sheet, column: Option<&str>, _: &str) -> Option<Result<Layout>> {
        let ids: Vec<_> = (1..sheet.rows.len())
            .filter_map(|row| Some((row, IDENTIFIER.captures(sheet.cell(row, 0))?[1].to_owned())))
            .collect();
        // A student's name in Canvas's first column may end in a digit too.
        if ids.is_empty() || sheet.column(&["ID"]).is_some_and(|id| id > 0) && sheet.column(&["Section"]).is_some() {
            return None;
        }
        let Some(grade_column) = column.map_or_else(|| sheet.column(GRADE), |title| sheet.column(&[title])) else {
            let wanted = column.unwrap_or(GRADE[0]);
            return Some(Err(Error::Input(format!(
                "the worksheet has no column {wanted:?}: name the one for the marks with --grade-column"
            ))));
        };
        if sheet.number(ids[0].0, grade_column + 1).is_none() {
            return Some(Err(Error::Input(
                "the worksheet has no maximum after the grade: an assignment with a scale cannot be given points"
                    .into(),
            )));
        }
        let status = sheet.column(&["Status"]);
        // Anonymous marking leaves out the names, and the status then comes second.
        let has_names = status != Some(1) && grade_column > 2;
        let row = |(index, id)| StudentRow {
            index,
            id,
            name: if has_names { sheet.cell(index, 1).into() } else { String::new() },
            group: sheet.column(GROUP).map(|column| sheet.cell(index, column).into()),
            most: sheet.number(index, grade_column + 1),
            is_late: status
                .filter(|_| sheet.column(&GRADE[..1]).is_some())
                .map(|column| sheet.cell(index, column).split_whitespace().any(|word| word == "late")),
        };
        Some(Ok(Layout { grade_column, rows: ids.into_iter().map(row).collect() }))
    }

    /// A group's number is no participant's, though it may be equal to one. So a group goes by its name.
    fn rows_of<'a>(&self, student: &Student, rows: &'a [StudentRow]) -> Result<Vec<&'a StudentRow>, String> {
        let own_words = words(&student.name);
        let members: Vec<_> =
            rows.iter().filter(|row| row.group.as_ref().is_some_and(|it| words(it) == own_words)).collect();
        if !members.is_empty() {
            return Ok(members);
        }
        let row = row_by_id(student, rows)?;
        // Participants are numbered for each assignment, so another one's worksheet has the same ids for other people.
        let is_other = |name: &str| {
            own_words.iter().chain(&words(name)).all(|word| word.is_ascii())
                && !words(name).iter().any(|word| own_words.contains(word))
        };
        if !row.name.is_empty() && is_other(&row.name) && student.name != "Participant" {
            return Err(format!("the id {} is that of {} in the worksheet", row.id, row.name));
        }
        Ok(vec![row])
    }
}

/// A file's name has lost the marks that some systems forbid.
fn words(name: &str) -> Vec<String> {
    let kept = name.to_lowercase().replace(|letter: char| letter.is_ascii_punctuation() && !"_-".contains(letter), "");
    kept.split([' ', '_', '-']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
