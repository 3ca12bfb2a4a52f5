//! `/api/v1/submissions`

use super::DIALECT;
use super::view::Submission;
use crate::job::JobDocument;
use crate::server::api::caller::{Admin, Caller, ticket};
use crate::server::api::client::Client;
use crate::server::api::rate::Rates;
use crate::server::api::refusal::{Named, Query, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, intake, json, spliced, with_outputs};
use crate::server::follower::Follower;
use crate::server::service::blocking_if_large;
use crate::server::splices::Splices;
use crate::server::store::{Filter, LearnerRow, ProblemRow, Record, State, Wanted};
use crate::server::{Service, blocking};
use axum::Extension;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

const LARGEST_PAGE: u16 = 1000;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(submit, list)).routes(routes!(show, delete));
    routes.routes(routes!(follow)).routes(routes!(regrade)).routes(routes!(stop))
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
struct Showing {
    /// Answer once it is done, or after ten minutes.
    wait: bool,
    /// Give what was submitted too.
    job: bool,
}

impl Showing {
    fn wanted(&self) -> Wanted {
        if self.job { Wanted::Job } else { Wanted::Result }
    }
}

/// Another's submission is as if there were none.
fn readable(record: Option<Record>, caller: &Caller) -> Result<Record, Refusal> {
    record.filter(|record| caller.may_read(&record.labels)).ok_or_else(|| Refusal::unknown("submission"))
}

pub(super) async fn shown(
    service: &Arc<Service>,
    status: StatusCode,
    record: Option<Record>,
    caller: Caller,
) -> Answer {
    let record = readable(record, &caller)?;
    let ticket = (status == StatusCode::CREATED).then(|| ticket(&service.options, &record.token)).flatten();
    with_outputs(service, move |splices| {
        let mut submission = Submission::of(record, &caller, splices);
        submission.ticket = ticket;
        Ok(json(status, submission))
    })
    .await
}

/// Run a program, or grade it on cases or on a problem
#[utoipa::path(post, path = "/api/v1/submissions", tag = "submissions", params(Showing), request_body = JobDocument, responses(
    (status = 201, description = "It is stored, and will have a result", body = Submission),
    (status = "4XX", description = "The job is refused", body = Refusal),
    (status = 503, description = "The queue is full, or the database cannot be reached", body = Refusal),
))]
async fn submit(
    service: ServiceState,
    caller: Caller,
    client: Client,
    Extension(rates): Extension<Rates>,
    Query(showing): Query<Showing>,
    request: Request,
) -> Answer {
    let (body, share) = intake::body(request, service.options.max_body).await?;
    let learner = caller.learner().cloned();
    learner.iter().try_for_each(|name| rates.count(name, service.options.learner_rate))?;
    // A whole class may be behind one address.
    let client = learner.as_ref().map_or(client, |name| Client(format!("learner {name}")));
    let own_service = service.clone();
    let new = blocking_if_large(body.len(), move || {
        let job = JobDocument::from_json(intake::parse_json(&body)?)?;
        intake::admit(job, &DIALECT, &client, &own_service.options)
    });
    let mut new = new.await?;
    new.labels.learner = learner;
    if let Some(name) = &new.problem {
        service.store.problem(name).await?.ok_or_else(|| Refusal::unusable("problem: there is none of this name"))?;
    }
    let token = intake::enqueue(&service, vec![new]).await?.remove(0);
    drop(share);
    let follower = Follower::new(service.0.clone(), token);
    let record = match showing.wait {
        true => follower.until_done(showing.wanted()).await?,
        false => follower.look(showing.wanted()).await?,
    };
    shown(&service, StatusCode::CREATED, record, caller).await
}

/// A submission, with its result once it is done
#[utoipa::path(get, path = "/api/v1/submissions/{id}", tag = "submissions", params(("id" = String, Path), Showing),
    responses((status = 200, body = Submission), (status = "4XX", body = Refusal)))]
async fn show(service: ServiceState, caller: Caller, Named(id): Named, Query(showing): Query<Showing>) -> Answer {
    let follower = Follower::new(service.0.clone(), id);
    let mut record = Some(readable(follower.look(showing.wanted()).await?, &caller)?);
    if showing.wait && record.as_ref().is_some_and(|record| record.state != State::Done) {
        record = follower.until_done(showing.wanted()).await?;
    }
    shown(&service, StatusCode::OK, record, caller).await
}

/// What a stream has sent so far.
#[derive(Default)]
struct EventsSent {
    splices: Splices,
    state: Option<(State, i64)>,
    cases: usize,
}

impl EventsSent {
    fn news(&mut self, submission: &Submission) -> Vec<Result<Event, axum::Error>> {
        let mut events = Vec::new();
        let state = (submission.state, submission.regrades);
        if self.state.is_some_and(|(_, regrades)| regrades != submission.regrades) {
            self.cases = 0;
        }
        if self.state.replace(state) != Some(state) && submission.state != State::Done {
            events.push(Event::default().event("state").json_data(serde_json::json!({"state": submission.state})));
        }
        let cases = submission.cases.iter().skip(self.cases);
        events.extend(cases.map(|case| Event::default().event("case").json_data(case)));
        self.cases = self.cases.max(submission.cases.len());
        if submission.state == State::Done {
            events.push(Event::default().event("done").json_data(submission));
        }
        events
    }
}

