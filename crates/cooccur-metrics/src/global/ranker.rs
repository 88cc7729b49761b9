//! Ranks without a sort.
//!
//! Values are dealt into equal buckets, a few to each. A value's rank is the
//! number in higher buckets plus the number at least as high in its own, and the latter is one
//! fixed-width comparison with no branch. Crowded buckets are sorted, which bounds the worst case.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

/// The rank of the value that was left out.
pub(super) const LEFT_OUT: u32 = 0;
/// The most values that a bucket holds before it is sorted.
const WIDTH: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Ranker {
    /// Each value's bucket, and then its rank.
    ranks: Vec<u32>,
    starts: Vec<u32>,
    dealt: Vec<f32>,
    crowded: Vec<(usize, usize)>,
}

impl Ranker {
    /// For each finite value, how many are at least as high, not counting the one at `leave_out`.
    pub(super) fn rank(&mut self, values: &[f32], leave_out: Option<usize>) -> &[u32] {
        dispatch!(Level::new(), simd => self.rank_with(simd, values, leave_out));
        &self.ranks
    }

    #[inline(always)]
    fn rank_with<S: Simd>(&mut self, simd: S, values: &[f32], leave_out: Option<usize>) {
        self.deal(values);
        let (starts, dealt) = (&self.starts[..], &self.dealt[..]);
        for (slot, &value) in self.ranks.iter_mut().zip(values) {
            let (start, end) = (starts[*slot as usize], starts[*slot as usize + 1]);
            let from = &dealt[start as usize..];
            let size = (end - start) as usize;
            // Reading past the bucket is harmless: all that follows it is lower.
            *slot = start
                + if size <= WIDTH {
                    let others = f32x16::from_slice(simd, &from[..WIDTH]);
                    others.simd_ge(f32x16::splat(simd, value)).to_bitmask().count_ones()
                } else {
                    from[..size].partition_point(|&other| other >= value) as u32
                };
        }
        if let Some(own) = leave_out {
            for (rank, &value) in self.ranks.iter_mut().zip(values) {
                *rank -= u32::from(values[own] >= value);
            }
            self.ranks[own] = LEFT_OUT;
        }
    }

    #[inline(always)]
    fn deal(&mut self, values: &[f32]) {
        let (low, high) = range(values);
        let buckets = (values.len() / 2).min(1 << 22);
        let scale = buckets as f32 / (high - low).max(1e-9);
        // Adding 2^23 leaves the rounded integer in the low bits; unlike a cast, it vectorises.
        const SHIFT: f32 = (1 << 23) as f32;
        let bucket = |&value: &f32| ((high - value) * scale + SHIFT).to_bits() - SHIFT.to_bits();
        self.ranks.resize(values.len(), 0);
        for (slot, value) in self.ranks.iter_mut().zip(values) {
            *slot = bucket(value);
        }

        self.starts.clear();
        self.starts.resize(buckets + 3, 0);
        let starts = &mut self.starts[..];
        for &bucket in &self.ranks {
            starts[bucket as usize] += 1;
        }
        self.crowded.clear();
        let mut end = 0;
        for slot in starts.iter_mut() {
            if *slot as usize > WIDTH {
                self.crowded.push((end as usize, *slot as usize));
            }
            end += *slot;
            *slot = end;
        }
        self.dealt.resize(values.len() + WIDTH, 0.0);
        let dealt = &mut self.dealt[..];
        dealt[values.len()..].fill(f32::NEG_INFINITY);
        for (&bucket, &value) in self.ranks.iter().zip(values) {
            let slot = &mut starts[bucket as usize];
            *slot -= 1;
            dealt[*slot as usize] = value;
        }
        for &(start, size) in &self.crowded {
            dealt[start..][..size].sort_unstable_by(|x, y| y.total_cmp(x));
        }
    }
}

/// The lowest and highest value, in lanes so that it vectorises.
#[inline(always)]
fn range(values: &[f32]) -> (f32, f32) {
    let (mut low, mut high) = ([f32::INFINITY; 16], [f32::NEG_INFINITY; 16]);
    let mut widen = |chunk: &[f32]| {
        for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(chunk) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    };
    let (chunks, rest) = values.as_chunks::<16>();
    chunks.iter().for_each(|chunk| widen(chunk));
    widen(rest);
    (low.into_iter().fold(f32::INFINITY, f32::min), high.into_iter().fold(f32::MIN, f32::max))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn values() -> impl Strategy<Value = Vec<f32>> {
        let value = prop_oneof![-1f32..1.0, 0.5f32..0.50001, Just(0.0), Just(-0.0), Just(1.0)];
        prop::sample::select(vec![0, 1, 2, 15, 17, 300])
            .prop_flat_map(move |length| prop::collection::vec(value.clone(), length))
    }

    proptest! {
        #[test]
        fn matches_counting(rows in prop::collection::vec(values(), 2), own in 0usize..20) {
            let mut ranker = Ranker::default();
            for values in rows {
                let own = Some(own).filter(|&own| own < values.len());
                let others = || (0..values.len()).filter(|&other| Some(other) != own);
                let ranks = ranker.rank(&values, own);
                for index in others() {
                    let higher = others().filter(|&other| values[other] >= values[index]);
                    prop_assert_eq!(ranks[index] as usize, higher.count());
                }
            }
        }
    }
}
