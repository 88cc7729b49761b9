//! From a table's names and ids to a library's concepts.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use ner_dict::{Kind, Library, Resolution};

use super::{Row, Rows};

/// A row whose gene, and disease if the table has them, are in the library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The gene's concept.
    pub gene: u32,
    /// The disease's or phenotype's concept; `None` only in a table of genes alone.
    pub disease: Option<u32>,
    /// The year of the evidence.
    pub year: Option<u16>,
    /// A score, P value or measurement.
    pub value: Option<f64>,
    /// The article that reported it.
    pub pmid: Option<u32>,
}

/// A row that could not be mapped.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmapped {
    /// The row.
    pub row: Row,
    /// Why not, such as `unknown gene`.
    pub reason: &'static str,
}

/// A table in terms of a library. It displays as a one-line account of every row.
#[derive(Clone, Debug, Default)]
pub struct Mapped {
    /// The rows that were mapped, in order, repeats included.
    pub links: Vec<Link>,
    /// The others.
    pub unmapped: Vec<Unmapped>,
    /// How many rows the filters had left out, by reason.
    pub filtered: BTreeMap<&'static str, u64>,
}

impl Rows {
    /// Resolves each row's gene and disease by the first of their names that means one concept.
    pub fn map(&self, library: &Library) -> Mapped {
        self.map_to(library, &[Kind::Disease])
    }

    /// Like [`map`](Self::map), looking for the disease in the first of `kinds` that has it.
    pub fn map_to(&self, library: &Library, kinds: &[Kind]) -> Mapped {
        let mut known = HashMap::new();
        // The error tells whether some name was ambiguous.
        let mut first_known = |kinds: &[Kind], names| -> Result<u32, bool> {
            let names: &[String] = names;
            let mut ambiguous = false;
            for (&kind, name) in
                kinds.iter().flat_map(|kind| names.iter().map(move |name| (kind, name)))
            {
                match known.entry((kind, name)).or_insert_with(|| resolve(library, kind, name)) {
                    Resolution::One(concept) => return Ok(*concept),
                    Resolution::Ambiguous(_) => ambiguous = true,
                    Resolution::Unknown => {}
                }
            }
            Err(ambiguous)
        };
        let mut mapped = Mapped { filtered: self.filtered.clone(), ..Mapped::default() };
        for row in &self.rows {
            let disease =
                self.has_diseases.then(|| first_known(kinds, &row.disease[..])).transpose();
            let reason = match (first_known(&[Kind::Gene], &row.gene[..]), disease) {
                (Ok(gene), Ok(disease)) => {
                    mapped.links.push(Link {
                        gene,
                        disease,
                        year: row.year,
                        value: row.value,
                        pmid: row.pmid,
                    });
                    continue;
                }
                (Err(true), _) => "ambiguous gene",
                (Err(_), _) if row.gene.is_empty() => "no gene",
                (Err(_), _) if row.gene.iter().any(|name| is_date(name)) => {
                    "gene turned into a date by a spreadsheet"
                }
                (Err(_), _) => "unknown gene",
                (_, Err(true)) => "ambiguous disease",
                _ if row.disease.is_empty() => "no disease",
                _ => "unknown disease",
            };
            mapped.unmapped.push(Unmapped { row: row.clone(), reason });
        }
        mapped
    }
}

/// An id that a disease shares with its own subtypes means the disease.
fn resolve(library: &Library, kind: Kind, name: &str) -> Resolution {
    let resolution = library.resolve(kind, name);
    let Resolution::Ambiguous(candidates) = &resolution else { return resolution };
    let lineages: Vec<_> =
        candidates.iter().map(|&c| (c, library.ancestors(c, usize::MAX))).collect();
    let covers = |top: &&u32| lineages.iter().all(|(c, above)| c == *top || above.contains(top));
    candidates.iter().find(covers).copied().map_or(resolution, Resolution::One)
}

/// Whether a symbol looks like `9-Sep`, which SEPT9 becomes in Excel.
fn is_date(name: &str) -> bool {
    let is_month = |part: &str| ["Mar", "Sep", "Oct", "Dec", "Feb", "Nov", "Apr"].contains(&part);
    name.split_once('-').is_some_and(|(a, b)| {
        is_month(a) && b.parse::<u8>().is_ok() || is_month(b) && a.parse::<u8>().is_ok()
    })
}

impl Mapped {
    /// The distinct pairs of gene and disease, sorted, each with its earliest known year.
    pub fn pairs(&self) -> BTreeMap<(u32, u32), Option<u16>> {
        let mut pairs = BTreeMap::new();
        for link in &self.links {
            if let Some(disease) = link.disease {
                let year: &mut Option<u16> = pairs.entry((link.gene, disease)).or_default();
                *year = year.iter().copied().chain(link.year).min();
            }
        }
        pairs
    }
}

impl fmt::Display for Mapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut unmapped = BTreeMap::new();
        self.unmapped.iter().for_each(|row| *unmapped.entry(row.reason).or_default() += 1);
        write!(f, "{} rows mapped ({} distinct pairs)", self.links.len(), self.pairs().len())?;
        for (label, counts) in [("unmapped", &unmapped), ("filtered out", &self.filtered)] {
            write!(f, "; {} {label}", counts.values().sum::<u64>())?;
            let reasons: Vec<_> =
                counts.iter().map(|(reason, count)| format!("{reason}: {count}")).collect();
            if !reasons.is_empty() {
                write!(f, " ({})", reasons.join(", "))?;
            }
        }
        Ok(())
    }
}
