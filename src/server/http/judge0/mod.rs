//! Judge0's routes for submissions, as an adapter over jobs.

mod compiler_options;
mod information;
mod languages;
mod reply;
mod request;

pub(in crate::server) use reply::callback_body;

use super::guard::Admin;
use super::refusal::{Named, Query, Refusal};
use super::{Answer, HubState, Routes, intake, json};
use crate::server::changes::Follower;
use crate::server::store::{Filter, Record, State, Wanted};
use crate::server::{Hub, blocking};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use reply::{Form, NOT_TEXT};
use request::Submitted;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

const LARGEST_BATCH: usize = 20;
const LARGEST_PAGE: i64 = 100;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(create, index)).routes(routes!(create_batch, read_batch));
    routes.routes(routes!(read, destroy)).merge(information::routes())
}

/// As in Judge0, a switch is on only if it is `true`.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asking {
    /// `true` if texts are in base64, both ways.
    base64_encoded: Option<String>,
    /// `true` to answer a new submission with its result.
    wait: Option<String>,
    /// Names with commas between them, or `*`.
    fields: Option<String>,
    /// For a batch, with commas between them.
    tokens: Option<String>,
    /// For the list, from 1.
    page: Option<u32>,
    /// For the list, up to 100.
    per_page: Option<u32>,
}

impl Asking {
    fn is_base64(&self) -> bool {
        self.base64_encoded.as_deref() == Some("true")
    }

    fn form(&self) -> Result<Form, Refusal> {
        Form::new(self.fields.as_deref(), self.is_base64())
    }
}

#[derive(Deserialize, ToSchema)]
#[schema(as = Judge0Batch)]
struct Batch {
    #[serde(default)]
    submissions: Vec<Submitted>,
}

fn check_batch_size(size: usize) -> Result<(), Refusal> {
    match size {
        0 => Err(Refusal::malformed("there should be at least one submission in a batch")),
        1..=LARGEST_BATCH => Ok(()),
        _ => Err(Refusal::malformed(format!(
            "number of submissions in a batch should be less than or equal to {LARGEST_BATCH}"
        ))),
    }
}

/// Submissions of `/api/v1` are not shown here, since they may hold secret data.
async fn find(hub: &Hub, token: &str, wanted: Wanted) -> Result<Option<Record>, Refusal> {
    Ok(hub.store.find(token, wanted).await?.filter(|record| record.judge0.is_some()))
}

/// Create a submission
#[utoipa::path(post, path = "/submissions", tag = "Judge0", params(Asking),
    request_body(content((Submitted = "application/json"), (Submitted = "application/x-www-form-urlencoded"))),
    responses((status = 201, body = Object), (status = "4XX", body = Object), (status = 503, body = Refusal)))]
async fn create(hub: HubState, Query(asking): Query<Asking>, request: Request) -> Answer {
    let kind = request.headers().get(header::CONTENT_TYPE);
    let is_form = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/x-www-form-urlencoded"));
    let (body, share) = intake::body(request, hub.options.max_body).await?;
    let (form, is_base64, own_hub) = (asking.form()?, asking.is_base64(), hub.clone());
    let admitted = blocking(move || {
        // curl calls any body a form.
        let submitted: Submitted = match is_form && !body.starts_with(b"{") {
            true => serde_urlencoded::from_bytes(&body).map_err(Refusal::malformed)?,
            false => serde_json::from_value(intake::parse_json(&body)?).map_err(Refusal::malformed)?,
        };
        Ok::<_, Refusal>(submitted.admit(is_base64, &own_hub.options))
    });
    let token = match admitted.await? {
        Ok(new) => intake::enqueue(&hub, vec![new]).await?.remove(0),
        Err(faults) => return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, faults)),
    };
    drop(share);
    if asking.wait.as_deref() == Some("true")
        && let Ok(Some(record)) = Follower::new(hub.0, token.clone()).until_done(form.wanted()).await
    {
        let reply = move || form.reply(&record).unwrap_or_else(|_| json!({"token": token, "error": NOT_TEXT}));
        return Ok(blocking(move || json(StatusCode::CREATED, reply())).await);
    }
    Ok(json(StatusCode::CREATED, json!({"token": token})))
}

/// Create up to 20 submissions
#[utoipa::path(post, path = "/submissions/batch", tag = "Judge0", params(Asking), request_body = Batch,
    responses((status = 201, body = Vec<Object>), (status = "4XX"), (status = 503, body = Refusal)))]
