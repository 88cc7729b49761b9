//! Training by dimensions, vocabulary, line length and instructions; and nearest neighbours.

use criterion::{BenchmarkId, Criterion, Throughput};
use ndarray::{Array2, s};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use word2vec_train::{Architecture, Corpus, Neighbours, Params, Simd};

const TOKENS: usize = 400_000;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut rng = SmallRng::seed_from_u64(1);

    let mut group = criterion.benchmark_group("word2vec-train");
    group.throughput(Throughput::Elements(TOKENS as u64));
    let mut bench = |name: &str, value: String, words: usize, line: usize, params: Params| {
        // Log-uniform ids follow Zipf's law.
        let draw = |_| (words as f64).powf(rng.random()) as u32 - 1;
        let tokens: Vec<u32> = (0..TOKENS).map(draw).collect();
        let offsets: Vec<u64> = (0..=TOKENS as u64).step_by(line).collect();
        let counts: Vec<u64> = (1..=words as u64).map(|rank| 7 * words as u64 / rank).collect();
        let corpus = Corpus::new(&tokens, &offsets, &counts).unwrap();
        let trainer = params.sample(0.0).epochs(1).threads(1).check().unwrap();
        group.bench_function(BenchmarkId::new(name, value), |b| {
            b.iter(|| trainer.train(&corpus, 1).unwrap())
        });
    };
    let paper = Params::paper();
    for dimensions in [100, 201, 300] {
        bench("dimensions", dimensions.to_string(), 50_000, 200, paper.dimensions(dimensions));
    }
    for words in [5_000, 500_000] {
        bench("words", words.to_string(), words, 200, paper);
    }
    for simd in Simd::available() {
        bench("instructions", format!("{simd:?}"), 50_000, 200, paper.simd(simd));
    }
    bench("tokens a line", "5".into(), 50_000, 5, paper);
    bench("architecture", "CBOW".into(), 50_000, 200, paper.architecture(Architecture::Cbow));
    group.finish();

    let mut group = criterion.benchmark_group("neighbours");
    let matrix = Array2::from_shape_fn((50_000, 300), |_| rng.random_range(-1.0..1.0));
    let search = Neighbours::new(matrix.view());
    group.throughput(Throughput::Elements(1));
    group.bench_function("one", |b| b.iter(|| search.nearest(matrix.row(0), 10, |_| true)));
    for queries in [16, 512] {
        group.throughput(Throughput::Elements(queries as u64));
        group.bench_function(BenchmarkId::new("batch", queries), |b| {
            b.iter(|| search.nearest_batch(matrix.slice(s![..queries, ..]), 10, |_, _| true))
        });
    }
    group.finish();
    criterion.final_summary();
}
