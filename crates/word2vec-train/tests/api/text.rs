use proptest::prelude::*;
use word2vec_train::{Error, Text};

use crate::topics::{params, train};

proptest! {
    #[test]
    fn words_are_split_at_ascii_white_space(source in "[ab\u{a0}β \t\r\n]{0,300}x") {
        let text = Text::read(source.as_bytes()).unwrap();
        let words: Vec<&str> = source.split_ascii_whitespace().collect();
        prop_assert_eq!(text.corpus().len(), words.len() as u64);
        for word in &words {
            let id = text.id(word).unwrap();
            let count = words.iter().filter(|other| *other == word).count() as u64;
            prop_assert_eq!((text.word(id), text.counts()[id as usize]), (*word, count));
        }
    }
}

#[test]
fn mapped_text_and_other_line_ends_give_the_same_model() {
    // Long enough for words to straddle the reader's chunks.
    let source: String = (0..20_000).map(|at| format!("w{} x{} βγ\n", at % 13, at % 7)).collect();
    let expected = train(&Text::read(source.as_bytes()).unwrap(), params(), 1);
    assert_eq!(expected.len(), 21);
    for end in ["\n", "\r\n", "\r", " \n\n"] {
        let source = source.replace('\n', end);
        let text = Text::read_mapped(source.as_bytes(), tempfile::tempfile().unwrap()).unwrap();
        assert_eq!(train(&text, params(), 1).matrix(), expected.matrix());
    }
}

#[test]
fn what_is_not_text_is_refused_with_its_line() {
    let message = |bytes: &[u8]| Text::read(bytes).unwrap_err().to_string();
    assert_eq!(message(b"one\ntwo caf\xe9\n"), "line 2: a word is not UTF-8");
    assert!(message(&vec![b'a'; 300_000]).starts_with("line 1: a word is longer"));
    assert!(matches!(Text::read(&b" \n\n"[..]), Err(Error::EmptyText)));
}
