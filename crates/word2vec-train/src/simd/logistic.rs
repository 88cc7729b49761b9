//! The logistic loss and its slope, by polynomials.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;

/// Least-squares fit of 2^x on [-0.5, 0.5], within 8e-6; highest power first.
const EXP2: [f32; 5] = [0.009_670_82, 0.055_875_87, 0.240_222_11, LN_2 - 2e-5, 1.0];
/// Least-squares fit of ln(1 + x) / x on [0, 1], within 2e-4.
const LN_1P: [f32; 5] = [0.041_068_92, -0.156_043_32, 0.304_687_35, -0.496_373_66, 0.999_888_5];

/// For each margin *z*: the loss ln(1 + e^-*z*), and the size of its slope, 1 / (1 + e^*z*).
/// A margin that is not finite gives a loss that is not finite.
#[inline(always)]
pub(super) fn loss_and_slope<S: Simd>(simd: S, margin: S::f32s) -> (S::f32s, S::f32s) {
    let size = margin.abs();
    // The limit keeps the updates clear of subnormal numbers, which are slow.
    let power = size.min(20.0) * -LOG2_E;
    let whole = power.round_ties_even();
    let scale: S::f32s = ((whole.to_int::<S::i32s>() + 127) << 23).bitcast();
    let tail = polynomial(simd, power - whole, EXP2) * scale;
    let loss = polynomial(simd, tail, LN_1P).mul_add(tail, (size - margin) * 0.5);
    let slope = margin.simd_gt(0.0).select(tail, S::f32s::splat(simd, 1.0)) / (tail + 1.0);
    (loss, slope)
}

#[inline(always)]
fn polynomial<S: Simd>(simd: S, x: S::f32s, coefficients: [f32; 5]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}
