//! Likeness through neighbours, vectors and relatives.

use cooccur_metrics::neighbours::{Family, Likeness, Node, Profiles, Space};
use ndarray::array;

/// Diseases 0 to 3 and genes 4 to 7. Diseases 0 and 1 are children of 2; 0 never occurs.
fn profiles(scale: u64, spaces: &[Space], parents: &[[u32; 2]]) -> Profiles<'static> {
    let documents = [0, 900, 900, 900, 900, 900, 900, 900].map(|count| count * scale);
    let pairs = [(1, 4), (4, 5), (3, 6), (6, 7)];
    let node = |id: u32| {
        let others = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|pair| pair.0 == id);
        Node::new(
            id,
            (id / 4) as u8,
            &documents,
            100_000 * scale,
            others.map(|pair| (pair.1, 300 * scale)),
        )
    };
    Profiles::new(&(0..8).map(node).collect::<Vec<_>>(), spaces, parents.iter().copied())
}

fn compare(profiles: &Profiles, disease: u32, gene: u32) -> Option<Likeness> {
    let mut family = Family::new(profiles);
    // What was in focus before must leave no trace.
    family.focus(3);
    family.focus(disease);
    family.compare(gene)
}

#[test]
fn a_concept_that_never_occurs_is_known_only_through_relatives() {
    assert_eq!(compare(&profiles(1, &[], &[]), 0, 4), None);
    let related = profiles(1, &[], &[[0, 2], [1, 2]]);
    let [direct, indirect, unrelated] = [4, 5, 6].map(|gene| compare(&related, 0, gene).unwrap());
    assert!(direct.neighbours > indirect.neighbours && indirect.neighbours > 0.0);
    assert!(direct.relatives > 0.0 && indirect.relatives == 0.0);
    assert_eq!(unrelated, Likeness { neighbours: 0.0, context: None, relatives: 0.0 });
    // A concept's own neighbours are not its relatives'.
    assert_eq!(compare(&related, 1, 4).unwrap().relatives, 0.0);
}

#[test]
fn a_larger_corpus_with_the_same_shares_gives_the_same_likeness() {
    let [small, large] = [1, 1000].map(|scale| compare(&profiles(scale, &[], &[]), 1, 5).unwrap());
    assert!((small.neighbours - large.neighbours).abs() < 5e-3);
}

#[test]
fn a_gene_without_a_vector_takes_its_neighbours() {
    let vectors = array![[1.0, 0.1], [0.1, 1.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
    let rows = vec![(1, 0), (3, 1), (4, 2), (6, 3), (7, 4), (2, 99)];
    let profiles = profiles(1, &[Space { vectors: vectors.view(), rows, weight: 5.0 }], &[]);
    let context = |gene| compare(&profiles, 1, gene).unwrap().context.unwrap();
    assert!(context(5) > 0.8 && context(7) < -0.5);
}

#[test]
fn meeting_as_often_as_chance_makes_no_neighbour() {
    let neighbours = |shared| {
        let node = Node::new(0, 0, &[100, 100], 1000, [(1, shared)]);
        Profiles::new(&[node], &[], []).get(0).0.len()
    };
    assert_eq!((neighbours(12), neighbours(15)), (1, 2));
}

#[test]
fn a_cycle_of_parents_ends() {
    let cyclic = profiles(1, &[], &[[0, 1], [1, 0], [1, 1]]);
    assert!(compare(&cyclic, 0, 4).unwrap().neighbours > 0.5);
}
