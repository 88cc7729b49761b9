//! Keeps repetitive text from upsetting training.

/// The most that the rates of one word's places in a block may add up to.
const RATE_LIMIT: f32 = 0.1;
const SLOTS: usize = 2048;

/// How often each word is in a block.
///
/// Steps taken one after another shrink as the error does. Steps taken at once cannot, so a word
/// that fills a block, as in a table or a list, would overshoot further each time until the weights
/// overflow. Such a word's steps are scaled down, pairs and negatives alike. The scaling fades as
/// the rate falls.
#[derive(Debug)]
pub(crate) struct Repeats {
    /// By row, wrapped around. The commonest words never share a slot, and when rarer ones do,
    /// their steps are at worst a little more cautious.
    counts: Box<[u16; SLOTS]>,
    used: Vec<u16>,
    allowed: f32,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { counts: Box::new([0; SLOTS]), used: Vec::new(), allowed: 1.0 }
    }
}

impl Repeats {
    /// Starts afresh with the rows of a block.
    pub(crate) fn count(&mut self, rows: impl Iterator<Item = u32>, rate: f32) {
        self.used.drain(..).for_each(|slot| self.counts[usize::from(slot)] = 0);
        self.used.extend(rows.map(|row| (row as usize % SLOTS) as u16));
        for &slot in &self.used {
            self.counts[usize::from(slot)] = self.counts[usize::from(slot)].saturating_add(1);
        }
        self.allowed = (RATE_LIMIT / rate).max(1.0);
    }

    /// The share of its step that a row takes: 1 unless it is repeated too often.
    #[inline]
    pub(crate) fn damping(&self, row: u32) -> f32 {
        (self.allowed / f32::from(self.counts[row as usize % SLOTS])).min(1.0)
    }
}
