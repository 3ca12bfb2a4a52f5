//! What `verify`, `generate` and `stress` show in a terminal.

use super::span;
use crate::judge::authoring::generate::GenerateReport;
use crate::judge::authoring::stress::StressReport;
use crate::judge::authoring::verify::{Margin, Verification, Verified};
use crate::judge::report::Verdict;
use crate::model::text::{decode, printable};
use crate::model::units::Bytes;
use crate::render::table::{Cell, Table};

/// An input that is larger is only saved.
const MOST_BYTES_SHOWN: usize = 400;

fn labelled<'a>(label: &'a str, lines: &'a [String]) -> impl Iterator<Item = String> {
    lines.iter().map(move |line| format!("{label}: {}\n", printable(line)))
}

impl Verified {
    /// Whether it is as labelled, and if not, why.
    pub(super) fn outcome(&self) -> String {
        match (self.agrees, &self.disagreement) {
            (Some(true), _) => "yes".to_owned(),
            (_, Some(disagreement)) => format!("NO: {}", disagreement.lines().next().unwrap_or_default()),
            _ => format!("not judged: {}", self.grade.message.as_deref().unwrap_or_default()),
        }
    }
}

impl Verification {
    /// For a terminal: one row for each submission, then the limits and their margins.
    pub fn text(&self) -> String {
        if let Some(error) = &self.error {
            return format!("error: {}\n", printable(error));
        }
        let mut table = Table::new(["submission", "verdict", "score", "time", "memory", "as labelled"]);
        for submission in &self.submissions {
            table.push(submission.grade.row().into_iter().take(5).chain([Cell::text(submission.outcome())]));
        }
        let mut text = format!("{}\n{}", printable(&self.problem), table.text());
        text.extend(self.submissions.iter().flat_map(|submission| submission.grade.warning_lines()));
        text.extend(self.margins.iter().map(Margin::text));
        text.extend((self.validated_inputs > 0).then(|| format!("{} inputs were validated\n", self.validated_inputs)));
        text.extend(labelled("note", &self.notes).chain(labelled("FAULT", &self.faults)));
        text
    }
}

impl Margin {
    pub(super) fn text(&self) -> String {
        let names: Vec<_> = self.languages.iter().map(|language| language.name()).collect();
        let at_least = if self.too_slow_was_stopped { "more than " } else { "" };
        let ratio =
            self.slowest_accepted_ns.zip(self.fastest_too_slow_ns).map(|(fast, slow)| slow as f64 / fast.max(1) as f64);
        let parts = [
            self.slowest_accepted_ns.map(|time| format!("slowest accepted {}", span(time))),
            self.fastest_too_slow_ns.map(|time| format!("fastest too slow {at_least}{}", span(time))),
            ratio.map(|ratio| format!("margin {at_least}{ratio:.1}x")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        let margin = if parts.is_empty() { String::new() } else { format!("  {}\n", parts.join(", ")) };
        format!("time limit for {}: {}\n{margin}", names.join(", "), self.time_limit)
    }
}

impl GenerateReport {
    /// For a terminal.
    pub fn text(&self) -> String {
        let mut text: String = labelled("note", &self.notes).chain(labelled("FAULT", &self.faults)).collect();
        let [written, removed] = [&self.written, &self.removed].map(Vec::len);
        text += &format!(
            "{}: {written} files written, {removed} removed, {} unchanged\n",
            printable(&self.problem),
            self.unchanged
        );
        text
    }
}

impl StressReport {
    /// For a terminal.
    pub fn text(&self) -> String {
        let notes: String = labelled("note", &self.notes).collect();
        let Some(found) = &self.found else { return format!("{notes}nothing was found in {} trials\n", self.trials) };
        let mut text = match found.verdict {
            Verdict::Accepted => {
                let share = 100.0 * found.fuel.0 as f64 / self.time_limit.fuel.0 as f64;
                format!(
                    "the costliest of {} inputs takes {} ({} fuel), {share:.1}% of the limit\n",
                    self.trials,
                    span(found.time_ns),
                    found.fuel
                )
            }
            verdict => format!(
                "{verdict} after {} trials: {}\n",
                self.trials,
                printable(found.message.as_deref().unwrap_or_default())
            ),
        };
        text += &format!(
            "the input has {}, and comes from the {} of seed {}\n",
            Bytes(found.input.len() as u64),
            found.generated_bytes,
            found.seed
        );
        if found.input.len() <= MOST_BYTES_SHOWN {
            text.extend(decode(&found.input).lines().map(|line| format!("    {}\n", printable(line))));
        }
        text.extend(found.saved_as.iter().map(|stem| format!("saved as {}.in and .ans\n", stem.display())));
        text + &notes
    }
}
