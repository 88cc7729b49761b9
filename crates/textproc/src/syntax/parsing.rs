//! Parsing as a process: the arc-hybrid system (Kuhlmann et al., 2011).
//!
//! The root stands after the last token. Each token is shifted onto a stack once, and popped once
//! as a dependent of the next token or of the one beneath it. So a sentence takes two decisions
//! a token, and whatever they are, it ends as one projective tree.

use super::network::{Actions, Process, Shape};
use crate::Tag;

/// The most labels that a model can have. Label 0 is the root's.
pub(super) const MOST_LABELS: usize = VALUES - 1;
/// The values that one kind of fact can take. The last stands for none.
const VALUES: usize = 64;
const NONE: u8 = VALUES as u8 - 1;
const FACTS: usize = 18;

pub(super) const SHIFT: usize = 0;

pub(super) fn shape(features: usize, labels: usize) -> Shape {
    Shape {
        features,
        embedding: 96,
        layers: 2,
        cells: 96,
        slots: 3,
        facts: FACTS * VALUES,
        hidden: 192,
        actions: 1 + 2 * labels,
    }
}

/// The labels of a token's outermost dependents so far.
#[derive(Clone, Copy)]
struct Dependents {
    left: [u8; 2],
    right: [u8; 2],
    right_tag: u8,
}

const CHILDLESS: Dependents = Dependents { left: [NONE; 2], right: [NONE; 2], right_tag: NONE };

pub(super) struct Parsing {
    tags: Vec<Tag>,
    label_count: usize,
    dependents: Vec<Dependents>,
    pub(super) stack: Vec<usize>,
    /// The first token not yet shifted.
    pub(super) next: usize,
    pub(super) heads: Vec<Option<usize>>,
    pub(super) labels: Vec<u8>,
}

impl Parsing {
    pub(super) fn new(tags: Vec<Tag>, label_count: usize) -> Self {
        Self {
            label_count,
            dependents: vec![CHILDLESS; tags.len()],
            stack: Vec::new(),
            next: 0,
            heads: vec![None; tags.len()],
            labels: vec![0; tags.len()],
            tags,
        }
    }

    /// The actions that attach the top of the stack to the next token, with one of `labels`.
    pub(super) fn to_next(&self, labels: Actions) -> Actions {
        labels << 1
    }

    /// The actions that attach the top of the stack to the token beneath it.
    pub(super) fn to_beneath(&self, labels: Actions) -> Actions {
        labels << (1 + self.label_count)
    }

    /// Every label but the root's.
    pub(super) fn any_label(&self) -> Actions {
        (1 << self.label_count) - 2
    }

    /// The token `depth` places below the top of the stack.
    pub(super) fn stacked(&self, depth: usize) -> Option<usize> {
        self.stack.iter().rev().nth(depth).copied()
    }

    fn coming(&self, ahead: usize) -> Option<usize> {
        Some(self.next + ahead).filter(|&token| token < self.tags.len())
    }
}

impl Process for Parsing {
    fn allowed(&self) -> Actions {
        let any = self.any_label();
        match (self.stack.len(), self.coming(0)) {
            (0, None) => 0,
            (1, None) => self.to_next(1),
            (_, None) => self.to_beneath(any),
            (0, Some(_)) => 1 << SHIFT,
            (1, Some(_)) => 1 << SHIFT | self.to_next(any),
            (_, Some(_)) => 1 << SHIFT | self.to_next(any) | self.to_beneath(any),
        }
    }

    fn slots(&self) -> impl IntoIterator<Item = Option<usize>> {
        [self.stacked(1), self.stacked(0), self.coming(0)]
    }

    fn facts(&self) -> impl IntoIterator<Item = usize> {
        let tokens = [self.stacked(1), self.stacked(0), self.coming(0)];
        let tag = |token: Option<usize>| token.map_or(NONE, |token| self.tags[token] as u8);
        let distance = |from: Option<usize>, to: Option<usize>| match from.zip(to) {
            Some((from, to)) => ((to - from).min(255).pow(2)).ilog2() as u8,
            None => NONE,
        };
        let [beneath, top, next] = tokens.map(|at| at.map_or(CHILDLESS, |at| self.dependents[at]));
        let values: [u8; FACTS] = [
            tag(self.stacked(3)),
            tag(self.stacked(2)),
            tag(tokens[0]),
            tag(tokens[1]),
            tag(tokens[2]),
            beneath.left[0],
            beneath.right[0],
            beneath.right[1],
            top.left[0],
            top.left[1],
            top.right[0],
            top.right[1],
            top.right_tag,
            next.left[0],
            next.left[1],
            self.stacked(2).map_or(NONE, |token| self.dependents[token].right[0]),
            distance(tokens[0], tokens[1]),
            distance(tokens[1], tokens[2]),
        ];
        values.into_iter().enumerate().map(|(kind, value)| kind * VALUES + usize::from(value))
    }

    fn take(&mut self, action: usize) {
        if action == SHIFT {
            self.stack.push(self.next);
            self.next += 1;
        } else if let Some(token) = self.stack.pop() {
            let is_left = action <= self.label_count;
            let label = ((action - 1) % self.label_count) as u8;
            self.heads[token] = if is_left { self.coming(0) } else { self.stacked(0) };
            self.labels[token] = label;
            if let Some(head) = self.heads[token] {
                let dependents = &mut self.dependents[head];
                if is_left {
                    dependents.left = [label, dependents.left[0]];
                } else {
                    dependents.right = [label, dependents.right[0]];
                    dependents.right_tag = self.tags[token] as u8;
                }
            }
        }
    }
}
