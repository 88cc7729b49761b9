//! The evaluation metrics.

use assoc_eval::bootstrap::GroupedScores;
use assoc_eval::{Curve, Ranking, negatives};
use criterion::{BenchmarkId, Criterion, Throughput};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

fn metrics(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("evaluation");
    group.sample_size(10);
    for size in [1000u32, 30_000, 1_000_000] {
        let mut random = SmallRng::seed_from_u64(1);
        let item =
            |n: u32| (f64::from(random.random_range(0..size / 4)), n.is_multiple_of(16), n / 48);
        let items: Vec<_> = (0..size).map(item).collect();
        let scored = || items.iter().map(|it| (it.0, it.1));
        let id = |name| BenchmarkId::new(name, size);
        group.throughput(Throughput::Elements(size.into()));
        group.bench_function(id("ROC"), |bencher| {
            bencher.iter(|| Curve::new(scored()).unwrap().auc())
        });
        group.bench_function(id("MRR"), |bencher| {
            bencher.iter(|| Ranking::new(scored(), 0).unwrap().mean_reciprocal_rank());
        });
        let grouped = GroupedScores::new(items.iter().copied()).unwrap();
        group.bench_function(id("AUC of 20 resamples"), |bencher| {
            bencher.iter(|| grouped.auc(20, 0))
        });
        let positives: Vec<_> = (0..size / 15).map(|n| (n / 3, n % 11_544)).collect();
        let genes: Vec<u32> = (0..11_544).collect();
        group.bench_function(id("matched negatives"), |bencher| {
            bencher.iter(|| {
                negatives::matched(&positives, &genes, u64::from, 50, |_, _| false, 15, 0)
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    metrics(&mut criterion);
    criterion.final_summary();
}
