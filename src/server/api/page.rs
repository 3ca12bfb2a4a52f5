//! The web pages and the OpenAPI document. They hold nothing secret, and need no token.

use crate::server::{Options, Service};
use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::routing::get;
use std::sync::Arc;

/// The editor writes its own styles. Scripts come from this server alone.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; frame-src blob:; base-uri 'none'; form-action 'none'";
const PAGE: &str = "text/html; charset=utf-8";

macro_rules! scripts {
    ($($name:literal),*) => {
        &[$((concat!("/page/", $name, ".js"), "text/javascript; charset=utf-8", include_str!(concat!("../../../web/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str, &str)] = scripts!(
    "api",
    "cases",
    "dom",
    "drafts",
    "editor",
    "files",
    "handout",
    "main",
    "result",
    "session",
    "teacher",
    "teacher-classes",
    "teacher-learners",
    "teacher-problems",
    "teacher-tools",
    "watch",
    "words"
);
const OTHERS: &[(&str, &str, &str)] = &[
    ("/", PAGE, include_str!("../../../web/index.html")),
    ("/teacher", PAGE, include_str!("../../../web/teacher.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("../../../web/style.css")),
];

pub(super) fn routes(options: &Options, document: &utoipa::openapi::OpenApi) -> Router<Arc<Service>> {
    let document = Bytes::from(document.to_json().expect("the document is plain data"));
    let files =
        SCRIPTS.iter().chain(OTHERS).map(|&(path, kind, text)| (path, kind, Bytes::from_static(text.as_bytes())));
    files.chain([("/api/v1/openapi.json", "application/json", document)]).fold(Router::new(), |routes, file| {
        let (path, kind, content) = file;
        let may_be_embedded = path == "/" && !options.origins.is_empty();
        let ancestors = if may_be_embedded { options.origins.join(" ") } else { "'none'".into() };
        let policy = format!("{POLICY}; frame-ancestors {ancestors}");
        routes.route(
            path,
            get(([(header::CONTENT_TYPE, kind.to_owned()), (header::CONTENT_SECURITY_POLICY, policy)], content)),
        )
    })
}
