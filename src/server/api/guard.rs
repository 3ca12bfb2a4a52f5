//! The sites whose pages may reach the server.

use super::refusal::Refusal;
use super::{Answer, ServiceState};
use crate::server::Options;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use url::{Host, Url};

fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_allowed(options: &Options, origin: &str) -> bool {
    options.origins.iter().any(|allowed| allowed == "*" || allowed == origin)
}

fn is_at(origin: &str, host: &str) -> bool {
    origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host))
}

/// A browser sends some requests of other sites without asking first, so CORS alone would let them run code.
pub(super) async fn check_site(service: ServiceState, request: Request, next: Next) -> Answer {
    let options = &service.options;
    let host = text(request.headers(), header::HOST);
    let is_foreign = |origin: &&str| !is_allowed(options, origin) && !host.is_some_and(|host| is_at(origin, host));
    if text(request.headers(), header::ORIGIN).filter(is_foreign).is_some() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "this site's pages are not allowed here: see --allow-origin"));
    }
    // A site can point its own name at loopback, and its pages then count as ours.
    let is_own = |host: &str| {
        let name = Url::parse(&format!("http://{host}")).ok().and_then(|url| Some(url.host()?.to_owned()));
        name.is_some_and(|name| !matches!(name, Host::Domain(domain) if domain != "localhost"))
            || options.origins.iter().any(|origin| origin == "*" || is_at(origin, host))
    };
    if options.api && options.token.is_none() && !options.public && !host.is_none_or(is_own) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "this host name needs --token, --public or --allow-origin"));
    }
    Ok(next.run(request).await)
}

pub(super) fn cors(options: &Options) -> CorsLayer {
    let options = options.clone();
    let allowed = move |origin: &HeaderValue, _: &Parts| is_allowed(&options, origin.to_str().unwrap_or_default());
    let cors = CorsLayer::new().allow_origin(AllowOrigin::predicate(allowed));
    cors.allow_methods(AllowMethods::mirror_request()).allow_headers(AllowHeaders::mirror_request())
}
