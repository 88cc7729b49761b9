//! The features that depend on more than one token: pairs, dictionary matches and definitions.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::features::{Traits, key};
use super::labels::{BEGIN, END, KINDS, SINGLE, place};
use crate::dictionary::{Dictionary, Fit};
use crate::recognizer::Definitions;
use crate::scan::Scan;
use crate::token::Class;
use crate::{Kind, Role};

/// Templates of word features lie below this.
const FIRST_TEMPLATE: u32 = 1000;

/// What the dictionary and the definitions say about one token. Zero is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Marks {
    /// For genes and for diseases: its place in the longest match, and that match's quality.
    pub(super) matched: [u16; 2],
    /// Whether any match of each kind begins or ends here.
    edges: u8,
    /// Its place in a use of a short form, and in a long form, each from 1.
    short: u8,
    long: u8,
    /// The definitions that those belong to.
    short_of: u32,
    long_of: u32,
}

impl Marks {
    /// Whether it is in a match that is not loose, is a short form, or ends a long form.
    pub(super) fn is_promising(&self) -> bool {
        (self.matched[0] | self.matched[1]) >> 8 != 0
            || self.short != 0
            || usize::from(self.long) > END
    }
}

/// The marks of every token of a document.
pub(super) fn mark(
    scan: &Scan,
    definitions: &Definitions,
    dictionary: &Dictionary,
    marks: &mut Vec<Marks>,
) {
    marks.clear();
    marks.resize(scan.tokens.len(), Marks::default());
    // A concept that goes by two names in one document is likely to be meant by both.
    let mut names: FxHashMap<u32, (u32, bool)> = FxHashMap::default();
    for hit in &scan.hits {
        for (name, _) in hit.names(dictionary).filter(|found| found.1 != Fit::Loose) {
            let spelling = hit.surface.spelling.lower;
            let known = names.entry(name.concept).or_insert((spelling, false));
            known.1 |= known.0 != spelling;
        }
    }
    let mut ranked = Vec::new();
    for (number, hit) in scan.hits.iter().enumerate() {
        let mut best = [None; 2];
        for (name, fit) in hit.names(dictionary) {
            if let Some(side) = KINDS.iter().position(|&kind| kind == name.kind) {
                let seconded = names.get(&name.concept).is_some_and(|known| known.1);
                let approved = name.role == Role::Preferred && name.kind == Kind::Gene;
                let quality = (2 - fit as u16) << 3
                    | u16::from(seconded && name.symbol) << 2
                    | u16::from(approved) << 1;
                best[side] = best[side].max(Some(quality | u16::from(!name.symbol)));
            }
        }
        for (side, quality) in best.into_iter().enumerate() {
            let Some(quality) = quality else { continue };
            let spelling = hit.surface.spelling;
            let size = if quality & 1 == 0 {
                spelling.length().clamp(2, 5) - 2
            } else {
                spelling.pieces.clamp(1, 4) - 1
            };
            let loose = quality >> 3 == 0;
            ranked.push((
                loose && spelling.capitals == 0,
                Reverse(spelling.pieces),
                number,
                side,
                quality << 2 | u16::from(size),
            ));
            if !loose {
                marks[hit.tokens.start].edges |= 1 << (2 * side);
                marks[hit.tokens.end - 1].edges |= 2 << (2 * side);
            }
        }
    }
    ranked.sort_unstable();
    for (_, _, number, side, quality) in ranked {
        let tokens = &scan.hits[number].tokens;
        if marks[tokens.clone()].iter().all(|marks| marks.matched[side] == 0) {
            for at in tokens.clone() {
                marks[at].matched[side] = (quality << 1 | 1) << 2 | place(at, tokens) as u16;
            }
        }
    }
    for (tokens, number) in &definitions.uses {
        for at in tokens.clone() {
            (marks[at].short, marks[at].short_of) = (place(at, tokens) as u8 + 1, *number as u32);
        }
    }
    for (number, definition) in (0..).zip(&definitions.all) {
        for at in definition.long.clone() {
            (marks[at].long, marks[at].long_of) = (place(at, &definition.long) as u8 + 1, number);
        }
    }
}

/// One document, as features see it.
pub(super) struct Context<'a> {
    pub(super) scan: &'a Scan,
    pub(super) definitions: &'a Definitions,
    pub(super) marks: &'a [Marks],
    /// By the number of a distinct token.
    pub(super) traits: &'a [Traits],
}

