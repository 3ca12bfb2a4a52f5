//! Results of the jury's own programs, kept on disk under a digest of all that decides them.

use crate::host::cache::Cache;
use crate::host::home::Home;
use crate::model::digest::fingerprint;
use crate::model::units::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

const CAPACITY: Bytes = Bytes::gib(2);

/// Another build of fuelgauge may judge otherwise, even under the same version number.
static THIS_BUILD: LazyLock<Option<String>> = LazyLock::new(|| {
    let metadata = std::env::current_exe().ok()?.metadata().ok()?;
    Some(format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified().ok()?))
});

pub(in crate::judge) struct Kept {
    home: Home,
    /// Most judging keeps nothing, so this is opened when it is first needed.
    cache: OnceLock<Option<Cache>>,
    is_trusted: bool,
    has_grown: AtomicBool,
}

impl Kept {
    /// Unless earlier results are trusted, each is made again.
    pub(super) fn new(home: &Home, is_trusted: bool) -> Self {
        Kept { home: home.clone(), cache: OnceLock::new(), is_trusted, has_grown: false.into() }
    }

    /// What `make` gave for these causes. An error is not kept.
    pub(in crate::judge) fn bytes<E>(
        &self,
        causes: &[&str],
        make: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let cache = self.cache.get_or_init(|| Cache::open(&self.home, "results", CAPACITY).ok());
        let Some((cache, build)) = cache.as_ref().zip(THIS_BUILD.as_deref()) else { return make() };
        let key = fingerprint(causes.iter().chain([&build]));
        if let Some(found) = self.is_trusted.then(|| cache.get(&key)).flatten() {
            return Ok(found);
        }
        let made = make()?;
        self.has_grown.fetch_or(cache.write(&key, &made).is_ok(), Ordering::Relaxed);
        Ok(made)
    }

    /// Like [`Kept::bytes`], for a small value.
    pub(in crate::judge) fn value<T: Serialize + DeserializeOwned, E>(
        &self,
        causes: &[&str],
        make: impl Fn() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut made = None;
        let json = self.bytes(causes, || Ok(serde_json::to_vec(made.insert(make()?)).unwrap_or_default()))?;
        made.or_else(|| serde_json::from_slice(&json).ok()).map_or_else(make, Ok)
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.cache.get().into_iter().flatten().filter(|_| self.has_grown.load(Ordering::Relaxed)).for_each(Cache::trim);
    }
}
