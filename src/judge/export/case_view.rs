//! One case in full: its message, its dialogue or difference, its memory faults and its log.

use super::{score_of, span};
use crate::judge::report::{CaseResult, Excerpts, Speaker, Verdict};
use crate::model::text::markup;
use similar::{ChangeTag, TextDiff};

impl CaseResult {
    /// Whether the first line of its message leaves something out.
    pub(super) fn has_more_to_say(&self) -> bool {
        self.explanation().trim_end().contains('\n')
    }

    /// As plain text, without the log.
    pub(crate) fn explanation(&self) -> String {
        let mut parts = Vec::from_iter(self.message.clone());
        parts.extend(self.further_faults().map(str::to_owned));
        parts
            .extend((!self.dialogue.is_empty()).then(|| self.dialogue.iter().map(|turn| turn.text.as_str()).collect()));
        parts.join("\n")
    }

    fn further_faults(&self) -> impl Iterator<Item = &str> {
        let faults = self.run.memory_faults.iter().map(|fault| fault.message.as_str());
        faults.filter(|fault| !self.message.as_ref().is_some_and(|message| message.contains(fault)))
    }

    /// Whether it has earned all that it can.
    pub(crate) fn is_success(&self) -> bool {
        self.verdict == Verdict::Accepted && !self.score.zip(self.max_score).is_some_and(|(score, most)| score < most)
    }

    pub(crate) fn verdict_in_words(&self) -> &'static str {
        match self.verdict {
            Verdict::Accepted if self.is_success() => "Passed",
            Verdict::Accepted => "Partly passed",
            verdict => verdict.in_words(),
        }
    }

    /// With `is_open` false, it has only its verdict and its score under `title`.
    pub(super) fn html(&self, title: &str, is_open: bool) -> String {
        let class = if self.is_success() {
            "good"
        } else if self.verdict == Verdict::Accepted {
            "partial"
        } else {
            "bad"
        };
        let score = score_of(self.score, self.max_score).unwrap_or_default();
        let figures = self.time_ns().zip(self.run.memory_bytes).filter(|_| is_open);
        let figures =
            figures.map(|(time, memory)| format!(" <small>{}, {memory}</small>", span(time))).unwrap_or_default();
        let heading = format!("{} <b>{}</b> {score}{figures}", markup(title), self.verdict_in_words());
        match Some(self.details()).filter(|details| is_open && !details.is_empty()) {
            Some(details) => format!(
                "<details class=\"case {class}\"{}><summary>{heading}</summary>\n{details}</details>\n",
                if self.is_success() { "" } else { " open" }
            ),
            None => format!("<div class=\"case {class}\">{heading}</div>\n"),
        }
    }

    fn details(&self) -> String {
        let texts = self.message.iter().chain(&self.team_message).map(String::as_str).chain(self.further_faults());
        let mut html: String = texts.map(|text| format!("<pre>{}</pre>\n", markup(text))).collect();
        if !self.dialogue.is_empty() {
            let turns = self.dialogue.iter().map(|turn| {
                let tag = match turn.speaker {
                    Speaker::Prompt => "i",
                    Speaker::Input => "kbd",
                    Speaker::Output => "samp",
                };
                format!("<{tag}>{}</{tag}>", markup(&turn.text))
            });
            html +=
                &titled("The dialogue, with <i>prompts</i> and <kbd>input</kbd> marked", &turns.collect::<String>());
        }
        html.extend(self.difference.as_ref().map(|excerpts| difference(excerpts, self.dialogue.is_empty())));
        html.extend(self.stderr.as_ref().map(|log| titled("Error output", &markup(log))));
        html
    }
}

/// Both are HTML. A newline right after `<pre>` would be dropped, so one is put there.
pub(super) fn titled(title: &str, content: &str) -> String {
    format!("<p class=\"label\">{title}</p><pre>\n{content}</pre>\n")
}

fn difference(excerpts: &Excerpts, shows_input: bool) -> String {
    let mut lines = String::new();
    for change in TextDiff::from_lines(&excerpts.expected, &excerpts.got).iter_all_changes() {
        let (tag, sign) = match change.tag() {
            ChangeTag::Equal => ("span", ' '),
            ChangeTag::Delete => ("del", '-'),
            ChangeTag::Insert => ("ins", '+'),
        };
        lines += &format!("<{tag}>{sign} {}</{tag}>", markup(change.value()));
    }
    let input = (shows_input && !excerpts.input.is_empty()).then(|| titled("Input", &markup(&excerpts.input)));
    input.unwrap_or_default()
        + &titled(&format!("<del>- expected</del> and <ins>+ printed</ins>, from line {}", excerpts.line), &lines)
}
