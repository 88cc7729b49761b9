use std::collections::BTreeMap;
use std::ops::{AddAssign, Range};

use serde::{Deserialize, Serialize};

use crate::context::{self, Context};
use crate::stance::Cue;
use crate::{Candidate, Error, Role, Sentence, Stance};

/// With fewer sentences, as in a bare title, prominence means nothing.
const FEWEST_SENTENCES_FOR_CONTEXT: usize = 4;

/// A gene or disease named in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    /// The sentence that holds it, counted from the title as 0.
    pub sentence: usize,
    /// Where it is, in bytes or any other unit.
    pub span: Range<usize>,
    /// What it is.
    pub role: Role,
    /// The concepts that it may name. With none, it is in no pair.
    pub concepts: &'a [u32],
}

/// Two concepts that share a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The sentence.
    pub sentence: usize,
    /// The gene.
    pub gene: u32,
    /// The disease.
    pub disease: u32,
    /// The index of the gene's mention. Of several in the sentence, the closest two are taken.
    pub gene_mention: usize,
    /// The index of the disease's mention.
    pub disease_mention: usize,
}

/// What was left out for being a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capped {
    /// The sentences with more pairs than the cap.
    pub sentences: u64,
    /// Their pairs.
    pub pairs: u64,
}

impl AddAssign for Capped {
    fn add_assign(&mut self, other: Self) {
        self.sentences += other.sentences;
        self.pairs += other.pairs;
    }
}

/// The pairs of a whole document, found before anything is parsed.
#[derive(Clone, Debug)]
pub struct Survey {
    pairs: Vec<Pair>,
    contexts: Vec<Context>,
    capped: Capped,
    sentences: usize,
}

impl Survey {
    /// Pairs the mentions, which may come in any order, of a document with this many sentences.
    ///
    /// A sentence whose genes times diseases exceed `cap` is a list: it gives no pairs, and is
    /// counted. Mentions that overlap are never paired with each other.
    pub fn new(sentences: usize, mentions: &[Mention<'_>], cap: usize) -> Result<Self, Error> {
        mentions.iter().try_for_each(|it| Error::index("sentence", it.sentence, sentences))?;
        let mut order: Vec<usize> = (0..mentions.len()).collect();
        order.sort_by_key(|&index| (mentions[index].sentence, mentions[index].span.start));
        let (mut pairs, mut capped) = (Vec::new(), Capped::default());
        for members in order.chunk_by(|&a, &b| mentions[a].sentence == mentions[b].sentence) {
            let distinct = |role| {
                let named = members.iter().map(|&it| &mentions[it]).filter(|it| it.role == role);
                let mut concepts: Vec<u32> = named.flat_map(|it| it.concepts).copied().collect();
                concepts.sort_unstable();
                concepts.dedup();
                concepts.len() as u64
            };
            match distinct(Role::Gene) * distinct(Role::Disease) {
                0 => {}
                count if count > cap as u64 => capped += Capped { sentences: 1, pairs: count },
                _ => pairs.extend(closest(mentions, members)),
            }
        }
        let contexts = if pairs.is_empty() || sentences < FEWEST_SENTENCES_FOR_CONTEXT {
            Vec::new()
        } else {
            context::of(sentences, order.iter().map(|&index| &mentions[index]), &pairs)
        };
        Ok(Self { pairs, contexts, capped, sentences })
    }

    /// Every pair, in order of sentence, gene and disease. Only their sentences need parsing.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// What the cap left out.
    pub fn capped(&self) -> Capped {
        self.capped
    }

    /// A candidate for each of [`pairs`](Self::pairs), which knows its place in the document.
    /// `locate` gives a pair's sentence and the words that are its gene and its disease.
    pub fn candidates<'a>(
        &self,
        mut locate: impl FnMut(&Pair) -> (&'a Sentence<'a>, usize, usize),
    ) -> Result<Vec<Candidate<'a>>, Error> {
        let candidate = |(index, pair)| {
            let (sentence, gene, disease) = locate(pair);
            let context = self.contexts.get::<usize>(index).copied();
            Ok(Candidate { context, ..sentence.candidate(gene, disease)? })
        };
        let mut candidates: Vec<_> =
            self.pairs.iter().enumerate().map(candidate).collect::<Result<_, _>>()?;
        self.withdraw_background(&mut candidates);
        Ok(candidates)
    }

    /// A study that ends by denying a link often opens with earlier reports of it. If the last word
    /// on a pair is a denial, and no result or title claims it, those openings are not evidence.
    fn withdraw_background(&self, candidates: &mut [Candidate<'_>]) {
        // Whether the latest sentence on the pair denies it, and whether any claims it.
        let mut verdicts: BTreeMap<(u32, u32), (bool, bool)> = BTreeMap::new();
        for (pair, candidate) in self.pairs.iter().zip(&*candidates) {
            let has = |cue| candidate.sentence.words.iter().any(|word| word.cue == cue);
            let is_own = match pair.sentence {
                0 => has(Cue::Link),
                sentence => 3 * (sentence - 1) >= self.sentences - 1,
            };
            let (denied, claimed) = verdicts.entry((pair.gene, pair.disease)).or_default();
            *denied = candidate.stance == Stance::Denied;
            *claimed |= is_own && candidate.stance == Stance::Stated;
        }
        for (pair, candidate) in self.pairs.iter().zip(candidates) {
            let withdrawn = verdicts[&(pair.gene, pair.disease)] == (true, false);
            if withdrawn && candidate.stance == Stance::Stated {
                candidate.stance = Stance::Asked;
            }
        }
    }
}

/// The closest mentions of each two concepts among `members`, which are one sentence's, in order.
fn closest(mentions: &[Mention<'_>], members: &[usize]) -> impl Iterator<Item = Pair> {
    let mut best: BTreeMap<(u32, u32), (usize, Pair)> = BTreeMap::new();
    // The latest mention of each gene, and of each disease.
    let mut latest: [BTreeMap<u32, usize>; 2] = Default::default();
    for &index in members {
        let Mention { sentence, ref span, role, concepts } = mentions[index];
        for &concept in concepts {
            for (&other, &before) in &latest[1 - role as usize] {
                let Some(gap) = span.start.checked_sub(mentions[before].span.end) else { continue };
                let ((gene, gene_mention), (disease, disease_mention)) = match role {
                    Role::Gene => ((concept, index), (other, before)),
                    Role::Disease => ((other, before), (concept, index)),
                };
                let found = (gap, Pair { sentence, gene, disease, gene_mention, disease_mention });
                let known = best.entry((gene, disease)).or_insert(found);
                if gap < known.0 {
                    *known = found;
                }
            }
            latest[role as usize].insert(concept, index);
        }
    }
    best.into_values().map(|(_, pair)| pair)
}
