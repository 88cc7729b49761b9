use crate::context::Context;
use crate::features::{self, Feature};
use crate::{Kernel, Sentence, Stance};

/// A gene and a disease in one sentence, from [`Sentence::candidate`] or
/// [`Survey::candidates`](crate::Survey::candidates).
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    pub(crate) sentence: &'a Sentence<'a>,
    pub(crate) gene: usize,
    pub(crate) disease: usize,
    pub(crate) stance: Stance,
    pub(crate) context: Option<Context>,
}

impl Candidate<'_> {
    /// Whether the sentence states, denies or only asks about the pair.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// The candidate's features, scaled so that a dot product of two such lists is the kernel.
    pub fn features(&self, kernel: &Kernel) -> Vec<Feature> {
        let entries = features::extract::<String>(self, kernel, self.sentence.has_tree());
        entries.into_iter().map(Feature::from).collect()
    }
}