/// Follow a submission
///
/// The events are `state`, a `case` for each that has ended, and at last `done`, which holds the submission.
/// A new stream starts from the first case. `EventSource` sends no header, so it gives `?ticket=` from the new
/// submission.
#[utoipa::path(get, path = "/api/v1/submissions/{id}/events", tag = "submissions", params(("id" = String, Path)),
    responses((status = 200, content_type = "text/event-stream", body = Object), (status = "4XX", body = Refusal)))]
async fn follow(service: ServiceState, caller: Caller, Named(id): Named) -> Answer {
    let follower = Follower::new(service.0.clone(), id);
    readable(follower.look(Wanted::Summary).await?, &caller)?;
    // All that is left to decide is whether secret cases are shown.
    let viewer: &'static Caller = if caller == Caller::Admin { &Caller::Admin } else { &Caller::Site };
    let splices = Splices::default();
    let sent = EventsSent { splices: splices.clone(), ..EventsSent::default() };
    let batches = stream::unfold((follower, sent), move |(mut follower, mut sent)| async move {
        if let Some((state, _)) = sent.state
            && (state == State::Done || !follower.pause().await)
        {
            return None;
        }
        let record = follower.look(Wanted::Result).await.ok()??;
        let (events, sent) = blocking(move || (sent.news(&Submission::of(record, viewer, &sent.splices)), sent)).await;
        Some((stream::iter(events), (follower, sent)))
    });
    Ok(spliced(service.0, Sse::new(batches.flatten()).keep_alive(KeepAlive::default()).into_response(), splices))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// Only those to this problem.
    problem: Option<String>,
    /// Only those of this learner, with their scores. A learner gets no others.
    learner: Option<String>,
    /// Only those in this state.
    #[param(inline)]
    state: Option<State>,
    /// The `next` of the page before.
    before: Option<i64>,
    /// By default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u16>,
}

#[derive(Serialize, ToSchema)]
struct Page {
    /// The newest first, without their cases and results.
    submissions: Vec<Submission>,
    /// Left out on the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<i64>,
}

/// List submissions (admin, or a learner's own)
#[utoipa::path(get, path = "/api/v1/submissions", tag = "submissions", params(Listing),
    responses((status = 200, body = Page), (status = "4XX", body = Refusal)))]
async fn list(
    service: ServiceState,
    caller: Caller,
    Query(Listing { problem, learner, state, before, limit }): Query<Listing>,
) -> Answer {
    let learner = match caller.learner() {
        Some(own) => Some(own.clone()),
        None => Admin::among(&caller, &service.options).map(|_| learner)?,
    };
    if !learner.as_deref().is_none_or(LearnerRow::is_name) {
        return Err(Refusal::unknown("learner"));
    }
    let wanted = if learner.is_some() { Wanted::Result } else { Wanted::Summary };
    let limit = limit.unwrap_or(100);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(Refusal::malformed(format!("limit: it must be from 1 to {LARGEST_PAGE}")));
    }
    if !problem.as_deref().is_none_or(ProblemRow::is_name) {
        return Err(Refusal::unknown("problem"));
    }
    let filter = Filter { problem, learner, state, before, most: i64::from(limit) + 1, ..Filter::default() };
    let mut records = service.store.list(&filter, wanted).await?;
    let has_more = records.len() > usize::from(limit);
    records.truncate(limit.into());
    let next = records.last().map(|last| last.number).filter(|_| has_more);
    let submissions = blocking(|| records.into_iter().map(Submission::summary).collect()).await;
    Ok(json(StatusCode::OK, Page { submissions, next }))
}

/// Grade a submission again, on its problem as that is now (admin)
#[utoipa::path(post, path = "/api/v1/submissions/{id}/regrade", tag = "submissions", params(("id" = String, Path)),
    responses((status = 202, body = Submission), (status = "4XX", body = Refusal)))]
async fn regrade(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    service.store.find(&id, Wanted::Summary).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    service.store.regrade(Some(&id), None).await?;
    service.new_work.notify_one();
    shown(&service, StatusCode::ACCEPTED, service.store.find(&id, Wanted::Summary).await?, Caller::Admin).await
}

/// Stop a submission that has no result yet, which deletes it
#[utoipa::path(post, path = "/api/v1/submissions/{id}/stop", tag = "submissions", params(("id" = String, Path)),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn stop(service: ServiceState, caller: Caller, Named(id): Named) -> Answer {
    let record = readable(service.store.find(&id, Wanted::Summary).await?, &caller)?;
    match service.store.withdraw(record.number).await? {
        true => Ok(StatusCode::NO_CONTENT.into_response()),
        false => Err(Refusal::new(StatusCode::CONFLICT, "it has had a result already")),
    }
}

/// Delete a submission, done or not (admin)
#[utoipa::path(delete, path = "/api/v1/submissions/{id}", tag = "submissions", params(("id" = String, Path)),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn delete(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    let record = service.store.find(&id, Wanted::Summary).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    service.store.delete(record.number).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}
