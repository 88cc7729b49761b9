//! Labelled text, for training the classifier and for measuring it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use assoc_eval::Confusion;
use ner_dict::Kind;
use relation_svm::{Example, Finding, Model, Role};
use textproc::{Annotation, Document, Vocabulary};

use super::parsed::Parser;
use crate::annotate::imported;
use crate::input::{self, Peeked, Table};
use crate::syntax::Trees;

const SENTENCE: &[&str] = &["sentence"];
const LABEL: &[&str] = &["label"];
/// How BioBERT's files mark a pair.
const MARKS: [(&str, Role); 2] = [("@GENE$", Role::Gene), ("@DISEASE$", Role::Disease)];

/// The types that stand for the gene and the disease.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Own(Kind),
    Chemical,
}

const OWN: [Type; 2] = [Type::Own(Kind::Gene), Type::Own(Kind::Disease)];
/// Links of these types are worded much as those of genes and diseases are.
const KINDRED: [[Type; 2]; 2] = [[Type::Chemical, OWN[1]], [OWN[0], Type::Chemical]];

fn type_of(annotation: &Annotation) -> Option<Type> {
    let is_chemical = matches!(&*annotation.kind.to_lowercase(), "chemical" | "chemicalentity");
    imported::kind(annotation).map(Type::Own).or(is_chemical.then_some(Type::Chemical))
}

/// A document or a sentence, with its mentions and the pairs that are related.
#[derive(Clone, Debug)]
pub struct Labelled {
    /// The text.
    pub text: String,
    /// The related genes and diseases, numbered within the text.
    pub related: BTreeSet<(u32, u32)>,
    /// Whether a chemical stands for one of the two.
    auxiliary: bool,
    sentences: Vec<Range<usize>>,
    mentions: Vec<(Range<usize>, Role, Vec<u32>)>,
}

/// Reads PubTator or BioC documents with relations, or a table with a `sentence` that holds
/// `@GENE$` and `@DISEASE$`, and a `label` of 1 or 0.
///
/// With `chemicals`, each document is followed by copies for its chemical-disease and
/// gene-chemical pairs.
pub fn read(path: &Path, chemicals: bool) -> Result<Vec<Labelled>> {
    let file = Peeked::open(path)?;
    if file.has_columns(&[SENTENCE, LABEL]) {
        return read_sentences(file.table(&[SENTENCE, LABEL])?.with_stray_quotes());
    }
    let documents = input::documents(&[path.to_owned()], &input::Options::default())?;
    let mut labelled = Vec::new();
    for document in documents {
        let (document, kindred) = (document?, KINDRED.into_iter().filter(|_| chemicals));
        labelled
            .extend([OWN].into_iter().chain(kindred).map(|it| Labelled::document(&document, it)));
    }
    ensure!(
        labelled.iter().any(|text| !text.auxiliary && !text.related.is_empty()),
        "{}: it relates no gene to a disease; give PubTator or BioC with relations between the \
         ids of annotated mentions, or a table with the columns sentence and label",
        path.display()
    );
    Ok(labelled)
}

fn read_sentences(mut table: Table<'_>) -> Result<Vec<Labelled>> {
    let (sentence, label) = (table.require(SENTENCE)?, table.require(LABEL)?);
    let mut labelled = Vec::new();
    while let Some(row) = table.next_row()? {
        let related = match row.get(label).to_lowercase().as_str() {
            "1" | "true" | "yes" => true,
            "0" | "false" | "no" => false,
            other => return Err(row.error(format!("the label is {other:?}, not 1 or 0"))),
        };
        labelled.push(Labelled::sentence(row.get(sentence), related).map_err(|e| row.error(e))?);
    }
    Ok(labelled)
}

