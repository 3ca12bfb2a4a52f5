//! Routes for whatever watches the process.

use super::{Answer, HubState, json};
use crate::server::Hub;
use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use std::sync::Arc;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn health_routes() -> Router<Arc<Hub>> {
    Router::new().route("/health", get(health)).route("/ready", get(ready))
}

pub(super) fn metrics_route() -> Router<Arc<Hub>> {
    Router::new().route("/metrics", get(metrics))
}

async fn health() -> Answer {
    Ok(json(StatusCode::OK, serde_json::json!({"status": "ok"})))
}

async fn ready(hub: HubState) -> Answer {
    hub.store.backlog().await?;
    health().await
}

async fn metrics(hub: HubState) -> Answer {
    // While the database is away the rest matters all the more.
    if let Ok((queued, running)) = hub.store.backlog().await {
        hub.metrics.queued.set(queued);
        hub.metrics.running.set(running);
    }
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], hub.metrics.text()).into_response())
}
