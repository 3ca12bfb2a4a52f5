//! From a request's body to a place in the queue, within the server's bounds.

use super::refusal::Refusal;
use crate::experiment::job::{Amount, Job};
use crate::sandbox::Limits;
use crate::server::store::NewSubmission;
use crate::server::{Hub, Options};
use crate::units::{Bytes, Span};
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::StatusCode;
use futures_util::StreamExt;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MOST_CASES: usize = 100;
/// How many of the largest bodies may be in memory at once, besides one problem.
const MOST_BODIES: u64 = 32;
const BODY_PATIENCE: Duration = Duration::from_secs(120);

/// The bytes of all bodies that are in memory.
#[derive(Clone)]
pub(super) struct Allowance(Arc<Semaphore>);

impl Allowance {
    pub(super) fn new(options: &Options) -> Self {
        Allowance(Arc::new(Semaphore::new((options.max_body.0 * MOST_BODIES + options.max_problem.0) as usize)))
    }
}

/// Keeps a body's share of the [`Allowance`] until it is dropped.
pub(super) type Share = Vec<OwnedSemaphorePermit>;

/// Only bytes that have come count, so a client cannot use up the allowance by promising some.
pub(super) async fn body(request: Request, limit: Bytes) -> Result<(Vec<u8>, Share), Refusal> {
    let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is past the limit of {limit}"));
    let allowance = request.extensions().get::<Allowance>().cloned().expect("the router has an allowance");
    if request.body().size_hint().lower() > limit.0 {
        return Err(too_large());
    }
    let read = async {
        let (mut chunks, mut bytes, mut share) = (request.into_body().into_data_stream(), Vec::new(), Share::new());
        while let Some(chunk) = chunks.next().await.transpose().map_err(Refusal::malformed)? {
            if (bytes.len() + chunk.len()) as u64 > limit.0 {
                return Err(too_large());
            }
            let more = allowance.0.clone().try_acquire_many_owned(chunk.len() as u32);
            let more = more.map_err(|_| Refusal::for_now("too many uploads are under way"))?;
            match share.first_mut() {
                Some(held) => held.merge(more),
                None => share.push(more),
            }
            bytes.extend(chunk);
        }
        Ok((bytes, share))
    };
    let timely = tokio::time::timeout(BODY_PATIENCE, read).await;
    timely.map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?
}

pub(super) fn parse_json(body: &[u8]) -> Result<serde_json::Value, Refusal> {
    let parsed = serde_json::from_slice(&crate::text::unmarked_bytes(body));
    parsed.map_err(|error| Refusal::malformed(format!("the body is not JSON: {error}")))
}

/// Checks a job, and makes it ready to be stored.
pub(super) fn admit(mut job: Job, options: &Options) -> Result<NewSubmission, Refusal> {
    match job.problem {
        Some(_) => check_sets_no_rules(&job)?,
        None => lower_defaults(&mut job, options),
    }
    let plan = job.plan()?;
    let (limits, model) = (plan.options.limits, plan.options.cost_model);
    let bounds = [
        ("time_limit", limits.time.fuel(model) > model.fuel(options.max_time), Span(options.max_time).to_string()),
        ("memory_limit", limits.memory > options.max_memory, options.max_memory.to_string()),
        ("output_limit", limits.output > options.max_output, options.max_output.to_string()),
        ("cases", job.cases.as_ref().is_some_and(|cases| cases.len() > MOST_CASES), MOST_CASES.to_string()),
    ];
    if let Some((name, _, most)) = bounds.into_iter().find(|(_, is_past, _)| *is_past && job.problem.is_none()) {
        return Err(Refusal::unusable(format!("{name}: this server allows at most {most}")));
    }
    Ok(NewSubmission {
        job: serde_json::to_string(&job).expect("a job is plain data"),
        problem: job.problem,
        language: plan.language.map(crate::Language::name),
        callback_url: None,
        judge0: None,
    })
}

fn check_sets_no_rules(job: &Job) -> Result<(), Refusal> {
    const FREE: [&str; 6] = ["id", "language", "source", "files", "entry", "problem"];
    let keys = serde_json::to_value(job).expect("a job is plain data");
    match keys.as_object().into_iter().flatten().find(|(key, _)| !FREE.contains(&key.as_str())) {
        Some((key, _)) => Err(Refusal::unusable(format!("{key}: a submission to a problem cannot set this"))),
        None => Ok(()),
    }
}

fn lower_defaults(job: &mut Job, options: &Options) {
    let (usual, model) = (Limits::default(), crate::CostModel::default());
    if job.fuel_limit.is_none() && usual.time.fuel(model) > model.fuel(options.max_time) {
        job.time_limit.get_or_insert(Amount::Number(options.max_time.as_secs_f64()));
    }
    let sizes = [
        (&mut job.memory_limit, usual.memory, options.max_memory),
        (&mut job.output_limit, usual.output, options.max_output),
    ];
    for (limit, _, most) in sizes.into_iter().filter(|(_, usual, most)| usual > most) {
        limit.get_or_insert(Amount::Number(most.0 as f64));
    }
}

/// Gives their tokens, once they are stored for good.
pub(super) async fn enqueue(hub: &Hub, new: Vec<NewSubmission>) -> Result<Vec<String>, Refusal> {
    let tokens = hub.store.accept(&new, hub.options.max_queue).await?;
    hub.new_work.notify_one();
    tokens.ok_or_else(|| Refusal::for_now("queue is full"))
}
