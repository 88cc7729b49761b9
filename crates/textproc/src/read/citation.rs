//! The citation and author lines of PubMed's exports.

use crate::{Date, Document};

/// Takes the journal and dates from `Child Dev. 2018 Nov;89(6):2010-22. Epub 2018 May 7.`
pub(super) fn apply(citation: &str, document: &mut Document) {
    let dated = citation.match_indices(". ").find_map(|(at, _)| {
        let date = citation[at + 2..].split([';', ':', '.']).next()?;
        date.get(..4)?.parse::<u16>().ok()?;
        Some((&citation[..at], Date::parse(date)?))
    });
    if let Some((journal, date)) = dated {
        document.issue_date = Some(date);
        if document.journal.is_empty() {
            journal.clone_into(&mut document.journal);
        }
    }
    let online = citation.split_once("Epub ").and_then(|(_, rest)| rest.split('.').next());
    document.online_date = online.and_then(Date::parse);
}

/// Splits `Doe JA, Roe B.` or `Doe, J.; Roe, B.` into names.
pub(super) fn authors(list: &str) -> Vec<String> {
    if list.contains('|')
        || list.contains(';') && !list.split(';').any(|part| part.matches(',').count() > 1)
    {
        names(list.split([';', '|']))
    } else {
        pubmed_authors(list)
    }
}

/// Splits `Doe JA, Roe B; Kidney Study Group.` into names.
pub(super) fn pubmed_authors(list: &str) -> Vec<String> {
    names(list.trim_end_matches('.').split([',', ';']))
}

fn names<'a>(parts: impl Iterator<Item = &'a str>) -> Vec<String> {
    parts.map(str::trim).filter(|name| !matches!(*name, "" | "et al")).map(str::to_owned).collect()
}
