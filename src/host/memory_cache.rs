//! Things that are slow to make, kept in memory for their next use.

use crate::model::units::Bytes;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};
use std::hash::Hash;

const CAPACITY: Bytes = Bytes::mib(256);
/// The share of the capacity that is kept for entries that were used more than once. The rest is for new ones.
const HOT_SHARE: f64 = 0.5;

/// Holds up to 256 MiB. A value of more than half of that is not kept.
pub(crate) struct MemoryCache<Key, Value>(Cache<Key, (Value, usize), SizeOrShare>);

/// Counts a small entry as an equal share of the capacity, which bounds the number of entries too.
#[derive(Clone)]
struct SizeOrShare(u64);

impl<Key, Value> Weighter<Key, (Value, usize)> for SizeOrShare {
    fn weight(&self, _: &Key, (_, size): &(Value, usize)) -> u64 {
        self.0.max(*size as u64)
    }
}

impl<Key: Clone + Eq + Hash, Value: Clone> MemoryCache<Key, Value> {
    pub(crate) fn new(most_entries: usize) -> Self {
        let mut options = OptionsBuilder::new();
        options.shards(1).weight_capacity(CAPACITY.0).estimated_items_capacity(most_entries).hot_allocation(HOT_SHARE);
        let options = options.build().expect("the options are valid");
        let weighter = SizeOrShare(CAPACITY.0 / most_entries as u64);
        MemoryCache(Cache::with_options(options, weighter, DefaultHashBuilder::default(), DefaultLifecycle::default()))
    }

    /// `make` gives the value and its size in bytes. Threads that want the same key wait for one of them to make it,
    /// and an error is not kept.
    pub(crate) fn get<E>(&self, key: &Key, make: impl FnOnce() -> Result<(Value, usize), E>) -> Result<Value, E> {
        self.0.get_or_insert_with(key, make).map(|(value, _)| value)
    }
}

impl<Key, Value> std::fmt::Debug for MemoryCache<Key, Value> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("MemoryCache")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get(cache: &MemoryCache<u32, u32>, key: u32, value: u32, size: usize) -> u32 {
        cache.get(&key, || Ok::<_, ()>((value, size))).unwrap()
    }

    #[test]
    fn a_value_is_kept_and_an_error_is_not() {
        let cache = MemoryCache::new(2);
        assert!(cache.get(&0, || Err(())).is_err());
        assert_eq!(get(&cache, 0, 1, 1), 1);
        assert_eq!(get(&cache, 0, 2, 1), 1);
    }

    #[test]
    fn the_number_and_the_size_of_entries_are_bounded_and_the_newest_stays() {
        for (size, most) in [(0, 8), (CAPACITY.0 as usize / 4, 4)] {
            let cache = MemoryCache::new(8);
            for key in 0..100 {
                get(&cache, key, 1, size);
                assert_eq!(get(&cache, key, 2, size), 1);
                assert!(cache.0.len() <= most);
            }
        }
    }
}
