use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use crate::features::{Entry, Feature, extract};
use crate::platt::Platt;
use crate::{Candidate, Error, Group, Kernel, Scheme, Sentence, Stance};

const MAGIC: &[u8] = b"relation-svm";
/// Changes with the features, since a model holds only their hashes.
const VERSION: u8 = 1;
const MAX_BYTES: usize = 1 << 30;

/// What a sentence reports about a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Finding {
    /// It is evidence for a link.
    Association,
    /// It denies a link, as "no association was found" does.
    Negative,
    /// It only names the two, or asks whether they are linked.
    None,
}

impl Finding {
    /// `association`, `negative` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Association => "association",
            Self::Negative => "negative",
            Self::None => "none",
        }
    }
}

/// A model's answer for one candidate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// The decision.
    pub finding: Finding,
    /// The calibrated probability of a link. For a denial or a question, it is how often such
    /// sentences were labelled as links in training.
    pub probability: f32,
    /// The SVM's decision value.
    pub score: f32,
}

/// One calibrated SVM.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Linear {
    #[serde(serialize_with = "in_order")]
    pub(crate) weights: FxHashMap<u32, f32>,
    pub(crate) bias: f32,
    /// What the context adds to a score on average, which stands in when there is none.
    pub(crate) usual_context: f32,
    pub(crate) platt: Platt,
}

fn in_order<S: Serializer>(weights: &FxHashMap<u32, f32>, to: S) -> Result<S::Ok, S::Error> {
    weights.iter().collect::<BTreeMap<_, _>>().serialize(to)
}

impl Linear {
    pub(crate) fn contribution<N>(&self, entry: &Entry<N>) -> f32 {
        self.weights.get(&entry.key).map_or(0.0, |weight| weight * entry.value)
    }
}

/// The probabilities of a link in sentences that the rules of stance decide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(crate) denied: f32,
    pub(crate) asked: f32,
}

/// A trained classifier, which threads can share.
///
/// It holds one SVM for words alone and, if it was trained with trees, another that uses them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) kernel: Kernel,
    pub(crate) threshold: f32,
    pub(crate) rules: Option<Rules>,
    pub(crate) scheme: Option<Scheme>,
    pub(crate) lexical: Linear,
    pub(crate) syntactic: Option<Linear>,
}

impl Model {
    /// The gene-disease model that ships with the crate.
    #[cfg(feature = "model")]
    pub fn shipped() -> &'static Self {
        static MODEL: std::sync::LazyLock<Model> = std::sync::LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../model/gene-disease.bin")).expect("it is tested")
        });
        &MODEL
    }

    /// Classifies a candidate.
    pub fn predict(&self, candidate: &Candidate<'_>) -> Prediction {
        let (linear, tree) = self.linear(candidate.sentence);
        let entries = extract::<()>(candidate, &self.kernel, tree);
        let base =
            linear.bias + if candidate.context.is_none() { linear.usual_context } else { 0.0 };
        let score = entries.iter().fold(base, |sum, entry| sum + linear.contribution(entry));
        let probability = linear.platt.probability(score.into()) as f32;
        let (finding, probability) = match (candidate.stance, self.rules) {
            (Stance::Denied, Some(rules)) => (Finding::Negative, rules.denied),
            (Stance::Asked, Some(rules)) => (Finding::None, rules.asked),
            _ if probability >= self.threshold => (Finding::Association, probability),
            _ => (Finding::None, probability),
        };
        Prediction { finding, probability, score }
    }

    /// What each feature adds to the candidate's score, largest in size first.
    /// With [`bias`](Self::bias) they add up to the score.
    pub fn explain(&self, candidate: &Candidate<'_>) -> Vec<Feature> {
        let (linear, tree) = self.linear(candidate.sentence);
        let mut features: Vec<Feature> = extract::<String>(candidate, &self.kernel, tree)
            .into_iter()
            .map(|entry| Feature { value: linear.contribution(&entry), ..entry.into() })
            .collect();
        if candidate.context.is_none() {
            let name = "an average document".to_owned();
            features.push(Feature { group: Group::Context, name, value: linear.usual_context });
        }
        features.retain(|feature| feature.value != 0.0);
        features.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        features
    }

    /// The part of a score in this sentence that no feature explains.
    pub fn bias(&self, sentence: &Sentence<'_>) -> f32 {
        self.linear(sentence).0.bias
    }

    /// Whether the sentence's tree is used. It is not if the model was trained without trees or on
    /// another [`Scheme`]; the words alone then decide.
    pub fn uses_tree(&self, sentence: &Sentence<'_>) -> bool {
        let clash = self.scheme.zip(sentence.scheme()).is_some_and(|(ours, its)| ours != its);
        self.syntactic.is_some() && sentence.has_tree() && !clash
    }

    fn linear(&self, sentence: &Sentence<'_>) -> (&Linear, bool) {
        match &self.syntactic {
            Some(syntactic) if self.uses_tree(sentence) => (syntactic, true),
            _ => (&self.lexical, false),
        }
    }

    /// The model as a file: a name, a version, a checksum and the weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = bincode::serde::encode_to_vec(self, encoding()).expect("every field encodes");
        [MAGIC, &[VERSION], &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let (&version, rest) = rest.split_first().ok_or(Error::Damaged)?;
        if version != VERSION {
            return Err(Error::Version(version));
        }
        let (_, body) = rest
            .split_first_chunk()
            .filter(|(sum, body)| u64::from_le_bytes(**sum) == xxh3_64(body))
            .ok_or(Error::Damaged)?;
        let decoded = bincode::serde::decode_from_slice(body, encoding());
        decoded.map(|(model, _)| model).map_err(|_| Error::Damaged)
    }
}

fn encoding() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<MAX_BYTES>()
}
