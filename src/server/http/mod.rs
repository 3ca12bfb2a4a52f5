//! The routes, and what every request passes through.

mod guard;
mod intake;
mod judge0;
mod operations;
mod page;
mod problems;
mod refusal;
mod secrecy;
mod submissions;
mod view;

pub(super) use judge0::callback_body;

use super::Hub;
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Extension, Router, ServiceExt};
use refusal::Refusal;
use std::sync::Arc;
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::normalize_path::NormalizePath;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{Info, OpenApi, SecurityRequirement};
use utoipa_axum::router::OpenApiRouter;

type Routes = OpenApiRouter<Arc<Hub>>;
type HubState = axum::extract::State<Arc<Hub>>;
type Answer = Result<Response, Refusal>;

pub(super) async fn serve(hub: Arc<Hub>, listener: TcpListener) {
    // Judge0's clients send trailing slashes.
    let service = NormalizePath::trim_trailing_slash(router(&hub));
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let server = axum::serve(listener, ServiceExt::<Request>::into_make_service(service));
    let _ = server.with_graceful_shutdown(hub.stopping.clone().cancelled_owned()).await;
}

fn router(hub: &Arc<Hub>) -> Router {
    let (mut guarded, mut open) = (operations::metrics_route(), operations::health_routes());
    if hub.options.api {
        let api = submissions::routes().merge(problems::routes()).merge(judge0::routes());
        let (api, document) = api.split_for_parts();
        guarded = guarded.merge(api.layer(Extension(intake::Allowance::new(&hub.options))));
        open = open.merge(page::routes(&described(document)));
    }
    let unknown = || async { Refusal::new(StatusCode::NOT_FOUND, "there is no such route") };
    guarded
        .route_layer(from_fn_with_state(hub.clone(), guard::check_token))
        .merge(open)
        .fallback(unknown)
        .layer(CatchPanicLayer::new())
        .layer(guard::cors(&hub.options))
        .layer(from_fn_with_state(hub.clone(), guard::check_site))
        .layer(from_fn_with_state(hub.clone(), observe))
        .with_state(hub.clone())
}

fn described(mut document: OpenApi) -> OpenApi {
    document.info = Info::new("fuelgauge", env!("CARGO_PKG_VERSION"));
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    document.security = Some(vec![SecurityRequirement::default(), SecurityRequirement::new("token", [""; 0])]);
    document
}

/// Logs the route and not the path, which holds the ids that give access to results.
async fn observe(hub: HubState, route: Option<MatchedPath>, request: Request, next: Next) -> Response {
    let (method, started) = (request.method().clone(), std::time::Instant::now());
    let mut response = next.run(request).await;
    let (route, status) = (route.as_ref().map_or("other", MatchedPath::as_str), response.status().as_u16());
    hub.metrics.requests.get_or_create(&[("route", route.to_owned()), ("status", status.to_string())]).inc();
    tracing::debug!(%method, route, status, seconds = started.elapsed().as_secs_f64(), "request");
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn json(status: StatusCode, body: impl serde::Serialize) -> Response {
    (status, axum::Json(body)).into_response()
}

fn timestamp(milliseconds: i64) -> String {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_millis(milliseconds.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}
