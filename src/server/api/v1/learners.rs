//! `/api/v1/learners` and `/api/v1/me`

use crate::model::text::printable;
use crate::model::units::nanos;
use crate::server::api::caller::{Admin, Caller, KEY_PREFIX};
use crate::server::api::refusal::{Named, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, intake, json, timestamp};
use crate::server::store::LearnerRow;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use utoipa::ToSchema;
use utoipa_axum::routes;

const MOST_AT_ONCE: usize = 5000;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(me)).routes(routes!(list_learners, issue_keys)).routes(routes!(revoke_key))
}

#[derive(Serialize, ToSchema)]
struct Me {
    /// `anonymous`, `learner`, `site` or `admin`.
    role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    learner: Option<String>,
    /// Of a plain run that sets none.
    time_limit_ns: u64,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Names {
    names: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Learner {
    name: String,
    /// It is shown only when it is issued.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    issued_at: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Learners {
    learners: Vec<Learner>,
}

/// Who the server takes the caller for
#[utoipa::path(get, path = "/api/v1/me", tag = "learners", responses((status = 200, body = Me), (status = "4XX", body = Refusal)))]
async fn me(service: ServiceState, caller: Caller) -> Answer {
    let role = match caller {
        Caller::Anonymous => "anonymous",
        Caller::Learner(_) => "learner",
        Caller::Site => "site",
        Caller::Admin => "admin",
    };
    let model = crate::CostModel::default();
    let time = model.time(crate::Limits::default().time.fuel(model)).min(service.options.max_time);
    Ok(json(StatusCode::OK, Me { role, learner: caller.learner().cloned(), time_limit_ns: nanos(time) }))
}

/// List the learners who have a key (admin)
#[utoipa::path(get, path = "/api/v1/learners", tag = "learners", responses((status = 200, body = Learners), (status = "4XX", body = Refusal)))]
async fn list_learners(service: ServiceState, _: Admin) -> Answer {
    let shown = |row: LearnerRow| Learner { name: row.name, key: None, issued_at: Some(timestamp(row.issued_ms)) };
    Ok(json(StatusCode::OK, Learners { learners: service.store.learners().await?.into_iter().map(shown).collect() }))
}

/// Issue a key to each of some learners (admin)
///
/// A learner's earlier key stops working, and the submissions stay theirs.
#[utoipa::path(post, path = "/api/v1/learners", tag = "learners", request_body = Names,
    responses((status = 201, body = Learners), (status = "4XX", body = Refusal)))]
async fn issue_keys(service: ServiceState, _: Admin, request: Request) -> Answer {
    let (body, _share) = intake::body(request, service.options.max_body).await?;
    let Names { names } = serde_json::from_value(intake::parse_json(&body)?).map_err(Refusal::malformed)?;
    if names.len() > MOST_AT_ONCE {
        return Err(Refusal::unusable(format!("names: there may be at most {MOST_AT_ONCE}")));
    }
    let mut seen = BTreeSet::new();
    let mut keys = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        // Two people with one name would read each other's work.
        if !LearnerRow::is_name(name) || !seen.insert(name) {
            return Err(Refusal::unusable(format!("names: \"{}\" is given twice, or is no name", printable(name))));
        }
        keys.push((name.to_owned(), format!("{KEY_PREFIX}{}", uuid::Uuid::new_v4().simple())));
    }
    service.store.put_keys(&keys).await?;
    let learners = keys.into_iter().map(|(name, key)| Learner { name, key: Some(key), issued_at: None }).collect();
    Ok(json(StatusCode::CREATED, Learners { learners }))
}

/// Revoke a learner's key (admin)
///
/// The submissions stay.
#[utoipa::path(delete, path = "/api/v1/learners/{name}", tag = "learners", params(("name" = String, Path)),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn revoke_key(service: ServiceState, _: Admin, Named(name): Named) -> Answer {
    let had_key = LearnerRow::is_name(&name) && service.store.revoke(&name).await?;
    had_key.then(|| StatusCode::NO_CONTENT.into_response()).ok_or_else(|| Refusal::unknown("learner"))
}
