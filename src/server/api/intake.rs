//! From a request's body to a place in the queue, within the server's bounds.

use super::Dialect;
use super::client::Client;
use super::refusal::Refusal;
use crate::job::JobDocument;
use crate::model::amount::Amount;
use crate::model::limits::Limits;
use crate::model::units::{Bytes, Span};
use crate::server::store::{Labels, NewSubmission, NoRoom};
use crate::server::{Options, Service};
use crate::toolchain::{Language, python_pins};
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
        let mut chunks = request.into_body().into_data_stream();
        let mut bytes = Vec::new();
        let mut share = Share::new();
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
    let parsed = serde_json::from_slice(&crate::model::text::unmarked_bytes(body));
    parsed.map_err(|error| Refusal::malformed(format!("the body is not JSON: {error}")))
}

/// Checks a job, and makes it ready to be stored.
pub(super) fn admit(
    mut job: JobDocument,
    dialect: &Dialect,
    client: &Client,
    options: &Options,
) -> Result<NewSubmission, Refusal> {
    match job.problem {
        Some(_) => check_sets_no_rules(&job)?,
        None => lower_defaults(&mut job, options),
    }
    let language = job.check()?.language();
    let limits = job.limits()?;
    let model = job.chosen_cost_model()?.unwrap_or_default();
    let bounds = [
        ("time_limit", limits.time.fuel(model) > model.fuel(options.max_time), Span(options.max_time).to_string()),
        ("memory_limit", limits.memory > options.max_memory, options.max_memory.to_string()),
        ("output_limit", limits.output > options.max_output, options.max_output.to_string()),
        ("cases", job.cases.as_ref().is_some_and(|cases| cases.len() > MOST_CASES), MOST_CASES.to_string()),
    ];
    if let Some((name, _, most)) = bounds.into_iter().find(|(_, is_past, _)| *is_past && job.problem.is_none()) {
        return Err(Refusal::unusable(format!("{name}: this server allows at most {most}")));
    }
    if job.problem.is_none() && !options.cost_models.contains(&model) {
        let allowed: Vec<_> = options.cost_models.iter().map(|model| model.name()).collect();
        return Err(Refusal::unusable(format!("cost_model: this server allows only {}", allowed.join(", "))));
    }
    // Otherwise anyone could make the server download what they like.
    if let Some(other) = python_pins(&job.python_packages)?.iter().find(|pin| !options.python_packages.contains(pin)) {
        return Err(Refusal::unusable(format!("python_packages: this server does not offer {other}")));
    }
    Ok(unchecked(job, language, dialect, client))
}

/// For a job that the server has written itself.
pub(super) fn unchecked(
    job: JobDocument,
    language: Option<Language>,
    dialect: &Dialect,
    client: &Client,
) -> NewSubmission {
    let purposes = [(job.samples, "samples"), (job.verify, "verification")];
    let purpose = purposes.into_iter().find_map(|(is_so, purpose)| is_so.then(|| purpose.to_owned()));
    NewSubmission {
        job: serde_json::to_string(&job).expect("a job is plain data"),
        problem: job.problem,
        language: language.map(Language::name),
        labels: Labels { purpose, ..Labels::default() },
        callback_url: None,
        dialect: dialect.name,
        dialect_fields: None,
        client: client.0.clone(),
    }
}

fn check_sets_no_rules(job: &JobDocument) -> Result<(), Refusal> {
    const FREE: [&str; 7] = ["id", "language", "source", "files", "entry", "problem", "samples"];
    let keys = serde_json::to_value(job).expect("a job is plain data");
    match keys.as_object().into_iter().flatten().find(|(key, _)| !FREE.contains(&key.as_str())) {
        Some((key, _)) => Err(Refusal::unusable(format!("{key}: a submission to a problem cannot set this"))),
        None => Ok(()),
    }
}

fn lower_defaults(job: &mut JobDocument, options: &Options) {
    let usual = Limits::default();
    let model = crate::CostModel::default();
    if job.cost_model.is_none() && !options.cost_models.contains(&model) {
        job.cost_model = options.cost_models.first().map(|model| model.name().into());
    }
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
pub(super) async fn enqueue(service: &Service, new: Vec<NewSubmission>) -> Result<Vec<String>, Refusal> {
    service.admissions.admit(new).await?.map_err(|lack| match lack {
        NoRoom::InAll => Refusal::for_now("queue is full"),
        NoRoom::ForTheLearner => Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            "an earlier submission of yours is not done: wait for it, or stop it",
        ),
    })
}
