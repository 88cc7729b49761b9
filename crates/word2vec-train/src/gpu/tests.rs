//! The kernel against a scalar twin.

use ndarray::{Array1, Array2};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::noise::Noise;
use crate::schedule::Schedule;
use crate::vocabulary::Vocabulary;
use crate::{Corpus, Params, Settings};

/// A word's row is its id.
const LINE_WORDS: [u32; 4] = [0, 1, 2, 1];
/// The only word that the noise table draws, so that the twin needs no random numbers.
const NOISE_WORD: usize = 3;

/// Trains the line with a window of one, and returns the loss.
fn twin(x: &mut Array2<f32>, y: &mut Array2<f32>, settings: &Settings) -> f32 {
    let mut loss = 0.0;
    for (at, &word) in LINE_WORDS.iter().enumerate() {
        let around = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| LINE_WORDS.get(at));
        let around: Vec<usize> = around.map(|&word| word as usize).collect();
        let bag = if settings.architecture == Architecture::Cbow { 2 } else { 1 };
        let mut outputs = vec![(word as usize, 1.0f32)];
        outputs.resize(1 + settings.negatives, (NOISE_WORD, -1.0));
        for group in outputs.chunks(outputs.len().div_ceil(outputs.len().div_ceil(kernel::GROUP))) {
            let held = y.clone();
            for bag in around.chunks(bag) {
                let input = x.select(ndarray::Axis(0), bag).mean_axis(ndarray::Axis(0)).unwrap();
                let mut change = Array1::zeros(input.len());
                for &(output, sign) in group {
                    let margin = sign * input.dot(&held.row(output));
                    loss += (-margin).exp().ln_1p();
                    let size = sign * settings.rate / (1.0 + margin.exp());
                    change.scaled_add(size, &held.row(output));
                    y.row_mut(output).scaled_add(size, &input);
                }
                bag.iter().for_each(|&word| x.row_mut(word).scaled_add(1.0, &change));
            }
        }
    }
    loss
}

#[test]
fn an_update_matches_the_scalar_twin() {
    use Architecture::{Cbow, SkipGram};
    for (architecture, dimensions, negatives) in
        [(SkipGram, 1, 1), (SkipGram, 17, 6), (SkipGram, 300, 5), (SkipGram, 390, 1), (Cbow, 15, 8)]
    {
        let params = Params::paper().architecture(architecture).dimensions(dimensions);
        let settings = params.negatives(negatives).window(1).sample(0.0).epochs(1).settings(4);
        let counts = [7; 4];
        let mut rng = SmallRng::seed_from_u64(1);
        let [mut x, mut y] = [(); 2].map(|()| {
            let mut matrix = Matrix::new(4, dimensions).unwrap();
            let draw = |_| rng.random_range(-2.0..2.0) / (dimensions as f32).sqrt();
            let values: Vec<f32> = (0..4 * dimensions).map(draw).collect();
            (0..4)
                .zip(values.chunks(dimensions))
                .for_each(|(at, row)| matrix.row_mut(at).copy_from_slice(row));
            matrix
        });
        let (mut twin_x, mut twin_y) = (x.view().to_owned(), y.view().to_owned());
        let expected = twin(&mut twin_x, &mut twin_y, &settings);

        let schedule = Schedule::new(4, settings, rng);
        let work = Work {
            corpus: Corpus::new(&LINE_WORDS, &[0, 4], &counts).unwrap(),
            settings,
            threads: 1,
            fates: &Vocabulary::new(&counts, &[], &settings).unwrap().fates,
            noise: &Noise::new((0..4).map(|word| u64::from(word == NOISE_WORD))),
            schedule: &schedule,
        };
        Driver::find().unwrap().train(&work, [&mut x, &mut y], &mut || ()).unwrap();
        let report = schedule.report(1).unwrap();
        let loss = report.losses[0].unwrap() as f32 * report.pairs as f32;
        assert!((loss - expected).abs() < 1e-3 * expected, "{loss} for {expected}: {settings:?}");
        let errors = [&x.view() - &twin_x, &y.view() - &twin_y];
        assert!(errors.iter().flatten().all(|error| error.abs() < 1e-5), "{settings:?}");
    }
}
