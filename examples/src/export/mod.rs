//! A project's results in the formats that other tools read. Everything is streamed.

mod graph;
mod rows;
mod vectors;

use std::io::Write;

use anyhow::Result;
use ner_dict::Kind;
use rayon::prelude::*;

use crate::output::{Cell, Table};
use crate::progress;
use crate::project::View;
use crate::query::{RankOptions, Ranked, Signals};
pub use rows::RowFormat;
use rows::RowWriter;

/// The diseases that are scored at once.
const DISEASES_AT_ONCE: usize = 64;
/// The evidence rows that are held at once.
const SENTENCES_AT_ONCE: usize = 4096;
const PAIR: [&str; 4] = ["gene", "gene_id", "disease", "disease_id"];
const EVIDENCE: [&str; 9] = [
    "document",
    "year",
    "retracted",
    "finding",
    "probability",
    "inherited",
    "gene_text",
    "disease_text",
    "sentence",
];

/// What to export from.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// The corpus.
    pub view: &'a View,
    /// The last year that counts.
    pub as_of: Option<u16>,
    /// How many of each disease's best novel genes join the pairs that share a document.
    pub novel: usize,
}

impl Export<'_> {
    /// Writes every score of every pair, by disease and then by falling score.
    pub fn associations(&self, format: RowFormat, out: impl Write) -> Result<()> {
        let empty = Table::new(PAIR.into_iter().chain(["score"]).chain(Signals::COLUMNS));
        let mut writer = RowWriter::new(&empty, format, out)?;
        self.each_disease(|pairs| {
            let mut table = empty.clone();
            for (score, signals) in pairs {
                let cells = self.view.pair_cells(&signals).into_iter().chain([score.into()]);
                table.push(cells.chain(signals.cells()).collect::<Vec<_>>());
            }
            writer.append(&table)
        })?;
        writer.finish()
    }

    /// Writes every sentence that names a gene and a disease, once for each such pair.
    pub fn evidence(&self, format: RowFormat, out: impl Write) -> Result<()> {
        let sql = "SELECT gene, disease, gene_start, gene_end, disease_start, disease_end, text,
                          id, year, retracted, finding, probability, inherited
                   FROM evidence CROSS JOIN sentences USING (sentence)
                   CROSS JOIN documents USING (document)
                   WHERE ?1 IS NULL OR year <= ?1 ORDER BY evidence.rowid";
        let empty = Table::new(PAIR.into_iter().chain(EVIDENCE));
        let (mut writer, mut table) = (RowWriter::new(&empty, format, out)?, empty.clone());
        self.view.database().for_each(sql, [self.as_of], |row| {
            let number = |column: usize| row.get::<_, u32>(column);
            let text = |column: usize| row.get::<_, String>(column);
            let [gene, disease] =
                [number(0)?, number(1)?].map(|it| self.view.library().concept(it));
            let sentence = text(6)?;
            let mention = |start: u32, end: u32| sentence.get(start as usize..end as usize).into();
            let mut cells =
                [gene.name(), gene.id(), disease.name(), disease.id()].map(Cell::from).to_vec();
            cells.extend([
                text(7)?.into(),
                row.get::<_, Option<u16>>(8)?.into(),
                number(9)?.into(),
                text(10)?.into(),
                row.get::<_, f64>(11)?.into(),
                number(12)?.into(),
                mention(number(2)?, number(3)?),
                mention(number(4)?, number(5)?),
                sentence.as_str().into(),
            ]);
            table.push(cells);
            if table.rows().len() == SENTENCES_AT_ONCE {
                writer.append(&std::mem::replace(&mut table, empty.clone()))?;
            }
            Ok(())
        })?;
        writer.append(&table)?;
        writer.finish()
    }

    /// Hands each disease's scored pairs to `each`, in the vocabulary's order.
    fn each_disease(&self, mut each: impl FnMut(Vec<Scored>) -> Result<()>) -> Result<()> {
        let diseases = self.view.mentioned(Kind::Disease, self.as_of)?;
        let bar = progress::bar("export", diseases.len() as u64);
        for batch in diseases.chunks(DISEASES_AT_ONCE) {
            let scored: Result<Vec<_>> = batch.par_iter().map(|&it| self.pairs_of(it)).collect();
            scored?.into_iter().try_for_each(&mut each)?;
            bar.inc(batch.len() as u64);
        }
        Ok(())
    }

    fn pairs_of(&self, disease: u32) -> Result<Vec<Scored>> {
        let Self { view, as_of, novel } = *self;
        let neighbours = view.graph().neighbours(disease, as_of)?.map(|(other, _)| other);
        let genes: Vec<_> =
            neighbours.filter(|&it| view.library().concept(it).kind() == Kind::Gene).collect();
        let mut signals = view.signals(disease, &genes, as_of)?;
        if novel > 0 {
            let ranked = view.rank(disease, RankOptions { as_of, novel: true, by: None })?;
            signals.extend(ranked.into_iter().take(novel).map(|Ranked { signals, .. }| signals));
        }
        let by = view.default_score(false);
        let mut pairs: Vec<_> = signals.into_iter().map(|it| (by.of(&it), it)).collect();
        pairs.sort_by(|a, b| b.0.unwrap_or(f64::MIN).total_cmp(&a.0.unwrap_or(f64::MIN)));
        Ok(pairs)
    }
}

/// A pair's default score, and all the others.
type Scored = (Option<f64>, Signals);
