//! Running jobs of very different sizes on the thread pool.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

/// Runs `job` on every item, the largest first, and returns the results in the items' order.
///
/// No more than `at_once` jobs are under way, which bounds their memory; a plain parallel
/// iterator would start another whenever a job waits for parallel work of its own.
pub(super) fn run<T: Sync, R: Send>(
    items: &[T],
    at_once: usize,
    size: impl Fn(&T) -> u64,
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|&index| Reverse(size(&items[index])));
    let next = AtomicUsize::new(0);
    let mut done: Vec<_> = (0..at_once)
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(|_| std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed))))
        .map(|&index| {
            let result = job(&items[index]);
            if result.is_err() {
                next.store(order.len(), Ordering::Relaxed);
            }
            (index, result)
        })
        .collect();
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
