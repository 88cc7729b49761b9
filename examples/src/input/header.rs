//! Finding a table's header line and delimiter.

use textproc::read::same_name;

/// Delimiters in order of preference. A header of one column gets the first.
const DELIMITERS: &[u8] = b"\t,;|";

/// A line that may be a header, split one way.
pub(super) struct Header {
    pub(super) names: Vec<String>,
    pub(super) delimiter: u8,
    /// The line's number, from 1.
    pub(super) line: u64,
    /// The byte after the line.
    pub(super) end: usize,
}

impl Header {
    /// Whether one of the columns has one of `names`.
    pub(super) fn has(&self, names: &[&str]) -> bool {
        position(&self.names, names).is_some()
    }
}

/// The column with the first of `names` that any has.
pub(super) fn position(header: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.iter().position(|column| same_name(column, name)))
}

/// Each of the first lines of `head` split at each of `delimiters`.
fn candidates(head: &[u8], delimiters: &[u8]) -> impl Iterator<Item = Header> {
    let mut end = 0;
    let lines = head.split_inclusive(|&byte| byte == b'\n').zip(1..).take(500);
    lines.flat_map(move |(text, line)| {
        end += text.len();
        let end = end;
        let present = delimiters.iter().filter(|&d| *d == b'\t' || text.contains(d));
        present.filter_map(move |&delimiter| {
            let text = text.strip_prefix(b"#").map_or(text, |t| t.strip_prefix(b" ").unwrap_or(t));
            let mut reader = csv::ReaderBuilder::new();
            let mut reader = reader.delimiter(delimiter).buffer_capacity(256).from_reader(text);
            let names = reader.byte_headers().ok()?.iter().map(String::from_utf8_lossy);
            let mut names: Vec<_> =
                names.map(|name| name.trim().trim_matches('"').to_owned()).collect();
            names.retain(|name| delimiter != b' ' || !name.is_empty());
            Some(Header { names, delimiter, line, end })
        })
    })
}

/// The first line that `fits`. A line of one cell may be a title, and a title may hold any words,
/// so those that are split at a proper delimiter come first and those split at spaces last.
pub(super) fn find(head: &[u8], fits: impl Fn(&Header) -> bool) -> Option<Header> {
    let mut single = None;
    for header in candidates(head, DELIMITERS).filter(&fits) {
        if header.names.iter().filter(|name| !name.is_empty()).count() > 1 {
            return Some(header);
        }
        if single.as_ref().is_none_or(|known: &Header| known.line == header.line) {
            single = Some(header);
        }
    }
    single.or_else(|| candidates(head, b" ").filter(fits).min_by_key(|header| header.names.len()))
}

/// The line most like a header, for saying what was found in place of the wanted columns.
pub(super) fn nearest(head: &[u8], wanted: &[&[&str]]) -> Option<Header> {
    let score = |header: &Header| {
        let matches = wanted.iter().filter(|names| header.has(names)).count();
        (matches, header.names.len() > 1, std::cmp::Reverse(header.line), header.names.len())
    };
    candidates(head, DELIMITERS).filter(|header| !header.names.is_empty()).max_by_key(score)
}
