//! `/api/v1/problems`

use crate::judge::Problem;
use crate::server::api::guard::Admin;
use crate::server::api::refusal::{Named, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, intake, json};
use crate::server::store::ProblemRow;
use crate::server::{Service, blocking};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(list_problems)).routes(routes!(show_problem, upload, delete_problem));
    routes.routes(routes!(regrade_problem))
}

#[derive(Serialize, ToSchema)]
struct Problems {
    problems: Vec<ProblemRow>,
}

#[derive(Serialize, ToSchema)]
struct Regraded {
    /// How many submissions were queued again.
    queued: usize,
}

async fn find(service: &Service, name: &str) -> Result<ProblemRow, Refusal> {
    service.store.problem(name).await?.ok_or_else(|| Refusal::unknown("problem"))
}

/// List the problems
#[utoipa::path(get, path = "/api/v1/problems", tag = "problems", responses((status = 200, body = Problems)))]
async fn list_problems(service: ServiceState) -> Answer {
    Ok(json(StatusCode::OK, Problems { problems: service.store.problems().await? }))
}

/// One problem
#[utoipa::path(get, path = "/api/v1/problems/{name}", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 200, body = ProblemRow), (status = "4XX", body = Refusal)))]
async fn show_problem(service: ServiceState, Named(name): Named) -> Answer {
    Ok(json(StatusCode::OK, find(&service, &name).await?))
}

/// Add or replace a problem (admin)
///
/// The body is a zip that `fuelgauge judge` reads.
#[utoipa::path(put, path = "/api/v1/problems/{name}", tag = "problems", params(("name" = String, Path, example = "sum")),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 201, body = ProblemRow), (status = "4XX", body = Refusal)))]
async fn upload(service: ServiceState, _: Admin, Named(name): Named, request: Request) -> Answer {
    let (package, _share) = intake::body(request, service.options.max_problem).await?;
    if !ProblemRow::is_name(&name) {
        return Err(Refusal::unusable("a problem's name is a letter or digit, and up to 63 more of those or of ._-"));
    }
    let own_name = name.clone();
    let (problem, package) = blocking(move || (Problem::from_zip(&own_name, package.clone()), package)).await;
    let problem = problem?;
    let total = service.options.total_memory;
    if service.options.jobs > 0 && problem.most_memory() > total {
        let needed = problem.most_memory();
        return Err(Refusal::unusable(format!("a case may need {needed}, and the server's --total-memory is {total}")));
    }
    let row = ProblemRow { name, revision: uuid::Uuid::new_v4().to_string(), cases: problem.case_count() as i64 };
    service.store.put_problem(&row, &package).await?;
    Ok(json(StatusCode::CREATED, row))
}

/// Delete a problem (admin)
///
/// The results of its submissions stay.
#[utoipa::path(delete, path = "/api/v1/problems/{name}", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn delete_problem(service: ServiceState, _: Admin, Named(name): Named) -> Answer {
    service.store.delete_problem(&find(&service, &name).await?).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Grade all submissions to a problem again, behind any new ones (admin)
#[utoipa::path(post, path = "/api/v1/problems/{name}/regrade", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 202, body = Regraded), (status = "4XX", body = Refusal)))]
async fn regrade_problem(service: ServiceState, _: Admin, Named(name): Named) -> Answer {
    let queued = service.store.regrade(None, Some(&find(&service, &name).await?.name)).await?;
    service.new_work.notify_one();
    Ok(json(StatusCode::ACCEPTED, Regraded { queued }))
}
