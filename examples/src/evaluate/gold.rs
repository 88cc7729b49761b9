//! The positive set: a truth table's pairs that the corpus can say something about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ner_dict::{Kind, Library};
use rand::rngs::SmallRng;
use rand::{SeedableRng, seq::SliceRandom};

use rustc_hash::FxHashSet;

use super::{Account, Protocol};
use crate::project::View;
use crate::truth::{self, Mapped};

/// Known pairs, each as `(disease, gene)`.
#[derive(Clone, Debug)]
pub struct Gold {
    positives: Vec<(u32, u32)>,
    mentioned: Vec<(u32, u32)>,
    /// Every pair of the table, also under the diseases that its disease is a subtype of.
    known: FxHashSet<(u32, u32)>,
    /// The genes that negatives are drawn from, with their mentions.
    pub(super) genes: BTreeMap<u32, u64>,
    pub(super) account: Account,
    pub(super) shuffled: bool,
}

impl Gold {
    /// Reads a truth table; see [`Self::new`].
    pub fn read(
        view: &View,
        path: &Path,
        options: &truth::Options,
        protocol: &Protocol,
    ) -> Result<Self> {
        protocol.check(view)?;
        let rows = truth::read(path, options)?;
        ensure!(
            rows.has_diseases,
            "{} has no disease column; name it with --disease-column",
            path.display()
        );
        Self::new(view, &rows.map(view.library()), protocol)
            .with_context(|| path.display().to_string())
    }

    /// Keeps the pairs whose gene and disease both have enough mentions.
    ///
    /// As in the paper, a rare subtype falls back to the disease that is part of its name:
    /// "retinitis pigmentosa 41" becomes its parent, "retinitis pigmentosa". This decides which
    /// pairs are judged and is no input to any score.
    pub fn new(view: &View, truth: &Mapped, protocol: &Protocol) -> Result<Self> {
        let (library, mut account) = (view.library(), Account::of_table(truth));
        let pairs = truth.pairs();
        ensure!(
            !pairs.is_empty(),
            "the truth table has no pair of a gene and a disease that this project's vocabularies \
             know: {truth}"
        );
        account.add("rows", "repeats of a pair", (truth.links.len() - pairs.len()) as u64);
        let mentions =
            |concept| anyhow::Ok(view.graph().frequency(concept, protocol.as_of)?.mentions);
        let genes = frequent_genes(view, protocol.as_of, protocol.min_mentions)?;
        let (mut positives, mut mentioned, mut known) =
            (BTreeSet::new(), BTreeSet::new(), FxHashSet::default());
        let few = format!("has fewer than {} mentions{}", protocol.min_mentions, protocol.when());
        let mut fallen_back = 0;
        for &(gene, disease) in pairs.keys() {
            let mut names = vec![(mentions(disease)?, disease)];
            for parent in broader(library, disease) {
                names.push((mentions(parent)?, parent));
            }
            known.extend(names.iter().map(|&(_, name)| (name, gene)));
            let usable =
                names.iter().find(|name| name.0 >= protocol.min_mentions).map(|name| name.1);
            if mentions(gene)? > 0 {
                mentioned
                    .extend(usable.or((names[0].0 > 0).then_some(disease)).map(|it| (it, gene)));
            }
            match usable {
                _ if !genes.contains_key(&gene) => {
                    account.add("pairs", format!("the gene {few}"), 1)
                }
                None => account.add("pairs", format!("the disease {few}"), 1),
                Some(name) if positives.insert((name, gene)) => {
                    fallen_back += u64::from(name != disease)
                }
                Some(_) => account.add("pairs", "the same as another once subtypes fall back", 1),
            }
        }
        ensure!(
            !positives.is_empty(),
            "no known pair is mentioned often enough; lower --min-mentions or add text ({})",
            account.summary()
        );
        account.add("pairs", "positives", positives.len() as u64);
        account.add(
            "positives",
            "rare subtypes that stand as the disease in their name",
            fallen_back,
        );
        let (positives, mentioned) = (Vec::from_iter(positives), Vec::from_iter(mentioned));
        Ok(Self { positives, mentioned, known, genes, account, shuffled: false })
    }

    /// Deals the genes out among the diseases at random, which should bring every score to chance
    /// against frequency-matched negatives.
    pub fn shuffled(mut self, seed: u64) -> Self {
        let mut genes: Vec<u32> = self.positives.iter().map(|pair| pair.1).collect();
        genes.shuffle(&mut SmallRng::seed_from_u64(seed));
        let pairs: BTreeSet<_> = self.positives.iter().map(|pair| pair.0).zip(genes).collect();
        self.account.add(
            "positives",
            "repeats after shuffling",
            (self.positives.len() - pairs.len()) as u64,
        );
        self.known = pairs.iter().copied().collect();
        self.positives = Vec::from_iter(pairs);
        Self { mentioned: self.positives.clone(), shuffled: true, ..self }
    }

    /// The pairs to be judged, sorted.
    pub fn positives(&self) -> &[(u32, u32)] {
        &self.positives
    }

    /// The pairs to fit on, sorted: the positives, and those whose two sides are mentioned at all.
    pub fn mentioned(&self) -> &[(u32, u32)] {
        &self.mentioned
    }

    /// Whether the table links the two, so that they are no negative.
    pub fn is_known(&self, disease: u32, gene: u32) -> bool {
        self.known.contains(&(disease, gene))
    }
}

impl Account {
    /// What became of a table's rows.
    pub(super) fn of_table(table: &Mapped) -> Self {
        let mut account = Self::default();
        table.filtered.iter().for_each(|(reason, &count)| account.add("rows", reason, count));
        table.unmapped.iter().for_each(|row| account.add("rows", row.reason, 1));
        account
    }
}

/// The genes with at least `minimum` mentions by a year, and their mentions.
pub(super) fn frequent_genes(
    view: &View,
    as_of: Option<u16>,
    minimum: u64,
) -> Result<BTreeMap<u32, u64>> {
    let mut genes = BTreeMap::new();
    for gene in view.mentioned(Kind::Gene, as_of)? {
        let mentions = view.graph().frequency(gene, as_of)?.mentions;
        genes.extend((mentions >= minimum).then_some((gene, mentions)));
    }
    Ok(genes)
}

/// The parents all of whose words are in the disease's own name, the longest name first.
fn broader(library: &Library, disease: u32) -> Vec<u32> {
    let words = |concept: u32| -> BTreeSet<String> {
        let parts = library.concept(concept).name().split(|letter: char| !letter.is_alphanumeric());
        parts.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let own = words(disease);
    let mut parents = library.concept(disease).parents().to_vec();
    parents.retain(|&parent| words(parent).is_subset(&own) && words(parent) != own);
    parents.sort_by_key(|&parent| (std::cmp::Reverse(words(parent).len()), parent));
    parents
}

/// The broadest disease that this one is a named subtype of, or itself. Folds keep these together.
pub(super) fn family(library: &Library, disease: u32) -> u32 {
    let line = std::iter::successors(Some(disease), |&it| broader(library, it).first().copied());
    line.last().unwrap_or(disease)
}
