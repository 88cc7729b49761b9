//! Finds where a heading that has no full stop runs into the text after it.
//!
//! Flattened text is full of these (`Methods The mice were…`), and no rule tells them from a name
//! in mid-sentence. A linear classifier over hashed features of the words around a space does.

use xxhash_rust::xxh3::xxh3_64;

pub(super) const SLOTS: usize = 1 << 16;

/// Trained on CRAFT's training split by the test in `training.rs`.
pub(super) static WEIGHTS: &[u8; SLOTS] = include_bytes!("../../models/headings.bin");

/// The slots of the features of one place.
pub(super) type Features = [u16; 21];

/// Where the heading that opens `sentence` ends, if one does.
pub(super) fn end(sentence: &str) -> Option<usize> {
    find(sentence, |features, _| {
        features.iter().map(|&slot| i32::from(WEIGHTS[usize::from(slot)] as i8)).sum::<i32>() > 0
    })
}

/// The first space before a capital or a bracket that `is_end` accepts.
pub(super) fn find(
    sentence: &str,
    mut is_end: impl FnMut(&Features, usize) -> bool,
) -> Option<usize> {
    let bytes = sentence.as_bytes();
    let (mut first, mut before): (&[u8], &[u8]) = (b"", b"");
    let (mut start, mut words, mut long, mut capitals) = (0, 0, 0, 0);
    for space in spaces(bytes) {
        let last = &bytes[std::mem::replace(&mut start, space + 1)..space];
        let (Some(opening), Some(closing)) = (last.first(), last.last()) else { continue };
        if words == 0 {
            // Cut, since it is hashed again at every place.
            first = &last[..last.len().min(256)];
        }
        words += 1;
        long += u64::from(last.len() > 3);
        capitals += u64::from((last.len() > 3) & opening.is_ascii_uppercase());
        if matches!(bytes.get(start), Some(b'A'..=b'Z' | b'('))
            && !b".,;".contains(closing)
            && !is_link(last)
        {
            let mut ahead = bytes[start..].split(|&byte| byte == b' ');
            let [next, second, third] = [(); 3].map(|()| ahead.next().unwrap_or_default());
            let title_case = 4 * capitals / long.max(1);
            if is_end(
                &features([first, before, last, next, second, third], words, title_case),
                space,
            ) {
                return Some(space);
            }
        }
        before = last;
    }
    None
}

/// The positions of the spaces. They are too close together for `memchr` to pay, so they are
/// taken from a mask of 64 bytes at a time.
fn spaces(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.chunks(64).enumerate().flat_map(|(index, chunk)| {
        let mut flags = [0; 64];
        flags.iter_mut().zip(chunk).for_each(|(flag, &byte)| *flag = u8::from(byte == b' '));
        // The product gathers the low bit of each of eight bytes into the top byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut mask =
            flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight));
        std::iter::from_fn(move || {
            let bit = (mask != 0).then(|| mask.trailing_zeros())?;
            mask &= mask - 1;
            Some(index * 64 + bit as usize)
        })
    })
}

/// Words that no heading ends with. They come before half of all capitals.
fn is_link(word: &[u8]) -> bool {
    matches!(
        word,
        b"of"
            | b"the"
            | b"The"
            | b"and"
            | b"in"
            | b"a"
            | b"to"
            | b"for"
            | b"with"
            | b"that"
            | b"by"
            | b"from"
            | b"or"
    )
}

fn features(window: [&[u8]; 6], words: u64, title_case: u64) -> Features {
    let [first, before, last, next, second, third] = window;
    let [first_word, before_word, last_word, next_word, second_word] =
        [first, before, last, next, second].map(xxh3_64);
    let [before_shape, last_shape, next_shape, second_shape, third_shape] =
        [before, last, next, second, third].map(shape);
    let [last_ending, next_ending] =
        [last, next].map(|word| xxh3_64(&word[word.len().saturating_sub(3)..]));
    let length = words.min(20) / 2;
    let mut template = 0;
    [
        [last_word, 0, 0],
        [next_word, 0, 0],
        [second_word, 0, 0],
        [before_word, 0, 0],
        [last_shape, 0, 0],
        [next_shape, 0, 0],
        [last_shape, next_shape, 0],
        [last_shape, next_shape, second_shape],
        [before_shape, last_shape, next_shape],
        [before_word, last_shape, 0],
        [next_word, second_shape, 0],
        [last_shape, next_word, 0],
        [last_word, next_shape, 0],
        [next_shape, second_word, 0],
        [title_case, length, 0],
        [title_case ^ next_shape << 3, second_shape, third_shape],
        [title_case, last_shape, next_word],
        [length, last_word, 0],
        [length, first_word, 0],
        [last_ending, next_shape, 0],
        [next_ending, next_shape, 0],
    ]
    .map(|parts| {
        template += 1;
        let mix = |hash: u64, part: &u64| {
            (hash.rotate_left(26) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (parts.iter().fold(template << 32, mix) >> 48) as u16
    })
}

/// The last few runs of a word's kinds of character: `Aa9` for `Bmp12`.
fn shape(word: &[u8]) -> u64 {
    word.iter().fold(0, |shape: u64, byte| {
        let kind = match byte {
            b'a'..=b'z' => b'a',
            b'A'..=b'Z' => b'A',
            b'0'..=b'9' => b'9',
            other => *other.min(&0x80),
        };
        if shape as u8 == kind { shape } else { shape << 8 | u64::from(kind) }
    })
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn the_masks_find_every_space(text in "[a é]{0,300}") {
            let slow: Vec<_> = text.match_indices(' ').map(|(at, _)| at).collect();
            proptest::prop_assert_eq!(super::spaces(text.as_bytes()).collect::<Vec<_>>(), slow);
        }
    }
}
