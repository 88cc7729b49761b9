//! The counter against a count of every pair of mentions.

use std::collections::{BTreeMap, BTreeSet};

use cooccur_metrics::{Counter, Counts, Mention, PairCounts, Params, Windows};
use proptest::prelude::*;

fn count(params: Params, documents: &[Vec<Mention>]) -> Counts {
    let mut counter = Counter::new(params.check().unwrap());
    documents.iter().for_each(|mentions| counter.add(mentions, 100));
    counter.finish()
}

fn mention(concept: u32, position: u32) -> Mention {
    Mention { concept, position, sentence: position / 8 }
}

fn naive(documents: &[Vec<Mention>], cross: bool) -> Vec<PairCounts> {
    let mut pairs = BTreeMap::<_, [BTreeSet<_>; 3]>::new();
    for (document, mentions) in documents.iter().enumerate() {
        for (x, y) in mentions.iter().flat_map(|x| mentions.iter().map(move |y| (x, y))) {
            if x.concept < y.concept && x.position != y.position {
                let [windows, sentences, documents] =
                    pairs.entry((x.concept, y.concept)).or_default();
                let together = x.sentence == y.sentence;
                if x.position.abs_diff(y.position) <= 5 && (cross || together) {
                    windows.insert((document, x.position, y.position));
                }
                sentences.extend(together.then_some((document, x.sentence, 0)));
                documents.insert((document, 0, 0));
            }
        }
    }
    let rows = pairs.into_iter().map(|((a, b), sets)| {
        let [window, sentences, documents] = sets.map(|set| set.len() as u32);
        PairCounts { a, b, window, sentences, documents }
    });
    rows.collect()
}

fn documents() -> impl Strategy<Value = Vec<Vec<Mention>>> {
    let concept = || prop_oneof![0u32..6, 4090u32..4100];
    let any_order = prop::collection::vec((0u32..40, concept()), 0..17);
    let in_order = prop::collection::btree_map(0u32..90, concept(), 0..30).prop_map(Vec::from_iter);
    let document = prop_oneof![any_order, in_order]
        .prop_map(|found| found.into_iter().map(|(at, concept)| mention(concept, at)).collect());
    prop::collection::vec(document, 0..6)
}

proptest! {
    #[test]
    fn matches_the_naive_count(documents in documents(), cross: bool) {
        let counts = count(Params::default().cross_sentences(cross), &documents);
        prop_assert_eq!(counts.pairs, naive(&documents, cross));
    }

    #[test]
    fn windows_agree_with_the_counter(
        texts in prop::collection::vec(prop::collection::vec(prop_oneof![0u32..4, 0u32..9000], 0..300), 0..4),
        window in 1u32..10,
    ) {
        let params = Params::default().window(window);
        let mentions = |text: &Vec<u32>| text.iter().zip(0..).map(|(&id, at)| mention(id, at)).collect();
        let tokens = texts.concat();
        let counts = count(params, &texts.iter().map(mentions).collect::<Vec<_>>());
        let counts = Counts { tokens: tokens.len() as u64, ..counts };
        let offsets: Vec<u64> = (0..=texts.len()).map(|n| texts[..n].concat().len() as u64).collect();
        let windows = Windows::count(&tokens, &offsets, params.check().unwrap()).unwrap();
        let adjacent = counts.pairs.iter().filter(|pair| pair.window > 0);
        let found: BTreeSet<_> = windows.pairs().map(|(a, b, count)| (a.min(b), a.max(b), count)).collect();
        prop_assert!(found.into_iter().eq(adjacent.map(|pair| (pair.a, pair.b, pair.window))));
        for (a, b, score) in windows.local_scores() {
            prop_assert_eq!(windows.adjacency(b, a), counts.adjacency(b, a));
            prop_assert!((score.0 - counts.adjacency(a, b).local_score().0).abs() < 1e-12);
        }
    }

    #[test]
    fn parts_add_up_to_the_whole(early in documents(), late in documents()) {
        let mut merged = count(Params::default(), &early);
        merged.merge(&count(Params::default(), &late));
        prop_assert_eq!(merged, count(Params::default(), &[early, late].concat()));
    }
}

#[test]
fn totals_count_mentions_and_documents() {
    let documents =
        [vec![mention(3, 0), mention(3, 9), mention(3, 9)], vec![], vec![mention(3, 1)]];
    let counts = count(Params::default(), &documents);
    assert_eq!((counts.tokens, counts.documents), (300, 3));
    assert_eq!((counts.concept(3).mentions, counts.concept(3).documents), (3, 2));
}

#[test]
fn a_crowded_document_counts_only_what_is_adjacent() {
    let list: Vec<_> = (0..5000).map(|index| mention(index, index)).collect();
    let counts = count(Params::default(), &[list]);
    assert_eq!((counts.crowded, counts.pairs.len()), (1, 5000 * 5 - 15));
    assert_eq!(counts.pair(0, 5), PairCounts { a: 0, b: 5, window: 1, sentences: 1, documents: 1 });
}

#[test]
fn counts_survive_many_batches() {
    let document: Vec<_> = (0..200).map(|index| mention(index, index)).collect();
    let counts = count(Params::default(), &vec![document; 4000]);
    let expected = PairCounts { a: 1, b: 2, window: 4000, sentences: 4000, documents: 4000 };
    assert_eq!(counts.pair(2, 1), expected);
}

#[test]
fn the_composite_score_pools_before_the_formula() {
    let mut documents = vec![vec![mention(0, 0), mention(2, 1)]; 6];
    documents.extend(vec![vec![mention(1, 0), mention(3, 1)]; 4]);
    for (concept, alone) in [(0, 54), (1, 36), (2, 694), (3, 296)] {
        documents.extend(vec![vec![mention(concept, 0)]; alone]);
    }
    let counts = Counts { tokens: 1_000_000, ..count(Params::default(), &documents) };
    let score = counts.composite(&[0, 1, 1], &[2, 3]).local_score();
    assert!((score.0 - 1.4925922877981623).abs() < 1e-12);
}

#[test]
fn windows_of_a_large_vocabulary_at_any_thread_count() {
    let word = |at: u32| (at.wrapping_mul(2_654_435_761) >> 7) % (1 + at % 5 * 1500);
    let tokens: Vec<u32> = (0..30_000).map(word).collect();
    let texts = tokens
        .chunks(1000)
        .map(|text| text.iter().zip(0..).map(|(&id, at)| mention(id, at)).collect());
    let texts: Vec<_> = texts.collect();
    let offsets: Vec<u64> = (0..=30).map(|text| text * 1000).collect();
    for (threads, window) in [(1, 5), (3, 9)] {
        let params = Params::default().window(window).max_concepts(0);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let windows = pool.install(|| Windows::count(&tokens, &offsets, params.check()?)).unwrap();
        let mut found: Vec<_> = windows.pairs().map(|(a, b, n)| (a.min(b), a.max(b), n)).collect();
        found.sort_unstable();
        let expected = count(params, &texts).pairs;
        assert!(found.into_iter().eq(expected.iter().map(|pair| (pair.a, pair.b, pair.window))));
    }
}
