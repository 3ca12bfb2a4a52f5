//! Progress bars, on a terminal only.

use super::output::say;
use crate::{Home, Progress, Toolchain};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// A bar, or a spinner if `total` is 0. It goes when it is dropped.
pub fn bar(message: &str, total: u64) -> ProgressBar {
    let template = if total == 0 { "{spinner} {msg} ({elapsed})" } else { "{msg} [{bar:30}] {pos}/{len} ({elapsed})" };
    let style = ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    let bar = ProgressBar::new(total).with_style(style).with_message(message.to_owned());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// A toolchain that shows its installation: as a bar on a terminal, and as a line for each step in a log.
pub fn toolchain(home: &Home) -> Result<Toolchain> {
    if !Toolchain::confines_compilers() {
        say!("warning: this system cannot confine the compiler, so a source can include any file that you can read");
    }
    let shown = Mutex::new(None::<ProgressBar>);
    Ok(Toolchain::new(home)?.with_progress(move |progress| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let Progress::Working { step, done, total, .. } = progress else { return *shown = None };
        let message = format!("setting up: {step}");
        shown.take_if(|bar| bar.message() != message);
        let bar = shown.get_or_insert_with(|| {
            let bar = bar(&message, total);
            if bar.is_hidden() {
                say!("{message}");
            }
            bar
        });
        bar.set_position(done);
    }))
}
