//! The HTTP judge: Judge0's routes, our own, a web page, a durable queue and its workers.
//!
//! Routes only store jobs and read results. Workers, in this process or in others, meet them in the database.
//! Events go to [`tracing`].

mod changes;
mod http;
mod metrics;
mod options;
mod progress;
mod store;
mod worker;

pub use options::{Database, Options};

use crate::error::{Error, Result};
use crate::experiment::job::Runner;
use crate::interrupt::Interrupt;
use crate::sandbox::Sandbox;
use crate::toolchain::Toolchain;
use changes::Changes;
use metrics::Metrics;
use std::sync::Arc;
use std::time::Duration;
use store::{Outage, Store};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// For the last answers to reach their clients.
const FAREWELL: Duration = Duration::from_secs(5);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(60);

/// What the parts of one process share.
struct Hub {
    options: Options,
    store: Store,
    metrics: Metrics,
    changes: Changes,
    /// Spares this process's worker the wait for its next look at the queue.
    new_work: Notify,
    /// No more connections and no more jobs are taken.
    stopping: CancellationToken,
    /// No more results will come from this process, so nobody should wait for one.
    stopped: CancellationToken,
}

/// Serves until `stop` is raised, and then lets the running jobs end. It must not be called from async code.
pub fn run(options: Options, sandbox: Sandbox, toolchain: Toolchain, stop: &Interrupt) -> Result<()> {
    let options = options.checked()?;
    let runtime = tokio::runtime::Runtime::new().map_err(|error| Error::Host(format!("cannot start: {error}")))?;
    let result = runtime.block_on(serve(options, Runner::new(sandbox, toolchain), stop));
    // A job that outlasted the grace is left for another worker.
    runtime.shutdown_background();
    result
}

async fn serve(options: Options, runner: Runner, stop: &Interrupt) -> Result<()> {
    let mut listener = None;
    if let Some(address) = options.listen {
        let refusal = |error| Error::Input(format!("cannot listen on {address}: {error}"));
        listener = Some(TcpListener::bind(address).await.map_err(refusal)?);
    }
    let hub = Arc::new(Hub {
        store: Store::open(&options.database).await?,
        options,
        metrics: Metrics::new(),
        changes: Changes::default(),
        new_work: Notify::new(),
        stopping: CancellationToken::new(),
        stopped: CancellationToken::new(),
    });
    let url = listener.as_ref().and_then(|it| it.local_addr().ok()).map(|address| format!("http://{address}"));
    tracing::info!(url, database = %hub.options.database, jobs = hub.options.jobs, "started");
    let routes = listener.map(|listener| tokio::spawn(http::serve(hub.clone(), listener)));
    let mut worker = tokio::spawn(worker::work(hub.clone(), runner));
    tokio::spawn(expire(hub.clone()));
    while !stop.is_raised() {
        if worker.is_finished() {
            return Err(Error::Host("the worker has failed".into()));
        }
        tokio::time::sleep(STOP_CHECK_INTERVAL).await;
    }
    tracing::info!("stopping");
    hub.stopping.cancel();
    if tokio::time::timeout(hub.options.grace, &mut worker).await.is_err() {
        worker.abort();
        tracing::warn!("some jobs are left for another worker");
    }
    hub.stopped.cancel();
    let farewell = async {
        if let Some(routes) = routes {
            let _ = routes.await;
        }
        hub.store.close().await;
    };
    let _ = tokio::time::timeout(FAREWELL, farewell).await;
    Ok(())
}

async fn expire(hub: Arc<Hub>) {
    let Some(age) = hub.options.expire else { return };
    while !hub.stopping.is_cancelled() {
        match hub.store.expire(age).await {
            Ok(0) => {}
            Ok(count) => tracing::info!(count, "expired"),
            Err(Outage(cause)) => tracing::error!(cause, "cannot expire results"),
        }
        tokio::time::sleep(age.min(EXPIRY_INTERVAL)).await;
    }
}

/// For work that grows with a user's data, which would hold up every other request on an async thread.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task.
        Err(Err(_)) => std::future::pending().await,
    }
}
