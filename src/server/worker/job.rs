//! One job on a thread of its own, from its stored text to its result.

use crate::host::memory_cache::MemoryCache;
use crate::host::shared::Shared;
use crate::job::{JobContext, JobDocument, JobResult, Runner};
use crate::judge::Problem;
use crate::model::error::{Error, Result};
use crate::model::units::Bytes;
use crate::sandbox::Budget;
use crate::server::Service;
use crate::server::progress::CaseLine;
use crate::server::store::{Claim, Handover, NewResult, Outage, Stored};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

const KEPT_PROBLEMS: usize = 64;
const MOST_LONE_STARTS: i64 = 3;
/// A disk without room for this much has none for a fault either, so such a result waits for the operator.
const SMALL_RESULT: Bytes = Bytes::kib(64);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Where in its worker a job runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Ordinary,
    /// With no other job beside it. A job that was taken over may be what killed its worker, and no other should be
    /// blamed together with it.
    Alone,
    /// In the spare slot, with little real time. If that is not enough, the job is deferred.
    OnTrial,
}

pub(super) struct ClaimedJob {
    pub claim: Claim,
    pub job: String,
    pub problem_revision: Option<String>,
    pub placement: Placement,
    pub budget: Budget,
}

pub(super) struct JobExecutor {
    service: Arc<Service>,
    runner: Runner,
    problems: MemoryCache<String, Arc<Problem>>,
    /// A permit for each MiB.
    memory: Semaphore,
}

fn permits(memory: Bytes) -> u32 {
    memory.0.div_ceil(Bytes::mib(1).0).try_into().unwrap_or(u32::MAX)
}

impl JobExecutor {
    pub(super) fn new(service: Arc<Service>, runner: Runner) -> Self {
        let memory = Semaphore::new(permits(service.options.total_memory) as usize);
        JobExecutor { service, runner, problems: MemoryCache::new(KEPT_PROBLEMS), memory }
    }

    /// Gives the result, and the real time that it took.
    pub(super) fn execute(&self, claimed: ClaimedJob, cases: &Shared<Vec<CaseLine>>) -> (Handover, Duration) {
        let started = Instant::now();
        let result = match serde_json::from_str::<JobDocument>(&claimed.job) {
            Ok(job) => self.result(&job, &claimed, cases).unwrap_or_else(|error| JobResult::fault(job.id, error)),
            Err(error) => JobResult::fault(None, format!("this worker cannot read the job: {error}")),
        };
        if claimed.placement == Placement::OnTrial && claimed.budget.is_overspent() {
            tracing::debug!(id = claimed.claim.logged_id(), "deferred");
            return (Handover::Deferred(claimed.claim), started.elapsed());
        }
        let seconds = started.elapsed().as_secs_f64();
        let verdict = result.verdict;
        self.service.metrics.jobs.get_or_create(&[("verdict", verdict.to_string())]).inc();
        self.service.metrics.job_seconds.observe(seconds);
        let cause = result.message.as_ref().filter(|_| verdict == crate::judge::Verdict::JudgeError);
        tracing::info!(id = claimed.claim.logged_id(), %verdict, seconds, cause, "judged");
        (Handover::Result(claimed.claim, NewResult::of(result)), started.elapsed())
    }

    fn result(&self, job: &JobDocument, claimed: &ClaimedJob, cases: &Shared<Vec<CaseLine>>) -> Result<JobResult> {
        if claimed.placement == Placement::Alone
            && retry_until_answered(|| self.service.store.count_lone_start(&claimed.claim)) > MOST_LONE_STARTS
        {
            return Err(Error::Host(format!("{MOST_LONE_STARTS} workers died while they ran nothing but this job")));
        }
        let limits = job.limits()?;
        let job = job.check()?;
        let total = self.service.options.total_memory;
        let problem = job.named_problem().map(|(name, _)| self.problem(name, claimed)).transpose()?;
        let needed = problem.as_ref().map_or(Bytes(limits.memory.0 + limits.output.0), |it| it.most_memory());
        if needed > total {
            return Err(Error::Host(format!("the job may need {needed}, and this worker's --total-memory is {total}")));
        }
        let _held = Handle::current().block_on(self.memory.acquire_many(permits(needed)));
        tracing::debug!(id = claimed.claim.logged_id(), "running");
        let on_case = |case| cases.lock().push(CaseLine::from(&case));
        let budget = Some(claimed.budget.clone());
        Ok(self.runner.run(&job, JobContext { problem: problem.as_deref(), budget, on_case: Some(&on_case) }))
    }

    fn problem(&self, name: &str, claimed: &ClaimedJob) -> Result<Arc<Problem>> {
        let gone = || Error::Input(format!("the problem {name:?} has been deleted"));
        self.problems.get(claimed.problem_revision.as_ref().ok_or_else(gone)?, || {
            let package = retry_until_answered(|| self.service.store.package(name)).ok_or_else(gone)?;
            let size = package.len();
            Ok((Arc::new(Problem::from_zip(name, package)?), size))
        })
    }
}

/// An outage of the database must not become a job's result.
fn retry_until_answered<T, Query: Future<Output = Stored<T>>>(query: impl Fn() -> Query) -> T {
    loop {
        match Handle::current().block_on(query()) {
            Ok(value) => return value,
            Err(Outage { cause, .. }) => tracing::error!(cause, "the database failed"),
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
}

/// Puts a short fault in the place of the largest result, which would otherwise keep all later ones from the disk.
pub(super) fn give_up_largest_result(handovers: &mut [Handover]) {
    let results = handovers.iter_mut().filter_map(|handover| match handover {
        Handover::Result(claim, result) if result.size() > SMALL_RESULT => Some((claim, result)),
        _ => None,
    });
    if let Some((claim, result)) = results.max_by_key(|(_, result)| result.size()) {
        let size = result.size();
        tracing::error!(id = claim.logged_id(), %size, "a result was given up");
        *result = result.as_fault(format!("the database has no room for this result of {size}"));
    }
}

pub(super) fn failure(claim: Claim, panic: &tokio::task::JoinError) -> Handover {
    tracing::error!(id = claim.logged_id(), %panic, "a job failed");
    Handover::Result(claim, NewResult::of(JobResult::fault(None, "fuelgauge itself failed on this job")))
}
