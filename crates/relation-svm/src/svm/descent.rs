//! Dual coordinate descent with shrinking (Hsieh et al., ICML 2008, algorithm 3).
//!
//! Most columns of text occur in one row. Such a column's weight is its value times that row's
//! multiplier, so it only adds to the row's own diagonal term, and the passes leave it out.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::{Hyperplane, Params, Rows};
use crate::Error;

/// One row's state.
struct Dual {
    row: u32,
    /// Its entries in columns that other rows have too.
    start: usize,
    length: u32,
    sign: f32,
    alpha: f32,
    cost: f32,
    /// The squared length of its other entries.
    private: f32,
    /// One over its whole squared length, with the bias.
    step: f32,
}

/// `costs` are those of a negative and of a positive row.
pub(super) fn fit(
    rows: &Rows,
    labels: &[bool],
    costs: [f32; 2],
    params: &Params,
) -> Result<Hyperplane, Error> {
    let (shared, columns, mut duals) = compact(rows, labels, costs);
    // A mask on a power of two stands in for bounds checks.
    let mut weights = vec![0f32; columns.next_power_of_two()];
    let mask = weights.len() - 1;
    let weights = &mut weights[..=mask];
    let mut bias = 0.0;
    let mut rng = SmallRng::seed_from_u64(params.seed);
    let mut active = duals.len();
    let unbounded = (f32::NEG_INFINITY, f32::INFINITY);
    let (mut floor, mut ceiling) = unbounded;
    for _ in 0..params.max_passes {
        duals[..active].shuffle(&mut rng);
        let (mut lowest, mut highest) = (0f32, 0f32);
        let whole = active == duals.len();
        let mut at = 0;
        while at < active {
            let dual = &mut duals[at];
            let row = &shared[dual.start..][..dual.length as usize];
            let (fours, rest) = row.as_chunks::<4>();
            let term = |(column, value): (u32, f32)| weights[column as usize & mask] * value;
            let mut sums = [bias, 0.0, 0.0, 0.0];
            for four in fours {
                sums = std::array::from_fn(|lane| sums[lane] + term(four[lane]));
            }
            let score = rest.iter().fold(sums.iter().sum::<f32>(), |sum, &it| sum + term(it));
            let gradient = dual.sign * score + dual.alpha * dual.private - 1.0;

            let (at_zero, at_cost) = (dual.alpha == 0.0, dual.alpha == dual.cost);
            if (at_zero && gradient > ceiling) || (at_cost && gradient < floor) {
                active -= 1;
                duals.swap(at, active);
                continue;
            }
            at += 1;
            if (at_zero && gradient >= 0.0) || (at_cost && gradient <= 0.0) {
                continue;
            }
            (lowest, highest) = (lowest.min(gradient), highest.max(gradient));
            let alpha = (dual.alpha - gradient * dual.step).clamp(0.0, dual.cost);
            let change = dual.sign * (alpha - std::mem::replace(&mut dual.alpha, alpha));
            bias += change;
            for &(column, value) in row {
                weights[column as usize & mask] += change * value;
            }
        }
        if highest - lowest > params.tolerance {
            floor = if lowest < 0.0 { lowest } else { unbounded.0 };
            ceiling = if highest > 0.0 { highest } else { unbounded.1 };
        } else if whole {
            let mut multipliers = vec![0.0; rows.len()];
            duals.iter().for_each(|dual| multipliers[dual.row as usize] = dual.sign * dual.alpha);
            return Ok(Hyperplane::fold(rows, &multipliers, multipliers.iter().sum()));
        } else {
            (active, (floor, ceiling)) = (duals.len(), unbounded);
        }
    }
    Err(Error::NotConverged)
}

/// The entries in shared columns, renumbered; the number of those columns; and each row's state.
fn compact(rows: &Rows, labels: &[bool], costs: [f32; 2]) -> (Vec<(u32, f32)>, usize, Vec<Dual>) {
    const PRIVATE: u32 = u32::MAX;
    let mut numbers = vec![0u32; rows.columns()];
    rows.iter().flatten().for_each(|&(column, _)| numbers[column as usize] += 1);
    let (mut columns, mut entries) = (0, 0);
    for number in &mut numbers {
        let is_shared = *number > 1;
        entries += if is_shared { *number as usize } else { 0 };
        *number = if is_shared { columns } else { PRIVATE };
        columns += u32::from(is_shared);
    }
    // Every entry is written and only shared ones are kept, which spares a branch.
    let mut shared = vec![(0, 0.0); entries + 1];
    let mut end = 0;
    let dual = |(index, &label): (usize, &bool)| {
        let start = end;
        let (mut private, mut square) = (0.0, 1.0);
        for &(column, value) in rows.row(index) {
            let number = numbers[column as usize];
            shared[end] = (number, value);
            end += usize::from(number != PRIVATE);
            private += value * value * f32::from(number == PRIVATE);
            square += value * value;
        }
        Dual {
            row: index as u32,
            start,
            length: (end - start) as u32,
            sign: if label { 1.0 } else { -1.0 },
            alpha: 0.0,
            cost: costs[usize::from(label)],
            private,
            step: 1.0 / square,
        }
    };
    let duals = labels.iter().enumerate().map(dual).collect();
    (shared, columns as usize, duals)
}
