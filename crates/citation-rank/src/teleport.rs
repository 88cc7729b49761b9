//! Teleport vectors, by node. A paper that is not known as of the year has weight 0.

use crate::Error;
use crate::graph::{Graph, UNDATED};

/// Weights with mean 1: equal, or falling with age.
pub(crate) fn by_age(graph: &Graph, limit: u16, time_constant: Option<f64>) -> Vec<f64> {
    let years = graph.dates.iter().map(|dates| dates.year_at(limit));
    let dated = years.clone().flatten().filter(|&year| year != UNDATED);
    let mut weights = Vec::new();
    if let (Some(time_constant), Some(latest)) = (time_constant, dated.clone().max()) {
        let mut counts = vec![0u32; usize::from(latest) + 1];
        dated.for_each(|year| counts[usize::from(year)] += 1);
        // Ages count from the newest paper, so that at least one weight cannot underflow.
        weights.extend((0..=latest).map(|year| (-f64::from(latest - year) / time_constant).exp()));
        let total: f64 = counts.iter().zip(&weights).map(|(&n, w)| f64::from(n) * w).sum();
        let mean = total / f64::from(counts.iter().sum::<u32>());
        weights.iter_mut().for_each(|weight| *weight /= mean);
    }
    let weight = |year: u16| weights.get(usize::from(year)).copied().unwrap_or(1.0);
    years.map(|year| year.map_or(0.0, weight)).collect()
}

/// Multiplies `weights` by the caller's.
pub(crate) fn personalize(
    graph: &Graph,
    limit: u16,
    weights: &mut [f64],
    mut weight_of: impl FnMut(u64) -> f64,
) -> Result<(), Error> {
    let mut total = None;
    for (&paper, &node) in graph.ids.iter().zip(&graph.nodes) {
        if graph.dates[node as usize].year_at(limit).is_some() {
            let weight = weight_of(paper);
            if !(weight.is_finite() && weight >= 0.0) {
                return Err(Error::Teleport { paper, weight });
            }
            weights[node as usize] *= weight;
            *total.get_or_insert(0.0) += weights[node as usize];
        }
    }
    match total {
        Some(total) if !(1e-100..1e100).contains(&total) => Err(Error::TeleportSum(total)),
        _ => Ok(()),
    }
}
