use rustc_hash::FxHashMap;

use crate::features::extract;
use crate::{Candidate, Error, Kernel};

/// Sparse rows of `(column, value)`. Number the columns densely: a fit holds a weight for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    entries: Vec<(u32, f32)>,
    ends: Vec<usize>,
    columns: usize,
}

impl Rows {
    /// No rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// A row for each candidate, such that the dot product of two rows is `kernel`.
    pub fn from_candidates<'a>(
        candidates: impl IntoIterator<Item = &'a Candidate<'a>>,
        kernel: &Kernel,
    ) -> Result<Self, Error> {
        kernel.check()?;
        let (mut rows, mut columns) = (Self::new(), Columns::default());
        for candidate in candidates {
            rows.push(columns.row(candidate, kernel, candidate.sentence.has_tree()))?;
        }
        Ok(rows)
    }

    /// Adds a row, whose columns may come in any order.
    pub fn push(&mut self, row: impl IntoIterator<Item = (u32, f32)>) -> Result<(), Error> {
        let start = self.entries.len();
        self.entries.extend(row);
        let row = &mut self.entries[start..];
        row.sort_unstable_by_key(|&(column, _)| column);
        let square: f32 = row.iter().map(|(_, value)| value * value).sum();
        if !square.is_finite() || row.windows(2).any(|two| two[0].0 == two[1].0) {
            self.entries.truncate(start);
            return Err(Error::Row(self.len()));
        }
        self.columns = self.columns.max(row.last().map_or(0, |&(column, _)| column as usize + 1));
        self.ends.push(self.entries.len());
        Ok(())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One more than the highest column.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row, in order of column. Panics if `index` is not below [`len`](Self::len).
    pub fn row(&self, index: usize) -> &[(u32, f32)] {
        &self.entries[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Every row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[(u32, f32)]> {
        (0..self.len()).map(|index| self.row(index))
    }
}

/// Numbers features as they are first seen.
#[derive(Default)]
pub(crate) struct Columns {
    numbers: FxHashMap<u32, u32>,
    /// The hash of each column's feature.
    pub(crate) keys: Vec<u32>,
}

impl Columns {
    pub(crate) fn row(
        &mut self,
        candidate: &Candidate<'_>,
        kernel: &Kernel,
        tree: bool,
    ) -> Vec<(u32, f32)> {
        let mut number = |key| {
            *self.numbers.entry(key).or_insert_with(|| {
                self.keys.push(key);
                self.keys.len() as u32 - 1
            })
        };
        let entries = extract::<()>(candidate, kernel, tree);
        // Features of two groups can share a hash.
        merge(entries.iter().map(|entry| (number(entry.key), entry.value)).collect())
    }
}

/// Adds up the values of each column.
pub(crate) fn merge(mut row: Vec<(u32, f32)>) -> Vec<(u32, f32)> {
    row.sort_by_key(|&(column, _)| column);
    row.dedup_by(|next, kept| {
        if next.0 == kept.0 {
            kept.1 += next.1;
        }
        next.0 == kept.0
    });
    row
}
