//! What each sentence says of the genes and diseases in it. `annotate` and `build` share this.

pub mod corpus;
mod parsed;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use ner_dict::{Kind, Mention};
pub use relation_svm::Finding;
use relation_svm::{Capped, Model, Pair, Prediction, Role};
use serde::{Deserialize, Serialize};

use crate::syntax::{self, Trees};
use parsed::Parser;

/// The most pairs that a sentence may have by default: seven genes and seven diseases fit.
const DEFAULT_MAX_PAIRS: usize = 50;
/// The largest model file, in bytes.
const LARGEST_MODEL: u64 = 1 << 30;

/// How relations are found.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Relations", about = None, long_about = None)]
#[group(id = "relation-options")]
pub struct Options {
    /// A model from `litmine train relations`, in place of the shipped one
    #[arg(long, value_name = "FILE")]
    pub relation_model: Option<PathBuf>,
    /// Pass over a sentence with more gene-disease pairs, as a list [default: 50]
    #[arg(long, value_name = "N")]
    pub max_pairs: Option<usize>,
    /// Where the trees come from.
    #[command(flatten)]
    pub syntax: syntax::Options,
}

impl Options {
    /// The files that the relations depend on.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.relation_model.iter().cloned().chain(self.syntax.files()?).collect())
    }
}

/// What one sentence says of one gene and one disease.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The sentence's bytes.
    pub sentence: Range<usize>,
    /// The gene's concept.
    pub gene: u32,
    /// The disease's concept.
    pub disease: u32,
    /// The gene's mention. Of several in the sentence, the closest two are taken.
    pub gene_span: Range<usize>,
    /// The disease's mention.
    pub disease_span: Range<usize>,
    /// The indices of the gene's and the disease's mentions, which hold their inherited concepts.
    pub mentions: [usize; 2],
    /// Whether either mention could as well name another concept.
    pub ambiguous: bool,
    /// The calibrated probability that this is evidence of a link.
    pub probability: f32,
    /// The decision.
    pub finding: Finding,
}

/// A document's relations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// Every pair, in order of sentence, gene and disease.
    pub candidates: Vec<Candidate>,
    /// The pairs left out because their sentence is a list.
    pub dropped: usize,
}

impl Found {
    /// The `(gene, disease)` pairs that some sentence is evidence for. Ambiguous mentions count
    /// only if `ambiguous`, and then for each of their concepts.
    pub fn associations(&self, ambiguous: bool) -> BTreeSet<(u32, u32)> {
        let found = self.candidates.iter().filter(|it| it.finding == Finding::Association);
        found.filter(|it| ambiguous || !it.ambiguous).map(|it| (it.gene, it.disease)).collect()
    }
}

/// What the workers have classified, and what they have not.
#[derive(Default)]
struct Counts {
    pairs: usize,
    associations: usize,
    negative: usize,
    capped: Capped,
    /// The sentences whose tree the model could not use.
    words_alone: usize,
}

/// Finds relations. Share it between threads, and give each a [`Worker`].
pub struct Extractor {
    model: Cow<'static, Model>,
    trees: Trees,
    max_pairs: usize,
    counts: Mutex<Counts>,
}

impl Extractor {
    /// Loads the models and any supplied trees.
    pub fn new(options: &Options) -> Result<Self> {
        let model = match &options.relation_model {
            Some(path) => Cow::Owned(read_model(path).with_context(|| path.display().to_string())?),
            None => Cow::Borrowed(Model::shipped()),
        };
        let max_pairs = options.max_pairs.unwrap_or(DEFAULT_MAX_PAIRS);
        let trees = Trees::load(&options.syntax)?;
        Ok(Self { model, trees, max_pairs, counts: Mutex::default() })
    }

    /// One thread's caches. It is fastest when kept for thousands of documents.
    pub fn worker(&self) -> Worker<'_> {
        Worker { extractor: self, parser: Parser::new(&self.trees, self.max_pairs) }
    }

    /// A line that counts the pairs so far, and one for each thing that was passed over.
    pub fn summary(&self) -> String {
        let Counts { pairs, associations, negative, capped, words_alone } = *self.counts();
        let mut lines = vec![format!(
            "pairs in a sentence: {pairs} (associations: {associations}, \
             negative findings: {negative})"
        )];
        if capped.pairs > 0 {
            lines.push(format!(
                "pairs passed over in lists: {} (sentences: {}); see --max-pairs",
                capped.pairs, capped.sentences
            ));
        }
        lines.extend(self.trees.summary());
        if words_alone > 0 {
            lines.push(format!(
                "sentences judged by their words alone: {words_alone}; their trees follow another \
                 scheme than the relation model's, so run `litmine train relations` on such trees"
            ));
        }
        lines.join("\n")
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().expect("counting does not panic")
    }
}

fn read_model(path: &Path) -> Result<Model> {
    ensure!(path.metadata()?.len() <= LARGEST_MODEL, relation_svm::Error::NotAModel);
    Ok(Model::from_bytes(&std::fs::read(path)?)?)
}

/// An [`Extractor`] with one thread's caches.
pub struct Worker<'a> {
    extractor: &'a Extractor,
    parser: Parser<'a>,
}

impl Worker<'_> {
    /// Classifies every gene and disease that share a sentence, and parses only those sentences.
    ///
    /// Give a whole document, with its sentences in order: a pair's place in it is evidence too.
    pub fn extract(
        &mut self,
        text: &str,
        sentences: &[Range<usize>],
        mentions: &[Mention],
    ) -> Result<Found> {
        let role = |mention: &Mention| match mention.kind {
            Kind::Gene => Some(Role::Gene),
            Kind::Disease => Some(Role::Disease),
            Kind::Collection(_) => None,
        };
        let places: Vec<(usize, Role)> =
            mentions.iter().enumerate().filter_map(|(at, it)| Some((at, role(it)?))).collect();
        let named = places.iter().map(|&(at, role)| (&mentions[at], role));
        let named = named.map(|(it, role)| (it.span.clone(), role, it.concepts.as_slice()));
        let parsed = self.parser.parse(text, sentences, named)?;

        let model = &*self.extractor.model;
        let trees = parsed.sentences()?;
        let classify = |(pair, candidate): (Pair, _)| {
            let Prediction { probability, finding, .. } = model.predict(&candidate);
            let indices = [pair.gene_mention, pair.disease_mention].map(|at| places[at].0);
            let [gene, disease] = indices.map(|at| &mentions[at]);
            Candidate {
                sentence: sentences[pair.sentence].clone(),
                gene: pair.gene,
                disease: pair.disease,
                gene_span: gene.span.clone(),
                disease_span: disease.span.clone(),
                mentions: indices,
                ambiguous: gene.ambiguous || disease.ambiguous,
                probability,
                finding,
            }
        };
        let candidates: Vec<_> = parsed.candidates(&trees)?.into_iter().map(classify).collect();

        let count = |finding| candidates.iter().filter(|it| it.finding == finding).count();
        let mut counts = self.extractor.counts();
        counts.pairs += candidates.len();
        counts.associations += count(Finding::Association);
        counts.negative += count(Finding::Negative);
        counts.capped += parsed.capped();
        counts.words_alone += trees.iter().filter(|tree| !model.uses_tree(tree)).count();
        Ok(Found { candidates, dropped: parsed.capped().pairs as usize })
    }
}
