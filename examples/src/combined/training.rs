//! Fitting the weights to known pairs.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use cooccur_metrics::combine::{Examples, Model, Params};
use ner_dict::Kind;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::features::{NOVEL_SIGNALS, SIGNALS};
use super::{Features, Weights};
use crate::evaluate::Gold;
use crate::project::View;

/// A disease's likeliest other genes decide the top of its ranking, so this many are taken whole:
/// of those that share a document with it, and again of a sample of those that do not.
const LEADING: usize = 15;
/// How many of the remainder of each are drawn.
const DRAWN: usize = 20;
/// The size of that sample.
const SCREENED: usize = 1000;
/// The most weight that the other genes get in fitting, as a multiple of the known pairs'. At their
/// true weight only the very top of a ranking would be fitted; the intercept is put right afterwards.
const ODDS: f64 = 200.0;

struct Example {
    disease: u32,
    features: Features,
    known: bool,
    /// How many of the disease's genes it stands for.
    stands_for: f64,
}

/// The known pairs of a truth set, and a weighted sample of the same diseases' other genes.
pub struct Training(Vec<Example>);

impl Training {
    /// Measures the examples as of a year.
    pub fn new(view: &View, gold: &Gold, as_of: Option<u16>, seed: u64) -> Result<Self> {
        let genes = view.mentioned(Kind::Gene, as_of)?;
        let diseases: Vec<_> = gold.mentioned().chunk_by(|a, b| a.0 == b.0).collect();
        let examples = diseases.into_par_iter().map(|known| {
            let disease = known[0].0;
            let mut random = SmallRng::seed_from_u64(seed.rotate_left(32) ^ u64::from(disease));
            let measure = |genes: &[u32]| -> Result<Vec<Features>> {
                let features = view.features(&view.measure(disease, genes, as_of)?, as_of)?;
                Ok(features.into_iter().flatten().collect())
            };
            let known = measure(&Vec::from_iter(known.iter().map(|pair| pair.1)))?;
            let example =
                |features, known, stands_for| Example { disease, features, known, stands_for };
            let mut examples: Vec<_> = known.into_iter().map(|it| example(it, true, 1.0)).collect();

            let met: FxHashSet<u32> =
                view.graph().neighbours(disease, as_of)?.map(|it| it.0).collect();
            let others = genes.iter().copied().filter(|&gene| !gold.is_known(disease, gene));
            let (linked, novel): (Vec<u32>, Vec<u32>) = others.partition(|gene| met.contains(gene));
            let screened: Vec<u32> =
                novel.choose_multiple(&mut random, SCREENED).copied().collect();
            for (sample, whole, signal) in
                [(&linked, linked.len(), "documents"), (&screened, novel.len(), "neighbours")]
            {
                let mut rows = measure(sample)?;
                // Neither signal is ever negative, so its bits are in its order.
                rows.sort_by_cached_key(|row| Reverse(row.get(signal).map(f64::to_bits)));
                let (leading, trailing) = rows.split_at(rows.len().min(LEADING));
                for pool in [leading, trailing] {
                    let stands_for = (pool.len() as f64 / DRAWN as f64).max(1.0) * whole as f64
                        / sample.len() as f64;
                    let drawn = pool.choose_multiple(&mut random, DRAWN);
                    examples.extend(drawn.map(|it| example(it.clone(), false, stands_for)));
                }
            }
            Ok(examples)
        });
        Ok(Self(examples.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect()))
    }

    /// Fits both sets of curves on the diseases that are `wanted`.
    pub fn fit(&self, wanted: impl Fn(u32) -> bool + Sync) -> Result<Weights> {
        let (linked, novel) =
            rayon::join(|| self.fit_kind(false, &wanted), || self.fit_kind(true, &wanted));
        let (linked, novel) = match (linked, novel) {
            // With no example of one kind, the other's curves for the signals that both have serve.
            (Ok(linked), Err(_)) => {
                let shared = |name: &str| SIGNALS[..NOVEL_SIGNALS].iter().any(|it| it.0 == name);
                let (terms, lacking): (Vec<_>, Vec<_>) =
                    linked.terms.iter().cloned().partition(|it| shared(&it.name));
                let floor: f64 =
                    lacking.iter().map(|term| term.points[0][1].min(term.missing)).sum();
                let novel = Model { intercept: linked.intercept + floor, terms };
                (linked, novel)
            }
            (Err(_), Ok(novel)) => (novel.clone(), novel),
            (linked, novel) => (linked.context("cannot fit the combined score")?, novel?),
        };
        Weights::new(&linked, &novel)
    }

    fn fit_kind(&self, novel: bool, wanted: impl Fn(u32) -> bool) -> Result<Model> {
        let rows =
            || self.0.iter().filter(|it| it.features.is_novel() == novel && wanted(it.disease));
        let mass =
            |known| rows().filter(|it| it.known == known).map(|it| it.stands_for).sum::<f64>();
        let scale = (ODDS * mass(true) / mass(false)).clamp(f64::MIN_POSITIVE, 1.0);
        let signals = &SIGNALS[..if novel { NOVEL_SIGNALS } else { SIGNALS.len() }];
        let mut examples = Examples::new(signals.iter().copied());
        for Example { features, known, stands_for, .. } in rows() {
            examples.push(
                features.values(),
                *known,
                if *known { 1.0 } else { stands_for * scale },
            )?;
        }
        let mut model = examples.fit(Params::default().segments(4).check()?)?;
        model.intercept += scale.ln();
        Ok(model)
    }
}
