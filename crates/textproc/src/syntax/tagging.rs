//! Tagging as a process: a decision a token, from left to right.

use super::network::{Actions, Process, Shape};
use crate::Tag;

const TAGS: usize = Tag::ALL.len();
/// What a gene or a disease can be: "BRCA1", "tumours", "Alzheimer", "diabetic".
const NAME_TAGS: Actions = 1 << Tag::Nn as u8 | 1 << Tag::Nns as u8 | 1 << Tag::Jj as u8;

pub(super) fn shape(features: usize) -> Shape {
    Shape {
        features,
        embedding: 64,
        layers: 1,
        cells: 32,
        slots: 1,
        facts: TAGS + 1,
        hidden: 64,
        actions: TAGS,
    }
}

pub(super) struct Tagging<'a> {
    /// The tokens that the network is looking at.
    window: std::ops::Range<usize>,
    /// The tokens still to come that are names, in order.
    names: &'a [usize],
    pub(super) tags: Vec<Tag>,
}

impl<'a> Tagging<'a> {
    pub(super) fn new(length: usize, names: &'a [usize]) -> Self {
        Self { window: 0..length, names, tags: Vec::with_capacity(length) }
    }

    /// Limits the next run to the next `length` tokens.
    pub(super) fn open(&mut self, length: usize) {
        self.window = self.tags.len()..self.tags.len() + length;
    }

    fn is_at_name(&self) -> bool {
        self.names.first() == Some(&self.tags.len())
    }
}

impl Process for Tagging<'_> {
    fn allowed(&self) -> Actions {
        match self.tags.len() {
            done if done == self.window.end => 0,
            _ if self.is_at_name() => NAME_TAGS,
            _ => (1 << TAGS) - 1,
        }
    }

    fn slots(&self) -> impl IntoIterator<Item = Option<usize>> {
        [Some(self.tags.len() - self.window.start)]
    }

    fn facts(&self) -> impl IntoIterator<Item = usize> {
        [self.tags.last().map_or(TAGS, |&tag| tag as usize)]
    }

    fn take(&mut self, action: usize) {
        self.names = &self.names[usize::from(self.is_at_name())..];
        self.tags.push(Tag::ALL[action]);
    }
}
