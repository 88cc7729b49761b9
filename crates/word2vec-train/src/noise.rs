//! The distribution of negatives.

use rand::RngCore;

/// Walker's alias table over count^0.75: one random number and one look-up a draw.
#[derive(Debug)]
pub(crate) struct Noise {
    /// For each row, the 32-bit chance of drawing it, and the row that is drawn otherwise.
    pub(crate) slots: Vec<[u32; 2]>,
}

impl Noise {
    /// `counts` are by row, and not all zero.
    pub(crate) fn new(counts: impl Iterator<Item = u64>) -> Self {
        // Square roots are exact on every platform; `powf` is not.
        let mut shares: Vec<f64> =
            counts.map(|count| (count as f64).sqrt()).map(|root| root * root.sqrt()).collect();
        let scale = shares.len() as f64 / shares.iter().sum::<f64>();
        shares.iter_mut().for_each(|share| *share *= scale);

        let rows = 0..shares.len() as u32;
        let mut slots: Vec<[u32; 2]> = rows.clone().map(|row| [u32::MAX, row]).collect();
        let (mut under, mut over): (Vec<u32>, Vec<u32>) =
            rows.partition(|&row| shares[row as usize] < 1.0);
        while let (Some(small), Some(&large)) = (under.pop(), over.last()) {
            let share = shares[small as usize];
            slots[small as usize] = [(share * 2f64.powi(32)) as u32, large];
            shares[large as usize] -= 1.0 - share;
            if shares[large as usize] < 1.0 {
                under.extend(over.pop());
            }
        }
        Self { slots }
    }

    #[inline]
    pub(crate) fn draw(&self, rng: &mut impl RngCore) -> u32 {
        // The product's high half picks a slot, and its low half is uniform within that slot.
        let product = u128::from(rng.next_u64()) * self.slots.len() as u128;
        let (row, within) = ((product >> 64) as u32, (product >> 32) as u32);
        let [chance, other] = self.slots[row as usize];
        std::hint::select_unpredictable(within < chance, row, other)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::SmallRng;

    use super::*;

    #[test]
    fn draws_follow_the_three_quarter_power() {
        let noise = Noise::new([10_000, 81, 16, 1, 0].into_iter());
        let mut rng = SmallRng::seed_from_u64(1);
        let mut drawn = [0.0f64; 5];
        (0..1_036_000).for_each(|_| drawn[noise.draw(&mut rng) as usize] += 1.0);
        for (drawn, expected) in drawn.into_iter().zip([1e6f64, 27e3, 8e3, 1e3, 0.0]) {
            assert!((drawn - expected).abs() <= 4.0 * expected.sqrt(), "{drawn} for {expected}");
        }
    }
}
