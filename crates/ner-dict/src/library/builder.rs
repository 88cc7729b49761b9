//! Gathering vocabularies and lists, and packing them into a [`Library`].

use rustc_hash::FxHashSet;

use super::merge::{Merged, merge};
use super::query::index_hash;
use super::{Kind, Library, Role, Row};
use crate::fold::Folder;
use crate::{Error, Vocabulary};

/// Merges vocabularies into a [`Library`].
///
/// Entries of one kind become one concept when their ids, cross-references or preferred names say
/// that they are the same. The vocabulary added first gives the concept's id and name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    vocabularies: Vec<Vocabulary>,
    library: Library,
}

impl Builder {
    /// Adds a vocabulary.
    pub fn vocabulary(mut self, vocabulary: Vocabulary) -> Self {
        self.vocabularies.push(vocabulary);
        self
    }

    /// The kind for the entries of a named collection. There can be 256 collections.
    pub fn collection(&mut self, name: &str) -> Result<Kind, Error> {
        let names = &mut self.library.collections;
        let position = names.iter().position(|known| known == name).unwrap_or(names.len());
        let number = u8::try_from(position)
            .map_err(|_| Error::Library("there can be at most 256 collections".into()))?;
        if position == names.len() {
            names.push(name.to_owned());
        }
        Ok(Kind::Collection(number))
    }

    /// Names that are never a mention, in any spelling that folds alike.
    pub fn block(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.library.blocked.extend(names.into_iter().map(Into::into));
        self
    }

    /// Names that are trusted although they are short or on the built-in block list.
    pub fn allow(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.library.allowed.extend(names.into_iter().map(Into::into));
        self
    }

    /// Merges and indexes everything, in time near linear in the number of names.
    pub fn build(self) -> Result<Library, Error> {
        let Self { vocabularies, mut library } = self;
        let mut folder = Folder::default();
        for Merged { entry, parents } in merge(vocabularies)? {
            let first = (library.ends.len() as u32, library.parents.len() as u32);
            let mut synonyms: Vec<_> = entry.synonyms.iter().map(|s| (s.0.as_str(), s.1)).collect();
            synonyms.sort_by_key(|synonym| synonym.1);
            let mut seen = FxHashSet::default();
            let strings = [(entry.id.as_str(), Role::Id), (&entry.name, Role::Preferred)]
                .into_iter()
                .chain(synonyms)
                .chain(entry.xrefs.iter().map(|xref| (xref.as_str(), Role::Id)));
            for (string, role) in strings.filter(|s| seen.insert((s.0, s.1 == Role::Id))) {
                library.text.push_str(string);
                let end = u32::try_from(library.text.len())
                    .map_err(|_| Error::Library("the vocabularies exceed 4 GB of names".into()))?;
                let hash = index_hash(string, role, &mut folder);
                library.index.push(hash | library.ends.len() as u64);
                library.ends.push(end);
                library.roles.push(role);
            }
            library.parents.extend(parents);
            library.rows.push(Row {
                kind: entry.kind,
                minor: entry.minor,
                strings: first.0..library.ends.len() as u32,
                parents: first.1..library.parents.len() as u32,
            });
        }
        if library.is_empty() {
            return Err(Error::Library("the vocabularies hold no entries".into()));
        }
        library.index.sort_unstable();
        Ok(library)
    }
}
