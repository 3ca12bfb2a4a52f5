//! A driver is code that a problem builds together with a submission. It may hold answers, and messages may quote it.

use crate::judge::problem::Problem;
use crate::judge::report::Grade;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::unmarked_bytes;
use crate::toolchain::{Language, is_header};
use bstr::ByteSlice;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub(crate) const DRIVER_ERROR: &str = "compile error: the problem's own code does not compile together with this \
    submission; check the names and types of what it must define";

static ERROR_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^compile error: ([^:]+):([0-9]+):"));

/// What is known of a submission that was built with a driver.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(crate) struct DriverUse {
    /// Whether the message is a compile error in a line of the submitter's own.
    pub is_own_error: bool,
    /// Whether unit tests are all that was added. Hidden ones are not built with those that are samples.
    #[serde(default)]
    pub has_only_tests: bool,
}

impl DriverUse {
    /// `None` if the problem has no driver for the language. `own` is what the submitter handed in.
    pub(crate) fn of(problem: &Problem, own: &Files, grade: &Grade) -> Option<Self> {
        let language = grade.language?;
        let rules = &problem.languages[&language];
        let has_only_tests = rules.before.is_none() && rules.after.is_none() && rules.included.is_empty();
        let has_driver = !has_only_tests || problem.suite.is_some();
        let message = grade.message.as_deref().unwrap_or_default();
        has_driver
            .then(|| DriverUse { is_own_error: lies_in_own_file(message, own, problem, language), has_only_tests })
    }
}

/// Whether a compile error is in one of the submitter's files. Code around such a file has another name in messages.
pub(super) fn lies_in_own_file(message: &str, own: &Files, problem: &Problem, language: Language) -> bool {
    ERROR_PLACE.captures(message).is_some_and(|place| {
        let (_, [name, line]) = place.extract();
        let own_lines = own.get(name).map_or(0, |text| unmarked_bytes(text).lines().count());
        let is_of_tests =
            problem.suite.as_ref().is_some_and(|suite| suite.files.get(name).is_some() && !is_header(name));
        let is_replaced = is_of_tests || problem.languages[&language].included.get(name).is_some();
        !is_replaced && line.parse().is_ok_and(|line: usize| (1..=own_lines).contains(&line))
    })
}
