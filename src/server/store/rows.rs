//! Several rows in one statement. A trip to the database costs more than a small row does, even for SQLite, whose
//! connection is on another thread.

use sqlx::AssertSqlSafe;

/// Each count of rows is another prepared statement, and a connection keeps a hundred of those.
pub(super) const ROWS_AT_ONCE: usize = 16;

/// `template`, with placeholders for so many rows in the place of `{rows}`.
pub(super) fn statement_for_rows(template: &'static str, rows: usize, columns: usize) -> AssertSqlSafe<String> {
    let row = |index: usize| {
        let placeholders: Vec<_> = (1..=columns).map(|column| format!("${}", index * columns + column)).collect();
        format!("({})", placeholders.join(", "))
    };
    AssertSqlSafe(template.replace("{rows}", &(0..rows).map(row).collect::<Vec<_>>().join(", ")))
}
