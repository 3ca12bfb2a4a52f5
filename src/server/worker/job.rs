//! One job on a thread of its own, from its stored text to its result.

use crate::error::{Error, Result};
use crate::experiment::job::{Job, JobResult, Runner};
use crate::judge::Problem;
use crate::recent::Recent;
use crate::server::Hub;
use crate::server::progress::CaseLine;
use crate::server::store::{Claim, Handover, Outage, Stored};
use crate::shared::Shared;
use crate::units::Bytes;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

const MOST_LONE_STARTS: i64 = 3;
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Order {
    pub claim: Claim,
    pub job: String,
    pub problem_revision: Option<String>,
    pub is_alone: bool,
}

pub(super) struct Workshop {
    hub: Arc<Hub>,
    runner: Runner,
    problems: Recent<Arc<Problem>>,
    /// A permit for each MiB.
    memory: Semaphore,
}

fn permits(memory: Bytes) -> u32 {
    memory.0.div_ceil(Bytes::mib(1).0).try_into().unwrap_or(u32::MAX)
}

impl Workshop {
    pub(super) fn new(hub: Arc<Hub>, runner: Runner) -> Self {
        let memory = Semaphore::new(permits(hub.options.total_memory) as usize);
        Workshop { hub, runner, problems: Recent::default(), memory }
    }

    /// Gives the result, and the real time that it took.
    pub(super) fn carry_out(&self, order: Order, cases: &Shared<Vec<CaseLine>>) -> (Handover, Duration) {
        let started = Instant::now();
        let result = match serde_json::from_str::<Job>(&order.job) {
            Ok(job) => self.result(&job, &order, cases).unwrap_or_else(|error| JobResult::fault(job.id, error)),
            Err(error) => JobResult::fault(None, format!("this worker cannot read the job: {error}")),
        };
        let (seconds, verdict) = (started.elapsed().as_secs_f64(), result.verdict);
        self.hub.metrics.jobs.get_or_create(&[("verdict", verdict.to_string())]).inc();
        self.hub.metrics.job_seconds.observe(seconds);
        let cause = result.message.as_ref().filter(|_| verdict == crate::judge::Verdict::JudgeError);
        tracing::info!(id = order.claim.token, %verdict, seconds, cause, "judged");
        (handover(order.claim, &result), started.elapsed())
    }

    fn result(&self, job: &Job, order: &Order, cases: &Shared<Vec<CaseLine>>) -> Result<JobResult> {
        if order.is_alone && insist(|| self.hub.store.count_lone_start(&order.claim)) > MOST_LONE_STARTS {
            return Err(Error::Host(format!("{MOST_LONE_STARTS} workers died while they ran nothing but this job")));
        }
        let (plan, total) = (job.plan()?, self.hub.options.total_memory);
        let problem = job.problem.as_ref().map(|name| self.problem(name, order)).transpose()?;
        let limits = plan.options.limits;
        let needed = problem.as_ref().map_or(Bytes(limits.memory.0 + limits.output.0), |it| it.most_memory());
        if needed > total {
            return Err(Error::Host(format!("the job may need {needed}, and this worker's --total-memory is {total}")));
        }
        let _held = Handle::current().block_on(self.memory.acquire_many(permits(needed)));
        tracing::debug!(id = order.claim.token, "running");
        Ok(self.runner.run(job, &plan, problem.as_deref(), &|case| cases.lock().push(CaseLine::from(&case))))
    }

    fn problem(&self, name: &str, order: &Order) -> Result<Arc<Problem>> {
        let gone = || Error::Input(format!("the problem {name:?} has been deleted"));
        self.problems.get(order.problem_revision.as_ref().ok_or_else(gone)?, || {
            let package = insist(|| self.hub.store.package(name)).ok_or_else(gone)?;
            let size = package.len();
            Ok((Arc::new(Problem::from_zip(name, package)?), size))
        })
    }
}

/// An outage of the database must not become a job's result.
fn insist<T, Query: Future<Output = Stored<T>>>(query: impl Fn() -> Query) -> T {
    loop {
        match Handle::current().block_on(query()) {
            Ok(value) => return value,
            Err(Outage(cause)) => tracing::error!(cause, "the database failed"),
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
}

fn handover(claim: Claim, result: &JobResult) -> Handover {
    Handover::Result(claim, result.verdict, serde_json::to_string(result).expect("a result is plain data"))
}

pub(super) fn failure(claim: Claim, panic: &tokio::task::JoinError) -> Handover {
    tracing::error!(id = claim.token, %panic, "a job failed");
    handover(claim, &JobResult::fault(None, "fuelgauge itself failed on this job"))
}
