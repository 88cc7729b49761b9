//! The element-wise arithmetic that training and prediction share.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

/// Floats in a vector.
pub(crate) const LANES: usize = 16;

/// A set of actions, one bit each.
pub(crate) type Actions = u128;

/// Vector number `index` of `values`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], index: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[index * LANES..][..LANES])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32], index: usize) {
    vector.store_slice(&mut values[index * LANES..][..LANES]);
}

/// Adds as many values as both slices have.
#[inline(always)]
pub(crate) fn add<S: Simd>(simd: S, sums: &mut [f32], values: &[f32]) {
    for (sums, values) in sums.chunks_exact_mut(LANES).zip(values.chunks_exact(LANES)) {
        store(load(simd, sums, 0) + load(simd, values, 0), sums, 0);
    }
}

/// Which lanes of vector number `index` are among `actions`.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(simd: S, actions: Actions, index: usize) -> mask32x16<S> {
    let bits = i32x16::from_fn(simd, |lane| 1 << lane);
    (bits & (actions >> (index * LANES)) as i32).simd_eq(bits)
}

/// Lambert's continued fraction, within 0.002 of tanh. It fuses no operations, so every
/// processor rounds it alike.
#[inline(always)]
pub(crate) fn tanh<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Where the fraction reaches one.
    const LIMIT: f32 = 3.6467;
    let x = x.max(-LIMIT).min(LIMIT);
    let square = x * x;
    x * ((square + 105.0) * square + 945.0) / ((square * 15.0 + 420.0) * square + 945.0)
}

#[inline(always)]
fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    tanh(x * 0.5) * 0.5 + 0.5
}

/// One step of an LSTM. `gates` holds the sums of the input, forget and output gates and of the
/// candidate, one after another, and is left holding their activations.
#[inline(always)]
pub(crate) fn lstm_step<S: Simd>(simd: S, gates: &mut [f32], cell: &mut [f32], out: &mut [f32]) {
    let vectors = cell.len() / LANES;
    for at in 0..vectors {
        let input = sigmoid(load(simd, gates, at));
        let forget = sigmoid(load(simd, gates, vectors + at));
        let output = sigmoid(load(simd, gates, 2 * vectors + at));
        let candidate = tanh(load(simd, gates, 3 * vectors + at));
        for (gate, value) in [input, forget, output, candidate].into_iter().enumerate() {
            store(value, gates, gate * vectors + at);
        }
        let state = forget * load(simd, cell, at) + input * candidate;
        store(state, cell, at);
        store(output * tanh(state), out, at);
    }
}

/// The action of `among` with the highest score. `among` is not empty.
#[inline(always)]
pub(crate) fn best<S: Simd>(simd: S, scores: &[f32], among: Actions) -> usize {
    // Scores become integers of the same order whose low bits name the action, so that the
    // search is one branch-free maximum.
    const ACTION: i32 = Actions::BITS as i32 - 1;
    let mut top = i32x16::splat(simd, i32::MIN);
    for at in 0..scores.len() / LANES {
        let bits: i32x16<S> = load(simd, scores, at).bitcast();
        let actions = i32x16::from_fn(simd, |lane| lane as i32) + (at * LANES) as i32;
        let keys = (bits ^ ((bits >> 31) & i32::MAX)) & !ACTION | actions;
        top = lanes(simd, among, at).select(top.max(keys), top);
    }
    (top.reduce_max() & ACTION) as usize
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn tanh_is_close(x in -9f32..9.0) {
            let fast = dispatch!(Level::new(), simd => tanh(f32x16::splat(simd, x))[0]);
            prop_assert!((fast - x.tanh()).abs() < 0.002);
        }

        #[test]
        fn best_is_the_highest_allowed(
            scores in prop::collection::vec(-99i8..99, 96),
            among in 1..(1 as Actions) << 96,
        ) {
            let floats: Vec<f32> = scores.iter().map(|&score| score.into()).collect();
            let slow = (0..96).filter(|at| among >> at & 1 == 1).max_by_key(|&at| scores[at]);
            prop_assert_eq!(Some(dispatch!(Level::new(), simd => best(simd, &floats, among))), slow);
        }
    }
}
