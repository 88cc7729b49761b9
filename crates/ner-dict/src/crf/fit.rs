//! AdaGrad on the marginal likelihood, which lets a token have several allowed states.

use super::labels::{LANES, OUTSIDE, STATES, follows};

type Lanes = [f32; LANES];
type States = [f32; STATES];

/// Gradients smaller than this are not applied, so most features never get a weight.
const NEGLIGIBLE: f32 = 0.004;

/// Wrong states get these odds as a head start, so that the right ones must win by a margin.
/// Missing a mention is the dearer mistake, which balances recall against precision.
const WRONG_ODDS: f32 = 2.7;
const MISS_ODDS: f32 = 7.0;
/// Keeps a rare feature's first steps small.
const DAMPING: f32 = 0.5;

/// A feature's weights and their summed squared gradients, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row {
    pub(super) weights: Lanes,
    squares: Lanes,
}

/// One sentence: each token's features, and its allowed states as bits.
#[derive(Default)]
pub(super) struct Sentence {
    pub(super) features: Vec<u32>,
    pub(super) ends: Vec<usize>,
    pub(super) allowed: Vec<u16>,
}

pub(super) struct Fit {
    pub(super) rows: Vec<Row>,
    pub(super) transitions: [States; STATES],
    transition_squares: [States; STATES],
    rate: f32,
    forward: Vec<States>,
}

impl Fit {
    pub(super) fn new(features: usize, rate: f32) -> Self {
        let (transitions, transition_squares, forward) = Default::default();
        Self {
            rows: vec![Row::default(); features],
            transitions,
            transition_squares,
            rate,
            forward,
        }
    }

    /// One step on one sentence, whose features count `gain` times each.
    pub(super) fn step(&mut self, sentence: &Sentence, gain: f32) {
        let features = |token: usize| {
            let start = token.checked_sub(1).map_or(0, |previous| sentence.ends[previous]);
            &sentence.features[start..sentence.ends[token]]
        };
        let (mut free, mut clamped) = (Vec::new(), Vec::new());
        for (token, &allowed) in sentence.allowed.iter().enumerate() {
            let mut scores = [0.0; LANES];
            for &feature in features(token) {
                let weights = &self.rows[feature as usize].weights;
                scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
            }
            let mut odds = [1.0; STATES];
            odds.iter_mut()
                .zip(scores)
                .for_each(|(odds, s)| *odds = (gain * s).clamp(-20.0, 20.0).exp());
            let is_allowed = |state: usize| allowed >> state & 1 == 1;
            let head_start = |state| if state == OUTSIDE { MISS_ODDS } else { WRONG_ODDS };
            free.push(std::array::from_fn(|s| {
                odds[s] * if is_allowed(s) { 1.0 } else { head_start(s) }
            }));
            clamped.push(std::array::from_fn(|s| if is_allowed(s) { odds[s] } else { 0.0 }));
        }
        let moves: [States; STATES] = std::array::from_fn(|from| {
            std::array::from_fn(|to| {
                if follows(from, to) { self.transitions[from][to].exp() } else { 0.0 }
            })
        });
        let expected = marginals(&mut free, &moves, &mut self.forward);
        let wanted = marginals(&mut clamped, &moves, &mut self.forward);
        let Some((expected, wanted)) = expected.zip(wanted) else { return };

        let update = |weights: &mut [f32], squares: &mut [f32], gradient: &[f32]| {
            for ((weight, square), gradient) in weights.iter_mut().zip(squares).zip(gradient) {
                *square += gradient * gradient;
                *weight += self.rate * gradient / (*square + DAMPING).sqrt();
            }
        };
        for (token, (wanted, expected)) in clamped.iter().zip(&free).enumerate() {
            let gradient: Lanes = std::array::from_fn(|lane| wanted[lane] - expected[lane]);
            if gradient.iter().any(|part| part.abs() > NEGLIGIBLE) {
                for &feature in features(token) {
                    let Row { weights, squares } = &mut self.rows[feature as usize];
                    update(weights, squares, &gradient);
                }
            }
        }
        for from in 0..STATES {
            let gradient: States = std::array::from_fn(|to| wanted[from][to] - expected[from][to]);
            update(&mut self.transitions[from], &mut self.transition_squares[from], &gradient);
        }
    }
}

/// Scales to a sum of one, unless there is nothing to scale.
fn normalized(values: States) -> Option<(States, f32)> {
    let sum: f32 = values.iter().sum();
    sum.is_normal().then(|| (values.map(|value| value / sum), sum))
}

/// Replaces each token's odds with its states' probabilities, for a chain that starts and ends
/// outside, and returns how often each move is expected. `None` if no path is possible.
fn marginals(
    odds: &mut [States],
    moves: &[States; STATES],
    forward: &mut Vec<States>,
) -> Option<[States; STATES]> {
    // The floor keeps products clear of subnormal numbers, which are slow.
    let floored = |value: f32| if value < 1e-18 { 0.0 } else { value };
    let mut outside = [0.0; STATES];
    outside[OUTSIDE] = 1.0;
    forward.clear();
    forward.push(outside);
    for odds in odds.iter() {
        let mut next = [0.0; STATES];
        for (from, moves) in forward[forward.len() - 1].iter().zip(moves) {
            next.iter_mut().zip(moves).for_each(|(next, weight)| *next += from * weight);
        }
        forward.push(
            normalized(std::array::from_fn(|state| next[state] * odds[state]))?.0.map(floored),
        );
    }
    let mut counts = [[0.0; STATES]; STATES];
    // The weight of everything from the next token on, given that token's state.
    let mut ahead = outside;
    for (at, before) in forward.iter().enumerate().rev() {
        let backward: States =
            moves.map(|moves| moves.iter().zip(&ahead).map(|(a, b)| a * b).sum());
        let (shares, total) =
            normalized(std::array::from_fn(|state| before[state] * backward[state]))?;
        for (from, counts) in counts.iter_mut().enumerate().filter(|(from, _)| shares[*from] > 1e-5)
        {
            let scale = before[from] / total;
            (0..STATES).for_each(|to| counts[to] += scale * (moves[from][to] * ahead[to]));
        }
        if let Some(odds) = at.checked_sub(1).map(|token| &mut odds[token]) {
            ahead = normalized(std::array::from_fn(|state| backward[state] * odds[state]))?
                .0
                .map(floored);
            *odds = shares;
        }
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_weights_every_path_is_as_likely() {
        // Two tokens have 3 × 3 paths of singles and outsides, and 2 of one long mention.
        let moves = std::array::from_fn(|a| std::array::from_fn(|b| f32::from(follows(a, b))));
        let mut odds = [[1.0; STATES]; 2];
        let counts = marginals(&mut odds, &moves, &mut Vec::new()).unwrap();
        for (found, paths) in odds[0].iter().zip([1.0, 0.0, 0.0, 3.0, 1.0, 0.0, 0.0, 3.0, 3.0]) {
            assert!((found - paths / 11.0).abs() < 1e-6);
        }
        assert!((counts[OUTSIDE][OUTSIDE] - 7.0 / 11.0).abs() < 1e-6);
    }
}
