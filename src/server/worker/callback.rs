//! Tells a client of a result, as Judge0 does. The address was checked when the submission was accepted.

use crate::server::splices::Splices;
use crate::server::store::{Claim, Outage, Record, Stored, Wanted};
use crate::server::{Service, blocking};
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::TlsConfig;

pub(in crate::server) const CALLBACK_TRIES: u32 = 3;
pub(in crate::server) const CALLBACK_PATIENCE: Duration = Duration::from_secs(5);

/// Makes the body of a callback. Callbacks belong to a dialect of the API, which the worker does not know.
pub(in crate::server) type CallbackBody = fn(&Record, &Splices) -> String;

pub(super) async fn send(service: Arc<Service>, claim: Claim, make_body: CallbackBody) -> Claim {
    let mut tries = 0;
    loop {
        match body(&service, &claim, make_body).await {
            Ok(Some(body)) => {
                let url = claim.callback_url.clone().unwrap_or_default();
                let Err(cause) = blocking(move || put(&url, &body)).await else { return claim };
                tries += 1;
                if tries == CALLBACK_TRIES {
                    tracing::warn!(id = claim.logged_id(), cause, "a callback was given up");
                    service.metrics.failed_callbacks.inc();
                    return claim;
                }
            }
            Ok(None) => return claim,
            Err(Outage { cause, .. }) => tracing::error!(cause, "the database failed"),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// There is none if the submission has been deleted.
async fn body(service: &Arc<Service>, claim: &Claim, make_body: CallbackBody) -> Stored<Option<Vec<u8>>> {
    let Some(record) = service.store.find(&claim.token, Wanted::Result).await? else { return Ok(None) };
    let splices = Splices::default();
    let json = blocking({
        let splices = splices.clone();
        move || make_body(&record, &splices)
    });
    Ok(Some(splices.expand_whole(service.clone(), json.await.as_bytes()).await?))
}

fn put(url: &str, body: &[u8]) -> Result<(), String> {
    #[expect(deprecated, reason = "the database driver brings ring, and a second library would only add key exchanges")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build();
    let config = ureq::Agent::config_builder().max_redirects(0).proxy(None).tls_config(tls);
    let agent = config.timeout_global(Some(CALLBACK_PATIENCE)).build().new_agent();
    let reply = agent.put(url).content_type("application/json").send(body).map_err(|error| error.to_string())?;
    if reply.status().is_success() { Ok(()) } else { Err(format!("the answer was {}", reply.status())) }
}
