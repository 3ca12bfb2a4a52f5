//! Waits for a submission to change. This process's worker tells of a change at once, and the database is polled for
//! those that other workers make.

use super::changes::Subscription;
use super::service::Service;
use super::store::{Record, State, Stored, Wanted};
use std::sync::Arc;
use std::time::{Duration, Instant};

const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(500));
/// A request that has waited so long gets the submission as it stands.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub(super) struct Follower {
    service: Arc<Service>,
    token: String,
    subscription: Subscription,
    since: Instant,
}

impl Follower {
    pub(super) fn new(service: Arc<Service>, token: String) -> Self {
        let subscription = service.changes.subscribe(&token);
        Follower { service, token, subscription, since: Instant::now() }
    }

    /// Waits until another look is worth it. `false` if this process is ending.
    pub(super) async fn pause(&mut self) -> bool {
        let interval = (self.since.elapsed() / 8).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1);
        let next_look = tokio::time::timeout(interval, self.subscription.changed());
        self.service.stopped.run_until_cancelled(next_look).await.is_some()
    }

    pub(super) async fn look(&self, wanted: Wanted) -> Stored<Option<Record>> {
        self.service.store.find(&self.token, wanted).await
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
