//! Reports for people, spreadsheets and CI systems. A submitter's text stays text in each.

mod authoring;
mod case_view;
mod html;
mod junit;
mod matrix;

use super::report::{CaseResult, Grade, JudgeReport, Verdict};
use crate::model::text::printable;
use crate::model::units::Span;
use crate::render::table::{Cell, Table};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A terminal shows the whole of only so many failures.
const MOST_EXPLAINED: usize = 10;

fn span(nanos: u64) -> Span {
    Span(Duration::from_nanos(nanos))
}

/// To four decimals, which hides the rounding in a sum of thirds.
pub(crate) fn points(score: f64) -> String {
    format!("{score:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn score_of(score: Option<f64>, most: Option<f64>) -> Option<String> {
    score.map(|score| most.map_or(points(score), |most| format!("{}/{}", points(score), points(most))))
}

fn first_line(message: Option<&String>) -> Cell {
    Cell::text(message.and_then(|message| message.lines().next()).unwrap_or_default())
}

impl Grade {
    const COLUMNS: [&str; 6] = ["submission", "verdict", "score", "time", "memory", "message"];

    fn row(&self) -> [Cell; 6] {
        let score = score_of(self.score, self.max_score);
        let time = self.time_ns().map(span);
        let id = Cell::text(&self.id);
        let verdict = Cell::text(if self.is_partly_accepted() { "partly".into() } else { self.verdict.to_string() });
        [
            id,
            verdict,
            Cell::figure(score),
            Cell::figure(time),
            Cell::figure(self.memory()),
            first_line(self.message.as_ref()),
        ]
    }

    fn is_partly_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted && !self.is_success()
    }

    fn case_table(&self) -> Table {
        let mut table = Table::new(["case", "verdict", "score", "time", "fuel", "memory", "message"]);
        for case @ CaseResult { name, verdict, score, message, run, .. } in &self.cases {
            let score = Cell::figure(score.map(points));
            let time = Cell::figure(case.time_ns().map(span));
            let figures = [score, time, Cell::figure(case.fuel()), Cell::figure(run.memory_bytes)];
            table.push(
                [Cell::text(name), Cell::text(verdict)]
                    .into_iter()
                    .chain(figures)
                    .chain([first_line(message.as_ref())]),
            );
        }
        table
    }

    fn group_table(&self) -> Option<Table> {
        let mut table = Table::new(["group", "verdict", "score"]);
        for group in &self.groups {
            table.push([
                Cell::text(&group.name),
                Cell::text(group.verdict),
                Cell::figure(score_of(group.score, group.max_score)),
            ]);
        }
        self.groups.iter().any(|group| group.score.is_some()).then_some(table)
    }

    /// For a text about several submissions.
    fn warning_lines(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|warning| printable(&format!("warning: {}: {warning}", self.id)) + "\n")
    }

    /// What the compiler said, and the last words of the first run that failed.
    fn logs(&self) -> impl Iterator<Item = &String> {
        self.compile_output.iter().chain(self.cases.iter().find_map(|case| case.stderr.as_ref()))
    }
}

impl JudgeReport {
    /// For a terminal: the cases of a single submission, and one row for each submission.
    pub fn text(&self) -> String {
        let mut text: String = self.notes.iter().map(|note| format!("note: {}\n", printable(note))).collect();
        if let [grade] = &self.submissions[..] {
            text.extend(grade.logs().flat_map(|log| log.lines()).map(|line| printable(line) + "\n"));
            text.extend(grade.warnings.iter().map(|warning| format!("warning: {}\n", printable(warning))));
            let tables = [(!grade.cases.is_empty()).then(|| grade.case_table()), grade.group_table()];
            text.extend(tables.into_iter().flatten().map(|table| table.text() + "\n"));
            let explained =
                grade.cases.iter().filter(|case| case.verdict != Verdict::Accepted && case.has_more_to_say());
            text.extend(explained.take(MOST_EXPLAINED).map(|case| {
                let lines =
                    case.explanation().lines().map(|line| format!("  {}\n", printable(line))).collect::<String>();
                format!("{}\n{lines}\n", printable(&case.name))
            }));
        }
        text += &self.summary_table().text();
        if self.submissions.len() > 1 {
            text.extend(self.submissions.iter().flat_map(Grade::warning_lines));
        }
        text.extend(self.limit_lines().map(|line| line + "\n"));
        text
    }

    /// One row for each submission, with a column for each case.
    pub fn csv(&self) -> String {
        let mut seen = BTreeSet::new();
        let all_cases = self.submissions.iter().flat_map(|grade| &grade.cases).map(|case| case.name.as_str());
        let mut names: Vec<_> = all_cases.filter(|name| seen.insert(*name)).collect();
        names.sort_by(|left, right| natord::compare_ignore_case(left, right));
        let fixed =
            ["id", "path", "language", "verdict", "score", "max_score", "fuel", "time_ns", "memory_bytes", "message"];
        // These come last, and only where they are needed, so that they move no other column.
        let has_students = self.submissions.iter().any(|grade| grade.student.is_some());
        let of_students = ["student_id", "late"].iter().filter(|_| has_students);
        let has_warnings = self.submissions.iter().any(|grade| !grade.warnings.is_empty());
        let mut table =
            Table::new(fixed.iter().chain(&names).chain(has_warnings.then_some(&"warnings")).chain(of_students));
        for grade in &self.submissions {
            let texts = [
                &grade.id,
                &grade.path,
                &grade.language.map(|it| it.to_string()).unwrap_or_default(),
                &grade.verdict.to_string(),
            ];
            let counts = [grade.fuel().map(|fuel| fuel.0), grade.time_ns(), grade.memory().map(|bytes| bytes.0)];
            let verdicts: BTreeMap<_, _> = grade.cases.iter().map(|case| (case.name.as_str(), case.verdict)).collect();
            let row = texts
                .map(Cell::text)
                .into_iter()
                .chain([grade.score, grade.max_score].map(|it| Cell::figure(it.map(points))));
            let row = row.chain(counts.map(Cell::figure)).chain([first_line(grade.message.as_ref())]);
            let row = row.chain(names.iter().map(|name| Cell::figure(verdicts.get(name))));
            let student = grade.student.as_ref();
            let id = Cell::text(student.and_then(|it| it.id.as_deref()).unwrap_or_default());
            let late =
                Cell::text(student.and_then(|it| it.late).map_or("", |is_late| if is_late { "yes" } else { "no" }));
            let row = row.chain(has_warnings.then(|| Cell::text(grade.warnings.join("; "))));
            table.push(row.chain([id, late].into_iter().filter(|_| has_students)));
        }
        table.csv()
    }

    fn summary_table(&self) -> Table {
        let mut table = Table::new(Grade::COLUMNS);
        self.submissions.iter().for_each(|grade| table.push(grade.row()));
        table
    }

    fn limit_lines(&self) -> impl Iterator<Item = String> {
        let mut languages = BTreeMap::<_, BTreeSet<_>>::new();
        for (limit, language) in self.submissions.iter().filter_map(|grade| grade.time_limit.zip(grade.language)) {
            languages.entry(limit.to_string()).or_default().insert(language.name());
        }
        languages
            .into_iter()
            .map(|(limit, names)| format!("time limit for {}: {limit}", Vec::from_iter(names).join(", ")))
    }
}
