//! Where a project's corpora agree, and what only one of them knows.

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::{BadQuery, RankOptions, Ranked};
use crate::output::{Cell, Table};
use crate::project::Project;

/// One pair, in all corpora together and in each.
#[derive(Clone, Debug)]
pub struct Agreement {
    /// Its row in the pooled ranking.
    pub pooled: Ranked,
    /// Its rank and score in each corpus, in the manifest's order, where it has one.
    pub ranks: Vec<Option<(usize, f64)>>,
    /// Its shared documents in each corpus.
    pub documents: Vec<u64>,
}

impl Project {
    /// The pooled ranking of a gene's or disease's partners, beside each corpus's own.
    pub fn compare(&self, anchor: u32, options: RankOptions) -> Result<Vec<Agreement>> {
        let corpora = &self.manifest().corpora;
        if corpora.len() < 2 {
            let advice =
                "the project has one corpus; add another with `litmine build --corpus NAME`";
            bail!(BadQuery(advice.to_owned()));
        }
        let pair = |row: &Ranked| (row.signals.gene, row.signals.disease);
        let new = |pooled| Agreement { pooled, ranks: Vec::new(), documents: Vec::new() };
        let mut rows: Vec<_> = self.pooled().rank(anchor, options)?.into_iter().map(new).collect();
        for corpus in corpora {
            let view = self.view(Some(&corpus.name))?;
            let own = view.rank(anchor, options)?;
            let own: FxHashMap<_, _> =
                own.iter().map(|it| (pair(it), (it.rank, it.score))).collect();
            let shared: FxHashMap<_, _> = view.graph().neighbours(anchor, options.as_of)?.collect();
            for row in &mut rows {
                let (gene, disease) = pair(&row.pooled);
                let partner = if gene == anchor { disease } else { gene };
                row.ranks.push(own.get(&(gene, disease)).copied());
                row.documents.push(shared.get(&partner).map_or(0, |together| together.documents));
            }
        }
        Ok(rows)
    }

    /// Rows of a comparison, in the columns that `litmine compare` prints.
    pub fn comparison_table<'a>(&self, rows: impl IntoIterator<Item = &'a Agreement>) -> Table {
        let names: Vec<_> = self.manifest().corpora.iter().map(|it| it.name.as_str()).collect();
        let columns = ["rank", "gene", "gene_id", "disease", "disease_id", "score", "known_to"];
        let own = names.iter().flat_map(|name| {
            ["rank", "score", "documents"].map(|column| format!("{name}_{column}"))
        });
        let mut table = Table::new(columns.map(String::from).into_iter().chain(own));
        for Agreement { pooled, ranks, documents } in rows {
            let knowing = names.iter().zip(documents).filter(|(_, count)| **count > 0);
            let knowing: Vec<_> = knowing.map(|(name, _)| *name).collect();
            let mut row: Vec<Cell> = vec![pooled.rank.into()];
            row.extend(self.pooled().pair_cells(&pooled.signals));
            row.push(pooled.score.into());
            row.push((!knowing.is_empty()).then(|| knowing.join(", ")).into());
            for (place, &documents) in ranks.iter().zip(documents) {
                row.extend([
                    place.map(|it| it.0).into(),
                    place.map(|it| it.1).into(),
                    documents.into(),
                ]);
            }
            table.push(row);
        }
        table
    }
}
