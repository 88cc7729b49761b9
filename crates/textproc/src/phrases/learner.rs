//! Finding phrases, a year at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counts::{Counts, Key};
use super::{BOUNDARY, CheckedParams, Params, Phrase, Phrases, pattern};
use crate::{Error, Tag};

/// A run that stands outside longer phrases less often than this is only a fragment of them:
/// "cell lung cancer", "polymerase chain".
const LEAST_FREE_SHARE: f64 = 0.2;

/// Learns [`Phrases`] from text that is given in order of time.
#[derive(Debug)]
pub struct Learner {
    params: Params,
    counts: Counts,
    words: u64,
    /// The runs that have reached the least count, in the order in which they did.
    candidates: Vec<Box<[u32]>>,
    phrases: Vec<Phrase>,
    known: FxHashSet<Key>,
    last_year: Option<u16>,
}

impl Learner {
    /// A learner that has read nothing.
    pub fn new(params: CheckedParams) -> Self {
        Self {
            params: params.0,
            counts: Counts::default(),
            words: 0,
            candidates: Vec::new(),
            phrases: Vec::new(),
            known: FxHashSet::default(),
            last_year: None,
        }
    }

    /// Reads some of the current year's text. No phrase crosses a [`BOUNDARY`] or the ends of
    /// `words`.
    ///
    /// # Panics
    /// If there are tags, but not one for each word.
    pub fn add(&mut self, words: &[u32], tags: Option<&[Tag]>) {
        assert!(tags.is_none_or(|tags| tags.len() == words.len()), "each word needs one tag");
        let is_part =
            |at: usize| words[at] != BOUNDARY && tags.is_none_or(|tags| pattern::is_part(tags[at]));
        for start in 0..words.len() {
            self.words += 1;
            if self.counts.len() + self.params.max_words > self.params.capacity {
                self.counts.halve();
                self.candidates.retain(|words| self.counts.get(words).all > 0);
            }
            let mut key = Key::EMPTY;
            for last in
                (start..words.len()).take(self.params.max_words).take_while(|&at| is_part(at))
            {
                key = key.then(words[last]);
                let fits = last > start
                    && tags.is_none_or(|tags| pattern::is_noun_phrase(&tags[start..=last]));
                if self.counts.add(key, fits).fitting == self.params.min_count && fits {
                    self.candidates.push(words[start..=last].into());
                }
            }
        }
    }

    /// Ends a year: whatever is a phrase by all the text so far is known from `year` on.
    pub fn close(&mut self, year: u16) -> Result<(), Error> {
        if let Some(last) = self.last_year.filter(|&last| last >= year) {
            return Err(Error::YearOutOfOrder { year, last });
        }
        self.last_year = Some(year);
        // How often each run has a word before it, and after it, with which it holds together.
        let mut nested = FxHashMap::<Key, [u32; 2]>::default();
        let mut found = Vec::new();
        for words in &self.candidates {
            let is_known = self.known.contains(&Key::of(words));
            if is_known && words.len() == 2 {
                continue;
            }
            let count = self.counts.get(words);
            let score = self.score(words, count.all);
            if score < self.params.min_score || count.fitting < count.all / 2 {
                continue;
            }
            for (side, part) in [&words[1..], &words[..words.len() - 1]].into_iter().enumerate() {
                let nested = &mut nested.entry(Key::of(part)).or_default()[side];
                *nested = nested.saturating_add(count.fitting);
            }
            if !is_known {
                found.push(Phrase { words: words.to_vec(), year, count: count.fitting, score });
            }
        }
        found.retain(|phrase| {
            let [before, after] = nested.get(&Key::of(&phrase.words)).copied().unwrap_or_default();
            let free = phrase.count.saturating_sub(before.max(after));
            free >= self.params.min_count
                && f64::from(free) >= LEAST_FREE_SHARE * f64::from(phrase.count)
        });
        found.sort_unstable_by(|a, b| (b.count, &a.words).cmp(&(a.count, &b.words)));
        self.known.extend(found.iter().map(|phrase| Key::of(&phrase.words)));
        self.phrases.append(&mut found);
        Ok(())
    }

