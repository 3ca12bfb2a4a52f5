//! Who a request is from, by the token, key or ticket that it carries.

use super::refusal::Refusal;
use super::{Answer, ServiceState};
use crate::model::digest::fingerprint;
use crate::server::store::{Labels, LearnerRow};
use crate::server::{Options, Service};
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::Next;
use sha2::{Digest, Sha256};
use std::convert::Infallible;
use std::sync::Arc;
use subtle::ConstantTimeEq;

/// Judge0's names and Jobe's, as headers or in the query.
const TOKEN_NAMES: [&str; 3] = ["X-Auth-Token", "X-Auth-User", "X-API-KEY"];
const LEARNER_HEADER: &str = "X-Learner";
/// It tells a key from a token, so that a revoked key is refused even where no token is needed.
pub(super) const KEY_PREFIX: &str = "fgk_";

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Caller {
    /// Anyone, on a server that needs no token.
    Anonymous,
    Learner(String),
    /// The holder of the server's token, or of the ticket for the one route that is asked for.
    Site,
    Admin,
}

impl Caller {
    pub(super) fn learner(&self) -> Option<&String> {
        if let Caller::Learner(name) = self { Some(name) } else { None }
    }

    /// Whether it may read a submission whose id it has.
    pub(super) fn may_read(&self, labels: &Labels) -> bool {
        match self {
            Caller::Admin => true,
            _ if labels.class.is_some() => false,
            Caller::Site => true,
            Caller::Anonymous | Caller::Learner(_) => labels.learner.as_ref() == self.learner(),
        }
    }
}

/// Digests have one length, so the time of the comparison tells nothing.
fn is_same(given: &str, secret: &str) -> bool {
    Sha256::digest(given).ct_eq(&Sha256::digest(secret)).into()
}

fn in_query(uri: &Uri, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let pairs = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    pairs.filter(move |(name, _)| is_wanted(name)).map(|(_, value)| value.into_owned())
}

fn credentials(headers: &HeaderMap, uri: &Uri) -> Vec<String> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let bearer = text(header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    let in_headers = TOKEN_NAMES.into_iter().filter_map(text).chain(bearer).map(str::to_owned);
    in_headers.chain(in_query(uri, |name| TOKEN_NAMES.contains(&name))).collect()
}

/// What opens one submission's events and nothing else. A server without any token needs none.
pub(super) fn ticket(options: &Options, id: &str) -> Option<String> {
    Some(fingerprint(["events", id, options.token.as_ref().or(options.admin_token.as_ref())?]))
}

fn has_ticket(options: &Options, uri: &Uri) -> bool {
    let id = uri.path().strip_prefix("/api/v1/submissions/").and_then(|rest| rest.strip_suffix("/events"));
    let right = id.and_then(|id| ticket(options, id));
    right.is_some_and(|right| in_query(uri, |name| name == "ticket").any(|given| is_same(&given, &right)))
}

async fn identify(service: &Service, headers: &HeaderMap, uri: &Uri) -> Result<Caller, Refusal> {
    let options = &service.options;
    let given = credentials(headers, uri);
    let presents =
        |token: &Option<String>| token.as_ref().is_some_and(|token| given.iter().any(|it| is_same(it, token)));
    let unauthorized = |cause| Refusal::new(StatusCode::UNAUTHORIZED, cause);
    let is_admin = presents(&options.admin_token);
    let is_trusted = is_admin || presents(&options.token);
    match (headers.get(LEARNER_HEADER), given.iter().find(|it| it.starts_with(KEY_PREFIX))) {
        (Some(_), _) if !is_trusted => Err(unauthorized("X-Learner needs the server's token")),
        (Some(name), _) => {
            let name = percent_encoding::percent_decode(name.as_bytes())
                .decode_utf8()
                .ok()
                .filter(|it| LearnerRow::is_name(it));
            name.map(|it| Caller::Learner(it.into_owned()))
                .ok_or_else(|| Refusal::malformed("X-Learner: this is no name"))
        }
        _ if is_admin => Ok(Caller::Admin),
        _ if is_trusted || has_ticket(options, uri) => Ok(Caller::Site),
        (_, Some(key)) => service
            .store
            .holder_of(key)
            .await?
            .map(Caller::Learner)
            .ok_or_else(|| unauthorized("this key is not right, or has been revoked")),
        _ if options.token.is_none() => Ok(Caller::Anonymous),
        _ => Err(unauthorized("this needs a key, or the server's token, in X-Auth-Token")),
    }
}

pub(super) async fn check_token(service: ServiceState, mut request: Request, next: Next) -> Answer {
    let caller = identify(&service, request.headers(), request.uri()).await?;
    // The other dialects know nothing of whose a submission is.
    if caller.learner().is_some() && !request.uri().path().starts_with("/api/v1/") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "a learner can use only /api/v1"));
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.get::<Caller>().expect("the token is checked before any route of the API").clone())
    }
}

/// A route that takes this is the admin's alone.
pub(super) struct Admin;

impl Admin {
    pub(super) fn among(caller: &Caller, options: &Options) -> Result<Self, Refusal> {
        let cause = match (caller, &options.admin_token) {
            (Caller::Admin, _) => return Ok(Admin),
            (_, Some(_)) => "this needs the admin's token, in X-Auth-User",
            (_, None) => "this needs the admin's token, and the server was started without --admin-token",
        };
        Err(Refusal::new(StatusCode::FORBIDDEN, cause))
    }
}

impl FromRequestParts<Arc<Service>> for Admin {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Refusal> {
        let Ok(caller) = Caller::from_request_parts(parts, service).await;
        Admin::among(&caller, &service.options)
    }
}
