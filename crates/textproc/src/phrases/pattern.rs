//! Which words a noun phrase can be made of.

use crate::Tag;

/// Whether a word with this tag can be in a noun phrase.
pub(super) fn is_part(tag: Tag) -> bool {
    tag.is_noun() || matches!(tag, Tag::Jj | Tag::Vbn | Tag::Vbg | Tag::Cd | Tag::Fw | Tag::Afx)
}

/// Whether such words make a noun phrase: modifiers and then a noun, which may be numbered, as in
/// "neurofibromatosis type 1". A participle after a noun starts a clause ("mice lacking leptin").
pub(super) fn is_noun_phrase(tags: &[Tag]) -> bool {
    let unnumbered = tags.strip_suffix(&[Tag::Cd]).unwrap_or(tags);
    let goes_on = |pair: &[Tag]| !matches!(pair, [Tag::Nns, Tag::Vbg | Tag::Vbn | Tag::Cd]);
    unnumbered.last().is_some_and(|&head| head.is_noun() || head == Tag::Fw)
        && tags[0] != Tag::Cd
        && tags.windows(2).all(goes_on)
}

/// Whether a word in lower case is an English article, preposition, pronoun, conjunction or
/// auxiliary.
pub fn is_function_word(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| {
            "a about after against all also although among an and any are as at be because been \
         before being between both but by can could did do does during each either for from had \
         has have here how however if in into is it its may might more most must neither no nor \
         not of on only or other our over should since some such than that the their then there \
         these they this those through thus to under upon very via was we were what when where \
         whereas whether which while who whose will with within without would"
                .split(' ')
                .collect()
        });
    WORDS.contains(word)
}
