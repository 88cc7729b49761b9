//! The tagger's and the parser's processes, with the right answers beside them.

use super::learner::Lesson;
use crate::Tag;
use crate::syntax::network::{Actions, Process};
use crate::syntax::parsing::{Parsing, SHIFT};
use crate::syntax::tagging::Tagging;

/// A process and what it should arrive at.
pub(super) struct Guided<'a, P, T> {
    pub(super) process: P,
    pub(super) answers: &'a [T],
}

/// A token's right head and label. The root's head is the number of tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Arc {
    pub(super) head: usize,
    pub(super) label: u8,
}

impl<P: Process, T> Process for Guided<'_, P, T> {
    fn allowed(&self) -> Actions {
        self.process.allowed()
    }

    fn slots(&self) -> impl IntoIterator<Item = Option<usize>> {
        self.process.slots()
    }

    fn facts(&self) -> impl IntoIterator<Item = usize> {
        self.process.facts()
    }

    fn take(&mut self, action: usize) {
        self.process.take(action);
    }
}

impl Lesson for Guided<'_, Tagging<'_>, Tag> {
    fn right(&self) -> Actions {
        1 << self.answers[self.process.tags.len()] as u8
    }
}

impl Lesson for Guided<'_, Parsing, Arc> {
    /// The dynamic oracle of Goldberg and Nivre (2013): an action costs the right arcs that it
    /// puts out of reach. The cheapest are right, so a tree with crossing arcs teaches what it can.
    fn right(&self) -> Actions {
        let (state, arcs, allowed) = (&self.process, self.answers, self.allowed());
        let Some((&top, beneath)) = state.stack.split_last() else { return allowed };
        let Arc { head, label } = arcs[top];
        let orphans = arcs[state.next..].iter().filter(|arc| arc.head == top).count();
        let is_reachable = head >= state.next || beneath.last() == Some(&head);
        let attach = |to: Option<usize>| match to == Some(head) {
            true => (orphans, 1 << label),
            false => (orphans + usize::from(is_reachable), state.any_label() | 1),
        };
        let (to_next, to_beneath) = (attach(Some(state.next)), attach(beneath.last().copied()));
        let stranded = state.stack.iter().filter(|&&token| arcs[token].head == state.next).count();
        let buried = arcs.get(state.next).is_some_and(|arc| beneath.contains(&arc.head));
        let options = [
            (stranded + usize::from(buried), allowed & 1 << SHIFT),
            (to_next.0, allowed & state.to_next(to_next.1)),
            (to_beneath.0, allowed & state.to_beneath(to_beneath.1)),
        ];
        let options = options.into_iter().filter(|&(_, actions)| actions != 0);
        let least = options.clone().map(|(cost, _)| cost).min();
        options.filter(|&(cost, _)| Some(cost) == least).fold(0, |all, (_, actions)| all | actions)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LABELS: usize = 3;

    /// Runs a sentence to its end by the actions that `choose` offers and `draws` picks.
    fn walk<'a>(
        answers: &'a [Arc],
        draws: &[usize],
        choose: impl Fn(usize, &Guided<'a, Parsing, Arc>) -> Actions,
    ) -> Vec<Arc> {
        let length = answers.len();
        let mut lesson = Guided { process: Parsing::new(vec![Tag::Nn; length], LABELS), answers };
        for (step, draw) in draws[..2 * length].iter().enumerate() {
            let offered = choose(step, &lesson);
            assert!(offered != 0 && offered & !lesson.allowed() == 0);
            let actions: Vec<_> = (0..128).filter(|action| offered >> action & 1 == 1).collect();
            lesson.take(actions[draw % actions.len()]);
        }
        assert_eq!(lesson.allowed(), 0);
        let arcs = lesson.process.heads.into_iter().zip(lesson.process.labels);
        arcs.map(|(head, label)| Arc { head: head.unwrap_or(length), label }).collect()
    }

    proptest! {
        #[test]
        fn the_oracle_rebuilds_any_tree_and_finishes_after_mistakes(
            length in 1usize..20,
            draws in prop::collection::vec(0usize..1000, 80),
        ) {
            let blank = vec![Arc { head: 0, label: 0 }; length];
            let tree = walk(&blank, &draws, |_, lesson| lesson.allowed());
            prop_assert_eq!(&walk(&tree, &draws[40..], |_, lesson| lesson.right()), &tree);
            let erring = |step, lesson: &Guided<Parsing, Arc>| match step % 4 {
                0 => lesson.allowed(),
                _ => lesson.right(),
            };
            let mended = walk(&tree, &draws[40..], erring);
            prop_assert_eq!(mended.iter().filter(|arc| arc.head == length).count(), 1);
        }
    }
}
