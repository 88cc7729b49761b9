//! Exact nearest neighbours by cosine.

use std::cmp::Ordering;

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The queries and rows of one matrix product, whose result then fits in the cache.
const QUERIES: usize = 128;
const ROWS: usize = 1024;

/// A row and its cosine with the query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbour {
    /// The row of the matrix.
    pub row: usize,
    /// From -1 to 1.
    pub cosine: f32,
}

/// A search over any borrowed matrix, whose rows need not have unit length.
///
/// Results come nearest first, and equal cosines in row order. A row that is zero or not finite has
/// no cosine and is never a result.
///
/// ```
/// use word2vec_train::Neighbours;
///
/// let matrix = ndarray::array![[1.0, 0.0], [0.0, 2.0], [3.0, 4.0]];
/// let nearest = Neighbours::new(matrix.view()).nearest(matrix.row(0), 1, |row| row != 0)?;
/// assert_eq!((nearest[0].row, nearest[0].cosine), (2, 0.6));
/// # Ok::<(), word2vec_train::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Neighbours<'a> {
    matrix: ArrayView2<'a, f32>,
    lengths: std::borrow::Cow<'a, [f32]>,
}

impl<'a> Neighbours<'a> {
    /// Measures the rows, in one pass.
    pub fn new(matrix: ArrayView2<'a, f32>) -> Self {
        Self { matrix, lengths: lengths(matrix).into() }
    }

    pub(crate) fn with_lengths(matrix: ArrayView2<'a, f32>, lengths: &'a [f32]) -> Self {
        Self { matrix, lengths: lengths.into() }
    }

    /// The `count` rows nearest to `query`, among those that `wanted` accepts.
    pub fn nearest(
        &self,
        query: ArrayView1<'_, f32>,
        count: usize,
        mut wanted: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Neighbour>, Error> {
        let length = self.query_length(query)?;
        let mut best = Best::new(count);
        for (row, vector) in self.matrix.outer_iter().enumerate() {
            best.offer(row, vector.dot(&query) / (length * self.lengths[row]), &mut wanted);
        }
        Ok(best.finish())
    }

    /// [`nearest`](Self::nearest) for each row of `queries`, by matrix products on rayon's pool.
    /// `wanted` takes the query's index, then the row.
    pub fn nearest_batch(
        &self,
        queries: ArrayView2<'_, f32>,
        count: usize,
        wanted: impl Fn(usize, usize) -> bool + Sync,
    ) -> Result<Vec<Vec<Neighbour>>, Error> {
        let lengths: Vec<f32> =
            queries.outer_iter().map(|query| self.query_length(query)).collect::<Result<_, _>>()?;
        let blocks: Vec<_> = queries.axis_chunks_iter(Axis(0), QUERIES).enumerate().collect();
        let search = |(block, queries): (usize, ArrayView2<'_, f32>)| {
            let mut bests = vec![Best::new(count); queries.nrows()];
            for (part, rows) in self.matrix.axis_chunks_iter(Axis(0), ROWS).enumerate() {
                let products = queries.dot(&rows.t());
                let each = bests.iter_mut().zip(products.outer_iter());
                for (query, (best, products)) in (block * QUERIES..).zip(each) {
                    for (row, product) in (part * ROWS..).zip(products) {
                        let cosine = product / (lengths[query] * self.lengths[row]);
                        best.offer(row, cosine, |row| wanted(query, row));
                    }
                }
            }
            bests.into_iter().map(Best::finish)
        };
        Ok(blocks.into_par_iter().flat_map_iter(search).collect())
    }

    /// The sum of the `plus` rows less the `minus` rows, each scaled to unit length first: the
    /// query for an analogy (3CosAdd; Mikolov et al., 2013).
    pub fn combine(&self, plus: &[usize], minus: &[usize]) -> Result<Array1<f32>, Error> {
        let mut sum = Array1::zeros(self.matrix.ncols());
        for (rows, sign) in [(plus, 1.0), (minus, -1.0)] {
            for &row in rows {
                let missing = || Error::Mismatch(format!("the matrix has no row {row}"));
                let length = self.lengths.get(row).ok_or_else(missing)?;
                sum.scaled_add(sign / length, &self.matrix.row(row));
            }
        }
        self.query_length(sum.view()).map(|_| sum)
    }

    fn query_length(&self, query: ArrayView1<'_, f32>) -> Result<f32, Error> {
        let (found, width) = (query.len(), self.matrix.ncols());
        if found != width {
            return Err(Error::Mismatch(format!("the query has {found} dimensions, not {width}")));
        }
        Some(length(query)).filter(|length| !length.is_nan()).ok_or(Error::NoDirection)
    }
}

pub(crate) fn lengths(matrix: ArrayView2<'_, f32>) -> Vec<f32> {
    matrix.outer_iter().map(length).collect()
}

/// NaN for a vector with no direction, which makes its cosines lose every comparison.
fn length(vector: ArrayView1<'_, f32>) -> f32 {
    Some(vector.dot(&vector).sqrt()).filter(|length| length.is_normal()).unwrap_or(f32::NAN)
}

/// The best of the rows offered so far, in rising order of row.
#[derive(Clone)]
struct Best {
    count: usize,
    found: Vec<Neighbour>,
    /// What a row must beat.
    floor: f32,
}

impl Best {
    fn new(count: usize) -> Self {
        let floor = if count == 0 { f32::INFINITY } else { f32::NEG_INFINITY };
        Self { count, found: Vec::new(), floor }
    }

    #[inline]
    fn offer(&mut self, row: usize, cosine: f32, wanted: impl FnOnce(usize) -> bool) {
        if cosine > self.floor && wanted(row) {
            self.found.push(Neighbour { row, cosine: cosine.clamp(-1.0, 1.0) });
            if self.found.len() / 2 == self.count {
                self.floor = self.found.select_nth_unstable_by(self.count - 1, nearer).1.cosine;
                self.found.truncate(self.count);
            }
        }
    }

    fn finish(mut self) -> Vec<Neighbour> {
        self.found.sort_unstable_by(nearer);
        self.found.truncate(self.count);
        self.found
    }
}

fn nearer(a: &Neighbour, b: &Neighbour) -> Ordering {
    (b.cosine + 0.0).total_cmp(&(a.cosine + 0.0)).then(a.row.cmp(&b.row))
}
