//! Building a citation graph, solving PageRank and scoring a pair.

use citation_rank::{Article, CheckedParams, Scores};
use criterion::{BenchmarkId, Criterion, Throughput};
use litmine_benches::citations;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("citation-rank");
    for papers in [2_000, 20_000, 200_000] {
        let build = || citations::graph(papers, 15 * papers).unwrap();
        let graph = build();
        group.throughput(Throughput::Elements(graph.citation_count() as u64));
        group.bench_function(BenchmarkId::new("generate and build", papers), |b| b.iter(build));
        group.bench_function(BenchmarkId::new("pagerank", papers), |b| {
            b.iter(|| graph.pagerank(&CheckedParams::default()).unwrap())
        });
    }
    for count in [10, 1_000, 100_000] {
        let authors: Vec<u32> = (0..6 * count).map(|slot| slot * 7 % (2 * count)).collect();
        let article = |authors| Article { pagerank: 0.2, time_weighted: 0.1, authors };
        let articles: Vec<_> = authors.chunks(6).map(article).collect();
        group.throughput(Throughput::Elements(count.into()));
        group.bench_function(BenchmarkId::new("scores", count), |b| {
            b.iter(|| Scores::of(&articles))
        });
    }
    group.finish();
    criterion.final_summary();
}
