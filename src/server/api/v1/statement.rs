//! A problem's statement as HTML that is safe to put in a page: it has no script, and fetches nothing.

use crate::job::BASE64;
use crate::judge::Problem;
use crate::model::pattern::pattern;
use crate::model::text::markup;
use crate::model::units::Bytes;
use base64::Engine;
use pulldown_cmark::{Event, Options};
use pulldown_latex::config::DisplayMode;
use regex::{Captures, Regex};
use std::sync::{Arc, LazyLock};

const MAX_IMAGE: Bytes = Bytes::mib(2);
const IMAGE_KINDS: &[(&str, &str)] =
    &[("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg"), ("gif", "gif"), ("webp", "webp"), ("svg", "svg+xml")];
const MATH_TAGS: &str = "math mrow mi mn mo ms mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot \
    mstyle mtable mtr mtd merror mpadded mphantom";
const MATH_ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant stretchy largeop movablelimits accent \
    accentunder linethickness lspace rspace minsize maxsize";

/// The marks of Polygon and of MathJax. The first two kinds of formula stand on a line of their own.
static FORMULA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)[$]{6}(.+?)[$]{6}|\\\[(.+?)\\\]|[$]{3}(.+?)[$]{3}|[$]{2}(.+?)[$]{2}|\\\((.+?)\\\)"));

/// `None` for a kind of file that is not text. LaTeX is shown as it is written.
pub(super) fn html(problem: &Arc<Problem>, path: &str) -> Option<String> {
    let text = || problem.file(path)?.text().ok();
    let raw = match path.rsplit_once('.')?.1.to_lowercase().as_str() {
        "md" => from_markdown(&text()?),
        "html" => with_formulas(&text()?),
        "tex" => format!("<pre>{}</pre>", markup(&text()?)),
        _ => return None,
    };
    let problem = problem.clone();
    let folder = path.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
    let mut cleaner = ammonia::Builder::default();
    cleaner.add_tags(MATH_TAGS.split_whitespace()).add_generic_attributes(MATH_ATTRIBUTES.split_whitespace());
    cleaner
        .add_clean_content_tags(["title"])
        .add_url_schemes(["data", "file"])
        .set_tag_attribute_value("a", "target", "_blank");
    cleaner.attribute_filter(move |_, attribute, value| match attribute {
        "src" if value.starts_with("data:image/") => Some(value.into()),
        "src" => image(&problem, &folder, value).map(Into::into),
        "href" => value.starts_with("http").then(|| value.into()),
        _ => Some(value.into()),
    });
    Some(cleaner.clean(&raw).to_string())
}

/// Only a picture beside the statement is given out, or one of Hydro's further files.
fn image(problem: &Problem, folder: &str, address: &str) -> Option<String> {
    let name = percent_encoding::percent_decode_str(address.trim_start_matches("./")).decode_utf8().ok()?;
    let path = name.strip_prefix("file://").map_or(format!("{folder}{name}"), |name| format!("additional_file/{name}"));
    let extension = path.rsplit_once('.')?.1;
    let (_, kind) = IMAGE_KINDS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
    Some(format!("data:image/{kind};base64,{}", BASE64.encode(problem.file(&path)?.read(MAX_IMAGE).ok()?)))
}

fn formula(source: &str, display_mode: DisplayMode) -> String {
    let storage = pulldown_latex::Storage::new();
    let events: Result<Vec<_>, _> = pulldown_latex::Parser::new(source, &storage).collect();
    let config = pulldown_latex::RenderConfig { display_mode, ..Default::default() };
    let rendered = events.ok().and_then(|events| {
        let mut mathml = String::new();
        pulldown_latex::push_mathml(&mut mathml, events.into_iter().map(Ok::<_, std::fmt::Error>), config).ok()?;
        Some(mathml)
    });
    rendered.unwrap_or_else(|| format!("<code>{}</code>", markup(source)))
}

fn from_markdown(text: &str) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let events = pulldown_cmark::Parser::new_ext(text, options).map(|event| match event {
        Event::InlineMath(source) => Event::InlineHtml(formula(&source, DisplayMode::Inline).into()),
        Event::DisplayMath(source) => Event::InlineHtml(formula(&source, DisplayMode::Block).into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn with_formulas(html: &str) -> String {
    let rendered = |found: &Captures<'_>| {
        let (_, [source]) = found.extract();
        let is_inline = found.get(3).or(found.get(5)).is_some();
        formula(
            &html_escape::decode_html_entities(source),
            if is_inline { DisplayMode::Inline } else { DisplayMode::Block },
        )
    };
    FORMULA.replace_all(html, rendered).into_owned()
}
