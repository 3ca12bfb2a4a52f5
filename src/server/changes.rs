//! Waiting for a submission to change. Word comes at once from this process's worker; other workers are polled for.

use super::Hub;
use super::store::{Record, State, Stored, Wanted};
use crate::shared::Shared;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::watch;

const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(500));
/// A request that has waited so long gets the submission as it stands.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Changes(Shared<HashMap<String, watch::Sender<()>>>);

impl Changes {
    pub(super) fn announce(&self, token: &str) {
        self.0.lock().get(token).inspect(|followers| followers.send_replace(()));
    }
}

pub(super) struct Follower {
    hub: Arc<Hub>,
    token: String,
    word: watch::Receiver<()>,
    since: Instant,
}

impl Follower {
    pub(super) fn new(hub: Arc<Hub>, token: String) -> Self {
        let word = hub.changes.0.lock().entry(token.clone()).or_default().subscribe();
        Follower { hub, token, word, since: Instant::now() }
    }

    /// Waits until another look is worth it. `false` if this process is ending.
    pub(super) async fn pause(&mut self) -> bool {
        let interval = (self.since.elapsed() / 8).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1);
        let next_look = tokio::time::timeout(interval, self.word.changed());
        self.hub.stopped.run_until_cancelled(next_look).await.is_some()
    }

    pub(super) async fn look(&self, wanted: Wanted) -> Stored<Option<Record>> {
        self.hub.store.find(&self.token, wanted).await
    }

    /// Outlasts an outage of the database, since the submission does.
    pub(super) async fn until_done(mut self, wanted: Wanted) -> Stored<Option<Record>> {
        loop {
            let may_go_on = self.pause().await && self.since.elapsed() < LONGEST_WAIT;
            match self.look(wanted).await {
                Ok(Some(Record { state: State::Queued | State::Running, .. })) | Err(_) if may_go_on => {}
                found => return found,
            }
        }
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let mut all = self.hub.changes.0.lock();
        // Dropped under the lock, so that the last of several followers knows that it is the last.
        self.word = watch::channel(()).1;
        if all.get(&self.token).is_some_and(watch::Sender::is_closed) {
            all.remove(&self.token);
        }
    }
}
