//! Tells a client of a result, as Judge0 does. The address was checked when the submission was accepted.

use crate::server::http::callback_body;
use crate::server::store::{Claim, Outage, Wanted};
use crate::server::{Hub, blocking};
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::TlsConfig;

pub(in crate::server) const CALLBACK_TRIES: u32 = 3;
pub(in crate::server) const CALLBACK_PATIENCE: Duration = Duration::from_secs(5);

pub(super) async fn send(hub: Arc<Hub>, claim: Claim) -> Claim {
    let mut tries = 0;
    loop {
        match hub.store.find(&claim.token, Wanted::Result).await {
            Ok(Some(record)) => {
                let url = claim.callback_url.clone().unwrap_or_default();
                let Err(cause) = blocking(move || put(&url, &callback_body(&record))).await else { return claim };
                tries += 1;
                if tries == CALLBACK_TRIES {
                    tracing::warn!(id = claim.token, cause, "a callback was given up");
                    hub.metrics.failed_callbacks.inc();
                    return claim;
                }
            }
            Ok(None) => return claim,
            Err(Outage(cause)) => tracing::error!(cause, "the database failed"),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

fn put(url: &str, body: &str) -> Result<(), String> {
    #[expect(deprecated, reason = "the database driver brings ring, and a second library would only add key exchanges")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build();
    let config = ureq::Agent::config_builder().max_redirects(0).proxy(None).tls_config(tls);
    let agent = config.timeout_global(Some(CALLBACK_PATIENCE)).build().new_agent();
    let reply = agent.put(url).content_type("application/json").send(body).map_err(|error| error.to_string())?;
    if reply.status().is_success() { Ok(()) } else { Err(format!("the answer was {}", reply.status())) }
}
