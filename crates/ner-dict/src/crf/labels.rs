//! The states: beginning, inside, end and single for each of the two kinds, and outside.

use crate::Kind;

/// The states that have weights. Outside scores zero, so a feature's weights fill one register.
pub(super) const LANES: usize = 8;
pub(super) const OUTSIDE: usize = LANES;
pub(super) const STATES: usize = LANES + 1;

pub(super) const BEGIN: usize = 0;
pub(super) const INSIDE: usize = 1;
pub(super) const END: usize = 2;
pub(super) const SINGLE: usize = 3;

pub(super) const KINDS: [Kind; 2] = [Kind::Gene, Kind::Disease];

/// The place of token `at` in a stretch of tokens.
pub(super) fn place(at: usize, tokens: &std::ops::Range<usize>) -> usize {
    match (at == tokens.start, at + 1 == tokens.end) {
        (true, true) => SINGLE,
        (true, false) => BEGIN,
        (false, true) => END,
        (false, false) => INSIDE,
    }
}

/// Whether one state can follow another.
pub(super) const fn follows(from: usize, to: usize) -> bool {
    let open = from != OUTSIDE && matches!(from % 4, BEGIN | INSIDE);
    let continues = to != OUTSIDE && matches!(to % 4, INSIDE | END);
    if open { continues && from / 4 == to / 4 } else { !continues }
}
