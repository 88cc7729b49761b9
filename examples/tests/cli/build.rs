//! What `build` counts, on a few written documents.

use serde_json::{Value, json};

use crate::fixtures::{Bench, contents, item, json, rows, with};
use crate::support::fail;

fn article(pmid: u32, year: u16, title: &str, extra: &str) -> String {
    format!(
        "<PubmedArticle><MedlineCitation><PMID Version=\"1\">{pmid}</PMID><Article><Journal>\
         <JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>\
         <ArticleTitle>{title}</ArticleTitle>{extra}</Article></MedlineCitation></PubmedArticle>"
    )
}

fn set(records: &[String]) -> String {
    format!("<PubmedArticleSet>{}</PubmedArticleSet>", records.concat())
}

fn pair(bench: &Bench, gene: &str, disease: &str) -> Value {
    json(&[&"pair", &bench.project(), &gene, &disease])
}

#[test]
fn the_local_score_is_the_formula_on_counts_made_by_hand() {
    let bench = Bench::new();
    let input = bench.documents(
        "a.jsonl",
        &[
            (1, Some(2000), "Mutations in ZORB1 cause velorian syndrome."),
            (2, Some(2001), "Zorbin kinase-associated velorosis, again."),
            (3, None, "ZORB1 is one two three four five words from velorosis."),
            (4, Some(2001), "Nothing is named here."),
        ],
    );
    let summary = bench.build(&[&input]);
    assert_eq!((item(&summary, "tokens"), item(&summary, "undated")), (5 + 4 + 10 + 4, 1));
    let ls = |adjacent: f64, each: f64, tokens: f64| {
        (adjacent + 1.0).ln() / (1.0 + (1.5 - (adjacent * tokens / each / each).log10()).exp())
    };
    let report = pair(&bench, "zorbin kinase", "OMIM:999001");
    assert_eq!((&report["documents"], &report["first_year"]), (&json!(3), &json!(2000)));
    assert!((report["ls"].as_f64().unwrap() - ls(2.0, 3.0, 23.0)).abs() < 1e-12);
    // Each year's score is from all dated text up to it.
    for (year, expected) in [(0, ls(1.0, 1.0, 5.0)), (1, ls(2.0, 2.0, 13.0))] {
        assert!((report["years"][year]["ls"].as_f64().unwrap() - expected).abs() < 1e-12);
    }
    assert_eq!((&report["gs"], &report["no_gs"]), (&Value::Null, &json!("small_corpus")));
}

#[test]
fn revisions_deletions_and_retractions_apply_across_files() {
    let bench = Bench::new();
    let claim = "Mutations in ZORB1 cause velorian syndrome.";
    let retracted = "<PublicationTypeList><PublicationType UI=\"D016441\">Retracted Publication\
                     </PublicationType></PublicationTypeList>";
    let baseline = [
        article(11, 2000, claim, ""),
        article(12, 2000, claim, ""),
        article(13, 2000, claim, retracted),
    ];
    let update = [
        article(11, 2000, "Mutations in VELM2 cause velorian syndrome.", ""),
        "<DeleteCitation><PMID>12</PMID><PMID>99</PMID></DeleteCitation>".to_owned(),
    ];
    let (first, second) =
        (bench.write("1.xml", &set(&baseline)), bench.write("2.xml", &set(&update)));
    bench.build(&[&first]);
    assert_eq!(pair(&bench, "ZORB1", "D:1")["documents"], 2);

    let summary = bench.build(&[&first, &second]);
    let counts = ["documents read", "documents used", "revised", "deleted", "retracted"];
    assert_eq!(counts.map(|name| item(&summary, name)), [4, 1, 1, 1, 1]);
    assert_eq!(pair(&bench, "VELM2", "D:1")["documents"], 1);
    let withdrawn = pair(&bench, "ZORB1", "D:1");
    assert_eq!((&withdrawn["documents"], &withdrawn["frequency"]), (&json!(0), &json!(0)));
    assert_eq!(withdrawn["evidence"][0]["document"]["retracted"], true);

    bench.build(&[&first, &second, &"--keep-retracted"]);
    assert_eq!(pair(&bench, "ZORB1", "D:1")["documents"], 1);
}

#[test]
fn the_earlier_of_the_online_and_issue_dates_gives_the_year() {
    let bench = Bench::new();
    let online = "<ArticleDate><Year>2011</Year><Month>12</Month><Day>30</Day></ArticleDate>";
    let input = bench.write("a.xml", &set(&[article(1, 2012, "ZORB1 in velorosis.", online)]));
    bench.build(&[&input]);
    assert_eq!(pair(&bench, "ZORB1", "D:1")["first_year"], 2011);
    bench.build(&[&input, &"--issue-date"]);
    assert_eq!(pair(&bench, "ZORB1", "D:1")["first_year"], 2012);
}

