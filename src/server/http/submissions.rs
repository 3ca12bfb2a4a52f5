//! `/api/v1/submissions`

use super::guard::{Admin, Role};
use super::refusal::{Named, Query, Refusal};
use super::view::Submission;
use super::{Answer, HubState, Routes, intake, json};
use crate::experiment::job::Job;
use crate::server::blocking;
use crate::server::changes::Follower;
use crate::server::store::{Filter, ProblemRow, Record, State, Wanted};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

const LARGEST_PAGE: u16 = 1000;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(submit, list)).routes(routes!(show, delete));
    routes.routes(routes!(follow)).routes(routes!(regrade))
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

async fn shown(status: StatusCode, record: Option<Record>, role: Role) -> Answer {
    let record = record.ok_or_else(|| Refusal::unknown("submission"))?;
    Ok(blocking(move || json(status, Submission::of(record, role))).await)
}

/// Run a program, or grade it on cases or on a problem
#[utoipa::path(post, path = "/api/v1/submissions", tag = "submissions", params(Showing), request_body = Job, responses(
    (status = 201, description = "It is stored, and will have a result", body = Submission),
    (status = "4XX", description = "The job is refused", body = Refusal),
    (status = 503, description = "The queue is full, or the database cannot be reached", body = Refusal),
))]
async fn submit(hub: HubState, role: Role, Query(showing): Query<Showing>, request: Request) -> Answer {
    let ((body, share), own_hub) = (intake::body(request, hub.options.max_body).await?, hub.clone());
    let new = blocking(move || intake::admit(Job::from_json(intake::parse_json(&body)?)?, &own_hub.options)).await?;
    if let Some(name) = &new.problem {
        hub.store.problem(name).await?.ok_or_else(|| Refusal::unusable("problem: there is none of this name"))?;
    }
    let token = intake::enqueue(&hub, vec![new]).await?.remove(0);
    drop(share);
    let follower = Follower::new(hub.0, token);
    let record = match showing.wait {
        true => follower.until_done(showing.wanted()).await?,
        false => follower.look(showing.wanted()).await?,
    };
    shown(StatusCode::CREATED, record, role).await
}

/// A submission, with its result once it is done
#[utoipa::path(get, path = "/api/v1/submissions/{id}", tag = "submissions", params(("id" = String, Path), Showing),
    responses((status = 200, body = Submission), (status = "4XX", body = Refusal)))]
async fn show(hub: HubState, role: Role, Named(id): Named, Query(showing): Query<Showing>) -> Answer {
    let follower = Follower::new(hub.0, id);
    let mut record = follower.look(showing.wanted()).await?;
    if showing.wait && record.as_ref().is_some_and(|record| record.state != State::Done) {
        record = follower.until_done(showing.wanted()).await?;
    }
    shown(StatusCode::OK, record, role).await
}

/// What a stream has told so far.
#[derive(Default)]
struct Told {
    state: Option<(State, i64)>,
    cases: usize,
}

impl Told {
    fn news(&mut self, submission: &Submission) -> Vec<Result<Event, axum::Error>> {
        let (mut events, state) = (Vec::new(), (submission.state, submission.regrades));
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
/// A new stream starts from the first case.
#[utoipa::path(get, path = "/api/v1/submissions/{id}/events", tag = "submissions", params(("id" = String, Path)),
    responses((status = 200, content_type = "text/event-stream", body = Object), (status = "4XX", body = Refusal)))]
async fn follow(hub: HubState, role: Role, Named(id): Named) -> Answer {
    let follower = Follower::new(hub.0, id);
    follower.look(Wanted::Summary).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    let batches = stream::unfold((follower, Told::default()), move |(mut follower, mut told)| async move {
        if let Some((state, _)) = told.state
            && (state == State::Done || !follower.pause().await)
        {
            return None;
        }
        let record = follower.look(Wanted::Result).await.ok()??;
        let (events, told) = blocking(move || (told.news(&Submission::of(record, role)), told)).await;
        Some((stream::iter(events), (follower, told)))
    });
    Ok(Sse::new(batches.flatten()).keep_alive(KeepAlive::default()).into_response())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// Only those to this problem.
    problem: Option<String>,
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

/// List submissions (admin)
#[utoipa::path(get, path = "/api/v1/submissions", tag = "submissions", params(Listing),
    responses((status = 200, body = Page), (status = "4XX", body = Refusal)))]
async fn list(hub: HubState, _: Admin, Query(Listing { problem, state, before, limit }): Query<Listing>) -> Answer {
    let limit = limit.unwrap_or(100);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(Refusal::malformed(format!("limit: it must be from 1 to {LARGEST_PAGE}")));
    }
    if !problem.as_deref().is_none_or(ProblemRow::is_name) {
        return Err(Refusal::unknown("problem"));
    }
    let filter = Filter { problem, state, before, most: i64::from(limit) + 1, ..Filter::default() };
    let mut records = hub.store.list(&filter, Wanted::Summary).await?;
    let has_more = records.len() > limit.into();
    records.truncate(limit.into());
    let next = records.last().map(|last| last.number).filter(|_| has_more);
    let submissions = records.into_iter().map(|record| Submission::of(record, Role::Admin)).collect();
    Ok(json(StatusCode::OK, Page { submissions, next }))
}

/// Grade a submission again, on its problem as that is now (admin)
#[utoipa::path(post, path = "/api/v1/submissions/{id}/regrade", tag = "submissions", params(("id" = String, Path)),
    responses((status = 202, body = Submission), (status = "4XX", body = Refusal)))]
async fn regrade(hub: HubState, _: Admin, Named(id): Named) -> Answer {
    hub.store.find(&id, Wanted::Summary).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    hub.store.regrade(Some(&id), None).await?;
    hub.new_work.notify_one();
    shown(StatusCode::ACCEPTED, hub.store.find(&id, Wanted::Summary).await?, Role::Admin).await
}

/// Delete a submission, done or not (admin)
#[utoipa::path(delete, path = "/api/v1/submissions/{id}", tag = "submissions", params(("id" = String, Path)),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn delete(hub: HubState, _: Admin, Named(id): Named) -> Answer {
    let record = hub.store.find(&id, Wanted::Summary).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    hub.store.delete(&record).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}
