//! Window counts of every token against every other.

mod part;

use std::cmp::Reverse;
use std::f64::consts::LOG10_E;
use std::ops::Range;

use part::{COMMON, Part};
use rayon::prelude::*;

use super::CheckedParams;
use super::touched::Touched;
use crate::pages::Pages;
use crate::{Adjacency, Error, LocalScore};

/// How often each pair of tokens shares a window, for text in which every token matters.
///
/// Where only some tokens are concepts, or the text does not fit in memory, use [`crate::Counter`].
///
/// ```
/// use cooccur_metrics::{Params, Windows};
///
/// // Two texts: 0 1 2 1, and 2 0.
/// let params = Params::default().window(1).check()?;
/// let windows = Windows::count(&[0, 1, 2, 1, 2, 0], &[0, 4, 6], params)?;
/// assert_eq!(windows.adjacency(1, 2).together, 2);
/// assert_eq!(windows.local_scores().count(), 3);
/// # Ok::<(), cooccur_metrics::Error>(())
/// ```
#[derive(Debug)]
pub struct Windows {
    /// Each id's number: from 1, by falling frequency.
    numbers: Vec<u32>,
    /// Each number's id and occurrences.
    ids: Vec<(u32, u32)>,
    tokens: u64,
    blocks: Vec<Block>,
}

/// The partners of consecutive numbers. A pair is kept under its rarer token.
#[derive(Debug)]
struct Block {
    first: usize,
    /// Where each number's partners start, and where the last one's end.
    offsets: Vec<usize>,
    /// `[number, count]` by rising number.
    partners: Pages,
}

impl Windows {
    /// Counts texts `tokens[offsets[i]..offsets[i + 1]]`, in parallel. No window leaves its text.
    ///
    /// Ids are dense. Tokens times twice the window must stay under 2^32, which keeps every count
    /// exact. Beside the result it holds under eight bytes a token, and a few megabytes a thread.
    pub fn count(tokens: &[u32], offsets: &[u64], params: CheckedParams) -> Result<Self, Error> {
        let window = params.0.window as usize;
        let whole = offsets.first() == Some(&0) && offsets.last() == Some(&(tokens.len() as u64));
        if !whole || !offsets.is_sorted() {
            let expected = "rising, from 0 to the number of tokens";
            return Err(Error::Parameter { name: "offsets", expected });
        }
        if u32::try_from((tokens.len() + offsets.len() * window) * 2 * window).is_err() {
            let expected = "under 2^32 when multiplied by twice the window; use a Counter for more";
            return Err(Error::Parameter { name: "the number of tokens", expected });
        }
        let stretches: Vec<(&[u64], Vec<u32>)> = (shares(offsets).into_par_iter())
            .map(|texts| &offsets[texts.start..=texts.end])
            .map(|ends| (ends, tally(&tokens[ends[0] as usize..ends[ends.len() - 1] as usize])))
            .collect();
        let vocabulary = stretches.iter().map(|stretch| stretch.1.len()).max().unwrap_or(0);
        let total = |id| stretches.iter().filter_map(|stretch| stretch.1.get(id)).sum::<u32>();
        let mut ids = vec![(0, 0)];
        ids.extend((0..vocabulary).map(|id| (id as u32, total(id))));
        ids[1..].par_sort_by_key(|&(_, count)| Reverse(count));
        let mut numbers = vec![0; vocabulary];
        (1..).zip(&ids[1..]).for_each(|(number, &(id, _))| numbers[id as usize] = number);

        let parts: Vec<Part> = (stretches.par_iter())
            .map(|(ends, counts)| Part::new(tokens, ends, counts, &numbers, window))
            .collect::<Result<_, _>>()?;
        // A token has at most so many partners, and its work is about as much.
        let mut most = vec![0];
        for (number, &(_, count)) in ids.iter().enumerate() {
            most.push(most[number] + (u64::from(count) * 2 * window as u64).min(number as u64));
        }
        let blocks = (shares(&most).into_par_iter())
            .map(|share| {
                Block::new(&parts, (most[share.end] - most[share.start]) as usize, share, ids.len())
            })
            .collect::<Result<_, _>>()?;
        Ok(Self { numbers, ids, tokens: tokens.len() as u64, blocks })
    }

