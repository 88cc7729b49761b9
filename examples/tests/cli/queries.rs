//! `rank`, `score`, `pair` and `similar`, and what the demo recovers.

use serde_json::{Value, json};

use crate::fixtures::{Bench, DEMO, json, rows, with};
use crate::support::{data, fail, run, succeed};

fn small() -> Bench {
    let bench = Bench::new();
    let documents = [
        (1, Some(2000), "Mutations in ZORB1 cause velorosis."),
        (2, Some(2001), "Mutations in ZORB1 cause velorosis."),
        (3, Some(2002), "No association was found between VELM2 and velorosis."),
        (4, Some(2003), "KRAT3 and velorosis."),
    ];
    bench.build(&[&bench.documents("a.jsonl", &documents)]);
    bench
}

#[test]
fn the_demo_recovers_the_planted_links_and_their_lead_times() {
    let share = |links: &[&Value], holds: fn(&Value) -> bool| {
        links.iter().filter(|link| holds(link)).count() as f64 / links.len() as f64
    };
    let (hidden, published): (Vec<_>, Vec<_>) =
        DEMO.links.iter().partition(|it| it["published"].is_null());
    assert_eq!(share(&published, |link| link["rank"] == 1), 1.0);
    assert!(share(&hidden, |link| link["rank"] == 1) > 0.9);
    let hinted: Vec<_> =
        published.into_iter().filter(|it| it["published"] != it["hinted"]).collect();
    let exact = |link: &Value| {
        link["lead_time"] == link["published"].as_u64().unwrap() - link["hinted"].as_u64().unwrap()
    };
    // One in ten unrelated pairs passes the cutoff in any year, which makes some leads too long.
    assert!(share(&hinted, exact) >= 0.6, "{hinted:?}");
    assert_eq!(share(&hinted, |link| link["lead_time"].is_u64()), 1.0);
}

#[test]
fn a_link_is_novel_until_it_is_published() {
    let world = &DEMO.literature.world;
    let (link, project) = (&world.diseases[0], &DEMO.project);
    let rank_as_of = |year: u16| {
        let year = year.to_string();
        let found = rows(&[
            &"rank",
            project,
            &"--disease",
            &link.name,
            &"--novel",
            &"--top=0",
            &"--as-of",
            &year,
        ]);
        let row = found.into_iter().find(|row| row["gene"] == world.genes[link.gene].symbol);
        row.map(|row| (row["rank"].clone(), row["gs_year"].clone()))
    };
    let published = link.published.unwrap();
    assert_eq!(rank_as_of(published - 1), Some((json!(1), json!(published - 1))));
    assert_eq!(rank_as_of(published), None);
    assert!(
        fail(&[&"rank", project, &"--disease", &link.name, &"--novel", &"--by=ls"]).contains("gs")
    );
}

#[test]
fn a_genes_nearest_disease_changes_when_its_papers_do() {
    let world = &DEMO.literature.world;
    let link = &world.diseases[2];
    let gene = &world.genes[link.gene].symbol;
    let nearest = rows(&[&"similar", &DEMO.project, gene, &"--among=diseases", &"--top=1"]);
    assert_eq!(nearest[0]["term"], link.name);
    let years =
        rows(&[&"similar", &DEMO.project, gene, &"--among=diseases", &"--over-time", &"--top=1"]);
    let (before, since) = years.split_at(usize::from(link.foreshadowed - 2001));
    assert!(since.iter().all(|row| row["term"] == link.name && row["moved"].is_f64()), "{since:?}");
    assert!(before.iter().any(|row| row["term"] != link.name) && before[0]["moved"].is_null());
}

#[test]
fn rank_has_the_promised_columns_and_ties_take_the_worst_rank() {
    let bench = small();
    let tsv = succeed(&[
        &"rank",
        &bench.project(),
        &"--disease=velorosis",
        &"--by=documents",
        &"--format=tsv",
    ]);
    assert!(tsv.starts_with(
        "rank\tgene\tgene_id\tdisease\tdisease_id\tscore\tdocuments\tfirst_year\tls\tgs\t"
    ));
    let starts: Vec<_> = tsv.lines().skip(1).map(|line| &line[..7]).collect();
    assert_eq!(starts, ["1\tZORB1", "3\tVELM2", "3\tKRAT3"]);
}

