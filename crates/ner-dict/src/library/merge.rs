//! Deciding which entries of different vocabularies are one concept.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Role, id};
use crate::{Entry, Error, Vocabulary};

/// More UMLS concepts than this cannot be a selection of diseases.
const UNTYPED_UMLS_LIMIT: usize = 500_000;

/// A concept, with its parents as indexes.
pub(super) struct Merged {
    pub(super) entry: Entry,
    pub(super) parents: Vec<u32>,
}

/// Strings that lead to a concept. A string claimed by two concepts leads nowhere.
#[derive(Default)]
struct Owners<'a>(FxHashMap<(Kind, &'a str), Option<u32>>);

impl<'a> Owners<'a> {
    fn claim(&mut self, kind: Kind, key: &'a str, concept: u32) {
        let owner = self.0.entry((kind, key)).or_insert(Some(concept));
        *owner = owner.filter(|&owner| owner == concept);
    }

    fn get(&self, kind: Kind, key: &str) -> Option<u32> {
        self.0.get(&(kind, key)).copied().flatten()
    }
}

/// What is known of the concepts made so far.
#[derive(Default)]
struct Concepts<'a> {
    members: Vec<Vec<&'a Entry>>,
    ids: Owners<'a>,
    /// These two hold earlier vocabularies only: one source's entries are distinct by its word.
    xrefs: Owners<'a>,
    names: Owners<'a>,
}

impl Concepts<'_> {
    /// The concept that `entry` describes, by the strongest evidence there is.
    fn find(&self, entry: &Entry, name: &str) -> Option<u32> {
        let kind = entry.kind;
        if let Some(concept) = self.ids.get(kind, &entry.id).or(self.xrefs.get(kind, &entry.id)) {
            return Some(concept);
        }
        let prefix = id::split(&entry.id).0;
        // A concept that already has another id from this source is a sibling, not the same.
        let free = |concept: &u32| {
            let members = &self.members[*concept as usize];
            let mut ids = members.iter().flat_map(|m| m.xrefs.iter().chain([&m.id]));
            prefix == "UniProtKB" || !ids.any(|other| id::split(other).0 == prefix)
        };
        let only = |owners: &Owners<'_>| {
            let mut found = entry.xrefs.iter().filter_map(|x| owners.get(kind, x)).filter(free);
            let first = found.next()?;
            found.all(|other| other == first).then_some(first)
        };
        // Sources cite a third one loosely, so a shared cross-reference needs a shared name too.
        let shares_a_name = |concept: &u32| {
            let own: FxHashSet<_> = entry.exact_names().map(str::to_lowercase).collect();
            let mut names = self.members[*concept as usize].iter().flat_map(|m| m.exact_names());
            names.any(|name| own.contains(&name.to_lowercase()))
        };
        only(&self.ids)
            .or_else(|| only(&self.xrefs).filter(shares_a_name))
            .or_else(|| self.names.get(kind, name).filter(free))
    }
}

