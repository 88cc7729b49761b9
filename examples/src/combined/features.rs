//! What the model sees of a pair. All of it is counted in text: no truth set, definition or name.

use cooccur_metrics::combine::Shape;
use cooccur_metrics::neighbours::Likeness;

use crate::query::Signals;

/// The signals that every pair has, then those that need a shared document.
pub(super) const SIGNALS: [(&str, Shape); 14] = [
    ("neighbours", Shape::Rising),
    ("context", Shape::Rising),
    ("hierarchy", Shape::Rising),
    ("gs", Shape::Rising),
    ("popularity", Shape::Rising),
    ("disease_rarity", Shape::Rising),
    ("ls", Shape::Rising),
    ("documents", Shape::Rising),
    ("share_of_disease", Shape::Rising),
    ("share_of_gene", Shape::Rising),
    ("evidence", Shape::Rising),
    ("assertions", Shape::Rising),
    ("citations", Shape::Rising),
    ("trend", Shape::Rising),
];
/// How many of them a novel pair has.
pub(super) const NOVEL_SIGNALS: usize = 6;

/// One pair's row for the model. Each value is a share, a cosine or a logarithm, so that weights
/// fitted on one corpus order the pairs of a larger or smaller one.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    values: [Option<f64>; SIGNALS.len()],
    novel: bool,
}

impl Features {
    pub(super) fn new(pair: &Signals, likeness: Likeness, corpus: u64) -> Self {
        let shared = pair.together.documents as f64;
        let [gene, disease] =
            [pair.gene_frequency, pair.disease_frequency].map(|it| it.documents as f64);
        let novel = shared == 0.0;
        let linked = |value: &dyn Fn() -> f64| (!novel).then(value);
        // The imagined documents keep one document in one from counting as all of them.
        let share = |part: f64, whole: f64| (part / (whole + 2.0)).sqrt();
        let values = [
            Some(likeness.neighbours),
            likeness.context,
            Some(likeness.relatives),
            pair.gs,
            Some((gene / corpus as f64).log10()),
            Some((corpus as f64 / (disease + 1.0)).log10()),
            linked(&|| pair.ls),
            linked(&|| shared.ln()),
            linked(&|| share(shared, disease)),
            linked(&|| share(shared, gene)),
            pair.probability,
            linked(&|| share(pair.support.frequency as f64, disease)),
            linked(&|| pair.support.suppressed.ln_1p()),
            pair.rising.map(|deviate| deviate / (shared + 2.0).sqrt()),
        ];
        Self { values, novel }
    }

    /// Whether the two have never shared a document.
    pub fn is_novel(&self) -> bool {
        self.novel
    }

    /// The value of a named signal.
    pub fn get(&self, signal: &str) -> Option<f64> {
        self.values[SIGNALS.iter().position(|(name, _)| *name == signal)?]
    }

    pub(super) fn values(&self) -> &[Option<f64>] {
        &self.values[..if self.novel { NOVEL_SIGNALS } else { SIGNALS.len() }]
    }
}
