//! Flame graphs.

use inferno::flamegraph::{self, Options, TextTruncateDirection};

/// `folded` has a line such as `a;b 12` for each stack.
pub(crate) fn flames(title: &str, unit: &str, folded: &str) -> String {
    let (mut options, mut svg) = (Options::default(), Vec::new());
    (options.title, options.count_name, options.deterministic) = (title.into(), unit.into(), true);
    (options.image_width, options.text_truncate_direction) = (Some(1200), TextTruncateDirection::Right);
    // Its one error is that there are no stacks, and then it has drawn a picture that says so.
    let _ = flamegraph::from_lines(&mut options, folded.lines(), &mut svg);
    String::from_utf8_lossy(&svg).into_owned()
}
