//! Tables 1 and 2 of Park et al. (2019), from their counts.

use assoc_eval::{Error, Hits, Rates, trapezoid_auc};

/// The rates for a printed mean FPR, spread over a hundred sets of 2,400 so that it is exact.
fn rates(hits: u64, of: u64, fpr_percent: f64) -> Rates {
    let all = (fpr_percent * 2400.0).round() as u64;
    let sets: Vec<_> = (0..100).map(|set| Hits { hits: (all + set) / 100, of: 2400 }).collect();
    Rates::new(Hits { hits, of }, &sets).unwrap()
}

#[test]
fn table_1() {
    let rows = [
        (1642, 0.39, 0.8420),
        (2039, 1.27, 0.9443),
        (2126, 2.01, 0.9613),
        (2156, 2.59, 0.9653),
        (2169, 3.07, 0.9658),
        (2175, 3.38, 0.9656),
        (2181, 4.19, 0.9628),
        (2181, 4.32, 0.9621),
    ];
    let points = rows.map(|(hits, fpr, f1)| {
        let rates = rates(hits, 2249, fpr);
        assert!((rates.f1 - f1).abs() < 1e-4, "{hits}: {rates:?}");
        (rates.fpr, rates.tpr)
    });
    assert!((trapezoid_auc(points) - 0.980048421520676).abs() < 1e-12);
    // "Ever within five tokens" alone.
    assert!((trapezoid_auc([points[7]]) - 0.9633).abs() < 1e-4);
}

#[test]
fn table_2() {
    for (hits, fpr, f1, printed_ratio) in [
        (1364, 52.29, 0.6146, 1.43),
        (1299, 36.72, 0.6495, 1.94),
        (1123, 23.74, 0.6394, 2.60),
        (910, 15.22, 0.5880, 3.29),
        (773, 10.20, 0.5448, 4.16),
        (646, 6.95, 0.4907, 5.11),
        (505, 4.15, 0.4166, 6.69),
        (406, 2.55, 0.3550, 8.74),
        (344, 1.54, 0.3126, 12.25),
        (264, 0.76, 0.2512, 18.98),
        (248, 0.48, 0.2385, 28.34),
    ] {
        let rates = rates(hits, 1820, fpr);
        assert!((rates.f1 - f1).abs() < 1e-4, "{hits}: {rates:?}");
        assert!((rates.enrichment().unwrap() / printed_ratio - 1.0).abs() < 0.01);
    }
}

#[test]
fn rates_need_both_classes() {
    let error = Rates::new(Hits { hits: 1, of: 2 }, &[Hits::default()]);
    assert_eq!(error, Err(Error::OneClass { positives: 2, negatives: 0 }));
}
