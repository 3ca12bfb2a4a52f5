//! The web page and the OpenAPI document. They hold nothing secret, and need no token.

use crate::server::Service;
use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::routing::get;
use std::sync::Arc;

/// The editor writes its own styles. Scripts come from this server alone.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 6] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../web/index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("../../../web/style.css")),
    ("/page/main.js", SCRIPT, include_str!("../../../web/main.js")),
    ("/page/api.js", SCRIPT, include_str!("../../../web/api.js")),
    ("/page/result.js", SCRIPT, include_str!("../../../web/result.js")),
    ("/page/editor.js", SCRIPT, include_str!("../../../web/editor.js")),
];

pub(super) fn routes(document: &utoipa::openapi::OpenApi) -> Router<Arc<Service>> {
    let document = Bytes::from(document.to_json().expect("the document is plain data"));
    let files = FILES.into_iter().map(|(path, kind, text)| (path, kind, Bytes::from_static(text.as_bytes())));
    files.chain([("/api/v1/openapi.json", "application/json", document)]).fold(Router::new(), |routes, file| {
        let (path, kind, content) = file;
        routes.route(path, get(([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY)], content)))
    })
}
