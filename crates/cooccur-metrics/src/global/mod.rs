//! The Global Score: how high one vector ranks among a control collection, by cosine to another.
//!
//! Rank 1 is the highest cosine, and ties take the worst rank. The query is left out of its own
//! control collection, and a target outside the collection is added to it. All three functions use
//! one matrix product, so they agree exactly. Collections used together must come from one matrix.
//!
//! ```
//! use cooccur_metrics::global::{self, Collection, Controls};
//!
//! let vectors = ndarray::array![[1.0, 0.0], [0.0, 1.0], [0.9, 0.1], [0.5, 0.5], [-1.0, 0.0]];
//! let diseases = Collection::new(vectors.view(), &[0, 1])?;
//! let genes = Collection::new(vectors.view(), &[2, 3, 4])?;
//! let place = global::pair(vectors.view(), 0, 2, &genes)?.expect("two different rows");
//! assert_eq!((place.rank, place.of), (1, 3));
//!
//! let mut scores = vec![0.0; diseases.len() * genes.len()];
//! global::all_pairs(&diseases, &genes, Controls::Both, &mut scores)?;
//! assert_eq!(scores[0], place.score().0 as f32);
//! # Ok::<(), cooccur_metrics::Error>(())
//! ```

mod all_pairs;
mod collection;
mod product;
mod ranker;

pub use all_pairs::{Controls, MISSING, all_pairs};
pub use collection::Collection;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::Error;

/// -log10 of a rank's share of its control collection.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct GlobalScore(pub f64);

impl GlobalScore {
    /// The paper's cutoff, about the top 5%. A collection of fewer than 20 cannot reach it. A maximum
    /// over two controls or over synonyms passes more often than 5%, so it is no p-value.
    pub const SIGNIFICANT: Self = Self(1.3);

    /// The cutoff for a percentile from 0 to 100 (Supplementary Table 2 of the paper).
    pub fn at_percentile(percentile: f64) -> Self {
        Self((100.0 / (100.0 - percentile)).log10())
    }

    /// The inverse of [`Self::at_percentile`].
    pub fn percentile(self) -> f64 {
        100.0 - 100.0 * 10f64.powf(-self.0)
    }
}

/// A place in a control collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rank {
    /// From 1, the nearest.
    pub rank: u32,
    /// The size of the collection.
    pub of: u32,
}

impl Rank {
    /// Park et al. (2019), equation 8.
    ///
    /// ```
    /// use cooccur_metrics::global::{GlobalScore, Rank};
    ///
    /// assert_eq!(Rank { rank: 1, of: 100 }.score(), GlobalScore(2.0));
    /// assert!(Rank { rank: 693, of: 13_839 }.score() >= GlobalScore::SIGNIFICANT);
    /// assert!(Rank { rank: 694, of: 13_839 }.score() < GlobalScore::SIGNIFICANT);
    /// ```
    pub fn score(self) -> GlobalScore {
        GlobalScore((f64::from(self.of) / f64::from(self.rank)).log10())
    }
}

/// The place of row `b` in `control`, by cosine to row `a`. `None` when they are the same row.
///
/// The paper scores a pair by the greater of this and of `a`'s place in its own collection.
pub fn pair(
    vectors: ArrayView2<f32>,
    a: u32,
    b: u32,
    control: &Collection,
) -> Result<Option<Rank>, Error> {
    let query = Collection::new(vectors, &[a])?;
    let target = Collection::new(vectors, &[b])?.cosines_to(&query)?[0];
    let cosines = control.cosines_to(&query)?;
    let mut place = Rank { rank: 1, of: 1 };
    for (_, cosine) in control.rows().iter().zip(cosines).filter(|(row, _)| ![a, b].contains(row)) {
        place.rank += u32::from(cosine >= target);
        place.of += 1;
    }
    Ok((a != b).then_some(place))
}

/// The place of every member of `control` by cosine to row `a`; for a group, its best row's.
///
/// A member with no row other than `a` has `None`.
pub fn row(
    vectors: ArrayView2<f32>,
    a: u32,
    control: &Collection,
) -> Result<Vec<Option<Rank>>, Error> {
    let cosines = control.cosines_to(&Collection::new(vectors, &[a])?)?;
    let mut ranker = ranker::Ranker::default();
    let own = control.index_of(a);
    let ranks = ranker.rank(&cosines, own);
    let of = (cosines.len() - usize::from(own.is_some())) as u32;
    let best = |member| control.best(member, ranks).map(|rank| Rank { rank, of });
    Ok((0..control.len()).map(best).collect())
}