impl Context<'_> {
    pub(super) fn traits(&self, token: usize) -> Traits {
        self.scan
            .tokens
            .get(token)
            .map(|token| self.traits[token.word as usize])
            .unwrap_or_default()
    }

    /// The place, from 1, of a token in a gene match and in a disease match.
    pub(super) fn places(&self, token: usize) -> u32 {
        let place = |tag: u16| {
            if tag == 0 { 0 } else { 1 + u32::from(tag & 3) + if tag >> 8 == 0 { 4 } else { 0 } }
        };
        self.marks
            .get(token)
            .map_or(0, |marks| place(marks.matched[0]) << 4 | place(marks.matched[1]))
    }

    /// The next word before or after a token, past a hyphen.
    fn neighbour(&self, token: usize, step: isize) -> usize {
        let next = token.wrapping_add_signed(step);
        if self.scan.class(next) == Class::Dash { next.wrapping_add_signed(step) } else { next }
    }

    /// Calls `each` with the key of every such feature of a token.
    pub(super) fn features(&self, at: usize, mut each: impl FnMut(u32)) {
        let mut add = |template: u32, a, b| each(key(FIRST_TEMPLATE + template, a, b));
        let (before, after) = (at.wrapping_sub(1), at + 1);
        let (left, own, right) = (self.traits(before), self.traits(at), self.traits(after));
        let (far_left, far_right) =
            (self.traits(self.neighbour(at, -1)), self.traits(self.neighbour(at, 1)));
        let joined = u32::from(self.scan.joined(at)) << 1 | u32::from(self.scan.joined(after));
        add(0, far_left.lower, own.lower);
        add(1, own.lower, far_right.lower);
        add(2, far_left.coarse, own.coarse);
        add(3, own.coarse, far_right.coarse);
        add(4, left.shape.rotate_left(9) ^ right.shape ^ joined, own.shape);
        add(5, own.coarse, far_right.lower);
        add(6, far_left.lower, own.coarse);
        if joined != 0 {
            add(7, left.lower.rotate_left(9) ^ right.lower ^ joined, own.shape);
            add(8, far_left.shape.rotate_left(9) ^ far_right.shape ^ joined, own.shape);
            if self.scan.class(at) != Class::Word {
                add(9, left.coarse.rotate_left(16) ^ right.coarse, own.lower);
                add(10, left.shape ^ own.lower, right.lower);
                add(11, right.shape ^ own.lower, left.lower);
            }
        }

        let marks = self.marks[at];
        let [gene, disease] = marks.matched.map(u32::from);
        let here = self.places(at);
        let (previous, next) =
            (self.places(self.neighbour(at, -1)), self.places(self.neighbour(at, 1)));
        if here | previous | next != 0 {
            add(20, previous << 16 | here << 8 | next, joined);
        }
        if here != 0 {
            add(21, here, marks.edges.into());
            add(22, here, own.lower);
            add(23, here, own.coarse);
        }
        for (side, tag) in (0..).zip([gene, disease]).filter(|side| side.1 != 0) {
            add(24 + side, tag, 0);
            add(26 + side, tag, own.shape);
            if matches!(tag as usize & 3, BEGIN | SINGLE) {
                add(28 + side, here, far_left.lower);
                add(30 + side, here, far_left.fine);
            }
            if matches!(tag as usize & 3, END | SINGLE) {
                add(32 + side, here, far_right.lower);
                add(34 + side, here, far_right.fine);
            }
        }
        if next != 0 && next & 15 != here & 15 {
            add(36, next, own.lower);
            add(37, next, own.fine);
        }
        if previous != 0 && here == 0 {
            add(38, previous, own.lower);
        }

        if marks.short != 0 {
            let long = &self.definitions.all[marks.short_of as usize].long;
            let mut words =
                long.clone().rev().filter(|&at| self.scan.word(at).spelling.letters > 2);
            let head = self.traits(words.next().unwrap_or(long.end - 1));
            let place = u32::from(marks.short);
            let matched = self.places(long.start) << 8 | self.places(long.end - 1);
            add(40, place, head.lower);
            add(41, place, head.fine);
            add(42, place, head.suffix);
            add(43, place, head.coarse);
            add(44, place << 16 | matched, here);
            words.for_each(|word| add(45, place, self.traits(word).coarse));
        }
        if marks.long != 0 {
            let short = &self.definitions.all[marks.long_of as usize].short;
            let place = u32::from(marks.long);
            add(46, place << 8 | self.places(short.start), here);
            add(47, place, self.traits(short.start).coarse);
        }
    }
}
