//! A page with every one of the jury's submissions on every case, against the time limit.

use super::html::{page, paragraph};
use super::span;
use crate::judge::authoring::verify::{Verification, Verified, VerifyReport};
use crate::judge::report::{Grade, Verdict};
use crate::model::text::markup;
use std::collections::BTreeSet;

impl VerifyReport {
    /// A page with a table for each problem: a row for each case, and a column for each submission.
    pub fn html(&self) -> String {
        page("Verification", &self.problems.iter().map(Verification::html).collect::<String>())
    }
}

impl Verification {
    fn html(&self) -> String {
        let mut html = format!("<h2>{}</h2>\n", markup(&self.problem));
        let faults = self.error.iter().chain(&self.faults);
        html.extend(faults.map(|fault| format!("<p class=\"case bad\">{}</p>\n", markup(fault))));
        html.extend(self.margins.iter().map(|margin| paragraph(&margin.text().trim_end().replace("\n ", ";"))));
        html.extend(self.notes.iter().map(|note| paragraph(note)));
        if self.submissions.is_empty() {
            return html;
        }
        let row = |title: &str, cell: &dyn Fn(&Verified) -> String| {
            format!(
                "<tr><th scope=\"row\">{}</th>{}</tr>\n",
                markup(title),
                self.submissions.iter().map(cell).collect::<String>()
            )
        };
        html += &paragraph(
            "A bar is a run's time as a share of its limit. An empty cell is a case that the rules passed over.",
        );
        html += "<div class=\"matrix\" tabindex=\"0\"><table>\n";
        html += &row("Case", &|it| format!("<th scope=\"col\">{}</th>", markup(&it.grade.id).replace('/', "/<wbr>")));
        html += &row("As labelled", &|it| {
            format!(
                "<td class=\"{}\">{}</td>",
                if it.agrees == Some(true) { "good" } else { "bad" },
                markup(&it.outcome())
            )
        });
        html.extend(self.case_names().into_iter().map(|name| row(name, &|it| cell(&it.grade, name))));
        html + "</table></div>\n"
    }

    /// In the order of the submission that ran the most.
    fn case_names(&self) -> Vec<&str> {
        let mut grades: Vec<_> = self.submissions.iter().map(|submission| &submission.grade).collect();
        grades.sort_by_key(|grade| std::cmp::Reverse(grade.cases.len()));
        let names =
            grades.into_iter().flat_map(|it| it.cases.iter().map(|case| &case.name).chain(&it.unfinished_cases));
        let mut seen = BTreeSet::new();
        names.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }
}

fn cell(grade: &Grade, name: &str) -> String {
    let Some(case) = grade.cases.iter().find(|case| case.name == name) else {
        let is_unfinished = grade.unfinished_cases.iter().any(|other| other == name);
        return format!("<td>{}</td>", if is_unfinished { "<small>unfinished</small>" } else { "" });
    };
    let class = match case.verdict {
        Verdict::Accepted => "good",
        Verdict::TimeLimit => "slow",
        _ => "bad",
    };
    let figures = case.time_ns().zip(grade.time_limit).map(|(time, limit)| {
        format!(" {}<br><meter value=\"{time}\" max=\"{}\" aria-hidden=\"true\"></meter>", span(time), limit.time_ns)
    });
    let title = markup(case.message.as_deref().unwrap_or(case.verdict.in_words()));
    format!("<td class=\"{class}\" title=\"{title}\">{}{}</td>", case.verdict, figures.unwrap_or_default())
}
