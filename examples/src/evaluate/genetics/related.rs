//! LS and GS between a disease and concepts of any kind.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;
use cooccur_metrics::global::{self, Collection};
use ner_dict::Kind;

use super::GeneticsOptions;
use crate::project::View;
use crate::project::embedding::Embedding;

/// A phenotype that is related to a disease.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Related {
    /// A member of a collection, or another disease.
    pub phenotype: u32,
    /// Its Local Score with the disease.
    pub ls: f64,
    /// Its Global Score with the disease.
    pub gs: f64,
}

impl View {
    /// The `wanted` concepts whose LS and GS to a disease are both high enough, in rising order.
    pub fn related_phenotypes(
        &self,
        disease: u32,
        wanted: impl Fn(u32) -> bool,
        as_of: Option<u16>,
        options: &GeneticsOptions,
    ) -> Result<Vec<Related>> {
        let graph = self.graph();
        let (own, tokens) = (graph.frequency(disease, as_of)?, graph.tokens(as_of));
        let (mut related, mut controls) =
            (Vec::new(), Controls { view: self, made: BTreeMap::new() });
        for (phenotype, together) in graph.neighbours(disease, as_of)?.filter(|it| wanted(it.0)) {
            let ls =
                together.adjacency(own, graph.frequency(phenotype, as_of)?, tokens).local_score().0;
            if ls >= options.min_ls {
                let gs = controls.global_score(disease, phenotype, as_of)?;
                related.extend(gs.filter(|&gs| gs >= options.min_gs).map(|gs| Related {
                    phenotype,
                    ls,
                    gs,
                }));
            }
        }
        Ok(related)
    }
}

/// The control collections that have been needed so far, by the embedding's year and the kind's name.
struct Controls<'a> {
    view: &'a View,
    made: BTreeMap<(Option<u16>, &'a str), Collection>,
}

impl Controls<'_> {
    /// The GS of two concepts of any kinds: the greater over both kinds as controls, from the latest
    /// embedding that has both.
    fn global_score(&mut self, a: u32, b: u32, as_of: Option<u16>) -> Result<Option<f64>> {
        for (year, embedding) in self.view.embeddings(as_of) {
            let (Some(x), Some(y)) = (embedding.rows_of(a)?.first(), embedding.rows_of(b)?.first())
            else {
                continue;
            };
            let mut best = None;
            for (from, to) in [(x, y), (y, x)] {
                let control =
                    self.control(year, embedding, self.view.library().concept(to.concept).kind())?;
                let score = global::pair(embedding.vectors()?, from.row, to.row, control)?
                    .map(|it| it.score().0);
                best = best.into_iter().chain(score).reduce(f64::max);
            }
            return Ok(best);
        }
        Ok(None)
    }

    fn control(
        &mut self,
        year: Option<u16>,
        embedding: &Embedding,
        kind: Kind,
    ) -> Result<&Collection> {
        let library = self.view.library();
        Ok(match self.made.entry((year, library.kind_name(kind))) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(embedding.collection(|it| library.concept(it).kind() == kind)?.1)
            }
        })
    }
}
