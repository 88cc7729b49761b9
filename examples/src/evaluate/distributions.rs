//! How LS and cosines are spread in this corpus: the paper's two supplementary figures.

use anyhow::Result;
use assoc_eval::Summary;
use cooccur_metrics::{GlobalScore, LocalScore, Percentiles};
use rand::rngs::SmallRng;
use rand::{SeedableRng, seq::IndexedRandom};

use super::Protocol;
use crate::output::Table;
use crate::project::{View, widen};
use crate::report::{Axis, Chart, Mark, Section};

/// The pairs drawn, as in the paper.
const PAIRS: usize = 50_000;
/// The rows of the paper's Table 1.
pub(super) const PERCENTILES: [u32; 8] = [99, 95, 90, 85, 80, 75, 50, 25];

pub(super) fn section(view: &View, protocol: &Protocol) -> Result<Section> {
    let ls = view.ls_percentiles(protocol.as_of)?;
    let (cosines, gs) = sample(view, protocol)?;
    let gs = Percentiles::new(gs).ok();
    let mut table =
        Table::new(["percentile", "ls_assumed", "ls_measured", "gs_assumed", "gs_measured"]);
    for row in PERCENTILES {
        let at = f64::from(row);
        let [ls, gs] = [&ls, &gs].map(|measured| measured.as_ref().map(|it| it.at(at)));
        let assumed = (LocalScore::at_percentile(at).0, GlobalScore::at_percentile(at).0);
        table.push([row.into(), assumed.0.into(), ls.into(), assumed.1.into(), gs.into()]);
    }
    let scores = ls.as_ref().map_or(&[][..], Percentiles::sorted);
    let adjacent = &scores[scores.partition_point(|&score| score <= 0.0)..];
    let exponential = |x: f64| (-x).exp();
    let local = histogram(
        "Supplementary Figure 1. LS of pairs that share a window",
        "LS",
        adjacent,
        0.2,
        "Exponential, rate 1",
        exponential,
    );
    let (mean, sd) = Summary::new(cosines.iter().copied())
        .map_or((0.0, 1.0), |it| (it.mean, it.deviation.unwrap_or(1.0)));
    let normal =
        |x: f64| (-((x - mean) / sd).powi(2) / 2.0).exp() / (sd * std::f64::consts::TAU.sqrt());
    let global = histogram(
        "Supplementary Figure 2. Cosines of random pairs",
        "Cosine",
        &cosines,
        0.025,
        "Normal",
        normal,
    );
    let text = "The paper turns percentiles into cutoffs by assuming that LS is exponential and GS \
                follows its rank. Beside them are the values measured here: LS over pairs that share \
                a document, GS over random pairs. GS runs high because it is the better of two ranks.";
    Ok(Section::new("The scores in this corpus", text)
        .charts([local, global])
        .table("percentiles", table))
}

/// The cosines and Global Scores of random pairs in the newest embedding.
fn sample(view: &View, protocol: &Protocol) -> Result<(Vec<f64>, Vec<f64>)> {
    let (mut cosines, mut scores) = (Vec::new(), Vec::new());
    if let Some((_, embedding)) = view.embeddings(protocol.as_of).first() {
        let (mut random, vectors) = (SmallRng::seed_from_u64(protocol.seed), embedding.vectors()?);
        let (genes, diseases) = (embedding.genes()?, embedding.diseases()?);
        let mut draw = || genes.choose(&mut random).zip(diseases.choose(&mut random));
        for (&gene, &disease) in std::iter::from_fn(&mut draw).take(PAIRS) {
            let vector =
                |concept| embedding.rows_of(concept).map(|rows| vectors.row(rows[0].row as usize));
            let (a, b) = (vector(gene)?, vector(disease)?);
            cosines.push(f64::from(a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()));
            scores.extend(embedding.global_score(gene, disease)?.map(widen));
        }
    }
    Ok((cosines, scores))
}

fn histogram(
    caption: &str,
    axis: &str,
    values: &[f64],
    width: f64,
    law: &str,
    density: impl Fn(f64) -> f64,
) -> Chart {
    let mut bins = std::collections::BTreeMap::<i64, f64>::new();
    for value in values {
        *bins.entry((value / width).floor() as i64).or_default() +=
            1.0 / (width * values.len() as f64);
    }
    let middle = |bin: &i64| (*bin as f64 + 0.5) * width;
    Chart::new(caption, Axis::linear(axis), Axis::linear("Density"))
        .series(
            format!("{} pairs", values.len()),
            Mark::Bars(width),
            bins.iter().map(|(bin, &y)| (middle(bin), y)),
        )
        .series(law, Mark::Guide, bins.keys().map(|bin| (middle(bin), density(middle(bin)))))
}
