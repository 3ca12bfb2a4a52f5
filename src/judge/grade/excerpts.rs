//! What a report keeps of a wrong output, for a view of the difference.

use crate::judge::report::Excerpts;
use crate::sandbox::Input;
use bstr::ByteSlice;

const LINES_BEFORE: usize = 3;
const MOST_LINES: usize = 20;
const LONGEST_LINE: usize = 200;

pub(super) fn excerpts(input: &Input, output: &[u8], answer: &[u8]) -> Excerpts {
    let same =
        output.lines().zip(answer.lines()).take_while(|(got, wanted)| got.trim_ascii_end() == wanted.trim_ascii_end());
    let skipped = same.count().saturating_sub(LINES_BEFORE);
    Excerpts {
        line: skipped + 1,
        input: excerpt(input.start(MOST_LINES * LONGEST_LINE), 0),
        expected: excerpt(answer, skipped),
        got: excerpt(output, skipped),
    }
}

fn excerpt(text: &[u8], skipped: usize) -> String {
    let shown = |line: &[u8]| {
        let kept = &line[..line.len().min(LONGEST_LINE)];
        format!("{}{}\n", kept.to_str_lossy(), if kept.len() < line.len() { "..." } else { "" })
    };
    text.lines().skip(skipped).take(MOST_LINES).map(shown).collect()
}
