//! Platt scaling: a logistic curve from scores to probabilities.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Platt {
    slope: f64,
    offset: f64,
}

impl Platt {
    pub(crate) fn probability(&self, score: f64) -> f64 {
        1.0 / (1.0 + (-self.slope * score - self.offset).exp())
    }

    /// Fits held-out scores by Newton's method. Platt's softened targets keep the slope finite when
    /// the classes separate; the slope is never negative, so a higher score is never less likely.
    pub(crate) fn fit(scores: &[(f64, bool)]) -> Self {
        let positive = scores.iter().filter(|(_, label)| *label).count() as f64;
        let negative = scores.len() as f64 - positive;
        let target =
            |label| if label { 1.0 - 1.0 / (positive + 2.0) } else { 1.0 / (negative + 2.0) };
        let loss = |curve: &Self| -> f64 {
            let one = |&(score, label): &(f64, bool)| {
                let logit = curve.slope * score + curve.offset;
                logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target(label) * logit
            };
            scores.iter().map(one).sum()
        };
        let prior = Self { slope: 0.0, offset: ((positive + 1.0) / (negative + 1.0)).ln() };
        let mut curve = prior;
        for _ in 0..100 {
            let (mut by_slope, mut by_offset) = (0.0, 0.0);
            let (mut slope_slope, mut slope_offset, mut offset_offset) = (1e-9, 0.0, 1e-9);
            for &(score, label) in scores {
                let probability = curve.probability(score);
                let (miss, spread) =
                    (probability - target(label), probability * (1.0 - probability));
                by_slope += miss * score;
                by_offset += miss;
                slope_slope += spread * score * score;
                slope_offset += spread * score;
                offset_offset += spread;
            }
            let determinant = slope_slope * offset_offset - slope_offset * slope_offset;
            let step = |halvings: i32| {
                let size = 0.5f64.powi(halvings) / determinant;
                Self {
                    slope: curve.slope
                        - size * (offset_offset * by_slope - slope_offset * by_offset),
                    offset: curve.offset
                        - size * (slope_slope * by_offset - slope_offset * by_slope),
                }
            };
            let now = loss(&curve);
            match (0..20).map(step).find(|next| loss(next) < now - 1e-9) {
                Some(next) => curve = next,
                None => break,
            }
        }
        if curve.slope > 0.0 { curve } else { prior }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_that_made_the_labels_is_recovered() {
        let truth = Platt { slope: 2.0, offset: -0.5 };
        let scores: Vec<(f64, bool)> = (-20..=20)
            .map(|step| f64::from(step) / 10.0)
            .flat_map(|score| {
                let share = truth.probability(score);
                (0..500).map(move |draw| (score, (f64::from(draw) + 0.5) / 500.0 < share))
            })
            .collect();
        let fitted = Platt::fit(&scores);
        assert!((fitted.slope - 2.0).abs() < 0.01 && (fitted.offset + 0.5).abs() < 0.01);
    }

    #[test]
    fn separated_and_useless_scores_stay_finite() {
        let separated = Platt::fit(&[(1.0, true), (-1.0, false)]);
        assert!((separated.probability(1.0) - 2.0 / 3.0).abs() < 1e-4);
        assert_eq!(Platt::fit(&[(-1.0, true), (1.0, false)]).probability(9.0), 0.5);
        assert_eq!(Platt::fit(&[(0.0, true), (0.0, false)]).probability(9.0), 0.5);
    }
}
