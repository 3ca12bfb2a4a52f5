//! How this process's worker tells its routes that a submission has changed.

use crate::host::shared::Shared;
use std::collections::HashMap;
use tokio::sync::watch;

/// A channel for each token that somebody waits on.
#[derive(Clone, Default)]
pub(super) struct Changes(Shared<HashMap<String, watch::Sender<()>>>);

pub(super) struct Subscription {
    changes: Changes,
    token: String,
    receiver: watch::Receiver<()>,
}

impl Changes {
    pub(super) fn announce(&self, token: &str) {
        self.0.lock().get(token).inspect(|subscribers| subscribers.send_replace(()));
    }

    pub(super) fn subscribe(&self, token: &str) -> Subscription {
        let receiver = self.0.lock().entry(token.to_owned()).or_default().subscribe();
        Subscription { changes: self.clone(), token: token.to_owned(), receiver }
    }
}

impl Subscription {
    pub(super) async fn changed(&mut self) {
        self.receiver.changed().await.expect("a channel stays while it has a subscriber");
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut all = self.changes.0.lock();
        // The receiver is dropped under the lock, so that the last of several subscribers knows that it is the last.
        self.receiver = watch::channel(()).1;
        if all.get(&self.token).is_some_and(watch::Sender::is_closed) {
            all.remove(&self.token);
        }
    }
}
