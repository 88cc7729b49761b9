//! The names that a resolver linked, as a table that can be passed back as a vocabulary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ner_dict::{Library, Mention, Source};

use crate::output::{Cell, Table};
use crate::{input, store};

const COLUMNS: [&str; 5] = ["kind", "id", "name", "synonyms", "mentions"];

pub(super) struct Learned {
    path: PathBuf,
    /// How often each concept was meant by each name.
    counts: Mutex<BTreeMap<(u32, String), u64>>,
}

impl Learned {
    /// Fails now, not after the work, if the file cannot be written or is some other table.
    pub(super) fn new(path: &Path) -> Result<Self> {
        existing(path)?;
        store::temporary(path)?;
        Ok(Self { path: path.to_owned(), counts: Mutex::default() })
    }

    pub(super) fn add(&self, text: &str, mentions: &[Mention]) {
        for mention in mentions.iter().filter(|m| m.source == Source::Resolver && !m.ambiguous) {
            let name = &text[mention.span.clone()];
            // The table takes these marks for the ends of synonyms.
            if let ([concept], false) = (&mention.concepts[..], name.contains(['|', ';'])) {
                let mut counts = self.counts.lock().expect("no worker panics");
                *counts.entry((*concept, name.to_owned())).or_default() += 1;
            }
        }
    }

    /// Adds the new names after the file's own rows, which a user may have corrected.
    pub(super) fn write(&self, library: &Library) -> Result<()> {
        let mut table = Table::new(COLUMNS);
        let mut counts = self.counts.lock().expect("no worker panics").clone();
        let rows = existing(&self.path)?;
        let known: std::collections::HashSet<_> = rows.iter().map(|row| row[3].clone()).collect();
        counts.retain(|(_, name), _| !known.contains(name));
        rows.into_iter().for_each(|row| table.push(row.map(Cell::from)));
        for ((concept, name), count) in counts {
            let concept = library.concept(concept);
            let kind = library.kind_name(concept.kind());
            table.push([
                kind.into(),
                concept.id().into(),
                concept.name().into(),
                name.into(),
                count.into(),
            ]);
        }
        let mut file = store::temporary(&self.path)?;
        let written =
            table.write_delimited(b'\t', &mut file).and_then(|()| store::publish(file, &self.path));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn existing(path: &Path) -> Result<Vec<[String; COLUMNS.len()]>> {
    let mut rows = Vec::new();
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        let mut table = input::table(path, &[&["synonyms"]])?;
        let ours = table.header() == COLUMNS;
        ensure!(
            ours,
            "{}: its columns are not {}; name a new file",
            path.display(),
            COLUMNS.join(", ")
        );
        while let Some(row) = table.next_row()? {
            rows.push(std::array::from_fn(|column| row.get(column).to_owned()));
        }
    }
    Ok(rows)
}
