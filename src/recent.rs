//! The few things last used, kept in memory because they are slow to make.

use crate::error::Result;
use crate::shared::Shared;
use crate::units::Bytes;
use std::collections::VecDeque;

const MOST_ENTRIES: usize = 64;
const MOST_BYTES: Bytes = Bytes::mib(256);

struct Entry<T> {
    key: String,
    size: u64,
    value: Shared<Option<T>>,
}

pub(crate) struct Recent<T>(Shared<VecDeque<Entry<T>>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Recent(Shared::default())
    }
}

impl<T: Clone> Recent<T> {
    /// `make` gives the value and its size in bytes. Threads that want one key wait for one making, and an error
    /// is not kept.
    pub(crate) fn get(&self, key: &str, make: impl FnOnce() -> Result<(T, usize)>) -> Result<T> {
        let slot = {
            let mut entries = self.0.lock();
            let known = entries.iter().position(|entry| entry.key == key).and_then(|index| entries.remove(index));
            entries.push_front(known.unwrap_or_else(|| Entry { key: key.into(), size: 0, value: Shared::default() }));
            entries.truncate(MOST_ENTRIES);
            entries[0].value.clone()
        };
        let mut slot = slot.lock();
        if let Some(value) = &*slot {
            return Ok(value.clone());
        }
        let (value, size) = make()?;
        let mut entries = self.0.lock();
        entries.iter_mut().filter(|entry| entry.key == key).for_each(|entry| entry.size = size as u64);
        while entries.len() > 1 && entries.iter().map(|entry| entry.size).sum::<u64>() > MOST_BYTES.0 {
            entries.pop_back();
        }
        Ok(slot.insert(value).clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn a_value_stays_until_larger_ones_push_it_out_and_an_error_never() {
        let recent = Recent::default();
        assert!(recent.get("a", || Err(Error::Interrupted)).is_err());
        assert_eq!(recent.get("a", || Ok((1, 1))).unwrap(), 1);
        assert_eq!(recent.get("a", || Ok((2, 1))).unwrap(), 1);
        recent.get("b", || Ok((3, MOST_BYTES.0 as usize))).unwrap();
        assert_eq!(recent.get("a", || Ok((4, 1))).unwrap(), 4);
    }
}
