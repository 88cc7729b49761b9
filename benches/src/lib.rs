//! Support for the programs under `src/bin`, which are our side of the runs in `peers/`.

pub mod citations;

use std::time::Instant;

/// Runs `job` `runs` times (at least once); returns its last result and its best time in seconds.
pub fn best_of<T>(runs: usize, mut job: impl FnMut() -> T) -> (T, f64) {
    let mut best = f64::INFINITY;
    let mut done = 0;
    loop {
        let start = Instant::now();
        let result = std::hint::black_box(job());
        best = best.min(start.elapsed().as_secs_f64());
        done += 1;
        if done >= runs {
            return (result, best);
        }
    }
}
