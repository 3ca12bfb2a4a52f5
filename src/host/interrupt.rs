//! Ending long work early, as at Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A flag that asks work to stop. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks the work to stop. It keeps what it has measured so far.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Interrupt::raise`] has been called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Sleeps, and says whether the sleep was undisturbed.
    pub(crate) fn sleep_until(&self, deadline: Instant) -> bool {
        while !self.is_raised() && Instant::now() < deadline {
            std::thread::sleep(deadline.saturating_duration_since(Instant::now()).min(CHECK_INTERVAL));
        }
        !self.is_raised()
    }
}
