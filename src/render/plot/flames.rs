//! Flame graphs.

use inferno::flamegraph::{self, Options, TextTruncateDirection};

/// `folded` has a line such as `a;b 12` for each stack.
pub(crate) fn flames(title: &str, unit: &str, folded: &str) -> String {
    let mut options = Options::default();
    let mut svg = Vec::new();
    options.title = title.into();
    options.count_name = unit.into();
    options.deterministic = true;
    options.image_width = Some(1200);
    options.text_truncate_direction = TextTruncateDirection::Right;
    // Its one error is that there are no stacks, and then it has drawn a picture that says so.
    let _ = flamegraph::from_lines(&mut options, folded.lines(), &mut svg);
    String::from_utf8_lossy(&svg).into_owned()
}