#[test]
fn bad_input_names_the_place_and_leaves_the_folder_as_it_was() {
    let bench = Bench::new();
    let good = bench.documents("good.jsonl", &[(1, Some(2000), "ZORB1 in velorosis.")]);
    let other = bench.documents("other.jsonl", &[(2, Some(2000), "VELM2 in velorosis.")]);
    let cut = bench.write("cut.jsonl", "{\"pmid\": 5, \"title\": \"Fine.\"}\n{\"pmid\": 6, \"ti");
    let options = bench.options();
    assert!(fail(&with(&[&"build", &good, &cut], &options)).contains("cut.jsonl:2"));
    assert!(!bench.project().exists());

    bench.build(&[&good]);
    let before = contents(&bench.project());
    assert!(fail(&with(&[&"build", &other, &cut], &options)).contains("cut.jsonl:2"));
    assert!(fail(&with(&[&"build", &bench.path("absent.xml")], &options)).contains("absent.xml"));
    assert!(fail(&with(&[&"build", &other, &"--until", &"1999"], &options)).contains("1 left out"));
    assert_eq!(contents(&bench.project()), before);
}

#[test]
fn the_papers_preset_counts_a_disease_by_its_name_and_credits_its_parent() {
    let bench = Bench::new();
    let input = bench.documents(
        "a.jsonl",
        &[
            (1, Some(2000), "Mutations in ZORB1 cause velorosis."),
            (2, Some(2001), "Mutations in zorbin kinase cause velorian syndrome."),
            (3, Some(2002), "Mutations in ZORB1 cause Velorian syndromes."),
        ],
    );
    bench.build(&[&input, &"--preset", &"paper"]);
    let report = pair(&bench, "ZORB1", "D:1");
    assert_eq!([&report["window"], &report["documents"], &report["first_year"]], [2, 3, 2000]);
    assert_eq!(pair(&bench, "ZORB1", "tessel neuropathy")["evidence"][0]["inherited"], true);
}

#[test]
fn citations_and_authors_weigh_the_articles_as_of_each_year() {
    let bench = Bench::new();
    let claim = "Mutations in ZORB1 cause velorian syndrome.";
    let lines = [
        json!({"pmid": 1, "year": 2000, "title": claim, "authors": ["Aa B"]}),
        json!({"pmid": 2, "year": 2001, "title": claim, "authors": ["Aa B"]}),
        json!({"pmid": 3, "year": 2002, "title": "A review.", "references": [1]}),
        json!({"pmid": 4, "year": 2003, "title": "Another review."}),
    ];
    let input = bench.write("a.jsonl", &lines.map(|line| format!("{line}\n")).concat());
    bench.build(&[&input, &"--citations", &bench.write("edges.csv", "citing,referenced\n4,2\n")]);
    // An uncited article has 0.15, and passes 0.85 of that to the one that it cites.
    for (year, pagerank) in [("2001", 0.3), ("2002", 0.4275), ("2003", 0.555)] {
        let top = &rows(&[
            &"rank",
            &bench.project(),
            &"--gene=ZORB1",
            &"--by=pagerank",
            &"--as-of",
            &year,
        ])[0];
        assert!((top["score"].as_f64().unwrap() - pagerank).abs() < 1e-9, "{year}: {top}");
        assert!((top["suppressed"].as_f64().unwrap() - pagerank / 2.0).abs() < 1e-9);
    }
}

#[test]
fn corpora_are_scored_alone_and_pooled_with_a_shared_article_counted_once() {
    let bench = Bench::new();
    let shared = (1, Some(2000), "ZORB1 in velorosis.");
    let papers = bench.documents("papers.jsonl", &[shared, (2, Some(2001), "KRAT3 in velorosis.")]);
    // Grant number 2 is not paper number 2.
    let grants = bench.documents("grants.jsonl", &[shared, (2, Some(1999), "VELM2 in velorosis.")]);
    bench.build(&[&papers, &"--corpus", &"papers"]);
    let summary = bench.build(&[&grants, &"--corpus", &"grants"]);
    assert_eq!((item(&summary, "documents used"), item(&summary, "shared")), (3, 1));

    let project = bench.project();
    let genes = |command: &str, option: &str| {
        let found = rows(&[&command, &project, &"--disease=D:1", &"--by=documents", &option]);
        found.iter().map(|row| row["gene"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(genes("rank", "--top=0"), ["ZORB1", "VELM2", "KRAT3"]);
    assert_eq!(genes("rank", "--corpus=papers"), ["ZORB1", "KRAT3"]);
    assert_eq!(genes("compare", "--only=grants"), ["VELM2"]);
    assert_eq!(genes("compare", "--agreed"), ["ZORB1"]);
    assert!(
        fail(&[&"rank", &project, &"--gene=ZORB1", &"--corpus=trials"]).contains("grants, papers")
    );
}
