//! The routes, and what every request passes through.

mod caller;
mod client;
mod compiler_options;
mod guard;
mod intake;
mod jobe;
mod judge0;
mod operations;
mod page;
mod rate;
mod refusal;
mod v1;

use super::splices::Splices;
use super::store::Record;
use super::{Service, blocking};
use axum::body::Body;
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Extension, Router, ServiceExt};
use futures_util::TryStreamExt;
use refusal::Refusal;
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::normalize_path::NormalizePath;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{Info, OpenApi, SecurityRequirement};
use utoipa_axum::router::OpenApiRouter;

type Routes = OpenApiRouter<Arc<Service>>;
type ServiceState = axum::extract::State<Arc<Service>>;
type Answer = Result<Response, Refusal>;

/// One way to speak to the server. Each has a folder here.
struct Dialect {
    /// It is stored with each submission that comes by these routes.
    name: &'static str,
    routes: fn() -> Routes,
    callback_body: Option<fn(&Record, &Splices) -> String>,
}

const DIALECTS: [Dialect; 3] = [v1::DIALECT, judge0::DIALECT, jobe::DIALECT];

/// The body of a callback, in the dialect that its submission came by.
pub(super) fn callback_body(record: &Record, splices: &Splices) -> String {
    let dialect = DIALECTS.iter().find(|dialect| dialect.name == record.dialect);
    dialect.and_then(|dialect| dialect.callback_body).map(|body| body(record, splices)).unwrap_or_default()
}

pub(super) async fn serve(service: Arc<Service>, listener: TcpListener) {
    // Judge0's clients send trailing slashes.
    let routes = NormalizePath::trim_trailing_slash(router(&service));
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let server =
        axum::serve(listener, ServiceExt::<Request>::into_make_service_with_connect_info::<SocketAddr>(routes));
    let _ = server.with_graceful_shutdown(service.stopping.clone().cancelled_owned()).await;
}

fn router(service: &Arc<Service>) -> Router {
    let mut guarded = operations::metrics_route();
    let mut open = operations::health_routes();
    if service.options.api {
        let api = DIALECTS.iter().fold(Routes::new(), |all, dialect| all.merge((dialect.routes)()));
        let (api, document) = api.split_for_parts();
        guarded = guarded.merge(
            api.layer(Extension(intake::Allowance::new(&service.options)))
                .layer(Extension(rate::Rates::default()))
                .layer(Extension(v1::OpenProblems::default())),
        );
        open = open.merge(page::routes(&service.options, &described(document)));
    }
    let unknown = || async { Refusal::new(StatusCode::NOT_FOUND, "there is no such route") };
    guarded
        .route_layer(from_fn_with_state(service.clone(), caller::check_token))
        .merge(open)
        .fallback(unknown)
        .layer(CatchPanicLayer::new())
        .layer(guard::cors(&service.options))
        .layer(from_fn_with_state(service.clone(), guard::check_site))
        .layer(from_fn_with_state(service.clone(), observe))
        .with_state(service.clone())
}

fn described(mut document: OpenApi) -> OpenApi {
    document.info = Info::new("fuelgauge", env!("CARGO_PKG_VERSION"));
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    document.security = Some(vec![SecurityRequirement::default(), SecurityRequirement::new("token", [""; 0])]);
    document
}

/// Logs the route and not the path, which holds the ids that give access to results.
async fn observe(service: ServiceState, route: Option<MatchedPath>, request: Request, next: Next) -> Response {
    let method = request.method().clone();
    let started = std::time::Instant::now();
    let mut response = next.run(request).await;
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    let status = response.status().as_u16();
    service.metrics.requests.get_or_create(&[("route", route.to_owned()), ("status", status.to_string())]).inc();
    tracing::debug!(%method, route, status, seconds = started.elapsed().as_secs_f64(), "request");
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn json(status: StatusCode, body: impl serde::Serialize) -> Response {
    (status, axum::Json(body)).into_response()
}

/// Makes an answer that may hold large outputs, away from the threads that serve requests.
async fn with_outputs(service: &Arc<Service>, answer: impl FnOnce(&Splices) -> Answer + Send + 'static) -> Answer {
    let splices = Splices::default();
    let (answer, splices) = blocking(move || (answer(&splices), splices)).await;
    if splices.is_empty() { answer } else { Ok(spliced(service.clone(), answer?, splices)) }
}

/// Each marker must lie whole in one frame of the response's body.
fn spliced(service: Arc<Service>, response: Response, splices: Splices) -> Response {
    response.map(|body| {
        let frames = body.into_data_stream().map_err(std::io::Error::other);
        Body::from_stream(frames.map_ok(move |frame| splices.expand(service.clone(), &frame)).try_flatten())
    })
}

/// Reads a column of JSON.
fn stored<T: serde::de::DeserializeOwned>(column: &Option<String>) -> Option<T> {
    let parsed = serde_json::from_str(column.as_ref()?);
    parsed.inspect_err(|error| tracing::error!(%error, "a stored submission cannot be read")).ok()
}

fn timestamp(milliseconds: i64) -> String {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_millis(milliseconds.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}
