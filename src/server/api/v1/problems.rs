//! `/api/v1/problems`

use super::DIALECT;
use super::submissions::shown;
use super::view::Submission;
use crate::host::memory_cache::MemoryCache;
use crate::job::JobDocument;
use crate::judge::Problem;
use crate::server::api::caller::{Admin, Caller};
use crate::server::api::client::Client;
use crate::server::api::refusal::{Named, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, intake, json};
use crate::server::store::{ProblemRow, Wanted};
use crate::server::{Service, blocking};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Serialize;
use std::sync::Arc;
use tokio::runtime::Handle;
use utoipa::ToSchema;
use utoipa_axum::routes;

const KEPT_PROBLEMS: usize = 64;

pub(super) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(list_problems)).routes(routes!(show_problem, upload, delete_problem));
    routes.routes(routes!(regrade_problem)).routes(routes!(verify_problem))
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

/// The problems that the routes have read, by revision.
#[derive(Clone)]
pub(in crate::server::api) struct OpenProblems(Arc<MemoryCache<String, Arc<Problem>>>);

impl Default for OpenProblems {
    fn default() -> Self {
        OpenProblems(Arc::new(MemoryCache::new(KEPT_PROBLEMS)))
    }
}

impl OpenProblems {
    pub(super) async fn get(self, service: &Arc<Service>, name: &str) -> Result<Arc<Problem>, Refusal> {
        let row = find(service, name).await?;
        let service = service.clone();
        let open = move || {
            let package = Handle::current().block_on(service.store.package(&row.name))?;
            let package = package.ok_or_else(|| Refusal::unknown("problem"))?;
            let size = package.len();
            Ok((Arc::new(Problem::from_zip(&row.name, package)?), size))
        };
        blocking(move || self.0.get(&row.revision, open)).await
    }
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

/// Verify a problem, as `fuelgauge verify` does (admin)
///
/// The result of the submission has the `verification`.
#[utoipa::path(post, path = "/api/v1/problems/{name}/verify", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 201, body = Submission), (status = "4XX", body = Refusal), (status = 503, body = Refusal)))]
async fn verify_problem(service: ServiceState, _: Admin, client: Client, Named(name): Named) -> Answer {
    let job = JobDocument { problem: Some(find(&service, &name).await?.name), verify: true, ..JobDocument::default() };
    let id = intake::enqueue(&service, vec![intake::unchecked(job, None, &DIALECT, &client)]).await?.remove(0);
    shown(&service, StatusCode::CREATED, service.store.find(&id, Wanted::Summary).await?, Caller::Admin).await
}
