//! Turns a few consecutive tokens into dense tiles of work.
//!
//! word2vec.c fetches five fresh rows from memory for each pair and uses each once, so the
//! processor mostly waits. Here the words of a block share their negatives. Each word still meets
//! `negatives` separate noise words for each of its pairs, on average, and the expected gradient is
//! the same; but a fetched row now serves sixteen words.

use std::array;
use std::ops::Range;

use rand::Rng;
use rand::rngs::SmallRng;

use crate::noise::Noise;
use crate::run::Run;
use crate::simd::{SIDE, Tile};
use crate::{Architecture, Settings};

/// The tokens that share their negatives.
pub(crate) const TOKENS: usize = 16;

/// The work for up to [`TOKENS`] tokens of a run.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) tokens: Range<usize>,
    /// In CBOW a tile's inputs are places in the block, where the means of `windows` are put.
    pub(crate) tiles: Vec<Tile>,
    /// For CBOW, each token's window.
    pub(crate) windows: Vec<Range<usize>>,
    pub(crate) negatives: Vec<u32>,
    /// The observed pairs; in CBOW, the windows.
    pub(crate) pairs: u64,
}

/// The inputs of a tile, and how many observed pairs each is in.
#[derive(Clone, Copy, Default)]
struct Group {
    inputs: [u32; SIDE],
    pairs: [u32; SIDE],
}

impl Block {
    /// Plans the block that starts at token `start`; it is empty at the run's end.
    pub(crate) fn plan(
        &mut self,
        run: &Run,
        start: usize,
        settings: &Settings,
        noise: &Noise,
        rng: &mut SmallRng,
    ) {
        self.tokens = start..run.own.end.min(start + TOKENS);
        self.tiles.clear();
        self.windows.clear();
        self.negatives.clear();
        if self.tokens.is_empty() {
            return;
        }
        let mut groups = [Group::default(); TOKENS / SIDE];
        let groups = &mut groups[..self.tokens.len().div_ceil(SIDE)];
        for (group, first) in groups.iter_mut().zip(self.tokens.clone().step_by(SIDE)) {
            let tokens = first..self.tokens.end.min(first + SIDE);
            *group = match settings.architecture {
                Architecture::SkipGram => {
                    self.add_skip_grams(run, tokens, rng.random_range(1..=settings.window))
                }
                Architecture::Cbow => self.add_bags(run, tokens, settings.window, rng),
            };
        }
        self.pairs = groups.iter().flat_map(|group| group.pairs).map(u64::from).sum();
        self.add_negatives(groups, settings.negatives as f32, noise, rng);
    }

    /// The tokens share one draw of the reach, which keeps their tiles full.
    fn add_skip_grams(&mut self, run: &Run, tokens: Range<usize>, reach: usize) -> Group {
        let last = tokens.end - 1;
        let inputs = array::from_fn(|i| run.rows[last.min(tokens.start + i)]);
        let centres: [u32; SIDE] = array::from_fn(|i| (tokens.start + i) as u32);
        let (mut starts, mut lengths) = ([0; SIDE], [0; SIDE]);
        for (i, at) in tokens.clone().enumerate() {
            let window = run.window(at, reach);
            (starts[i], lengths[i]) = (window.start as u32, window.len() as u32);
        }
        let end = run.window(last, reach).end;
        for first in (starts[0] as usize..end).step_by(SIDE) {
            let mut weights = [[0.0; SIDE]; SIDE];
            for (weights, at) in weights.iter_mut().zip(first as u32..) {
                for i in 0..SIDE {
                    let paired = (at.wrapping_sub(starts[i]) < lengths[i]) & (at != centres[i]);
                    weights[i] = f32::from(paired);
                }
            }
            let outputs = array::from_fn(|o| run.rows[(first + o).min(end - 1)]);
            self.tiles.push(Tile { inputs, outputs, weights });
        }
        Group { inputs, pairs: lengths.map(|length| length.saturating_sub(1)) }
    }

    fn add_bags(
        &mut self,
        run: &Run,
        tokens: Range<usize>,
        window: usize,
        rng: &mut SmallRng,
    ) -> Group {
        let inputs = array::from_fn(|i| (self.windows.len() + i) as u32);
        let pairs = array::from_fn(|i| u32::from(i < tokens.len()));
        self.tiles.push(Tile {
            inputs,
            outputs: array::from_fn(|o| run.rows[(tokens.start + o).min(tokens.end - 1)]),
            weights: array::from_fn(|o| array::from_fn(|i| f32::from(i == o && pairs[i] == 1))),
        });
        self.windows.extend(tokens.map(|at| run.window(at, rng.random_range(1..=window))));
        Group { inputs, pairs }
    }

    /// Draws as many negatives as the average token is owed, and weights them for each token so
    /// that it gets exactly its due.
    fn add_negatives(&mut self, groups: &[Group], each: f32, noise: &Noise, rng: &mut SmallRng) {
        let owed = each * self.pairs as f32 / self.tokens.len() as f32;
        let drawn = ((owed / SIDE as f32 + rng.random::<f32>()) as usize).max(1) * SIDE;
        self.negatives.extend((0..drawn).map(|_| noise.draw(rng)));
        let weight = -each / drawn as f32;
        for &outputs in self.negatives.as_chunks().0 {
            self.tiles.extend(groups.iter().map(|group| Tile {
                inputs: group.inputs,
                outputs,
                weights: [group.pairs.map(|pairs| pairs as f32 * weight); SIDE],
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::sizing::PAPER;

    #[test]
    fn expected_weights_are_those_of_word2vec_c() {
        // Two lines, of 13 and 8 distinct words.
        let lines = [[[0, 13]; 13].as_slice(), &[[13, 21]; 8]].concat();
        let run = Run { rows: (0..21).collect(), lines, own: 0..21 };
        let noise = Noise::new([1; 21].into_iter());
        let (mut block, mut rng) = (Block::default(), SmallRng::seed_from_u64(1));
        let (mut positive, mut negative) = ([[0.0f64; 21]; 21], [0.0f64; 21]);
        let rounds = 4000;
        for start in [0, TOKENS].repeat(rounds) {
            block.plan(&run, start, &PAPER, &noise, &mut rng);
            for tile in &block.tiles {
                for (&output, weights) in tile.outputs.iter().zip(tile.weights) {
                    for (&input, weight) in tile.inputs.iter().zip(weights) {
                        let share = f64::from(weight) / rounds as f64;
                        positive[input as usize][output as usize] += share.max(0.0);
                        negative[input as usize] -= share.min(0.0);
                    }
                }
            }
        }
        for (a, (positive, negative)) in positive.iter().zip(negative).enumerate() {
            for (b, weight) in positive.iter().enumerate() {
                let paired = a != b && (a < 13) == (b < 13) && a.abs_diff(b) <= 5;
                if paired {
                    assert!((weight - (6 - a.abs_diff(b)) as f64 / 5.0).abs() < 0.03, "{a} {b}");
                } else {
                    assert_eq!(*weight, 0.0, "{a} {b}");
                }
            }
            assert!((negative - 5.0 * positive.iter().sum::<f64>()).abs() < 1e-3);
        }
    }
}