    /// The phrases of the closed years, earliest first.
    pub fn finish(self) -> Phrases {
        self.phrases.into()
    }

    /// Normalised pointwise mutual information (Bouma, 2009), at the run's weakest joint.
    fn score(&self, words: &[u32], count: u32) -> f32 {
        // A part may have been forgotten and counted afresh.
        let count_of = |part| f64::from(self.counts.get(part).all.max(count));
        let apart = (1..words.len()).map(|at| count_of(&words[..at]) * count_of(&words[at..]));
        let (together, total) = (f64::from(count), self.words as f64);
        ((together * total / apart.fold(1.0, f64::max)).ln() / (total / together).ln()) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Vocabulary;

    /// The phrases of `word/TAG` texts, each read ten times among other words.
    fn learn(texts: &[&str], with_tags: bool) -> Vec<String> {
        let (mut vocabulary, mut filler) = (Vocabulary::default(), 1000..);
        let mut learner = Learner::new(Params::default().check().unwrap());
        for text in texts.repeat(10) {
            let tagged = text.split(' ').filter_map(|token| token.split_once('/'));
            let (words, tags): (Vec<_>, Vec<_>) = tagged
                .map(|(word, tag)| (vocabulary.add(word), Tag::from_penn(tag).unwrap()))
                .unzip();
            learner.add(&words, with_tags.then_some(&tags));
            learner.add(&filler.by_ref().take(50).collect::<Vec<_>>(), None);
        }
        learner.close(2000).unwrap();
        let spell = |phrase: &Phrase| {
            phrase.words.iter().map(|&word| vocabulary.word(word)).collect::<Vec<_>>().join(" ")
        };
        learner.finish().iter().map(spell).collect()
    }

    #[test]
    fn fragments_and_clauses_are_left_out() {
        let texts = [
            "non-small-cell/NN lung/NN cancer/NN",
            "type/NN 2/CD diabetes/NN",
            "mice/NNS lacking/VBG leptin/NN",
            "we/PRP show/VBP",
        ];
        assert_eq!(
            learn(&texts, true),
            ["non-small-cell lung cancer", "type 2 diabetes", "lacking leptin"]
        );
        assert!(learn(&texts, false).contains(&"we show".to_owned()));
    }

    #[test]
    fn a_part_that_also_stands_alone_is_a_phrase() {
        let texts = ["non-small-cell/NN lung/NN cancer/NN", "lung/NN cancer/NN"];
        assert_eq!(learn(&texts, true), ["lung cancer", "non-small-cell lung cancer"]);
    }

    #[test]
    fn years_must_rise() {
        let mut learner = Learner::new(Params::default().check().unwrap());
        learner.close(2001).unwrap();
        assert!(matches!(learner.close(2001), Err(Error::YearOutOfOrder { year: 2001, .. })));
    }

    #[test]
    fn memory_is_bounded_and_common_phrases_survive() {
        let mut learner = Learner::new(Params::default().capacity(500).check().unwrap());
        for rare in (10..20_000).step_by(4) {
            learner.add(&[1, 2, BOUNDARY, rare, rare + 1, rare + 2, rare + 3], None);
            assert!(learner.counts.len() <= 500);
        }
        learner.close(2000).unwrap();
        assert_eq!(
            learner.finish().iter().map(|phrase| &phrase.words).collect::<Vec<_>>(),
            [&[1, 2]]
        );
    }

    proptest! {
        #[test]
        fn later_text_changes_no_earlier_year(
            years in prop::collection::vec(prop::collection::vec(0u32..12, 0..200), 2..5),
        ) {
            let until = |end: usize| {
                let params = Params::default().min_count(2).min_score(0.1).capacity(300);
                let mut learner = Learner::new(params.check().unwrap());
                for (year, words) in (0..).zip(&years[..end]) {
                    learner.add(words, None);
                    learner.close(year).unwrap();
                }
                let mut rewritten = Vec::new();
                learner.finish().rewrite(&years[0], 0, 100, &mut rewritten);
                rewritten
            };
            prop_assert_eq!(until(1), until(years.len()));
        }
    }
}
