//! Dictionary recognition, on invented vocabularies.

use ner_dict::{Builder, Entry, Kind, Library, Params, Recognizer, Source};
use proptest::prelude::*;

fn gene(symbol: &str, synonyms: &[&str]) -> Entry {
    Entry::new(Kind::Gene, &format!("G:{symbol}"), symbol).synonyms(synonyms.iter().copied())
}

fn disease(name: &str, synonyms: &[&str]) -> Entry {
    Entry::new(Kind::Disease, &format!("D:{name}"), name).synonyms(synonyms.iter().copied())
}

fn builder(entries: impl IntoIterator<Item = Entry>) -> Builder {
    Library::builder().vocabulary(entries.into_iter().collect())
}

fn recognizer(builder: Builder, params: Params) -> Recognizer {
    Recognizer::new(builder.build().unwrap(), params.check().unwrap()).unwrap()
}

/// Each mention as `text=name|name`.
fn found(recognizer: &Recognizer, text: &str) -> Vec<String> {
    let mentions = recognizer.worker().recognize(text).into_iter();
    let name = |&concept: &u32| recognizer.library().concept(concept).name();
    let names = |concepts: &[u32]| concepts.iter().map(name).collect::<Vec<_>>().join("|");
    mentions.map(|m| format!("{}={}", &text[m.span], names(&m.concepts))).collect()
}

fn sample() -> Builder {
    builder([
        gene("TGFB1", &["TGF-beta"]),
        gene("KLK3", &["PSA", "prostate specific antigen"]),
        gene("ADAG", &["AD-7 antigen"]),
        gene("REST", &["QUUX"]),
        gene("QUUX1", &[]),
        gene("CLOCK", &[]),
        gene("GCA", &["grancalcin"]),
        gene("TP53", &["p53"]),
        gene("ZORB1", &["ZB", "zorbin"]),
        gene("ZORB2", &["ZB", "parazorbin"]),
        gene("QUX1", &["TWIN9", "quoll dystrophy"]),
        gene("QUX2", &["TWIN9", "quaxin kinase"]),
        disease("Alzheimer disease", &["AD"]),
        disease("giant cell arteritis", &[]),
        disease("chronic kidney disease", &[]),
        disease("carcinoma, renal cell", &[]),
        disease("diabetes mellitus, type II", &[]),
        disease("haemolytic anaemia", &[]),
        disease("quoll dystrophy", &["ZORB1-related dystrophy"]),
        disease("alpine blight", &[]),
        disease("blight cough drift", &[]),
    ])
}

#[test]
fn cases() {
    let recognizer = recognizer(sample(), Params::default());
    let cases: &[(&str, &[&str])] = &[
        ("TGF-β, TGFβ and TGF-α", &["TGF-β=TGFB1", "TGFβ=TGFB1"]),
        ("Psoriatic arthritis (PSA) flared. PSA persisted.", &[]),
        ("AD-7 antigen rose.", &["AD-7 antigen=ADAG"]),
        ("Rest resets the clock. CLOCK binds DNA.", &["CLOCK=CLOCK"]),
        (
            "GCA. Giant cell arteritis (GCA)",
            &[
                "GCA=giant cell arteritis",
                "Giant cell arteritis=giant cell arteritis",
                "GCA=giant cell arteritis",
            ],
        ),
        (
            "CKD (chronic kidney disease) was common.",
            &["CKD=chronic kidney disease", "chronic kidney disease=chronic kidney disease"],
        ),
        ("Renal-cell carcinomas", &["Renal-cell carcinomas=carcinoma, renal cell"]),
        ("type 2 diabetes mellitus", &["type 2 diabetes mellitus=diabetes mellitus, type II"]),
        ("hemolytic anemias", &["hemolytic anemias=haemolytic anaemia"]),
        ("Alzheimer’s disease", &["Alzheimer’s disease=Alzheimer disease"]),
        ("Alzheimer. Disease, or Alzheimer, disease", &[]),
        ("alpine blight cough drift", &["blight cough drift=blight cough drift"]),
        ("β2 and Tp53 and p53", &["Tp53=TP53", "p53=TP53"]),
        ("ZB rose.", &[]),
        ("GCA repeats; long GCA", &[]),
        ("QUUX and QUUX1", &["QUUX1=QUUX1"]),
        ("Parazorbin fell. ZB rose.", &["Parazorbin=ZORB2", "ZB=ZORB2"]),
        ("TWIN9, a quaxin", &["TWIN9=QUX2"]),
        ("quoll dystrophy", &["quoll dystrophy=quoll dystrophy"]),
        ("ZORB1-related dystrophy", &["ZORB1-related dystrophy=quoll dystrophy"]),
    ];
    for (text, expected) in cases {
        assert_eq!(found(&recognizer, text), *expected, "{text}");
    }
}

