//! OBO ontologies. An odd line costs that line and a warning, never the file.

use std::io::BufRead;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Vocabulary, each_line};
use crate::library::id;
use crate::{Error, Kind, Role};

/// Branches that hold no human disease or phenotype: Mondo's animal diseases and disease
/// characteristics; HPO's inheritance, modifiers, frequency, history, blood group and specimens.
const UNWANTED: [&str; 8] = [
    "MONDO:0005583",
    "MONDO:0021125",
    "HP:0000005",
    "HP:0012823",
    "HP:0040279",
    "HP:0032443",
    "HP:0032223",
    "HP:0020228",
];
/// A term under one of these stays, whatever other parents it has.
const WANTED: [&str; 2] = ["MONDO:0700096", "HP:0000118"];

/// Synonym types that say the wording should not be trusted.
const DOUBTFUL: [&str; 5] = ["AMBIGUOUS", "DEPRECATED", "DUBIOUS", "EXCLUDE", "OBSOLETE_SYNONYM"];

struct Term {
    line: u64,
    entry: Entry,
    /// Cross-references that are not marked as equivalent.
    plain_xrefs: Vec<String>,
    obsolete: bool,
    replaced_by: Option<String>,
}

pub(super) fn read(kind: Kind, reader: impl BufRead) -> Result<Vocabulary, Error> {
    let mut vocabulary = Vocabulary::default();
    let mut terms: Vec<Term> = Vec::new();
    let (mut in_term, mut marks_equivalents) = (false, false);
    let mut ontology = String::new();
    each_line(reader, |line, text| {
        if text.starts_with('[') {
            in_term = value(text) == "[Term]";
            if in_term {
                let entry = Entry::new(kind, "", "");
                let plain_xrefs = Vec::new();
                terms.push(Term { line, entry, plain_xrefs, obsolete: false, replaced_by: None });
            }
        } else if let Some(term) = terms.last_mut().filter(|_| in_term && !text.starts_with('!')) {
            if let Err(cause) = term.read(text, &mut marks_equivalents) {
                vocabulary.warnings.push((line, cause.to_owned()));
            }
        } else if let Some(name) = text.strip_prefix("ontology:") {
            ontology = value(name).split(['.', '/']).next().unwrap_or("").to_owned();
        }
        Ok(())
    })?;
    for mut term in terms {
        if term.obsolete {
            vocabulary.skip("obsolete", 1);
            if let Some(successor) = term.replaced_by {
                let mapping = Entry::new(kind, &successor, "").xrefs([term.entry.id.as_str()]);
                vocabulary.mappings.push(mapping);
            }
        } else if term.entry.id.is_empty() || term.entry.name.is_empty() {
            vocabulary.warnings.push((term.line, "the term has no id or no name".to_owned()));
        } else {
            if !marks_equivalents {
                term.entry.xrefs.append(&mut term.plain_xrefs);
            }
            vocabulary.entries.push(term.entry);
        }
    }
    let own = |entry: &Entry| id::split(&entry.id).0.eq_ignore_ascii_case(&ontology);
    if vocabulary.entries.iter().any(own) {
        vocabulary.keep("imported from another ontology", |_, entry| own(entry));
    }
    let [unwanted, wanted] =
        [&UNWANTED[..], &WANTED].map(|roots| under(&vocabulary.entries, roots));
    vocabulary.keep("not a human disease or phenotype", |at, _| {
        !unwanted.contains(&at) || wanted.contains(&at)
    });
    Ok(vocabulary)
}

impl Term {
    fn read(&mut self, line: &str, marks_equivalents: &mut bool) -> Result<(), &'static str> {
        let (tag, rest) = line.split_once(':').ok_or("the line has no tag")?;
        let first_word = || id::normalize(value(rest).split_whitespace().next().unwrap_or(""));
        match tag.trim_end() {
            "id" => self.entry.id = first_word(),
            "name" => self.entry.name = unescape(value(rest)),
            "alt_id" => self.entry.xrefs.push(first_word()),
            "is_a" => self.entry.parents.push(first_word()),
            "is_obsolete" => self.obsolete = value(rest).eq_ignore_ascii_case("true"),
            "replaced_by" => self.replaced_by = Some(first_word()),
            "xref" if rest.contains("\"MONDO:equivalent") => {
                *marks_equivalents = true;
                self.entry.xrefs.push(first_word());
            }
            "xref" if !rest.contains("\"MONDO:") && !rest.trim_start().starts_with("http") => {
                self.plain_xrefs.push(first_word());
            }
            "synonym" | "exact_synonym" => {
                let (name, role) = synonym(rest, tag == "exact_synonym")?;
                self.entry.add_names([name.as_str()], role);
            }
            _ => {}
        }
        Ok(())
    }
}

/// A tag's value, without its qualifiers and comment.
fn value(rest: &str) -> &str {
    let rest = rest.split_once(" !").map_or(rest, |parts| parts.0).trim();
    match rest.rsplit_once(" {") {
        Some((value, qualifiers)) if qualifiers.contains('=') => value.trim_end(),
        _ => rest,
    }
}

fn unescape(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let mut chars = text.chars();
    std::iter::from_fn(|| match chars.next()? {
        '\\' => chars.next().map(|c| if matches!(c, 'n' | 't' | 'W') { ' ' } else { c }),
        c => Some(c),
    })
    .collect()
}

fn synonym(rest: &str, exact: bool) -> Result<(String, Role), &'static str> {
    let quoted = rest.trim_start().strip_prefix('"').ok_or("the synonym is not in quotes")?;
    let mut escaped = false;
    let end = quoted.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    let end = end.ok_or("the synonym's quote is not closed")?;
    let mut words =
        quoted[end + 1..].split(['[', '{', '!']).next().unwrap_or("").split_whitespace();
    let role = match words.next() {
        Some("EXACT") => Role::Exact,
        None if exact => Role::Exact,
        Some("NARROW") => Role::Secondary,
        Some("BROAD" | "RELATED") | None => Role::Loose,
        Some(_) => return Err("the synonym has no scope after its quote; write \\\" inside one"),
    };
    let doubtful = words.any(|word| DOUBTFUL.iter().any(|kind| kind.eq_ignore_ascii_case(word)));
    Ok((unescape(&quoted[..end]), if doubtful { Role::Loose } else { role }))
}

/// The positions of these roots and of all their descendants.
fn under(entries: &[Entry], roots: &[&str]) -> FxHashSet<usize> {
    let mut children: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        entry.parents.iter().for_each(|parent| children.entry(parent).or_default().push(at));
        if roots.contains(&entry.id.as_str()) {
            pending.push(at);
        }
    }
    let mut found = FxHashSet::default();
    while let Some(at) = pending.pop() {
        if found.insert(at) {
            pending.extend(children.remove(entries[at].id.as_str()).unwrap_or_default());
        }
    }
    found
}
