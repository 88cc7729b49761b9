//! One thread's stretch of the text, with tokens renumbered from 1 by falling frequency.

use crate::Error;
use crate::pages::Pages;

/// Tokens numbered below this are common. Their pairs are counted in one pass, in a table that
/// stays in cache; only the other tokens' windows have to be looked up.
pub(super) const COMMON: usize = 1000;
/// The tokens that one fixed-size copy moves.
const COPIED: usize = 16;

pub(super) struct Part {
    /// The numbers of the tokens, with a window of zeros around each text.
    padded: Pages,
    /// Where the windows of each token that is not common start in `padded`.
    positions: Pages,
    /// Where each token's positions start.
    starts: Vec<u32>,
    /// The adjacencies of common tokens, by [`triangle`].
    table: Pages,
    window: usize,
}

impl Part {
    pub(super) fn new(
        tokens: &[u32],
        offsets: &[u64],
        occurrences: &[u32],
        numbers: &[u32],
        window: usize,
    ) -> Result<Self, Error> {
        let mut starts = vec![0u32; (numbers.len() + 2).max(COMMON + 1)];
        for (&number, &count) in numbers.iter().zip(occurrences) {
            starts[number as usize + 1] = if (number as usize) < COMMON { 0 } else { count };
        }
        let mut rare = 0;
        for start in &mut starts {
            rare += *start;
            *start = rare;
        }
        let length = (offsets[offsets.len() - 1] - offsets[0]) as usize + offsets.len() * window;
        let mut part = Self {
            padded: Pages::new::<u32>(length + COPIED)?,
            positions: Pages::new::<u32>(rare as usize)?,
            table: Pages::new::<u32>(COMMON * (COMMON + 1) / 2)?,
            starts,
            window,
        };
        let padded = part.padded.get_mut::<u32>();
        let mut at = window;
        for ends in offsets.windows(2) {
            let text = &tokens[ends[0] as usize..ends[1] as usize];
            for (slot, &token) in padded[at..].iter_mut().zip(text) {
                *slot = numbers[token as usize];
            }
            at += text.len() + window;
        }
        part.scan(length - window);
        Ok(part)
    }

    /// Counts the common pairs and notes where the other tokens are.
    #[inline(never)]
    fn scan(&mut self, length: usize) {
        let (padded, positions) = (self.padded.get::<u32>(), self.positions.get_mut::<u32>());
        let table = self.table.get_mut::<u32>();
        let mut next = self.starts.clone();
        let (mut common, mut cells) = (vec![0i16; 256 + self.window], [0; 256]);
        for first in (0..length).step_by(256) {
            let size = (length - first).min(256);
            let stretch = &padded[first..][..size + self.window];
            for (slot, &number) in common.iter_mut().zip(stretch) {
                *slot = if (number as usize) < COMMON { number as i16 } else { 0 };
            }
            for gap in 1..=self.window {
                for ((cell, &a), &b) in cells.iter_mut().zip(&common[..size]).zip(&common[gap..]) {
                    *cell = triangle(a, b);
                }
                cells[..size].iter().for_each(|&cell| table[cell as usize] += 1);
            }
            // Listing them first avoids a branch that could not be predicted.
            let (mut rare, mut found) = ([0u8; 256], 0);
            for (at, &number) in stretch[..size].iter().enumerate() {
                rare[found % 256] = at as u8;
                found += usize::from(number as usize >= COMMON);
            }
            for at in rare[..found].iter().map(|&at| usize::from(at)) {
                let slot = &mut next[stretch[at] as usize];
                positions[*slot as usize] = (first + at - self.window) as u32;
                *slot += 1;
            }
        }
    }

    /// The adjacencies of two common tokens.
    pub(super) fn common(&self, a: usize, b: usize) -> u32 {
        self.table.get::<u32>()[triangle(a as i16, b as i16) as usize]
    }

    /// Lends the tokens in the windows of `a`, which is not common, some windows at a time.
    pub(super) fn windows(&self, a: usize, buffer: &mut Vec<u32>, mut visit: impl FnMut(&[u32])) {
        /// Windows copied out together, so that their cache misses overlap.
        const GATHERED: usize = 128;
        let (padded, width) = (self.padded.get::<u32>(), 2 * self.window + 1);
        buffer.resize(GATHERED * width + COPIED, 0);
        let positions =
            &self.positions.get::<u32>()[self.starts[a] as usize..self.starts[a + 1] as usize];
        for positions in positions.chunks(GATHERED) {
            for (slot, &start) in positions.iter().enumerate() {
                let (from, to) = (&padded[start as usize..], &mut buffer[slot * width..]);
                // A copy of fixed size needs no call; the next one overwrites its excess.
                if width <= COPIED {
                    to[..COPIED].copy_from_slice(&from[..COPIED]);
                } else {
                    to[..width].copy_from_slice(&from[..width]);
                }
            }
            visit(&buffer[..positions.len() * width]);
        }
    }
}

/// A pair's cell in a triangular table.
fn triangle(a: i16, b: i16) -> i32 {
    let (low, high) = (i32::from(a.min(b)), i32::from(a.max(b)));
    ((high * (high + 1)) >> 1) + low
}
