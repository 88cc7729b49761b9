//! Keeping only the pairs of a ranking that genetic evidence supports.

use std::collections::BTreeSet;

use anyhow::Result;
use ner_dict::Kind;
use temporal_slices::genetics::{Evidence, linked_genes};

use super::Ranked;
use crate::evaluate::GeneticsOptions;
use crate::project::View;
use crate::truth::Mapped;

/// The distinct findings of a table of genetic evidence.
pub struct Findings {
    rows: BTreeSet<Evidence>,
    has_years: bool,
}

impl Findings {
    /// The findings of a table that is mapped to the project's vocabularies.
    pub fn new(table: &Mapped) -> Self {
        let rows = table.links.iter();
        let rows = rows.map(|it| Evidence { gene: it.gene, phenotype: it.disease, year: it.year });
        Self { rows: rows.collect(), has_years: table.links.iter().any(|it| it.year.is_some()) }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// An undated row of a table that dates the others may be from any time, so no year has it.
    fn known(&self, as_of: Option<u16>) -> impl Iterator<Item = Evidence> {
        let rows = self.rows.iter().copied();
        rows.filter(move |row| as_of.is_none() || row.year.is_some() || !self.has_years)
    }
}

impl View {
    /// Keeps the rows whose gene has a finding for the disease, or for a phenotype whose Local and
    /// Global Scores with the disease are both significant.
    pub fn keep_supported(
        &self,
        findings: &Findings,
        anchor: u32,
        rows: &mut Vec<Ranked>,
        as_of: Option<u16>,
    ) -> Result<()> {
        let is = |concept, kind| self.library().concept(concept).kind() == kind;
        let related = |concept, wanted: &dyn Fn(u32) -> bool| {
            let found =
                self.related_phenotypes(concept, wanted, as_of, &GeneticsOptions::default())?;
            anyhow::Ok(
                found.into_iter().map(|it| it.phenotype).chain([concept]).collect::<Vec<_>>(),
            )
        };
        if is(anchor, Kind::Disease) {
            let known: Vec<_> = findings.known(as_of).collect();
            let studied: BTreeSet<_> = known.iter().filter_map(|it| it.phenotype).collect();
            let phenotypes = related(anchor, &|it| studied.contains(&it))?;
            let genes = linked_genes(&known, as_of, |it| phenotypes.contains(&it));
            rows.retain(|row| genes.binary_search(&row.signals.gene).is_ok());
            return Ok(());
        }
        // Being related is mutual, so a gene's few phenotypes are asked and not every disease.
        let own: Vec<_> = findings.known(as_of).filter(|it| it.gene == anchor).collect();
        let mut phenotypes = BTreeSet::new();
        let for_any_disease = linked_genes(&own, as_of, |it| {
            phenotypes.insert(it);
            false
        });
        let mut diseases = BTreeSet::new();
        for phenotype in phenotypes {
            diseases.extend(related(phenotype, &|it| is(it, Kind::Disease))?);
        }
        rows.retain(|row| !for_any_disease.is_empty() || diseases.contains(&row.signals.disease));
        Ok(())
    }
}
