//! Exact values, bad input, and agreement with plain power iteration.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use citation_rank::{
    Dropped, Error, Evidence, Graph, GraphBuilder, Method, Params, Query, Ranks, Scale, author_key,
    author_weights,
};
use proptest::prelude::*;

/// B cites A; C cites A and B; D cites C.
const EDGES: [(u64, u64); 4] = [(1, 0), (2, 0), (2, 1), (3, 2)];

fn graph(years: &[(u64, u16)], edges: &[(u64, u64)]) -> Graph {
    let mut builder = GraphBuilder::new();
    builder.citations(edges.iter().copied()).unwrap();
    for &(paper, year) in years {
        builder.paper(paper, Some(year)).unwrap();
    }
    builder.build()
}

fn solve(graph: &Graph, params: Params) -> Ranks<'_> {
    graph.pagerank(&params.check().unwrap()).unwrap()
}

#[track_caller]
fn assert_ranks(ranks: &Ranks<'_>, expected: &[f64]) {
    let found: Vec<f64> = ranks.iter().map(|(_, rank)| rank).collect();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

#[test]
fn both_scales_match_exact_fractions_in_one_sweep() {
    let graph = graph(&[], &EDGES);
    let paper = solve(&graph, Params::default().scale(Scale::Paper));
    assert_ranks(&paper, &[0.495684375, 0.2679375, 0.2775, 0.15]);
    assert_eq!(paper.convergence().sweeps, 1);
    let shares = [0.416149166, 0.224945495, 0.232973641, 0.125931698];
    assert_ranks(&solve(&graph, Params::default()), &shares);
}

#[test]
fn dangling_rank_follows_the_teleport_vector() {
    let graph = graph(&[(0, 2000), (1, 2001), (2, 2002), (3, 2003)], &EDGES);
    let weight = |paper| [0.25, 0.5, 1.0, 2.0][paper as usize];
    let with = |scale| graph.personalized(&Params::default().scale(scale).check().unwrap(), weight);
    assert_ranks(&with(Scale::Paper).unwrap(), &[0.41968125, 0.247125, 0.405, 0.3]);
    let shares = [0.305933327, 0.180145702, 0.295231196, 0.218689775];
    assert_ranks(&with(Scale::Probability).unwrap(), &shares);
    // Halving each year gives the same weights, scaled to a mean of 1.
    let halving = Params::default().time_constant(1.0 / 2f64.ln());
    assert_ranks(&solve(&graph, halving), &shares);
    let newest = solve(&graph, halving.scale(Scale::Paper)).get(3).unwrap();
    assert!((newest - 0.15 * 2.0 / 0.9375).abs() < 1e-12);
}

#[test]
fn self_citations_and_repeats_are_dropped_and_counted() {
    let graph = graph(&[], &[(5, 9), (5, 9), (5, 5), (9, 9)]);
    assert_eq!(graph.dropped(), Dropped { self_citations: 2, repeated: 1 });
    assert_eq!((graph.citation_count(), graph.undated_citation_count()), (1, 1));
    assert_ranks(&solve(&graph, Params::default()), &[0.3508771930, 0.6491228070]);
}

#[test]
fn empty_graphs_and_lone_papers_have_ranks() {
    assert_ranks(&solve(&graph(&[], &[]), Params::default().time_constant(3.0)), &[]);
    let lone = graph(&[(u64::MAX, 2020), (0, 2021)], &[]);
    assert_ranks(&solve(&lone, Params::default()), &[0.5, 0.5]);
    assert_ranks(&solve(&lone, Params::default().as_of(2019)), &[]);
    assert_ranks(&solve(&lone, Params::default().time_constant(1e-9)), &[1.0, 0.0]);
}

#[test]
fn a_cycle_converges_or_says_that_it_did_not() {
    let graph = graph(&[], &[(1, 2), (2, 3), (3, 1)]);
    assert_ranks(&solve(&graph, Params::default()), &[1.0 / 3.0; 3]);
    assert_ranks(&solve(&graph, Params::default().damping(0.0)), &[1.0 / 3.0; 3]);
    let short = Params::default().max_sweeps(2).check().unwrap();
    assert!(matches!(graph.pagerank(&short), Err(Error::NotConverged { sweeps: 2, .. })));
    let stopped = graph.pagerank_with(&short, |_| ControlFlow::Break(()));
    assert_eq!(stopped.unwrap_err(), Error::Cancelled);
}

#[test]
fn bad_settings_are_refused() {
    let params = Params::default();
    for bad in [
        params.damping(1.0),
        params.damping(f64::NAN),
        params.tolerance(0.0),
        params.max_sweeps(0),
        params.time_constant(-2.0),
    ] {
        assert!(matches!(bad.check(), Err(Error::Parameter { .. })), "{bad:?}");
    }
    let (graph, params) = (graph(&[], &EDGES), params.check().unwrap());
    assert!(matches!(graph.personalized(&params, |_| -1.0), Err(Error::Teleport { paper: 0, .. })));
    assert_eq!(graph.personalized(&params, |_| 0.0).unwrap_err(), Error::TeleportSum(0.0));
}

#[test]
fn rankings_work_in_both_directions_and_as_of_a_year() {
    let graph = graph(&[(0, 2000), (1, 2001), (2, 2002), (3, 2003)], &EDGES);
    let mut evidence = Evidence::new();
    for (paper, authors) in [vec![1, 2], vec![1], vec![1, 3], vec![4]].into_iter().enumerate() {
        evidence.support(10, 20, paper as u64);
        evidence.support(10, 20, paper as u64);
        evidence.authors(paper as u64, authors);
    }
    // This paper has no authors and is not in the graph.
    evidence.support(11, 20, 99);
    let weights = |year| graph.weights(&Params::default().as_of(year).check().unwrap()).unwrap();

    let genes = evidence.rank(Query::Disease(20), Method::Suppressed, &weights(None));
    assert_eq!(genes.iter().map(|row| row.id).collect::<Vec<_>>(), [10, 11]);
    assert_eq!(genes[0].scores.frequency, 4);
    assert!((genes[0].scores.pagerank - 1.191121875).abs() < 1e-12);
    assert!((genes[0].scores.suppressed - 0.75476875).abs() < 1e-12);
    assert!((genes[1].scores.time_weighted - 0.15).abs() < 1e-12);
    let diseases = evidence.rank(Query::Gene(10), Method::PageRank, &weights(None));
    assert_eq!((diseases[0].id, diseases[0].scores), (20, genes[0].scores));

    let early = evidence.rank(Query::Disease(20), Method::Frequency, &weights(Some(2001)));
    assert_eq!(early.len(), 1);
    assert!((early[0].scores.suppressed - (0.75 * 0.2775 + 0.5 * 0.15)).abs() < 1e-12);
}

#[test]
fn authors_count_once_an_article_and_may_be_unknown() {
    assert_eq!(author_weights([&[1, 1, 2][..], &[1], &[]]), [0.75, 0.5, 1.0]);
    assert_eq!(author_key("van Roe J.-P."), author_key("Van Roe, Jean-Paul"));
    assert_ne!(author_key("Li A"), author_key("Lia"));
    assert_ne!(author_key("Kidney Study Group"), author_key("Kidney Study Gathering"));
}

/// PageRank by its definition.
fn power_iteration(edges: &[(u64, u64)]) -> Vec<f64> {
    let papers: BTreeSet<u64> = edges.iter().flat_map(|&(a, b)| [a, b]).collect();
    let edges: BTreeSet<_> = edges.iter().filter(|(a, b)| a != b).collect();
    let share = 1.0 / papers.len() as f64;
    let mut ranks: BTreeMap<u64, f64> = papers.iter().map(|&paper| (paper, share)).collect();
    let degrees: BTreeMap<u64, usize> =
        papers.iter().map(|&p| (p, edges.iter().filter(|edge| edge.0 == p).count())).collect();
    for _ in 0..200 {
        let dangling: f64 = papers.iter().filter(|p| degrees[p] == 0).map(|p| ranks[p]).sum();
        let mut next: BTreeMap<u64, f64> =
            papers.iter().map(|&paper| (paper, (0.15 + 0.85 * dangling) * share)).collect();
        for (citing, cited) in &edges {
            *next.get_mut(cited).unwrap() += 0.85 * ranks[citing] / degrees[citing] as f64;
        }
        ranks = next;
    }
    ranks.into_values().collect()
}

proptest! {
    #[test]
    fn any_graph_matches_power_iteration(
        edges in prop::collection::vec((0..40u64, 0..40u64), 0..300),
        years in prop::collection::vec(1990..2000u16, 0..20),
    ) {
        let years: Vec<_> = edges.iter().map(|edge| edge.0).zip(years).collect();
        let graph = graph(&years, &edges);
        let ranks = solve(&graph, Params::default());
        let expected = power_iteration(&edges);
        assert_ranks(&ranks, &expected);
        let error: f64 = ranks.iter().zip(expected).map(|((_, a), b)| (a - b).abs()).sum();
        prop_assert!(error <= ranks.convergence().error + 1e-13);
    }

    #[test]
    fn later_papers_change_no_bit_of_an_earlier_year(
        edges in prop::collection::vec((0..30u64, 0..40u64), 0..200),
        years in prop::collection::vec(1990..2000u16, 30),
        time_constant in prop::option::of(1.0..20.0),
    ) {
        let all: Vec<(u64, u16)> = (0..).zip(years.iter().copied()).collect();
        let early: Vec<_> = all.iter().copied().filter(|paper| paper.1 <= 1995).collect();
        let known: Vec<_> = edges.iter().copied().filter(|e| years[e.0 as usize] <= 1995).collect();
        let params = Params::default().time_constant(time_constant);
        let ranks = |graph: Graph, params| solve(&graph, params).iter().collect::<Vec<_>>();
        let then = ranks(graph(&early, &known), params);
        prop_assert_eq!(ranks(graph(&all, &edges), params.as_of(1995)), then);
    }
}
