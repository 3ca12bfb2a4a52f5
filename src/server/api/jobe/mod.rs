//! Jobe's routes, which Moodle's CodeRunner calls, as an adapter over jobs.

mod reply;
mod run_spec;

use super::client::Client;
use super::refusal::{Named, Refusal};
use super::{Dialect, Routes, ServiceState, intake, json};
use crate::job::from_base64;
use crate::server::follower::Follower;
use crate::server::store::{Outage, Wanted};
use crate::server::{Service, blocking};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use reply::RunResult;
use run_spec::{LANGUAGES, RunSpec};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

/// Jobe's own scripts check the words of its refusals.
const MISSING_FILE: &str = "One or more of the specified files is missing/unavailable";
const LONGEST_FILE_ID: usize = 128;

pub(super) const DIALECT: Dialect = Dialect { name: "jobe", routes, callback_body: None };

fn routes() -> Routes {
    Routes::new().routes(routes!(jobe_languages)).routes(routes!(jobe_run)).routes(routes!(put_file, check_file))
}

/// Jobe gives the cause of a refusal as a bare string, and has 400 for all that is wrong with a request.
struct JobeRefusal(Refusal);

impl From<Refusal> for JobeRefusal {
    fn from(refusal: Refusal) -> Self {
        JobeRefusal(refusal)
    }
}

impl From<Outage> for JobeRefusal {
    fn from(outage: Outage) -> Self {
        JobeRefusal(outage.into())
    }
}

impl IntoResponse for JobeRefusal {
    fn into_response(self) -> Response {
        let Refusal { status, error } = self.0;
        json(if status == StatusCode::UNPROCESSABLE_ENTITY { StatusCode::BAD_REQUEST } else { status }, error)
    }
}

#[derive(Deserialize, ToSchema)]
#[schema(as = JobeRun)]
struct Run {
    run_spec: RunSpec,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = JobeFile)]
struct File {
    /// In base64.
    file_contents: String,
}

fn check_file_id(id: &str) -> Result<(), Refusal> {
    let is_plain = (1..=LONGEST_FILE_ID).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_plain.then_some(()).ok_or_else(|| Refusal::malformed("a file's id is letters and digits"))
}

async fn support_file(service: &Service, id: &str) -> Result<Vec<u8>, Refusal> {
    check_file_id(id)?;
    service.store.support_file(id).await?.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, MISSING_FILE))
}

async fn parsed<T: serde::de::DeserializeOwned + Send + 'static>(body: Vec<u8>) -> Result<T, Refusal> {
    blocking(move || serde_path_to_error::deserialize(intake::parse_json(&body)?).map_err(Refusal::malformed)).await
}

/// Each language's id and version
#[utoipa::path(get, path = "/jobe/index.php/restapi/languages", tag = "Jobe", responses((status = 200, body = Vec<Vec<String>>)))]
async fn jobe_languages() -> Response {
    json(StatusCode::OK, LANGUAGES.map(|(id, language)| [id, language.facts().judge0.title]))
}

/// Run a program, and answer with its result
///
/// Nothing of it is kept. If a support file is missing, the status is 404.
#[utoipa::path(post, path = "/jobe/index.php/restapi/runs", tag = "Jobe", request_body = Run,
    responses((status = 200, body = RunResult), (status = "4XX"), (status = 503)))]
async fn jobe_run(service: ServiceState, client: Client, request: Request) -> Result<Response, JobeRefusal> {
    let (body, share) = intake::body(request, service.options.max_body).await?;
    let Run { run_spec } = parsed(body).await?;
    let mut job = run_spec.job(&service.options)?;
    let mut size = 0;
    for (id, name) in run_spec.support_files()? {
        let content = support_file(&service, id).await?;
        size += content.len() as u64;
        if size > service.options.max_body.0 {
            return Err(
                Refusal::malformed(format!("the files are past the limit of {}", service.options.max_body)).into()
            );
        }
        job.files.insert(name.to_owned(), crate::job::Data(content));
    }
    if let Err(cause) = run_spec.apply_compiler_options(&mut job) {
        return Ok(json(StatusCode::OK, RunResult::compile_error(cause)));
    }
    let own_service = service.clone();
    let new = blocking(move || intake::admit(job, &DIALECT, &client, &own_service.options)).await?;
    let Ok(mut tokens) = intake::enqueue(&service, vec![new]).await else {
        return Ok(json(StatusCode::OK, RunResult::overload()));
    };
    drop(share);
    let record = Follower::new(service.0.clone(), tokens.remove(0)).until_done(Wanted::Result).await?;
    let record = record.ok_or_else(|| Refusal::for_now("the run was deleted"))?;
    let result = RunResult::of(&service, &record).await?;
    service.store.delete(record.number).await?;
    Ok(json(StatusCode::OK, result))
}

/// Keep a support file
#[utoipa::path(put, path = "/jobe/index.php/restapi/files/{id}", tag = "Jobe", params(("id" = String, Path)), request_body = File,
    responses((status = 204), (status = "4XX")))]
async fn put_file(service: ServiceState, Named(id): Named, request: Request) -> Result<StatusCode, JobeRefusal> {
    check_file_id(&id)?;
    let (body, _share) = intake::body(request, service.options.max_body).await?;
    let File { file_contents } = parsed(body).await?;
    service.store.put_support_file(&id, &from_base64(&file_contents).map_err(Refusal::malformed)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Whether a support file is there
#[utoipa::path(head, path = "/jobe/index.php/restapi/files/{id}", tag = "Jobe", params(("id" = String, Path)),
    responses((status = 204), (status = "4XX")))]
async fn check_file(service: ServiceState, Named(id): Named) -> Result<StatusCode, JobeRefusal> {
    support_file(&service, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}
