//! The stage that finds the articles behind each pair, and their PageRank as of each year.

use std::collections::BTreeMap;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use citation_rank::{Graph, GraphBuilder, Params};
use rayon::prelude::*;
use relation_svm::Finding;
use textproc::Document;
use xxhash_rust::xxh3::xxh3_64;

use super::block::Entry;
use super::budget::Budget;
use super::merge::Merged;
use super::settings::Settings;
use crate::project::graph::{Year, run_of};
use crate::project::support::{Claim, Weight};
use crate::store::{Key, Name, Spill, Store};
use crate::truth;

/// A [`Claim`] and the concept that it belongs to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ClaimRow(u32, Claim);

/// An article that asserts some link.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Article {
    node: u64,
    first_author: u64,
    authors: u32,
    year: Year,
}

struct Gathered {
    budget: Budget,
    graph: GraphBuilder,
    papers: u64,
    citations: u64,
    claims: Spill<ClaimRow>,
    articles: Spill<Article>,
    next_article: u32,
    authors: Spill<u32>,
}

pub(super) fn write(
    store: &Store,
    merged: &Merged,
    concepts: usize,
    settings: &Settings,
) -> Result<Name> {
    store.stage(
        Name::new("support", &(&merged.name, Key::of_files(&settings.citations)?))?,
        |out| {
            let mut gathered = Gathered {
                budget: settings.memory,
                graph: GraphBuilder::new(),
                papers: 0,
                citations: 0,
                claims: store.spill()?,
                articles: store.spill()?,
                next_article: 0,
                authors: store.spill()?,
            };
            for path in &settings.citations {
                for edge in truth::citations(path)? {
                    let (citing, cited) = edge?;
                    gathered.cite(citing.into(), cited)?;
                }
            }
            for cohort in &merged.cohorts {
                merged
                    .entries(cohort, |entry, counted| gathered.add(&entry, cohort.year, counted))?;
            }

            let mut claims = gathered.claims.map()?;
            claims.par_sort_unstable_by_key(|ClaimRow(concept, it)| {
                (*concept, it.other, it.year, it.article, it.probability.to_bits())
            });
            let of_concept = |concept| {
                Ok(run_of(&claims, concept, |row| row.0)
                    .iter()
                    .map(|row| row.1)
                    .collect::<Vec<_>>())
            };
            out.rows("claims", (0..concepts as u32).map(of_concept))?;
            let (articles, authors) = (gathered.articles.map()?, gathered.authors.map()?);
            let of_article =
                |it: &Article| Ok(&authors[it.first_author as usize..][..it.authors as usize]);
            out.rows("authors", articles.iter().map(of_article))?;

            let dated = merged.cohorts.iter().filter(|cohort| cohort.year.is_some());
            let years: Vec<Year> = dated.map(|it| it.year).chain([None]).map(Year::from).collect();
            out.array("years", &years)?;
            let graph = gathered.graph.build();
            let at_once =
                settings.memory.pagerank_threads(graph.papers().len(), graph.citation_count());
            let rows = years.chunks(at_once).flat_map(|years| {
                years.par_iter().map(|&year| weights(&graph, &articles, year)).collect::<Vec<_>>()
            });
            out.rows("weights", rows)
        },
    )
}

impl Gathered {
    fn cite(&mut self, citing: u64, cited: u32) -> Result<()> {
        self.citations += 1;
        self.budget.check_citations(self.papers, self.citations)?;
        Ok(self.graph.citation(citing, cited.into())?)
    }

    fn add(&mut self, entry: &Entry, year: Option<u16>, counted: bool) -> Result<()> {
        // Other ids are hashed to numbers above every PMID.
        let pmid = Document::new(&entry.id).pmid();
        let node = pmid.map_or_else(|| xxh3_64(entry.id.as_bytes()) | 1 << 63, u64::from);
        self.papers += 1;
        self.budget.check_citations(self.papers, self.citations)?;
        self.graph.paper(node, year)?;
        if !counted {
            return Ok(());
        }
        entry.references.iter().try_for_each(|&cited| self.cite(node, cited))?;

        let number = self.next_article;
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
                self.claims
                    .extend(&[ClaimRow(concept, Claim { other, year, probability, article })])?;
            }
        }
        if best.values().any(|&(article, _)| article == number) {
            // Authors are compared only within one pair's articles, where 32 bits keep them apart.
            let hash = |name: &String| xxh3_64(citation_rank::author_key(name).as_bytes()) as u32;
            let authors: Vec<u32> = entry.authors.iter().map(hash).collect();
            let first_author = (self.authors.extend(&authors)? - authors.len()) as u64;
            let article = Article { node, first_author, authors: authors.len() as u32, year };
            self.next_article = self.articles.extend(&[article])? as u32;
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
