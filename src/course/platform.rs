//! What there is to know of a learning platform.

use super::sheet::Sheet;
use crate::judge::Student;
use crate::model::error::Result;

/// One file of an export.
pub(super) struct ExportedFile {
    pub student: Student,
    /// The name that the student gave it, as far as the platform has kept that.
    pub own_name: String,
    /// Whether it is a page with what the student typed into the platform's editor.
    pub is_online_text: bool,
}

/// Where the marks go in a gradebook.
pub(super) struct Layout {
    pub grade_column: usize,
    pub rows: Vec<StudentRow>,
}

pub(super) struct StudentRow {
    /// In the sheet.
    pub index: usize,
    pub id: String,
    /// It is empty where grading is anonymous.
    pub name: String,
    pub group: Option<String>,
    /// The full mark, if the gradebook says.
    pub most: Option<f64>,
    pub is_late: Option<bool>,
}

pub(super) trait Platform: Sync {
    fn name(&self) -> &'static str;

    /// `None` if the path is not one of this platform's.
    fn exported_file(&self, path: &str) -> Option<ExportedFile>;

    /// The name that a file had before the platform marked it as a later upload.
    fn first_name_of(&self, _name: &str) -> Option<String> {
        None
    }

    /// `None` if the sheet is not this platform's gradebook. `column` is the user's choice, and `problem` a hint.
    fn layout(&self, sheet: &Sheet, column: Option<&str>, problem: &str) -> Option<Result<Layout>>;

    /// The rows that a submission's mark goes into. The error says why there are none.
    fn rows_of<'a>(&self, student: &Student, rows: &'a [StudentRow]) -> Result<Vec<&'a StudentRow>, String>;
}

pub(super) fn row_by_id<'a>(student: &Student, rows: &'a [StudentRow]) -> Result<&'a StudentRow, String> {
    let id = student.id.as_deref().ok_or("the export has no id for it")?;
    rows.iter().find(|row| row.id == id).ok_or_else(|| format!("the gradebook has no row with the id {id}"))
}
