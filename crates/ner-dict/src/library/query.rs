//! Finding a concept from what a user typed.

use xxhash_rust::xxh3::xxh3_64;

use super::{Kind, Library, Role, id};
use crate::fold::Folder;

/// What a query names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// This concept.
    One(u32),
    /// Any of these, with nothing to choose between them.
    Ambiguous(Vec<u32>),
    /// Nothing in the library.
    Unknown,
}

impl Resolution {
    /// The concept, if there is exactly one.
    pub fn one(&self) -> Option<u32> {
        if let Self::One(concept) = self { Some(*concept) } else { None }
    }

    /// The concepts of the lowest rank.
    fn best<R: Ord>(mut ranked: Vec<(R, u32)>) -> Option<Self> {
        ranked.sort_unstable();
        let best = &ranked.first()?.0;
        let mut concepts: Vec<_> = ranked.iter().filter(|r| r.0 == *best).map(|r| r.1).collect();
        concepts.dedup();
        Some(if let [one] = concepts[..] { Self::One(one) } else { Self::Ambiguous(concepts) })
    }
}

/// The high half of an entry of the index.
pub(super) fn index_hash(string: &str, role: Role, folder: &mut Folder) -> u64 {
    let key = match role {
        Role::Id => id::split(string).1.to_ascii_lowercase(),
        _ => folder.key(string),
    };
    xxh3_64(key.as_bytes()) << 32
}

impl Library {
    /// Finds a concept by symbol, name, synonym or any of its ids.
    ///
    /// Case, punctuation and plurals are free. A preferred name wins over another entry's
    /// synonym, and an entry's own id over a cross-reference. An id needs no prefix; a bare
    /// number is an NCBI Gene id for a gene and an OMIM id otherwise.
    pub fn resolve(&self, kind: Kind, query: &str) -> Resolution {
        let query = query.trim();
        let id = id::normalize(query);
        let by_id = || self.by_id(kind, &id);
        let by_name = || self.by_name(kind, query);
        if id.contains(':') || id.bytes().all(|byte| byte.is_ascii_digit()) {
            by_id().or_else(by_name)
        } else {
            by_name().or_else(by_id)
        }
        .unwrap_or(Resolution::Unknown)
    }

    /// Up to `limit` concepts with a name like `query`, the likeliest first.
    pub fn suggest(&self, kind: Kind, query: &str, limit: usize) -> Vec<u32> {
        let query: String = query.trim().to_ascii_lowercase().chars().take(100).collect();
        if query.is_empty() {
            return Vec::new();
        }
        let wanted = letter_pairs(&query);
        let mut lower = String::new();
        let mut scored = Vec::new();
        for concept in self.concepts().filter(|concept| concept.kind() == kind) {
            let mut best = 0.0f64;
            for (name, role) in concept.names() {
                // Edit distance is dear, so most names are turned away by their pairs of letters.
                let shared = (letter_pairs(name) & wanted).count_ones();
                if name.len() > 4 * query.len() + 24 || 3 * shared + 1 < wanted.count_ones() {
                    continue;
                }
                lower.clear();
                lower.push_str(name);
                lower.make_ascii_lowercase();
                let cover = query.len() as f64 / lower.len() as f64;
                let close = (0.7..1.5).contains(&cover)
                    && (query.len() < 8 || 3 * shared >= 2 * wanted.count_ones());
                let score = if lower.starts_with(&query) {
                    0.75 + 0.25 * cover
                } else if lower.contains(&query) {
                    0.6 + 0.25 * cover
                } else if close {
                    let edits = strsim::osa_distance(&query, &lower);
                    1.0 - edits as f64 / query.len().max(lower.len()) as f64
                } else {
                    continue;
                };
                best = best.max(if role == Role::Preferred { score } else { score - 0.04 });
            }
            if best >= 0.6 {
                scored.push((best - 0.02 * f64::from(concept.is_minor()), concept.index()));
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(limit).map(|(_, concept)| concept).collect()
    }

    fn by_id(&self, kind: Kind, query: &str) -> Option<Resolution> {
        let (prefix, local) = id::split(query);
        let number = local.bytes().all(|byte| byte.is_ascii_digit());
        let usual = if kind == Kind::Gene { "NCBIGene" } else { "OMIM" };
        let ranked = self.indexed(kind, query, Role::Id).filter_map(|(string, concept)| {
            let found = id::split(self.string(string));
            let fits = found.0.eq_ignore_ascii_case(prefix)
                || (prefix.is_empty() && (!number || found.0 == usual));
            let own = self.rows[concept as usize].strings.start == string;
            // UMLS, MeSH and NCIt all have ids such as C12345.
            let rank = (!own, !matches!(found.0, "UMLS" | "MESH"));
            (self.roles[string as usize] == Role::Id && fits && found.1.eq_ignore_ascii_case(local))
                .then_some((rank, concept))
        });
        Resolution::best(ranked.collect())
    }

    fn by_name(&self, kind: Kind, query: &str) -> Option<Resolution> {
        let mut folder = Folder::default();
        let key = folder.key(query);
        let letters = |name: &str| -> String {
            name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
        };
        let typed = letters(query);
        let ranked = self.indexed(kind, query, Role::Exact).filter_map(|(string, concept)| {
            let (name, role) = (self.string(string), self.roles[string as usize]);
            let found = letters(name);
            // Folding takes KRAS and KRA for plural and singular.
            let clipped = found.len().abs_diff(typed.len()) == 1
                && found.len() < 7
                && (found.starts_with(&typed) || typed.starts_with(&found));
            let rank = (kind == Kind::Gene && found != typed, role, found != typed, name != query);
            (role != Role::Id && !(clipped && kind == Kind::Gene) && folder.key(name) == key)
                .then_some((rank, concept))
        });
        Resolution::best(ranked.collect())
    }

    /// The strings whose key may be the query's, each with its concept.
    fn indexed(&self, kind: Kind, query: &str, role: Role) -> impl Iterator<Item = (u32, u32)> {
        let hash = index_hash(query, role, &mut Folder::default());
        let first = self.index.partition_point(|&entry| entry < hash);
        let entries =
            self.index[first..].iter().take_while(move |&entry| entry >> 32 == hash >> 32);
        entries.filter_map(move |&entry| {
            let string = entry as u32;
            let concept = self.rows.partition_point(|row| row.strings.end <= string);
            (self.rows[concept].kind == kind).then_some((string, concept as u32))
        })
    }
}

/// A small sketch of the pairs of neighbouring letters in `name`, whatever their case.
fn letter_pairs(name: &str) -> u128 {
    let bit = |pair: &[u8]| (u32::from(pair[0] | 32) * 37 + u32::from(pair[1] | 32)) % 128;
    name.as_bytes().windows(2).fold(0, |pairs, pair| pairs | 1 << bit(pair))
}
