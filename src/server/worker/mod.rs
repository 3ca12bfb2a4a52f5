//! Takes jobs from the queue, and hands their results in.
//!
//! One loop does all of a worker's writing, so results that are ready together share a transaction with the claim
//! of the next jobs. Unless jobs are brief it claims no more than it can start, which leaves the rest to other workers.
//!
//! While every slot holds a long job, a spare slot tries the waiting jobs for a second each. A short job ends there,
//! and a long one is deferred to a second queue. So a short job never waits for a long one to end.

mod callback;
mod job;

pub(super) use callback::{CALLBACK_PATIENCE, CALLBACK_TRIES};

use super::progress::CaseLine;
use super::store::{Assignment, Claim, Demand, Handover, Outage, Stored, WorkerName};
use super::{Service, blocking};
use crate::host::shared::Shared;
use crate::job::Runner;
use crate::sandbox::Budget;
use callback::CallbackBody;
use job::{ClaimedJob, JobExecutor, Placement};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;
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
const MOST_CLAIMED_AHEAD: usize = 30;
/// A job that takes more real time than this is long.
const SHORT: Duration = Duration::from_secs(1);

struct Running {
    claim: Claim,
    cases: Shared<Vec<CaseLine>>,
    cases_stored: usize,
    placement: Placement,
    claimed_at: Instant,
    budget: Budget,
}

struct Worker {
    service: Arc<Service>,
    executor: Arc<JobExecutor>,
    callback_body: CallbackBody,
    name: Option<WorkerName>,
    last_beat: Instant,
    slots: Arc<Semaphore>,
    /// How many jobs in a row have been brief. So many are claimed ahead.
    brief_jobs: usize,
    jobs: JoinSet<(Handover, Duration)>,
    running: HashMap<Id, Running>,
    /// Whether a tick has passed since the last look at the deferred jobs.
    is_deferred_look_due: bool,
    /// Jobs that were taken over, and wait to run alone.
    suspects: VecDeque<ClaimedJob>,
    callbacks: JoinSet<Claim>,
    unstored: Vec<Handover>,
}

/// Returns once the process is stopping and all that was claimed is handed in.
pub(super) async fn work(service: Arc<Service>, runner: Runner, callback_body: CallbackBody) {
    if service.options.jobs == 0 {
        return service.stopping.cancelled().await;
    }
    let mut worker = Worker {
        executor: Arc::new(JobExecutor::new(service.clone(), runner)),
        service: service.clone(),
        callback_body,
        name: None,
        last_beat: Instant::now(),
        slots: Arc::new(Semaphore::new(service.options.jobs)),
        brief_jobs: 0,
        jobs: JoinSet::new(),
        running: HashMap::new(),
        is_deferred_look_due: true,
        suspects: VecDeque::new(),
        callbacks: JoinSet::new(),
        unstored: Vec::new(),
    };
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while !(service.stopping.is_cancelled() && worker.is_idle()) {
        tokio::select! {
            Some(ended) = worker.jobs.join_next_with_id() => worker.note_end(ended),
            Some(Ok(claim)) = worker.callbacks.join_next() => worker.unstored.push(Handover::Called(claim)),
            () = service.new_work.notified() => {}
            _ = ticks.tick() => {
                // After a lull the next jobs may be of any kind.
                worker.brief_jobs /= 2;
                worker.is_deferred_look_due = true;
                worker.note_progress();
            }
        }
        while let Some(ended) = worker.jobs.try_join_next_with_id() {
            worker.note_end(ended);
        }
        let visit = worker.sync_with_store().await;
        service.is_worker_stalled.store(visit.is_err(), Ordering::Relaxed);
        if let Err(Outage { cause, is_out_of_space }) = visit {
            tracing::error!(cause, "the database failed");
            if is_out_of_space {
                job::give_up_largest_result(&mut worker.unstored);
            }
            // The database may have committed a claim and failed to say so. The worker goes on under a new name, so
            // that the old one falls silent and any such job is taken over.
            worker.name = None;
            tokio::time::sleep(HEARTBEAT).await;
        }
    }
}

impl Worker {
    fn is_idle(&self) -> bool {
        self.running.is_empty() && self.suspects.is_empty() && self.callbacks.is_empty() && self.unstored.is_empty()
    }

