use std::hash::Hash;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The weight of each article about one pair, from their lists of authors.
///
/// Xu et al. (2016), equation 2: the mean, over an article's authors, of one over the number of
/// these articles that the author wrote. An article with no known authors has weight 1, and a name
/// that a list repeats counts once. An author is any value that can be compared, such as an
/// [`author_key`] or its number.
///
/// ```
/// let weights = citation_rank::author_weights([&["x", "y"][..], &["x"], &["x", "z"], &["q"]]);
/// let expected = [2.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0, 1.0];
/// assert!(weights.iter().zip(expected).all(|(weight, expected)| (weight - expected).abs() < 1e-15));
/// ```
pub fn author_weights<'a, A: Eq + Hash + 'a>(
    articles: impl IntoIterator<Item = &'a [A]>,
) -> Vec<f64> {
    let mut numbers = FxHashMap::default();
    // For each author, the articles written and the last of them.
    let mut written: Vec<(u32, usize)> = Vec::new();
    let mut distinct = Vec::new();
    let mut offsets = vec![0];
    for authors in articles {
        for author in authors {
            let number = *numbers.entry(author).or_insert_with(|| {
                written.push((0, 0));
                written.len() - 1
            });
            if written[number].1 != offsets.len() {
                written[number] = (written[number].0 + 1, offsets.len());
                distinct.push(number);
            }
        }
        offsets.push(distinct.len());
    }
    let weight = |authors: &[usize]| {
        let total: f64 = authors.iter().map(|&author| 1.0 / f64::from(written[author].0)).sum();
        if authors.is_empty() { 1.0 } else { total / authors.len() as f64 }
    };
    offsets.windows(2).map(|range| weight(&distinct[range[0]..range[1]])).collect()
}

/// An author's surname and initials, without case, accents or punctuation.
///
/// It reads `Surname AB`, as PubMed writes it, and `Surname, Ann B.`. Anything else, such as a
/// group's name, is kept whole as one author.
///
/// ```
/// use citation_rank::author_key;
/// assert_eq!(author_key("Müller-Roe JA"), author_key("Muller Roe, Jan A."));
/// assert_ne!(author_key("Roe JA"), author_key("Roe JB"));
/// ```
pub fn author_key(name: &str) -> String {
    fn plain(text: &str) -> impl Iterator<Item = char> {
        text.nfkd().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    let is_initials = |word: &str| {
        !word.contains(char::is_lowercase) && word.matches(char::is_alphabetic).count() <= 4
    };
    let name = name.trim();
    let (surname, given) = name
        .split_once(',')
        .or_else(|| name.rsplit_once(' ').filter(|(_, last)| is_initials(last)))
        .unwrap_or((name, ""));
    let initials = given
        .split([' ', '.', '-', ','])
        .flat_map(|word| plain(word).take(if is_initials(word) { usize::MAX } else { 1 }));
    plain(surname).chain([' ']).chain(initials).collect()
}
