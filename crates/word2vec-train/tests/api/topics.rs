//! Text with planted topics.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use word2vec_train::{Params, Text, Vectors};

const TOPICS: usize = 8;
const WORDS: usize = 25;

/// Lines whose words, such as `3_17`, all come from one topic, here 3.
pub(crate) fn text(lines: usize, line_tokens: usize) -> Text {
    let mut rng = SmallRng::seed_from_u64(7);
    let mut text = String::new();
    for _ in 0..lines {
        let topic = rng.random_range(0..TOPICS);
        (0..line_tokens).for_each(|_| text += &format!("{topic}_{} ", rng.random_range(0..WORDS)));
        text.push('\n');
    }
    Text::read(text.as_bytes()).unwrap()
}

/// Quick settings that are enough for this text.
pub(crate) fn params() -> Params {
    Params::paper().dimensions(20).sample(0.0).epochs(2).min_count(1).threads(1)
}

pub(crate) fn train(text: &Text, params: Params, seed: u64) -> Vectors {
    let model = params.check().unwrap().train(&text.corpus(), seed).unwrap();
    model.into_vectors(|id| text.word(id)).unwrap()
}

/// The lowest cosine within a topic less the highest between two.
pub(crate) fn separation(vectors: &Vectors) -> f32 {
    let (mut within, mut between) = (1.0f32, -1.0f32);
    for a in vectors.words() {
        for (b, cosine) in vectors.nearest(a, usize::MAX).unwrap() {
            if a[..1] == b[..1] {
                within = within.min(cosine);
            } else {
                between = between.max(cosine);
            }
        }
    }
    within - between
}
