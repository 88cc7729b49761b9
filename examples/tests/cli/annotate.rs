//! `litmine annotate`, its vocabularies and its resolvers.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use assoc_eval::Confusion;
use litmine::annotate::gold::{self, Corpus};
use litmine::annotate::{Annotator, Options};
use litmine::library::{self, Sources};
use ner_dict::Kind;
use tempfile::TempDir;

use crate::mock::{Mock, Reply};
use crate::support::{data, fail, succeed};

const GENES: &str = "hgnc_id\tsymbol\talias_symbol\tentrez_id\nHGNC:91\tZORB1\tZRB-alpha\t9001\n";
const DISEASES: &str = "[Term]\nid: MONDO:9000001\nname: quoll dystrophy\nis_a: MONDO:9000002\n\n\
    [Term]\nid: MONDO:9000002\nname: marsupial blight\n";

struct Files(TempDir);

impl Files {
    fn new(genes: &str, documents: &str) -> Self {
        let files = Self(TempDir::new().unwrap());
        for (name, text) in [("genes", genes), ("diseases", DISEASES), ("documents", documents)] {
            fs::write(files.path(name), text).unwrap();
        }
        files
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn annotate(
        &self,
        run: fn(&[&dyn AsRef<OsStr>]) -> String,
        more: &[&dyn AsRef<OsStr>],
    ) -> String {
        let [documents, genes, diseases] =
            ["documents", "genes", "diseases"].map(|name| self.path(name));
        let args: [&dyn AsRef<OsStr>; 6] =
            [&"annotate", &documents, &"--genes", &genes, &"--diseases", &diseases];
        run(&[&args, more].concat())
    }
}

#[test]
fn pubtator_counts_characters_and_no_mention_leaves_its_passage() {
    let text = "7|t|ZRB-α in a quoll\n7|a|Dystrophy and quoll dystrophies.\n";
    let mentions =
        "7\t0\t5\tZRB-α\tGene\t9001\n7\t31\t48\tquoll dystrophies\tDisease\tMONDO:9000001\n\n";
    for genes in [GENES, "My genes\r\n\r\nID;Symbol;Synonyms\r\n9001;ZORB1;ZRB-alpha|ZQ\r\n"] {
        assert_eq!(
            Files::new(genes, text).annotate(succeed, &[&"--dictionary-only"]),
            format!("{text}{mentions}")
        );
    }
}

#[test]
fn imported_annotations_are_linked_and_inherit() {
    let files =
        Files::new(GENES, "7|t|Odd spots\n7|a|\n7\t0\t9\tOdd spots\tDisease\tMONDO:9000001\n");
    let rows =
        files.annotate(succeed, &[&"--import-annotations", &"--parent-depth=1", &"--format=tsv"]);
    let row =
        "7\t0\t9\tOdd spots\tDisease\tMONDO:9000001\tquoll dystrophy\timported\tno\tMONDO:9000002";
    assert_eq!(rows.lines().nth(1), Some(row));
}

#[test]
fn a_wrong_vocabulary_is_named() {
    for (genes, cause) in [
        (DISEASES, "holds diseases"),
        ("a,b\n1,2\n", "genes:1: no column"),
        ("hgnc_id\tsymbol\n", "no usable"),
    ] {
        let message = Files::new(genes, "7|t|x\n7|a|y\n").annotate(fail, &[]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn online_answers_are_checked_cached_and_learned() {
    let mock = Mock::start(|request, _| {
        let records = match request.target.as_str() {
            target if target.starts_with("/api/search") => {
                r#"{"obo_id":"MONDO:9000002","label":"late Vexley syndrome"},
                   {"obo_id":"MONDO:9000001","label":"x","synonym":["vexley syndrome"]}"#
            }
            "/fetch/alias_symbol/KWX7" => r#"{"hgnc_id":"HGNC:91","alias_symbol":["KWX7"]}"#,
            _ => "",
        };
        Reply::new(200, format!(r#"{{"response":{{"docs":[{records}]}}}}"#))
    });
    let files = Files::new(
        GENES,
        "7|t|Mutations in the KWX7 gene in patients with Vexley syndrome.\n7|a|\n",
    );
    let (cache, learned) = (files.path("cache"), files.path("learned"));
    let online: [&dyn AsRef<OsStr>; 9] = [
        &"--resolve-online",
        &"--ols-url",
        &mock.url,
        &"--hgnc-url",
        &mock.url,
        &"--resolver-cache",
        &cache,
        &"--learned-synonyms",
        &learned,
    ];
    let linked = files.annotate(succeed, &online);
    assert!(
        linked.contains("KWX7\tGene\t9001\n")
            && linked.contains("syndrome\tDisease\tMONDO:9000001\n"),
        "{linked}"
    );
    assert_eq!(files.annotate(succeed, &online), linked);
    assert_eq!(mock.requests("").len(), 3);
    assert_eq!(fs::read_to_string(&learned).unwrap().lines().count(), 3);
    assert_eq!(
        files.annotate(
            succeed,
            &[&"--dictionary-only", &"--genes", &learned, &"--diseases", &learned]
        ),
        linked
    );
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn every_real_vocabulary_loads_and_merges() {
    let mut sources = Sources::new(
        data("genes/hgnc_complete_set.txt.gz"),
        data("diseases/mondo_2024.REBUILT.obo.gz"),
    );
    sources.genes.push(data("genes"));
    sources.diseases.push(data("diseases"));
    let library = library::load(&sources).unwrap();
    for (kind, name, queries) in [
        (Kind::Gene, "CLDN1", ["9076", "O95832", "SEMP1"]),
        (Kind::Disease, "Huntington disease", ["D006816", "DOID:12858", "C0020179"]),
    ] {
        for query in queries {
            assert_eq!(
                library.resolve(kind, query).one().map(|c| library.concept(c).name()),
                Some(name),
                "{query}"
            );
        }
    }
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_hybrid_keeps_its_accuracy_on_biored() {
    let sources =
        Sources::new(data("genes/hgnc_complete_set.txt.gz"), data("diseases/CTD_diseases.tsv.gz"));
    let annotator =
        Annotator::new(library::load(&sources).unwrap().into(), &Options::default(), false)
            .unwrap();
    let (mut worker, mut scores) = (annotator.worker(), [Confusion::default(); 2]);
    for document in Corpus::read(&data("annotated/biored/Test.PubTator"), &Default::default())
        .unwrap()
        .documents
    {
        let mentions = worker.annotate(&document, &document.text()).unwrap();
        for (score, kind) in scores.iter_mut().zip([Kind::Gene, Kind::Disease]) {
            let [marked, found] = gold::spans(&document, &mentions, kind);
            *score += Confusion::from_sets(marked, found);
        }
    }
    assert!(
        scores[0].f1() >= 0.87 && scores[1].f1() >= 0.83,
        "{:?}",
        scores.map(|score| score.f1())
    );
}
