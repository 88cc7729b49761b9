//! The shipped model on any text, training, model files and CoNLL-U.
#![cfg(feature = "model")]

use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use textproc::syntax::conllu::{Reader, Sentence};
use textproc::syntax::{Model, Params, Tree, train};
use textproc::{Error, Tag};

fn parse(text: &str, mentions: &[Range<usize>]) -> Tree<'static> {
    Model::shipped().worker().parse(text, 0..text.len(), mentions)
}

fn find(text: &str, name: &str) -> Range<usize> {
    let start = text.find(name).unwrap();
    start..start + name.len()
}

/// Checks for one root and no cycle, and that the tree survives being written and read.
fn assert_is_tree(text: &str, tree: &Tree) {
    assert!(tree.spans.is_sorted_by(|a, b| a.start < a.end && a.end <= b.start));
    let written = Sentence::from_tree(text, tree, Vec::new()).to_string();
    match Reader::new(written.as_bytes()).next() {
        Some(read) => assert_eq!(read.unwrap().heads().unwrap(), tree.heads),
        None => assert_eq!(*tree, Tree::default()),
    }
    assert!(tree.heads.iter().zip(&tree.labels).all(|(head, &l)| head.is_none() == (l == "root")));
}

/// A sentence from words written as `form/XPOS/head/label`.
fn sentence(words: &str) -> Sentence {
    let line = |(id, word): (usize, &str)| {
        let [label, head, tag, form] = word.rsplitn(4, '/').collect::<Vec<_>>()[..] else {
            panic!()
        };
        format!("{id}\t{form}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t_\n")
    };
    let lines: String = (1..).zip(words.split(' ')).map(line).collect();
    Reader::new(lines.as_bytes()).next().unwrap().unwrap()
}

#[test]
fn mentions_are_single_nodes_of_a_sensible_tree() {
    let text = "IL-6 was not associated with non-small-cell lung cancer.";
    let tree = parse(text, &[find(text, "non-small-cell lung cancer"), find(text, "IL-6")]);
    assert_eq!(tree.lemmas[1..5], ["be", "not", "associate", "with"]);
    assert_eq!(tree.labels, ["nsubjpass", "auxpass", "neg", "root", "prep", "pobj", "punct"]);
    assert_eq!(tree.heads, [Some(3), Some(3), Some(3), None, Some(3), Some(4), Some(3)]);
    assert_eq!(tree.node(&find(text, "lung")), Some(5));
}

#[test]
fn compounds_take_their_heads_tags() {
    let text = "IL-6 causes dose-dependent lesions in Crohn's disease";
    let (spans, mut tags) = (textproc::tokens(text).collect::<Vec<_>>(), Vec::new());
    Model::shipped().worker().tag(text, &spans, &mut tags);
    assert_eq!(tags[..5], [Tag::Nn, Tag::Vbz, Tag::Jj, Tag::Nns, Tag::In]);
    assert!(tags[5].is_noun() && tags.len() == 7);
}

#[test]
fn odd_texts_give_one_tree() {
    let long = "cells , and ( genes ".repeat(700);
    for text in ["", " \n", "x", &long, &"GATTACA".repeat(9000), "遺伝子 は 病気。", "الجين مرض"]
    {
        let tree = parse(text, &[]);
        assert_eq!(tree.spans.len(), textproc::tokens(text).count());
        assert_is_tree(text, &tree);
    }
}

#[test]
fn any_text_and_mentions_give_one_tree_whatever_came_before() {
    let worker = std::cell::RefCell::new(Model::shipped().worker());
    let text = "(the|cannot|n't|http://|°C|[a-cA1 .,'\t\nβ()-]|\\PC){0,40}";
    let mentions = prop::collection::vec((0usize..50, 0usize..50).prop_map(|(a, b)| a..b), 0..4);
    proptest!(|(text in text, mentions in mentions)| {
        let tree = worker.borrow_mut().parse(&text, 0..text.len(), &mentions);
        assert_is_tree(&text, &tree);
        prop_assert_eq!(&tree, &parse(&text, &mentions));
        let (spans, mut tags) = (textproc::tokens(&text).collect::<Vec<_>>(), Vec::new());
        worker.borrow_mut().tag(&text, &spans, &mut tags);
        prop_assert_eq!(tags.len(), spans.len());
    });
}