#[test]
fn a_negative_finding_is_reported_and_is_no_evidence() {
    let report = json(&[&"pair", &small().project(), &"VELM2", &"velorosis"]);
    assert_eq!([&report["negative"], &report["frequency"]], [1, 0]);
    assert_eq!(report["evidence"][0]["finding"], "negative");
}

#[test]
fn score_keeps_every_row_in_order_and_warns_of_unknown_names() {
    let bench = small();
    let pairs = "Disease;Gene\r\nvelorosis;KRAT3\r\nvelorosis;NOSUCH9\r\nD:1;ZK77\r\nD:2;ZORB1\r\nD:1;zorb1\r\n";
    let pairs = bench.write("pairs.csv", pairs);
    let output = run(&[&"score", &bench.project(), &pairs, &"--as-of=2000", &"--format=json"]);
    let scored: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let documents: Vec<_> = scored.iter().map(|row| row["documents"].as_u64()).collect();
    assert_eq!(documents, [Some(0), None, None, Some(0), Some(1)]);
    assert_eq!(scored[2]["note"], "ambiguous gene: G:1, G:2");
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("2 of 5 rows")
    );
}

#[test]
fn a_wrong_name_gets_suggestions_and_an_ambiguous_one_its_candidates() {
    let bench = small();
    let project = bench.project();
    assert!(
        fail(&[&"rank", &project, &"--disease=velorain syndrome"])
            .contains("D:1  velorian syndrome")
    );
    let ambiguous = fail(&[&"pair", &project, &"ZK77", &"D:1"]);
    assert!(
        ["ambiguous", "ZORB1", "VELM2"].iter().all(|part| ambiguous.contains(part)),
        "{ambiguous}"
    );
    assert!(fail(&[&"similar", &project, &"ZORB1"]).contains("enough text"));
    assert!(
        fail(&[&"rank", &bench.path("absent"), &"--gene=ZORB1"]).contains("not a litmine project")
    );
}

#[test]
fn a_year_before_all_text_and_a_corpus_without_dates_are_named_as_the_cause() {
    let warning = |bench: &Bench| {
        let output = run(&[&"rank", &bench.project(), &"--gene=ZORB1", &"--as-of=1990"]);
        String::from_utf8(output.stderr).unwrap()
    };
    let bench = small();
    assert!(warning(&bench).contains("2000"), "{}", warning(&bench));
    bench.build(&[&bench.documents("a.jsonl", &[(1, None, "ZORB1 in velorosis.")])]);
    assert!(warning(&bench).contains("date"), "{}", warning(&bench));
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn textbook_genes_rank_in_the_top_three_on_real_abstracts() {
    let folder = tempfile::tempdir().unwrap();
    let options = [
        data("literature/pubmed-1990-1999.jsonl.zst"),
        data("literature/pubmed-2000-2004.jsonl.zst"),
        "--genes".into(),
        data("genes/hgnc_complete_set.txt.gz"),
        "--diseases".into(),
        data("diseases/mondo_2024.REBUILT.obo.gz"),
    ];
    succeed(&with(
        &[&"build", &"--years=2004", &"--out", &folder.path()],
        &options.map(Into::into),
    ));
    for (disease, gene) in [
        ("Huntington disease", "HTT"),
        ("cystic fibrosis", "CFTR"),
        ("Friedreich ataxia", "FXN"),
        ("fragile X syndrome", "FMR1"),
        ("ataxia telangiectasia", "ATM"),
    ] {
        let top = rows(&[&"rank", &folder.path(), &"--disease", &disease, &"--top=3"]);
        assert!(top.iter().any(|row| row["gene"] == gene), "{disease}: {top:?}");
    }
}
