//! The retrospective prediction's tables and figures.

use std::cmp::Reverse;

use anyhow::Result;
use assoc_eval::{Hits, Rates, Summary};

use super::{CUTOFF, Forecast, Retrospective};
use crate::evaluate::{Auc, RATE_COLUMNS, rate_cells};
use crate::output::{Cell, Table};
use crate::report::{Axis, Chart, Mark, Report, Section};

/// The rows of the paper's Tables 2 and 3.
const CUTOFFS: [u32; 11] = [1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 99];

/// What passes one cutoff of consistency.
struct Row {
    cutoff: u32,
    hits: u64,
    rates: Rates,
    lead: Option<Summary>,
}

impl Retrospective<'_> {
    /// How well consistency tells positives from negatives.
    pub fn consistency_auc(&self) -> Result<Auc> {
        self.auc(|it| Some(it.consistency.percent()))
    }

    /// Its tables and figures.
    pub fn report(&self) -> Result<Report> {
        let rows: Vec<Row> =
            CUTOFFS.into_iter().map(|cutoff| self.row(cutoff)).collect::<Result<_>>()?;
        let aucs = [
            ("consistency", self.consistency_auc()?),
            ("latest_gs", self.auc(|it| it.last_gs)?),
            ("popularity", self.auc(|it| Some(it.popularity as f64))?),
        ];
        let mut baselines = Table::new(["score", "auc", "auc_low", "auc_high"]);
        for (name, auc) in &aucs {
            baselines.push([&[Cell::from(*name)], &auc.cells()[..]].concat());
        }
        let strictest = rows.iter().rfind(|row| row.hits > 0).unwrap_or(&rows[0]);
        let lead = strictest
            .lead
            .map_or(String::new(), |it| format!(", a median of {} years ahead", it.median));
        let findings = vec![
            format!(
                "{} known pairs had a yearly GS before their first shared document, in the years {} to {}.",
                self.positives.len(),
                self.years.start(),
                self.years.end()
            ),
            format!(
                "{:.1}% of them were significant in at least {}% of those years{lead}; so were \
                 {:.1}% of the negatives.",
                100.0 * strictest.rates.tpr,
                strictest.cutoff,
                100.0 * strictest.rates.fpr
            ),
            format!(
                "Consistency has an AUC of {}; popularity alone has {:.3}.",
                aucs[0].1,
                aucs[2].1.value()
            ),
        ];
        let text = "Each score is taken in the last year before the pair's window ends. Intervals are 95%, from resampling diseases.";
        let flags = [("uncarried", !self.carry), ("shuffled", self.shuffled)];
        Ok(Report {
            name: self.protocol.name(self.view, "retrospective", &flags),
            title: "Retrospective prediction of known pairs".to_owned(),
            findings,
            sections: vec![
                self.rates(&rows),
                lead_times(&rows),
                Section::new("Beside the baselines", text).table("scores", baselines),
                self.account.section(),
                self.pairs()?,
            ],
        })
    }

    fn auc(&self, score: impl Fn(&Forecast) -> Option<f64>) -> Result<Auc> {
        let negatives = self.negatives.iter().flatten().map(|it| (it, false));
        let all = self.positives.iter().map(|it| (it, true)).chain(negatives);
        Auc::new(all.map(|(it, label)| (score(it), label, it.disease)), self.protocol.seed)
    }

    fn row(&self, cutoff: u32) -> Result<Row> {
        let hits = |set: &Vec<Forecast>| {
            Hits::from_iter(set.iter().map(|it| it.consistency.reaches(cutoff)))
        };
        let positive = hits(&self.positives);
        let passed = self.positives.iter().filter(|it| it.consistency.reaches(cutoff));
        Ok(Row {
            cutoff,
            hits: positive.hits,
            rates: Rates::new(positive, &Vec::from_iter(self.negatives.iter().map(hits)))?,
            lead: Summary::new(passed.filter_map(|it| it.lead_time.map(f64::from))),
        })
    }

    fn rates(&self, rows: &[Row]) -> Section {
        let mut table = Table::new(["consistency", "tpr_over_fpr"].into_iter().chain(RATE_COLUMNS));
        for Row { cutoff, hits, rates, .. } in rows {
            table.push(
                [&[(*cutoff).into(), rates.enrichment().into()], &rate_cells(*hits, rates)[..]]
                    .concat(),
            );
        }
        let spread = |row: &Row| Some((row.rates.fpr, row.rates.fpr_deviation?));
        let rates = chart("Figure 3a. True and false positive rates", "Rate")
            .series("TPR", Mark::Line, along(rows, |it| Some(it.rates.tpr)))
            .series("Mean FPR", Mark::Line, along(rows, |it| Some(it.rates.fpr)))
            .series("FPR, one SD", Mark::Band, band(rows, spread));
        let ratio = chart("Figure 3b. Their ratio", "TPR / FPR")
            .series("TPR / FPR", Mark::Line, along(rows, |it| it.rates.enrichment()))
            .series("chance", Mark::Guide, along(rows, |_| Some(1.0)));
        let negatives = if self.protocol.is_paper() {
            "As published, a negative is a random gene, judged until its own first shared document or the \
             last year. Its window is usually longer than a positive's, which inflates the ratio."
        } else {
            "A negative is a gene that was mentioned about as often at the time, judged over the same years as its positive."
        };
        let text = format!(
            "Consistency is the percentage of years with a GS of {CUTOFF} or more, from the first signal \
             until the first shared document. {negatives}"
        );
        Section::new("Table 2. Prediction by signal consistency", text)
            .charts([rates, ratio])
            .table("cutoffs", table)
    }

    fn pairs(&self) -> Result<Section> {
        let mut pairs: Vec<&Forecast> = self.positives.iter().collect();
        pairs.sort_by_key(|it| {
            Reverse((it.consistency.significant as usize * 2).saturating_sub(it.carried))
        });
        let mut table = Table::new([
            "gene",
            "disease",
            "disease_id",
            "first_signal",
            "first_significant",
            "first_document",
            "lead_time",
            "consistency",
            "years",
            "carried_years",
        ]);
        for it in &pairs {
            let [gene, disease] = [it.gene, it.disease].map(|it| self.view.library().concept(it));
            table.push([
                gene.name().into(),
                disease.name().into(),
                disease.id().into(),
                it.first_signal.into(),
                it.first_significant.into(),
                it.end.into(),
                it.lead_time.into(),
                it.consistency.percent().into(),
                it.consistency.years.into(),
                it.carried.into(),
            ]);
        }
        let text = "Those with the most significant years come first, so the pair that is drawn is a best case.";
        Ok(Section::new("The known pairs", text)
            .charts(self.timeline(pairs[0])?)
            .table("pairs", table))
    }

    fn timeline(&self, pair: &Forecast) -> Result<[Chart; 2]> {
        let [gene, disease] =
            [pair.gene, pair.disease].map(|it| self.view.library().concept(it).name());
        let series = self.series(pair.disease, pair.gene, *self.years.start())?;
        let points = |only_carried: bool| {
            let wanted = series.points().iter().filter(move |it| it.carried || !only_carried);
            wanted.filter_map(|it| Some((f64::from(it.year), it.score?)))
        };
        let ends = [self.years.start(), self.years.end()].map(|&year| f64::from(year));
        let mut scores = Chart::new(
            format!("Figure 2a. {gene} and {disease}"),
            Axis::years(),
            Axis::linear("GS"),
        )
        .series("GS", Mark::Line, points(false))
        .series("carried forward", Mark::Rings, points(true))
        .series("significant", Mark::Guide, ends.map(|year| (year, CUTOFF)))
        .event(pair.first_signal.into(), "first signal");
        if let Some(year) = pair.first_significant {
            scores = scores.event(year.into(), "first significant");
        }
        let years = self.view.series(pair.gene, pair.disease, self.protocol.as_of)?;
        let bars = years.iter().map(|it| (it.year.into(), it.documents.into()));
        let documents =
            Chart::new("Documents that name both", Axis::years(), Axis::linear("Documents"));
        Ok([
            scores.event(pair.end.into(), "first shared document"),
            documents.series("documents", Mark::Bars(1.0), bars),
        ])
    }
}

