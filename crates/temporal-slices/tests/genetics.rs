//! Tables 4 and 5 of Park et al. (2019): the ranks of IL6 and IL6R for giant cell arteritis.

use temporal_slices::genetics::{self, Evidence, Standing};

const GENES: u32 = 13_839;
const N: u32 = GENES;

/// The first year at the 99th percentile of a column that ends in 2017 and is last before it starts.
fn first_year(ranks: &[u32]) -> Option<u16> {
    let standings = ranks.iter().rev().map(|&rank| Standing { rank, of: GENES });
    genetics::first_year((1990..=2017).rev().zip(standings), 99)
}

#[test]
fn table_4() {
    let ls = first_year(&[14, 8, 9, 12, 7, 10, 6, 4, 4, 4, 4, 4]);
    let ls_genetics = first_year(&[360, 506, 721, 4, 2, 2, 2, 1, 3, 3, 2, 2, 2, 2, 2]);
    let gs = first_year(&[
        1668, N, 442, 2489, N, 2127, 1896, 923, 1370, 2587, 317, 1222, 1888, 1472, 209, 857, 1166,
        555, 1538, 292, 330, 257, 259, 452, 637, 208, 63,
    ]);
    let gs_genetics = first_year(&[64, 74, 24, 115, 112, 58, 187, 68, 68, 49, 46, 87, 123, 43, 20]);
    assert_eq!([ls, ls_genetics, gs, gs_genetics], [2006, 2006, 2017, 2003].map(Some));
    assert_eq!(genetics::time_of_significance(ls, gs_genetics), Some(3));
}

#[test]
fn table_5() {
    let ls = first_year(&[74, 77]);
    let ls_genetics = first_year(&[
        360, 506, 721, 1163, 886, 956, 1022, 1457, 1641, 1459, 1437, 1391, 1588, 19, 21,
    ]);
    let gs = first_year(&[
        3396, N, N, N, 253, 1650, 361, 66, 3305, 1407, 827, 597, 2426, 620, 928, 782, 1230, 434,
        182, 332, 113, 26, 57, 8, 10,
    ]);
    let gs_genetics = first_year(&[36, 28, 205, 88, 91, 87, 150, 98, 34, 66, 25, 7, 16, 3, 4]);
    assert_eq!([ls, ls_genetics, gs, gs_genetics], [2016, 2016, 2000, 2003].map(Some));
    assert_eq!(genetics::time_of_significance(ls, gs_genetics), Some(13));
}

#[test]
fn the_denominator_decides() {
    assert!(Standing { rank: 138, of: GENES }.reaches(99));
    assert!(!Standing { rank: 139, of: GENES }.reaches(99));
    assert!(!Standing { rank: 64, of: 360 }.reaches(99));
}

#[test]
fn ties_and_missing_scores_rank_last() {
    let score = |gene: u32| [Some(2.0), Some(0.0), Some(0.0), None][gene as usize];
    let ranks = [0, 1, 2, 3].map(|gene| genetics::rank(gene, &[0, 1, 2, 3], score));
    assert_eq!(ranks, [1, 3, 3, 4].map(Some));
    assert_eq!(genetics::rank(0, &[1, 2], score), None);
}

#[test]
fn evidence_without_a_phenotype_or_a_year_always_counts() {
    let evidence = [
        Evidence { gene: 4, phenotype: None, year: None },
        Evidence { gene: 5, phenotype: None, year: Some(2010) },
        Evidence { gene: 6, phenotype: Some(1), year: None },
    ];
    assert_eq!(genetics::linked_genes(&evidence, Some(2009), |_| false), [4]);
    assert_eq!(genetics::linked_genes(&evidence, None, |_| true), [4, 5, 6]);
}
