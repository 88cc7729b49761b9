use ndarray::{Array2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ranker::Ranker;
use super::{Collection, Rank};
use crate::Error;

/// What [`all_pairs`] writes where there is no score: for a row against itself, or an empty group.
/// Every score is zero or more.
pub const MISSING: f32 = -1.0;

/// Members ranked after each matrix product. A thread holds this many rows of cosines.
const BLOCK: usize = 48;

/// Which collection a pair is ranked in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Controls {
    /// Each `b` among the second collection, by cosine to `a`.
    Second,
    /// Each `a` among the first collection, by cosine to `b`.
    First,
    /// The greater of the two, as the paper scores a pair.
    #[default]
    Both,
}

/// Writes the Global Score of member `i` of `a` and member `j` of `b` to `out[i * b.len() + j]`.
///
/// Each direction costs one matrix product and linear time a row. Beyond `out`, a thread holds a
/// few dozen rows of cosines.
pub fn all_pairs(
    a: &Collection,
    b: &Collection,
    controls: Controls,
    out: &mut [f32],
) -> Result<(), Error> {
    a.check_width(b)?;
    let (expected, found) = (a.len() * b.len(), out.len());
    let mut out = (ArrayViewMut2::from_shape((a.len(), b.len()), out).ok())
        .filter(|_| expected == found)
        .ok_or(Error::Size { what: "length of the output", expected, found })?;
    match controls {
        Controls::Second => direction(a, b, out, |_, new| new),
        Controls::First => direction(b, a, out.reversed_axes(), |_, new| new),
        Controls::Both => {
            direction(a, b, out.view_mut(), |_, new| new);
            direction(b, a, out.reversed_axes(), higher);
        }
    }
    Ok(())
}

/// Scores a row of `out` for each member of `queries`, joining old and new values by `keep`.
fn direction(
    queries: &Collection,
    control: &Collection,
    mut out: ArrayViewMut2<f32>,
    keep: impl Fn(f32, f32) -> f32 + Sync,
) {
    // The score of each rank, in a control that does not hold the query and in one that does.
    let tables = [0, 1].map(|own| {
        let of = control.rows().len().saturating_sub(own) as u32;
        let scores = (1..=of).map(|rank| Rank { rank, of }.score().0 as f32);
        std::iter::once(MISSING).chain(scores).collect::<Vec<f32>>()
    });
    let plain = control.is_plain();
    // One task a thread, so that each allocates its buffers once.
    let share = queries.len().div_ceil(rayon::current_num_threads()).max(1);
    let shares: Vec<_> = out.axis_chunks_iter_mut(Axis(0), share).collect();
    shares.into_par_iter().enumerate().for_each(|(task, mut out)| {
        let mut ranker = Ranker::default();
        let mut cosines = Vec::new();
        let mut scores = Array2::zeros((STRIP, control.len()));
        for (block, mut out) in out.axis_chunks_iter_mut(Axis(0), BLOCK).enumerate() {
            let first = task * share + block * BLOCK;
            let members = || (first..).map(|member| queries.member(member));
            let rows: Vec<usize> = (first..first + out.nrows())
                .flat_map(|member| queries.member(member).iter().copied())
                .collect();
            let stride = control.units().cosines(queries.units(), &rows, &mut cosines);
            let (mut members, mut cosines) = (members(), cosines.chunks(stride.max(1)));
            for out in out.axis_chunks_iter_mut(Axis(0), STRIP) {
                let strip = scores.rows_mut().into_iter().take(out.nrows());
                for (mut scores, member) in strip.zip(&mut members) {
                    let scores = scores.as_slice_mut().expect("rows are contiguous");
                    scores.fill(MISSING);
                    for (&row, cosines) in member.iter().zip(&mut cosines) {
                        let own = control.index_of(queries.rows()[row]);
                        let ranks = ranker.rank(&cosines[..control.rows().len()], own);
                        let table = &tables[usize::from(own.is_some())];
                        raise(scores, ranks, table, (!plain).then_some(control));
                    }
                }
                store(&scores, out, &keep);
            }
        }
    });
}

/// Rows stored together: a cache line's worth, for when they are columns of the output.
const STRIP: usize = 16;

/// Raises each member's score to that of its rank.
fn raise(scores: &mut [f32], ranks: &[u32], table: &[f32], groups: Option<&Collection>) {
    let raise = |score: &mut f32, rank: u32| *score = higher(*score, table[rank as usize]);
    match groups {
        None => scores.iter_mut().zip(ranks).for_each(|(score, &rank)| raise(score, rank)),
        Some(groups) => {
            for (member, score) in scores.iter_mut().enumerate() {
                groups.best(member, ranks).into_iter().for_each(|rank| raise(score, rank));
            }
        }
    }
}

/// Copies the first rows of `scores` to `out`, in the order in which `out` lies in memory.
fn store(scores: &Array2<f32>, mut out: ArrayViewMut2<f32>, keep: impl Fn(f32, f32) -> f32) {
    let scores = scores.slice(s![..out.nrows(), ..]);
    let along = Axis(usize::from(out.stride_of(Axis(1)) == 1));
    for (mut out, scores) in out.lanes_mut(along).into_iter().zip(scores.lanes(along)) {
        out.zip_mut_with(&scores, |old, &new| *old = keep(*old, new));
    }
}

/// Quicker than `f32::max`, which has NaN to look out for.
fn higher(x: f32, y: f32) -> f32 {
    if x > y { x } else { y }
}
