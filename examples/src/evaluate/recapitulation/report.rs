//! The recapitulation's tables and figures.

use anyhow::Result;
use assoc_eval::{Hits, Rates, trapezoid_auc};

use super::{FOLDS, Outcome, Recapitulation};
use crate::evaluate::distributions::{self, PERCENTILES};
use crate::evaluate::{Auc, Method, RATE_COLUMNS, RESAMPLES, SETS, rate_cells};
use crate::output::{Cell, Table};
use crate::report::{Axis, Chart, Mark, Report, Section};

/// The curves that are drawn. The others would lie on those of LS and of shared documents.
const DRAWN: [Method; 5] =
    [Method::Combined, Method::PaperRule, Method::Gs, Method::Documents, Method::Popularity];

impl Recapitulation<'_> {
    /// Its tables and figures. Under the paper's preset the paper's Table 1 leads.
    pub fn report(&self) -> Result<Report> {
        let mut sections = vec![self.comparison()];
        let mut findings = self.findings();
        if !self.novel {
            let (section, finding) = self.cutoffs()?;
            sections.insert(usize::from(!self.protocol.is_paper()), section);
            findings.push(finding);
        }
        let distributions = distributions::section(self.view, &self.protocol)?;
        sections.extend([distributions, self.account.section(), self.pairs()]);
        let title = if self.novel {
            "Known pairs that had not yet shared a document"
        } else {
            "Recapitulation of known pairs"
        };
        let flags = [("novel", self.novel), ("shuffled", self.shuffled)];
        Ok(Report {
            name: self.protocol.name(self.view, "recapitulation", &flags),
            title: format!(
                "{title}{}",
                self.protocol.as_of.map_or(String::new(), |year| format!(", as of {year}"))
            ),
            findings,
            sections,
        })
    }

    fn findings(&self) -> Vec<String> {
        let diseases = self.positives.chunk_by(|a, b| a.0 == b.0).count();
        let shuffled = if self.shuffled { ", with their genes shuffled" } else { "" };
        let mut findings =
            vec![format!("{} known pairs of {diseases} diseases{shuffled}.", self.positives.len())];
        if let Some((combined, popularity)) =
            self.outcome(Method::Combined).zip(self.outcome(Method::Popularity))
        {
            findings.push(format!(
                "The combined score has an AUC of {} against random genes, and {} against genes that \
                 are mentioned as often. Popularity alone has {:.3} and {:.3}.",
                combined.random,
                combined.matched,
                popularity.random.value(),
                popularity.matched.value()
            ));
            let rivals = self.outcomes.iter().filter(|it| it.method != Method::Combined);
            let best = rivals
                .max_by(|a, b| a.matched.value().total_cmp(&b.matched.value()))
                .unwrap_or(popularity);
            let gain = combined.matched.grouped.auc_gain(
                &best.matched.grouped,
                RESAMPLES,
                self.protocol.seed,
            );
            findings.extend(gain.map(|gain| {
                let name = best.method.name();
                format!("On the latter it differs from the best other score, {name}, by {:+.3} to {:+.3}.", gain.low, gain.high)
            }));
        }
        findings
    }

    fn comparison(&self) -> Section {
        let mut table = Table::new([
            "score",
            "auc",
            "auc_low",
            "auc_high",
            "matched_auc",
            "matched_low",
            "matched_high",
            "average_precision",
            "precision_at_1",
            "precision_at_10",
            "recall_at_100",
            "first_hit_mrr",
        ]);
        for Outcome { method, random, matched, ranking } in &self.outcomes {
            let mut row = vec![Cell::from(method.name())];
            row.extend(random.cells().into_iter().chain(matched.cells()));
            row.extend(
                [random.curve.average_precision()].iter().chain(ranking).map(|&it| Cell::from(it)),
            );
            table.push(row);
        }
        let (diseases, genes) = self.ranked;
        let text = format!(
            "Each known pair stands against {SETS} random genes, and against {SETS} matched for mentions. \
             Intervals are 95%, from resampling diseases. The combined score is refitted in up to {FOLDS} \
             folds, each without the diseases that it scores. Such balanced sets flatter any score, so the \
             last four columns rank all {genes} genes for each of {diseases} diseases."
        );
        let charts = [
            self.roc("Figure 1b. ROC against random genes", |it| &it.random),
            self.roc("ROC against frequency-matched genes", |it| &it.matched),
        ];
        Section::new("Every score beside its baselines", text).charts(charts).table("scores", table)
    }

    fn roc(&self, caption: &str, pick: impl Fn(&Outcome) -> &Auc) -> Chart {
        let chart = Chart::new(
            caption,
            Axis::linear("False positive rate"),
            Axis::linear("True positive rate"),
        );
        let outcomes = DRAWN.into_iter().filter_map(|method| self.outcome(method));
        let chart = outcomes.fold(chart, |chart, outcome| {
            let label = format!(
                "{} ({:.3})",
                outcome.method.name().replace('_', " "),
                pick(outcome).value()
            );
            chart.series(label, Mark::Line, pick(outcome).curve.roc())
        });
        chart.series("chance", Mark::Guide, [(0.0, 0.0), (1.0, 1.0)])
    }

    fn cutoffs(&self) -> Result<(Section, String)> {
        let mut table = Table::new(["percentile"].into_iter().chain(RATE_COLUMNS));
        let mut points = Vec::new();
        for percentile in PERCENTILES {
            // The margin lets a score that is exactly at a cutoff pass, whatever its rounding.
            let cutoff = Some(f64::from(percentile) - 1e-5);
            let hits = |pairs: &Vec<(u32, u32)>| -> Hits {
                pairs
                    .iter()
                    .map(|pair| self.scores[pair][Method::PaperRule as usize] >= cutoff)
                    .collect()
            };
            let positive = hits(&self.positives);
            let rates = Rates::new(positive, &Vec::from_iter(self.random.iter().map(hits)))?;
            table.push([&[percentile.into()], &rate_cells(positive.hits, &rates)[..]].concat());
            points.push((rates.fpr, rates.tpr));
        }
        let text = "A hit has LS at or above the percentile's cutoff, or GS at or above it and an LS \
                    that is not zero. The negatives are the random sets.";
        let finding = format!(
            "The paper's rule has a trapezoid AUC of {:.3} over its eight cutoffs.",
            trapezoid_auc(points)
        );
        Ok((Section::new("Table 1. The paper's rule", text).table("cutoffs", table), finding))
    }

    fn pairs(&self) -> Section {
        let shown = || self.outcomes.iter().map(|outcome| outcome.method);
        let mut table = Table::new(
            ["gene", "disease", "disease_id"].into_iter().chain(shown().map(Method::name)),
        );
        let mut pairs: Vec<_> =
            self.positives.iter().map(|pair| (pair, &self.scores[pair])).collect();
        let combined = |scores: &[Option<f64>]| scores[Method::Combined as usize].unwrap_or(0.0);
        pairs.sort_by(|a, b| combined(b.1).total_cmp(&combined(a.1)));
        for (&(disease, gene), scores) in pairs {
            let [gene, disease] = [gene, disease].map(|it| self.view.library().concept(it));
            let names = [gene.name(), disease.name(), disease.id()].map(Cell::from);
            let cell = |method: Method| match scores[method as usize] {
                Some(count) if method.is_a_count() => Cell::from(count as u64),
                score => score.into(),
            };
            table.push(Vec::from_iter(names.into_iter().chain(shown().map(cell))));
        }
        Section::new("The known pairs", "By falling combined score.").table("pairs", table)
    }
}
