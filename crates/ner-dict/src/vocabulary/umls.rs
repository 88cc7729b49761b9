//! The UMLS Metathesaurus: names from `MRCONSO.RRF`, semantic types from `MRSTY.RRF`.

use std::io::BufRead;

use super::{Entry, Vocabulary, each_line, is_number};
use crate::{Error, Kind, Role};

/// Congenital and acquired abnormality, injury, pathologic function, disease, mental
/// dysfunction, sign or symptom, anatomical abnormality and neoplastic process.
const DISEASE_TYPES: [&str; 9] =
    ["T019", "T020", "T037", "T046", "T047", "T048", "T184", "T190", "T191"];

pub(super) fn is_row(line: &str) -> bool {
    let cui = line.split('|').next().and_then(|cui| cui.strip_prefix('C'));
    cui.is_some_and(|digits| digits.len() == 7 && is_number(digits))
        && line.matches('|').count() > 5
}

pub(super) fn read(kind: Kind, reader: impl BufRead) -> Result<Vocabulary, Error> {
    let mut vocabulary = Vocabulary { from_umls: true, ..Vocabulary::default() };
    each_line(reader, |_, line| {
        let fields: Vec<_> = line.split('|').collect();
        match fields[..] {
            [cui, semantic_type, _, _, _, _, ""] if is_row(line) => {
                let diseases = vocabulary.umls_diseases.get_or_insert_default();
                if DISEASE_TYPES.contains(&semantic_type) {
                    diseases.insert(format!("UMLS:{cui}"));
                }
            }
            _ if fields.len() < 18 || !is_row(line) => {
                let found = fields.len();
                return Err(format!("{found} fields, where MRCONSO has 18 and starts with a CUI"));
            }
            _ if fields[1] != "ENG" => vocabulary.skip("not English", 1),
            _ if fields[16] != "N" => vocabulary.skip("suppressed", 1),
            _ => add_atom(&mut vocabulary.entries, kind, &fields),
        }
        Ok(())
    })?;
    Ok(vocabulary)
}

fn add_atom(entries: &mut Vec<Entry>, kind: Kind, fields: &[&str]) {
    let [cui, status, string_type, preferred, source, term_type, code, name] =
        [0, 2, 4, 6, 11, 12, 13, 14].map(|at| fields[at]);
    let id = format!("UMLS:{cui}");
    if entries.last().is_none_or(|entry| entry.id != id) {
        entries.push(Entry::new(kind, &id, ""));
    }
    let Some(entry) = entries.last_mut() else { return };
    if (status, string_type, preferred) == ("P", "PF", "Y") && entry.name.is_empty() {
        entry.name = name.to_owned();
    } else {
        entry.add_names([name], Role::Exact);
    }
    // An entry term carries the code of its heading, which is a wider concept.
    if matches!((source, term_type), ("MSH", "MH" | "NM") | ("OMIM" | "MDR" | "NCI", "PT")) {
        entry.add_xref(source, code);
    }
}
