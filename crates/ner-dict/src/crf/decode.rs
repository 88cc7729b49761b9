//! Tagging a document, in integers, so that the result is the same on every machine.

use std::ops::Range;

use super::Model;
use super::context::{Context, Marks, mark};
use super::features::{self, OWN, SLOTS, Traits};
use super::labels::{BEGIN, END, INSIDE, KINDS, LANES, OUTSIDE, SINGLE, STATES, follows};
use super::model::SCALE;
use crate::Kind;
use crate::cache::warm;
use crate::dictionary::Dictionary;
use crate::recognizer::Definitions;
use crate::scan::Scan;
use crate::token::Class;

type Scores = [i16; LANES];

/// The score from its spelling that a token needs to end a mention unaided.
const LAST_TOKEN: i16 = -SCALE as i16;
/// How much the tokens before it may score against being inside.
const REACH: i16 = 4 * SCALE as i16;
/// Tokens whose features are looked up together.
const BLOCK: usize = 128;
const IMPOSSIBLE: i32 = i32::MIN / 4;

/// A mention as the CRF sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tagged {
    pub(crate) tokens: Range<usize>,
    pub(crate) kind: Kind,
}

/// One thread's buffers, and the summed weights of each distinct token.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decoder {
    traits: Vec<Traits>,
    sums: Vec<[Scores; SLOTS]>,
    marks: Vec<Marks>,
    scores: Vec<Scores>,
    open: Vec<bool>,
    keys: Vec<(usize, u32)>,
    back: Vec<[u8; STATES]>,
}

pub(super) fn add<T: Copy + Into<i16>>(sum: &mut Scores, weights: &[T; LANES]) {
    sum.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum = sum.saturating_add(weight.into()));
}

impl Decoder {
    pub(crate) fn tag(
        &mut self,
        model: &Model,
        text: &str,
        scan: &Scan,
        definitions: &Definitions,
        dictionary: &Dictionary,
    ) -> Vec<Tagged> {
        for (at, token) in scan.tokens.iter().enumerate() {
            // New tokens are numbered in order of appearance.
            if token.word as usize == self.sums.len() {
                let mut sums = [[0; LANES]; SLOTS];
                self.keys.clear();
                let (written, codes) = (&text[token.start..token.end], scan.word_codes(at));
                let traits =
                    features::of_word(written, codes, &model.classes, dictionary, |slot, key| {
                        self.keys.push((slot, key));
                    });
                model.weights.add_all(&self.keys, &mut sums);
                self.traits.push(traits);
                self.sums.push(sums);
            }
        }
        let words = || scan.tokens.iter().map(|token| token.word as usize);
        warm(words().map(|word| {
            let [first, .., last] = &self.sums[word];
            (first[0] ^ last[LANES - 1]) as u32 ^ self.traits[word].lower
        }));
        // The sums that later tokens will still add to stay in registers.
        let mut pending = [[0; LANES]; SLOTS];
        self.scores.clear();
        self.scores.extend(words().map(|word| {
            pending.iter_mut().zip(&self.sums[word]).for_each(|(scores, sums)| add(scores, sums));
            let done = pending[0];
            pending =
                std::array::from_fn(|slot| pending.get(slot + 1).copied().unwrap_or_default());
            done
        }));
        self.scores.extend(pending);
        mark(scan, definitions, dictionary, &mut self.marks);
        let context = Context { scan, definitions, marks: &self.marks, traits: &self.traits };
        let scores = &mut self.scores[OWN..OWN + scan.tokens.len()];

        // Most tokens are plainly outside on their spelling alone. Those need no further features,
        // and they cut the chain into short stretches that are decoded separately. A stretch
        // reaches back from a possible last token for as long as its tokens could be inside.
        self.open.clear();
        self.open.resize(scores.len(), false);
        let mut reach: i16 = 0;
        for (at, own) in scores.iter().enumerate().rev() {
            let best = |a: usize, b: usize| own[a].max(own[b]).max(own[4 + a]).max(own[4 + b]);
            if best(END, SINGLE) > LAST_TOKEN || self.marks[at].is_promising() {
                reach = REACH;
            } else if reach > 0 {
                reach = reach.saturating_add(best(BEGIN, INSIDE).min(0));
            }
            if reach > 0 && ends_sentence(text, scan, at) {
                reach = 0;
            }
            self.open[at] = reach > 0;
        }
        // Keys first and weights after, so that many lookups wait for memory at once.
        for first in (0..scores.len()).step_by(BLOCK) {
            self.keys.clear();
            for at in (first..scores.len().min(first + BLOCK)).filter(|&at| self.open[at]) {
                context.features(at, |key| self.keys.push((at - first, key)));
            }
            model.weights.add_all(&self.keys, &mut scores[first..]);
        }
        let mut tagged = Vec::new();
        let mut start = 0;
        for at in 0..=scores.len() {
            if self.open.get(at) != Some(&true) {
                viterbi(&scores[start..at], start, &model.transitions, &mut self.back, &mut tagged);
                start = at + 1;
            }
        }
        tagged
    }
}

