//! Routes for whatever watches the process.

use super::refusal::Refusal;
use super::{Answer, ServiceState, json};
use crate::server::Service;
use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use std::sync::Arc;
use std::sync::atomic::Ordering;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn health_routes() -> Router<Arc<Service>> {
    Router::new().route("/health", get(health)).route("/ready", get(ready))
}

pub(super) fn metrics_route() -> Router<Arc<Service>> {
    Router::new().route("/metrics", get(metrics))
}

async fn health() -> Answer {
    Ok(json(StatusCode::OK, serde_json::json!({"status": "ok"})))
}

async fn ready(service: ServiceState) -> Answer {
    service.store.backlog().await?;
    if service.is_worker_stalled.load(Ordering::Relaxed) {
        return Err(Refusal::for_now("the worker cannot write to the database"));
    }
    health().await
}

async fn metrics(service: ServiceState) -> Answer {
    // While the database is away the rest matters all the more.
    if let Ok((queued, running)) = service.store.backlog().await {
        service.metrics.queued.set(queued);
        service.metrics.running.set(running);
    }
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], service.metrics.text()).into_response())
}