fn lead_times(rows: &[Row]) -> Section {
    let mut table =
        Table::new(["consistency", "median_lead", "mean_lead", "sd_lead", "tpr_over_fpr"]);
    for Row { cutoff, rates, lead, .. } in rows {
        let values = [
            lead.map(|it| it.median),
            lead.map(|it| it.mean),
            lead.and_then(|it| it.deviation),
            rates.enrichment(),
        ];
        table.push([&[Cell::from(*cutoff)], &values.map(Cell::from)[..]].concat());
    }
    let figure = chart("Figure 3c. Lead time", "Years")
        .series("Mean", Mark::Line, along(rows, |it| Some(it.lead?.mean)))
        .series("Median", Mark::Line, along(rows, |it| Some(it.lead?.median)))
        .series(
            "Mean, one SD",
            Mark::Band,
            band(rows, |it| Some((it.lead?.mean, it.lead?.deviation?))),
        );
    let text = "The years from the first significant GS to the first shared document, for the positives that pass each cutoff.";
    Section::new("Table 3. Lead time", text).charts([figure]).table("lead-times", table)
}

fn chart(caption: &str, label: &str) -> Chart {
    Chart::new(caption, Axis::linear("Consistency cutoff (%)"), Axis::linear(label))
}

fn along(rows: &[Row], value: impl Fn(&Row) -> Option<f64>) -> Vec<(f64, f64)> {
    rows.iter().filter_map(|row| Some((row.cutoff.into(), value(row)?))).collect()
}

/// The outline of a mean plus and minus a deviation.
fn band(rows: &[Row], spread: impl Fn(&Row) -> Option<(f64, f64)>) -> Vec<(f64, f64)> {
    let edge =
        |sign: f64| along(rows, |row| spread(row).map(|(mean, sd)| (mean + sign * sd).max(0.0)));
    edge(1.0).into_iter().chain(edge(-1.0).into_iter().rev()).collect()
}
