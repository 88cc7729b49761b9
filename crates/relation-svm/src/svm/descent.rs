//! Dual coordinate descent with shrinking (Hsieh et al., ICML 2008, algorithm 3).
//!
//! Most columns of text occur in one row. Such a column's weight is its value times that row's
//! multiplier, so it only adds to the row's own diagonal term, and the passes leave it out.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::{Hyperplane, Params, Rows};
use crate::Error;

/// Entries taken at a time. Rows are padded to a multiple, with zeros in the first few columns.
const LANES: usize = 8;
/// Steps overshoot by this factor, as in Mangasarian and Musicant (1999). Any value under 2
/// converges; on text this one saves about a quarter of the passes.
const RELAXATION: f32 = 1.6;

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
    /// [`RELAXATION`] over its whole squared length, with the bias.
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
            let (row, _) = shared[dual.start..][..dual.length as usize].as_chunks::<LANES>();
            let term = |(column, value): (u32, f32)| weights[column as usize & mask] * value;
            let mut sums = [0.0; 4];
            for chunk in row {
                sums = std::array::from_fn(|at| sums[at] + (term(chunk[at]) + term(chunk[at + 4])));
            }
            let score = (sums[0] + sums[1]) + (sums[2] + sums[3]) + bias;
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
            for chunk in row {
                chunk.iter().for_each(|it| weights[it.0 as usize & mask] += change * it.1);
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
    let (mut columns, mut entries) = (LANES as u32, 0);
    for number in &mut numbers {
        let is_shared = *number > 1;
        entries += if is_shared { *number as usize } else { 0 };
        *number = if is_shared { columns } else { PRIVATE };
        columns += u32::from(is_shared);
    }
    // Every entry is written and only shared ones are kept, which spares a branch.
    let mut shared = vec![(0, 0.0); entries + LANES * rows.len()];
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
        while end % LANES != 0 {
            shared[end] = ((end % LANES) as u32, 0.0);
            end += 1;
        }
        Dual {
            row: index as u32,
            start,
            length: (end - start) as u32,
            sign: if label { 1.0 } else { -1.0 },
            alpha: 0.0,
            cost: costs[usize::from(label)],
            private,
            step: RELAXATION / square,
        }
    };
    let duals = labels.iter().enumerate().map(dual).collect();
    (shared, columns as usize, duals)
}
