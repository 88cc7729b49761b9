//! Retrospective prediction: did a pair's GS stand out before the two first shared a document?

mod report;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use assoc_eval::negatives;
use cooccur_metrics::GlobalScore;
use temporal_slices::{Consistency, Series};

use super::gold::frequent_genes;
use super::{Account, Gold, MATCHED_AMONG, Protocol, SETS};
use crate::project::View;
use crate::project::graph::Together;

const CUTOFF: f64 = GlobalScore::SIGNIFICANT.0;

/// What the yearly scores said about a pair, in the years over which it is judged.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// The disease.
    pub disease: u32,
    /// The gene.
    pub gene: u32,
    /// The first year with a GS above zero.
    pub first_signal: u16,
    /// The first year with a significant GS.
    pub first_significant: Option<u16>,
    /// The first year not judged: for a positive, that of its first shared document.
    pub end: u16,
    /// The share of significant years.
    pub consistency: Consistency,
    /// The years from the first significant GS to the end.
    pub lead_time: Option<u16>,
    last_gs: Option<f64>,
    /// The gene's mentions before the end.
    popularity: u64,
    carried: usize,
}

/// The second experiment of Park et al.
///
/// By default a negative is a gene mentioned about as often as the positive's was at the time, and
/// is judged over exactly the positive's years. Under the paper's preset it is any gene, judged
/// until its own first shared document or the last year, which is usually far longer.
pub struct Retrospective<'a> {
    view: &'a View,
    protocol: Protocol,
    years: RangeInclusive<u16>,
    carry: bool,
    shuffled: bool,
    account: Account,
    positives: Vec<Forecast>,
    negatives: Vec<Vec<Forecast>>,
}

impl<'a> Retrospective<'a> {
    /// Runs it. With `carry`, a year in which a pair has no GS takes the latest earlier one.
    pub fn run(view: &'a View, gold: &Gold, protocol: &Protocol, carry: bool) -> Result<Self> {
        let mut this = Self {
            view,
            protocol: *protocol,
            years: protocol.years(view)?,
            carry,
            shuffled: gold.shuffled,
            account: gold.account.clone(),
            positives: Vec::new(),
            negatives: vec![Vec::new(); SETS],
        };
        for &(disease, gene) in gold.positives() {
            let forecast = match this.first_document(disease, gene)? {
                None => Err("never in one dated document"),
                end => this.forecast(disease, gene, *this.years.start(), end)?,
            };
            match forecast {
                Ok(forecast) => this.positives.push(forecast),
                Err(reason) => this.account.add("positives", reason, 1),
            }
        }
        ensure!(
            !this.positives.is_empty(),
            "no known pair had a yearly GS before its first shared document, so there is nothing to \
             predict ({})",
            this.account.summary()
        );
        this.account.add("positives", "judged", this.positives.len() as u64);
        let carried = this.positives.iter().map(|it| it.carried as u64).sum();
        let judged = this.positives.iter().map(|it| u64::from(it.consistency.years)).sum();
        this.account.add("years of positives", "judged", judged);
        this.account.add("years of positives", "judged by an earlier year's GS", carried);
        if protocol.is_paper() { this.draw_random(gold) } else { this.draw_matched(gold) }?;
        let drawn = this.negatives.iter().map(Vec::len).sum::<usize>();
        this.account.add("negatives", format!("judged, in {SETS} sets"), drawn as u64);
        ensure!(
            drawn > 0,
            "there is one class only: no negative has a GS ({})",
            this.account.summary()
        );
        Ok(this)
    }

    /// The known pairs that had a GS before their first shared document.
    pub fn positives(&self) -> &[Forecast] {
        &self.positives
    }

    fn draw_random(&mut self, gold: &Gold) -> Result<()> {
        let genes: Vec<u32> = gold.genes.keys().copied().collect();
        let known = |disease, gene| gold.is_known(disease, gene);
        let sets = negatives::random(gold.positives(), &genes, known, SETS, self.protocol.seed);
        for (index, set) in sets.into_iter().enumerate() {
            for (&(disease, _), gene) in gold.positives().iter().zip(set) {
                let end =
                    gene.map(|gene| self.first_document(disease, gene)).transpose()?.flatten();
                self.add_negative(index, disease, gene, *self.years.start(), end)?;
            }
        }
        Ok(())
    }

