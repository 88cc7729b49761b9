//! Recognising a format from the first bytes of a file.

/// The families of formats that [`Reader`](super::Reader) tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PubMed, JATS, BioC or ClinicalTrials.gov XML.
    Xml,
    /// One JSON object a line.
    JsonLines,
    /// Any other JSON: BioC, ClinicalTrials.gov, or an array of records.
    Json,
    /// PubTator.
    PubTator,
    /// MEDLINE text, which PubMed also saves as `.nbib`.
    Medline,
    /// PubMed's "Abstract (text)" export.
    AbstractText,
    /// None of the others: plain text, a document a line. A table also looks like this.
    Text,
}

impl Format {
    /// The format of a file that starts with `head`. Give it some tens of kilobytes.
    pub fn detect(head: &[u8]) -> Self {
        let head = String::from_utf8_lossy(head);
        let head = head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let mut lines = head.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let opens = |mark: char, next: &[char]| {
            head.strip_prefix(mark).is_some_and(|rest| rest.trim_start().starts_with(next))
        };
        let any_line = |test: fn(&str) -> bool| head.lines().take(20).any(test);
        if head.strip_prefix('<').is_some_and(|rest| rest.starts_with(is_markup_start)) {
            Self::Xml
        } else if head.starts_with('{') {
            // A line too long to see the end of may hold a whole collection.
            let whole = first.len() < 32 << 10 || !second.is_empty();
            let lined =
                whole && first.ends_with('}') || second.starts_with('{') && !first.ends_with('[');
            if lined { Self::JsonLines } else { Self::Json }
        } else if opens('[', &['{', ']']) || is_remark(first) && second.starts_with(['{', '[']) {
            Self::Json
        } else if any_line(|line| super::pubtator::passage(line).is_some()) {
            Self::PubTator
        } else if any_line(|line| {
            line.trim_start().starts_with("PMID- ") || line.starts_with("TY  - ")
        }) {
            Self::Medline
        } else if head.lines().any(super::abstracts::is_pmid_line) {
            Self::AbstractText
        } else {
            Self::Text
        }
    }
}

/// A comment or code fence above JSON, which is then refused as JSON and not read as prose.
fn is_remark(line: &str) -> bool {
    ["```", "//", "/*", "#"].iter().any(|start| line.starts_with(start))
}

fn is_markup_start(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '?' || c == '!'
}
