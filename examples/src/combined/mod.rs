//! The combined score: a small fitted model over every other signal.
//!
//! There are two sets of curves, one for pairs that share a document and one for pairs that do not.
//! Both give the probability that a pair is in the truth set that they were fitted on, so one
//! ranking can hold pairs of both kinds.

mod features;
pub(crate) mod profiles;
mod training;
mod weights;

use anyhow::Result;
use cooccur_metrics::neighbours::Family;
pub use features::Features;
use ner_dict::Kind;
use rayon::prelude::*;
use serde::Serialize;
pub use training::Training;
pub use weights::Weights;

use crate::project::View;
use crate::query::{Named, Signals, label};

/// The most shared neighbours named in an explanation.
const BRIDGES: usize = 5;

/// One signal's part in a pair's combined score.
#[derive(Clone, Debug, Serialize)]
pub struct Share {
    /// The signal, or `base` for the log-odds of an ordinary pair of this kind.
    pub signal: String,
    /// Its value as the model sees it.
    pub value: Option<f64>,
    /// What it adds to the log-odds, against an ordinary pair.
    pub share: f64,
}

/// Why a pair has its combined score.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// The base, then the signals by falling share. They sum to the score's log-odds.
    pub shares: Vec<Share>,
    /// The concepts that link the two most strongly.
    pub shared_neighbours: Vec<Named>,
}

impl View {
    /// What the model sees of each pair; none where the text says nothing about the gene, or about
    /// the disease and all its relatives.
    pub fn features(&self, pairs: &[Signals], as_of: Option<u16>) -> Result<Vec<Option<Features>>> {
        let corpus = self.graph().documents(as_of);
        self.with_profiles(as_of, |profiles| {
            let describe = |pairs: &[Signals]| {
                let (mut family, mut found) = (Family::new(profiles), Vec::new());
                for pairs in pairs.chunk_by(|a, b| a.disease == b.disease) {
                    family.focus(pairs[0].disease);
                    let one = |pair: &Signals| {
                        Some(Features::new(pair, family.compare(pair.gene)?, corpus))
                    };
                    found.extend(pairs.iter().map(one));
                }
                found
            };
            // Gathering a family is the costly part, so one disease's pairs stay together.
            if pairs.first().map(|it| it.disease) == pairs.last().map(|it| it.disease) {
                return describe(pairs);
            }
            let share = pairs.len().div_ceil(rayon::current_num_threads());
            pairs.par_chunks(share).flat_map_iter(describe).collect()
        })
    }

    /// Fills in the combined score of each pair.
    pub(crate) fn combine(&self, pairs: &mut [Signals], as_of: Option<u16>) -> Result<()> {
        for (features, pair) in self.features(pairs, as_of)?.iter().zip(pairs) {
            pair.combined = features.as_ref().map(|it| self.weights().probability(it));
        }
        Ok(())
    }

    /// Each signal's share of a pair's combined score.
    pub fn explain(&self, pair: &Signals, as_of: Option<u16>) -> Result<Explanation> {
        let Some(features) = self.features(std::slice::from_ref(pair), as_of)?.remove(0) else {
            return Ok(Explanation::default());
        };
        let scorer = self.weights().scorer(&features);
        let mut shares: Vec<Share> = (scorer.shares(features.values()))
            .map(|(name, share)| Share {
                signal: name.to_owned(),
                value: features.get(name),
                share,
            })
            .collect();
        shares.sort_by(|a, b| b.share.total_cmp(&a.share));
        let base =
            Share { signal: "base".to_owned(), value: None, share: scorer.model().intercept };
        shares.insert(0, base);
        let bridges = self.with_profiles(as_of, |profiles| {
            let mut family = Family::new(profiles);
            family.focus(pair.disease);
            family.bridges(pair.gene)
        })?;
        let named = bridges.iter().take(BRIDGES).map(|bridge| label(self.library(), bridge.id));
        Ok(Explanation { shares, shared_neighbours: named.collect() })
    }
}

/// Whether the combined score looks at concepts of this kind. Leaving collections out keeps the
/// score the same whichever of them a project has.
fn is_used(kind: Kind) -> bool {
    matches!(kind, Kind::Gene | Kind::Disease)
}