    fn draw_matched(&mut self, gold: &Gold) -> Result<()> {
        let mut windows = BTreeMap::<u16, BTreeMap<u16, Vec<_>>>::new();
        for it in &self.positives {
            windows
                .entry(it.end)
                .or_default()
                .entry(it.first_signal)
                .or_default()
                .push((it.disease, it.gene));
        }
        for (end, starts) in windows {
            let mentions = frequent_genes(self.view, Some(end - 1), 1)?;
            for (start, positives) in starts {
                // Every positive has a vector in its first year, so a negative must have one too.
                let Some(&(_, embedding)) = self.view.embeddings(Some(start)).first() else {
                    continue;
                };
                let frequency = |gene| mentions.get(&gene).copied().unwrap_or(0);
                let excluded = |disease, gene| {
                    let first = self.first_document(disease, gene);
                    gold.is_known(disease, gene)
                        || first.is_ok_and(|it| it.is_some_and(|year| year < end))
                };
                let seed =
                    self.protocol.seed.rotate_left(32) ^ u64::from(end) << 16 ^ u64::from(start);
                let sets = negatives::matched(
                    &positives,
                    embedding.genes()?,
                    frequency,
                    MATCHED_AMONG,
                    excluded,
                    SETS,
                    seed,
                );
                for (index, set) in sets.into_iter().enumerate() {
                    for (&(disease, _), gene) in positives.iter().zip(set) {
                        self.add_negative(index, disease, gene, start, Some(end))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add_negative(
        &mut self,
        set: usize,
        disease: u32,
        gene: Option<u32>,
        start: u16,
        end: Option<u16>,
    ) -> Result<()> {
        let forecast = gene.map(|gene| self.forecast(disease, gene, start, end)).transpose()?;
        match forecast.unwrap_or(Err("no gene was left to draw")) {
            Ok(forecast) => self.negatives[set].push(forecast),
            Err(reason) => self.account.add("negatives", reason, 1),
        }
        Ok(())
    }

    fn first_document(&self, disease: u32, gene: u32) -> Result<Option<u16>> {
        Ok(Together::sum(self.view.graph().between(disease, gene)?, self.protocol.as_of).first_year)
    }

    /// A pair's GS in each year from `start`.
    fn series(&self, disease: u32, gene: u32, start: u16) -> Result<Series> {
        let measured = self.view.gs_series(gene, disease)?;
        let own =
            |year| measured.as_of(year).filter(|latest| latest.0 == year).map(|latest| latest.1);
        let series = Series::new((start..=*self.years.end()).map(|year| (year, own(year))))?;
        Ok(if self.carry { series.carried_forward() } else { series })
    }

    /// Judges a pair from `start` until before `end`, or says why it cannot be.
    fn forecast(
        &self,
        disease: u32,
        gene: u32,
        start: u16,
        end: Option<u16>,
    ) -> Result<Result<Forecast, &'static str>> {
        let end = end.unwrap_or(self.years.end().saturating_add(1));
        if end <= *self.years.start() {
            return Ok(Err("in one document by the first year that has an embedding"));
        }
        let series = self.series(disease, gene, start)?.until(end - 1);
        let Some((first_signal, consistency)) =
            series.first_signal().zip(series.consistency(CUTOFF, None))
        else {
            return Ok(Err("no GS before the first shared document or the last year"));
        };
        Ok(Ok(Forecast {
            disease,
            gene,
            first_signal,
            first_significant: series.first_significant(CUTOFF),
            end,
            consistency,
            lead_time: series.lead_time(CUTOFF, end),
            last_gs: series.as_of(end).map(|latest| latest.1),
            popularity: self.view.graph().frequency(gene, Some(end - 1))?.mentions,
            carried: series
                .points()
                .iter()
                .filter(|it| it.carried && it.year >= first_signal)
                .count(),
        }))
    }
}
