//! Classes of words that are used alike, found by clustering their embeddings.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// The numbers of clusters, from coarse to fine.
const CLUSTERS: [usize; 4] = [32, 128, 400, 1200];
const ROUNDS: usize = 7;
/// Centres are fitted to the commonest words, whose vectors are the best.
const FITTED_WORDS: usize = 40_000;

/// What a large text says about a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Usage {
    /// Its cluster at each grain, from 1.
    pub(super) clusters: [u16; CLUSTERS.len()],
    /// The logarithm of its count, in coarse steps.
    pub(super) frequency: u8,
    /// How usual its lower-case form is beside it, from 0 (never seen) to 4.
    pub(super) lower_case: u8,
}

/// Classes of words that are used alike. They let the CRF judge words that it never saw labelled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WordClasses(pub(super) FxHashMap<u32, Usage>);

fn key(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}

impl WordClasses {
    /// The tokens to train the embeddings on.
    pub fn tokens(text: &str) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        crate::token::tokens(text).map(|span| crate::fold::spelled_out(&text[span]))
    }

    /// Clusters words by spherical k-means. `words` has each word and its count, commonest first,
    /// and `vectors` a row for each.
    pub fn cluster(words: &[(&str, u64)], vectors: &[f32]) -> Result<Self, Error> {
        let width = vectors.len().checked_div(words.len()).unwrap_or(0);
        if width == 0 || width * words.len() != vectors.len() {
            return Err(Error::Parameter("there must be one vector for each word".into()));
        }
        let mut points = vectors.to_vec();
        points.chunks_mut(width).for_each(normalize);
        let assigned = CLUSTERS.map(|clusters| k_means(&points, width, clusters));
        let counts: FxHashMap<&str, u64> = words.iter().copied().collect();
        let usage = |(row, &(word, count)): (usize, &(&str, u64))| {
            let lower = counts.get(word.to_lowercase().as_str()).copied().unwrap_or(0);
            let steps = [lower > 0, lower * 10 > count, lower > count, lower > count * 10];
            let usage = Usage {
                clusters: std::array::from_fn(|grain| assigned[grain][row] + 1),
                frequency: 1 + count.max(1).ilog2() as u8 / 2,
                lower_case: steps.into_iter().map(u8::from).sum(),
            };
            (key(word), usage)
        };
        Ok(Self(words.iter().enumerate().rev().map(usage).collect()))
    }

    /// How often the text held this word, as written or in lower case, rounded down to a power of four.
    pub(crate) fn count(&self, word: &str) -> u64 {
        let step = |word: &str| self.0.get(&key(word)).map_or(0, |usage| usage.frequency);
        let step = step(word).max(step(&word.to_ascii_lowercase()));
        step.checked_sub(1).map_or(0, |step| 4u64.saturating_pow(step.into()))
    }

    /// A word's usage, or failing that the usage of the same word in another case.
    pub(super) fn usage(&self, word: &str, lower: &str) -> Usage {
        let get = |word: &str| self.0.get(&key(word)).copied();
        let borrowed = |lower_case| move |usage| Usage { frequency: 0, lower_case, ..usage };
        get(word)
            .or_else(|| get(lower).map(borrowed(4)))
            .or_else(|| get(&word.to_ascii_uppercase()).map(borrowed(0)))
            .unwrap_or_default()
    }
}

fn normalize(vector: &mut [f32]) {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|x| *x /= length);
}

/// Each point's cluster. The first centres are spread evenly over the points, so no seed is needed.
fn k_means(points: &[f32], width: usize, clusters: usize) -> Vec<u16> {
    let fitted = &points[..points.len().min(FITTED_WORDS * width)];
    let step = (fitted.len() / width).div_ceil(clusters);
    let mut centres: Vec<f32> = fitted.chunks(width).step_by(step).flatten().copied().collect();
    for _ in 0..ROUNDS {
        let assigned = nearest(fitted, &centres, width);
        for (point, cluster) in fitted.chunks(width).zip(assigned) {
            let centre = &mut centres[usize::from(cluster) * width..][..width];
            centre.iter_mut().zip(point).for_each(|(sum, x)| *sum += x);
        }
        centres.chunks_mut(width).for_each(normalize);
    }
    nearest(points, &centres, width)
}

fn nearest(points: &[f32], centres: &[f32], width: usize) -> Vec<u16> {
    const TILE: usize = 32;
    // A tile holds one dimension of many centres side by side, so the products vectorise.
    let mut tiles = vec![[0.0; TILE]; centres.len().div_ceil(width * TILE) * width];
    for (at, &value) in centres.iter().enumerate() {
        let (centre, dimension) = (at / width, at % width);
        tiles[centre / TILE * width + dimension][centre % TILE] = value;
    }
    let count = centres.len() / width;
    let best = |point: &[f32]| {
        let mut best = (f32::NEG_INFINITY, 0);
        for (number, tile) in tiles.chunks(width).enumerate() {
            let mut dots = [0.0; TILE];
            for (column, x) in tile.iter().zip(point) {
                dots.iter_mut().zip(column).for_each(|(dot, y)| *dot += x * y);
            }
            for (centre, dot) in (number * TILE..count).zip(dots) {
                if dot > best.0 {
                    best = (dot, centre as u16);
                }
            }
        }
        best.1
    };
    points.chunks(width).map(best).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_lie_together_share_a_cluster() {
        let points = [1.0, 0.0, 0.0, 1.0, 0.1, 0.99, 0.99, 0.1];
        assert_eq!(k_means(&points, 2, 2), [0, 1, 1, 0]);
    }
}
