//! What the training sets say about linking: the usual meaning of a name, and how often each
//! concept is meant.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::stem::stems;
use crate::library::id;
use crate::{Example, Kind, Library};

/// Stands in for the id of a name that means a family of genes.
const FAMILY: u32 = 0;

/// What a name usually means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Habit {
    /// A family of genes, and so no one of them.
    Family,
    /// A concept, and whether the library uses the very id that the training sets did.
    Concept(u32, bool),
}

/// Keyed by hashes of ids, so it serves any vocabulary that cross-references them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Habits {
    /// From the low half of a name's key to its high half and an id's hash.
    pub(crate) meanings: FxHashMap<u32, u64>,
    pub(crate) documents: FxHashMap<u32, u16>,
}

fn name_key(kind: Kind, name: &str) -> u64 {
    xxh3_64_with_seed(stems(name).join(" ").as_bytes(), u64::from(kind == Kind::Gene))
}

fn id_key(id: &str) -> u32 {
    xxh3_64(id.as_bytes()) as u32
}

impl Habits {
    /// Learns from the labels whose ids are in one of `libraries`, which leaves out other species.
    pub(crate) fn learn(examples: &[Example], libraries: &[&Library]) -> Self {
        let mut votes: BTreeMap<u64, BTreeMap<u32, u32>> = BTreeMap::new();
        let mut habits = Self::default();

        for Example { text, labels, unsure, .. } in examples {
            // Some corpora give a family's name the id of one member, so a family's vote counts double.
            let unsure = unsure.iter().filter_map(|span| text.get(span.clone()));
            for name in unsure.map(|name| name_key(Kind::Gene, name)).collect::<BTreeSet<_>>() {
                *votes.entry(name).or_default().entry(FAMILY).or_default() += 2;
            }
            let known = labels.iter().filter_map(|label| {
                let id = id::normalize(label.id.as_ref()?);
                libraries.iter().find_map(|library| library.resolve(label.kind, &id).one())?;
                Some((id_key(&id), name_key(label.kind, text.get(label.span.clone())?)))
            });
            let mut previous = None;
            for (id, name) in known.collect::<BTreeSet<_>>() {
                *votes.entry(name).or_default().entry(id).or_default() += 1;
                if previous.replace(id) != Some(id) {
                    let count = habits.documents.entry(id).or_default();
                    *count = count.saturating_add(1);
                }
            }
        }
        for (name, ids) in &votes {
            let all: u32 = ids.values().sum();
            if let Some((&id, _)) = ids.iter().find(|(_, votes)| **votes * 2 > all) {
                habits.meanings.insert(*name as u32, name >> 32 << 32 | u64::from(id));
            }
        }
        habits
    }

    /// The same knowledge about the concepts of one library.
    pub(crate) fn bind(&self, library: &Library) -> BoundHabits {
        let mut concepts: FxHashMap<u32, (u32, bool)> = FxHashMap::default();
        let mut documents = vec![0u16; library.len()];
        for concept in library.concepts().filter(|concept| concept.kind() <= Kind::Disease) {
            for (place, id) in concept.ids().enumerate() {
                if let Some(&count) = self.documents.get(&id_key(id)) {
                    let total = &mut documents[concept.index() as usize];
                    *total = total.saturating_add(count);
                    let found = (concept.index(), place == 0);
                    let known = concepts.entry(id_key(id)).or_insert(found);
                    *known = if found.1 { found } else { *known };
                }
            }
        }
        let meanings = self.meanings.iter().filter_map(|(&low, &value)| {
            let habit = match value as u32 {
                FAMILY => Habit::Family,
                id => concepts.get(&id).map(|&(concept, own)| Habit::Concept(concept, own))?,
            };
            Some((value >> 32 << 32 | u64::from(low), habit))
        });
        BoundHabits { meanings: meanings.collect(), documents }
    }
}

#[derive(Debug)]
pub(crate) struct BoundHabits {
    meanings: FxHashMap<u64, Habit>,
    documents: Vec<u16>,
}

impl BoundHabits {
    pub(crate) fn meaning(&self, kind: Kind, name: &str) -> Option<Habit> {
        self.meanings.get(&name_key(kind, name)).copied()
    }

    /// The number of training documents that mention a concept.
    pub(crate) fn documents(&self, concept: u32) -> u16 {
        self.documents[concept as usize]
    }
}