    /// The jobs to claim now, and where they will run.
    fn demand(&self) -> (Demand, Placement) {
        let slots = self.service.options.jobs;
        let has = |placement| self.running.values().any(|job| job.placement == placement);
        let has_suspect = !self.suspects.is_empty() || has(Placement::Alone);
        if has_suspect || self.service.stopping.is_cancelled() || self.callbacks.len() >= MOST_CALLBACKS {
            return (Demand { jobs: 0, deferred: 0 }, Placement::Ordinary);
        }
        let ordinary = || self.running.values().filter(|job| job.placement == Placement::Ordinary);
        if ordinary().filter(|job| job.claimed_at.elapsed() > SHORT).count() >= slots {
            return (Demand { jobs: (!has(Placement::OnTrial)).into(), deferred: 0 }, Placement::OnTrial);
        }
        let jobs = (slots + self.brief_jobs).saturating_sub(ordinary().count());
        // Among brief jobs, a look at the deferred ones in every exchange would slow them all.
        let deferred = if self.brief_jobs == 0 { jobs } else { jobs.min(self.is_deferred_look_due.into()) };
        (Demand { jobs, deferred }, Placement::Ordinary)
    }

    fn note_end(&mut self, ended: Result<(Id, (Handover, Duration)), JoinError>) {
        let id = ended.as_ref().map_or_else(JoinError::id, |(id, _)| *id);
        let Some(Running { claim, placement, .. }) = self.running.remove(&id) else { return };
        let (result, time) = ended.map_or_else(|panic| (job::failure(claim, &panic), BRIEF), |(_, ended)| ended);
        let was_brief = time < BRIEF && placement == Placement::Ordinary;
        self.brief_jobs = if was_brief { MOST_CLAIMED_AHEAD.min(self.brief_jobs + 1) } else { 0 };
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

    async fn sync_with_store(&mut self) -> Stored<()> {
        let service = self.service.clone();
        let (demand, placement) = self.demand();
        let name = match &mut self.name {
            Some(name) => name,
            none => none.insert(service.store.register(service.options.jobs, service.options.takeover).await?),
        };
        if self.last_beat.elapsed() >= HEARTBEAT {
            self.last_beat = Instant::now();
            service.store.beat(name, service.options.takeover).await?;
            for job in self.running.values() {
                if !service.store.is_result_wanted(&job.claim).await? {
                    job.budget.cancel();
                }
            }
        }
        if demand.jobs > 0 || !self.unstored.is_empty() {
            let assignments = service.store.exchange(name, &self.unstored, demand).await?;
            self.is_deferred_look_due &= demand.deferred == 0;
            std::mem::take(&mut self.unstored).into_iter().for_each(|stored| self.announce(stored));
            assignments.into_iter().for_each(|assignment| self.take(assignment, placement));
        }
        if let Some(suspect) = self.suspects.pop_front_if(|_| self.running.is_empty()) {
            self.start(suspect);
        }
        Ok(())
    }

    fn announce(&mut self, stored: Handover) {
        if let Handover::Progress(claim, _) | Handover::Result(claim, _) | Handover::Deferred(claim) = &stored {
            self.service.changes.announce(&claim.token);
        }
        if let Handover::Result(claim @ Claim { callback_url: Some(_), .. }, ..) = stored {
            self.call_back(claim);
        }
    }

    fn call_back(&mut self, claim: Claim) {
        self.callbacks.spawn(callback::send(self.service.clone(), claim, self.callback_body));
    }

    fn take(&mut self, assignment: Assignment, placement: Placement) {
        match assignment {
            Assignment::Callback(claim) => self.call_back(claim),
            Assignment::Job { claim, job, problem_revision, was_taken_over } => {
                let placement = if was_taken_over { Placement::Alone } else { placement };
                let real_time = self.service.options.max_real_time;
                let budget =
                    Budget::new(if placement == Placement::OnTrial { real_time.min(SHORT) } else { real_time });
                let claimed = ClaimedJob { claim, job, problem_revision, placement, budget };
                if was_taken_over {
                    tracing::warn!(id = claimed.claim.logged_id(), "taken over");
                    self.service.metrics.takeovers.inc();
                    self.suspects.push_back(claimed);
                } else {
                    self.start(claimed);
                }
            }
        }
    }

    fn start(&mut self, claimed: ClaimedJob) {
        let executor = self.executor.clone();
        let cases = Shared::default();
        let running = Running {
            claim: claimed.claim.clone(),
            cases: cases.clone(),
            cases_stored: 0,
            placement: claimed.placement,
            claimed_at: Instant::now(),
            budget: claimed.budget.clone(),
        };
        let slots = self.slots.clone();
        let job = async move {
            let _slot = if claimed.placement == Placement::OnTrial { None } else { Some(slots.acquire().await) };
            blocking(move || executor.execute(claimed, &cases)).await
        };
        self.running.insert(self.jobs.spawn(job).id(), running);
    }
}