impl Labelled {
    /// A sentence that marks its pair with `@GENE$` and `@DISEASE$`.
    pub fn sentence(text: &str, related: bool) -> Result<Self> {
        let mut mentions = Vec::new();
        for (id, (mark, role)) in (0..).zip(MARKS) {
            text.find(mark).with_context(|| format!("the sentence has no {mark}"))?;
            let spans = text.match_indices(mark).map(|(start, _)| start..start + mark.len());
            mentions.extend(spans.map(|span| (span, role, vec![id])));
        }
        let related = related.then_some((0, 1)).into_iter().collect();
        let sentences = std::iter::once(0..text.len()).collect();
        Ok(Self { text: text.to_owned(), related, auxiliary: false, sentences, mentions })
    }

    /// A document's mentions of two types, and its relations between them, of any kind.
    fn document(document: &Document, types: [Type; 2]) -> Self {
        let (text, mut ids) = (document.text(), Vocabulary::default());
        let (mut mentions, mut roles) = (Vec::new(), BTreeSet::new());
        for annotation in &document.annotations {
            let role = match type_of(annotation) {
                Some(found) if found == types[0] => Role::Gene,
                Some(found) if found == types[1] => Role::Disease,
                _ => continue,
            };
            let concepts: Vec<u32> = imported::ids(annotation).map(|id| ids.add(id)).collect();
            roles.extend(concepts.iter().map(|&concept| (role, concept)));
            mentions.push((annotation.span.clone(), role, concepts));
        }
        mentions.sort_by_key(|(span, ..)| (span.start, std::cmp::Reverse(span.end)));
        mentions.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let related = (document.relations.iter())
            .filter_map(|relation| ids.id(&relation.first).zip(ids.id(&relation.second)))
            .flat_map(|(first, second)| [(first, second), (second, first)])
            .filter(|pair| {
                roles.contains(&(Role::Gene, pair.0)) && roles.contains(&(Role::Disease, pair.1))
            })
            .collect();
        let sentences = document.sentences(&text).collect();
        Self { text, related, auxiliary: types != OWN, sentences, mentions }
    }
}

/// Parses the texts and lends `work` an example for each pair that shares a sentence.
/// An example's group is the index of the first text that is equal to its own.
pub fn with_examples<T>(
    texts: &[Labelled],
    trees: &Trees,
    work: impl FnOnce(&[Example<'_>]) -> Result<T>,
) -> Result<T> {
    let mut parser = Parser::new(trees, super::DEFAULT_MAX_PAIRS);
    let mut parsed = Vec::new();
    for Labelled { text, sentences, mentions, .. } in texts {
        let mentions = mentions.iter().map(|(span, role, ids)| (span.clone(), *role, &ids[..]));
        parsed.push(parser.parse(text, sentences, mentions)?);
    }
    let sentences = parsed.iter().map(|text| text.sentences()).collect::<Result<Vec<_>>>()?;
    let (mut examples, mut groups) = (Vec::new(), BTreeMap::new());
    for (index, text) in texts.iter().enumerate() {
        let group = *groups.entry(&text.text).or_insert(index as u64);
        let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (pair, candidate) in parsed[index].candidates(&sentences[index])? {
            pairs.entry((pair.gene, pair.disease)).or_default().push(candidate);
        }
        examples.extend(pairs.into_iter().map(|(pair, candidates)| Example {
            candidates,
            related: text.related.contains(&pair),
            group,
            auxiliary: text.auxiliary,
        }));
    }
    work(&examples)
}

/// Whether the model finds an association in any of the example's sentences.
pub fn decide(model: &Model, example: &Example<'_>) -> bool {
    example.candidates.iter().any(|it| model.predict(it).finding == Finding::Association)
}

/// Scores decisions on the examples of `texts`. A related pair that is in no example is a miss.
pub fn score(
    texts: &[Labelled],
    examples: &[Example<'_>],
    mut decide: impl FnMut(&Example<'_>) -> bool,
) -> Confusion {
    let related: usize = texts.iter().filter(|it| !it.auxiliary).map(|it| it.related.len()).sum();
    let examples = examples.iter().filter(|example| !example.auxiliary);
    let apart = related - examples.clone().filter(|example| example.related).count();
    let decisions = examples.map(|example| (example.related, decide(example)));
    Confusion::from_decisions(decisions.chain(std::iter::repeat_n((true, false), apart)))
}
