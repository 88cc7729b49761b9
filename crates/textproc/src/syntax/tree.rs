//! A parsed sentence.

use std::ops::Range;

use crate::Tag;

/// A dependency tree: one entry in each list for each token, in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tree<'a> {
    /// Each token's bytes in the text.
    pub spans: Vec<Range<usize>>,
    /// Penn tags.
    pub tags: Vec<Tag>,
    /// Lemmas, as the treebank writes them. CRAFT's are in lower case, with 0 for any number.
    pub lemmas: Vec<String>,
    /// The index of each token's head. Exactly one token, the root, has none.
    pub heads: Vec<Option<usize>>,
    /// Each token's relation to its head.
    pub labels: Vec<&'a str>,
}

impl Tree<'_> {
    /// The first token that overlaps `span`. For a mention, that is its one node.
    pub fn node(&self, span: &Range<usize>) -> Option<usize> {
        overlapping(&self.spans, span).next()
    }
}

/// The indices of the sorted `tokens` that overlap `span`.
pub(super) fn overlapping(tokens: &[Range<usize>], span: &Range<usize>) -> Range<usize> {
    let first = tokens.partition_point(|token| token.end <= span.start);
    first..tokens.partition_point(|token| token.start < span.end).max(first)
}

/// The parts of `mentions` that lie in `sentence`, trimmed and in order, with overlapping ones
/// joined.
pub(super) fn disjoint(
    text: &str,
    sentence: &Range<usize>,
    mentions: &[Range<usize>],
) -> Vec<Range<usize>> {
    let clip = |mention: &Range<usize>| {
        let start = text.floor_char_boundary(mention.start.max(sentence.start));
        let end = text.ceil_char_boundary(mention.end.min(sentence.end));
        let name = text.get(start..end)?.trim_start();
        let start = end - name.len();
        (!name.is_empty()).then(|| start..start + name.trim_end().len())
    };
    let mut spans: Vec<_> = mentions.iter().filter_map(clip).collect();
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    spans
}

/// Each token's distance from its root, or nothing if the heads hold a cycle.
pub(super) fn depths(heads: &[Option<usize>]) -> Option<Vec<usize>> {
    let (mut depths, mut path) = (vec![None; heads.len()], Vec::new());
    for start in 0..heads.len() {
        let mut token = Some(start);
        while let Some(at) = token.filter(|&at| depths[at].is_none()) {
            if path.len() == heads.len() {
                return None;
            }
            path.push(at);
            token = heads[at];
        }
        let first = token.and_then(|at| depths[at]).map_or(0, |depth| depth + 1);
        for (depth, at) in (first..).zip(path.drain(..).rev()) {
            depths[at] = Some(depth);
        }
    }
    depths.into_iter().collect()
}
