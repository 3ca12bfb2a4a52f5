//! Judge0's routes for submissions, as an adapter over jobs.

mod information;
mod languages;
mod reply;
mod request;

use super::caller::Admin;
use super::client::Client;
use super::refusal::{Named, Query, Refusal};
use super::{Answer, Dialect, Routes, ServiceState, intake, json, with_outputs};
use crate::server::follower::Follower;
use crate::server::splices::Splices;
use crate::server::store::{Filter, Outage, Record, State, Wanted};
use crate::server::{Service, blocking};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use futures_util::stream;
use reply::{Form, NOT_TEXT};
use request::Submitted;
use serde::Deserialize;
use serde_json::{Value, json};
use std::convert::Infallible;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

const LARGEST_BATCH: usize = 20;
const LARGEST_PAGE: i64 = 100;

pub(super) const DIALECT: Dialect = Dialect { name: "judge0", routes, callback_body: Some(reply::callback_body) };

fn routes() -> Routes {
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
async fn find(service: &Service, token: &str, wanted: Wanted) -> Result<Option<Record>, Refusal> {
    Ok(service.store.find(token, wanted).await?.filter(|record| record.dialect == DIALECT.name))
}

async fn multipart_as_json(body: Vec<u8>, boundary: String) -> multer::Result<Vec<u8>> {
    let mut parts = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let mut fields = serde_json::Map::new();
    while let Some(part) = parts.next_field().await? {
        fields.insert(part.name().unwrap_or_default().to_owned(), part.text().await?.into());
    }
    Ok(Value::Object(fields).to_string().into_bytes())
}

/// Create a submission
#[utoipa::path(post, path = "/submissions", tag = "Judge0", params(Asking),
    request_body(content((Submitted = "application/json"), (Submitted = "application/x-www-form-urlencoded"), (Submitted = "multipart/form-data"))),
    responses((status = 201, body = Object), (status = "4XX", body = Object), (status = 503, body = Refusal)))]
async fn create(service: ServiceState, client: Client, Query(asking): Query<Asking>, request: Request) -> Answer {
    let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let is_form = kind.to_ascii_lowercase().starts_with("application/x-www-form-urlencoded");
    let boundary = multer::parse_boundary(kind).ok();
    let (mut body, share) = intake::body(request, service.options.max_body).await?;
    if let Some(boundary) = boundary {
        body = multipart_as_json(body, boundary).await.map_err(Refusal::malformed)?;
    }
    let form = asking.form()?;
    let is_base64 = asking.is_base64();
    let own_service = service.clone();
    let admitted = blocking(move || {
        // curl calls any body a form.
        let submitted: Submitted = match is_form && !body.starts_with(b"{") {
            true => serde_urlencoded::from_bytes(&body).map_err(Refusal::malformed)?,
            false => serde_json::from_value(intake::parse_json(&body)?).map_err(Refusal::malformed)?,
        };
        Ok::<_, Refusal>(submitted.admit(is_base64, &client, &own_service.options))
    });
    let token = match admitted.await? {
        Ok(new) => intake::enqueue(&service, vec![new]).await?.remove(0),
        Err(faults) => return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, faults)),
    };
    drop(share);
    if asking.wait.as_deref() == Some("true")
        && let Ok(Some(record)) = Follower::new(service.0.clone(), token.clone()).until_done(form.wanted()).await
    {
        let answer = move |splices: &Splices| {
            let reply = form.reply(&record, splices).unwrap_or_else(|_| json!({"token": token, "error": NOT_TEXT}));
            Ok(json(StatusCode::CREATED, reply))
        };
        return with_outputs(&service, answer).await;
    }
    Ok(json(StatusCode::CREATED, json!({"token": token})))
}

/// Create up to 20 submissions
#[utoipa::path(post, path = "/submissions/batch", tag = "Judge0", params(Asking), request_body = Batch,
    responses((status = 201, body = Vec<Object>), (status = "4XX"), (status = 503, body = Refusal)))]
