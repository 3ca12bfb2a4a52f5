//! Canvas: the names in "Download submissions", and the gradebook.

use super::platform::{ExportedFile, Layout, Platform, StudentRow, row_by_id};
use super::sheet::Sheet;
use crate::judge::Student;
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// What follows the student: the number of the upload and the file's name. A text or a link has no number.
const REST: &str = r"_(?:(?<upload>[0-9]+)_(?<file>[^/]+)|(?<page>link|text)\.html)$";
static NAMED: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?<owner>(?<name>[^/]+?)(?<late>_(?i:late))?_(?<id>[0-9]+)){REST}")));
/// A group's name may end in a small number, as in `team_1`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"^(?<owner>(?<name>[^/]+?_[0-9]{{1,2}})(?<late>_(?i:late))?_(?<id>[0-9]+)){REST}"))
});
static ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?<owner>(?<late>(?i:late)_)?(?<name>anon_(?<id>[A-Za-z0-9]{{5}}))){REST}")));
/// What Canvas adds to the name of a file that was uploaded before: a count, or a UUID.
static UPLOADED_AGAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(.+?)(?:-[0-9]{1,2})?(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})*(\.\w+(?:\.txt)?)$")
});
/// `Lab 3 (12345)`
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*) \(([0-9]+)\)$"));

pub(super) struct Canvas;

impl Platform for Canvas {
    fn name(&self) -> &'static str {
        "canvas"
    }

    fn exported_file(&self, path: &str) -> Option<ExportedFile> {
        // Of three numbers in a row, the last may start the file's name. But uploads outnumber users, and so have
        // larger ids.
        let is_in_order =
            |parts: &regex::Captures<'_>| parts.name("upload").is_none_or(|upload| upload.len() >= parts["id"].len());
        let parts = ANONYMOUS
            .captures(path)
            .or_else(|| NUMBERED.captures(path).filter(is_in_order))
            .or_else(|| NAMED.captures(path))?;
        let part = |name| parts.name(name).map(|it| it.as_str());
        let student = Student {
            platform: self.name().into(),
            id: Some(parts["id"].into()),
            name: parts["name"].into(),
            late: Some(part("late").is_some()),
            feedback_file: format!("{}_{}_feedback.html", &parts["owner"], part("upload").unwrap_or("text")),
        };
        let own_name = part("file").map_or_else(|| format!("{}.html", &parts["page"]), str::to_owned);
        Some(ExportedFile { student, own_name, is_online_text: part("page") == Some("text") })
    }

    fn first_name_of(&self, name: &str) -> Option<String> {
        Some(UPLOADED_AGAIN.replace(name, "$1$2").into_owned()).filter(|first| first != name)
    }

    fn layout(&self, sheet: &Sheet, column: Option<&str>, problem: &str) -> Option<Result<Layout>> {
        let id_column = sheet.column(&["ID"]).filter(|column| (1..=2).contains(column))?;
        let layout = |grade_column| {
            let most = (1..sheet.rows.len())
                .find(|&row| sheet.cell(row, 0) == "Points Possible")
                .and_then(|row| sheet.number(row, grade_column));
            let row = |index| {
                let name = (0..id_column).map(|column| sheet.cell(index, column)).collect::<Vec<_>>().join(", ");
                StudentRow { index, id: sheet.cell(index, id_column).into(), name, group: None, most, is_late: None }
            };
            Layout { grade_column, rows: (1..sheet.rows.len()).map(row).filter(|row| !row.id.is_empty()).collect() }
        };
        Some(assignment_column(sheet, column, problem).map(layout))
    }

    fn rows_of<'a>(&self, student: &Student, rows: &'a [StudentRow]) -> Result<Vec<&'a StudentRow>, String> {
        if student.name.strip_prefix("anon_") == student.id.as_deref() {
            return Err("Canvas imports no marks while grading is anonymous".into());
        }
        row_by_id(student, rows).map(|row| vec![row])
    }
}

/// The one that the user has named, the only one, or the one that has the problem's name.
fn assignment_column(sheet: &Sheet, wanted: Option<&str>, problem: &str) -> Result<usize> {
    let plain = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let all: Vec<_> =
        sheet.titles().filter_map(|(index, title)| Some((index, ASSIGNMENT.captures(title)?.extract::<2>()))).collect();
    let name = plain(wanted.unwrap_or(problem));
    let named: Vec<_> =
        all.iter().filter(|(_, (whole, parts))| parts.iter().chain([whole]).any(|it| plain(it) == name)).collect();
    match (&all[..], &named[..]) {
        (_, [(index, _)]) => Ok(*index),
        ([(index, _)], _) if wanted.is_none() => Ok(*index),
        _ => wanted.and_then(|title| sheet.column(&[title])).ok_or_else(|| {
            let titles: Vec<_> = all.iter().map(|(_, (title, _))| format!("{title:?}")).collect();
            Error::Input(format!("choose the assignment with --grade-column; the gradebook has: {}", titles.join(", ")))
        }),
    }
}
