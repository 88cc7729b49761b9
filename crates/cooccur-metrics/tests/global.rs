//! Global Scores against cosines in double precision and a plain count.

use cooccur_metrics::Error;
use cooccur_metrics::global::{self, Collection, Controls, GlobalScore, MISSING, Rank};
use ndarray::{Array2, array};
use proptest::prelude::*;

/// Vectors in a plane, whole degrees apart, so that the order of cosines is known exactly.
fn fan(degrees: &[u32]) -> Array2<f32> {
    // The slight bend separates the two sides of a query; equal angles still tie.
    let angle = |row: usize| (degrees[row] as f32).powf(1.1).to_radians() / 2.0;
    Array2::from_shape_fn((degrees.len(), 2), |(row, axis)| {
        (angle(row) - axis as f32 * std::f32::consts::FRAC_PI_2).cos()
    })
}

fn naive(vectors: &Array2<f32>, a: u32, b: u32, control: &[u32]) -> [u32; 2] {
    let vectors = vectors.mapv(f64::from);
    let cosine = |row: u32| vectors.row(a as usize).dot(&vectors.row(row as usize));
    let others = || control.iter().filter(|&&row| row != a && row != b);
    [1e-5, -1e-5]
        .map(|slack| 1 + others().filter(|&&row| cosine(row) >= cosine(b) + slack).count() as u32)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_pair_and_a_row_match_the_naive_rank(degrees in prop::collection::vec(0u32..90, 18)) {
        let vectors = fan(&degrees);
        let rows: Vec<u32> = (1..18).collect();
        let control = Collection::new(vectors.view(), &rows).unwrap();
        for a in [0, 1] {
            let places = global::row(vectors.view(), a, &control).unwrap();
            for (&b, place) in rows.iter().zip(places) {
                prop_assert_eq!(place, global::pair(vectors.view(), a, b, &control).unwrap());
                prop_assert_eq!(place.is_none(), a == b);
                if let Some(place) = place {
                    let [best, worst] = naive(&vectors, a, b, &rows);
                    prop_assert!((best..=worst).contains(&place.rank));
                    prop_assert_eq!(place.of, 17 - a);
                }
            }
        }
    }

    #[test]
    fn all_pairs_is_the_best_of_single_pairs(
        degrees in prop::collection::vec(0u32..90, 30),
        a in prop::collection::vec(prop::collection::vec(0u32..20, 0..3), 0..20),
        b in prop::collection::vec(prop::collection::vec(15u32..30, 0..3), 0..20),
    ) {
        let vectors = fan(&degrees);
        let [first, second] = [&a, &b].map(|side| Collection::grouped(vectors.view(), side).unwrap());
        let score = |from, to, control| {
            let place = global::pair(vectors.view(), from, to, control).unwrap();
            place.map_or(MISSING, |place| place.score().0 as f32)
        };
        for controls in [Controls::First, Controls::Second, Controls::Both] {
            let mut out = vec![9.0; a.len() * b.len()];
            global::all_pairs(&first, &second, controls, &mut out).unwrap();
            for (cell, found) in out.into_iter().enumerate() {
                let mut best = MISSING;
                for &x in &a[cell / b.len()] {
                    for &y in &b[cell % b.len()] {
                        if controls != Controls::First {
                            best = best.max(score(x, y, &second));
                        }
                        if controls != Controls::Second {
                            best = best.max(score(y, x, &first));
                        }
                    }
                }
                prop_assert_eq!(found, best);
            }
        }
    }
}

#[test]
fn blocks_and_threads_change_nothing() {
    let vectors =
        Array2::from_shape_fn((1000, 300), |(i, j)| ((i * 301 + j * j * i) as f32).sin() + 0.1);
    let rows: Vec<u32> = (0..1000).collect();
    let [a, b] =
        [&rows[..700], &rows[700..]].map(|rows| Collection::new(vectors.view(), rows).unwrap());
    let [one, three] = [1, 3].map(|threads| {
        let mut out = vec![0.0; 700 * 300];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| global::all_pairs(&a, &b, Controls::Second, &mut out)).unwrap();
        out
    });
    assert_eq!(one, three);
    for row in [0, 255, 256, 699] {
        let places = global::row(vectors.view(), row as u32, &b).unwrap();
        let scores: Vec<f32> = places.iter().map(|place| place.unwrap().score().0 as f32).collect();
        assert_eq!(one[row * 300..][..300], scores);
    }
}

#[test]
fn ties_take_the_worst_rank_and_an_outsider_joins_the_control() {
    let vectors = array![[1.0, 0.0], [1.0, 1.0], [2.0, 2.0], [0.0, 1.0], [4.0, 4.0]];
    let control = Collection::new(vectors.view(), &[1, 2, 3]).unwrap();
    assert_eq!(global::pair(vectors.view(), 0, 1, &control), Ok(Some(Rank { rank: 2, of: 3 })));
    assert_eq!(global::pair(vectors.view(), 0, 4, &control), Ok(Some(Rank { rank: 3, of: 4 })));
}

#[test]
fn exact_values() {
    for (rank, of, expected) in [
        (5, 100, 1.3010299957),
        (6, 100, 1.2218487496),
        (693, 13_839, 1.3003714747),
        (694, 13_839, 1.2997452389),
    ] {
        assert!((Rank { rank, of }.score().0 - expected).abs() < 1e-10);
    }
    for (percentile, expected) in [(99.0, 2.0), (85.0, 0.823909), (25.0, 0.124939)] {
        let cutoff = GlobalScore::at_percentile(percentile);
        assert!((cutoff.0 - expected).abs() < 1e-6);
        assert!((cutoff.percentile() - percentile).abs() < 1e-9);
    }
}

#[test]
fn bad_rows_and_sizes_are_errors() {
    let vectors = array![[1.0, 0.0], [0.0, 0.0], [f32::NAN, 1.0]];
    let collection = |row| Collection::new(vectors.view(), &[row]);
    assert_eq!(collection(1).unwrap_err(), Error::NoDirection(1));
    assert_eq!(collection(2).unwrap_err(), Error::NoDirection(2));
    assert_eq!(collection(3).unwrap_err(), Error::NoSuchRow { row: 3, rows: 3 });
    let one = collection(0).unwrap();
    assert!(global::all_pairs(&one, &one, Controls::Both, &mut [0.0; 2]).is_err());
}
