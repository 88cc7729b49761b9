//! The three experiments and the combined score.

use std::ffi::OsStr;
use std::fs;

use serde_json::Value;

use crate::fixtures::{Bench, DEMO, json, rows, with};
use crate::support::{data, fail, succeed};

/// An experiment on the demo's planted links, with its report in a folder of its own.
fn evaluate(experiment: &str, options: &[&dyn AsRef<OsStr>]) -> Vec<Value> {
    let out = tempfile::tempdir().unwrap();
    let (truth, folder) = (&DEMO.literature.truth, out.path());
    let common: [&dyn AsRef<OsStr>; 7] =
        [&"evaluate", &experiment, &DEMO.project, &"--truth", truth, &"--out", &folder];
    rows(&[&common, options].concat())
}

fn value(table: &[Value], score: &str, column: &str) -> f64 {
    table.iter().find(|row| row["score"] == score).unwrap()[column].as_f64().unwrap()
}

#[test]
fn planted_links_are_recapitulated_and_shuffled_ones_are_not() {
    let scores = evaluate("recapitulation", &[]);
    assert!(value(&scores, "combined", "auc") > 0.97);
    // A third of the links are never published, which the paper's rule cannot see.
    assert!((0.75..0.9).contains(&value(&scores, "paper_rule", "auc")));
    assert!((value(&scores, "popularity", "matched_auc") - 0.5).abs() < 0.1);

    let shuffled = evaluate("recapitulation", &[&"--shuffle"]);
    for score in ["combined", "gs", "ls"] {
        assert!((value(&shuffled, score, "matched_auc") - 0.5).abs() < 0.17, "{score}");
    }
}

#[test]
fn hinted_links_are_found_with_their_lead_time() {
    let pairs = evaluate("retrospective", &[&"--show", &"pairs"]);
    let hinted: Vec<_> = DEMO
        .literature
        .world
        .diseases
        .iter()
        .filter(|it| it.published > Some(it.foreshadowed))
        .collect();
    assert_eq!(pairs.len(), hinted.len());
    let mut exact = 0;
    for link in &hinted {
        let row = pairs.iter().find(|row| row["disease"] == *link.name).unwrap();
        let planted = u64::from(link.published.unwrap() - link.foreshadowed);
        assert!(row["lead_time"].as_u64().unwrap() >= planted - 1);
        exact += usize::from(row["lead_time"] == planted);
    }
    assert!(exact * 2 > hinted.len());
    let scores = evaluate("retrospective", &[&"--show", &"scores"]);
    assert!(value(&scores, "consistency", "auc") > 0.9);
}

