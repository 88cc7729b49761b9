//! Tying a name that is in no vocabulary to a concept.

mod coordination;
mod habits;
mod near;
mod stem;

pub(crate) use coordination::conjuncts;
pub(crate) use habits::{BoundHabits, Habit, Habits};
pub(crate) use near::NearNames;

use crate::{Kind, Library};

/// A further way to link a name that the CRF found and that neither the vocabularies, the
/// document's definitions nor a near match explain. DTMiner asked a search engine here.
///
/// Mentions linked by it have [`Source::Resolver`](crate::Source::Resolver), which makes them the
/// synonyms to learn. It is asked at each use of a name, so a slow one should remember its answers.
pub trait Resolver {
    /// The index of the concept of `kind` that `name` stands for, if that is certain.
    fn resolve(&self, library: &Library, kind: Kind, name: &str) -> Option<u32>;
}

impl<F: Fn(&Library, Kind, &str) -> Option<u32>> Resolver for F {
    fn resolve(&self, library: &Library, kind: Kind, name: &str) -> Option<u32> {
        self(library, kind, name)
    }
}
