use std::io::Write;

use ndarray::{Array2, array};
use proptest::prelude::*;
use word2vec_train::{Error, Format, Vectors};

fn written(vectors: &Vectors, format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    vectors.write(&mut file, format).unwrap();
    file
}

fn sample() -> Vectors {
    Vectors::new(["gene", "β"], array![[1.0, -2.5], [0.0, 1e-7]].view()).unwrap()
}

fn mapped(words: &[&str], bytes: &[u8]) -> Result<Vectors, Error> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    Vectors::map_npy(words, &file)
}

proptest! {
    #[test]
    fn every_format_keeps_every_bit(
        words in prop::collection::btree_set("[a-c\u{a0}\u{2028}β0-9]{1,5}", 0..6),
        width in 1usize..5,
        // Floats whose bytes are spaces and line ends must not confuse the binary reader.
        floats in prop::collection::vec(prop_oneof![
            prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO | prop::num::f32::NEGATIVE,
            Just(f32::from_le_bytes(*b"\n \n?")),
        ], 20),
    ) {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let matrix = Array2::from_shape_fn((words.len(), width), |(row, at)| floats[row * 4 + at]);
        let vectors = Vectors::new(&words, matrix.view()).unwrap();
        let mut npy = Vec::new();
        vectors.write_npy(&mut npy).unwrap();
        let read = |format| Vectors::read(written(&vectors, format).as_slice(), format);
        for back in [read(Format::Binary), read(Format::Text), mapped(&words, &npy)] {
            let back = back.unwrap();
            prop_assert_eq!(back.words().collect::<Vec<_>>(), words.clone());
            prop_assert_eq!(back.matrix().mapv(f32::to_bits), matrix.mapv(f32::to_bits));
        }
    }
}

#[test]
fn the_layouts_are_those_of_word2vec_c() {
    assert_eq!(written(&sample(), Format::Text), "2 2\ngene 1.0 -2.5\nβ 0.0 1e-7\n".as_bytes());
    let binary = written(&sample(), Format::Binary);
    assert!(binary.starts_with(b"2 2\ngene \0\0\x80\x3f\0\0\x20\xc0\n\xce\xb2 "));
}

#[test]
fn other_writers_habits_are_read() {
    let no_line_ends = &b"3 1\na \0\0\x80\x3fb \0\0\x20\xc0a \0\0\0\0"[..];
    let trailing_spaces = &b"3 1\r\na 1.000000 \r\nb -2.5e+00 \r\na 0\r\n\r\n"[..];
    for (file, format) in [(no_line_ends, Format::Binary), (trailing_spaces, Format::Text)] {
        let vectors = Vectors::read(file, format).unwrap();
        assert_eq!(vectors.iter().collect::<Vec<_>>(), [("a", &[1.0][..]), ("b", &[-2.5])]);
        assert_eq!(vectors.duplicates(), 1);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let binary = written(&sample(), Format::Binary);
    for length in 0..binary.len() - 1 {
        let outcome = Vectors::read(&binary[..length], Format::Binary);
        assert!(matches!(outcome, Err(Error::Malformed { .. })), "binary, {length} bytes");
    }
    let text = written(&sample(), Format::Text);
    for length in 0..text.len() {
        let outcome = Vectors::read(&text[..length], Format::Text);
        assert!(matches!(outcome, Err(Error::Malformed { .. })), "text, {length} bytes");
    }
    let mut npy = Vec::new();
    sample().write_npy(&mut npy).unwrap();
    for length in 0..npy.len() {
        let outcome = mapped(&["a", "b"], &npy[..length]);
        assert!(matches!(outcome, Err(Error::Malformed { .. })), ".npy, {length} bytes");
    }
}

#[test]
fn a_lying_file_is_refused_with_place_and_cause() {
    for (file, expected) in [
        ("99999999999999 2\na 1 2\n", "line 3: the file ends, but its header promises"),
        ("1 99999999999\na 1 2\n", "the header: 99999999999 dimensions"),
        ("1 0\na\n", "the header: 0 dimensions"),
        ("1 2\na 1 2\nb 3 4\n", "the header: it promises 1 words, but more follows"),
        ("2 2\na 1 2\nb 3 4 5\n", "line 3: 3 values, but the header promises 2"),
        ("1 2\nlung cancer 1 2\n", "line 2: \"cancer\" is not a number"),
        ("1 2\na 1 nan\n", "line 2: the vector of \"a\" holds NaN"),
        ("a 0.1 0.2\n", "the header: expected the numbers of words and of dimensions"),
    ] {
        let message = Vectors::read(file.as_bytes(), Format::Text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn one_format_is_never_taken_for_the_other() {
    // As text these values take four bytes each, as they would in binary.
    let aligned = Vectors::new(["a", "b"], array![[1.0, 2.0], [3.0, 4.0]].view()).unwrap();
    for vectors in [sample(), aligned] {
        for (is, taken) in [(Format::Text, Format::Binary), (Format::Binary, Format::Text)] {
            let error = Vectors::read(written(&vectors, is).as_slice(), taken).unwrap_err();
            assert!(matches!(error, Error::Malformed { .. }), "{error}");
        }
    }
}

#[test]
fn other_kinds_of_array_are_refused() {
    let mut npy = Vec::new();
    sample().write_npy(&mut npy).unwrap();
    for (from, to, cause) in [
        ("<f4", "<f8", "not 32-bit floats"),
        ("False", "True ", "column order"),
        ("(2, 2)", "(4,)  ", "not a matrix"),
        ("(2, 2)", "(9, 2)", "promises 9 x 2"),
    ] {
        let mut npy = npy.clone();
        let at = npy.windows(from.len()).position(|bytes| bytes == from.as_bytes()).unwrap();
        npy[at..][..to.len()].copy_from_slice(to.as_bytes());
        assert!(mapped(&["a", "b"], &npy).unwrap_err().to_string().contains(cause));
    }
    assert!(matches!(mapped(&["a"], &npy), Err(Error::Mismatch(_))));
    assert!(matches!(mapped(&["a", "a"], &npy), Err(Error::Mismatch(_))));
}

#[test]
fn nothing_is_written_that_could_not_be_read() {
    let mut file = Vec::new();
    for word in ["lung cancer", "a\nb", ""] {
        let vectors = Vectors::new(["fine", word], array![[1.0], [2.0]].view()).unwrap();
        assert!(matches!(vectors.write(&mut file, Format::Binary), Err(Error::UnwritableWord(_))));
    }
    let vectors = Vectors::new(["a", "b"], array![[1.0], [f32::NAN]].view()).unwrap();
    assert!(matches!(vectors.write(&mut file, Format::Text), Err(Error::NotFinite(_))));
    assert!(matches!(vectors.write_npy(&mut file), Err(Error::NotFinite(_))));
    assert!(file.is_empty());
}
