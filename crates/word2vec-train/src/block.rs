//! Turns a run's tokens into dense tiles of work, a block at a time.
//!
//! word2vec.c fetches five fresh rows from memory for each pair and uses each once, so the
//! processor mostly waits. Here the tokens of a block share their negatives. Each still meets
//! `negatives` separate noise words for each of its pairs, on average, and the expected gradient is
//! the same; but a fetched row now serves 32 tokens.
//!
//! Neighbouring words would all push a shared negative the same way, too far. So the run is read in
//! several lanes at once, and a block takes a little from each.

use std::array;
use std::ops::Range;

use rand::Rng;
use rand::rngs::SmallRng;

use crate::noise::Noise;
use crate::repeats::Repeats;
use crate::run::Run;
use crate::simd::{HALF, SIDE, Tile};
use crate::{Architecture, Settings};

/// The tokens of a block. At 300 dimensions their rows just fit in the first-level cache.
pub(crate) const TOKENS: usize = 32;

/// The work for up to [`TOKENS`] tokens of a run.
#[derive(Debug, Default)]
pub(crate) struct Block {
    /// Places in the run.
    pub(crate) tokens: Vec<usize>,
    /// In CBOW a tile's inputs index `tokens`, and stand for the means of their windows.
    pub(crate) tiles: Vec<Tile>,
    /// For CBOW, the words around each token, and where each token's words end.
    bags: Vec<u32>,
    bag_ends: Vec<usize>,
    pub(crate) negatives: Vec<u32>,
    /// The observed pairs; in CBOW, the windows.
    pub(crate) pairs: u64,
    pub(crate) repeats: Repeats,
}

/// The inputs of a tile, and how many observed pairs each is in.
#[derive(Clone, Copy, Default)]
struct Group {
    inputs: [u32; SIDE],
    pairs: [u32; SIDE],
    rates: [f32; SIDE],
}

impl Block {
    /// The number of blocks in a run.
    pub(crate) fn count(run: &Run) -> usize {
        run.own.len().div_ceil(TOKENS)
    }

    /// Plans the run's block with this index, which must be below [`count`](Self::count).
    pub(crate) fn plan(
        &mut self,
        run: &Run,
        index: usize,
        rate: f32,
        settings: &Settings,
        noise: &Noise,
        rng: &mut SmallRng,
    ) {
        let mut tokens = std::mem::take(&mut self.tokens);
        tokens.clear();
        let skip_gram = settings.architecture == Architecture::SkipGram;
        let width = if skip_gram { SIDE } else { 1 };
        let lanes = (run.own.start + index * width..run.own.end).step_by(Self::count(run) * width);
        lanes.for_each(|first| tokens.extend(first..run.own.end.min(first + width)));

        self.tiles.clear();
        let mut groups = [Group::default(); TOKENS / SIDE];
        let groups = &mut groups[..tokens.len().div_ceil(SIDE)];
        if skip_gram {
            self.repeats.count(tokens.iter().map(|&at| run.rows[at]), rate);
            for (group, tokens) in groups.iter_mut().zip(tokens.chunks(SIDE)) {
                let reach = rng.random_range(1..=settings.window);
                *group = self.add_skip_grams(run, tokens[0]..tokens[0] + tokens.len(), reach, rate);
            }
        } else {
            self.bags.clear();
            self.bag_ends.clear();
            for (group, tokens) in groups.iter_mut().zip(tokens.chunks(SIDE)) {
                *group = self.add_bags(run, tokens, settings.window, rate, rng);
            }
            self.repeats.count(self.bags.iter().copied(), rate);
        }
        self.tokens = tokens;
        self.pairs = groups.iter().flat_map(|group| group.pairs).map(u64::from).sum();
        self.negatives.clear();
        // The means of windows resemble each other, so that more than a tile's worth of them would
        // throw a shared negative too far.
        for groups in groups.chunks(if skip_gram { groups.len() } else { 1 }) {
            self.add_negatives(groups, settings.negatives as f32, noise, rng);
        }
    }

