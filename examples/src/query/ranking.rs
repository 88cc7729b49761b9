//! A disease's genes, or a gene's diseases, best first.

use std::cmp::Reverse;

use anyhow::{Result, bail};

use super::{BadQuery, Score, Signals};
use crate::output::{Cell, Table};
use crate::project::View;

/// What to rank by, and when.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RankOptions {
    /// The score to rank by [default: combined; in a project built with --preset paper, ls, or
    /// gs with --novel]
    #[arg(long, value_enum, value_name = "SCORE", ignore_case = true)]
    pub by: Option<Score>,
    /// Use only what was published up to this year
    #[arg(long, value_name = "YEAR")]
    pub as_of: Option<u16>,
    /// Only pairs that have never been in one document
    #[arg(long)]
    pub novel: bool,
}

/// One row of a ranking.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// From 1. Equal scores all take the worst of their places.
    pub rank: usize,
    /// The score that was ranked by.
    pub score: f64,
    /// All that is measured of the pair.
    pub signals: Signals,
}

impl View {
    /// The score that a ranking goes by unless another is asked for.
    pub fn default_score(&self, novel: bool) -> Score {
        match (self.is_paper(), novel) {
            (false, _) => Score::Combined,
            (true, false) => Score::Ls,
            (true, true) => Score::Gs,
        }
    }

    /// Every partner of a gene or disease that has the score, best first.
    pub fn rank(&self, anchor: u32, options: RankOptions) -> Result<Vec<Ranked>> {
        let RankOptions { by, as_of, novel } = options;
        let by = by.unwrap_or(self.default_score(novel));
        if novel && !by.sees_novel_pairs() {
            bail!(BadQuery(
                "that score needs the two in one document, which a novel pair never is; \
                 leave it out, or rank by combined or gs"
                    .to_owned()
            ));
        }
        let partners = if by.sees_novel_pairs() {
            self.partners(anchor, as_of)?
        } else {
            let library = self.library();
            let neighbours = self.graph().neighbours(anchor, as_of)?.map(|(other, _)| other);
            let wanted = super::signals::partner_kind(library.concept(anchor).kind());
            neighbours.filter(|&other| library.concept(other).kind() == wanted).collect()
        };
        let mut rows: Vec<_> = (self.signals(anchor, &partners, as_of)?.into_iter())
            .filter(|signals| !novel || signals.together.documents == 0)
            .filter_map(|signals| Some(Ranked { rank: 0, score: by.of(&signals)?, signals }))
            .filter(|row| row.score != 0.0 || !by.is_a_sum())
            .collect();
        let among_equals = |row: &Ranked| {
            (Reverse(row.signals.together.documents), row.signals.gene, row.signals.disease)
        };
        rows.sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| among_equals(a).cmp(&among_equals(b)))
        });
        let mut rank = 0;
        for tied in rows.chunk_by_mut(|a, b| a.score == b.score) {
            rank += tied.len();
            tied.iter_mut().for_each(|row| row.rank = rank);
        }
        Ok(rows)
    }

    /// Why a ranking has no rows.
    pub fn why_empty(&self, anchor: u32, options: RankOptions) -> Result<String> {
        let name = self.library().concept(anchor).name();
        let when = options.as_of.map_or(String::new(), |year| format!(" up to {year}"));
        if self.graph().frequency(anchor, options.as_of)?.documents == 0 {
            return Ok(format!("no document{when} mentions {name}"));
        }
        let embeddings = self.embeddings(options.as_of);
        let mut has_vector = false;
        for (_, embedding) in &embeddings {
            has_vector |= !embedding.rows_of(anchor)?.is_empty();
        }
        let needs_vector = options.by.unwrap_or(self.default_score(options.novel)) == Score::Gs;
        Ok(if needs_vector && embeddings.is_empty() {
            format!("there is no GS{when}: no slice has enough text for an embedding")
        } else if needs_vector && !has_vector {
            format!("there is no GS{when}: {name} is mentioned too rarely to have a vector")
        } else {
            format!("nothing has that score with {name}{when}")
        })
    }

    /// Rows of a ranking, in the columns that `litmine rank` prints.
    pub fn ranking_table<'a>(&self, rows: impl IntoIterator<Item = &'a Ranked>) -> Table {
        let columns = ["rank", "gene", "gene_id", "disease", "disease_id", "score"];
        let mut table = Table::new(columns.into_iter().chain(Signals::COLUMNS));
        for Ranked { rank, score, signals } in rows {
            let mut row: Vec<Cell> = vec![(*rank).into()];
            row.extend(self.pair_cells(signals));
            row.push((*score).into());
            row.extend(signals.cells());
            table.push(row);
        }
        table
    }

    /// The cells `gene`, `gene_id`, `disease` and `disease_id`.
    pub fn pair_cells(&self, signals: &Signals) -> [Cell; 4] {
        let [gene, disease] = [signals.gene, signals.disease].map(|it| self.library().concept(it));
        [gene.name(), gene.id(), disease.name(), disease.id()].map(Cell::from)
    }
}
