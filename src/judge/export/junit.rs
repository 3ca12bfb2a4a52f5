//! JUnit XML: a suite for each submission, and a test for each case.

use crate::judge::report::{Grade, JudgeReport, Verdict};
use crate::model::text::markup;

/// A name, a verdict, a message and virtual nanoseconds.
type Test<'a> = (&'a str, Verdict, Option<&'a String>, u64);

impl JudgeReport {
    /// JUnit XML, in which times are virtual. `JE` is an error, and any other rejection a failure.
    pub fn junit(&self) -> String {
        let suites: String = self.submissions.iter().map(suite).collect();
        let name = markup(&self.problem);
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{name}\">\n{suites}</testsuites>\n")
    }
}

fn suite(grade: &Grade) -> String {
    let cases =
        grade.cases.iter().map(|it| (it.name.as_str(), it.verdict, it.message.as_ref(), it.time_ns().unwrap_or(0)));
    let mut tests: Vec<Test<'_>> = cases.collect();
    if grade.verdict != Verdict::Accepted && tests.iter().all(|test| test.1 != grade.verdict) {
        tests.push(("submission", grade.verdict, grade.message.as_ref(), 0));
    }
    let errors = tests.iter().filter(|test| test.1 == Verdict::JudgeError).count();
    let failures = tests.iter().filter(|test| test.1 != Verdict::Accepted).count() - errors;
    let id = markup(&grade.id);
    let count = tests.len();
    let mut xml =
        format!("  <testsuite name=\"{id}\" tests=\"{count}\" failures=\"{failures}\" errors=\"{errors}\">\n");
    for (name, verdict, message, time_ns) in tests {
        let message = markup(message.map_or("", String::as_str));
        let content = match verdict {
            Verdict::Accepted => String::new(),
            Verdict::JudgeError => format!("<error type=\"{verdict}\" message=\"{message}\"/>"),
            _ => format!("<failure type=\"{verdict}\" message=\"{message}\"/>"),
        };
        let name = markup(name);
        let seconds = time_ns as f64 / 1e9;
        xml +=
            &format!("    <testcase classname=\"{id}\" name=\"{name}\" time=\"{seconds:.6}\">{content}</testcase>\n");
    }
    if !grade.warnings.is_empty() {
        xml += &format!("    <system-out>{}</system-out>\n", markup(&grade.warning_lines().collect::<String>()));
    }
    xml.extend(grade.logs().map(|log| format!("    <system-err>{}</system-err>\n", markup(log))).take(1));
    xml + "  </testsuite>\n"
}
