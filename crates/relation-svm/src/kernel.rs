use serde::{Deserialize, Serialize};

use crate::Error;

/// A block of features. The first two are those of Xu et al. (2016), table 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// Feature 1: the lemmas of two words on each side of both mentions.
    Local,
    /// Features 2 and 3: 1- to 3-grams of lemmas on the path from the gene to the disease, and on
    /// the path from the root to their lowest common ancestor. Needs a tree.
    Global,
    /// The path's words with the labels and directions of its edges. Needs a tree.
    Edges,
    /// The stems between the mentions.
    Between,
    /// The stems of the whole sentence.
    Words,
    /// The disease's own words, which tell a named disease from "tumour" or "toxicity".
    Name,
    /// Distances, counts and kinds of cue word in the sentence.
    Shape,
    /// How prominent the gene, the disease and the pair are in their document.
    Context,
}

impl Group {
    /// Every group.
    pub const ALL: [Self; 8] = [
        Self::Local,
        Self::Global,
        Self::Edges,
        Self::Between,
        Self::Words,
        Self::Name,
        Self::Shape,
        Self::Context,
    ];

    /// Whether the group is a set of strings, and not a list of measurements.
    pub(crate) fn is_bag(self) -> bool {
        !matches!(self, Self::Shape | Self::Context)
    }
}

/// A weighted sum over groups: of cosines for the bags of words, and of dot products for
/// [`Group::Shape`] and [`Group::Context`]. An empty bag has cosine 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    weights: [f32; Group::ALL.len()],
}

impl Default for Kernel {
    /// Every group, with the weights that did best in cross-validation on BioRED.
    fn default() -> Self {
        Self { weights: [1.0, 3.0, 3.0, 1.0, 4.0, 1.0, 1.0, 1.0] }
    }
}

impl Kernel {
    /// The paper's kernel: [`Group::Local`] and [`Group::Global`], with equal weights.
    pub fn paper() -> Self {
        Self::only(&[Group::Local, Group::Global])
    }

    /// These groups, each with weight 1.
    pub fn only(groups: &[Group]) -> Self {
        Self { weights: Group::ALL.map(|group| groups.contains(&group).into()) }
    }

    /// Sets one group's weight; 0 leaves it out.
    pub fn with(mut self, group: Group, weight: f32) -> Self {
        self.weights[group as usize] = weight;
        self
    }

    /// One group's weight.
    pub fn weight(&self, group: Group) -> f32 {
        self.weights[group as usize]
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        for weight in self.weights {
            Error::require((0.0..=1e6).contains(&weight), "a group's weight", weight, "0 to 1e6")?;
        }
        let total: f32 = self.weights.iter().sum();
        Error::require(total > 0.0, "the sum of the groups' weights", total, "positive")
    }
}
