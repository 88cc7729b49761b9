//! The metric kernels.

use std::hint::black_box;

use cooccur_metrics::combine::{Examples, Shape};
use cooccur_metrics::global::{self, Collection, Controls};
use cooccur_metrics::neighbours::{Family, Node, Profiles, Space};
use cooccur_metrics::{Adjacency, Counter, Mention, Windows, baseline};
use criterion::{BenchmarkId, Criterion, Throughput};
use ndarray::Array2;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// Ids below `vocabulary`, with frequencies that fall as words' do.
fn zipf(count: usize, vocabulary: u32) -> Vec<u32> {
    let mut random = SmallRng::seed_from_u64(1);
    (0..count).map(|_| f64::from(vocabulary).powf(random.random()) as u32 - 1).collect()
}

fn vectors(rows: usize, width: usize) -> Array2<f32> {
    let mut random = SmallRng::seed_from_u64(2);
    Array2::from_shape_simple_fn((rows, width), || random.random_range(-1.0..1.0))
}

/// Times one job, whose size is also its throughput.
fn measure<T>(criterion: &mut Criterion, name: &str, size: usize, mut job: impl FnMut() -> T) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).throughput(Throughput::Elements(size as u64));
    group.bench_function(BenchmarkId::from_parameter(size), |bencher| bencher.iter(&mut job));
}

fn counting(criterion: &mut Criterion) {
    for size in [20_000, 200_000, 2_000_000] {
        let ids = zipf(size, 50_000);
        let mention =
            |(&concept, at): (&u32, u32)| Mention { concept, position: at * 4, sentence: at / 3 };
        let documents: Vec<Vec<_>> =
            ids.chunks(12).map(|ids| ids.iter().zip(0..).map(mention).collect()).collect();
        measure(criterion, "count mentions", size, || {
            let mut counter = Counter::default();
            documents.iter().for_each(|mentions| counter.add(mentions, 200));
            counter.finish()
        });
        let offsets: Vec<u64> = (0..=size as u64).step_by(200).collect();
        measure(criterion, "windows and LS of all tokens", size, || {
            let windows = Windows::count(&ids, &offsets, Default::default()).unwrap();
            windows.local_scores().map(|pair| pair.2.0).sum::<f64>()
        });
    }
}

fn formulas(criterion: &mut Criterion) {
    for size in [1000, 100_000] {
        let counts: Vec<u64> = zipf(size, 500).into_iter().map(|n| u64::from(n) + 1).collect();
        let sum = |score: fn(u64) -> f64| black_box(&counts).iter().map(|&n| score(n)).sum::<f64>();
        fn adjacency(together: u64) -> Adjacency {
            Adjacency { together, a: 9000, b: 4000, tokens: 30_000_000 }
        }
        measure(criterion, "PMI", size, || sum(|n| adjacency(n).pmi().unwrap()));
        measure(criterion, "LS", size, || sum(|n| adjacency(n).local_score().0));
        measure(criterion, "DISEASES", size, || {
            sum(|n| baseline::diseases(n as f64, 9e3, 4e3, 1e6))
        });
        measure(criterion, "KinderMiner", size, || {
            sum(|n| baseline::kinderminer(n, 9000, 4000, 1_000_000).unwrap())
        });
    }
}

fn global_scores(criterion: &mut Criterion) {
    for (diseases, genes) in [(100, 1000), (1000, 4000), (4000, 13_839)] {
        let vectors = vectors(diseases + genes, 300);
        let rows: Vec<u32> = (0..vectors.nrows() as u32).collect();
        let [a, b] = [&rows[..diseases], &rows[diseases..]]
            .map(|it| Collection::new(vectors.view(), it).unwrap());
        measure(criterion, "GS of one pair", genes, || global::pair(vectors.view(), 0, 1, &b));
        measure(criterion, "GS of one row", genes, || global::row(vectors.view(), 0, &b));
        let mut out = vec![0.0; diseases * genes];
        measure(criterion, "GS of all pairs, both ways", out.len(), || {
            global::all_pairs(&a, &b, Controls::Both, &mut out)
        });
    }
}

fn neighbours(criterion: &mut Criterion) {
    for size in [2000, 20_000] {
        let (documents, vectors, others) =
            (vec![100; size], vectors(size, 192), zipf(size * 40, size as u32));
        let node = |(others, id): (&[u32], u32)| {
            Node::new(id, 0, &documents, 1_000_000, others.iter().map(|&it| (it, 2)))
        };
        let nodes: Vec<Node> = others.chunks(40).zip(0..).map(node).collect();
        let spaces = [Space {
            vectors: vectors.view(),
            rows: (0..size as u32).zip(0..).collect(),
            weight: 1.0,
        }];
        let make =
            || Profiles::new(&nodes, &spaces, (1..size as u32).map(|child| [child, child / 8]));
        measure(criterion, "profiles", size, make);
        let profiles = make();
        let mut family = Family::new(&profiles);
        measure(criterion, "likeness of one family to all", size, || {
            family.focus(20);
            (0..size as u32)
                .filter_map(|other| family.compare(other))
                .map(|it| it.neighbours)
                .sum::<f64>()
        });
    }
}

fn combination(criterion: &mut Criterion) {
    for size in [2000, 50_000] {
        let mut examples = Examples::new((0..12).map(|signal| (signal.to_string(), Shape::Rising)));
        for row in vectors(size, 13).rows() {
            let values: Vec<_> = row.iter().take(12).map(|&value| Some(f64::from(value))).collect();
            examples.push(&values, row.sum() > 2.0, 1.0).unwrap();
        }
        measure(criterion, "fit twelve signals", size, || examples.fit(Default::default()));
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    counting(&mut criterion);
    formulas(&mut criterion);
    global_scores(&mut criterion);
    neighbours(&mut criterion);
    combination(&mut criterion);
    criterion.final_summary();
}
