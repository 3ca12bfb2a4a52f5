//! `/api/v1/problems/NAME/handout`: what a problem has for those who are to solve it.

use super::problems::OpenProblems;
use super::statement;
use crate::job::Data;
use crate::judge::{Blob, Problem};
use crate::model::units::{Bytes, nanos};
use crate::sandbox::CostModel;
use crate::server::api::refusal::{Named, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, json};
use crate::server::blocking;
use crate::toolchain::Language;
use axum::Extension;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use utoipa::ToSchema;
use utoipa_axum::routes;

const MAX_TEXT: Bytes = Bytes::kib(64);
const MAX_PDF: Bytes = Bytes::mib(32);

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(handout)).routes(routes!(pdf))
}

#[derive(Serialize, ToSchema)]
struct Handout {
    /// HTML with MathML. It has no script, and fetches nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    statement: Option<String>,
    /// Whether there is a `statement.pdf`.
    has_pdf: bool,
    samples: Vec<Sample>,
    /// The languages that may be submitted.
    languages: BTreeMap<String, ForLanguage>,
}

/// A unit test has no texts. One of more than 64 KiB is left out, and so is one that is generated when it is judged.
#[derive(Serialize, ToSchema)]
struct Sample {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Data>,
}

#[derive(Serialize, ToSchema)]
struct ForLanguage {
    /// Left out if it is derived from the jury's solutions. A result then has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit_ns: Option<u64>,
    memory_limit_bytes: u64,
    /// Files to start from, by name.
    starter: BTreeMap<String, Data>,
}

fn text(blob: &Blob) -> Option<Data> {
    blob.read(MAX_TEXT).ok().map(Data)
}

fn pdf_of(problem: &Problem) -> Option<&Blob> {
    problem.file(problem.statements().into_iter().find(|path| path.to_lowercase().ends_with(".pdf"))?)
}

impl Handout {
    fn of(problem: &Arc<Problem>) -> Self {
        let model = CostModel::default();
        let starter_code = problem.starter_code();
        let languages = problem.stated_limits().into_iter().map(|(language, (time, memory))| {
            // A header belongs to no one language.
            let is_own = |name: &str| {
                Language::of_file(name, &[])
                    .map_or(matches!(language, Language::C | Language::Cpp), |it| it == language)
            };
            let own = starter_code.iter().filter(|(name, _)| is_own(name));
            let starter = own.filter_map(|(name, blob)| Some((name.to_owned(), text(blob)?))).collect();
            let time_limit_ns = time.map(|time| nanos(model.time(time.fuel(model))));
            (language.name().to_owned(), ForLanguage { time_limit_ns, memory_limit_bytes: memory.0, starter })
        });
        let samples = problem.samples().map(|it| Sample {
            name: it.name.to_owned(),
            input: it.input.and_then(text),
            answer: it.answer.and_then(text),
        });
        Handout {
            statement: problem.statements().first().and_then(|path| statement::html(problem, path)),
            has_pdf: pdf_of(problem).is_some(),
            samples: samples.collect(),
            languages: languages.collect(),
        }
    }
}

/// A problem's statement, samples, limits and starter code
#[utoipa::path(get, path = "/api/v1/problems/{name}/handout", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 200, body = Handout), (status = "4XX", body = Refusal)))]
async fn handout(service: ServiceState, Extension(problems): Extension<OpenProblems>, Named(name): Named) -> Answer {
    let problem = problems.get(&service, &name).await?;
    Ok(blocking(move || json(StatusCode::OK, Handout::of(&problem))).await)
}

/// A problem's statement as a PDF, if it has one
#[utoipa::path(get, path = "/api/v1/problems/{name}/statement.pdf", tag = "problems", params(("name" = String, Path, example = "sum")),
    responses((status = 200, content_type = "application/pdf"), (status = "4XX", body = Refusal)))]
async fn pdf(service: ServiceState, Extension(problems): Extension<OpenProblems>, Named(name): Named) -> Answer {
    let problem = problems.get(&service, &name).await?;
    let content = blocking(move || pdf_of(&problem).map(|blob| blob.read(MAX_PDF))).await;
    Ok(([(header::CONTENT_TYPE, "application/pdf")], content.ok_or_else(|| Refusal::unknown("statement"))??)
        .into_response())
}