/// Whether a token parts sentences or passages. The stops of `E. coli` and `St. Louis` do not.
fn ends_sentence(text: &str, scan: &Scan, at: usize) -> bool {
    let token = scan.tokens[at];
    match scan.class(at) {
        Class::Stop if at > 0 && !scan.joined(at + 1) => {
            let short = scan.word(at - 1).spelling.longest_word;
            !(1..=2).contains(&short)
                || short == 1
                    && !text[token.end..].trim_start_matches(' ').starts_with(char::is_lowercase)
        }
        _ => &text[token.start..token.end] == crate::PASSAGE_BREAK,
    }
}

/// Adds the mentions on the best path through a stretch that has outside on both sides.
fn viterbi(
    scores: &[Scores],
    offset: usize,
    transitions: &[[i16; STATES]; STATES],
    back: &mut Vec<[u8; STATES]>,
    tagged: &mut Vec<Tagged>,
) {
    if scores.is_empty() {
        return;
    }
    let step = |best: &[i32; STATES], to: usize| {
        let mut winner = IMPOSSIBLE;
        for from in 0..STATES {
            if follows(from, to) {
                // The state rides in the low bits, so one maximum finds both.
                winner =
                    winner.max((best[from] + i32::from(transitions[from][to])) << 4 | from as i32);
            }
        }
        (winner >> 4, winner as u8 & 15)
    };
    let mut best = [IMPOSSIBLE >> 4; STATES];
    best[OUTSIDE] = 0;
    back.clear();
    for scores in scores {
        let stepped: [_; STATES] = std::array::from_fn(|to| step(&best, to));
        back.push(stepped.map(|step| step.1));
        // Scores are kept relative to outside, so that a long stretch cannot overflow.
        let floor = stepped[OUTSIDE].0;
        for state in 0..LANES {
            best[state] = (stepped[state].0 + i32::from(scores[state]) - floor).min(1 << 22);
        }
    }
    let first = tagged.len();
    let (mut state, mut end) = (usize::from(step(&best, OUTSIDE).1), 0);
    for (at, back) in back.iter().enumerate().rev() {
        if state != OUTSIDE {
            if matches!(state % 4, END | SINGLE) {
                end = at + 1;
            }
            if matches!(state % 4, BEGIN | SINGLE) {
                tagged.push(Tagged { tokens: offset + at..offset + end, kind: KINDS[state / 4] });
            }
        }
        state = usize::from(back[state]);
    }
    tagged[first..].reverse();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::labels::place;
    use super::*;

    fn score(
        states: &[usize],
        scores: &[Scores],
        transitions: &[[i16; STATES]; STATES],
    ) -> Option<i32> {
        let path = [&[OUTSIDE], states, &[OUTSIDE]].concat();
        let moves = path
            .windows(2)
            .map(|w| follows(w[0], w[1]).then(|| i32::from(transitions[w[0]][w[1]])));
        let emitted =
            states.iter().zip(scores).map(|(&s, own)| Some(own.get(s).map_or(0, |&x| x.into())));
        moves.chain(emitted).sum()
    }

    proptest! {
        #[test]
        fn viterbi_finds_the_best_of_all_paths(
            scores in prop::collection::vec(prop::array::uniform8(-99i16..99), 0..4),
            transitions in prop::array::uniform9(prop::array::uniform9(-50i16..50)),
        ) {
            let mut tagged = Vec::new();
            viterbi(&scores, 0, &transitions, &mut Vec::new(), &mut tagged);
            let mut states = vec![OUTSIDE; scores.len()];
            for Tagged { tokens, kind } in &tagged {
                for at in tokens.clone() {
                    states[at] = 4 * usize::from(*kind == Kind::Disease) + place(at, tokens);
                }
            }
            let length = scores.len() as u32;
            let best = (0..STATES.pow(length)).filter_map(|n| {
                let path: Vec<_> = (0..length).map(|at| n / STATES.pow(at) % STATES).collect();
                score(&path, &scores, &transitions)
            });
            prop_assert_eq!(score(&states, &scores, &transitions), best.max());
        }
    }
}
