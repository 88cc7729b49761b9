//! Orthogonal Procrustes: laying one embedding over another.
//!
//! Embeddings trained apart differ by a rotation even where no meaning has changed. Once that is
//! removed, a term's vectors from two years can be compared.

use linfa_linalg::svd::SVD;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use crate::Error;

/// The rotation that brings one embedding's anchor terms closest to another's.
///
/// ```
/// use ndarray::array;
/// use temporal_slices::align::Rotation;
///
/// let earlier = array![[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
/// let later = array![[0.0, 1.0], [-1.0, 0.0], [-1.0, 1.0]];
/// let rotation = Rotation::fit(earlier.view(), later.view())?;
/// assert!(rotation.drift(earlier.row(2), later.row(2))? < 1e-6);
/// # Ok::<(), temporal_slices::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rotation(Array2<f32>);

impl Rotation {
    /// Fits on anchors: row `i` of `from` and row `i` of `onto` are the same term.
    ///
    /// Every anchor has the same say, whatever its length. There must be at least as many anchors as
    /// dimensions, and several times as many are better. The cost is anchors × dimensions².
    pub fn fit(from: ArrayView2<f32>, onto: ArrayView2<f32>) -> Result<Self, Error> {
        let (anchors, width) = from.dim();
        if from.dim() != onto.dim() {
            return Err(Error::Alignment(format!("shapes {:?} and {:?}", from.dim(), onto.dim())));
        }
        if anchors < width || width == 0 {
            return Err(Error::Alignment(format!("{anchors} shared terms for {width} dimensions")));
        }
        let mut weighted = from.to_owned();
        for (mut from, onto) in weighted.rows_mut().into_iter().zip(onto.rows()) {
            let lengths = length(from.view())? * length(onto)?;
            from /= lengths;
        }
        let covariance = weighted.t().dot(&onto).mapv(f64::from);
        let factors = covariance.svd(true, true).map_err(|e| Error::Alignment(e.to_string()))?;
        let (Some(left), _, Some(right)) = factors else { unreachable!("both were asked for") };
        Ok(Self(left.dot(&right).mapv(|x| x as f32)))
    }

    /// The matrix that row vectors of the first embedding are multiplied by.
    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        self.0.view()
    }

    /// A vector of the first embedding, in the second's space.
    pub fn apply(&self, vector: ArrayView1<f32>) -> Result<Array1<f32>, Error> {
        self.check(vector)?;
        Ok(vector.dot(&self.0))
    }

    /// How far a term moved: one minus the cosine of its aligned vectors, from 0 to 2.
    pub fn drift(&self, from: ArrayView1<f32>, onto: ArrayView1<f32>) -> Result<f32, Error> {
        self.check(onto)?;
        let cosine = self.apply(from)?.dot(&onto) / (length(from)? * length(onto)?);
        Ok((1.0 - cosine).clamp(0.0, 2.0))
    }

    fn check(&self, vector: ArrayView1<f32>) -> Result<(), Error> {
        match (vector.len(), self.0.nrows()) {
            (found, width) if found == width => Ok(()),
            (found, width) => Err(Error::Alignment(format!("{found} dimensions, not {width}"))),
        }
    }
}

fn length(vector: ArrayView1<f32>) -> Result<f32, Error> {
    let length = Some(vector.dot(&vector).sqrt()).filter(|length| length.is_normal());
    length.ok_or_else(|| Error::Alignment("a vector is all zeros or is not finite".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_term_that_moved_has_drift() {
        let from =
            Array2::from_shape_fn((200, 8), |(i, j)| ((i * (j + 3) * (j + i) + 1) as f32).sin());
        let mut onto = Array2::from_shape_fn((200, 8), |(i, j)| -3.0 * from[(i, (j + 1) % 8)]);
        onto.row_mut(7).mapv_inplace(|x| -x);
        let rotation = Rotation::fit(from.view(), onto.view()).unwrap();
        for row in 0..200 {
            let drift = rotation.drift(from.row(row), onto.row(row)).unwrap();
            assert!((drift - if row == 7 { 2.0 } else { 0.0 }).abs() < 0.01, "{row}: {drift}");
        }
    }

    #[test]
    fn too_few_or_empty_anchors_are_refused() {
        let (few, zeros) = (Array2::ones((2, 3)), Array2::zeros((4, 3)));
        assert!(Rotation::fit(few.view(), few.view()).is_err());
        assert!(Rotation::fit(zeros.view(), zeros.view()).is_err());
        assert!(Rotation::fit(few.view(), zeros.view()).is_err());
    }
}
