//! Real time that several runs share, so that one job cannot hold a server's thread for hours.

use crate::model::units::{Span, nanos};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

/// Clones share one account. Running out of it is the tool's failure and never a verdict, since it depends on the host.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    total: Duration,
    spent_ns: AtomicU64,
    is_cancelled: AtomicBool,
}

/// Why a run may not go on.
#[derive(Debug, thiserror::Error)]
pub(super) enum Objection {
    #[error("the job was cancelled")]
    Cancelled,
    #[error("the job's runs passed their {0} of real time")]
    Overspent(Span),
}

#[cfg(feature = "server")]
impl Budget {
    pub(crate) fn new(total: Duration) -> Self {
        Budget(Arc::new(Account { total, spent_ns: 0.into(), is_cancelled: false.into() }))
    }

    /// Whether the runs so far have taken more than there was.
    pub(crate) fn is_overspent(&self) -> bool {
        self.check(Duration::ZERO).is_err_and(|objection| matches!(objection, Objection::Overspent(_)))
    }

    /// Ends the run that is under way, and keeps later ones from starting.
    pub(crate) fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Budget {
    /// Whether a run that has lasted for `elapsed` may go on.
    pub(super) fn check(&self, elapsed: Duration) -> Result<(), Objection> {
        if self.0.is_cancelled.load(Ordering::Relaxed) {
            return Err(Objection::Cancelled);
        }
        let spent = Duration::from_nanos(self.0.spent_ns.load(Ordering::Relaxed)) + elapsed;
        if spent > self.0.total { Err(Objection::Overspent(Span(self.0.total))) } else { Ok(()) }
    }

    pub(super) fn spend(&self, time: Duration) {
        self.0.spent_ns.fetch_add(nanos(time), Ordering::Relaxed);
    }
}
