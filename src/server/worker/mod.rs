//! Takes jobs from the queue, and hands their results in.
//!
//! One loop does all of a worker's writing, so results that are ready together share a transaction with the claim
//! of the next jobs. Unless jobs are brief it claims no more than it can start, which leaves the rest to other workers.

mod callback;
mod job;

pub(super) use callback::{CALLBACK_PATIENCE, CALLBACK_TRIES};

use super::progress::CaseLine;
use super::store::{Assignment, Claim, Handover, Outage, Stored, WorkerName};
use super::{Hub, blocking};
use crate::experiment::job::Runner;
use crate::shared::Shared;
use job::{Order, Workshop};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;
use tokio::task::{Id, JoinError, JoinSet};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// Between looks at the queue, and between writes of progress.
const TICK: Duration = Duration::from_millis(100);
/// With so many under way, no more jobs are claimed.
const MOST_CALLBACKS: usize = 64;
/// Such a job takes no longer than a turn at the database, so a slot that waited for one would mostly idle.
const BRIEF: Duration = Duration::from_millis(20);
const MOST_CLAIMED_AHEAD: usize = 16;

struct Running {
    claim: Claim,
    cases: Shared<Vec<CaseLine>>,
    cases_stored: usize,
    is_alone: bool,
}

struct Worker {
    hub: Arc<Hub>,
    workshop: Arc<Workshop>,
    name: Option<WorkerName>,
    last_beat: Instant,
    slots: Arc<Semaphore>,
    /// How many jobs in a row have been brief. So many are claimed ahead.
    brief_jobs: usize,
    jobs: JoinSet<(Handover, Duration)>,
    running: HashMap<Id, Running>,
    /// A job that was taken over may be what killed its worker. It runs alone, so that no other is blamed with it.
    suspects: VecDeque<Order>,
    callbacks: JoinSet<Claim>,
    unstored: Vec<Handover>,
}

/// Returns once the process is stopping and all that was claimed is handed in.
pub(super) async fn work(hub: Arc<Hub>, runner: Runner) {
    if hub.options.jobs == 0 {
        return hub.stopping.cancelled().await;
    }
    let mut worker = Worker {
        workshop: Arc::new(Workshop::new(hub.clone(), runner)),
        hub: hub.clone(),
        name: None,
        last_beat: Instant::now(),
        slots: Arc::new(Semaphore::new(hub.options.jobs)),
        brief_jobs: 0,
        jobs: JoinSet::new(),
        running: HashMap::new(),
        suspects: VecDeque::new(),
        callbacks: JoinSet::new(),
        unstored: Vec::new(),
    };
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while !(hub.stopping.is_cancelled() && worker.is_idle()) {
        tokio::select! {
            Some(ended) = worker.jobs.join_next_with_id() => worker.note_end(ended),
            Some(Ok(claim)) = worker.callbacks.join_next() => worker.unstored.push(Handover::Called(claim)),
            () = hub.new_work.notified() => {}
            _ = ticks.tick() => {
                // After a lull the next jobs may be of any kind.
                worker.brief_jobs /= 2;
                worker.note_progress();
            }
        }
        while let Some(ended) = worker.jobs.try_join_next_with_id() {
            worker.note_end(ended);
        }
        if let Err(Outage(cause)) = worker.visit_store().await {
            tracing::error!(cause, "the database failed");
            // A claim may have been committed unheard. Once the old name falls silent, that job is taken over.
            worker.name = None;
            tokio::time::sleep(HEARTBEAT).await;
        }
    }
}

impl Worker {
    fn is_idle(&self) -> bool {
        self.running.is_empty() && self.suspects.is_empty() && self.callbacks.is_empty() && self.unstored.is_empty()
    }

    fn room(&self) -> usize {
        let has_suspect = !self.suspects.is_empty() || self.running.values().any(|job| job.is_alone);
        if has_suspect || self.hub.stopping.is_cancelled() || self.callbacks.len() >= MOST_CALLBACKS {
            return 0;
        }
        (self.hub.options.jobs + self.brief_jobs).saturating_sub(self.running.len())
    }

    fn note_end(&mut self, ended: Result<(Id, (Handover, Duration)), JoinError>) {
        let id = ended.as_ref().map_or_else(JoinError::id, |(id, _)| *id);
        let Some(Running { claim, .. }) = self.running.remove(&id) else { return };
        let (result, time) = ended.map_or_else(|panic| (job::failure(claim, &panic), BRIEF), |(_, ended)| ended);
        self.brief_jobs = if time < BRIEF { MOST_CLAIMED_AHEAD.min(self.brief_jobs + 1) } else { 0 };
        self.unstored.push(result);
    }

    fn note_progress(&mut self) {
        for job in self.running.values_mut() {
            let cases = job.cases.lock();
            if std::mem::replace(&mut job.cases_stored, cases.len()) < cases.len() {
                let cases = serde_json::to_string(&*cases).expect("cases are plain data");
                self.unstored.push(Handover::Progress(job.claim.clone(), cases));
            }
        }
    }

    async fn visit_store(&mut self) -> Stored<()> {
        let (hub, room) = (self.hub.clone(), self.room());
        let name = match &mut self.name {
            Some(name) => name,
            none => none.insert(hub.store.register(hub.options.jobs, hub.options.takeover).await?),
        };
        if self.last_beat.elapsed() >= HEARTBEAT {
            self.last_beat = Instant::now();
            hub.store.beat(name, hub.options.takeover).await?;
        }
        if room > 0 || !self.unstored.is_empty() {
            let assignments = hub.store.exchange(name, &self.unstored, room).await?;
            std::mem::take(&mut self.unstored).into_iter().for_each(|stored| self.tell_of(stored));
            assignments.into_iter().for_each(|assignment| self.take(assignment));
        }
        if let Some(suspect) = self.suspects.pop_front_if(|_| self.running.is_empty()) {
            self.start(suspect);
        }
        Ok(())
    }

    fn tell_of(&mut self, stored: Handover) {
        if let Handover::Progress(claim, _) | Handover::Result(claim, ..) = &stored {
            self.hub.changes.announce(&claim.token);
        }
        if let Handover::Result(claim @ Claim { callback_url: Some(_), .. }, ..) = stored {
            self.take(Assignment::Callback(claim));
        }
    }

    fn take(&mut self, assignment: Assignment) {
        match assignment {
            Assignment::Callback(claim) => _ = self.callbacks.spawn(callback::send(self.hub.clone(), claim)),
            Assignment::Job { claim, job, problem_revision, was_taken_over } => {
                let order = Order { claim, job, problem_revision, is_alone: was_taken_over };
                if was_taken_over {
                    tracing::warn!(id = order.claim.token, "taken over");
                    self.hub.metrics.takeovers.inc();
                    self.suspects.push_back(order);
                } else {
                    self.start(order);
                }
            }
        }
    }

    fn start(&mut self, order: Order) {
        let (workshop, cases) = (self.workshop.clone(), Shared::default());
        let running =
            Running { claim: order.claim.clone(), cases: cases.clone(), cases_stored: 0, is_alone: order.is_alone };
        let slot = self.slots.clone().acquire_owned();
        let job = async move {
            let _slot = slot.await;
            blocking(move || workshop.carry_out(order, &cases)).await
        };
        self.running.insert(self.jobs.spawn(job).id(), running);
    }
}