#[test]
fn genetic_evidence_counts_from_its_year() {
    let (demo, out) = (&DEMO.literature, tempfile::tempdir().unwrap());
    let link = &demo.world.diseases[0];
    let gene = &demo.world.genes[link.gene].symbol;
    let ranks = rows(&[
        &"evaluate",
        &"genetics",
        &DEMO.project,
        &"--evidence",
        &demo.genetics,
        &"--disease",
        &link.name,
        &"--gene",
        gene,
        &"--out",
        &out.path(),
    ]);
    for row in &ranks {
        let known = row["year"].as_u64().is_none_or(|year| year >= link.foreshadowed.into());
        assert_eq!(row["gs_and_genetics"].as_u64(), known.then_some(1), "{row}");
    }
    let files: Vec<_> =
        fs::read_dir(out.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    let page = files.iter().find(|path| path.extension() == Some("html".as_ref())).unwrap();
    assert_eq!((files.len(), fs::read_to_string(page).unwrap().matches("<svg").count()), (6, 2));
}

#[test]
fn later_documents_change_no_earlier_experiment() {
    let folder = tempfile::tempdir().unwrap();
    let early = folder.path().join("early");
    succeed(&with(&[&"build"], &DEMO.arguments(2001..=2008, &early)));
    let late = folder.path().join("late");
    succeed(&with(&[&"build"], &DEMO.arguments(2001..=2010, &late)));
    for experiment in ["recapitulation", "retrospective"] {
        let [early, late] = [&early, &late].map(|project| {
            let truth = &DEMO.literature.truth;
            succeed(&[&"evaluate", &experiment, project, &"--truth", truth, &"--as-of", &"2008"]);
            fs::read_to_string(project.join(format!("reports/{experiment}-2008.html"))).unwrap()
        });
        assert!(early == late, "{experiment}");
    }
}

#[test]
fn the_shares_add_up_to_the_score_in_both_directions() {
    let world = &DEMO.literature.world;
    for link in &world.diseases[..3] {
        let gene = &world.genes[link.gene].symbol;
        let pair = json(&[&"pair", &DEMO.project, gene, &link.name]);
        let log_odds: f64 =
            pair["shares"].as_array().unwrap().iter().map(|it| it["share"].as_f64().unwrap()).sum();
        assert!((1.0 / (1.0 + (-log_odds).exp()) - pair["score"].as_f64().unwrap()).abs() < 1e-12);
        for (side, name) in [("--gene", gene), ("--disease", &link.name)] {
            let ranking = rows(&[&"rank", &DEMO.project, &side, name, &"--top=0"]);
            let row = ranking.iter().find(|it| it["gene"] == **gene && it["disease"] == *link.name);
            assert_eq!(row.unwrap()["score"], pair["score"]);
        }
    }
}

#[test]
fn refitted_weights_replace_the_shipped_ones() {
    let (bench, demo) = (Bench::new(), &DEMO.literature);
    let (weights, link) = (bench.path("weights.json"), &demo.world.diseases[2]);
    succeed(&[&"train", &"combined", &DEMO.project, &"--truth", &demo.truth, &"--out", &weights]);
    let rank: [&dyn AsRef<OsStr>; 5] =
        [&"rank", &DEMO.project, &"--disease", &link.name, &"--novel"];
    let (shipped, refitted) = (rows(&rank), rows(&[&rank[..], &[&"--weights", &weights]].concat()));
    assert_eq!(refitted[0]["gene"], *demo.world.genes[link.gene].symbol);
    assert_ne!(refitted[0]["score"], shipped[0]["score"]);
    let message = fail(&[&rank[..], &[&"--weights", &demo.truth]].concat());
    assert!(message.contains("does not hold weights"), "{message}");
}

#[test]
fn what_cannot_be_evaluated_names_its_cause() {
    let bench = Bench::new();
    let titles = ["ZORB1 causes velorosis.", "ZORB1 causes kradian dystrophy."];
    let documents =
        |year| bench.documents("papers.jsonl", &[(1, year, titles[0]), (2, year, titles[1])]);
    let known =
        bench.write("known.tsv", "gene\tdisease\nZORB1\tvelorosis\nZORB1\tkradian dystrophy\n");
    let unknown = bench.write("unknown.tsv", "gene\tdisease\nNOPE9\tvelorosis\n");
    let refuses = |experiment: &str, truth, options: &[&dyn AsRef<OsStr>], cause: &str| {
        let common: [&dyn AsRef<OsStr>; 5] =
            [&"evaluate", &experiment, &bench.project(), &"--truth", truth];
        let message = fail(&[&common, options].concat());
        assert!(message.contains(cause), "{message}");
    };
    let any: [&dyn AsRef<OsStr>; 2] = [&"--min-mentions", &"1"];

    bench.build(&[&documents(Some(2000))]);
    refuses("recapitulation", &unknown, &[], "unknown gene: 1");
    refuses("recapitulation", &known, &[], "fewer than 7 mentions");
    refuses("recapitulation", &known, &any, "one class only");
    refuses("recapitulation", &known, &[&"--as-of", &"1990"], "no text for 1990");
    refuses("retrospective", &known, &any, "enough text for an embedding");
    bench.build(&[&documents(None)]);
    refuses("retrospective", &known, &any, "no document has a date");
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_combined_score_beats_its_baselines_on_real_abstracts() {
    let project = tempfile::tempdir().unwrap();
    succeed(&[
        &"build",
        &data("literature/pubmed-2005-2009.jsonl.zst"),
        &"--genes",
        &data("genes/hgnc_complete_set.txt.gz"),
        &"--diseases",
        &data("diseases/mondo_2024.REBUILT.obo.gz"),
        &"--years",
        &"2009",
        &"--out",
        &project.path(),
    ]);
    let truth = data("truth/mim2gene_medgen");
    let scores = rows(&[&"evaluate", &"recapitulation", &project.path(), &"--truth", &truth]);
    let best_other = ["paper_rule", "gs", "documents", "kinderminer", "popularity"]
        .map(|it| value(&scores, it, "auc"));
    assert!(value(&scores, "combined", "auc") > best_other.into_iter().fold(0.85, f64::max) + 0.01);
}
