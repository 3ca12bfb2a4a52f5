//! What the routes and the worker of one process share.

use super::admission::Admissions;
use super::changes::Changes;
use super::metrics::Metrics;
use super::options::Options;
use super::store::Store;
use std::sync::atomic::AtomicBool;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

pub(super) struct Service {
    pub options: Options,
    pub store: Store,
    pub metrics: Metrics,
    pub admissions: Admissions,
    pub changes: Changes,
    /// Whether the last attempt of this process's worker to use the database failed.
    pub is_worker_stalled: AtomicBool,
    /// Spares this process's worker the wait for its next look at the queue.
    pub new_work: Notify,
    /// No more connections and no more jobs are taken.
    pub stopping: CancellationToken,
    /// No more results will come from this process, so nobody should wait for one.
    pub stopped: CancellationToken,
}

/// For work that grows with a user's data, which would hold up every other request on an async thread.
pub(super) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task.
        Err(Err(_)) => std::future::pending().await,
    }
}

/// As [`blocking`], for work on `size` bytes. A few of them take less time than the hand-over to another thread.
pub(super) async fn blocking_if_large<T: Send + 'static>(size: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    if size <= 4096 { work() } else { blocking(work).await }
}
