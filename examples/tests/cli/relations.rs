//! `litmine annotate --relations` and `litmine train relations`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;

use assoc_eval::Confusion;
use litmine::relations::corpus;
use litmine::{annotate::imported, input, syntax::Trees};
use ner_dict::Kind;
use relation_svm::Model;

use crate::support::{data, fail, run, succeed};

struct Files(tempfile::TempDir);

impl Files {
    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }

    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Annotates `(title, abstract)` pairs, numbered from 1; gives standard output and error.
    fn annotate(&self, papers: &[(&str, &str)], options: &[&dyn AsRef<OsStr>]) -> (String, String) {
        let genes: String = (1..=30).map(|n| format!("G{n}\tZQX{n}\n")).collect();
        let genes = self.write("genes.tsv", &format!("id\tname\n{genes}"));
        let diseases = self.write("diseases.tsv", "id\tname\nD1\tvellitis\nD2\tmorrow disease\n");
        let record = |(id, (title, text))| format!("{id}|t|{title}\n{id}|a|{text}\n\n");
        let papers = (1..).zip(papers.iter().copied()).map(record).collect::<String>();
        let papers = self.write("papers.txt", &papers);
        let fixed: [&dyn AsRef<OsStr>; 8] = [
            &"annotate",
            &papers,
            &"--genes",
            &genes,
            &"--diseases",
            &diseases,
            &"--relations",
            &"--dictionary-only",
        ];
        let output = run(&[&fixed, options].concat());
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (out, log)
    }
}

fn associations(output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.contains("\tAssociation\t")).collect()
}

/// The `finding` column of TSV.
fn findings(output: &str) -> Vec<&str> {
    output.lines().skip(1).map(|line| line.split('\t').nth(5).unwrap()).collect()
}

#[test]
fn only_statements_are_associations() {
    let papers = [
        ("A family study.", "Mutations in ZQX1 cause vellitis."),
        ("A cohort.", "No association was found between ZQX1 and vellitis."),
        ("A plan.", "We tested whether ZQX1 is associated with vellitis."),
        ("Two genes.", "ZQX2, but not ZQX3, is associated with morrow disease."),
        ("Apart.", "ZQX1 is a kinase. Vellitis is rare."),
    ];
    let files = Files::new();
    let (output, log) = files.annotate(&papers, &[]);
    assert_eq!(
        associations(&output),
        ["1\tAssociation\tG1\tD1", "4\tAssociation\tG2\tD2"],
        "{log}"
    );
    let (rows, _) = files.annotate(&papers, &[&"--format=tsv"]);
    assert_eq!(findings(&rows), ["association", "negative", "none", "association", "negative"]);
    assert_eq!(files.annotate(&papers, &[&"--format=tsv", &"--threads=1"]).0, rows);
}

#[test]
fn a_list_is_passed_over_and_counted() {
    let genes: Vec<_> = (1..=30).map(|n| format!("ZQX{n}")).collect();
    let list = format!("Variants of {} cause vellitis and morrow disease.", genes.join(", "));
    let files = Files::new();
    let (output, log) = files.annotate(&[("A panel.", &list)], &[]);
    assert!(associations(&output).is_empty() && log.contains("in lists: 60"), "{log}");
    let (rows, _) = files.annotate(&[("A panel.", &list)], &[&"--max-pairs=60", &"--format=tsv"]);
    assert_eq!(findings(&rows).len(), 60);
}

#[test]
fn supplied_trees_are_used_unless_their_scheme_is_foreign() {
    let files = Files::new();
    let paper = [("ZQX1 mutates in vellitis", "")];
    let with = |rows: [(&str, usize, &str); 4]| {
        let line = |(id, (word, head, label))| {
            format!("{id}\t{word}\t_\t_\t_\t_\t{head}\t{label}\t_\t_\n")
        };
        let trees = files.write("trees.conllu", &(1..).zip(rows).map(line).collect::<String>());
        files.annotate(&paper, &[&"--trees", &trees, &"--format=tsv"])
    };
    let (gene, verb) = (("ZQX1", 2, "nsubj"), ("mutates", 0, "root"));
    let (stanford, log) = with([gene, verb, ("in", 2, "prep"), ("vellitis", 3, "pobj")]);
    assert!(!log.contains("words alone"), "{log}");
    let (universal, log) = with([gene, verb, ("in", 4, "case"), ("vellitis", 2, "obl")]);
    assert!(log.contains("words alone: 1"), "{log}");
    assert_ne!(stanford, universal);
    let (_, log) = with([gene, verb, ("in", 4, "case"), ("vellitis", 3, "obl")]);
    assert!(log.contains("trees.conllu") && log.contains("cycle"), "{log}");
}

