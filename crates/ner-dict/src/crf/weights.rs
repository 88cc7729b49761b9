//! The weights in a table where a lookup reads one cache line and takes no branch, so that the
//! lookups of a token overlap in time.

use rustc_hash::FxHashMap;

use super::labels::LANES;
use crate::cache::warm;

const WAYS: usize = 5;

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
struct Bucket {
    keys: [u32; WAYS],
    rows: [u64; WAYS],
}

#[derive(Clone, PartialEq)]
pub(super) struct Weights {
    /// Every feature, as the model's file has it.
    pub(super) all: FxHashMap<u32, [i8; LANES]>,
    buckets: Vec<Bucket>,
}

impl Weights {
    /// A bucket that overflows loses its weakest features, about one in a hundred of all.
    pub(super) fn new(all: FxHashMap<u32, [i8; LANES]>) -> Self {
        let mut buckets = vec![Bucket::default(); all.len() / 2 + 1];
        let strength =
            |row: &[i8; LANES]| row.iter().map(|&w| u16::from(w.unsigned_abs())).sum::<u16>();
        let mut features: Vec<_> =
            all.iter().map(|(&key, row)| (!strength(row), key, *row)).collect();
        features.sort_unstable_by_key(|feature| (feature.0, feature.1));
        for (_, key, row) in features {
            let at = place(key, buckets.len());
            let bucket = &mut buckets[at];
            if let Some(way) = bucket.rows.iter().position(|&row| row == 0) {
                bucket.keys[way] = key;
                bucket.rows[way] = u64::from_le_bytes(row.map(i8::cast_unsigned));
            }
        }
        Self { all, buckets }
    }

    /// Adds each feature's weights to the scores at its position.
    pub(super) fn add_all(&self, keys: &[(usize, u32)], scores: &mut [[i16; LANES]]) {
        warm(keys.iter().map(|&(_, key)| self.buckets[place(key, self.buckets.len())].keys[0]));
        keys.iter().for_each(|&(at, key)| super::decode::add(&mut scores[at], &self.get(key)));
    }

    /// A feature's weights, which are zero for an unknown one.
    #[inline]
    fn get(&self, key: u32) -> [i8; LANES] {
        let bucket = &self.buckets[place(key, self.buckets.len())];
        let ways = bucket.keys.iter().zip(bucket.rows);
        let row = ways.fold(0, |found, (&own, row)| {
            found | std::hint::select_unpredictable(own == key, row, 0)
        });
        row.to_le_bytes().map(u8::cast_signed)
    }
}

fn place(key: u32, buckets: usize) -> usize {
    ((u64::from(key) * buckets as u64) >> 32) as usize
}
