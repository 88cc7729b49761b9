//! Cross-validation folds. Each function gives the fold of every item, from 0.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rand::rngs::SmallRng;
use rand::{SeedableRng, seq::SliceRandom};

use crate::Error;

/// Folds of similar size that never split a group, such as an article or a disease.
///
/// ```
/// let folds = assoc_eval::folds::grouped(["gout", "acne", "gout", "mumps"], 2, 7)?;
/// assert!(folds[0] == folds[2] && folds[1] == folds[3] && folds[0] != folds[1]);
/// # Ok::<(), assoc_eval::Error>(())
/// ```
pub fn grouped<G: Ord>(
    groups: impl IntoIterator<Item = G>,
    folds: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    grouped_stratified(groups.into_iter().map(|group| (group, false)), folds, seed)
}

/// Folds that each hold their share of both classes.
pub fn stratified(
    labels: impl IntoIterator<Item = bool>,
    folds: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    grouped_stratified(labels.into_iter().enumerate(), folds, seed)
}

/// Folds of `(group, label)` items that never split a group, and balance the classes as far as that
/// allows. No fold is empty.
pub fn grouped_stratified<G: Ord>(
    items: impl IntoIterator<Item = (G, bool)>,
    folds: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    let mut groups = BTreeMap::<G, (Vec<usize>, [usize; 2])>::new();
    let mut totals = [0usize; 2];
    for (index, (group, label)) in items.into_iter().enumerate() {
        let (members, classes) = groups.entry(group).or_default();
        members.push(index);
        classes[usize::from(label)] += 1;
        totals[usize::from(label)] += 1;
    }
    if !(2..=groups.len()).contains(&folds) {
        return Err(Error::Folds { folds, groups: groups.len() });
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.shuffle(&mut SmallRng::seed_from_u64(seed));
    // The largest go first, so that the small ones can even things out.
    groups.sort_by_key(|(members, _)| Reverse(members.len()));
    let mut held = vec![[0usize; 2]; folds];
    let mut assigned = vec![0; totals[0] + totals[1]];
    for (members, classes) in groups {
        // How much the squared shares of the classes would grow, times both totals.
        let crowding = |held: [usize; 2]| {
            let of = |c: usize| (held[c] * classes[c]) as u128 * totals[1 - c].max(1) as u128;
            (of(0) + of(1), held[0] + held[1])
        };
        let fold = (0..folds).min_by_key(|&fold| crowding(held[fold])).unwrap_or_default();
        held[fold] = [0, 1].map(|class| held[fold][class] + classes[class]);
        members.into_iter().for_each(|item| assigned[item] = fold);
    }
    Ok(assigned)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn groups_stay_whole(more in prop::collection::vec((0u8..9, any::<bool>()), 0..60), seed: u64) {
            let items = [vec![(0, true), (1, true), (2, false)], more].concat();
            let folds = grouped_stratified(items.iter().copied(), 3, seed).unwrap();
            let of_group: BTreeMap<_, _> = items.iter().map(|item| item.0).zip(&folds).collect();
            prop_assert!(items.iter().zip(&folds).all(|(item, fold)| of_group[&item.0] == fold));
            prop_assert!((0..3).all(|fold| folds.contains(&fold)));
        }
    }

    #[test]
    fn classes_are_shared_evenly_and_the_seed_matters() {
        let make = |seed| stratified((0..100).map(|item| item < 20), 10, seed).unwrap();
        for fold in 0..10 {
            let count = |folds: &[usize]| folds.iter().filter(|&&found| found == fold).count();
            assert_eq!((count(&make(1)[..20]), count(&make(1)[20..])), (2, 8));
        }
        assert_ne!(make(1), make(2));
    }

    #[test]
    fn too_few_groups_are_an_error() {
        assert_eq!(grouped([1, 1, 2], 3, 0), Err(Error::Folds { folds: 3, groups: 2 }));
    }
}
