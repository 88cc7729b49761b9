//! The solver.
//!
//! When papers that cite nothing pass their rank on as the teleport vector `T` does, PageRank is
//! a multiple of the solution of `x = d A x + (1 - d) T`, in which they pass on nothing. Each paper
//! starts with `(1 - d) T` pending. Visiting it settles what is pending and adds `d` times as much
//! to the papers that it cites. Visits go from new to old, so only what crosses a citation that
//! points forward is left for another sweep.

use std::ops::ControlFlow;

use crate::graph::{Graph, UNDATED};
use crate::{CheckedParams, Error, Params, Scale, teleport};

/// How far the solver has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The sweeps over the graph so far.
    pub sweeps: u32,
    /// A bound on the summed error of all ranks, as a share of their sum.
    pub error: f64,
}

/// The PageRank of each paper of a [`Graph`].
#[derive(Clone, Debug)]
pub struct Ranks<'a> {
    ids: &'a [u64],
    /// Negative for a paper that is not known as of the year.
    values: Vec<f64>,
    progress: Progress,
}

impl Ranks<'_> {
    /// A paper's rank, unless it is not in the graph or not yet known as of the year.
    pub fn get(&self, paper: u64) -> Option<f64> {
        self.at(self.ids.binary_search(&paper).ok()?)
    }

    /// The same for the paper at `index` in [`Graph::papers`], without a search.
    pub fn at(&self, index: usize) -> Option<f64> {
        self.values.get(index).copied().filter(|&value| value >= 0.0)
    }

    /// The papers known as of the year, with their ranks, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (u64, f64)> {
        self.ids.iter().enumerate().filter_map(|(index, &id)| Some((id, self.at(index)?)))
    }

    /// The sweeps taken and the bound reached.
    pub fn convergence(&self) -> Progress {
        self.progress
    }
}

impl Graph {
    /// PageRank, on the calling thread. An empty graph gives empty ranks.
    pub fn pagerank(&self, params: &CheckedParams) -> Result<Ranks<'_>, Error> {
        self.pagerank_with(params, |_| ControlFlow::Continue(()))
    }

    /// [`pagerank`](Self::pagerank), calling `progress` after each sweep.
    pub fn pagerank_with(
        &self,
        CheckedParams(params): &CheckedParams,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Ranks<'_>, Error> {
        self.solve(params, teleport::by_age(self, limit(params), params.time_constant), progress)
    }

    /// PageRank with each paper's teleport weight multiplied by `weight(id)`.
    /// [`Scale::Paper`] takes the weights as they come, whatever their mean.
    pub fn personalized(
        &self,
        CheckedParams(params): &CheckedParams,
        weight: impl FnMut(u64) -> f64,
    ) -> Result<Ranks<'_>, Error> {
        let mut weights = teleport::by_age(self, limit(params), params.time_constant);
        teleport::personalize(self, limit(params), &mut weights, weight)?;
        self.solve(params, weights, |_| ControlFlow::Continue(()))
    }

    fn solve(
        &self,
        params: &Params,
        mut pending: Vec<f64>,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Ranks<'_>, Error> {
        let (limit, damping) = (limit(params), params.damping);
        pending.iter_mut().for_each(|weight| *weight *= 1.0 - damping);
        // Only citing papers are visited, and sums run over them or in order of id, so that the
        // arithmetic as of a year is the same whatever later papers the graph holds.
        let citing: Vec<u32> = (0..self.dates.len() as u32)
            .rev()
            .filter(|&node| self.dates[node as usize].cites_by(limit))
            .filter(|&node| self.references.out_degree(node) > 0)
            .collect();
        let least_total: f64 = self.nodes.iter().map(|&node| pending[node as usize]).sum();
        // What is pending adds at most this many times itself to other papers; rescaling to a
        // sum of 1 can double an error.
        let spread = 2.0 * damping / (1.0 - damping);
        // Amounts so small that all of them together stay within half the tolerance can wait.
        let negligible = 0.5 * params.tolerance * least_total / (spread * citing.len() as f64);

        let mut settled = vec![0.0; pending.len()];
        let mut progress = Progress::default();
        while !citing.is_empty() {
            // The first sweep passes everything on, which makes it exact on an acyclic graph.
            let least = if progress.sweeps == 0 { 0.0 } else { negligible };
            for &node in &citing {
                let amount = pending[node as usize];
                if amount > least {
                    pending[node as usize] = 0.0;
                    settled[node as usize] += amount;
                    let cited = self.references.neighbors_slice(node);
                    let share = damping * amount / cited.len() as f64;
                    cited.iter().for_each(|&cited| pending[cited as usize] += share);
                }
            }
            let left: f64 = citing.iter().map(|&node| pending[node as usize]).sum();
            progress = Progress { sweeps: progress.sweeps + 1, error: spread * left / least_total };
            if report(progress).is_break() {
                return Err(Error::Cancelled);
            } else if progress.error <= params.tolerance {
                break;
            } else if progress.sweeps == params.max_sweeps {
                return Err(Error::NotConverged { sweeps: progress.sweeps, error: progress.error });
            }
        }
        drop(citing);

        let rank = |&node: &u32| match self.dates[node as usize].year_at(limit) {
            Some(_) => settled[node as usize] + pending[node as usize],
            None => -1.0,
        };
        let mut values: Vec<f64> = self.nodes.iter().map(rank).collect();
        if params.scale == Scale::Probability {
            let total: f64 = values.iter().filter(|&&value| value > 0.0).sum();
            values.iter_mut().filter(|value| **value > 0.0).for_each(|value| *value /= total);
        }
        Ok(Ranks { ids: &self.ids, values, progress })
    }
}

/// The last year that counts; [`UNDATED`] admits every paper.
fn limit(params: &Params) -> u16 {
    params.as_of.map_or(UNDATED, |year| year.min(UNDATED - 1))
}
