//! What a harness leaves behind when its test has ended.
//!
//! Nothing that a program prints counts. The harness takes a token from a file before the submission starts, and
//! puts it into the outcome, so a program cannot pass by writing that file itself.

use crate::model::files::Files;

pub(crate) const TOKEN_FILE: &str = ".fuelgauge-token";
const OUTCOME_FILE: &str = ".fuelgauge-outcome";
const LONGEST_FIELD: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TestStatus {
    Passed,
    /// An assertion did not hold.
    Failed,
    /// An exception came out of the test.
    Error,
    /// The tests that were found in the text are not the ones that the harness has.
    Missing,
}

pub(crate) struct TestOutcome {
    pub status: TestStatus,
    /// The innermost file and line in the tests.
    pub in_test: Option<(String, usize)>,
    /// The same in the submission.
    pub in_submission: Option<(String, usize)>,
    /// The two values that an assertion has compared.
    pub values: Option<[String; 2]>,
    /// Whether the first of those is known to be the expected one.
    pub is_expected_first: bool,
    pub message: String,
    /// What a call has returned, as JSON.
    pub returned: String,
}

impl TestOutcome {
    /// `None` if the run ended before its test did.
    pub(crate) fn read(files: &Files, token: &str) -> Option<Self> {
        let text = String::from_utf8_lossy(files.get(OUTCOME_FILE)?);
        let fields: Vec<_> = text.split('\0').collect();
        let [given_token, status, in_test, in_submission, order, left, right, message, ""] = fields[..] else {
            return None;
        };
        let status = match status {
            _ if given_token != token => return None,
            "passed" => TestStatus::Passed,
            "failed" => TestStatus::Failed,
            "missing" => TestStatus::Missing,
            _ => TestStatus::Error,
        };
        Some(TestOutcome {
            status,
            in_test: place(in_test),
            in_submission: place(in_submission),
            values: (!order.is_empty()).then(|| [left, right].map(shortened)),
            is_expected_first: order == "expected first",
            message: shortened(message),
            returned: right.to_owned(),
        })
    }
}

fn place(text: &str) -> Option<(String, usize)> {
    let (file, line) = text.trim_start_matches("./").rsplit_once(':')?;
    Some((file.to_owned(), line.parse().ok()?))
}

fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_FIELD);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}
