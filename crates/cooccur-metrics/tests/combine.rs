//! The fitted combination, on examples whose true log-odds are known.

use cooccur_metrics::Error;
use cooccur_metrics::combine::{Examples, Model, Params, Shape};

/// Every point of a grid, as a positive and a negative weighted by its true probability.
fn fit(shapes: [Shape; 2], log_odds: impl Fn(f64, Option<f64>) -> f64) -> Model {
    let mut examples = Examples::new([("x", shapes[0]), ("y", shapes[1])]);
    for x in (0..=6).map(f64::from) {
        for y in [None, Some(0.0), Some(1.0)] {
            let p = 1.0 / (1.0 + (-log_odds(x, y)).exp());
            examples.push(&[Some(x), y], true, 1e6 * p).unwrap();
            examples.push(&[Some(x), y], false, 1e6 * (1.0 - p)).unwrap();
        }
    }
    examples.fit(Params::default().check().unwrap()).unwrap()
}

#[test]
fn recovers_a_bent_curve_and_the_weight_of_a_missing_value() {
    let truth = |x: f64, y: Option<f64>| (x - 2.0).max(0.0) - y.unwrap_or(-0.5) - 2.0;
    let scorer = fit([Shape::Rising, Shape::Falling], truth).scorer(&["y", "x"]).unwrap();
    for (x, y) in [(0.0, None), (3.0, Some(1.0)), (6.0, Some(0.0)), (9.0, None), (-4.0, None)] {
        assert!((scorer.log_odds(&[y, Some(x)]) - truth(x, y)).abs() < 1e-3, "{x} {y:?}");
    }
}

#[test]
fn a_rising_curve_never_falls() {
    let model = fit([Shape::Rising, Shape::Rising], |x, y| -(x - 4.0).abs() - y.unwrap_or(-1.0));
    assert!(model.terms[0].points.is_sorted_by(|a, b| a[1] <= b[1]));
    assert!(model.terms[0].share(Some(4.0)) > model.terms[0].share(Some(0.0)) + 1.0);
    assert_eq!(model.terms[1].share(None), model.terms[1].share(Some(1.0)));
}

#[test]
fn separable_constant_and_absent_signals_stay_finite() {
    let mut examples =
        Examples::new(["split", "constant", "absent"].map(|name| (name, Shape::Free)));
    for label in [true, false] {
        examples.push(&[Some(f64::from(u8::from(label))), Some(7.0), None], label, 1.0).unwrap();
    }
    let scorer = examples.fit(Default::default()).unwrap().scorer(&["split", "constant"]).unwrap();
    assert!((0.5..1.0).contains(&scorer.probability(&[Some(1.0), Some(f64::NAN)])));
}

#[test]
fn bad_examples_and_models_are_refused() {
    let mut examples = Examples::new([("x", Shape::Free)]);
    assert_eq!(examples.push(&[Some(f64::NAN)], true, 1.0), Err(Error::NotFinite(0)));
    assert!(examples.push(&[], true, 1.0).is_err() && examples.push(&[None], true, 0.0).is_err());
    examples.push(&[Some(1.0)], true, 1.0).unwrap();
    assert_eq!(
        examples.fit(Default::default()),
        Err(Error::OneClass { positives: 1, negatives: 0 })
    );

    let mut model = fit([Shape::Free; 2], |x, _| x);
    assert!(matches!(model.scorer(&["x"]), Err(Error::UnknownSignal { name, .. }) if name == "y"));
    model.terms[0].points.reverse();
    assert!(model.scorer(&["x", "y"]).is_err());
}
