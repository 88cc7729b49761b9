//! The tables and figures of literature plus genetics.

use super::{Genetics, Judged, MEASURES, Year};
use crate::output::{Cell, Table};
use crate::report::{Axis, Chart, Mark, Report, Section};

impl Year {
    fn cell(&self) -> Cell {
        self.year.map_or("today".into(), Cell::from)
    }
}

impl Genetics<'_> {
    /// Its tables and figures.
    pub fn report(&self) -> Report {
        let disease = self.name(self.disease);
        let last = &self.years[self.years.len() - 1];
        let mut findings = vec![format!(
            "{}: phenotypes related to {disease}, {}; genes linked to it, {} of {}.",
            last.year.map_or("Today".to_owned(), |year| format!("In {year}")),
            last.related.len(),
            last.linked.len(),
            last.genes
        )];
        if last.related.is_empty() && self.evidence.iter().any(|row| row.phenotype.is_some()) {
            findings.push(
                "A small corpus seldom reaches the paper's cutoffs: see --min-ls and --min-gs."
                    .to_owned(),
            );
        }
        for (index, &target) in self.targets.iter().enumerate() {
            let when = |measure, judged| {
                self.first_year(index, measure, judged)
                    .map_or("in no year".to_owned(), |year| format!("in {year}"))
            };
            findings.push(format!(
                "{} is significant by LS alone {}, and by GS with genetics {}. Judged against the linked \
                 genes only, GS is significant {}.",
                self.name(target),
                when(0, Judged::Alone),
                when(1, Judged::FilteredAmongAll),
                when(1, Judged::FilteredAmongLinked),
            ));
        }
        let mut sections =
            if self.targets.is_empty() { vec![] } else { vec![self.ranks(), self.significance()] };
        sections.extend([self.linked(), self.phenotypes(), self.account.section()]);
        let experiment = format!("genetics-{}", self.view.library().concept(self.disease).id());
        Report {
            name: self.protocol.name(self.view, &experiment, &[]),
            title: format!("Literature plus genetics: {disease}"),
            findings,
            sections,
        }
    }

    fn name(&self, concept: u32) -> &str {
        self.view.library().concept(concept).name()
    }

    /// The paper gives the last rank to a gene that is outside a list; by default it has none.
    fn shown(&self, year: &Year, rank: Option<u32>) -> Option<u32> {
        rank.or(self.protocol.is_paper().then_some(year.genes))
    }

    fn ranks(&self) -> Section {
        let measures = MEASURES
            .iter()
            .flat_map(|(name, _)| [format!("{name}_only"), format!("{name}_and_genetics")]);
        let columns = ["gene", "year", "genes", "phenotypes", "linked_genes"].map(String::from);
        let (mut table, mut charts) = (Table::new(columns.into_iter().chain(measures)), Vec::new());
        for (index, &target) in self.targets.iter().enumerate() {
            for it in &self.years {
                let mut row = vec![
                    self.name(target).into(),
                    it.cell(),
                    it.genes.into(),
                    it.related.len().into(),
                    it.linked.len().into(),
                ];
                row.extend(
                    it.ranks[index]
                        .as_flattened()
                        .iter()
                        .map(|&rank| Cell::from(self.shown(it, rank))),
                );
                table.push(row);
            }
            charts.extend([0, 1].map(|measure| self.chart(index, measure)));
        }
        let text = "A gene's rank for the disease among all genes, and among those with evidence for a \
                    related phenotype by that year. Ties take the worst rank. Ranking by popularity shows \
                    what the shorter list does with no score at all.";
        Section::new("Tables 4 and 5. Ranks by year", text).charts(charts).table("ranks", table)
    }

    fn chart(&self, target: usize, measure: usize) -> Chart {
        let along = |value: &dyn Fn(&Year) -> Option<f64>| -> Vec<(f64, f64)> {
            self.years.iter().filter_map(|it| Some((it.year?.into(), value(it)?))).collect()
        };
        let ranks = |list: usize| {
            along(&|it| self.shown(it, it.ranks[target][measure][list]).map(f64::from))
        };
        let share = f64::from(100 - self.options.percentile) / 100.0;
        let (gene, score) = (self.name(self.targets[target]), MEASURES[measure].0.to_uppercase());
        Chart::new(format!("Figure 4. {gene} by {score}"), Axis::years(), Axis::rank("Rank"))
            .series("literature only", Mark::Line, ranks(0))
            .series("literature plus genetics", Mark::Line, ranks(1))
            .series(
                format!("top {}% of all genes", 100 - self.options.percentile),
                Mark::Guide,
                along(&|it| Some((share * f64::from(it.genes)).max(1.0))),
            )
    }

    fn significance(&self) -> Section {
        let mut table = Table::new([
            "gene",
            "score",
            "alone",
            "with_genetics",
            "within_linked_genes",
            "years_before_ls_alone",
        ]);
        for (index, &target) in self.targets.iter().enumerate() {
            for (measure, (name, _)) in MEASURES.iter().enumerate() {
                let years = [Judged::Alone, Judged::FilteredAmongAll, Judged::FilteredAmongLinked]
                    .map(|judged| self.first_year(index, measure, judged));
                let gain = temporal_slices::genetics::time_of_significance(
                    self.first_year(index, 0, Judged::Alone),
                    years[1],
                );
                table.push(
                    [
                        &[self.name(target).into(), (*name).into()],
                        &years.map(Cell::from)[..],
                        &[gain.into()],
                    ]
                    .concat(),
                );
            }
        }
        let text = format!(
            "The first year at percentile {}. The paper judges the filtered rank against all genes, so a \
             short list alone can make a gene significant; the next column judges it against the list \
             itself. The last column, for GS, is the paper's time of significance.",
            self.options.percentile
        );
        Section::new("Time of significance", text).table("significance", table)
    }

    fn linked(&self) -> Section {
        let mut table = Table::new(["year", "gene", "gene_id", "gs", "ls", "documents"]);
        for year in self.years.iter().rev() {
            let mut genes: Vec<_> = year.linked.iter().collect();
            genes.sort_by(|a, b| b.gs.unwrap_or(-1.0).total_cmp(&a.gs.unwrap_or(-1.0)));
            for it in genes {
                let gene = self.view.library().concept(it.gene);
                table.push([
                    year.cell(),
                    gene.name().into(),
                    gene.id().into(),
                    it.gs.into(),
                    it.ls.into(),
                    it.together.documents.into(),
                ]);
            }
        }
        Section::new("The linked genes", "The newest year first, and by falling GS.")
            .table("genes", table)
    }

    fn phenotypes(&self) -> Section {
        let mut table = Table::new(["year", "phenotype", "phenotype_id", "ls", "gs"]);
        for year in self.years.iter().rev() {
            for it in &year.related {
                let phenotype = self.view.library().concept(it.phenotype);
                table.push([
                    year.cell(),
                    phenotype.name().into(),
                    phenotype.id().into(),
                    it.ls.into(),
                    it.gs.into(),
                ]);
            }
        }
        let text = format!(
            "Those in the evidence with an LS of {} or more and a GS of {} or more to the disease.",
            self.options.min_ls, self.options.min_gs
        );
        Section::new("The related phenotypes", text).table("phenotypes", table)
    }
}
