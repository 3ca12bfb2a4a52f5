//! `/api/v1/classes`: an export of Moodle or Canvas in, and marks and feedback out. All of it is the admin's.

use super::DIALECT;
use super::problems::OpenProblems;
use super::view::{Member, Submission};
use crate::course::{Gradebook, feedback_zip};
use crate::job::{Data, JobDocument, JobResult};
use crate::judge::{Grade, Handin, JudgeReport, Package, Problem};
use crate::model::units::Bytes;
use crate::server::api::caller::Admin;
use crate::server::api::client::Client;
use crate::server::api::refusal::{Named, Query, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, intake, json, stored, timestamp};
use crate::server::store::{ClassRow, NewSubmission, Record, State};
use crate::server::{Options, Service, blocking};
use axum::Extension;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

pub(super) fn routes() -> Routes {
    let routes = Routes::new()
        .routes(routes!(grade_class))
        .routes(routes!(list_classes))
        .routes(routes!(show_class, delete_class));
    routes.routes(routes!(marks)).routes(routes!(feedback)).routes(routes!(fill_gradebook))
}

#[derive(Serialize, ToSchema)]
struct Class {
    id: String,
    problem: String,
    created_at: String,
    students: i64,
    /// Without their cases and results. A list of classes has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    submissions: Vec<Submission>,
}

#[derive(Serialize, ToSchema)]
struct Classes {
    classes: Vec<Class>,
}

impl From<ClassRow> for Class {
    fn from(ClassRow { id, problem, created_ms, students }: ClassRow) -> Self {
        Class { id, problem, created_at: timestamp(created_ms), students, submissions: Vec::new() }
    }
}

/// A student whose files cannot be read still gets a submission, so that nobody goes missing from the marks.
fn submissions(id: &str, problem: &Problem, export: Vec<u8>, options: &Options) -> Result<Vec<NewSubmission>, Refusal> {
    const LABEL: &str = "the export";
    let handins = Handin::class_in(Package::unzip(export, LABEL)?, LABEL.as_ref(), true)?;
    if handins.len() > options.max_queue as usize {
        return Err(Refusal::unusable(format!(
            "{LABEL} has more students than --max-queue, which is {}",
            options.max_queue
        )));
    }
    let mut size = 0;
    let mut all = Vec::new();
    for handin in handins {
        let read = handin.read(problem);
        let (files, language) =
            read.as_ref().map_or((Default::default(), None), |(files, it)| (files.clone(), Some(*it)));
        size += files.size().0;
        if Bytes(size) > options.max_problem {
            return Err(Refusal::unusable(format!(
                "{LABEL} unpacks to more than the limit of {}",
                options.max_problem
            )));
        }
        let job = JobDocument {
            problem: Some(problem.name().to_owned()),
            language: language.map(|language| language.name().to_owned()),
            files: files.iter().map(|(name, content)| (name.to_owned(), Data(content.to_vec()))).collect(),
            ..JobDocument::default()
        };
        let member = Member {
            name: handin.id().to_owned(),
            student: handin.student().cloned(),
            fault: read.err().map(|it| it.to_string()),
        };
        // The class takes its turns as one client, so that it holds up no learner.
        let mut new = intake::unchecked(job, language, &DIALECT, &Client(format!("class {id}")));
        new.labels.class = Some(id.to_owned());
        new.dialect_fields = serde_json::to_string(&member).ok();
        all.push(new);
    }
    Ok(all)
}

async fn members(service: &Service, id: &str) -> Result<Vec<Record>, Refusal> {
    Some(service.store.members(id).await?).filter(|all| !all.is_empty()).ok_or_else(|| Refusal::unknown("class"))
}

async fn shown(service: &Service, status: StatusCode, id: String) -> Answer {
    let records = members(service, &id).await?;
    let problem = records[0].problem.clone().unwrap_or_default();
    let row = ClassRow { id, problem, created_ms: records[0].created_ms, students: records.len() as i64 };
    Ok(blocking(move || {
        json(status, Class { submissions: records.into_iter().map(Submission::summary).collect(), ..row.into() })
    })
    .await)
}

