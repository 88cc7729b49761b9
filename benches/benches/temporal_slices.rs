//! Series, the genetics filter and alignment.

use criterion::{BenchmarkId, Criterion, Throughput};
use ndarray::Array2;
use temporal_slices::Series;
use temporal_slices::align::Rotation;
use temporal_slices::genetics::{self, Evidence};

fn series(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("consistency and lead time");
    for years in [10u16, 28, 100] {
        let score =
            |year: u16| (year, (!year.is_multiple_of(3)).then_some(f64::from(year % 5) / 2.0));
        let scores: Vec<_> = (1900..1900 + years).map(score).collect();
        group.throughput(Throughput::Elements(years.into()));
        group.bench_function(BenchmarkId::from_parameter(years), |bencher| {
            bencher.iter(|| {
                let series = Series::new(scores.iter().copied()).unwrap().carried_forward();
                (series.consistency(1.3, None), series.lead_time(1.3, 2000))
            });
        });
    }
}

fn filter(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("linked genes");
    for rows in [10_000u32, 1_000_000] {
        let row = |n: u32| Evidence {
            gene: n % 13_839,
            phenotype: Some(n % 2003),
            year: Some(2000 + (n % 19) as u16),
        };
        let evidence: Vec<_> = (0..rows).map(row).collect();
        group.throughput(Throughput::Elements(rows.into()));
        group.bench_function(BenchmarkId::from_parameter(rows), |bencher| {
            bencher
                .iter(|| genetics::linked_genes(&evidence, Some(2010), |phenotype| phenotype < 50));
        });
    }
}

fn alignment(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("Procrustes on 5,000 anchors, by dimensions");
    group.sample_size(10).throughput(Throughput::Elements(5000));
    for width in [96, 300] {
        let [from, onto] = [1.0, 1.7].map(|pitch| {
            Array2::from_shape_fn((5000, width), |(i, j)| {
                (pitch * ((i + 1) * (j + 1)) as f32).sin()
            })
        });
        group.bench_function(BenchmarkId::from_parameter(width), |bencher| {
            bencher.iter(|| Rotation::fit(from.view(), onto.view()).unwrap());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    series(&mut criterion);
    filter(&mut criterion);
    alignment(&mut criterion);
    criterion.final_summary();
}
