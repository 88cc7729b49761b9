//! A-B-C paths: two concepts that may never meet, linked through those that both meet.

use std::cmp::Ordering;

/// The neighbours that two concepts share, each with the product of its two weights.
///
/// Both lists hold `(neighbour, weight)` in rising order of neighbour. The cost is their lengths.
///
/// ```
/// let disease = [(1, 0.5), (4, 1.0), (7, 0.25)];
/// let gene = [(4, 0.5), (5, 1.0), (7, 1.0)];
/// let paths = cooccur_metrics::neighbours::shared(disease, gene);
/// assert_eq!(paths, [(4, 0.5), (7, 0.25)]);
/// ```
pub fn shared(
    a: impl IntoIterator<Item = (u32, f64)>,
    c: impl IntoIterator<Item = (u32, f64)>,
) -> Vec<(u32, f64)> {
    let (mut a, mut c) = (a.into_iter().peekable(), c.into_iter().peekable());
    let mut paths = Vec::new();
    while let (Some(&left), Some(&right)) = (a.peek(), c.peek()) {
        let order = left.0.cmp(&right.0);
        if order == Ordering::Equal {
            paths.push((left.0, left.1 * right.1));
        }
        a.next_if(|_| order.is_le());
        c.next_if(|_| order.is_ge());
    }
    paths
}

/// For each of `concepts` concepts C, the sum over A's neighbours B of weight(A, B) · weight(B, C).
///
/// `neighbours_of(b)` lists B's `(neighbour, weight)`; ids from `concepts` up are ignored. With
/// weights of 1 this counts shared neighbours; with weights that sum to 1 for each concept it is a
/// random walk of two steps. The cost is the number of paths.
pub fn paths<I: IntoIterator<Item = (u32, f64)>>(
    a: impl IntoIterator<Item = (u32, f64)>,
    mut neighbours_of: impl FnMut(u32) -> I,
    concepts: usize,
) -> Vec<f64> {
    let mut sums = vec![0.0; concepts];
    for (b, first) in a {
        for (c, second) in neighbours_of(b) {
            if let Some(sum) = sums.get_mut(c as usize) {
                *sum += first * second;
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn all_paths_agree_with_one_pairs(weights in prop::collection::vec(0u8..4, 64)) {
            let neighbours_of = |a: u32| {
                let weight = |b: u32| f64::from(weights[(a.min(b) * 8 + a.max(b)) as usize]);
                (0..8).map(|b| (b, weight(b))).filter(|edge| edge.1 > 0.0).collect::<Vec<_>>()
            };
            for (sum, c) in paths(neighbours_of(0), neighbours_of, 8).into_iter().zip(0..) {
                let shared = shared(neighbours_of(0), neighbours_of(c));
                prop_assert_eq!(sum, shared.iter().map(|path| path.1).sum::<f64>());
            }
        }
    }
}
