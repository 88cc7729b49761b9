//! Reading, splitting and tokenising, in bytes a second.

use criterion::{BenchmarkId, Criterion, Throughput};
use textproc::read::Reader;
use textproc::{Vocabulary, normalise, sentences, tokens};

const PROSE: &str = "Doe et al. found that loss of PKD1 (p.R47H) raised IL-6 and TGF-β by 1.5-fold in \
    12 of 1,200 mice. The cysts, e.g. those of the cortex, did not depend on S. aureus infection. ";

fn text(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("text");
    for copies in [1, 100, 10_000] {
        let text = PROSE.repeat(copies);
        let id = |name| BenchmarkId::new(name, text.len());
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(id("sentences"), |b| b.iter(|| sentences(&text).count()));
        group.bench_function(id("sentences by punctuation"), |b| {
            b.iter(|| sentences(&text).by_punctuation().count())
        });
        group.bench_function(id("tokens"), |b| b.iter(|| tokens(&text).count()));
        let (mut vocabulary, mut buffer) = (Vocabulary::default(), String::new());
        group.bench_function(id("token ids"), |b| {
            b.iter(|| {
                tokens(&text).map(|span| vocabulary.add(normalise(&text[span], &mut buffer))).max()
            });
        });
    }
}

fn readers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    let text = PROSE.repeat(8);
    let author = "<Author><LastName>Doe</LastName><Initials>JA</Initials></Author>".repeat(6);
    let formats = [
        (
            "PubMed XML",
            format!(
                "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Abstract><AbstractText>{text}</AbstractText></Abstract><AuthorList>{author}</AuthorList></Article></MedlineCitation></PubmedArticle>\n"
            ),
        ),
        ("JSON Lines", format!("{{\"pmid\": 1, \"year\": 2001, \"abstract\": \"{text}\"}}\n")),
        ("MEDLINE", format!("PMID- 1\nDP  - 2001\nAB  - {}\n\n", text.replace(", ", ",\n      "))),
        ("PubTator", format!("1|t|Doe\n1|a|{text}\n1\t0\t3\tDoe\tName\t-\n\n")),
    ];
    for (name, record) in &formats {
        for records in [100, 10_000] {
            let file = record.repeat(records);
            group.throughput(Throughput::Bytes(file.len() as u64));
            group.bench_function(BenchmarkId::new(*name, records), |b| {
                b.iter(|| Reader::new(file.as_bytes()).unwrap().map(Result::unwrap).count());
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    text(&mut criterion);
    readers(&mut criterion);
    criterion.final_summary();
}