async fn create_batch(hub: HubState, Query(asking): Query<Asking>, request: Request) -> Answer {
    let ((body, _share), own_hub) = (intake::body(request, hub.options.max_body).await?, hub.clone());
    let admitted = blocking(move || {
        let Batch { submissions } = serde_json::from_value(intake::parse_json(&body)?).map_err(Refusal::malformed)?;
        check_batch_size(submissions.len())?;
        let each = submissions.into_iter().map(|submitted| submitted.admit(asking.is_base64(), &own_hub.options));
        Ok::<Vec<_>, Refusal>(each.collect())
    });
    let mut sound = Vec::new();
    let faults: Vec<_> = admitted.await?.into_iter().map(|one| one.map(|new| sound.push(new)).err()).collect();
    if sound.is_empty() {
        return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, faults));
    }
    let mut tokens = intake::enqueue(&hub, sound).await?.into_iter();
    let replies =
        faults.into_iter().map(|faults| faults.map_or_else(|| json!({"token": tokens.next()}), |it| json!(it)));
    Ok(json(StatusCode::CREATED, replies.collect::<Vec<_>>()))
}

/// Get a submission
#[utoipa::path(get, path = "/submissions/{token}", tag = "Judge0", params(("token" = String, Path), Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn read(hub: HubState, Named(token): Named, Query(asking): Query<Asking>) -> Answer {
    let form = asking.form()?;
    let record = find(&hub, &token, form.wanted()).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    blocking(move || Ok(json(StatusCode::OK, form.reply(&record)?))).await
}

/// Get up to 20 submissions
#[utoipa::path(get, path = "/submissions/batch", tag = "Judge0", params(Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn read_batch(hub: HubState, Query(asking): Query<Asking>) -> Answer {
    let (form, mut records) = (asking.form()?, Vec::new());
    let tokens: Vec<_> = asking.tokens.as_deref().unwrap_or_default().trim().split_terminator(',').collect();
    check_batch_size(tokens.len())?;
    for token in tokens {
        records.push(find(&hub, token.trim(), form.wanted()).await?);
    }
    blocking(move || {
        let replies = records.iter().map(|record| record.as_ref().map_or(Ok(Value::Null), |it| form.reply(it)));
        Ok(json(StatusCode::OK, json!({"submissions": replies.collect::<Result<Vec<_>, _>>()?})))
    })
    .await
}

/// List submissions (admin)
#[utoipa::path(get, path = "/submissions", tag = "Judge0", params(Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn index(hub: HubState, _: Admin, Query(asking): Query<Asking>) -> Answer {
    let (form, page, size) =
        (asking.form()?, i64::from(asking.page.unwrap_or(1)), asking.per_page.unwrap_or(20).into());
    if page == 0 || !(1..=LARGEST_PAGE).contains(&size) {
        return Err(Refusal::malformed(format!("page starts at 1, and per_page is from 1 to {LARGEST_PAGE}")));
    }
    let filter = Filter { only_judge0: true, skipped: (page - 1) * size, most: size, ..Filter::default() };
    let (records, count) = (hub.store.list(&filter, form.wanted()).await?, hub.store.count_of_judge0().await?);
    let pages = (count + size - 1) / size;
    let meta = json!({
        "current_page": page,
        "next_page": (page < pages).then_some(page + 1),
        "prev_page": (page > 1).then_some(page - 1),
        "total_pages": pages,
        "total_count": count,
    });
    blocking(move || {
        let replies = records.iter().map(|record| form.reply(record)).collect::<Result<Vec<_>, _>>()?;
        Ok(json(StatusCode::OK, json!({"submissions": replies, "meta": meta})))
    })
    .await
}

/// Delete a submission that has ended (admin)
#[utoipa::path(delete, path = "/submissions/{token}", tag = "Judge0", params(("token" = String, Path), Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn destroy(hub: HubState, _: Admin, Named(token): Named, Query(asking): Query<Asking>) -> Answer {
    let form = Form::new(asking.fields.as_deref(), true)?;
    let record = find(&hub, &token, form.wanted()).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    if record.state != State::Done {
        return Err(Refusal::malformed("submission cannot be deleted because it has not ended"));
    }
    hub.store.delete(&record).await?;
    blocking(move || Ok(json(StatusCode::OK, form.reply(&record)?))).await
}
