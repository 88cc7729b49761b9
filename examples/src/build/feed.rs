//! A slice's text as the trainer takes it: phrases merged, on disk, and mapped.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use memmap2::Mmap;
use rustc_hash::FxHashSet;
use textproc::Vocabulary;
use textproc::phrases::{self, BOUNDARY, Phrases};
use word2vec_train::Corpus;

use super::merge::{Cohort, Merged};
use super::phrases::renumber;
use crate::project::Phrase;
use crate::store::{Store, mapping};

pub(super) struct Feed {
    pub(super) vocabulary: Vocabulary,
    pub(super) counts: Vec<u64>,
    /// The concepts mentioned, each with a word that stands for it.
    pub(super) owners: FxHashSet<(u32, u32)>,
    tokens: Mmap,
    offsets: Vec<u64>,
}

impl Feed {
    /// Lays out the cohorts' documents, a line each.
    pub(super) fn new(
        store: &Store,
        merged: &Merged,
        cohorts: &[&Cohort],
        known: &[Phrase],
    ) -> Result<Self> {
        // Phrases take the first ids, so that a phrase's number is its id.
        let mut vocabulary = Vocabulary::default();
        for phrase in known {
            vocabulary.add_count(&phrase.text, 0);
        }
        let numbered = |phrase: &Phrase| phrases::Phrase {
            words: phrase.text.split(' ').map(|word| vocabulary.add_count(word, 0)).collect(),
            year: 0,
            count: phrase.count,
            score: phrase.score,
        };
        let phrases = Phrases::from(known.iter().map(numbered).collect::<Vec<_>>());

        let scratch = store.scratch()?;
        let failure = || format!("cannot write {}", scratch.path().display());
        let mut file = BufWriter::with_capacity(1 << 18, scratch.as_file());
        let (mut counts, mut offsets, mut owners) = (Vec::new(), vec![0], FxHashSet::default());
        let (mut words, mut line, mut length) = (Vec::new(), Vec::new(), 0);
        for text in cohorts.iter().flat_map(|cohort| merged.texts(cohort)) {
            let text = text?;
            let ids = renumber(&text, &mut vocabulary);
            counts.resize(vocabulary.len(), 0);
            for passage in &text.passages {
                words.clear();
                words.extend(passage.tokens.iter().map(|&token| ids[token as usize]));
                line.clear();
                phrases.rewrite(&words, 0, 0, &mut line);
                line.retain(|&id| id != BOUNDARY);
                line.iter().for_each(|&id| counts[id as usize] += 1);
                file.write_all(bytemuck::cast_slice(&line)).with_context(failure)?;
                length += line.len() as u64;
                offsets.push(length);
                owners.extend(passage.owners.iter().map(|&(it, word)| (it, ids[word as usize])));
            }
        }
        file.flush().with_context(failure)?;
        Ok(Self { vocabulary, counts, owners, tokens: mapping::map(scratch.as_file())?, offsets })
    }

    pub(super) fn corpus(&self) -> Result<Corpus<'_>> {
        Ok(Corpus::new(bytemuck::cast_slice(&self.tokens), &self.offsets, &self.counts)?)
    }
}
