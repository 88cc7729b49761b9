//! The features that depend on one token's spelling alone.
//!
//! They are most of the model, and are summed once for each distinct token, not for each use.

use xxhash_rust::xxh3::xxh3_64;

use super::WordClasses;
use crate::dictionary::Dictionary;

/// A token speaks to five places: two before it, its own, and two after it.
pub(super) const SLOTS: usize = 5;
pub(super) const OWN: usize = 2;

/// Letters beyond these tell nothing more.
const LONGEST: usize = 40;

/// A feature's key, from the number of its template and two values.
pub(super) fn key(template: u32, a: u32, b: u32) -> u32 {
    let mixed = (u64::from(a) << 32 | u64::from(b))
        ^ u64::from(template).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let product = u128::from(mixed ^ 0x2D35_8DCC_AA6C_78A5) * 0x8BB8_4B93_962E_ACC9;
    let folded = (product >> 64) as u64 ^ product as u64;
    (folded >> 32) as u32 ^ folded as u32
}

fn hash(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

/// What features of several tokens need to know about each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    pub(super) lower: u32,
    pub(super) shape: u32,
    pub(super) suffix: u32,
    /// A coarse and a fine class; the shape stands in for a word that has none.
    pub(super) coarse: u32,
    pub(super) fine: u32,
}

/// Calls `each` with the slot and key of every feature of a token, whose codes are `codes`.
pub(super) fn of_word(
    token: &str,
    codes: &[char],
    classes: &WordClasses,
    dictionary: &Dictionary,
    mut each: impl FnMut(usize, u32),
) -> Traits {
    let token = if token == crate::PASSAGE_BREAK { "." } else { token };
    let token = &token[..token.floor_char_boundary(LONGEST)];
    let token = crate::fold::spelled_out(token);
    let lowered = token.to_ascii_lowercase();
    let usage = classes.usage(&token, &lowered);
    let mut letters = lowered.into_bytes();
    let lower = hash(&letters);
    letters.iter_mut().filter(|byte| byte.is_ascii_digit()).for_each(|byte| *byte = b'0');
    let mut outline: Vec<u8> = (token.bytes())
        .map(|byte| match byte {
            b'A'..=b'Z' => b'A',
            b'a'..=b'z' => b'a',
            b'0'..=b'9' => b'0',
            other => other,
        })
        .collect();
    let symbol = outline.contains(&b'A') && outline[1..].iter().any(|&b| b != b'a')
        || outline.contains(&b'a') && outline.contains(&b'0');
    let long_shape = hash(&outline[..outline.len().min(8)]);
    outline.dedup();
    let shape = hash(&outline) ^ u32::from(token.len() == 1);
    let end = |length: usize| hash(&letters[letters.len().saturating_sub(length)..]);
    let [c0, c1, c2, c3] = usage.clusters.map(u32::from);
    let [in_genes, in_diseases, ends_diseases] = dictionary.profile(codes).map(u32::from);

    for slot in 0..SLOTS {
        let mut add = |template: u32, a, b| each(slot, key(template * 8 + slot as u32, a, b));
        add(0, lower, 0);
        add(1, shape, 0);
        add(2, c0, 0);
        add(3, c2, 0);
        if slot.abs_diff(OWN) <= 1 {
            add(4, c1, 0);
            add(5, c3, 0);
            add(6, end(3), 0);
            add(7, in_diseases, ends_diseases);
        }
        if slot != OWN {
            continue;
        }
        add(8, hash(token.as_bytes()), 0);
        add(9, long_shape, 0);
        add(10, c1, shape);
        add(11, shape, u32::from(usage.frequency) << 8 | u32::from(usage.lower_case));
        add(12, in_genes, in_diseases << 8 | u32::from(symbol));
        add(13, 0, 0);
        if symbol {
            add(14, hash(&letters), 0);
            add(15, hash(letters.split(|&byte| byte == b'0').next().unwrap_or(&[])), 0);
        }
        for length in (1..=6).filter(|&length| length < letters.len() && length != 3) {
            add(16, end(length), u32::from(symbol));
        }
        for length in (2..=5).filter(|&length| length < letters.len()) {
            add(17, hash(&letters[..length]), u32::from(symbol));
        }
        if letters.len() >= 7 && usage.frequency < 6 {
            letters[1..letters.len() - 1].windows(4).for_each(|gram| add(18, hash(gram), 0));
        }
    }
    let or_shape = |class| if class == 0 { shape } else { class };
    Traits { lower, shape, suffix: end(3), coarse: or_shape(c1), fine: or_shape(c2) }
}
