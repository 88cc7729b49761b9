//! Citation edge lists, streamed: the NIH Open Citation Collection has nearly a billion rows.

use std::path::Path;

use anyhow::Result;

use super::cell;
use crate::input::{Peeked, Row, Table};

const CITING: &[&str] = &["citing", "citing_pmid", "citing_id", "source", "from", "pmid"];
const CITED: &[&str] =
    &["cited", "referenced", "cited_pmid", "cited_id", "target", "to", "references"];

/// Opens a table of citing and cited PMIDs. Two columns of numbers need no header, and the cited
/// cell may be a list, as in iCite's metadata.
pub fn citations(path: &Path) -> Result<Citations> {
    let (table, citing, cited) = edge_table(path)?;
    Ok(Citations { table, citing, cited, pending: Vec::new(), skipped: 0 })
}

/// Opens a table of edges with ids of any kind, and finds its citing and cited columns.
pub fn edge_table(path: &Path) -> Result<(Table<'static>, usize, usize)> {
    let input = Peeked::open(path)?;
    let first = input
        .head()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .find(|line| !line.is_empty() && line[0] != b'#');
    let marks: Vec<u8> =
        first.unwrap_or_default().iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
    let table = match marks[..] {
        [delimiter @ (b'\t' | b',' | b';' | b' '), ref rest @ ..]
            if rest.iter().all(|&byte| byte == b' ') && (delimiter != b' ' || rest.is_empty()) =>
        {
            input.bare_table(delimiter, &[CITING[0], CITED[0]])
        }
        _ => input.table(&[CITING, CITED])?,
    };
    let (citing, cited) = (table.require(CITING)?, table.require(CITED)?);
    Ok((table, citing, cited))
}

/// The iterator of [`citations`]: the citing PMID, then the cited.
pub struct Citations {
    table: Table<'static>,
    citing: usize,
    cited: usize,
    /// The rest of a row's list, last first.
    pending: Vec<(u32, u32)>,
    skipped: u64,
}

impl Citations {
    /// The number of edges passed over so far because one end is 0 or missing.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    fn read(&mut self) -> Result<Option<(u32, u32)>> {
        loop {
            match self.pending.pop() {
                Some((0, _) | (_, 0)) => self.skipped += 1,
                Some(edge) => return Ok(Some(edge)),
                None => {
                    let Some(row) = self.table.next_row()? else { return Ok(None) };
                    let (citing, cited) = (pmid(row, row.get(self.citing))?, row.get(self.cited));
                    if let Ok(cited) = cited.parse() {
                        self.pending.push((citing, cited));
                        continue;
                    }
                    for cited in cited
                        .split([' ', ';', '|'])
                        .rev()
                        .filter(|part| !part.is_empty() || cited.is_empty())
                    {
                        self.pending.push((citing, pmid(row, cited)?));
                    }
                }
            }
        }
    }
}

/// The PMID in a cell, or 0 for a missing one.
#[inline]
fn pmid(row: Row, text: &str) -> Result<u32> {
    let number = text
        .parse()
        .ok()
        .or_else(|| cell::pmid(text))
        .or_else(|| cell::is_missing(text).then_some(0));
    number.ok_or_else(|| row.error(format!("{text:?} is not a PMID")))
}

impl Iterator for Citations {
    type Item = Result<(u32, u32)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
