//! Recognition, in bytes a second, with vocabularies of several sizes.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ner_dict::{CheckedParams, Entry, Kind, Library, Model, Recognizer, abbreviations};

fn library(concepts: usize) -> Library {
    let entries = (0..concepts / 2).flat_map(|n| {
        let (symbol, disease) = (format!("ZORB{n}"), format!("quoll dystrophy, type {n}"));
        let gene = Entry::new(Kind::Gene, &format!("G:{n}"), &symbol)
            .synonyms([&*format!("zorbin kinase {n}")]);
        [gene, Entry::new(Kind::Disease, &format!("D:{n}"), &disease)]
    });
    Library::builder().vocabulary(entries.collect()).build().unwrap()
}

fn recognition(criterion: &mut Criterion) {
    let sentence = |n| {
        format!(
            "We studied {n} families with type {n} quoll dystrophy (QD) and found that loss of ZORB{n} \
             raised the level of zorbin kinase 2 in the affected children, but not in their parents. "
        )
    };
    let text: String = (10..18).map(sentence).collect();
    let mut group = criterion.benchmark_group("recognise");
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("abbreviations", |b| b.iter(|| abbreviations(&text)));
    for concepts in [100, 10_000, 100_000] {
        let mut measure = |name, recognizer: &Recognizer| {
            let mut worker = recognizer.worker();
            group.bench_function(BenchmarkId::new(name, concepts), |b| {
                b.iter(|| worker.recognize(&text))
            });
        };
        let recognizer = Recognizer::new(library(concepts), CheckedParams::default()).unwrap();
        measure("dictionary", &recognizer);
        measure("hybrid", &recognizer.with_model(Model::shipped()));
    }
}

criterion_group!(benches, recognition);
criterion_main!(benches);
