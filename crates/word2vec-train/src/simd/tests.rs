//! Each level against a scalar twin.

use fearless_simd::dispatch;
use fearless_simd::prelude::{Simd as Token, SimdBase};
use ndarray::{Array2, Axis};
use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::kernel::{BATCH, whole_at_once};
use super::logistic::loss_and_slope;
use super::*;
use crate::weights::Matrix;

const ROWS: u32 = 7;

fn random_matrix(width: usize, rng: &mut SmallRng) -> Matrix {
    let mut matrix = Matrix::new(ROWS as usize, width).unwrap();
    for row in 0..ROWS as usize {
        matrix.row_mut(row).fill_with(|| rng.random_range(-3.0..3.0) / (width as f32).sqrt());
    }
    matrix
}

fn twin(x: &mut Array2<f32>, y: &mut Array2<f32>, tiles: &[Tile], at_once: usize) -> f32 {
    let mut loss = 0.0;
    for batch in tiles.chunks(BATCH) {
        let (scored_x, scored_y) = (x.clone(), y.clone());
        for tile in batch {
            for (outputs, weights) in tile.outputs.chunks(at_once).zip(tile.weights.chunks(at_once))
            {
                let old_y = y.clone();
                for (at, input) in tile.inputs.map(|row| row as usize).into_iter().enumerate() {
                    let old_x = x.row(input).to_owned();
                    for (&output, weights) in outputs.iter().zip(weights) {
                        let (output, weight) = (output as usize, weights[at]);
                        let margin =
                            scored_x.row(input).dot(&scored_y.row(output)) * weight.signum();
                        loss += weight.abs() * (-margin).exp().ln_1p();
                        let step = tile.rates[at] * weight / (1.0 + margin.exp());
                        x.row_mut(input).scaled_add(step, &old_y.row(output));
                        y.row_mut(output).scaled_add(step, &old_x);
                    }
                }
            }
        }
    }
    loss
}

fn at_once<S: Token>(_: S) -> usize {
    if whole_at_once::<S>() { SIDE } else { HALF }
}

fn widths() -> impl Strategy<Value = usize> {
    prop::sample::select(&[1, 15, 16, 17, 100, 300])
}

fn close<'a>(a: impl IntoIterator<Item = &'a f32>, b: impl IntoIterator<Item = &'a f32>) -> bool {
    a.into_iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-4)
}

proptest! {
    #[test]
    fn training_matches_the_twin(
        width in widths(),
        tiles in prop::collection::vec((
            prop::array::uniform4(0..ROWS),
            prop::array::uniform4(0..ROWS),
            prop::array::uniform4(prop::array::uniform4(prop_oneof![Just(0.0f32), -2.0f32..2.0])),
            any::<bool>(),
        ), 0..10),
        seed: u64,
    ) {
        let tiles: Vec<Tile> = tiles.into_iter().map(|(inputs, outputs, mut weights, half)| {
            if half {
                weights[HALF..].fill([0.0; SIDE]);
            }
            Tile { inputs, outputs, weights, rates: [0.05, 0.02, 0.04, 0.01], half }
        }).collect();
        for level in Simd::available().map(|simd| simd.level().unwrap()) {
            let mut rng = SmallRng::seed_from_u64(seed);
            let [mut x, mut y] = [(); 2].map(|()| random_matrix(width, &mut rng));
            let (mut twin_x, mut twin_y) = (x.view().to_owned(), y.view().to_owned());
            let expected = twin(&mut twin_x, &mut twin_y, &tiles, dispatch!(level, simd => at_once(simd)));
            let (inputs, outputs) = (x.share(), y.share());
            let ahead = [outputs.row(ROWS - 1); 3];
            let loss = dispatch!(level, simd => train(simd, inputs, outputs, &tiles, &ahead));
            prop_assert!((loss - expected).abs() <= 1e-3 * expected + 1e-4, "{level:?}");
            prop_assert!(close(x.view(), &twin_x) && close(y.view(), &twin_y), "{level:?}");
        }
    }

    #[test]
    fn means_and_additions_match_the_twin(
        width in widths(),
        rows in prop::collection::vec(0..ROWS, 1..10),
        seed: u64,
    ) {
        for level in Simd::available().map(|simd| simd.level().unwrap()) {
            let mut matrix = random_matrix(width, &mut SmallRng::seed_from_u64(seed));
            let mut twin = matrix.view().to_owned();
            let indices: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
            let expected = twin.select(Axis(0), &indices).mean_axis(Axis(0)).unwrap();
            indices.iter().for_each(|&row| twin.row_mut(row).scaled_add(-0.5, &expected));
            let shared = matrix.share();
            let mut mean = vec![9.0; shared.stride()];
            dispatch!(level, simd => mean_of_rows(simd, shared, &rows, &mut mean));
            let shares = rows.iter().map(|&row| (row, -0.5));
            dispatch!(level, simd => add_to_rows(simd, shared, shares, &mean));
            prop_assert!(close(&mean, &expected) && close(matrix.view(), &twin), "{level:?}");
        }
    }
}

#[test]
fn the_logistic_function_is_accurate_and_passes_on_divergence() {
    fn at<S: Token>(simd: S, margin: f32) -> (f32, f32) {
        let (loss, slope) = loss_and_slope(simd, S::f32s::splat(simd, margin));
        (loss[0], slope[0])
    }
    for level in Simd::available().map(|simd| simd.level().unwrap()) {
        for margin in (-400..400).map(|tenths| tenths as f32 / 10.0) {
            let (loss, slope) = dispatch!(level, simd => at(simd, margin));
            assert!((loss - (-margin).exp().ln_1p()).abs() < 2e-4, "{margin}");
            assert!((slope - 1.0 / (1.0 + margin.exp())).abs() < 1e-5, "{margin}");
        }
        for margin in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(!dispatch!(level, simd => at(simd, margin)).0.is_finite());
        }
    }
}
