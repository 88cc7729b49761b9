//! Features that need no tree.

use std::ops::Range;

use super::{Atom, Name, Sink, stem};
use crate::stance::Cue;
use crate::{Candidate, Role, Stance};

fn gap(candidate: &Candidate<'_>) -> Range<usize> {
    candidate.gene.min(candidate.disease) + 1..candidate.gene.max(candidate.disease)
}

fn around(candidate: &Candidate<'_>, mention: usize, reach: usize) -> Range<usize> {
    mention.saturating_sub(reach)..candidate.sentence.words.len().min(mention + reach + 1)
}

pub(super) fn local<N: Name>(candidate: &Candidate<'_>, lemmas: bool, sink: &mut Sink<N>) {
    let form = |index| candidate.mask(index).unwrap_or(candidate.sentence.words[index].form);
    for mention in [candidate.gene, candidate.disease] {
        for index in around(candidate, mention, 2).filter(|&index| index != mention) {
            sink.member("near", &[if lemmas { candidate.lemma(index) } else { form(index) }]);
        }
    }
}

pub(super) fn between<N: Name>(candidate: &Candidate<'_>, sink: &mut Sink<N>) {
    gap(candidate).for_each(|index| sink.member("between", &[candidate.stem(index)]));
}

pub(super) fn all<N: Name>(candidate: &Candidate<'_>, sink: &mut Sink<N>) {
    let words = 0..candidate.sentence.words.len();
    words.for_each(|index| sink.member("word", &[candidate.stem(index)]));
}

pub(super) fn name<N: Name>(candidate: &Candidate<'_>, sink: &mut Sink<N>) {
    let name = candidate.sentence.words[candidate.disease].form;
    sink.member("disease", &[name]);
    let mut lower = String::new();
    for word in name.text.split_whitespace() {
        sink.member("in disease", &[Atom::folded(stem(word), &mut lower)]);
    }
}

pub(super) fn shape<N: Name>(candidate: &Candidate<'_>, sink: &mut Sink<N>) {
    let words = &candidate.sentence.words;
    let between = &words[gap(candidate)];
    let log = |count: usize| (count.clamp(1, 100) as f32).ln() / 2.0;
    let share = |count: usize, most: usize| count.min(most) as f32 / most as f32;
    let has = |range: Range<usize>, cue: Cue| words[range].iter().any(|word| word.cue == cue);
    let mentions = |range: Range<usize>, role: Role| {
        words[range].iter().filter(|word| word.role == Some(role)).count()
    };
    let all = || 0..words.len();

    sink.measure("words between", log(between.len() + 1));
    sink.measure("words in the sentence", log(words.len()) - 1.6);
    sink.measure("gene first", candidate.gene < candidate.disease);
    sink.measure("genes in the sentence", log(mentions(all(), Role::Gene)));
    sink.measure("diseases in the sentence", log(mentions(all(), Role::Disease)));
    sink.measure("genes between", share(mentions(gap(candidate), Role::Gene), 2));
    sink.measure("diseases between", share(mentions(gap(candidate), Role::Disease), 2));
    let commas = between.iter().filter(|word| word.cue == Cue::Comma).count();
    sink.measure("commas between", share(commas, 3));
    sink.measure("a clause ends between", has(gap(candidate), Cue::Stop));
    sink.measure("a contrast between", has(gap(candidate), Cue::But));

    let disease = words[candidate.disease].form.text;
    sink.measure("words in the disease", share(disease.split_whitespace().count(), 3));
    sink.measure("the disease is an acronym", !disease.contains(char::is_lowercase));
    sink.measure(
        "a variant near the gene",
        has(around(candidate, candidate.gene, 4), Cue::Variant),
    );
    sink.measure("a word of linking", has(all(), Cue::Link) || has(all(), Cue::Evidence));
    sink.measure("a word of linking between", has(gap(candidate), Cue::Link));
    sink.measure("a word of concluding", has(all(), Cue::Conclude));
    sink.measure(
        "a word of method",
        [Cue::Examine, Cue::Method, Cue::Aim].into_iter().any(|cue| has(all(), cue)),
    );
    sink.measure("a negation", has(all(), Cue::Not) || has(all(), Cue::No));
    sink.measure("the pair is denied", candidate.stance == Stance::Denied);
    sink.measure("the pair is in question", candidate.stance == Stance::Asked);
}
