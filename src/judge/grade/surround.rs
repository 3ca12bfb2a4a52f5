//! Code that a problem puts before and after the submission's own.

use crate::judge::handin::MAX_SOURCE;
use crate::judge::package::Blob;
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::pattern::{byte_pattern, pattern};
use crate::model::text::unmarked_bytes;
use crate::toolchain::{Language, is_code, is_header};
use bstr::ByteSlice;
use regex::Captures;

#[derive(Default)]
pub(super) struct Surroundings {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// How the lines of a file have moved, in a language that cannot be told to keep their numbers.
pub(super) struct LineShift {
    /// The names that messages may have for the file.
    names: [String; 2],
    lines_before: usize,
    own_lines: usize,
}

impl Surroundings {
    /// The inner error says that the code is in another language.
    pub(super) fn read(code: [&Option<(String, Blob)>; 2], language: Language) -> Result<Result<Self, String>> {
        let mut parts = [Vec::new(), Vec::new()];
        for (part, (name, blob)) in parts.iter_mut().zip(code).filter_map(|(part, code)| Some((part, code.as_ref()?))) {
            *part = unmarked_bytes(&blob.read(MAX_SOURCE)?);
            let own = Language::of_file(name, part).or(is_header(name).then_some(Language::C));
            let is_alike = |own: &Language| {
                *own == language
                    || language.absorbs(*own)
                    || own.absorbs(language)
                    || (*own, language) == (Language::JavaScript, Language::TypeScript)
            };
            if let Some(own) = own.filter(|own| !is_alike(own)) {
                return Ok(Err(format!("the problem adds code in {own}, and so does not allow {language}")));
            }
        }
        let [before, after] = parts;
        Ok(Ok(Surroundings { before, after }))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Of several sources, the one that defines the most functions which this code names.
    pub(super) fn file_meant<'a>(&self, own: &'a Files, language: Language) -> Option<&'a str> {
        let code = [&self.before[..], &self.after].concat();
        let words: Vec<_> = byte_pattern(r"\w+").find_iter(&code).map(|word| word.as_bytes()).collect();
        let named = |text: &[u8]| {
            language
                .definitions(text)
                .iter()
                .filter(|it| it.name != "main" && words.contains(&it.name.as_bytes()))
                .count()
        };
        let sources = own.iter().filter(|(name, _)| is_code(name) && !is_header(name));
        let mut counts: Vec<_> = sources.map(|(name, text)| (named(text), name)).collect();
        counts.sort_unstable();
        match counts[..] {
            [.., (fewer, _), (most, name)] if most > fewer => Some(name),
            _ => None,
        }
    }

    /// The text of `file` with this code around it.
    pub(super) fn around(&self, file: &str, source: &[u8], language: Language) -> (Vec<u8>, Option<LineShift>) {
        let mut source = unmarked_bytes(source);
        if let Some([first, second]) = language.facts().line_marks {
            return ([&self.before, first.as_bytes(), &source, second.as_bytes(), &self.after].concat(), None);
        }
        let mut before = self.before.clone();
        if !before.is_empty() && !before.ends_with(b"\n") {
            before.push(b'\n');
        }
        if let Some(leading) = language.facts().leading_statements.map(byte_pattern).filter(|_| !before.is_empty()) {
            let mut moved = Vec::new();
            for part in [&mut before, &mut source] {
                let leave_lines = |found: &regex::bytes::Captures<'_>| {
                    moved.extend([&found[0], b"\n"].concat());
                    b"\n".repeat(found[0].find_iter("\n").count())
                };
                *part = leading.replace_all(part, leave_lines).into_owned();
            }
            before = [moved, before].concat();
        }
        let names = [file.to_owned(), format!("main.{}", language.extension())];
        let shift = LineShift { names, lines_before: before.lines().count(), own_lines: source.lines().count() };
        ([&before[..], &source, b"\n", &self.after].concat(), Some(shift))
    }
}

impl LineShift {
    /// Gives each place in a message the line that the student sees, or says that it lies in the problem's code.
    pub(super) fn correct(&self, message: &mut String) {
        let names = self.names.each_ref().map(|name| regex::escape(name)).join("|");
        let corrected =
            pattern(&format!(r#"(?<start>^|[^\w/.-]|\./)(?<file>{names})(?<joint>:|", line )(?<line>[0-9]{{1,9}})"#))
                .replace_all(message, |place: &Captures<'_>| {
                    let line: usize = place["line"].parse().unwrap_or_default();
                    let (file, line) = match line.saturating_sub(self.lines_before) {
                        0 => ("(before the submission)", line),
                        own if own <= self.own_lines => (&place["file"], own),
                        later => ("(after the submission)", (later - self.own_lines - 1).max(1)),
                    };
                    format!("{}{file}{}{line}", &place["start"], &place["joint"])
                })
                .into_owned();
        *message = corrected;
    }
}