async fn report(service: &Service, id: &str) -> Result<JudgeReport, Refusal> {
    let records = members(service, id).await?;
    if records.iter().any(|record| record.state != State::Done) {
        return Err(Refusal::new(StatusCode::CONFLICT, "the class is still being graded"));
    }
    let grade = |record: &Record| {
        let Member { name, student, fault } = stored(&record.dialect_fields)?;
        let JobResult { grade, message, .. } = stored(&record.result)?;
        let unjudged = || Grade { message: fault.or(message), ..Grade::unjudged(String::new(), String::new()) };
        Some(Grade { path: name.clone(), id: name, student, ..grade.unwrap_or_else(unjudged) })
    };
    let problem = records[0].problem.clone().unwrap_or_default();
    let grades = blocking(move || records.iter().map(grade).collect::<Option<_>>()).await;
    Ok(JudgeReport::new(
        problem,
        Vec::new(),
        grades.ok_or_else(|| Refusal::unusable("a stored result cannot be read"))?,
    ))
}

/// Grade a class
///
/// The body is the zip that Moodle or Canvas exports, or one with a folder for each student.
#[utoipa::path(post, path = "/api/v1/problems/{name}/classes", tag = "classes", params(("name" = String, Path, example = "sum")),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 201, body = Class), (status = "4XX", body = Refusal), (status = 503, body = Refusal)))]
async fn grade_class(
    service: ServiceState,
    _: Admin,
    Extension(problems): Extension<OpenProblems>,
    Named(name): Named,
    request: Request,
) -> Answer {
    let (export, _share) = intake::body(request, service.options.max_problem).await?;
    let problem = problems.get(&service, &name).await?;
    let id = uuid::Uuid::new_v4().to_string();
    let own_id = id.clone();
    let own_service = service.clone();
    intake::enqueue(&service, blocking(move || submissions(&own_id, &problem, export, &own_service.options)).await?)
        .await?;
    shown(&service, StatusCode::CREATED, id).await
}

/// List the classes, the newest first
#[utoipa::path(get, path = "/api/v1/classes", tag = "classes", responses((status = 200, body = Classes), (status = "4XX", body = Refusal)))]
async fn list_classes(service: ServiceState, _: Admin) -> Answer {
    Ok(json(StatusCode::OK, Classes { classes: service.store.classes().await?.into_iter().map(Class::from).collect() }))
}

/// A class, and how far each student's submission has come
#[utoipa::path(get, path = "/api/v1/classes/{id}", tag = "classes", params(("id" = String, Path)),
    responses((status = 200, body = Class), (status = "4XX", body = Refusal)))]
async fn show_class(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    shown(&service, StatusCode::OK, id).await
}

/// Delete a class with all its submissions
#[utoipa::path(delete, path = "/api/v1/classes/{id}", tag = "classes", params(("id" = String, Path)),
    responses((status = 204), (status = "4XX", body = Refusal)))]
async fn delete_class(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    members(&service, &id).await?;
    service.store.delete_class(&id).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// A row for each student
#[utoipa::path(get, path = "/api/v1/classes/{id}/marks.csv", tag = "classes", params(("id" = String, Path)),
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = Refusal)))]
async fn marks(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    let report = report(&service, &id).await?;
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], blocking(move || report.csv()).await).into_response())
}

/// A page for each student, as Moodle and Canvas import it
#[utoipa::path(get, path = "/api/v1/classes/{id}/feedback.zip", tag = "classes", params(("id" = String, Path)),
    responses((status = 200, content_type = "application/zip"), (status = "4XX", body = Refusal)))]
async fn feedback(service: ServiceState, _: Admin, Named(id): Named) -> Answer {
    let report = report(&service, &id).await?;
    Ok(([(header::CONTENT_TYPE, "application/zip")], blocking(move || feedback_zip(&report)).await?).into_response())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filling {
    /// The title of the column for the marks, where that is not clear.
    column: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Filled {
    csv: String,
    /// How many marks went in.
    marked: usize,
    /// A sentence on each student or row that found no match.
    unmatched: Vec<String>,
}

/// Fill in a gradebook
///
/// The body is Moodle's grading worksheet or Canvas's gradebook. It is not kept.
#[utoipa::path(post, path = "/api/v1/classes/{id}/gradebook", tag = "classes", params(("id" = String, Path), Filling),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, body = Filled), (status = "4XX", body = Refusal)))]
async fn fill_gradebook(
    service: ServiceState,
    _: Admin,
    Named(id): Named,
    Query(Filling { column }): Query<Filling>,
    request: Request,
) -> Answer {
    let (sheet, _share) = intake::body(request, service.options.max_body).await?;
    let report = report(&service, &id).await?;
    let filled =
        blocking(move || Gradebook::parse(&sheet, column.as_deref(), &report.problem).map(|it| it.fill(&report)))
            .await?;
    Ok(json(StatusCode::OK, Filled { csv: filled.csv, marked: filled.marked, unmatched: filled.unmatched }))
}
