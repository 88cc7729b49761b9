//! `litmine export`.

use std::fs::{self, File};
use std::io::BufReader;

use serde_json::Value;
use word2vec_train::{Format, Vectors};

use crate::fixtures::{Bench, DEMO, rows};
use crate::support::{fail, succeed};

fn small() -> Bench {
    let bench = Bench::new();
    bench.write("genes.tsv", "id\tname\tsynonyms\nG:1\t=A<&>\tZORB1\nG:2\tVELM2\t\n");
    let documents = [
        (1, Some(2001), "β-cell ZORB1 mutations cause velorosis."),
        (2, Some(2005), "VELM2 is mutated in kradian dystrophy."),
    ];
    bench.build(&[&bench.documents("a.jsonl", &documents)]);
    bench
}

#[test]
fn associations_are_the_ranked_pairs_that_share_a_document_and_the_best_novel_ones() {
    let (project, disease) = (&DEMO.project, &DEMO.literature.world.diseases[0].name);
    let mut ranked = rows(&[&"rank", project, &"--disease", disease, &"--top", &"0"]);
    ranked.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("rank"));
    let (novel, mut expected): (Vec<_>, _) =
        ranked.into_iter().partition(|row| row["documents"] == 0);
    expected.extend_from_slice(&novel[..2]);

    let mut exported = rows(&[&"export", project, &"associations", &"--novel", &"2"]);
    let lines = succeed(&[&"export", project, &"--novel", &"2", &"--format", &"jsonl"]);
    let parsed = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(parsed.collect::<Vec<_>>(), exported);
    assert_eq!(
        succeed(&[&"export", project, &"--novel", &"2"]).lines().count(),
        1 + exported.len()
    );
    exported.retain(|row| row["disease"] == **disease);
    assert!(exported.len() == expected.len() && expected.iter().all(|row| exported.contains(row)));
}

#[test]
fn evidence_has_its_mentions_and_stops_at_the_year() {
    let bench = small();
    let table = succeed(&[&"export", &bench.project(), &"evidence", &"--as-of", &"2004"]);
    let [_, row] = table.lines().collect::<Vec<_>>()[..] else { panic!("{table}") };
    assert!(row.starts_with("'=A<&>\tG:1\tvelorian syndrome\tD:1\t1\t2001\t0\t"), "{row}");
    assert!(row.ends_with("\tZORB1\tvelorosis\tβ-cell ZORB1 mutations cause velorosis."), "{row}");

    let out = bench.path("evidence.jsonl");
    succeed(&[&"export", &bench.project(), &"evidence", &"--out", &out]);
    let lines = fs::read_to_string(out).unwrap();
    assert!(lines.starts_with("{\"gene\":\"=A<&>\"") && lines.lines().count() == 2, "{lines}");
    assert!(rows(&[&"export", &bench.project(), &"evidence", &"--as-of", &"1990"]).is_empty());
}

#[test]
fn the_graph_has_an_edge_a_pair_and_escapes_names() {
    let bench = small();
    let graph = succeed(&[&"export", &bench.project(), &"graph"]);
    assert_eq!((graph.matches("<node ").count(), graph.matches("<edge ").count()), (4, 2));
    assert!(
        graph.contains(">=A&#60;&#38;&#62;<") && graph.contains("\"first_year\">2005<"),
        "{graph}"
    );
}

#[test]
fn vectors_read_back_with_the_neighbours_that_the_project_gives() {
    let (bench, gene) = (Bench::new(), &DEMO.literature.world.genes[0].symbol);
    let out = bench.path("vectors.bin");
    succeed(&[&"export", &DEMO.project, &"vectors", &"--out", &out]);
    let vectors = Vectors::read(BufReader::new(File::open(out).unwrap()), Format::Binary).unwrap();
    let nearest = &rows(&[&"similar", &DEMO.project, gene, &"--among", &"genes"])[0];
    let [a, b] = [gene, nearest["term"].as_str().unwrap()]
        .map(|name| vectors.iter().find(|it| it.0 == format!("gene:{name}")).unwrap().1);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
    let cosine = dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    assert!((cosine - nearest["cosine"].as_f64().unwrap()).abs() < 1e-4);
}

#[test]
fn a_failed_export_says_why_and_leaves_the_file_alone() {
    let bench = small();
    let (project, out) = (bench.project(), bench.write("kept.bin", "kept"));
    assert!(fail(&[&"export", &project, &"vectors", &"--out", &out]).contains("enough text"));
    assert_eq!(fs::read_to_string(out).unwrap(), "kept");
    assert!(
        fail(&[&"export", &project, &"graph", &"--format", &"tsv"]).contains("--format is for")
    );
}