    /// The counts behind a pair's PMI and Local Score.
    pub fn adjacency(&self, a: u32, b: u32) -> Adjacency {
        let [a, b] = [a, b].map(|id| self.numbers.get(id as usize).map_or(0, |&n| n as usize));
        let block = self.blocks.iter().rfind(|block| block.first <= a.max(b));
        let together = block.and_then(|block| {
            let (_, partners) = block.rows().nth(a.max(b) - block.first)?;
            let found = partners.binary_search_by_key(&a.min(b), |pair| pair[0] as usize);
            Some(partners[found.ok()?][1])
        });
        let [a, b] = [a, b].map(|number| self.ids[number].1.into());
        Adjacency { together: together.unwrap_or(0).into(), a, b, tokens: self.tokens }
    }

    /// `(a, b, adjacencies)` of each pair that shares a window, once, with the rarer token as `a`.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32, u32)> + '_ {
        self.numbered().map(|(a, b, count)| (self.ids[a].0, self.ids[b].0, count))
    }

    /// The Local Score of each of [`Self::pairs`].
    ///
    /// The sigmoid's exponential is a product of powers of the four counts, so it comes from tables.
    pub fn local_scores(&self) -> impl Iterator<Item = (u32, u32, LocalScore)> + '_ {
        let powers: Vec<f64> = self.ids.iter().map(|id| f64::from(id.1).powf(LOG10_E)).collect();
        let terms = move |count: u32| {
            let observed = f64::from(count) * self.tokens as f64;
            (f64::from(count).ln_1p(), 1.5f64.exp() * observed.powf(-LOG10_E))
        };
        let small: Vec<_> = (0..1024).map(terms).collect();
        self.numbered().map(move |(a, b, count)| {
            let (height, odds) = small.get(count as usize).copied().unwrap_or_else(|| terms(count));
            (
                self.ids[a].0,
                self.ids[b].0,
                LocalScore(height / (1.0 + odds * powers[a] * powers[b])),
            )
        })
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, usize, u32)> + '_ {
        let rows = self.blocks.iter().flat_map(Block::rows);
        rows.flat_map(|(a, row)| row.iter().map(move |&[b, count]| (a, b as usize, count)))
    }
}

impl Block {
    fn new(
        parts: &[Part],
        capacity: usize,
        share: Range<usize>,
        numbers: usize,
    ) -> Result<Self, Error> {
        let mut pages = Pages::new::<[u32; 2]>(capacity + 1)?;
        let partners = pages.get_mut::<[u32; 2]>();
        let (mut row, mut touched) = (vec![0u32; numbers], Touched::new(numbers));
        let (mut offsets, mut buffer, mut end) = (vec![0], Vec::new(), 0);
        for a in share.clone() {
            let mut push = |b: usize, count: u32| {
                partners[end] = [b as u32, count];
                end += usize::from(count > 0 && 0 < b && b < a);
            };
            if a < COMMON {
                (1..a).for_each(|b| push(b, parts.iter().map(|part| part.common(a, b)).sum()));
            } else {
                for part in parts {
                    part.windows(a, &mut buffer, |near| {
                        for b in near.iter().map(|&b| (b as usize).min(a)) {
                            row[b] += 1;
                            touched.insert(b);
                        }
                    });
                }
                touched.drain(|b| push(b, std::mem::take(&mut row[b])));
            }
            offsets.push(end);
        }
        Ok(Self { first: share.start, offsets, partners: pages })
    }

    fn rows(&self) -> impl Iterator<Item = (usize, &[[u32; 2]])> {
        let rows = self.offsets.windows(2).enumerate();
        rows.map(|(row, ends)| (self.first + row, &self.partners.get()[ends[0]..ends[1]]))
    }
}

/// Occurrences by id.
fn tally(tokens: &[u32]) -> Vec<u32> {
    let mut counts = Vec::new();
    for token in tokens.iter().map(|&token| token as usize) {
        if token >= counts.len() {
            counts.resize(token + 1, 0);
        }
        counts[token] += 1;
    }
    counts
}

/// Cuts items, given by their running total, into a run of about equal size for each thread.
fn shares(offsets: &[u64]) -> Vec<Range<usize>> {
    let (threads, items) = (rayon::current_num_threads() as u64, offsets.len() - 1);
    let start =
        |share| offsets.partition_point(|&offset| offset < offsets[items] * share / threads);
    let runs = (0..threads)
        .map(|share| start(share)..if share + 1 == threads { items } else { start(share + 1) });
    runs.filter(|run| !run.is_empty()).collect()
}
