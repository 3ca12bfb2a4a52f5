//! Native code for single functions. Most of a module is library code that an earlier one also had.

use crate::host::cache::Cache;
use crate::host::home::Home;
use crate::model::error::Result;
use crate::model::units::Bytes;
use std::borrow::Cow;

const CAPACITY: Bytes = Bytes::mib(128);

#[derive(Debug)]
pub(super) struct FunctionCache(Cache);

impl FunctionCache {
    pub(super) fn open(home: &Home) -> Result<Self> {
        Cache::open(home, "functions", CAPACITY).map(FunctionCache)
    }
}

impl wasmtime::CacheStore for FunctionCache {
    fn get(&self, key: &[u8]) -> Option<Cow<'_, [u8]>> {
        self.0.get(&hex::encode(key)).map(Cow::Owned)
    }

    /// Listing the entries is slow, so only one key in 4096 has old ones dropped.
    fn insert(&self, key: &[u8], value: Vec<u8>) -> bool {
        let key = hex::encode(key);
        if key.starts_with("000") {
            self.0.put(&key, &value);
            return true;
        }
        self.0.write(&key, &value).is_ok()
    }
}
