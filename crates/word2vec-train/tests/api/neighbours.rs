use ndarray::{Array2, array, s};
use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use word2vec_train::{Error, Neighbours, Vectors};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]
    #[test]
    fn both_searches_match_a_full_sort(
        rows in prop::sample::select(&[0, 1, 17, 1100]),
        queries in prop::sample::select(&[0, 1, 130]),
        width in prop::sample::select(&[1, 15, 17]),
        count in prop::sample::select(&[0, 1, 10, usize::MAX]),
        seed: u64,
    ) {
        // Small whole numbers make the products exact, and many ties.
        let mut rng = SmallRng::seed_from_u64(seed);
        let matrix = Array2::from_shape_fn((rows, width), |_| rng.random_range(-2..3) as f32);
        let queries = Array2::from_shape_fn((queries, width), |_| rng.random_range(1..4) as f32);
        let search = Neighbours::new(matrix.view());
        let batch = search.nearest_batch(queries.view(), count, |at, row| row != at).unwrap();
        prop_assert_eq!(batch.len(), queries.nrows());
        for (at, (query, found)) in queries.outer_iter().zip(batch).enumerate() {
            let cosines = matrix.outer_iter().map(|row| {
                (row.dot(&query) / (query.dot(&query).sqrt() * row.dot(&row).sqrt())).clamp(-1.0, 1.0)
            });
            let mut all: Vec<_> =
                cosines.enumerate().filter(|&(row, cosine)| row != at && !cosine.is_nan()).collect();
            all.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap());
            all.truncate(count);
            prop_assert_eq!(&found, &search.nearest(query, count, |row| row != at).unwrap());
            prop_assert_eq!(found.iter().map(|one| (one.row, one.cosine)).collect::<Vec<_>>(), all);
        }
    }
}

fn royals() -> Vectors {
    let matrix = array![
        [1.0, 0.0, 0.0],
        [0.0, 3.0, 0.0],
        [2.0, 0.0, 2.0],
        [0.0, 1.0, 1.0],
        [0.0, 0.0, 1.0],
        [0.0, 0.0, 0.0]
    ];
    Vectors::new(["man", "woman", "king", "queen", "throne", "void"], matrix.view()).unwrap()
}

#[test]
fn analogies_leave_out_the_words_asked() {
    let vectors = royals();
    let questions = [["man", "king", "woman"], ["queen", "woman", "king"]];
    let batch = vectors.analogy_batch(&questions, 1).unwrap();
    assert_eq!([batch[0][0].0, batch[1][0].0], ["queen", "man"]);
    let names: Vec<_> = vectors.analogy(questions[0], 9).unwrap().iter().map(|one| one.0).collect();
    assert_eq!(names, ["queen", "throne"]);
    assert_eq!(
        vectors.nearest_batch(&["woman"], 1).unwrap(),
        [vectors.nearest("woman", 1).unwrap()]
    );
    assert!((vectors.similarity("king", "queen").unwrap() - 0.5).abs() < 1e-6);
}

#[test]
fn a_query_with_no_answer_is_an_error() {
    let vectors = royals();
    assert!(matches!(vectors.nearest("duke", 1), Err(Error::UnknownWord(word)) if word == "duke"));
    assert!(matches!(vectors.nearest("void", 1), Err(Error::NoDirection)));
    assert!(matches!(vectors.similarity("man", "void"), Err(Error::NoDirection)));
    let short = vectors.neighbours().nearest(vectors.matrix().slice(s![0, ..2]), 1, |_| true);
    assert!(matches!(short, Err(Error::Mismatch(_))));
}
