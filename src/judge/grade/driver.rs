//! A driver is code that a problem builds together with a submission. It may hold answers, and messages may quote it.

use crate::judge::handin::MAX_SOURCE;
use crate::judge::problem::{LanguageRules, Problem};
use crate::judge::report::Grade;
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::unmarked_bytes;
use crate::toolchain::Language;
use bstr::ByteSlice;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

static ERROR_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^compile error: ([^:]+):([0-9]+):"));

/// What is known of a submission that was built with a driver.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(crate) struct DriverUse {
    /// Whether the message is a compile error in a line of the submitter's own.
    pub is_own_error: bool,
}

impl DriverUse {
    /// `None` if the problem has no driver for the language. `own` is what the submitter handed in.
    pub(crate) fn of(problem: &Problem, own: &Files, grade: &Grade) -> Option<Self> {
        let language = grade.language?;
        let rules = &problem.languages[&language];
        let has_driver = rules.before.is_some() || rules.after.is_some() || rules.included.iter().next().is_some();
        let message = grade.message.as_deref().unwrap_or_default();
        has_driver.then(|| DriverUse { is_own_error: lies_in_own_line(message, own, language, rules) == Some(true) })
    }
}

fn lies_in_own_line(message: &str, own: &Files, language: Language, rules: &LanguageRules) -> Option<bool> {
    let (_, [name, line]) = ERROR_PLACE.captures(message)?.extract();
    let own_lines = unmarked_bytes(own.get(name)?).lines().count();
    // In C and C++ the submission keeps its own line numbers.
    let lines_before = match rules.before.as_ref().filter(|_| language.facts().line_marks.is_none()) {
        Some(before) => unmarked_bytes(&before.read(MAX_SOURCE).ok()?).lines().count(),
        None => 0,
    };
    let own_line = line.parse::<usize>().ok()?.checked_sub(lines_before)?;
    Some(rules.included.get(name).is_none() && (1..=own_lines).contains(&own_line))
}
