//! Stores new submissions in groups. Requests that arrive during one sync of the disk share the next.

use super::store::{NewSubmission, NoRoom, Outage, Room, Store, Stored};
use tokio::sync::{Notify, mpsc, oneshot};

const MAX_GROUP: usize = 256;

/// The tokens of a request's submissions, unless there is no room for all of them.
type Admitted = Stored<Result<Vec<String>, NoRoom>>;
type Request = (Vec<NewSubmission>, oneshot::Sender<Admitted>);

pub(super) struct Admissions(mpsc::Sender<Request>);

impl Admissions {
    /// The receiver is for [`store_in_groups`].
    pub(super) fn new() -> (Self, mpsc::Receiver<Request>) {
        let (sender, receiver) = mpsc::channel(MAX_GROUP);
        (Admissions(sender), receiver)
    }

    /// Returns once the submissions are on disk.
    pub(super) async fn admit(&self, submissions: Vec<NewSubmission>) -> Admitted {
        let (sender, receiver) = oneshot::channel();
        self.0.send((submissions, sender)).await.map_err(|_| Outage::new("submissions are no longer stored"))?;
        receiver.await?
    }
}

pub(super) async fn store_in_groups(
    mut receiver: mpsc::Receiver<Request>,
    store: &Store,
    room: Room,
    new_work: &Notify,
) {
    let mut group = Vec::new();
    while receiver.recv_many(&mut group, MAX_GROUP).await > 0 {
        let (requests, senders): (Vec<_>, Vec<_>) = group.drain(..).unzip();
        let answers = match store.accept(&requests, room).await {
            Ok(answers) => answers.into_iter().map(Ok).collect(),
            Err(outage) => vec![Err(outage); senders.len()],
        };
        new_work.notify_one();
        for (sender, answer) in senders.into_iter().zip(answers) {
            // The client may have gone.
            let _ = sender.send(answer);
        }
    }
}
