//! Everything that is measured of one gene and one disease.

use anyhow::Result;
use ner_dict::Kind;
use serde::Serialize;
use temporal_slices::Slicing;
use temporal_slices::trend::Trend;

use crate::project::embedding::Embedding;
use crate::project::graph::{Frequency, Together, run_of};
use crate::project::{View, widen};

/// The years that count as recent when a pair is called rising.
const RECENT_YEARS: u16 = 5;

/// Why a pair has no Global Score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoGs {
    /// The corpus is too small for an embedding.
    SmallCorpus,
    /// No year up to the one asked for has an embedding.
    NoYearlyEmbedding,
    /// The gene has no vector.
    RareGene,
    /// The disease has no vector.
    RareDisease,
    /// Each has a vector, but never its own one in the same slice as the other's.
    NeverTogether,
}

impl NoGs {
    /// The reason in words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::SmallCorpus => "no GS: too little text for an embedding",
            Self::NoYearlyEmbedding => "no GS: no yearly embedding by then",
            Self::RareGene => "no GS: gene too rare for a vector",
            Self::RareDisease => "no GS: disease too rare for a vector",
            Self::NeverTogether => "no GS: no slice has a vector for each",
        }
    }

    fn of(embeddings: &[(Option<u16>, &Embedding)], gene: u32, disease: u32) -> Result<Self> {
        let (mut has_gene, mut has_disease) = (false, false);
        for (_, embedding) in embeddings {
            has_gene = has_gene || embedding.genes()?.binary_search(&gene).is_ok();
            has_disease = has_disease || embedding.diseases()?.binary_search(&disease).is_ok();
        }
        Ok(match (has_gene, has_disease) {
            (_, false) => Self::RareDisease,
            (false, true) => Self::RareGene,
            (true, true) => Self::NeverTogether,
        })
    }
}

/// A pair's measurements as of one year.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Signals {
    /// The gene's index in the library.
    #[serde(skip)]
    pub gene: u32,
    /// The disease's index in the library.
    #[serde(skip)]
    pub disease: u32,
    /// The combined score; none if the text mentions neither the disease nor a relative of it, or
    /// does not mention the gene.
    pub combined: Option<f64>,
    /// How often they occur together.
    #[serde(flatten)]
    pub together: Together,
    /// How often the gene occurs.
    pub gene_frequency: Frequency,
    /// How often the disease occurs.
    pub disease_frequency: Frequency,
    /// Pointwise mutual information; none if they never share a window.
    pub pmi: Option<f64>,
    /// The Local Score.
    pub ls: f64,
    /// The Global Score.
    pub gs: Option<f64>,
    /// The year of the embedding that it comes from; none for that of all years.
    pub gs_year: Option<u16>,
    /// Why there is no Global Score.
    pub no_gs: Option<NoGs>,
    /// DTMiner's four scores, from the articles that assert a link.
    #[serde(flatten)]
    pub support: citation_rank::Scores,
    /// The highest probability that any sentence asserts a link; none if they share no sentence.
    pub probability: Option<f64>,
    /// The articles that report no link.
    pub negative: u32,
    /// How far the shared documents of the last five years exceed their due, as a normal deviate.
    pub rising: Option<f64>,
}

impl View {
    /// The diseases of a gene, or the genes of a disease: all that are mentioned by then, whether
    /// with `anchor` or not, in rising order.
    pub fn partners(&self, anchor: u32, as_of: Option<u16>) -> Result<Vec<u32>> {
        self.mentioned(partner_kind(self.library().concept(anchor).kind()), as_of)
    }

    /// The concepts of a kind that are mentioned by then, in rising order.
    pub fn mentioned(&self, kind: Kind, as_of: Option<u16>) -> Result<Vec<u32>> {
        let mut found = Vec::new();
        for concept in self.library().concepts().filter(|concept| concept.kind() == kind) {
            let first = self.graph().occurrences(concept.index())?.first();
            found.extend(first.filter(|row| row.year.is_by(as_of)).map(|_| concept.index()));
        }
        Ok(found)
    }

    /// The signals of a gene with each of some diseases, or of a disease with each of some genes.
    pub fn signals(
        &self,
        anchor: u32,
        partners: &[u32],
        as_of: Option<u16>,
    ) -> Result<Vec<Signals>> {
        let mut signals = self.measure(anchor, partners, as_of)?;
        self.combine(&mut signals, as_of)?;
        Ok(signals)
    }

    /// The same without the combined score, which takes a pass over the graph for each new year.
    pub fn measure(
        &self,
        anchor: u32,
        partners: &[u32],
        as_of: Option<u16>,
    ) -> Result<Vec<Signals>> {
        let graph = self.graph();
        let is_gene = self.library().concept(anchor).kind() == Kind::Gene;
        let (edges, claims) = (graph.edges(anchor)?, self.support().claims(anchor)?);
        let (own, tokens) = (graph.frequency(anchor, as_of)?, graph.tokens(as_of));
        let (weighted, embeddings) = (self.support().as_of(as_of)?, self.embeddings(as_of));
        let calendar = &graph.totals().documents;
        let newest =
            calendar.years().map(|(year, _)| year).rfind(|&it| as_of.is_none_or(|y| it <= y));
        let recent = newest.map(|year| Slicing::Window(RECENT_YEARS).slice(year));

        let signals = |&partner: &u32| {
            let theirs = graph.frequency(partner, as_of)?;
            let ((gene, gene_frequency), (disease, disease_frequency)) = if is_gene {
                ((anchor, own), (partner, theirs))
            } else {
                ((partner, theirs), (anchor, own))
            };
            let edges = run_of(edges, partner, |edge| edge.other);
            let together = Together::sum(edges, as_of);
            let adjacency = together.adjacency(gene_frequency, disease_frequency, tokens);
            let yearly = edges.iter().filter_map(|it| Some((it.year.get()?, it.documents.into())));
            let trend = recent.filter(|_| together.first_year.is_some());

            let claims = run_of(claims, partner, |claim| claim.other);
            let claims = &claims[..claims.partition_point(|claim| claim.year.is_by(as_of))];

            let (mut gs, mut gs_year) = (None, None);
            for (year, embedding) in &embeddings {
                if let Some(score) = embedding.global_score(gene, disease)? {
                    (gs, gs_year) = (Some(widen(score)), *year);
                    break;
                }
            }
            let no_gs = match (gs, embeddings.is_empty(), as_of) {
                (Some(_), ..) => None,
                (None, true, None) => Some(NoGs::SmallCorpus),
                (None, true, Some(_)) => Some(NoGs::NoYearlyEmbedding),
                (None, false, _) => Some(NoGs::of(&embeddings, gene, disease)?),
            };
            Ok(Signals {
                gene,
                disease,
                combined: None,
                together,
                gene_frequency,
                disease_frequency,
                pmi: adjacency.pmi(),
                ls: adjacency.local_score().0,
                gs,
                gs_year,
                no_gs,
                support: weighted.scores(claims)?,
                probability: claims.iter().map(|it| widen(it.probability)).reduce(f64::max),
                negative: claims.iter().filter(|claim| claim.is_negative()).count() as u32,
                rising: trend.and_then(|it| Trend::new(yearly, calendar, it)).map(Trend::surprise),
            })
        };
        partners.iter().map(signals).collect()
    }
}

/// Diseases for a gene, and genes for a disease.
pub(super) fn partner_kind(kind: Kind) -> Kind {
    if kind == Kind::Gene { Kind::Disease } else { Kind::Gene }
}
