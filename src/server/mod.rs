//! The HTTP judge: our own routes, those of Judge0 and Jobe, a web page, a durable queue and its workers.
//!
//! Routes only store jobs and read results. Workers, in this process or in others, meet them in the database.
//! Events go to [`tracing`].

mod admission;
mod api;
mod changes;
mod follower;
mod metrics;
mod options;
mod progress;
mod service;
mod splices;
mod store;
mod worker;

pub use options::{Database, Options};

use crate::host::interrupt::Interrupt;
use crate::job::Runner;
use crate::model::error::{Error, Result};
use crate::sandbox::Sandbox;
use crate::toolchain::Toolchain;
use admission::Admissions;
use changes::Changes;
use metrics::Metrics;
use service::{Service, blocking};
use std::sync::Arc;
use std::time::Duration;
use store::{Outage, Room, Store};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// For the last answers to reach their clients.
const FAREWELL: Duration = Duration::from_secs(5);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(60);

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
    let (admissions, new_submissions) = Admissions::new();
    let service = Arc::new(Service {
        store: Store::open(&options.database).await?,
        options,
        metrics: Metrics::new(),
        admissions,
        changes: Changes::default(),
        is_worker_stalled: false.into(),
        new_work: Notify::new(),
        stopping: CancellationToken::new(),
        stopped: CancellationToken::new(),
    });
    let url = listener.as_ref().and_then(|it| it.local_addr().ok()).map(|address| format!("http://{address}"));
    tracing::info!(url, database = %service.options.database, jobs = service.options.jobs, "started");
    let routes = listener.map(|listener| tokio::spawn(api::serve(service.clone(), listener)));
    let mut worker = tokio::spawn(worker::work(service.clone(), runner, api::callback_body));
    let shared = service.clone();
    tokio::spawn(async move {
        let room = Room { in_all: shared.options.max_queue, for_a_learner: shared.options.learner_jobs };
        admission::store_in_groups(new_submissions, &shared.store, room, &shared.new_work).await;
    });
    tokio::spawn(expire(service.clone()));
    while !stop.is_raised() {
        if worker.is_finished() {
            return Err(Error::Host("the worker has failed".into()));
        }
        tokio::time::sleep(STOP_CHECK_INTERVAL).await;
    }
    tracing::info!("stopping");
    service.stopping.cancel();
    if tokio::time::timeout(service.options.grace, &mut worker).await.is_err() {
        worker.abort();
        tracing::warn!("some jobs are left for another worker");
    }
    service.stopped.cancel();
    let farewell = async {
        if let Some(routes) = routes {
            let _ = routes.await;
        }
        service.store.close().await;
    };
    let _ = tokio::time::timeout(FAREWELL, farewell).await;
    Ok(())
}

async fn expire(service: Arc<Service>) {
    let Some(age) = service.options.expire else { return };
    while !service.stopping.is_cancelled() {
        match service.store.expire(age).await {
            Ok(0) => {}
            Ok(count) => tracing::info!(count, "expired"),
            Err(Outage { cause, .. }) => tracing::error!(cause, "cannot expire results"),
        }
        tokio::time::sleep(age.min(EXPIRY_INTERVAL)).await;
    }
}