#[test]
fn a_trained_model_replaces_the_shipped_one() {
    let files = Files::new();
    let row = |n: usize| {
        let (verb, label) = [("causes", 0), ("precedes", 1)][n % 2];
        format!("In {n} mice, @GENE$ {verb} @DISEASE$.\t{label}\n")
    };
    let rows = format!("sentence\tlabel\n{}", (0..40).map(row).collect::<String>());
    let (table, model) = (files.write("train.tsv", &rows), files.0.path().join("model.bin"));
    let scores = succeed(&[&"train", &"relations", &table, &"--test", &table, &"--out", &model]);
    assert!(scores.lines().nth(1).unwrap().ends_with("1.000"), "{scores}");
    let papers = [("In mice, ZQX1 causes vellitis.", ""), ("In mice, ZQX1 precedes vellitis.", "")];
    let (output, _) = files.annotate(&papers, &[&"--relation-model", &model]);
    assert_eq!(associations(&output), ["2\tAssociation\tG1\tD1"]);

    let (_, log) = files.annotate(&papers, &[&"--relation-model", &table]);
    assert!(log.contains("train.tsv") && log.contains("not a relation model"), "{log}");
    assert!(fail(&[&"train", &"relations", &table, &"--out", &table]).contains("is an input"));
    for (text, message) in [
        ("sentence\tlabel\n@GENE$ causes @DISEASE$\t1\n", "1 related and 0 unrelated"),
        ("sentence\tlabel\n@GENE$ causes gout\t1\n", "bad.txt:2: the sentence has no @DISEASE$"),
        ("sentence\tlabel\n@GENE$ causes @DISEASE$\tmaybe\n", "bad.txt:2: the label"),
        ("1|t|A title.\n1|a|No annotations.\n", "relates no gene to a disease"),
    ] {
        let log = fail(&[&"train", &"relations", &files.write("bad.txt", text), &"--out", &model]);
        assert!(log.contains(message), "{log}");
    }
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_shipped_model_on_biored_with_gold_mentions() {
    let texts = corpus::read(&data("annotated/biored/Test.PubTator"), false).unwrap();
    let trees = Trees::load(&Default::default()).unwrap();
    let [ours, baseline] = corpus::with_examples(&texts, &trees, |examples| {
        let ours = corpus::score(&texts, examples, |it| corpus::decide(Model::shipped(), it));
        Ok([ours, corpus::score(&texts, examples, |_| true)])
    })
    .unwrap();
    println!("F1 {:.3}; same sentence {:.3}", ours.f1(), baseline.f1());
    assert!(ours.f1() > baseline.f1());
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn biored_from_plain_text() {
    let test = data("annotated/biored/Test.PubTator");
    let key = |ids: [&str; 3]| ids.map(|id| id.rsplit(':').next().unwrap().to_owned());
    let mut gold = BTreeSet::new();
    for document in input::documents(std::slice::from_ref(&test), &Default::default()).unwrap() {
        let document = document.unwrap();
        let is = |kind, id: &str| {
            let mut named =
                document.annotations.iter().filter(|it| imported::kind(it) == Some(kind));
            named.any(|it| imported::ids(it).any(|other| other == id))
        };
        let both = document
            .relations
            .iter()
            .flat_map(|it| [[&it.first, &it.second], [&it.second, &it.first]]);
        let pairs =
            both.filter(|[gene, disease]| is(Kind::Gene, gene) && is(Kind::Disease, disease));
        gold.extend(pairs.map(|[gene, disease]| key([&document.id, gene, disease])));
    }
    let (genes, diseases) =
        (data("genes/hgnc_complete_set.txt.gz"), data("diseases/CTD_diseases.tsv.gz"));
    let output = succeed(&[
        &"annotate",
        &test,
        &"--genes",
        &genes,
        &"--diseases",
        &diseases,
        &"--relations",
        &"--format=tsv",
    ]);
    let rows: Vec<Vec<&str>> =
        output.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let [ours, baseline] = [true, false].map(|classified| {
        let rows =
            rows.iter().filter(|row| row[7] == "no" && (!classified || row[5] == "association"));
        let score =
            Confusion::from_sets(gold.clone(), rows.map(|row| key([row[0], row[2], row[4]])));
        println!("P {:.3}, R {:.3}, F1 {:.3}", score.precision(), score.recall(), score.f1());
        score
    });
    assert!(ours.f1() > baseline.f1() && ours.f1() > 0.35);
}
