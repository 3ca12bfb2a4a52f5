//! Code that a student has pasted into a platform's editor.

use crate::model::pattern::pattern;
use crate::toolchain::Language;

/// What marks a text as a program in a language. The first that matches decides.
const SIGNS: [(Language, &str); 4] = [
    (Language::Cpp, r"#\s*include\s*<(?:\w+|bits/.*)>|\bstd::"),
    (Language::C, r"#\s*include\s*[<\x22]"),
    (Language::Java, r"\b(?:public|static)\s+(?:class|void)\b"),
    (Language::Python, r"(?m)^\s*(?:def \w+\(|import \w|from \w+ import )|\b(?:print|input)\("),
];

/// The name and the text of the source on a page. `None` if it does not look like code.
pub(super) fn source(page: &str) -> Option<(String, String)> {
    // Canvas puts the names of the assignment and of the student above the text.
    let body = pattern(r"(?is)<(?:head|h1|style)\b.*?</(?:head|h1|style)>|\r").replace_all(page, "");
    let lines = pattern(r"(?i)(?:<br\s*/?>)?</(?:p|div|pre|li)>\n?|<br\s*/?>\n?").replace_all(&body, "\n");
    let text = html_escape::decode_html_entities(&pattern(r"<[^>]*>").replace_all(&lines, "")).replace('\u{a0}', " ");
    // The page's own indentation comes before the first line only.
    let text = text.trim().to_owned() + "\n";
    let (language, _) = SIGNS.into_iter().find(|(_, sign)| pattern(sign).is_match(&text))?;
    Some((format!("onlinetext.{}", language.extension()), text))
}
