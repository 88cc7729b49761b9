use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    Article, CheckedParams, DEFAULT_TIME_CONSTANT, Error, Graph, Method, Params, Ranks, Scale,
    Scores,
};

/// The plain and the time-weighted PageRank of every paper as of one year, on [`Scale::Paper`].
#[derive(Clone, Debug)]
pub struct Weights<'a> {
    graph: &'a Graph,
    params: Params,
    plain: Ranks<'a>,
    time_weighted: Ranks<'a>,
}

impl Graph {
    /// Solves twice. The time constant is [`DEFAULT_TIME_CONSTANT`] unless `params` has one.
    pub fn weights(&self, CheckedParams(params): &CheckedParams) -> Result<Weights<'_>, Error> {
        let params = params.scale(Scale::Paper);
        let solve = |years| self.pagerank(&CheckedParams(params.time_constant(years)));
        let time_weighted = solve(params.time_constant.or(Some(DEFAULT_TIME_CONSTANT)))?;
        Ok(Weights { graph: self, params, plain: solve(None)?, time_weighted })
    }
}

impl Weights<'_> {
    /// A paper as evidence, or `None` if there is a year and the paper is not dated by then.
    /// With no year, a paper that the graph lacks weighs as an uncited one of average age.
    pub fn article<'b>(&self, paper: u64, authors: &'b [u32]) -> Option<Article<'b>> {
        if let Some(limit) = self.params.as_of {
            self.graph.year(paper).filter(|&year| year <= limit)?;
        }
        let rank = |ranks: &Ranks<'_>| ranks.get(paper).unwrap_or(1.0 - self.params.damping);
        let (pagerank, time_weighted) = (rank(&self.plain), rank(&self.time_weighted));
        Some(Article { pagerank, time_weighted, authors })
    }
}

/// Whose partners to rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Query {
    /// The diseases of this gene.
    Gene(u32),
    /// The genes of this disease.
    Disease(u32),
}

/// One row of a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The gene or disease.
    pub id: u32,
    /// Its scores with the one that was asked about.
    pub scores: Scores,
}

/// Which papers support which gene-disease pairs, and who wrote them.
///
/// ```
/// use citation_rank::{Evidence, GraphBuilder, Method, Params, Query};
/// let mut evidence = Evidence::new();
/// for (paper, gene, author) in [(1, 70, 5), (2, 70, 5), (3, 70, 5), (4, 80, 6), (5, 80, 7)] {
///     evidence.support(gene, 0, paper);
///     evidence.authors(paper, [author]);
/// }
/// let graph = GraphBuilder::new().build();
/// let weights = graph.weights(&Params::default().check()?)?;
/// let best = |method| evidence.rank(Query::Disease(0), method, &weights)[0].id;
/// assert_eq!((best(Method::Frequency), best(Method::Suppressed)), (70, 80));
/// # Ok::<(), citation_rank::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Each `(query, partner, paper)`, from both sides.
    support: BTreeSet<(Query, u32, u64)>,
    authors: BTreeMap<u64, Vec<u32>>,
}

impl Evidence {
    /// No evidence.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records that `paper` supports the pair. Saying so again changes nothing.
    pub fn support(&mut self, gene: u32, disease: u32, paper: u64) {
        self.support.insert((Query::Gene(gene), disease, paper));
        self.support.insert((Query::Disease(disease), gene, paper));
    }

    /// Sets a paper's authors.
    pub fn authors(&mut self, paper: u64, authors: impl IntoIterator<Item = u32>) {
        self.authors.insert(paper, authors.into_iter().collect());
    }

    /// The partners that have evidence as of the year of `weights`: best first, ties by id.
    pub fn rank(&self, query: Query, method: Method, weights: &Weights<'_>) -> Vec<Ranked> {
        let mut partners: BTreeMap<u32, Vec<Article<'_>>> = BTreeMap::new();
        for &(_, id, paper) in self.support.range((query, 0, 0)..=(query, u32::MAX, u64::MAX)) {
            let authors = self.authors.get(&paper).map_or(&[][..], Vec::as_slice);
            if let Some(article) = weights.article(paper, authors) {
                partners.entry(id).or_default().push(article);
            }
        }
        let mut ranked: Vec<Ranked> = partners
            .into_iter()
            .map(|(id, articles)| Ranked { id, scores: Scores::of(&articles) })
            .collect();
        ranked.sort_by(|a, b| b.scores.by(method).total_cmp(&a.scores.by(method)));
        ranked
    }
}
