//! MedDRA's `$`-separated files. Its preferred terms are the concepts.

use std::io::BufRead;

use rustc_hash::FxHashSet;

use super::{Entry, Vocabulary, each_line, is_number};
use crate::{Error, Kind, Role};

pub(super) fn is_row(line: &str) -> bool {
    line.split_once('$').is_some_and(|(code, _)| code.len() == 8 && is_number(code))
}

pub(super) fn read(kind: Kind, reader: impl BufRead) -> Result<Vocabulary, Error> {
    let mut vocabulary = Vocabulary::default();
    let mut links = FxHashSet::default();
    let id = |code: &str| format!("MedDRA:{code}");
    each_line(reader, |_, line| {
        let fields: Vec<_> = line.split('$').collect();
        match fields[..] {
            // mdhier.asc: four codes from the term upwards, then their four names.
            _ if fields.len() >= 8 && fields[..4].iter().all(|field| is_number(field)) => {
                for level in 0..4 {
                    let parent = (level < 3).then(|| id(fields[level + 1]));
                    let entry = Entry::new(kind, &id(fields[level]), fields[level + 4]);
                    if links.insert((entry.id.clone(), parent.clone())) {
                        vocabulary.entries.push(entry.parents(parent.as_deref()));
                    }
                }
            }
            // llt.asc: a name, the code of its preferred term and, later, whether it is current.
            [code, name, term, ..] if is_row(line) && !is_number(name) && is_number(term) => {
                let mut entry = Entry::new(kind, &id(term), if code == term { name } else { "" });
                let current = fields.get(9) != Some(&"N");
                entry.add_names([name], if current { Role::Exact } else { Role::Loose });
                entry.add_xref("MedDRA", code);
                vocabulary.entries.push(entry);
            }
            [code, name, ..] if is_row(line) && !is_number(name) && !name.is_empty() => {
                vocabulary.entries.push(Entry::new(kind, &id(code), name));
            }
            _ => return Err("not a row of MedDRA's llt.asc, pt.asc or mdhier.asc".to_owned()),
        }
        Ok(())
    })?;
    Ok(vocabulary)
}