pub(super) fn merge(mut vocabularies: Vec<Vocabulary>) -> Result<Vec<Merged>, Error> {
    keep_umls_diseases(&mut vocabularies)?;
    apply_mappings(&mut vocabularies);
    let lower: Vec<Vec<String>> = vocabularies
        .iter()
        .map(|vocabulary| vocabulary.entries.iter().map(|e| e.name.to_lowercase()).collect())
        .collect();
    let mut concepts = Concepts::default();
    let mut places = Vec::new();
    for (number, (vocabulary, names)) in vocabularies.iter().zip(&lower).enumerate() {
        let first = places.len();
        for (entry, name) in vocabulary.entries.iter().zip(names) {
            let concept = concepts.find(entry, name).unwrap_or_else(|| {
                concepts.members.push(Vec::new());
                concepts.members.len() as u32 - 1
            });
            concepts.members[concept as usize].push(entry);
            concepts.ids.claim(entry.kind, &entry.id, concept);
            places.push(concept);
        }
        let later = vocabularies[number + 1..].iter().filter_map(|later| later.entries.first());
        let kinds: Vec<_> = later.map(|entry| entry.kind).collect();
        for ((entry, name), &concept) in vocabulary.entries.iter().zip(names).zip(&places[first..])
        {
            if kinds.contains(&entry.kind) {
                entry.xrefs.iter().for_each(|xref| concepts.xrefs.claim(entry.kind, xref, concept));
                if !name.is_empty() {
                    concepts.names.claim(entry.kind, name, concept);
                }
            }
        }
    }
    let parents: Vec<Vec<u32>> = (0..)
        .zip(&concepts.members)
        .map(|(concept, members)| {
            let ids = members.iter().flat_map(|m| m.parents.iter().map(|id| (m.kind, id)));
            let mut parents: Vec<_> = ids.filter_map(|(k, id)| concepts.ids.get(k, id)).collect();
            parents.retain(|&parent| parent != concept);
            parents.sort_unstable();
            parents.dedup();
            parents
        })
        .collect();
    let mut entries: Vec<Entry> = Vec::with_capacity(parents.len());
    for (entry, place) in vocabularies.into_iter().flat_map(|v| v.entries).zip(places) {
        match entries.get_mut(place as usize) {
            Some(concept) => absorb(concept, entry),
            None => entries.push(entry),
        }
    }
    for entry in entries.iter_mut().filter(|entry| entry.name.is_empty()) {
        entry.name = entry.synonyms.first().map_or(&entry.id, |synonym| &synonym.0).clone();
    }
    Ok(entries.into_iter().zip(parents).map(|(entry, parents)| Merged { entry, parents }).collect())
}

fn absorb(concept: &mut Entry, entry: Entry) {
    if concept.name.is_empty() {
        concept.name = entry.name;
    } else if !entry.name.is_empty() {
        concept.synonyms.push((entry.name, Role::Exact));
    }
    concept.synonyms.extend(entry.synonyms);
    concept.xrefs.push(entry.id);
    concept.xrefs.extend(entry.xrefs);
}

/// UMLS names everything in medicine; only MRSTY says which concepts are diseases.
fn keep_umls_diseases(vocabularies: &mut [Vocabulary]) -> Result<(), Error> {
    let typed: Vec<_> = vocabularies.iter_mut().filter_map(|v| v.umls_diseases.take()).collect();
    for vocabulary in vocabularies.iter_mut().filter(|vocabulary| vocabulary.from_umls) {
        if !typed.is_empty() {
            vocabulary.entries.retain(|entry| typed.iter().any(|ids| ids.contains(&entry.id)));
        } else if vocabulary.entries.len() > UNTYPED_UMLS_LIMIT {
            let advice = "MRCONSO.RRF holds far more than diseases; give MRSTY.RRF with it";
            return Err(Error::Library(advice.into()));
        }
    }
    Ok(())
}

/// Turns mappings into cross-references. Subjects from a source that is absent become entries.
fn apply_mappings(vocabularies: &mut [Vocabulary]) {
    for number in 0..vocabularies.len() {
        let mappings = std::mem::take(&mut vocabularies[number].mappings);
        let Some(kind) = mappings.first().map(|mapping| mapping.kind) else { continue };
        let mut by_subject: FxHashMap<&str, Vec<&Entry>> = FxHashMap::default();
        for mapping in &mappings {
            by_subject.entry(&mapping.id).or_default().push(mapping);
        }
        let mut present = FxHashSet::default();
        for entry in vocabularies.iter_mut().flat_map(|v| &mut v.entries).filter(|e| e.kind == kind)
        {
            for mapping in by_subject.get(entry.id.as_str()).into_iter().flatten() {
                entry.xrefs.extend_from_slice(&mapping.xrefs);
                present.insert(id::split(&mapping.id).0);
            }
        }
        for mapping in mappings.iter().filter(|mapping| !mapping.name.is_empty()) {
            if !present.contains(id::split(&mapping.id).0)
                && let Some(rows) = by_subject.remove(mapping.id.as_str())
            {
                let xrefs = rows.iter().flat_map(|row| row.xrefs.iter().cloned()).collect();
                vocabularies[number].entries.push(Entry { xrefs, ..mapping.clone() });
            }
        }
    }
}
