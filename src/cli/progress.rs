//! Progress bars, on a terminal only.

use super::output::say;
use crate::{Bytes, Home, Progress, Toolchain};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// In a log, a download gets a line each time that this much more has come.
const BYTES_PER_LINE: Bytes = Bytes::mib(16);

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ")
}

/// A bar, or a spinner if `total` is 0. It goes when it is dropped.
pub fn bar(message: &str, total: u64) -> ProgressBar {
    let template = if total == 0 { "{spinner} {msg} ({elapsed})" } else { "{msg} [{bar:30}] {pos}/{len} ({elapsed})" };
    let bar = ProgressBar::new(total).with_style(style(template)).with_message(message.to_owned());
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
    let shown = Mutex::new(SetUpDisplay::default());
    let observer = move |progress: Progress<'_>| shown.lock().unwrap_or_else(PoisonError::into_inner).show(progress);
    Ok(Toolchain::new(home)?.with_progress(observer))
}

#[derive(Default)]
struct SetUpDisplay {
    bar: Option<ProgressBar>,
}

impl SetUpDisplay {
    fn show(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Working { step, done, total } => self.bar_for(step, total).set_position(done),
            Progress::Downloading { what, received } => {
                let bar = self.bar_for(&format!("downloading {what}"), 0);
                if bar.is_hidden() && received.0 / BYTES_PER_LINE.0 > bar.position() / BYTES_PER_LINE.0 {
                    say!("{}: {received}", bar.message());
                }
                bar.set_style(style("{spinner} {msg}: {bytes}, {bytes_per_sec} ({elapsed})"));
                // A client may move the file when it has all of it.
                bar.set_position(received.0.max(bar.position()));
            }
            Progress::Idle => self.bar = None,
        }
    }

    fn bar_for(&mut self, step: &str, total: u64) -> &ProgressBar {
        let message = format!("setting up: {step}");
        self.bar.take_if(|bar| bar.message() != message);
        self.bar.get_or_insert_with(|| {
            let bar = bar(&message, total);
            if bar.is_hidden() {
                say!("{message}");
            }
            bar
        })
    }
}
