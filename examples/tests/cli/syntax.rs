//! `litmine parse`, `litmine train syntax`, and supplied trees.

use std::fs;
use std::path::PathBuf;

use litmine::syntax::{Options, Trees};
use tempfile::TempDir;

use crate::support::{data, fail, succeed};

/// Heads and labels as in Universal Dependencies, which the shipped model never gives.
const TREEBANK: &str = "# sent_id = a\n\
    1\tABC1\tabc1\tNOUN\tNN\t_\t2\tnsubj\t_\t_\n\
    2\tacts\tact\tVERB\tVBZ\t_\t0\troot\t_\t_\n\
    3\tin\tin\tADP\tIN\t_\t5\tcase\t_\t_\n\
    4\tslow-growing\tslow-growing\tADJ\tJJ\t_\t5\tamod\t_\t_\n\
    5\ttumours\ttumour\tNOUN\tNNS\t_\t2\tobl\t_\tSpaceAfter=No\n\
    6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n\n";

fn write(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    path
}

fn column(conllu: &str, number: usize) -> Vec<&str> {
    conllu.lines().filter_map(|line| line.split('\t').nth(number)).collect()
}

#[test]
fn documents_become_labelled_sentences_that_parse_the_same_again() {
    let folder = TempDir::new().unwrap();
    let record =
        r#"{"pmid": 7, "title": "Mice lack ABC1", "abstract": "It binds\nDNA. We\ttested it."}"#;
    let conllu = succeed(&[&"parse", &write(&folder, "a.jsonl", record)]);
    let comments: Vec<_> = conllu.lines().filter(|line| line.starts_with('#')).take(5).collect();
    assert_eq!(
        comments.join("|"),
        "# newdoc id = 7|# sent_id = 7-1|# text = Mice lack ABC1|# sent_id = 7-2|# text = It binds DNA."
    );
    assert_eq!(column(&conllu, 2)[..3], ["mouse", "lack", "abc0"]);
    assert_eq!(succeed(&[&"parse", &write(&folder, "again.txt", &conllu), &"--threads=1"]), conllu);
}

#[test]
fn conllu_keeps_its_tokens_and_loses_its_answers() {
    let folder = TempDir::new().unwrap();
    let conllu = succeed(&[&"parse", &write(&folder, "a.conllu", TREEBANK)]);
    assert_eq!(column(&conllu, 1), column(TREEBANK, 1));
    assert_eq!(column(&conllu, 7), ["nsubj", "root", "prep", "amod", "pobj", "punct"]);
    let spaced = write(&folder, "b.conllu", TREEBANK.replace('\t', " "));
    assert!(fail(&[&"parse", &spaced]).contains("b.conllu:2: CoNLL-U has 10 columns"));
}

#[test]
fn a_trained_model_is_used_and_a_damaged_one_is_named() {
    let folder = TempDir::new().unwrap();
    let (treebank, model) =
        (write(&folder, "a.conllu", TREEBANK), folder.path().join("own.syntax"));
    succeed(&[
        &"train",
        &"syntax",
        &treebank,
        &"--out",
        &model,
        &"--tagger-epochs=150",
        &"--parser-epochs=99",
    ]);
    assert_eq!(succeed(&[&"parse", &treebank, &"--syntax-model", &model]), TREEBANK);
    let scores =
        succeed(&[&"parse", &treebank, &"--syntax-model", &model, &"--score", &"--format=tsv"]);
    assert_eq!(column(&scores, 7)[..2], ["las", "100"]);

    let cut = write(&folder, "cut.syntax", &fs::read(&model).unwrap()[..999]);
    assert!(
        fail(&[&"parse", &treebank, &"--syntax-model", &cut])
            .contains("cut.syntax: the model is damaged")
    );
    assert!(
        fail(&[&"train", &"syntax", &treebank, &"--out", &treebank]).contains("is the treebank")
    );
}

#[test]
fn supplied_trees_are_found_by_their_text() {
    let folder = TempDir::new().unwrap();
    let options = Options { trees: vec![write(&folder, "a.conllu", TREEBANK)], syntax_model: None };
    let trees = Trees::load(&options).unwrap();
    let (text, mut parser) =
        ("ABC1 acts in slow-growing tumours. ABC1 acts in mice.", trees.parser());
    let tree = parser.parse(text, 0..34, &[0..4, 13..33]).unwrap();
    assert_eq!(tree.labels, ["nsubj", "root", "case", "obl", "punct"]);
    assert_eq!(parser.parse(text, 35..text.len(), &[]).unwrap().labels[2], "prep");
    assert!(trees.summary().unwrap().starts_with("1 sentences had a supplied tree; 1 had none"));
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_shipped_model_is_accurate_on_craft() {
    let test = data("annotated/craft/test.conllu.gz");
    let rows = succeed(&[&"parse", &test, &"--score", &"--format=json"]);
    let rows: serde_json::Value = serde_json::from_str(&rows).unwrap();
    for (score, least) in [("xpos", 97.4), ("lemmas", 98.0), ("las", 86.5)] {
        assert!(rows[0][score].as_f64().unwrap() >= least, "{rows:#}");
    }
}