async fn create_batch(service: ServiceState, client: Client, Query(asking): Query<Asking>, request: Request) -> Answer {
    let (body, _share) = intake::body(request, service.options.max_body).await?;
    let own_service = service.clone();
    let admitted = blocking(move || {
        let Batch { submissions } = serde_json::from_value(intake::parse_json(&body)?).map_err(Refusal::malformed)?;
        check_batch_size(submissions.len())?;
        let each =
            submissions.into_iter().map(|submitted| submitted.admit(asking.is_base64(), &client, &own_service.options));
        Ok::<Vec<_>, Refusal>(each.collect())
    });
    let mut sound = Vec::new();
    let faults: Vec<_> = admitted.await?.into_iter().map(|one| one.map(|new| sound.push(new)).err()).collect();
    if sound.is_empty() {
        return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, faults));
    }
    let mut tokens = intake::enqueue(&service, sound).await?.into_iter();
    let replies =
        faults.into_iter().map(|faults| faults.map_or_else(|| json!({"token": tokens.next()}), |it| json!(it)));
    Ok(json(StatusCode::CREATED, replies.collect::<Vec<_>>()))
}

/// Get a submission
#[utoipa::path(get, path = "/submissions/{token}", tag = "Judge0", params(("token" = String, Path), Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn read(service: ServiceState, Named(token): Named, Query(asking): Query<Asking>) -> Answer {
    let form = asking.form()?;
    let record = find(&service, &token, form.wanted()).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    with_outputs(&service, move |splices| Ok(json(StatusCode::OK, form.reply(&record, splices)?))).await
}

/// Get up to 20 submissions
#[utoipa::path(get, path = "/submissions/batch", tag = "Judge0", params(Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn read_batch(service: ServiceState, Query(asking): Query<Asking>) -> Answer {
    let form = asking.form()?;
    let mut records = Vec::new();
    let tokens: Vec<_> = asking.tokens.as_deref().unwrap_or_default().trim().split_terminator(',').collect();
    check_batch_size(tokens.len())?;
    for token in tokens {
        records.push(find(&service, token.trim(), form.wanted()).await?);
    }
    with_outputs(&service, move |splices| {
        let replies =
            records.iter().map(|record| record.as_ref().map_or(Ok(Value::Null), |it| form.reply(it, splices)));
        Ok(json(StatusCode::OK, json!({"submissions": replies.collect::<Result<Vec<_>, _>>()?})))
    })
    .await
}

/// List submissions (admin)
#[utoipa::path(get, path = "/submissions", tag = "Judge0", params(Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn index(service: ServiceState, _: Admin, Query(asking): Query<Asking>) -> Answer {
    let form = asking.form()?;
    let page = i64::from(asking.page.unwrap_or(1));
    let size = asking.per_page.unwrap_or(20).into();
    if page == 0 || !(1..=LARGEST_PAGE).contains(&size) {
        return Err(Refusal::malformed(format!("page starts at 1, and per_page is from 1 to {LARGEST_PAGE}")));
    }
    let filter = Filter { dialect: Some(DIALECT.name), skipped: (page - 1) * size, most: size, ..Filter::default() };
    let records = service.store.list(&filter, form.wanted()).await?;
    let count = service.store.count_in_dialect(DIALECT.name).await?;
    let pages = (count + size - 1) / size;
    let meta = json!({
        "current_page": page,
        "next_page": (page < pages).then_some(page + 1),
        "prev_page": (page > 1).then_some(page - 1),
        "total_pages": pages,
        "total_count": count,
    });
    with_outputs(&service, move |splices| {
        let replies = records.iter().map(|record| form.reply(record, splices)).collect::<Result<Vec<_>, _>>()?;
        Ok(json(StatusCode::OK, json!({"submissions": replies, "meta": meta})))
    })
    .await
}

/// Delete a submission that has ended (admin)
#[utoipa::path(delete, path = "/submissions/{token}", tag = "Judge0", params(("token" = String, Path), Asking),
    responses((status = 200, body = Object), (status = "4XX", body = Refusal)))]
async fn destroy(service: ServiceState, _: Admin, Named(token): Named, Query(asking): Query<Asking>) -> Answer {
    let form = Form::new(asking.fields.as_deref(), true)?;
    let record = find(&service, &token, form.wanted()).await?.ok_or_else(|| Refusal::unknown("submission"))?;
    if record.state != State::Done {
        return Err(Refusal::malformed("submission cannot be deleted because it has not ended"));
    }
    // The outputs go with the submission, so the whole answer is made first.
    let number = record.number;
    let splices = Splices::default();
    let (reply, splices) = blocking(move || (form.reply(&record, &splices).map(|it| it.to_string()), splices)).await;
    let reply = splices.expand_whole(service.0.clone(), reply?.as_bytes()).await.map_err(Outage::from)?;
    service.store.delete(number).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], reply).into_response())
}
