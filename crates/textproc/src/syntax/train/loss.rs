//! The loss of one decision.

use fearless_simd::{f32x16, prelude::*};

use crate::syntax::network::Actions;
use crate::syntax::network::units::{LANES, best, lanes, load, store};

/// Returns minus the log of the probability of the `right` actions among the `allowed` ones, and
/// replaces `scores` by its gradient.
#[inline(always)]
pub(super) fn cross_entropy<S: Simd>(
    simd: S,
    scores: &mut [f32],
    allowed: Actions,
    right: Actions,
) -> f32 {
    let mut targets = [0.0; Actions::BITS as usize];
    let targets = &mut targets[..scores.len()];
    targets.copy_from_slice(scores);
    let loss = softmax(simd, scores, allowed) - softmax(simd, targets, right);
    for at in 0..scores.len() / LANES {
        store(load(simd, scores, at) - load(simd, targets, at), scores, at);
    }
    loss
}

/// Turns `scores` into probabilities among some actions, and returns the log of their divisor.
#[inline(always)]
fn softmax<S: Simd>(simd: S, scores: &mut [f32], among: Actions) -> f32 {
    let (top, zero) = (scores[best(simd, scores, among)], f32x16::splat(simd, 0.0));
    let mut totals = zero;
    for at in 0..scores.len() / LANES {
        // e^x as (1 + x/256 + (x/256)²/2)^256, which unlike the system's is the same everywhere.
        let small = (load(simd, scores, at) - top).max(-30.0) / 256.0;
        let mut power = (small * 0.5 + 1.0) * small + 1.0;
        for _ in 0..8 {
            power *= power;
        }
        let power = lanes(simd, among, at).select(power, zero);
        store(power, scores, at);
        totals += power;
    }
    let total: f32 = totals.as_slice().iter().sum();
    for at in 0..scores.len() / LANES {
        store(load(simd, scores, at) / total, scores, at);
    }
    top + total.ln()
}
