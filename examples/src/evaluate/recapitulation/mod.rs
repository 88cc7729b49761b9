//! Recapitulation: do the scores tell known pairs from others?

mod report;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use assoc_eval::{Ranking, folds, negatives};
use rayon::prelude::*;

use super::gold::family;
use super::methods::{Baselines, Scores};
use super::{Account, Auc, Gold, MATCHED_AMONG, Method, Protocol, SETS};
use crate::combined::{Training, Weights};
use crate::project::View;

const FOLDS: usize = 5;
/// The most diseases for which every gene is ranked.
const RANKED_DISEASES: usize = 300;

/// How one method did.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The method.
    pub method: Method,
    /// Against random genes, as in the paper.
    pub random: Auc,
    /// Against genes about as often mentioned as the true one.
    pub matched: Auc,
    /// Among all genes, as means over diseases: precision at 1 and at 10, recall at 100, and the
    /// reciprocal rank of the first true gene.
    pub ranking: [f64; 4],
}

/// The first experiment of Park et al., with baselines and harder negatives.
pub struct Recapitulation<'a> {
    view: &'a View,
    protocol: Protocol,
    novel: bool,
    shuffled: bool,
    account: Account,
    positives: Vec<(u32, u32)>,
    /// The sets of random negatives.
    random: Vec<Vec<(u32, u32)>>,
    scores: BTreeMap<(u32, u32), Scores>,
    /// The diseases for which all genes were ranked, and the number of genes.
    ranked: (usize, usize),
    outcomes: Vec<Outcome>,
}

impl<'a> Recapitulation<'a> {
    /// Runs it. With `novel`, every pair that has shared a document is left out, positive or not.
    pub fn run(view: &'a View, gold: &Gold, protocol: &Protocol, novel: bool) -> Result<Self> {
        let Protocol { as_of, seed, .. } = *protocol;
        let mut account = gold.account.clone();
        let mut together = BTreeSet::new();
        for disease in BTreeSet::from_iter(gold.positives().iter().filter(|_| novel).map(|it| it.0))
        {
            together
                .extend(view.graph().neighbours(disease, as_of)?.map(|(gene, _)| (disease, gene)));
        }
        let mut positives = gold.positives().to_vec();
        positives.retain(|pair| !together.contains(pair));
        if novel {
            let count = (gold.positives().len() - positives.len()) as u64;
            account.add("positives", format!("already in one document{}", protocol.when()), count);
            ensure!(
                !positives.is_empty(),
                "every known pair has shared a document, so none is novel; try an earlier --as-of"
            );
        }

        let genes: Vec<u32> = gold.genes.keys().copied().collect();
        let excluded =
            |disease, gene| gold.is_known(disease, gene) || together.contains(&(disease, gene));
        let mentions = |gene| gold.genes[&gene];
        let [random, matched] = [
            ("random negatives", negatives::random(&positives, &genes, excluded, SETS, seed)),
            (
                "matched negatives",
                negatives::matched(
                    &positives,
                    &genes,
                    mentions,
                    MATCHED_AMONG,
                    excluded,
                    SETS,
                    seed,
                ),
            ),
        ]
        .map(|(name, sets)| {
            let pairs = |set: negatives::Set| -> Vec<_> {
                positives.iter().zip(set).filter_map(|(pair, gene)| Some((pair.0, gene?))).collect()
            };
            let sets: Vec<_> = sets.into_iter().map(pairs).collect();
            let drawn = sets.iter().map(Vec::len).sum::<usize>();
            account.add(name, format!("drawn, in {SETS} sets"), drawn as u64);
            account.add(name, "no gene was left to draw", (SETS * positives.len() - drawn) as u64);
            sets
        });
        ensure!(
            [&random, &matched].iter().all(|sets| !sets[0].is_empty()),
            "there is one class only: no gene with enough mentions is left to be a negative"
        );

        let judge = Judge::new(view, gold, protocol)?;
        let mut wanted = BTreeMap::<u32, BTreeSet<u32>>::new();
        for &(disease, gene) in random.iter().chain(&matched).flatten().chain(&positives) {
            wanted.entry(disease).or_default().insert(gene);
        }
        let scored = wanted.par_iter().map(|(&disease, genes)| {
            let genes = Vec::from_iter(genes.iter().copied());
            let scores = judge.scores(disease, &genes)?;
            Ok(genes.into_iter().map(|gene| (disease, gene)).zip(scores).collect())
        });
        let scores: BTreeMap<_, _> =
            scored.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect();
        let without_gs = positives.iter().filter(|it| scores[it][Method::Gs as usize].is_none());
        account.add(
            "positives",
            "kept, but with no GS, which ranks last",
            without_gs.count() as u64,
        );

        let diseases: Vec<_> = positives.chunk_by(|a, b| a.0 == b.0).collect();
        let ranked =
            diseases.par_iter().step_by(diseases.len().div_ceil(RANKED_DISEASES)).map(|known| {
                let is_true = |gene: u32| known.binary_search(&(known[0].0, gene)).is_ok();
                let genes: Vec<u32> = genes
                    .iter()
                    .copied()
                    .filter(|&it| is_true(it) || !excluded(known[0].0, it))
                    .collect();
                rank_all(
                    &judge.scores(known[0].0, &genes)?,
                    &Vec::from_iter(genes.into_iter().map(is_true)),
                )
            });
        let ranked: Vec<_> = ranked.collect::<Result<_>>()?;

        let methods =
            Method::ALL.into_par_iter().filter(|method| !novel || method.sees_novel_pairs());
        let outcomes = methods.map(|method| {
            let auc = |sets: &[Vec<(u32, u32)>]| {
                let pairs = positives
                    .iter()
                    .map(|it| (it, true))
                    .chain(sets.iter().flatten().map(|it| (it, false)));
                Auc::new(
                    pairs.map(|(pair, label)| (scores[pair][method as usize], label, pair.0)),
                    seed,
                )
            };
            let mean = |metric: usize| {
                ranked.iter().map(|it| it[method as usize][metric]).sum::<f64>()
                    / ranked.len() as f64
            };
            Ok(Outcome {
                method,
                random: auc(&random)?,
                matched: auc(&matched)?,
                ranking: std::array::from_fn(mean),
            })
        });
        Ok(Self {
            outcomes: outcomes.collect::<Result<_>>()?,
            ranked: (ranked.len(), genes.len()),
            protocol: *protocol,
            shuffled: gold.shuffled,
            view,
            novel,
            account,
            positives,
            random,
            scores,
        })
    }

