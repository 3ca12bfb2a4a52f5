//! Telling a program's prompts from its answer, by when it printed them.
//!
//! All that comes before the first read is a prompt, and so is an unfinished line before any read. But a whole line
//! between two reads may be a prompt or an answer. So an output has a few readings, each of which follows one rule
//! throughout, and it is right if one of them is.

use crate::judge::report::{Speaker, Turn};
use crate::sandbox::InputRequest;
use bstr::ByteSlice;
use std::collections::HashSet;

/// Of a longer dialogue, the report has the start.
const KEPT_BYTES: usize = 4096;

/// What is a prompt in the text before a read that is not the first.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    UnfinishedLine,
    /// The same, or else the last whole line.
    LastLine,
    /// The answer comes after the last read.
    Everything,
    /// The answer was written with the prompts in it. Not even the text before the first read is one.
    Nothing,
}

pub(in crate::judge) struct Reading<'a> {
    turns: Vec<(Speaker, &'a [u8])>,
    pub answer: Vec<u8>,
}

/// The strictest comes first. With `may_keep_prompts`, the last is the whole output.
pub(in crate::judge) fn readings<'a>(
    output: &'a [u8],
    input: &'a [u8],
    requests: &[InputRequest],
    may_keep_prompts: bool,
) -> Vec<Reading<'a>> {
    // A read at the end of the input may follow a prompt, or an answer that lacks its newline.
    let answered = &requests[..requests.iter().take_while(|request| !request.taken.is_empty()).count()];
    let rules = [Rule::UnfinishedLine, Rule::LastLine, Rule::Everything]
        .into_iter()
        .chain(may_keep_prompts.then_some(Rule::Nothing));
    let all = rules.flat_map(|rule| [answered, requests].map(|requests| reading(output, input, requests, rule)));
    let mut seen = HashSet::new();
    all.filter(|reading| seen.insert(reading.answer.clone())).collect()
}

fn reading<'a>(output: &'a [u8], input: &'a [u8], requests: &[InputRequest], rule: Rule) -> Reading<'a> {
    let first_text = &output[..requests.first().map_or(0, |request| request.printed)];
    let menu: HashSet<_> = first_text.lines().map(<[u8]>::trim_ascii).chain([&b""[..]]).collect();
    let mut turns = Vec::new();
    let mut start = 0;
    for (index, request) in requests.iter().enumerate() {
        let text = &output[start..request.printed];
        let prompt_start = match rule {
            Rule::Nothing => text.len(),
            _ if index == 0 => 0,
            Rule::Everything if !request.taken.is_empty() => 0,
            _ => prompt_start(text, rule == Rule::LastLine, &menu),
        };
        let (said, prompt) = text.split_at(prompt_start);
        turns.extend([
            (Speaker::Output, said),
            (Speaker::Prompt, prompt),
            (Speaker::Input, &input[request.taken.clone()]),
        ]);
        start = request.printed;
    }
    turns.push((Speaker::Output, &output[start..]));
    turns.retain(|(_, text)| !text.is_empty());
    let answer =
        turns.iter().filter(|(speaker, _)| *speaker == Speaker::Output).flat_map(|(_, text)| *text).copied().collect();
    Reading { turns, answer }
}

/// Lines that were printed before the first read too are a menu, and belong to the prompt that follows them.
fn prompt_start(text: &[u8], takes_whole_line: bool, menu: &HashSet<&[u8]>) -> usize {
    let line_start = |end: usize| text[..end].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    let mut start = line_start(if takes_whole_line { text.trim_ascii_end().len() } else { text.len() });
    while start > 0 && menu.contains(text[line_start(start - 1)..start].trim_ascii()) {
        start = line_start(start - 1);
    }
    start
}

impl Reading<'_> {
    /// What a terminal would have shown.
    pub(in crate::judge) fn dialogue(&self) -> Vec<Turn> {
        let mut room = KEPT_BYTES;
        let shown = self.turns.iter().map_while(|&(speaker, text)| {
            let kept = &text[..text.len().min(room)];
            room -= kept.len();
            (!kept.is_empty()).then(|| Turn { speaker, text: kept.to_str_lossy().into_owned() })
        });
        shown.collect()
    }

    /// How unlike the answer it is in length. Where no reading is right, the nearest one is shown.
    pub(in crate::judge) fn distance_from(&self, answer: &[u8]) -> usize {
        let words = |text: &[u8]| text.fields_with(char::is_whitespace).count();
        words(&self.answer).abs_diff(words(answer))
    }
}
