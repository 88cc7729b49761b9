//! Which copy of each document counts, after revisions and deletions.

use std::collections::HashMap;

use crate::document::plain_number;

/// Settles which copy of each id is live. Give it every record in the order of the files.
///
/// Among copies of equal precedence the last wins. A deletion removes every earlier copy, and a
/// later copy brings the id back. It takes about 30 bytes a PMID.
///
/// ```
/// let mut ledger = textproc::Ledger::default();
/// let copies = [ledger.add("11", 1), ledger.add("12", 1), ledger.add("11", 1)];
/// ledger.delete("12");
/// ledger.delete("99");
/// assert_eq!(copies.map(|copy| ledger.is_live(copy)), [false, false, true]);
/// assert_eq!((ledger.live(), ledger.revised(), ledger.deleted()), (1, 1, 1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pmids: HashMap<u32, Holder>,
    others: HashMap<Box<str>, Holder>,
    live: Vec<bool>,
    deleted: usize,
}

#[derive(Clone, Copy, Debug)]
struct Holder {
    precedence: u32,
    copy: u32,
}

impl Ledger {
    /// Records a copy with its [`precedence`](crate::Document::precedence), and returns its
    /// number. Copies are numbered from 0 in the order added.
    ///
    /// # Panics
    /// Past 2³² copies.
    pub fn add(&mut self, id: &str, precedence: u32) -> usize {
        let copy = self.live.len();
        let new = Holder { precedence, copy: copy.try_into().expect("at most 2^32 copies") };
        let holder = match plain_number(id) {
            Some(pmid) => self.pmids.entry(pmid).or_insert(new),
            None => self.others.entry(id.into()).or_insert(new),
        };
        self.live.push(false);
        if precedence >= holder.precedence {
            self.live[holder.copy as usize] = false;
            self.live[copy] = true;
            *holder = new;
        }
        copy
    }

    /// Records a deletion. An id that was never added is no error.
    pub fn delete(&mut self, id: &str) {
        let holder = match plain_number(id) {
            Some(pmid) => self.pmids.remove(&pmid),
            None => self.others.remove(id),
        };
        if let Some(holder) = holder {
            self.live[holder.copy as usize] = false;
            self.deleted += 1;
        }
    }

    /// Whether the copy with this number is the one that counts.
    pub fn is_live(&self, copy: usize) -> bool {
        self.live.get(copy) == Some(&true)
    }

    /// The number of live documents.
    pub fn live(&self) -> usize {
        self.pmids.len() + self.others.len()
    }

    /// The number of copies that lost to another copy.
    pub fn revised(&self) -> usize {
        self.live.len() - self.live() - self.deleted
    }

    /// The number of documents that a deletion removed.
    pub fn deleted(&self) -> usize {
        self.deleted
    }
}