#[test]
fn the_paper_looks_backwards_and_emits_every_id() {
    let recognizer = recognizer(sample(), Params::paper());
    assert_eq!(found(&recognizer, "ZB, zorbin, ZB"), ["zorbin=ZORB1", "ZB=ZORB1"]);
    assert_eq!(
        found(&recognizer, "TWIN9, QUX2, TWIN9"),
        ["TWIN9=QUX1|QUX2", "QUX2=QUX2", "TWIN9=QUX2"]
    );
}

#[test]
fn lists_block_and_allow() {
    let recognizer = recognizer(sample().block(["zorbins"]).allow(["AD"]), Params::default());
    assert_eq!(found(&recognizer, "Zorbin in AD"), ["AD=Alzheimer disease"]);
}

#[test]
fn a_span_may_be_a_disease_and_a_phenotype() {
    let mut builder = sample();
    let kind = builder.collection("phenotypes").unwrap();
    let phenotypes = [Entry::new(kind, "P:1", "Hemolytic anemia")].into_iter().collect();
    let recognizer = recognizer(builder.vocabulary(phenotypes), Params::default());
    let mentions = recognizer.worker().recognize("haemolytic anaemia");
    let kinds: Vec<_> = mentions.iter().map(|mention| (mention.kind, mention.source)).collect();
    assert_eq!(kinds, [(Kind::Disease, Source::Dictionary), (kind, Source::Dictionary)]);
}

#[test]
fn a_cycle_of_parents_is_inherited_once() {
    let names = ["alpine blight", "boreal blight", "coastal blight"];
    let entries =
        (0..3).map(|n| disease(names[n], &[]).parents([&*format!("D:{}", names[(n + 1) % 3])]));
    let builder = builder(entries);
    for (depth, inherited) in [(0, &[][..]), (1, &[1]), (usize::MAX, &[1, 2])] {
        let recognizer = recognizer(builder.clone(), Params::default().parent_depth(depth));
        assert_eq!(recognizer.worker().recognize("alpine blight")[0].inherited, inherited);
    }
}

#[test]
fn a_name_in_500_entries_is_flagged() {
    let builder = builder((0..500).map(|n| gene(&format!("Q{n}Z"), &["sharedin"])));
    let mentions = recognizer(builder.clone(), Params::default()).worker().recognize("sharedin");
    assert!(mentions[0].ambiguous && mentions[0].concepts.is_empty());
    assert_eq!(
        recognizer(builder, Params::paper()).worker().recognize("sharedin")[0].concepts.len(),
        500
    );
}

#[test]
fn a_ten_megabyte_line_is_read() {
    let recognizer = recognizer(sample(), Params::default());
    let unit = "chronic kidney disease (CKD) ((( - - CKD ";
    let repeats = 10_000_000 / unit.len();
    assert_eq!(recognizer.worker().recognize(&unit.repeat(repeats)).len(), 3 * repeats);
    assert!(recognizer.worker().recognize(&"aB1".repeat(3_000_000)).is_empty());
}

proptest! {
    #[test]
    fn spans_slice_any_text(
        parts in prop::collection::vec(
            prop_oneof!["\\PC{0,3}", "[ (),.'’é\u{301}β-]", "TP53|CKD|chronic kidney disease|s| \\(|\\)"],
            0..30,
        )
    ) {
        static RECOGNIZER: std::sync::LazyLock<Recognizer> =
            std::sync::LazyLock::new(|| recognizer(sample(), Params::default()));
        let text = parts.concat();
        let mut end = 0;
        for mention in RECOGNIZER.worker().recognize(&text) {
            prop_assert!(end <= mention.span.start);
            prop_assert!(text.get(mention.span.clone()).is_some_and(|slice| !slice.is_empty()));
            end = mention.span.end;
        }
    }
}

#[test]
fn a_repeat_unit_and_its_alleles_are_no_genes() {
    let genes = [gene("GPAA1", &["GAA1"]), gene("GATA", &[]), gene("GATA1", &[])];
    let recognizer = recognizer(builder(genes), Params::default());
    assert_eq!(found(&recognizer, "GAA1 is an enzyme."), ["GAA1=GPAA1"]);
    assert!(found(&recognizer, "GAA repeats were sized. GAA1 was the shorter.").is_empty());
    assert_eq!(found(&recognizer, "The GATA motif is bound by GATA1."), ["GATA1=GATA1"]);
}
