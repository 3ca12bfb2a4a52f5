//! One page with no script and nothing to fetch.

use super::score_of;
use crate::judge::report::{Grade, JudgeReport, Verdict};
use crate::model::text::markup;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0 }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
td:not(:last-child) { white-space: nowrap }
.figure { text-align: right; font-variant-numeric: tabular-nums }
details { margin: .3rem 0; padding-left: .6rem; border-left: 4px solid #c33 }
details.success { border-color: #2a5 }
details.unjudged { border-color: #888 }
summary { cursor: pointer }
pre { overflow-x: auto; padding: .7rem; background: #8882 }
</style>
"#;

impl JudgeReport {
    /// A page with a row for each submission, and under that the cases of each.
    pub fn html(&self) -> String {
        let name = markup(&self.problem);
        let mut page = format!("{HEAD}<title>{name}: grades</title>\n<h1>{name}</h1>\n");
        page.extend(self.limit_lines().chain(self.notes.iter().cloned()).map(|line| paragraph(&line)));
        page += &self.summary_table().html();
        page += "<h2>Cases</h2>\n";
        page.extend(self.submissions.iter().map(details));
        page + "</html>\n"
    }
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", markup(text))
}

fn details(grade: &Grade) -> String {
    let class = match grade.verdict {
        Verdict::JudgeError => "unjudged",
        _ if grade.is_success() => "success",
        _ => "failure",
    };
    let score = score_of(grade.score, grade.max_score).unwrap_or_default();
    let mut html =
        format!("<details class=\"{class}\"><summary>{}: {} {score}</summary>\n", markup(&grade.id), grade.verdict);
    html.extend(grade.message.iter().chain(&grade.warnings).map(|line| paragraph(line)));
    html.extend(grade.logs().map(|log| format!("<pre>{}</pre>\n", markup(log))));
    let tables = [grade.group_table(), (!grade.cases.is_empty()).then(|| grade.case_table())];
    html.extend(tables.into_iter().flatten().map(|table| table.html()));
    html + "</details>\n"
}
