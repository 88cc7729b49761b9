//! The update step on a GPU.
//!
//! One cube trains one segment of text, a token at a time. Its units are one plane, and each owns
//! some columns of every row, so they need no barrier. A token and its negatives stay in registers
//! while the words of its window pass.
#![allow(clippy::needless_range_loop)]

use cubecl::prelude::*;

/// The most output rows that are held at once.
pub(super) const GROUP: usize = 6;

/// What a kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    /// The units of a cube.
    pub(super) units: usize,
    /// The vectors of a row.
    pub(super) row: usize,
    pub(super) window: u32,
    pub(super) negatives: usize,
    pub(super) cbow: bool,
}

impl Layout {
    /// The vectors of a row that one unit owns.
    fn owned(self) -> usize {
        self.row.div_ceil(self.units)
    }

    /// Whether rows fit in registers. Wider ones are looped over.
    fn unrolled(self) -> bool {
        self.owned() <= 12
    }

    fn group(self) -> usize {
        (1 + self.negatives).div_ceil(self.groups())
    }

    fn groups(self) -> usize {
        (1 + self.negatives).div_ceil(GROUP)
    }

    /// An upper bound on the turns of all loops for one token.
    pub(super) fn turns(self) -> usize {
        let columns = if self.unrolled() { 0 } else { self.owned() };
        self.groups() * (2 * self.window as usize + 2) * (2 + (2 * GROUP + 4) * columns)
    }
}

/// Chris Wellons's public-domain `lowbias32`, over a counter.
#[cube]
fn random(state: &mut u32) -> u32 {
    *state += 0x9e37_79b9u32;
    let mut bits = *state;
    bits = (bits ^ (bits >> 16)) * 0x7feb_352du32;
    bits = (bits ^ (bits >> 15)) * 0x846c_a68bu32;
    bits ^ (bits >> 16)
}

/// Draws from the alias table of [`Noise`](crate::noise::Noise).
#[cube]
fn negative(noise: &Array<u32>, words: u32, state: &mut u32) -> u32 {
    let slot = random(state) % words;
    let at = 2 * slot as usize;
    select(random(state) < noise[at], slot, noise[at + 1])
}

/// Adds `share` times this unit's part of a row to `held[at..]`.
#[cube]
fn fetch<N: Size>(
    held: &mut Array<Vector<f32, N>>,
    at: usize,
    matrix: &Array<Vector<f32, N>>,
    row: u32,
    share: f32,
    #[comptime] layout: Layout,
) {
    #[unroll(layout.unrolled())]
    for part in 0..comptime!(layout.owned()) {
        let column = part * layout.units + UNIT_POS_X as usize;
        if column < layout.row {
            held[at + part] += matrix[row as usize * layout.row + column] * Vector::new(share);
        }
    }
}

/// Adds `held[at..]` to this unit's part of a row.
#[cube]
fn apply<N: Size>(
    held: &Array<Vector<f32, N>>,
    at: usize,
    matrix: &mut Array<Vector<f32, N>>,
    row: u32,
    #[comptime] layout: Layout,
) {
    #[unroll(layout.unrolled())]
    for part in 0..comptime!(layout.owned()) {
        let column = part * layout.units + UNIT_POS_X as usize;
        if column < layout.row {
            matrix[row as usize * layout.row + column] += held[at + part];
        }
    }
}

#[cube]
fn zeros<N: Size>(#[comptime] rows: usize, #[comptime] layout: Layout) -> Array<Vector<f32, N>> {
    let mut held = Array::<Vector<f32, N>>::new(comptime!(rows * layout.owned()));
    #[unroll(layout.unrolled())]
    for at in 0..comptime!(rows * layout.owned()) {
        held[at] = Vector::new(0.0f32);
    }
    held
}

