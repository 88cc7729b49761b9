//! The stage that finds the articles behind each pair, and their PageRank as of each year.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use citation_rank::{Graph, GraphBuilder, Params};
use rayon::prelude::*;
use relation_svm::Finding;
use textproc::{Document, Vocabulary};
use xxhash_rust::xxh3::xxh3_64;

use super::block::Entry;
use super::merge::Merged;
use crate::project::graph::Year;
use crate::project::support::{Claim, Weight};
use crate::store::{Key, Name, Store};
use crate::truth;

/// An article that asserts some link.
struct Article {
    node: u64,
    year: Year,
    authors: Vec<u32>,
}

#[derive(Default)]
struct Gathered {
    citations: GraphBuilder,
    /// By concept.
    claims: Vec<Vec<Claim>>,
    articles: Vec<Article>,
    authors: Vocabulary,
}

pub(super) fn write(
    store: &Store,
    merged: &Merged,
    concepts: usize,
    edge_lists: &[PathBuf],
) -> Result<Name> {
    store.stage(Name::new("support", &(&merged.name, Key::of_files(edge_lists)?))?, |out| {
        let mut gathered = Gathered { claims: vec![Vec::new(); concepts], ..Gathered::default() };
        for path in edge_lists {
            for edge in truth::citations(path)? {
                let (citing, cited) = edge?;
                gathered.citations.citation(citing.into(), cited.into())?;
            }
        }
        for cohort in &merged.cohorts {
            merged.entries(cohort, |entry, counted| gathered.add(&entry, cohort.year, counted))?;
        }
        let Gathered { citations, claims, articles, .. } = gathered;
        let sorted = |mut claims: Vec<Claim>| {
            claims.sort_by_key(|claim| claim.other);
            Ok(claims)
        };
        out.rows("claims", claims.into_iter().map(sorted))?;
        out.rows("authors", articles.iter().map(|article| Ok(&article.authors)))?;

        let dated = merged.cohorts.iter().filter(|cohort| cohort.year.is_some());
        let years: Vec<Year> = dated.map(|it| it.year).chain([None]).map(Year::from).collect();
        out.array("years", &years)?;
        let graph = citations.build();
        let rows = years.chunks(rayon::current_num_threads()).flat_map(|years| {
            years.par_iter().map(|&year| weights(&graph, &articles, year)).collect::<Vec<_>>()
        });
        out.rows("weights", rows)
    })
}

impl Gathered {
    fn add(&mut self, entry: &Entry, year: Option<u16>, counted: bool) -> Result<()> {
        // Other ids are hashed to numbers above every PMID.
        let pmid = Document::new(&entry.id).pmid();
        let node = pmid.map_or_else(|| xxh3_64(entry.id.as_bytes()) | 1 << 63, u64::from);
        self.citations.paper(node, year)?;
        if !counted {
            return Ok(());
        }
        self.citations.citations(entry.references.iter().map(|&cited| (node, cited.into())))?;

        let number = self.articles.len() as u32;
        let mut best = BTreeMap::new();
        for pair in entry.sentences.iter().flat_map(|sentence| &sentence.pairs) {
            let (article, probability) =
                best.entry((pair.gene, pair.disease)).or_insert((Claim::NEUTRAL, 0f32));
            *probability = probability.max(pair.probability);
            *article = (*article).min(match pair.finding {
                Finding::Association => number,
                Finding::Negative => Claim::NEGATIVE,
                Finding::None => Claim::NEUTRAL,
            });
        }
        let year = year.into();
        for (&(gene, disease), &(article, probability)) in &best {
            for (concept, other) in [(gene, disease), (disease, gene)] {
                self.claims[concept as usize].push(Claim { other, year, probability, article });
            }
        }
        if best.values().any(|&(article, _)| article == number) {
            let keys = entry.authors.iter().map(|name| citation_rank::author_key(name));
            let authors = keys.map(|key| self.authors.add(&key)).collect();
            self.articles.push(Article { node, year, authors });
        }
        Ok(())
    }
}

fn weights(graph: &Graph, articles: &[Article], year: Year) -> Result<Vec<Weight>> {
    let known = &articles[..articles.partition_point(|article| article.year <= year)];
    if known.is_empty() {
        return Ok(Vec::new());
    }
    let weights = graph.weights(&Params::default().as_of(year.get()).check()?)?;
    let weight = |article: &Article| {
        let ranks = weights.article(article.node, &[]).expect("the graph has it by its year");
        Weight { pagerank: ranks.pagerank, time_weighted: ranks.time_weighted }
    };
    Ok(known.iter().map(weight).collect())
}
