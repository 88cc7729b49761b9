//! Tagging and parsing by sentence length, and phrases by the size of the text.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use textproc::phrases::{BOUNDARY, Learner, Params};
use textproc::syntax::Model;

const CLAUSE: &str = "mutations in ABC1 are associated with a rare form of retinal disease , and";

fn syntax(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("syntax");
    let (mut worker, mut tags) = (Model::shipped().worker(), Vec::new());
    for length in [8, 32, 256, 2000] {
        let text = CLAUSE.split(' ').cycle().take(length).collect::<Vec<_>>().join(" ");
        let tokens: Vec<_> = textproc::tokens(&text).collect();
        group.throughput(Throughput::Elements(length as u64));
        group.bench_function(BenchmarkId::new("tag", length), |bencher| {
            bencher.iter(|| {
                tags.clear();
                worker.tag(black_box(&text), &tokens, &mut tags);
            });
        });
        group.bench_function(BenchmarkId::new("parse", length), |bencher| {
            bencher.iter(|| worker.parse(black_box(&text), 0..text.len(), &[]));
        });
    }
}

/// Words by Zipf's law, in runs of one to three that always go together.
fn words(length: usize) -> Vec<u32> {
    let mut random = SmallRng::seed_from_u64(1);
    let run = |_| {
        let rank = 50_000f32.powf(random.random()) as u32;
        (0..=rank % 3)
            .map(move |at| 3 * rank + at)
            .chain(random.random_bool(0.5).then_some(BOUNDARY))
    };
    (0..).flat_map(run).take(length).collect()
}

fn phrases(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("phrases");
    group.sample_size(10);
    for length in [10_000, 100_000, 1_000_000] {
        let words = words(length);
        let learn = || {
            let mut learner = Learner::new(Params::default().check().unwrap());
            learner.add(black_box(&words), None);
            learner.close(2000).unwrap();
            learner.finish()
        };
        group.throughput(Throughput::Elements(length as u64));
        group.bench_function(BenchmarkId::new("learn", length), |bencher| bencher.iter(learn));
        let (phrases, mut tokens) = (learn(), Vec::new());
        group.bench_function(BenchmarkId::new("rewrite", length), |bencher| {
            bencher.iter(|| {
                tokens.clear();
                phrases.rewrite(black_box(&words), 2000, 1 << 20, &mut tokens);
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    syntax(&mut criterion);
    phrases(&mut criterion);
    criterion.final_summary();
}
