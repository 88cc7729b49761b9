//! The stages that count each year, and join the years into one graph.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cooccur_metrics::{Counter, Counts};
use rayon::prelude::*;

use super::merge::{Cohort, Merged};
use crate::project::graph::{Edge, Occurrence, Totals};
use crate::store::container::{Array, Reader, Writer};
use crate::store::{Name, Store};

/// The most text that one thread counts at once, which bounds its memory.
const RUN_TOKENS: u64 = 2_000_000;

/// A year's [`Edge`] and the concept that it belongs to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct EdgeRow(u32, Edge);

/// A year's [`Occurrence`] and the concept that it belongs to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OccurrenceRow(u64, Occurrence);

/// Makes the graph of a library of `concepts` concepts.
pub(super) fn graph(store: &Store, merged: &Merged, concepts: usize, paper: bool) -> Result<Name> {
    let count = |cohort: &Cohort| {
        let name = Name::new("counts", &(cohort.key()?, paper))?;
        store.stage(name, |out| write_year(&count_year(merged, cohort, paper)?, cohort.year, out))
    };
    let runs: Vec<Cohort> = merged.cohorts.iter().flat_map(|it| it.split(RUN_TOKENS)).collect();
    let years: Vec<Name> = runs.par_iter().map(count).collect::<Result<_>>()?;
    store.stage(Name::new("graph", &(&years, concepts))?, |out| {
        let files: Vec<_> = years.iter().map(|name| store.open(name)).collect::<Result<_>>()?;
        let mut totals = Totals::default();
        for (cohort, file) in runs.iter().zip(&files) {
            let (documents, crowded): (u64, u64) = file.value("documents")?;
            totals.tokens.add(cohort.year, cohort.tokens);
            totals.documents.add(cohort.year, documents);
            totals.crowded += crowded;
        }
        out.value("totals", &totals)?;
        let split = |row: &OccurrenceRow| (row.0 as usize, row.1);
        join(
            out,
            "occurrences",
            &files,
            concepts,
            split,
            |it| it.year,
            |sum, it| {
                sum.documents += it.documents;
                sum.mentions += it.mentions;
            },
        )?;
        let split = |row: &EdgeRow| (row.0 as usize, row.1);
        join(
            out,
            "edges",
            &files,
            concepts,
            split,
            |it| (it.other, it.year),
            |sum, it| {
                sum.window = sum.window.saturating_add(it.window);
                sum.sentences = sum.sentences.saturating_add(it.sentences);
                sum.documents += it.documents;
            },
        )
    })
}

fn count_year(merged: &Merged, cohort: &Cohort, paper: bool) -> Result<Counts> {
    let (mut all, mut scored) = (Counter::default(), Counter::default());
    merged.entries(cohort, |entry, counted| {
        let add = |counter: &mut Counter, every: bool| {
            let mentions = entry.mentions.iter().filter(|mention| every || mention.scored);
            let mentions: Vec<_> = mentions.map(|mention| mention.at).collect();
            counter.add(&mentions, entry.sizes.tokens.into());
        };
        if counted {
            add(&mut all, true);
            if paper {
                add(&mut scored, false);
            }
        }
        Ok(())
    })?;
    let mut counts = all.finish();
    if paper {
        // Park et al. date a first co-occurrence by any synonym, but take LS from fewer mentions.
        let scored = scored.finish();
        for row in &mut counts.concepts {
            row.mentions = scored.concept(row.concept).mentions;
        }
        for row in &mut counts.pairs {
            row.window = scored.pair(row.a, row.b).window;
        }
    }
    Ok(counts)
}

fn write_year(counts: &Counts, year: Option<u16>, out: &mut Writer) -> Result<()> {
    let year = year.into();
    out.value("documents", &(counts.documents, counts.crowded))?;
    out.begin("occurrences")?;
    for row in &counts.concepts {
        let occurrence =
            Occurrence { year, documents: row.documents as u32, mentions: row.mentions };
        out.extend(&[OccurrenceRow(row.concept.into(), occurrence)])?;
    }
    let mut edges = Vec::with_capacity(2 * counts.pairs.len());
    for pair in &counts.pairs {
        let (window, sentences, documents) = (pair.window, pair.sentences, pair.documents);
        let edge = |other| Edge { other, year, window, sentences, documents };
        edges.extend([EdgeRow(pair.a, edge(pair.b)), EdgeRow(pair.b, edge(pair.a))]);
    }
    edges.sort_unstable_by_key(|row| (row.0, row.1.other));
    out.array("edges", &edges)
}

/// Gathers each concept's values from the years' sections, which are sorted by concept, and adds
/// up those of equal `order`.
fn join<R: Pod, T: Pod, K: Ord>(
    out: &mut Writer,
    section: &str,
    years: &[Reader],
    concepts: usize,
    split: impl Fn(&R) -> (usize, T),
    order: impl Fn(&T) -> K,
    add: impl Fn(&mut T, &T),
) -> Result<()> {
    let arrays: Vec<Array<R>> = years.iter().map(|it| it.array(section)).collect::<Result<_>>()?;
    let mut years: Vec<_> = arrays
        .iter()
        .map(|array| Ok(array.all()?.iter().map(&split).peekable()))
        .collect::<Result<_>>()?;
    let rows = (0..concepts).map(|concept| {
        let mut row = Vec::new();
        for year in &mut years {
            while let Some((_, value)) = year.next_if(|(owner, _)| *owner == concept) {
                row.push(value);
            }
        }
        row.sort_by_key(&order);
        row.dedup_by(|value, sum| {
            let same = order(value) == order(sum);
            if same {
                add(sum, value);
            }
            same
        });
        Ok(row)
    });
    out.rows(section, rows)
}
