//! How prominent a pair is in its document.
//!
//! Curators link a document's main gene to its main disease far more often than two that it names
//! in passing, whatever the sentence.

use rustc_hash::FxHashMap;

use crate::features::{Name, Sink};
use crate::{Mention, Pair, Role};

/// Where something is named.
#[derive(Clone, Copy, Debug, Default)]
struct Spread {
    times: usize,
    sentences: usize,
    first: usize,
    last: usize,
}

impl Spread {
    /// Sentences must come in order.
    fn add(&mut self, sentence: usize) {
        if self.times == 0 {
            self.first = sentence;
        }
        self.sentences += usize::from(self.times == 0 || sentence != self.last);
        self.times += 1;
        self.last = sentence;
    }
}

/// One end of a pair.
#[derive(Clone, Copy, Debug, Default)]
struct End {
    spread: Spread,
    /// The concepts that share a sentence with it, and the most sentences that any one shares.
    partners: usize,
    most_shared: usize,
    /// The concepts of its role in the document, and the most mentions that any one has.
    rivals: usize,
    most_times: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    gene: End,
    disease: End,
    pair: Spread,
    sentences: usize,
}

/// The context of each of `pairs`. Both they and `mentions` are in order of sentence.
pub(crate) fn of<'a>(
    sentences: usize,
    mentions: impl Iterator<Item = &'a Mention<'a>>,
    pairs: &[Pair],
) -> Vec<Context> {
    let mut ends: FxHashMap<(Role, u32), End> = FxHashMap::default();
    for mention in mentions {
        for &concept in mention.concepts {
            ends.entry((mention.role, concept)).or_default().spread.add(mention.sentence);
        }
    }
    let mut shared: FxHashMap<(u32, u32), Spread> = FxHashMap::default();
    for pair in pairs {
        let spread = shared.entry((pair.gene, pair.disease)).or_default();
        spread.add(pair.sentence);
        for key in [(Role::Gene, pair.gene), (Role::Disease, pair.disease)] {
            let end = ends.entry(key).or_default();
            end.partners += usize::from(spread.times == 1);
            end.most_shared = end.most_shared.max(spread.sentences);
        }
    }
    let mut roles = [(0, 0); 2];
    for (&(role, _), end) in &ends {
        let (rivals, most_times) = &mut roles[role as usize];
        (*rivals, *most_times) = (*rivals + 1, end.spread.times.max(*most_times));
    }
    let end = |role: Role, concept| {
        let (rivals, most_times) = roles[role as usize];
        End { rivals, most_times, ..ends[&(role, concept)] }
    };
    let context = |pair: &Pair| Context {
        gene: end(Role::Gene, pair.gene),
        disease: end(Role::Disease, pair.disease),
        pair: shared[&(pair.gene, pair.disease)],
        sentences,
    };
    pairs.iter().map(context).collect()
}

impl Context {
    pub(crate) fn emit<N: Name>(&self, sink: &mut Sink<N>) {
        // Counts are cut off so that a full text looks like a long abstract, and no stranger.
        let log = |count: usize| (count.min(20) as f32).ln() / 2.0;
        let ratio = |part: usize, whole: usize| part as f32 / whole as f32;
        let (pair, all) = (self.pair, self.sentences);
        sink.measure("sentences with the pair", log(pair.sentences) * 2.0);
        sink.measure("the pair is in the title", pair.first == 0);
        sink.measure("the pair is in the last sentence", pair.last + 1 == all);
        sink.measure("how late the pair begins", ratio(pair.first, all));
        sink.measure("how late the pair ends", ratio(pair.last, all));
        macro_rules! end {
            ($name:literal, $end:expr) => {
                let End { spread, partners, most_shared, rivals, most_times } = $end;
                let mut put = |name, value: f32| sink.measure(name, value);
                put(concat!("mentions of the ", $name), log(spread.times));
                put(concat!("share of the top ", $name), ratio(spread.times, most_times));
                put(concat!("the top ", $name), (spread.times == most_times).into());
                put(concat!("the only ", $name), (rivals == 1).into());
                put(concat!($name, "s in the document"), log(rivals));
                put(concat!("the ", $name, " is in the title"), (spread.first == 0).into());
                put(concat!("how late the ", $name, " ends"), ratio(spread.last, all));
                put(concat!("share of the ", $name), ratio(pair.sentences, spread.sentences));
                put(concat!("best partner of the ", $name), ratio(pair.sentences, most_shared));
                put(concat!("few partners of the ", $name), ratio(1, partners));
            };
        }
        end!("gene", self.gene);
        end!("disease", self.disease);
    }
}
