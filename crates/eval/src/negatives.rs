//! Negative pairs: each positive's disease with a gene that is not known to belong to it.
//!
//! A set has one slot for each positive, in order, so that a negative can be judged over the same
//! years as its positive. A slot is `None` when no gene is left for it. Within a set no pair
//! repeats, and none is a positive or is `excluded`.

use std::collections::HashSet;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// For each positive `(disease, gene)`, the gene drawn in its place.
pub type Set = Vec<Option<u32>>;

/// Sets whose genes are drawn evenly from `genes`, as in Park et al. (2019).
///
/// ```
/// let sets = assoc_eval::negatives::random(&[(9, 1)], &[1, 2, 3], |_, gene| gene == 3, 15, 7);
/// assert_eq!(sets, vec![[Some(2)]; 15]);
/// ```
pub fn random(
    positives: &[(u32, u32)],
    genes: &[u32],
    excluded: impl Fn(u32, u32) -> bool,
    sets: usize,
    seed: u64,
) -> Vec<Set> {
    draw(positives, |_| genes, excluded, sets, seed)
}

/// Sets whose genes are about as frequent as the positive's, so that popularity is no help.
///
/// A gene is drawn from the `neighbours` on each side of the positive's in order of `frequency`,
/// and from all that tie with it. Near either end both sides shrink alike, to keep the draw level.
pub fn matched(
    positives: &[(u32, u32)],
    genes: &[u32],
    frequency: impl Fn(u32) -> u64,
    neighbours: usize,
    excluded: impl Fn(u32, u32) -> bool,
    sets: usize,
    seed: u64,
) -> Vec<Set> {
    let mut genes = genes.to_vec();
    genes.sort_by_cached_key(|&gene| (frequency(gene), gene));
    let near = |gene: u32| {
        let start = genes.partition_point(|&other| frequency(other) < frequency(gene));
        let end = genes.partition_point(|&other| frequency(other) <= frequency(gene));
        let reach = neighbours.min(start).min(genes.len() - end).max(1);
        &genes[start.saturating_sub(reach)..(end + reach).min(genes.len())]
    };
    draw(positives, near, excluded, sets, seed)
}

fn draw<'a>(
    positives: &[(u32, u32)],
    pool: impl Fn(u32) -> &'a [u32],
    excluded: impl Fn(u32, u32) -> bool,
    sets: usize,
    seed: u64,
) -> Vec<Set> {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut one_set = |_| {
        let mut taken: HashSet<(u32, u32)> = positives.iter().copied().collect();
        let slots = positives.iter().map(|&(disease, gene)| {
            let pool = pool(gene);
            let free = |gene: &u32| !taken.contains(&(disease, *gene)) && !excluded(disease, *gene);
            let mut pick = |genes: &[u32]| {
                (!genes.is_empty()).then(|| genes[random.random_range(0..genes.len())])
            };
            // Listing the free genes is slow, so it is left for when most are taken.
            let drawn = (0..16).find_map(|_| pick(pool).filter(free));
            let drawn = drawn.or_else(|| pick(&Vec::from_iter(pool.iter().copied().filter(free))));
            taken.extend(drawn.map(|gene| (disease, gene)));
            drawn
        });
        slots.collect()
    };
    (0..sets).map(&mut one_set).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Curve;

    #[test]
    fn a_pair_is_drawn_once_and_an_empty_pool_is_reported() {
        for set in random(&[(0, 1), (0, 2), (5, 1)], &[1, 2, 3], |_, _| false, 20, 1) {
            assert_eq!(set[..2], [Some(3), None]);
            assert!(matches!(set[2], Some(2 | 3)));
        }
        assert_eq!(matched(&[(0, 1)], &[], u64::from, 5, |_, _| false, 1, 1), [[None]]);
    }

    #[test]
    fn matching_leaves_popularity_at_chance() {
        let genes: Vec<u32> = (0..2000).collect();
        let positives: Vec<_> = (0..100).map(|disease| (disease, 1999 - disease * 5)).collect();
        let auc = |sets: Vec<Set>| {
            let negatives = sets.into_iter().flatten().flatten().map(|gene| (gene.into(), false));
            let positives = positives.iter().map(|pair| (pair.1.into(), true));
            Curve::new(positives.chain(negatives)).unwrap().auc()
        };
        assert!(auc(random(&positives, &genes, |_, _| false, 15, 1)) > 0.85);
        assert!(
            (auc(matched(&positives, &genes, u64::from, 50, |_, _| false, 15, 1)) - 0.5).abs()
                < 0.01
        );
    }
}
