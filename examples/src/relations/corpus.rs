//! Labelled text, for training the classifier and for measuring it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use assoc_eval::Confusion;
use ner_dict::Kind;
use relation_svm::{Example, Finding, Model, Role};
use textproc::{Document, Vocabulary};

use super::parsed::Parser;
use crate::annotate::imported;
use crate::input::{self, Peeked, Table};
use crate::syntax::Trees;

const SENTENCE: &[&str] = &["sentence"];
const LABEL: &[&str] = &["label"];
/// How BioBERT's files mark a pair.
const MARKS: [(&str, Role); 2] = [("@GENE$", Role::Gene), ("@DISEASE$", Role::Disease)];

/// A document or a sentence, with its mentions and the pairs that are related.
#[derive(Clone, Debug)]
pub struct Labelled {
    /// The text.
    pub text: String,
    /// The related genes and diseases, by their numbers in `ids`.
    pub related: BTreeSet<(u32, u32)>,
    /// The concepts' ids, as the file spells them.
    pub ids: Vocabulary,
    sentences: Vec<Range<usize>>,
    mentions: Vec<(Range<usize>, Role, Vec<u32>)>,
}

/// Reads PubTator or BioC documents with relations, or a table with a `sentence` that holds
/// `@GENE$` and `@DISEASE$`, and a `label` of 1 or 0.
pub fn read(path: &Path) -> Result<Vec<Labelled>> {
    let file = Peeked::open(path)?;
    if file.has_columns(&[SENTENCE, LABEL]) {
        return read_sentences(file.table(&[SENTENCE, LABEL])?.with_stray_quotes());
    }
    let documents = input::documents(&[path.to_owned()], &input::Options::default())?;
    let labelled: Vec<_> =
        documents.map(|document| Ok(Labelled::document(&document?))).collect::<Result<_>>()?;
    ensure!(
        labelled.iter().any(|document| !document.related.is_empty()),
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
        let (mut ids, mut mentions) = (Vocabulary::default(), Vec::new());
        for (mark, role) in MARKS {
            let id = ids.add(mark);
            text.find(mark).with_context(|| format!("the sentence has no {mark}"))?;
            let spans = text.match_indices(mark).map(|(start, _)| start..start + mark.len());
            mentions.extend(spans.map(|span| (span, role, vec![id])));
        }
        let related = related.then_some((0, 1)).into_iter().collect();
        let sentences = std::iter::once(0..text.len()).collect();
        Ok(Self { text: text.to_owned(), related, ids, sentences, mentions })
    }

    /// A document's genes and diseases, and its relations between them, of any type.
    pub fn document(document: &Document) -> Self {
        let (text, mut ids) = (document.text(), Vocabulary::default());
        let (mut mentions, mut roles) = (Vec::new(), BTreeSet::new());
        for annotation in &document.annotations {
            let role = match imported::kind(annotation) {
                Some(Kind::Gene) => Role::Gene,
                Some(Kind::Disease) => Role::Disease,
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
        Self { sentences: document.sentences(&text).collect(), text, related, ids, mentions }
    }
}

/// Parses the texts and lends `work` an example for each pair that shares a sentence.
/// An example's group is the index of its text.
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
    let mut examples = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (pair, candidate) in parsed[index].candidates(&sentences[index])? {
            pairs.entry((pair.gene, pair.disease)).or_default().push(candidate);
        }
        examples.extend(pairs.into_iter().map(|(pair, candidates)| Example {
            candidates,
            related: text.related.contains(&pair),
            group: index as u64,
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
    let related: usize = texts.iter().map(|text| text.related.len()).sum();
    let apart = related - examples.iter().filter(|example| example.related).count();
    let decisions = examples.iter().map(|example| (example.related, decide(example)));
    Confusion::from_decisions(decisions.chain(std::iter::repeat_n((true, false), apart)))
}
