//! The solvers, against exact values, the conditions of optimality and each other.

use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use relation_svm::Error;
use relation_svm::svm::{ClassWeights, Hyperplane, Params, Rows, fit};

/// Noisy rows of `length` entries, some in columns of their own.
fn problem(count: usize, length: u32, seed: u64) -> (Rows, Vec<bool>) {
    let mut rng = SmallRng::seed_from_u64(seed);
    let (mut rows, mut labels) = (Rows::new(), Vec::new());
    for index in 0..count {
        let label = index % 3 == 0;
        let entry = |slot: u32| {
            let choice =
                rng.random_range(0..if slot.is_multiple_of(2) { 4 } else { 90 }) + u32::from(label);
            (slot * 91 + choice, (length as f32).sqrt().recip())
        };
        rows.push((0..length).map(entry)).unwrap();
        labels.push(label);
    }
    (rows, labels)
}

/// What coordinate descent minimises, at a cost of 1.
fn objective(plane: &Hyperplane, rows: &Rows, labels: &[bool]) -> f32 {
    let hinge = |(row, &label)| (1.0 - plane.score(row) * if label { 1.0 } else { -1.0 }).max(0.0);
    let square: f32 = plane.weights.iter().chain([&plane.bias]).map(|it| it * it).sum();
    square / 2.0 + rows.iter().zip(labels).map(hinge).sum::<f32>()
}

/// The same method with no shrinking, shuffling or folding.
fn plain_descent(rows: &Rows, labels: &[bool]) -> Hyperplane {
    let mut plane = Hyperplane { weights: vec![0.0; rows.columns()], bias: 0.0 };
    let mut alphas = vec![0.0; rows.len()];
    for _ in 0..1000 {
        for ((row, &label), alpha) in rows.iter().zip(labels).zip(&mut alphas) {
            let sign = if label { 1.0 } else { -1.0 };
            let square = row.iter().map(|it| it.1 * it.1).sum::<f32>() + 1.0;
            let next = f32::clamp(*alpha - (sign * plane.score(row) - 1.0) / square, 0.0, 1.0);
            let change = sign * (next - std::mem::replace(alpha, next));
            plane.bias += change;
            row.iter()
                .for_each(|&(column, value)| plane.weights[column as usize] += change * value);
        }
    }
    plane
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]
    #[test]
    fn descent_reaches_the_plain_optimum(
        count in 2..30usize,
        length in prop::sample::select(&[0u32, 1, 15, 17, 300][..]),
        seed: u64,
    ) {
        let (rows, labels) = problem(count, length, seed);
        let plane = fit(&rows, &labels, &Params::default().tolerance(1e-4).check()?)?;
        let best = objective(&plain_descent(&rows, &labels), &rows, &labels);
        prop_assert!((objective(&plane, &rows, &labels) - best).abs() < 0.01);
    }
}

#[test]
fn class_weights_decide_a_tie() {
    let mut rows = Rows::new();
    (0..4).for_each(|_| rows.push([(0, 1.0)]).unwrap());
    let score = |weights| {
        let params = Params::default().class_weights(weights).check().unwrap();
        fit(&rows, &[true, false, false, false], &params).unwrap().score(rows.row(0))
    };
    assert!((score(ClassWeights::Equal) + 1.0).abs() < 0.02);
    assert!(score(ClassWeights::Balanced).abs() < 0.02);
    assert!((score(ClassWeights::Given { positive: 9.0, negative: 1.0 }) - 1.0).abs() < 0.02);
}

#[test]
fn bad_problems_are_errors() {
    let (mut rows, labels) = problem(60, 15, 1);
    let params = Params::default().check().unwrap();
    assert!(matches!(fit(&rows, &[true; 60], &params), Err(Error::OneClass { .. })));
    assert!(matches!(fit(&rows, &labels[1..], &params), Err(Error::Length { .. })));
    let hurried = Params::default().max_passes(1).check().unwrap();
    assert_eq!(fit(&rows, &labels, &hurried), Err(Error::NotConverged));
    assert_eq!(rows.push([(0, f32::NAN)]), Err(Error::Row(60)));
    assert_eq!(rows.push([(3, 1.0), (3, 1.0)]), Err(Error::Row(60)));
    assert!(Params::default().cost(0.0).check().is_err());
}

#[cfg(feature = "smo")]
#[test]
fn smo_agrees_with_descent_and_has_a_limit() {
    use relation_svm::svm::Solver;

    let (rows, labels) = problem(300, 8, 1);
    let (unseen, _) = problem(1000, 8, 2);
    for params in [Params::default(), Params::default().class_weights(ClassWeights::Balanced)] {
        let [smo, descent] = [Solver::Smo, Solver::Descent]
            .map(|solver| fit(&rows, &labels, &params.solver(solver).check().unwrap()).unwrap());
        let same = |row: &&[_]| (smo.score(row) > 0.0) == (descent.score(row) > 0.0);
        assert!(unseen.iter().filter(same).count() >= 990);
    }
    let smo = Params::default().solver(Solver::Smo).cost(1e-3).check().unwrap();
    let (two, labels) = problem(2, 8, 1);
    let plane = fit(&two, &labels, &smo).unwrap();
    assert!(plane.score(two.row(0)) > 0.0 && plane.score(two.row(1)) < 0.0);
    let (rows, labels) = problem(5001, 1, 1);
    assert!(matches!(fit(&rows, &labels, &smo), Err(Error::TooManyRows { .. })));
}
