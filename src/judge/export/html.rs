//! Pages with no script and nothing to fetch: one for the teacher, and one for each student.

use super::case_view::titled;
use super::{points, score_of};
use crate::judge::report::{Grade, JudgeReport, Verdict};
use crate::model::stats::Summary;
use crate::model::text::markup;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;
const STYLE: &str = include_str!("page.css");
const MOST_FAILED_SHOWN: usize = 10;

pub(super) fn page(title: &str, body: &str) -> String {
    let title = markup(title);
    format!(
        "{HEAD}<style>\n{STYLE}</style>\n<title>{title}</title>\n<main>\n<h1 id=\"top\">{title}</h1>\n{body}</main>\n</html>\n"
    )
}

pub(super) fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", markup(text))
}

impl JudgeReport {
    /// A page with the marks of the class, the cases that most failed, and then the cases of each submission.
    pub fn html(&self) -> String {
        let mut body = self.overview().map(|text| paragraph(&text)).unwrap_or_default();
        body += &self.marks();
        body.extend(self.most_failed());
        body.extend(self.limit_lines().chain(self.notes.iter().cloned()).map(|line| paragraph(&line)));
        for (number, grade) in (1..).zip(&self.submissions) {
            body +=
                &format!("<h2 id=\"s{number}\">{} <small><a href=\"#top\">top</a></small></h2>\n", markup(&grade.id));
            body += &grade.html(true);
        }
        page(&self.problem, &body)
    }

    /// A page with all that one submitter may see, and nothing of any other.
    pub(crate) fn feedback_page(&self, grade: &Grade) -> String {
        page(&format!("{}: {}", self.problem, grade.id), &grade.html(false))
    }

    fn overview(&self) -> Option<String> {
        let count = Some(self.submissions.len()).filter(|&count| count > 1)?;
        let successes = self.submissions.iter().filter(|grade| grade.is_success()).count();
        let mut text = format!("{successes} of {count} submissions have full marks.");
        if let Some(Summary { mean, stddev, min, max }) =
            Summary::of(self.submissions.iter().filter_map(|grade| grade.score))
        {
            let [mean, min, max, spread] =
                [mean, min, max, stddev.unwrap_or(0.0)].map(|it| points((it * 100.0).round() / 100.0));
            text += &format!(
                " The mean is {mean}, with a standard deviation of {spread}. The lowest mark is {min}, and the highest {max}."
            );
        }
        let unjudged = self.submissions.iter().filter(|grade| grade.verdict == Verdict::JudgeError).count();
        text.extend((unjudged > 0).then(|| format!(" {unjudged} could not be judged, and need a look.")));
        Some(text)
    }

    fn marks(&self) -> String {
        let mut html =
            String::from("<table>\n<tr><th>Submission</th><th class=\"figure\">Mark</th><th>Result</th></tr>\n");
        for (number, grade) in (1..).zip(&self.submissions) {
            let is_late = grade.student.as_ref().is_some_and(|student| student.late == Some(true));
            let name = format!(
                "<a href=\"#s{number}\">{}</a>{}",
                markup(&grade.id),
                if is_late { " <small>late</small>" } else { "" }
            );
            let bar = grade
                .score
                .zip(grade.max_score)
                .map(|(score, most)| format!(" <meter value=\"{score}\" max=\"{most}\" aria-hidden=\"true\"></meter>"));
            let mark = score_of(grade.score, grade.max_score).unwrap_or_default() + &bar.unwrap_or_default();
            html += &format!(
                "<tr><td>{name}</td><td class=\"figure\">{mark}</td><td>{}</td></tr>\n",
                grade.verdict_in_words()
            );
        }
        html + "</table>\n"
    }

    fn most_failed(&self) -> Option<String> {
        let mut counts = BTreeMap::<&str, (usize, usize)>::new();
        for case in self.submissions.iter().flat_map(|grade| &grade.cases) {
            let (failures, runs) = counts.entry(&case.name).or_default();
            *failures += usize::from(!case.is_success());
            *runs += 1;
        }
        let mut failed: Vec<_> = counts.into_iter().filter(|(_, (failures, _))| *failures > 0).collect();
        failed.sort_by_key(|(_, (failures, _))| Reverse(*failures));
        let row = |(name, (failures, runs)): &(&str, _)| {
            format!("<tr><td>{}</td><td class=\"figure\">{failures} of {runs}</td></tr>\n", markup(name))
        };
        let rows: String = failed.iter().take(MOST_FAILED_SHOWN).map(row).collect();
        let header = "<tr><th>Case</th><th class=\"figure\">Failed by</th></tr>";
        (self.submissions.len() > 1 && !rows.is_empty())
            .then(|| format!("<h2>Cases that most failed</h2>\n<table>\n{header}\n{rows}</table>\n"))
    }
}

impl Grade {
    pub(crate) fn verdict_in_words(&self) -> &'static str {
        let has_some_points = self.score.is_some_and(|score| score > 0.0);
        if !self.is_success() && (has_some_points || self.is_partly_accepted()) {
            "Partly right"
        } else {
            self.verdict.in_words()
        }
    }

    /// What a submitter may read of a submission that has no cases.
    pub(crate) fn public_rejection(&self) -> Option<&str> {
        let of_compiler = self.team_message.as_deref().or(self.compile_output.as_deref()).or(self.message.as_deref());
        match self.verdict {
            Verdict::CompileError => of_compiler,
            Verdict::JudgeError => Some("This submission could not be judged. Your teacher can see why."),
            _ => None,
        }
    }

    /// Each case with the title that a submitter may see. A hidden case's own name may give it away.
    pub(crate) fn public_titles(&self) -> impl Iterator<Item = String> {
        self.cases.iter().scan(0, |hidden, case| {
            *hidden += usize::from(case.hidden);
            Some(if case.hidden { format!("hidden case {hidden}") } else { case.name.clone() })
        })
    }

    fn html(&self, is_for_teacher: bool) -> String {
        let score = score_of(self.score, self.max_score).map(|score| format!(": {score}")).unwrap_or_default();
        let mut html = format!("<p><b>{}{score}</b></p>\n", self.verdict_in_words());
        if is_for_teacher {
            html.extend(
                self.message
                    .iter()
                    .filter(|_| self.cases.is_empty() || self.verdict == Verdict::JudgeError)
                    .map(|text| paragraph(text)),
            );
            html.extend(self.compile_output.as_ref().map(|log| titled("The compiler said", &markup(log))));
        } else {
            html.extend(self.public_rejection().map(|text| format!("<pre>{}</pre>\n", markup(text))));
        }
        html.extend(self.warnings.iter().map(|warning| paragraph(warning)));
        html.extend(self.group_table().map(|table| table.html()));
        for (case, title) in self.cases.iter().zip(self.public_titles()) {
            html += &match is_for_teacher {
                true => case.html(&format!("{}{}", case.name, if case.hidden { " (hidden)" } else { "" }), true),
                false => case.html(&title, !case.hidden && case.verdict != Verdict::JudgeError),
            };
        }
        html
    }
}
