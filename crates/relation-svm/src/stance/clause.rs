//! Finding the clause that speaks of a pair.

use std::ops::Range;

use super::Cue;
use crate::Role;
use crate::sentence::Word;

/// A word as the rules see it.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) text: &'a str,
    pub(super) cue: Cue,
    pub(super) mention: bool,
    role: Option<Role>,
    /// Whether it is one of the pair.
    pub(super) ours: bool,
}

impl Item<'_> {
    pub(super) fn is(&self, words: &[&str]) -> bool {
        !self.mention && words.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

/// The sentence without the brackets that hold neither of the pair.
pub(super) fn items<'a>(words: &[Word<'a>], pair: [usize; 2]) -> Vec<Item<'a>> {
    let mut items = Vec::with_capacity(words.len());
    let mut open = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let ours = pair.contains(&index);
        match if ours { Cue::Other } else { word.cue } {
            Cue::Open => open.push(items.len()),
            Cue::Close => items.truncate(open.pop().unwrap_or(items.len())),
            cue => {
                let mention = ours || word.role.is_some();
                items.push(Item { text: word.form.text, cue, mention, role: word.role, ours });
            }
        }
        if ours {
            open.clear();
        }
    }
    items
}

/// Takes out each "but not X", which denies X alone. Gives `None` if X is one of the pair.
pub(super) fn without_exceptions<'a>(items: &[Item<'a>]) -> Option<Vec<Item<'a>>> {
    let mut kept = Vec::with_capacity(items.len());
    let mut at = 0;
    while let Some(&item) = items.get(at) {
        let rest = &items[at + 1..];
        let excepts = matches!(item.cue, Cue::But | Cue::And | Cue::Comma)
            && matches!(rest, [not, next, ..] if not.is(&["not"]) && !next.is(super::NOT_DENYING));
        if !excepts {
            kept.push(item);
            at += 1;
            continue;
        }
        let ends = |item: &Item<'_>| matches!(item.cue, Cue::Comma | Cue::Stop | Cue::Auxiliary);
        let first = rest.iter().take(6).take_while(|it| !ends(it)).position(|it| it.mention);
        let listed = |it: &&Item<'_>| it.mention || it.is(&["or", "and", "/", "with", "in"]);
        let length =
            first.map_or(1, |first| first + rest[first..].iter().take_while(listed).count());
        // In "A but not B in D" and "with A but not with B", the list is of one kind of thing.
        let list = &rest[..length];
        let place = |at: usize| at > 0 && list[at].is(&["with", "in"]) && list[at - 1].mention;
        let length = (0..length).find(|&at| place(at)).unwrap_or(length);
        if rest[..length].iter().any(|it| it.ours) {
            return None;
        }
        at += 1 + length;
    }
    Some(kept)
}

/// The clause that holds the later mention, at `last`. Asides that end before it are blanked.
pub(super) fn around(items: &mut [Item<'_>], last: usize) -> Range<usize> {
    let mut start = 0;
    // Where an aside or a leading "although" began, and where the clause began before that.
    let mut aside: Option<(usize, usize)> = None;
    let mut after_first = false;
    for at in 0..items.len() {
        let (item, next) = (items[at], items.get(at + 1).copied());
        let next_is = |cues: &[Cue]| next.is_some_and(|next| cues.contains(&next.cue));
        let next_in = |words: &[&str]| next.is_some_and(|next| next.is(words));
        let after = |words: &[&str]| at > 0 && items[at - 1].is(words);
        let in_list = at > 0 && next.is_some_and(|it| it.mention && it.role == items[at - 1].role);
        let boundary = match item.cue {
            Cue::Stop => true,
            // "G was, however, not" goes on.
            Cue::But => !(item.is(&["however"]) && after(&[","])),
            Cue::And => {
                next_is(&[Cue::Conclude, Cue::Auxiliary, Cue::No])
                    || next_in(&["we", "that", "there", "it", "this", "thus", "therefore"])
            }
            Cue::Comma => {
                next.is_some_and(|it| it.cue == Cue::Conclude && it.text.ends_with("ing"))
            }
            _ => false,
        };
        let after_name = after_first && (items[at - 1].mention || after(&["gene", "protein"]));
        let opens = match item.cue {
            Cue::Although => true,
            Cue::Relative => !after(&["by", "to", "in", "through"]),
            Cue::Comma => after_name && next_in(&["a", "an", "the", "one"]),
            _ => after_name && item.is(&["that"]),
        };
        if at > last && (boundary || opens && item.cue != Cue::Comma) {
            return start..at;
        } else if at > last {
            continue;
        } else if boundary {
            (start, aside) = (at + 1, None);
        } else if opens && aside.is_none() {
            (start, aside) = (at + 1, Some((at, start)));
        } else if item.cue == Cue::Comma
            && !in_list
            && let Some((opened, before)) = aside.take()
        {
            items[opened..at].iter_mut().for_each(|item| item.cue = Cue::Other);
            start = before;
        }
        after_first |= item.ours;
    }
    start..items.len()
}
