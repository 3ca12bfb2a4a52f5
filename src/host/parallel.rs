//! Blocking work on several threads.
//!
//! A work-stealing pool does not suit it: these items hold locks and wait for child processes, and should start in
//! order.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

/// For each thread, how many results may wait behind a slow item.
const BACKLOG: usize = 64;
const MOST_THREADS: usize = 1024;

pub(crate) fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Applies `work` to every item, and gives the results in the items' order.
pub(crate) fn map<T: Sync, R: Send>(
    threads: NonZeroUsize,
    items: &[T],
    work: impl Fn(usize, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(index, items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.get().min(items.len())).map(|_| scope.spawn(take_turns)).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Like [`map`] for items of any number: each result goes to `deliver`, in order, until that fails.
pub(crate) fn stream<T, R: Send, E>(
    threads: NonZeroUsize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.get().min(MOST_THREADS);
    let (order, promised) = mpsc::sync_channel(threads * BACKLOG);
    let source = Mutex::new(Some((items, order)));
    let next = || {
        let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
        let (items, order) = source.as_mut()?;
        let (promise, result) = mpsc::sync_channel(1);
        let next = items.next().filter(|_| order.send(result).is_ok()).map(|item| (item, promise));
        source.take_if(|_| next.is_none());
        next
    };
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| std::iter::from_fn(next).for_each(|(item, promise)| _ = promise.send(work(item))));
        }
        promised.into_iter().map_while(|result| result.recv().ok()).try_for_each(deliver)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_keeps_its_order_and_ends_when_delivery_fails() {
        let mut seen = Vec::new();
        let deliver = |square| (seen.len() < 1000).then(|| seen.push(square)).ok_or("full");
        assert_eq!(stream(NonZeroUsize::new(4).unwrap(), 0u64.., |n| n * n, deliver), Err("full"));
        assert!(seen.into_iter().eq((0..1000).map(|n| n * n)));
    }
}
