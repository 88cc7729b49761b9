use std::collections::HashMap;

use ndarray::ArrayView2;

use super::product::Units;
use super::ranker::LEFT_OUT;
use crate::Error;

/// Some rows of an embedding, such as all genes, copied and scaled to unit length.
#[derive(Clone, Debug)]
pub struct Collection {
    /// One row for each of `rows`.
    units: Units,
    rows: Vec<u32>,
    index: HashMap<u32, usize>,
    /// Member `m` is `members[offsets[m]..offsets[m + 1]]`, as indices into `rows`.
    members: Vec<usize>,
    offsets: Vec<usize>,
}

impl Collection {
    /// A collection with one member for each of `rows`, in that order.
    pub fn new(vectors: ArrayView2<f32>, rows: &[u32]) -> Result<Self, Error> {
        Self::grouped(vectors, rows.chunks(1))
    }

    /// A collection whose members are groups of rows, such as a gene's synonyms.
    ///
    /// Ranks are taken among all distinct rows, and a member scores as its best row does.
    pub fn grouped(
        vectors: ArrayView2<f32>,
        groups: impl IntoIterator<Item = impl AsRef<[u32]>>,
    ) -> Result<Self, Error> {
        let (mut rows, mut index) = (Vec::new(), HashMap::new());
        let (mut members, mut offsets) = (Vec::new(), vec![0]);
        for group in groups {
            for &row in group.as_ref() {
                members.push(*index.entry(row).or_insert_with(|| {
                    rows.push(row);
                    rows.len() - 1
                }));
            }
            offsets.push(members.len());
        }
        let mut units = Units::new(rows.len(), vectors.ncols());
        for (unit, &row) in rows.iter().enumerate() {
            if row as usize >= vectors.nrows() {
                return Err(Error::NoSuchRow { row, rows: vectors.nrows() });
            }
            let vector = vectors.row(row as usize);
            let scale = vector.fold(0.0, |sum, &x| sum + f64::from(x).powi(2)).sqrt().recip();
            if !scale.is_normal() {
                return Err(Error::NoDirection(row));
            }
            units.set(unit, vector.iter().map(|&x| (f64::from(x) * scale) as f32));
        }
        Ok(Self { units, rows, index, members, offsets })
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The distinct rows, in order of first appearance.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    pub(super) fn units(&self) -> &Units {
        &self.units
    }

    pub(super) fn index_of(&self, row: u32) -> Option<usize> {
        self.index.get(&row).copied()
    }

    /// Whether member `m` is row `m` of [`Self::units`], and no other.
    pub(super) fn is_plain(&self) -> bool {
        self.members.len() == self.rows.len()
            && self.offsets.iter().copied().eq(0..=self.rows.len())
    }

    pub(super) fn member(&self, member: usize) -> &[usize] {
        &self.members[self.offsets[member]..self.offsets[member + 1]]
    }

    /// The best rank of a member's rows.
    pub(super) fn best(&self, member: usize, ranks: &[u32]) -> Option<u32> {
        self.member(member).iter().map(|&row| ranks[row]).filter(|&rank| rank != LEFT_OUT).min()
    }

    pub(super) fn check_width(&self, other: &Self) -> Result<(), Error> {
        let (expected, found) = (self.units.width(), other.units.width());
        if expected == found {
            Ok(())
        } else {
            Err(Error::Size { what: "dimensions of the vectors", expected, found })
        }
    }

    /// The cosine of each row to the first row of `query`.
    pub(super) fn cosines_to(&self, query: &Self) -> Result<Vec<f32>, Error> {
        self.check_width(query)?;
        let mut out = Vec::new();
        self.units.cosines(&query.units, &[0], &mut out);
        out.truncate(self.rows.len());
        Ok(out)
    }
}