    /// For CBOW, the rows of the words around each token.
    pub(crate) fn bags(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].iter().chain(&self.bag_ends);
        starts.zip(&self.bag_ends).map(|(&start, &end)| &self.bags[start..end])
    }

    /// The tokens share one draw of the reach, which keeps their tiles full.
    fn add_skip_grams(
        &mut self,
        run: &Run,
        tokens: Range<usize>,
        reach: usize,
        rate: f32,
    ) -> Group {
        let last = tokens.end - 1;
        let inputs: [u32; SIDE] = array::from_fn(|i| run.rows[last.min(tokens.start + i)]);
        let rates = inputs.map(|row| rate * self.repeats.damping(row));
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
            self.tiles.push(Tile { inputs, outputs, weights, rates, half: end - first <= HALF });
        }
        Group { inputs, pairs: lengths.map(|length| length.saturating_sub(1)), rates }
    }

    fn add_bags(
        &mut self,
        run: &Run,
        tokens: &[usize],
        window: usize,
        rate: f32,
        rng: &mut SmallRng,
    ) -> Group {
        let inputs = array::from_fn(|i| (self.bag_ends.len() + i.min(tokens.len() - 1)) as u32);
        let pairs = array::from_fn(|i| u32::from(i < tokens.len()));
        let rates = [rate; SIDE];
        self.tiles.push(Tile {
            inputs,
            outputs: array::from_fn(|o| run.rows[tokens[o.min(tokens.len() - 1)]]),
            weights: array::from_fn(|o| array::from_fn(|i| f32::from(i == o && pairs[i] == 1))),
            rates,
            half: false,
        });
        for &at in tokens {
            let window = run.window(at, rng.random_range(1..=window));
            self.bags.extend(
                (window.start..window.end - 1)
                    .map(|other| run.rows[other + usize::from(other >= at)]),
            );
            self.bag_ends.push(self.bags.len());
        }
        Group { inputs, pairs, rates }
    }

    /// Draws as many negatives as the average token is owed, and weights them for each token so
    /// that it gets exactly its due.
    fn add_negatives(&mut self, groups: &[Group], each: f32, noise: &Noise, rng: &mut SmallRng) {
        let pairs = groups.iter().flat_map(|group| group.pairs);
        let tokens = pairs.clone().filter(|&pairs| pairs > 0).count();
        let owed = each * pairs.sum::<u32>() as f32 / tokens as f32;
        let drawn = ((owed / SIDE as f32 + rng.random::<f32>()) as usize).max(1) * SIDE;
        let first = self.negatives.len();
        self.negatives.extend((0..drawn).map(|_| noise.draw(rng)));
        let weight = -each / drawn as f32;
        for &outputs in self.negatives[first..].as_chunks().0 {
            self.tiles.extend(groups.iter().map(|group| Tile {
                inputs: group.inputs,
                outputs,
                weights: [group.pairs.map(|pairs| pairs as f32 * weight); SIDE],
                rates: group.rates,
                half: false,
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
        // Two lines, of 13 and 58 distinct words.
        let lines = [[[0, 13]; 13].as_slice(), &[[13, 71]; 58]].concat();
        let run = Run { rows: (0..71).collect(), lines, own: 0..71, ..Run::default() };
        let noise = Noise::new([1; 71].into_iter());
        let (mut block, mut rng) = (Block::default(), SmallRng::seed_from_u64(1));
        let (mut positive, mut negative) = ([[0.0f64; 71]; 71], [0.0f64; 71]);
        let rounds = 4000;
        for index in (0..rounds).flat_map(|_| 0..Block::count(&run)) {
            block.plan(&run, index, 0.025, &PAPER, &noise, &mut rng);
            for tile in &block.tiles {
                let used = &tile.outputs[..if tile.half { HALF } else { SIDE }];
                for (&output, weights) in used.iter().zip(tile.weights) {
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
                    assert!((weight - (6 - a.abs_diff(b)) as f64 / 5.0).abs() < 0.04, "{a} {b}");
                } else {
                    assert_eq!(*weight, 0.0, "{a} {b}");
                }
            }
            assert!((negative - 5.0 * positive.iter().sum::<f64>()).abs() < 1e-3);
        }
    }
}
