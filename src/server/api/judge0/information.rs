//! Judge0's routes that tell of the server.

use super::request::{MOST_EXTRACTED, SWITCHES, settings};
use super::{LARGEST_BATCH, languages, reply};
use crate::server::api::caller::Admin;
use crate::server::api::refusal::{Named, Refusal};
use crate::server::api::{Answer, Routes, ServiceState, json};
use crate::server::worker::{CALLBACK_PATIENCE, CALLBACK_TRIES};
use axum::Json;
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde_json::{Value, json};

/// The version of the protocol. Judge0's own client chooses its table of languages by it.
const VERSION: &str = "1.13.1";

pub(super) fn routes() -> Routes {
    let list = |items: &mut dyn Iterator<Item = Value>| get(Json(items.collect::<Value>()));
    let maintainer = concat!("fuelgauge ", env!("CARGO_PKG_VERSION"));
    let about = json!({"version": VERSION, "homepage": "", "source_code": "", "maintainer": maintainer});
    Routes::new()
        .route("/languages", list(&mut languages::all().map(languages::Known::short)))
        .route("/languages/all", list(&mut languages::all().map(languages::Known::whole)))
        .route("/languages/{id}", get(language))
        .route("/statuses", list(&mut reply::statuses()))
        .route("/about", get(Json(about)))
        .route("/version", get(VERSION))
        .route("/license", get(include_str!("../../../../LICENSE")))
        .route("/config_info", get(configuration))
        .route("/system_info", get(system))
        .route("/workers", get(workers))
        .route("/authenticate", post(StatusCode::OK))
        .route("/authorize", post(|_: Admin| async { StatusCode::OK }))
}

async fn language(Named(id): Named) -> Answer {
    let known = id.parse().ok().and_then(languages::find).ok_or_else(|| Refusal::unknown("language"))?;
    Ok(json(StatusCode::OK, known.whole()))
}

async fn configuration(service: ServiceState) -> Json<Value> {
    let options = &service.options;
    let mut all = json!({
        "allow_enable_network": false,
        "allow_enable_per_process_and_thread_memory_limit": true,
        "allow_enable_per_process_and_thread_time_limit": true,
        "allowed_languages_for_compile_options": ["C", "C++", "Rust"],
        "callbacks_max_tries": CALLBACK_TRIES,
        "callbacks_timeout": CALLBACK_PATIENCE.as_secs_f64(),
        "enable_additional_files": true,
        "enable_batched_submissions": true,
        "enable_callbacks": !options.callback_hosts.is_empty(),
        "enable_command_line_arguments": true,
        "enable_compiler_options": true,
        "enable_submission_delete": options.admin_token.is_some(),
        "enable_wait_result": true,
        "maintenance_mode": false,
        "max_extract_size": MOST_EXTRACTED.0 / 1024,
        "max_queue_size": options.max_queue,
        "max_submission_batch_size": LARGEST_BATCH,
        "submission_cache_duration": 0.0,
        "use_docs_as_homepage": false,
    });
    for setting in settings(options) {
        all[setting.name] = setting.json(setting.default);
        all[format!("max_{}", setting.name)] = setting.json(setting.most);
    }
    SWITCHES.into_iter().for_each(|name| all[name] = json!(false));
    Json(all)
}

/// The machine that guests see, which is the same on every host.
async fn system(service: ServiceState) -> Json<Value> {
    Json(json!({
        "Architecture": "wasm64",
        "Byte Order": "Little Endian",
        "CPU(s)": "1",
        "Model name": format!("fuelgauge, cost model {}", crate::CostModel::default().name()),
        "Mem": service.options.max_memory.to_string(),
        "Swap": "0 B",
    }))
}

async fn workers(service: ServiceState) -> Answer {
    let (queued, running) = service.store.backlog().await?;
    let slots = service.store.slots().await?;
    let working = running.min(slots);
    let idle = (slots - running).max(0);
    let queue = json!({
        "queue": VERSION, "size": queued, "available": slots, "idle": idle, "working": working, "paused": 0, "failed": 0,
    });
    Ok(json(StatusCode::OK, [queue]))
}
