//! Identifiers, which every source spells its own way.

/// Each prefix that we write, then the other spellings of it.
const PREFIXES: &[&[&str]] = &[
    &["NCBIGene", "GeneID", "Entrez", "EntrezGene", "NCBI_Gene"],
    &["HGNC"],
    &["Ensembl"],
    &["UniProtKB", "UniProt"],
    &["OMIM", "MIM"],
    &["MESH", "MSH"],
    &["UMLS", "UMLS_CUI", "CUI"],
    &["Orphanet", "ORPHA", "ORDO"],
    &["MedDRA", "MDR"],
    &["MEDGEN"],
    &["MONDO"],
    &["DOID"],
    &["HP", "HPO"],
    &["EFO"],
    &["NCIT", "NCI"],
    &["SCTID", "SNOMEDCT", "SNOMEDCT_US", "SNOMED_CT"],
];

fn known(prefix: &str) -> Option<&'static str> {
    // The Disease Ontology dates this prefix.
    let prefix = if prefix.starts_with("SNOMEDCT_US_") { "SCTID" } else { prefix };
    let same = |spelling: &&str| spelling.eq_ignore_ascii_case(prefix);
    PREFIXES.iter().find(|spellings| spellings.iter().any(same)).map(|spellings| spellings[0])
}

/// The prefix and the local part of an id. The prefix is empty if there is none.
pub(crate) fn split(id: &str) -> (&str, &str) {
    id.split_once(':').unwrap_or(("", id))
}

/// Our spelling of an id: `MIM:1` is `OMIM:1`, `HGNC:HGNC:5` is `HGNC:5`, an OBO URL is its id.
pub(crate) fn normalize(id: &str) -> String {
    let mut id = id.trim();
    if id.starts_with("http") {
        id = id.rsplit('/').next().unwrap_or(id);
    }
    let parts = match id.rsplit_once(':') {
        Some((prefix, local)) => Some((prefix.rsplit(':').next().unwrap_or(prefix), local)),
        None => id.rsplit_once('_'),
    };
    match parts.and_then(|(prefix, local)| Some((known(prefix.trim())?, local.trim()))) {
        // A data frame with gaps in a column of numbers writes 7157 as 7157.0.
        Some((prefix, local)) => [prefix, ":", local.strip_suffix(".0").unwrap_or(local)].concat(),
        None => id.to_owned(),
    }
}
