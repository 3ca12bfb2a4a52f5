//! Who may ask: tokens, and the sites whose pages may reach the server.

use super::refusal::Refusal;
use super::{Answer, ServiceState};
use crate::server::{Options, Service};
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use url::{Host, Url};

/// Judge0's names, as headers or in the query.
const TOKEN_NAMES: [&str; 2] = ["X-Auth-Token", "X-Auth-User"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Submitter,
    Admin,
}

fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn presents(token: &Option<String>, headers: &HeaderMap, uri: &Uri) -> bool {
    let Some(token) = token else { return false };
    // Digests have one length, so the time of the comparison tells nothing.
    let is_it = |given: &str| bool::from(Sha256::digest(given).ct_eq(&Sha256::digest(token)));
    let bearer = text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    TOKEN_NAMES.iter().filter_map(|name| text(headers, *name)).chain(bearer).any(is_it)
        || query.any(|(name, value)| TOKEN_NAMES.contains(&&*name) && is_it(&value))
}

pub(super) async fn check_token(service: ServiceState, request: Request, next: Next) -> Answer {
    let Options { token, admin_token, .. } = &service.options;
    if token.is_some() && ![token, admin_token].iter().any(|it| presents(it, request.headers(), request.uri())) {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, "this needs the server's token, in X-Auth-Token"));
    }
    Ok(next.run(request).await)
}

impl FromRequestParts<Arc<Service>> for Role {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Refusal> {
        Ok(if presents(&service.options.admin_token, &parts.headers, &parts.uri) {
            Role::Admin
        } else {
            Role::Submitter
        })
    }
}

/// A route that takes this is the admin's alone.
pub(super) struct Admin;

impl FromRequestParts<Arc<Service>> for Admin {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Refusal> {
        let cause = match (Role::from_request_parts(parts, service).await?, &service.options.admin_token) {
            (Role::Admin, _) => return Ok(Admin),
            (_, Some(_)) => "this needs the admin's token, in X-Auth-User",
            (_, None) => "this needs the admin's token, and the server was started without --admin-token",
        };
        Err(Refusal::new(StatusCode::FORBIDDEN, cause))
    }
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