/// Adds to `dx` and `dy` the steps of one input against the held outputs, and returns their loss.
/// A sign is 1 for the observed word, -1 for a negative and 0 for a place left empty.
#[cube]
fn step<N: Size>(
    x: &Array<Vector<f32, N>>,
    dx: &mut Array<Vector<f32, N>>,
    y: &Array<Vector<f32, N>>,
    dy: &mut Array<Vector<f32, N>>,
    signs: &Array<f32>,
    rate: f32,
    #[comptime] layout: Layout,
) -> f32 {
    let owned = comptime!(layout.owned());
    let mut odds = 1.0f32;
    #[unroll]
    for output in 0..comptime!(layout.group()) {
        let mut products = Vector::<f32, N>::new(0.0f32);
        #[unroll(layout.unrolled())]
        for part in 0..owned {
            products += x[part] * y[output * owned + part];
        }
        let mut sum = 0.0f32;
        #[unroll]
        for element in 0..N::value() {
            sum += products[element];
        }
        let sign = signs[output];
        // The limit keeps the product of a group's odds finite.
        let tail = f32::exp(f32::min(-sign * plane_sum(sum), 14.0f32)) * sign * sign;
        odds *= 1.0f32 + tail;
        let size = Vector::<f32, N>::new(sign * rate * tail / (1.0f32 + tail));
        #[unroll(layout.unrolled())]
        for part in 0..owned {
            dx[part] += size * y[output * owned + part];
            dy[output * owned + part] += size * x[part];
        }
    }
    f32::ln(odds)
}

/// The row of the word with this number in the window that starts at `first` around `centre`.
#[cube]
fn context(tokens: &Array<u32>, first: u32, number: u32, centre: u32) -> u32 {
    let at = first + number;
    tokens[2 * (at + u32::cast_from(at >= centre)) as usize]
}

/// Trains segments from `first_segment` on. See [`Batch`](super::batch::Batch) for the layout of
/// `tokens` and `segments`. A segment's three `results` are the bits of its loss, its pairs, and
/// the place it reached.
#[cube(launch, fast_math = FastMath::all())]
pub(super) fn train<N: Size>(
    inputs: &mut Array<Vector<f32, N>>,
    outputs: &mut Array<Vector<f32, N>>,
    noise: &Array<u32>,
    tokens: &Array<u32>,
    segments: &Array<u32>,
    results: &mut Array<u32>,
    words: u32,
    first_segment: u32,
    #[comptime] layout: Layout,
) {
    let (owned, group) = comptime!((layout.owned(), layout.group()));
    let segment = (first_segment + CUBE_POS_X) as usize;
    let mut centre = segments[4 * segment];
    let end = segments[4 * segment + 1];
    let rate = f32::reinterpret(segments[4 * segment + 2]);
    let mut state = segments[4 * segment + 3];
    let mut loss = 0.0f32;
    let mut pairs = 0u32;
    while centre < end {
        let reach = 1 + random(&mut state) % layout.window;
        let room = tokens[2 * centre as usize + 1];
        let first = centre - u32::min(reach, room >> 16);
        let count = centre + u32::min(reach, room & 0xffff) - first;
        let rounds = if comptime!(layout.cbow) { 1u32.runtime() } else { count };

        for pass in 0..comptime!(layout.groups()) {
            let mut rows = Array::<u32>::new(group);
            let mut signs = Array::<f32>::new(group);
            let mut y = zeros::<N>(group, layout);
            let mut dy = zeros::<N>(group, layout);
            #[unroll]
            for output in 0..group {
                let number = pass * group + output;
                let drawn = negative(noise, words, &mut state);
                rows[output] = select(number == 0, tokens[2 * centre as usize], drawn);
                signs[output] =
                    select(number == 0, 1.0f32, -f32::cast_from(number <= layout.negatives));
                fetch(&mut y, output * owned, outputs, rows[output], 1.0f32, layout);
            }
            for round in 0..rounds {
                let mut x = zeros::<N>(1usize, layout);
                let mut dx = zeros::<N>(1usize, layout);
                if comptime!(layout.cbow) {
                    let share = 1.0f32 / f32::cast_from(count);
                    for number in 0..count {
                        let row = context(tokens, first, number, centre);
                        fetch(&mut x, 0usize, inputs, row, share, layout);
                    }
                    loss += step(&x, &mut dx, &y, &mut dy, &signs, rate, layout);
                    for number in 0..count {
                        apply(&dx, 0usize, inputs, context(tokens, first, number, centre), layout);
                    }
                } else {
                    let row = context(tokens, first, round, centre);
                    fetch(&mut x, 0usize, inputs, row, 1.0f32, layout);
                    loss += step(&x, &mut dx, &y, &mut dy, &signs, rate, layout);
                    apply(&dx, 0usize, inputs, row, layout);
                }
            }
            #[unroll]
            for output in 0..group {
                apply(&dy, output * owned, outputs, rows[output], layout);
            }
        }
        pairs += rounds;
        centre += 1;
    }
    if UNIT_POS_X == 0 {
        results[3 * segment] = u32::reinterpret(loss);
        results[3 * segment + 1] = pairs;
        results[3 * segment + 2] = centre;
    }
}
