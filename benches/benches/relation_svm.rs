//! Fitting the SVM, and classifying pairs with the shipped model.

use criterion::{BenchmarkId, Criterion, Throughput};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use relation_svm::svm::{Params, Rows, fit};
use relation_svm::{Model, Sentence};

/// Rows of 40 entries in columns that are as unevenly used as words are.
fn problem(count: usize) -> (Rows, Vec<bool>) {
    let mut rng = SmallRng::seed_from_u64(1);
    let labels: Vec<bool> = (0..count).map(|_| rng.random()).collect();
    let mut rows = Rows::new();
    for &label in &labels {
        let entry = |slot| {
            let word = 5000f32.powf(rng.random()) as u32 + u32::from(label && rng.random());
            (word * 40 + slot, 0.22)
        };
        rows.push((0..40).map(entry)).unwrap();
    }
    (rows, labels)
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("relation-svm");
    let params = Params::default().check().unwrap();
    for count in [500, 5_000, 50_000] {
        let (rows, labels) = problem(count);
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new("fit", count), |b| {
            b.iter(|| fit(&rows, &labels, &params).unwrap())
        });
    }
    for length in [10usize, 30, 100] {
        let words = "variants of ZQX1 were not found in families with vellitis".split(' ');
        let words: Vec<_> = words.cycle().take(length).collect();
        let heads: Vec<_> = (0..length).map(|word| word.checked_sub(1).map(|it| it / 2)).collect();
        let labels = vec!["pobj"; length];
        group.throughput(Throughput::Elements(1));
        group.bench_function(BenchmarkId::new("predict, by words", length), |b| {
            b.iter(|| {
                let sentence = Sentence::new(words.iter().copied());
                let sentence = sentence.with_tree(&words, &heads, &labels).unwrap();
                Model::shipped().predict(&sentence.candidate(2, length - 1).unwrap())
            })
        });
    }
    group.finish();
    criterion.final_summary();
}