#[test]
fn training_learns_repeats_exactly_and_can_be_cancelled() {
    let treebank = [
        sentence("Genes/NNS/2/nsubj cause/VBP/0/root rare/JJ/4/amod tumours/NNS/2/dobj"),
        sentence("Rare/JJ/2/amod tumours/NNS/3/nsubj grew/VBD/0/root"),
        // Its arcs cross.
        sentence("Tests/NNS/2/nsubj failed/VBD/0/root of/IN/1/prep mice/NNS/3/pobj"),
    ];
    let params = Params::default().tagger_epochs(150).parser_epochs(100).check().unwrap();
    let learn = || train(&treebank, &params, |_| ControlFlow::Continue(())).unwrap().to_bytes();
    let bytes = learn();
    assert!(bytes == learn());
    let model = Model::from_bytes(&bytes).unwrap();
    let tree = model.worker().parse("Genes cause rare tumours", 0..24, &[]);
    assert_eq!(tree.tags, [Tag::Nns, Tag::Vbp, Tag::Jj, Tag::Nns]);
    assert_eq!(tree.heads, treebank[0].heads().unwrap());
    assert_eq!(tree.labels, ["nsubj", "root", "amod", "dobj"]);
    assert!(matches!(train(&treebank, &params, |_| ControlFlow::Break(())), Err(Error::Cancelled)));
}

#[test]
fn a_bad_treebank_is_refused_with_the_cause() {
    let params = Params::default().check().unwrap();
    let refusal = |treebank: &[Sentence]| {
        train(treebank, &params, |_| ControlFlow::Continue(())).unwrap_err().to_string()
    };
    let labels: String = (0..70).map(|label| format!(" b/NN/1/l{label}")).collect();
    for (words, cause) in [
        ("a/NN/2/dep b/NN/1/dep c/NN/0/root", "cycle"),
        ("a/NN/0/root b/NN/0/root", "2 roots"),
        ("a/NN/9/dep", "is no word"),
        ("a/NN/_/dep", "no head"),
        ("a/NOUN/0/root", "not a Penn tag"),
        (&format!("a/NN/0/root{labels}"), "limit of 63 labels"),
    ] {
        assert!(refusal(&[sentence(words)]).contains(cause), "{cause}");
    }
    assert!(refusal(&[]).contains("no sentences"));
    assert!(refusal(&[Sentence::default()]).contains("0 roots"));
    assert!(Params::default().parser_epochs(0).check().is_err());
}

#[test]
fn damaged_newer_and_foreign_files_are_told_apart() {
    let bytes = Model::shipped().to_bytes();
    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 2;
        Model::from_bytes(&bytes)
    };
    assert!(matches!(changed(0), Err(Error::NotAModel)));
    assert!(matches!(changed(8), Err(Error::NewerModel { found: 3, known: 1 })));
    assert!(matches!(changed(bytes.len() / 2), Err(Error::DamagedModel { .. })));
    for length in [8, 15, 20, bytes.len() - 1] {
        assert!(matches!(Model::from_bytes(&bytes[..length]), Err(Error::DamagedModel { .. })));
    }
}

#[test]
fn conllu_keeps_multiword_tokens_and_names_bad_lines() {
    let word = |id: &str, form: &str| format!("{id}\t{form}{}\n", "\t_".repeat(8));
    let clean =
        ["# a = b\n".to_owned(), word("1-2", "can't"), word("1", "ca"), word("2", "n't")].concat();
    let read = |text: &str| Reader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>();
    let saved = format!("\u{feff}{clean}{}", word("2.1", "do")).replace('\n', "\r\n");
    let sentences = read(&saved).unwrap();
    assert_eq!(sentences[0].to_string(), format!("{clean}\n"));
    assert_eq!(sentences[0].comment("a"), Some("b"));
    for bad in ["3 x _ _", &word("1", "x"), &word("3", ""), "3\tx\t_\t_\t_\t_\t-1\t_\t_\t_"] {
        assert!(matches!(read(&format!("{clean}{bad}")), Err(Error::Malformed { line: 5, .. })));
    }
}

#[test]
fn a_supplied_tree_is_laid_over_the_text_and_its_mentions() {
    let text = "Title. TP53 (mut) causes lung  cancer";
    let supplied = sentence(
        "TP53/NN/5/nsubj -LRB-/-LRB-/3/punct mut/?/1/appos -RRB-/-RRB-/3/punct causes/VBZ/0/root \
         lung/NN/7/compound cancer/NN/5/obj",
    );
    let disease = find(text, "lung  cancer");
    let tree = supplied.align(text, 7..text.len(), &[disease.clone(), 7..11]).unwrap();
    assert_is_tree(text, &tree);
    assert_eq!((&tree.spans[5], tree.heads[5], tree.labels[5]), (&disease, Some(4), "obj"));
    assert_eq!((&*tree.lemmas[0], tree.tags[2]), ("tp53", Tag::Unknown));
    assert!(supplied.align(text, 0..text.len(), &[]).is_err());
    assert!(supplied.align(text, 7..text.len() - 1, &[]).is_err());
}
