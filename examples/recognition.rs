//! `cargo run --release --example recognition [CORPUS GENES DISEASES [ABBREVIATIONS]]`
//!
//! DTMiner's Table 3: the hybrid of dictionary and CRF beats either alone, and a resolver links
//! more of what it finds. CORPUS is PubTator or BioC; without one, a few invented abstracts stand
//! in. ABBREVIATIONS is a BioC file in Ab3P's layout, on which to score definitions as well.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use assoc_eval::{Confusion, SignTest};
use litmine::annotate::gold::{self, Corpus};
use litmine::annotate::with_breaks;
use litmine::output::{Format, Table};
use litmine::{input, library};
use ner_dict::{Entry, Kind, Library, Mention, Model, Params, Recognizer, abbreviations};
use textproc::{Annotation, Document};

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (corpus, library) = match &paths[..] {
        [] => invented()?,
        [corpus, genes, diseases] | [corpus, genes, diseases, _] => (
            Corpus::read(corpus, &input::Options::default())?,
            library::load(&library::Sources::new(genes, diseases))?,
        ),
        _ => bail!("give CORPUS GENES DISEASES [ABBREVIATIONS], or nothing"),
    };
    let library = Arc::new(library);
    let nameless = [Entry::new(Kind::Gene, "none", "none")].into_iter().collect();
    let nameless = Arc::new(Library::builder().vocabulary(nameless).build()?);
    let run = |library: &Arc<Library>,
               params: Params,
               model: Option<Model>|
     -> Result<Vec<Vec<Mention>>> {
        let recognizer = Recognizer::new(library.clone(), params.check()?)?;
        let recognizer = model.into_iter().fold(recognizer, Recognizer::with_model);
        let mut worker = recognizer.worker();
        Ok(corpus.documents.iter().map(|d| worker.recognize(&with_breaks(d, &d.text()))).collect())
    };
    let (unresolved, model) = (Params::default().near_match(None), || Some(Model::shipped()));
    let systems = [
        ("dictionary", run(&library, Params::default(), None)?),
        ("CRF", run(&nameless, unresolved.clone(), model())?),
        ("hybrid", run(&library, unresolved, model())?),
        ("hybrid with resolver", run(&library, Params::default(), model())?),
    ];

    // Each p is the sign test's, against the dictionary, over the spans that either proposes.
    let mut table = Table::new(["kind", "system", "precision", "recall", "f1", "p", "f1 of ids"]);
    for &kind in &corpus.kinds {
        for (name, found) in &systems {
            let (mut spans, mut ids, mut verdicts) =
                (Confusion::default(), Confusion::default(), Vec::new());
            for ((document, mentions), baseline) in
                corpus.documents.iter().zip(found).zip(&systems[0].1)
            {
                let [marked, ours] = gold::spans(document, mentions, kind);
                let [_, theirs] = gold::spans(document, baseline, kind);
                let right =
                    |found: &BTreeSet<_>, span| found.contains(span) == marked.contains(span);
                verdicts.extend(
                    ours.union(&theirs).map(|span| (right(&ours, span), right(&theirs, span))),
                );
                spans += Confusion::from_sets(&marked, &ours);
                ids += gold::ids(document, mentions, kind, &library);
            }
            let p = (*name != "dictionary").then(|| SignTest::new(verdicts).p_value());
            let ids = (*name != "CRF").then(|| ids.f1());
            let [precision, recall, f1] =
                [spans.precision(), spans.recall(), spans.f1()].map(Into::into);
            table.push([
                library.kind_name(kind).into(),
                (*name).into(),
                precision,
                recall,
                f1,
                p.into(),
                ids.into(),
            ]);
        }
    }
    table.print(Format::Table)?;
    paths.get(3).map_or(Ok(()), |path| score_abbreviations(path))
}

/// Pairs of short and long form, each counted once in a document.
fn score_abbreviations(path: &Path) -> Result<()> {
    let mut score = Confusion::default();
    for document in input::documents(&[path.to_owned()], &input::Options::default())? {
        let document = document?;
        let text = with_breaks(&document, &document.text()).into_owned();
        // The layout lists each short form and then its long form.
        let marked = document
            .annotations
            .as_chunks()
            .0
            .iter()
            .map(|[short, long]| (&*short.text, &*long.text));
        score += Confusion::from_sets(
            marked,
            abbreviations(&text).into_iter().map(|a| (&text[a.short], &text[a.long])),
        );
    }
    println!(
        "abbreviations: precision {:.3}, recall {:.3}, F1 {:.3}",
        score.precision(),
        score.recall(),
        score.f1()
    );
    Ok(())
}

/// Abstracts in which some names are in the vocabulary, some nearly so, and some not at all.
fn invented() -> Result<(Corpus, Library)> {
    let genes = [("ZORB1", "G:1"), ("hZORB1", "G:1"), ("KWX7", "G:2")];
    let diseases = [
        ("quoll kidney dystrophy", "D:1"),
        ("quoll renal dystrophy", "D:1"),
        ("Vexley syndrome", "D:2"),
    ];
    let document = |n: usize| {
        let (gene, disease) = (genes[n % 3], diseases[n / 3]);
        let title = format!("Mutations in the {} gene in patients with {}.", gene.0, disease.0);
        let annotations = [(gene, "Gene"), (disease, "Disease")].map(|((name, id), kind)| {
            let start = title.find(name).expect("the title was made from it");
            Annotation {
                span: start..start + name.len(),
                text: name.into(),
                kind: kind.into(),
                concept: id.into(),
            }
        });
        Document { title, annotations: annotations.into(), ..Document::new(n.to_string()) }
    };
    let entries = [
        Entry::new(Kind::Gene, "G:1", genes[0].0),
        Entry::new(Kind::Disease, "D:1", diseases[0].0),
    ];
    let corpus = Corpus {
        documents: (0..9).map(document).collect(),
        kinds: vec![Kind::Gene, Kind::Disease],
    };
    Ok((corpus, Library::builder().vocabulary(entries.into_iter().collect()).build()?))
}
