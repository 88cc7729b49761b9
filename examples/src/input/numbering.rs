//! Catching files that each number their own rows, before one's rows replace the other's.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use textproc::{Document, Record};

use super::Options;

/// How many of a file's first documents are looked at.
const ROWS: usize = 10;

/// Refuses files that give the ids 1, 2, 3… to different documents, which would be taken for
/// revisions of each other. Files that cannot be read are left for their reader to report.
pub fn check_numbering(files: &[PathBuf], options: &Options) -> Result<()> {
    let stored = files.iter().filter(|path| files.len() > 1 && path.is_file());
    let mut numbered = stored.filter_map(|path| Some((path, numbered_rows(path, options)?)));
    let Some((first, known)) = numbered.next() else { return Ok(()) };
    for (path, rows) in numbered {
        ensure!(
            rows.iter().any(|row| known.iter().any(|other| is_copy(row, other))),
            "{} and {} both number their documents 1, 2, 3…, so the later would replace the \
             earlier; give each file's ids a prefix, or remove the id column",
            first.display(),
            path.display()
        );
    }
    Ok(())
}

/// A file's first documents, if their ids count up from 0 or 1 and are not called PMIDs.
fn numbered_rows(path: &Path, options: &Options) -> Option<Vec<Document>> {
    if super::head(path).ok()?.to_ascii_lowercase().contains("pmid") {
        return None;
    }
    let document = |record| match record {
        Ok(Record::Document(document)) => Some(document),
        _ => None,
    };
    let rows: Vec<_> = super::records(path, options).ok()?.take(ROWS).map_while(document).collect();
    let counts_from =
        |first: usize| rows.iter().zip(first..).all(|(row, n)| row.id.parse() == Ok(n));
    (rows.len() > 1 && (counts_from(0) || counts_from(1))).then_some(rows)
}

fn is_copy(a: &Document, b: &Document) -> bool {
    a.id == b.id && (!a.title.is_empty() && a.title == b.title || a.text() == b.text())
}
