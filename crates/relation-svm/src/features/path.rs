//! Features of paths in the dependency tree.

use std::iter::successors;

use super::{Atom, Name, Sink};
use crate::Candidate;

/// The nodes that join a pair.
pub(super) struct Path {
    /// From the gene up to, but without, the lowest common ancestor.
    up: Vec<usize>,
    /// From below that ancestor down to the disease.
    down: Vec<usize>,
    /// From the root down to that ancestor. Empty if the two hang from different roots.
    trunk: Vec<usize>,
}

impl Path {
    pub(super) fn new(candidate: &Candidate<'_>) -> Self {
        let nodes = &candidate.sentence.nodes;
        let to_root = |start| successors(Some(start), |&node: &usize| nodes[node].head).collect();
        let (mut up, mut down): (Vec<_>, Vec<_>) =
            (to_root(candidate.gene), to_root(candidate.disease));
        let mut trunk = Vec::new();
        while up.last().is_some() && up.last() == down.last() {
            trunk.extend(up.pop());
            down.pop();
        }
        down.reverse();
        Self { up, down, trunk }
    }

    /// From the gene to the disease.
    fn nodes(&self) -> impl Iterator<Item = usize> {
        self.up.iter().chain(self.trunk.last()).chain(&self.down).copied()
    }

    pub(super) fn global<N: Name>(&self, candidate: &Candidate<'_>, sink: &mut Sink<N>) {
        ngrams("path", &with_modifiers(candidate, &self.nodes().collect::<Vec<_>>()), sink);
        ngrams("root", &with_modifiers(candidate, &self.trunk), sink);
    }

    pub(super) fn edges<N: Name>(&self, candidate: &Candidate<'_>, sink: &mut Sink<N>) {
        let nodes = &candidate.sentence.nodes;
        for (side, branch) in [("gene's side", &self.up), ("disease's side", &self.down)] {
            let side = Atom::new(side);
            for &node in branch {
                let Some(head) = nodes[node].head else { continue };
                let label = nodes[node].label;
                sink.member("edge", &[side, label]);
                sink.member("edge from", &[side, candidate.stem(head), label]);
                sink.member("edge to", &[side, label, candidate.stem(node)]);
            }
        }
        if let Some(&top) = self.trunk.last() {
            let label = |node: Option<&usize>| node.map_or(Atom::new("-"), |&it| nodes[it].label);
            sink.member("top", &[candidate.stem(top)]);
            sink.member("top is", &[nodes[top].label]);
            sink.member("top joins", &[label(self.up.last()), label(self.down.first())]);
        }
    }

    pub(super) fn shape<N: Name>(&self, candidate: &Candidate<'_>, sink: &mut Sink<N>) {
        let label = |&node: &usize| candidate.sentence.nodes[node].label.text;
        let labels = || self.up.iter().chain(&self.down).map(label);
        // Items of a list and names in brackets are as close as the word that they follow.
        let steps = labels().filter(|label| !matches!(*label, "conj" | "appos")).count();
        sink.measure("steps on the path", (steps.clamp(1, 30) as f32).ln() - 1.5);
        let subjects = labels().filter(|label| label.starts_with("nsubj")).count();
        sink.measure("one subject on the path", subjects == 1);
        sink.measure("several subjects on the path", subjects > 1);
    }
}

/// The lemmas of `path`, each after those of its negations and adverbs.
fn with_modifiers<'a>(candidate: &Candidate<'a>, path: &[usize]) -> Vec<Atom<'a>> {
    let nodes = &candidate.sentence.nodes;
    let mut lemmas = Vec::with_capacity(path.len() + 2);
    for (at, &node) in path.iter().enumerate() {
        let neighbours = &path[at.saturating_sub(1)..path.len().min(at + 2)];
        let modifiers = successors(nodes[node].modifier, |&it| nodes[it].next_modifier)
            .filter(|modifier| !neighbours.contains(modifier));
        lemmas.extend(modifiers.chain([node]).map(|index| candidate.lemma(index)));
    }
    lemmas
}

#[inline(always)]
fn ngrams<N: Name>(kind: &str, lemmas: &[Atom<'_>], sink: &mut Sink<N>) {
    for width in 1..=3 {
        lemmas.windows(width).for_each(|ngram| sink.member(kind, ngram));
    }
}
