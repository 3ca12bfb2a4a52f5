//! The `results.json` that Gradescope reads from an autograder.

use crate::judge::{Grade, Verdict};
use serde_json::{Value, json};

/// A submission that was not judged has no score, so Gradescope shows a failure of the autograder and not a zero.
pub fn gradescope_results(grade: &Grade) -> Value {
    let output = grade.public_rejection().into_iter().chain(grade.warnings.iter().map(String::as_str));
    let mut results = json!({
        "output": output.collect::<Vec<_>>().join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    });
    let Some((score, _)) = grade.mark() else { return results };
    let tests = grade.cases.iter().map(|case| {
        let mut output = vec![case.verdict_in_words().to_owned(), case.explanation()];
        if let Some(excerpts) = case.difference.as_ref() {
            output.push(format!("expected:\n{}printed:\n{}", excerpts.expected, excerpts.got));
        }
        output.extend(case.stderr.clone().filter(|_| case.verdict != Verdict::Accepted));
        let mut test = json!({
            "name": case.name,
            "status": if case.is_success() { "passed" } else { "failed" },
            "output": output.join("\n").trim_end(),
            "visibility": if case.hidden { "hidden" } else { "visible" },
        });
        for (key, figure) in [("score", case.score), ("max_score", case.max_score)] {
            figure.into_iter().for_each(|figure| test[key] = figure.into());
        }
        test
    });
    results["score"] = score.into();
    results["tests"] = tests.collect();
    results
}
