//! Rows of cells, for a terminal, Markdown, a web page or a spreadsheet. A cell's text stays text in each.

use crate::model::text::{markup, printable};
use comfy_table::{CellAlignment, presets};

pub(crate) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub(crate) enum Cell {
    Text(String),
    /// Ours, not the user's. It is aligned to the right, and may start with a sign.
    Figure(String),
}

impl Cell {
    pub(crate) fn text(text: impl ToString) -> Self {
        Cell::Text(text.to_string())
    }

    pub(crate) fn figure(figure: Option<impl ToString>) -> Self {
        Cell::Figure(figure.map(|figure| figure.to_string()).unwrap_or_default())
    }

    pub(crate) fn for_spreadsheet(&self) -> String {
        shown(self, inert)
    }
}

impl Table {
    pub(crate) fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        Table { header: header.into_iter().map(|title| title.to_string()).collect(), rows: Vec::new() }
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub(crate) fn text(&self) -> String {
        self.drawn(presets::NOTHING, printable)
    }

    pub(crate) fn markdown(&self) -> String {
        let escape =
            |letter: char| if "\\`*_[]<>|&~$".contains(letter) { format!("\\{letter}") } else { letter.to_string() };
        self.drawn(presets::ASCII_MARKDOWN, |text| printable(text).chars().map(escape).collect())
    }

    pub(crate) fn html(&self) -> String {
        let class = |index| if self.has_figures(index) { " class=\"figure\"" } else { "" };
        let classes: Vec<_> = (0..self.header.len()).map(class).collect();
        let line = |tag: &str, texts: Vec<String>| {
            let cells = texts.iter().zip(&classes).map(|(text, class)| format!("<{tag}{class}>{text}</{tag}>"));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let rows = self.rows.iter().map(|row| line("td", row.iter().map(|cell| shown(cell, markup)).collect()));
        let header = line("th", self.header.iter().map(|title| markup(title)).collect());
        format!("<table>\n{header}{}</table>\n", rows.collect::<String>())
    }

    fn has_figures(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Figure(_))))
    }

    pub(crate) fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::for_spreadsheet).collect());
        for row in [self.header.iter().map(|title| inert(title)).collect::<Vec<_>>()].into_iter().chain(rows) {
            writer.write_record(row).expect("rows are as long as the header");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
    }

    fn drawn(&self, style: comfy_table::TableStyle, escape: impl Fn(&str) -> String + Copy) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(style).set_header(self.header.iter().map(|title| escape(title)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(move |cell| shown(cell, escape))));
        for (index, column) in table.column_iter_mut().enumerate() {
            if self.has_figures(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n"
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    match text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{text}"),
        false => text.to_owned(),
    }
}

fn shown(cell: &Cell, escape: impl Fn(&str) -> String) -> String {
    match cell {
        Cell::Text(text) => escape(text),
        Cell::Figure(figure) => figure.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_text() {
        let mut table = Table::new(["name", "drift"]);
        table.push([Cell::text("=1+1|<b>\n"), Cell::figure(Some(-1.5))]);
        assert_eq!(table.csv(), "name,drift\n\"'=1+1|<b>\n\",-1.5\n");
        assert!(table.markdown().ends_with("| =1+1\\|\\<b\\>? |  -1.5 |\n"));
    }
}