    /// How a method did; none if the pairs were novel and it needs a shared document.
    pub fn outcome(&self, method: Method) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.method == method)
    }
}

/// The ranking metrics of each method, for one disease.
fn rank_all(scores: &[Scores], labels: &[bool]) -> Result<Vec<[f64; 4]>> {
    let metrics = |method: Method| {
        let scored = scores.iter().map(|it| it[method as usize].unwrap_or(f64::NEG_INFINITY));
        let ranking = Ranking::new(scored.zip(labels.iter().copied()), 0)?;
        let [one, ten, hundred] = [1, 10, 100].map(|k| ranking.at(k));
        Ok([one.precision, ten.precision, hundred.recall, ranking.first_hit_reciprocal_rank()])
    };
    Method::ALL.into_iter().map(metrics).collect()
}

/// Scores pairs by every method, the combined score with weights that never saw the disease.
struct Judge<'a> {
    view: &'a View,
    as_of: Option<u16>,
    baselines: Baselines<'a>,
    fold_of: BTreeMap<u32, usize>,
    weights: Vec<Weights>,
}

impl<'a> Judge<'a> {
    fn new(view: &'a View, gold: &Gold, protocol: &Protocol) -> Result<Self> {
        let Protocol { as_of, seed, .. } = *protocol;
        let diseases = || gold.mentioned().iter().map(|pair| pair.0);
        let families: Vec<u32> =
            diseases().map(|disease| family(view.library(), disease)).collect();
        let count = BTreeSet::from_iter(&families).len().min(FOLDS);
        ensure!(
            count > 1,
            "the known pairs are all of one disease, so the combined score cannot be fitted without it; \
             give pairs of two diseases or more"
        );
        let fold_of: BTreeMap<_, _> =
            diseases().zip(folds::grouped(families, count, seed)?).collect();
        let training = Training::new(view, gold, as_of, seed)?;
        let fit = |fold| training.fit(|disease| fold_of[&disease] != fold);
        let weights = (0..count).into_par_iter().map(fit).collect::<Result<_>>()?;
        Ok(Self { view, as_of, baselines: Baselines::new(view, as_of)?, fold_of, weights })
    }

    fn scores(&self, disease: u32, genes: &[u32]) -> Result<Vec<Scores>> {
        let weights = &self.weights[self.fold_of[&disease]];
        let pairs = self.view.measure(disease, genes, self.as_of)?;
        let features = self.view.features(&pairs, self.as_of)?;
        let scores = pairs.into_iter().zip(features).map(|(mut pair, features)| {
            pair.combined = features.map(|it| weights.probability(&it));
            self.baselines.scores(&pair)
        });
        scores.collect()
    }
}
