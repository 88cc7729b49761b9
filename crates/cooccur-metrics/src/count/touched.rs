/// A set of ids in two levels of bits, so that listing it skips the empty stretches.
pub(super) struct Touched {
    ids: Vec<u64>,
    words: Vec<u64>,
}

impl Touched {
    pub(super) fn new(size: usize) -> Self {
        Self { ids: vec![0; size.div_ceil(64)], words: vec![0; size.div_ceil(64 * 64)] }
    }

    pub(super) fn insert(&mut self, id: usize) {
        self.ids[id / 64] |= 1 << (id % 64);
        self.words[id / (64 * 64)] |= 1 << (id / 64 % 64);
    }

    /// Visits the ids in rising order, and empties the set.
    pub(super) fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (block, words) in self.words.iter_mut().enumerate() {
            take_bits(words, block, |word| take_bits(&mut self.ids[word], word, &mut visit));
        }
    }
}

fn take_bits(word: &mut u64, index: usize, mut visit: impl FnMut(usize)) {
    let mut bits = std::mem::take(word);
    while bits != 0 {
        visit(index * 64 + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}
