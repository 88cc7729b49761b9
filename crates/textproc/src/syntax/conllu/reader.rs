//! Reading sentences.

use std::io::{BufRead, Read};

use super::{Sentence, Word};
use crate::Error;

/// The most bytes in a sentence.
const LONGEST: u64 = 64 << 20;

/// An iterator over the sentences of a file. It ends at the first error.
///
/// Empty nodes (`8.1`) belong to the enhanced graph alone, and are passed over.
#[derive(Debug)]
pub struct Reader<R> {
    input: Option<R>,
    line: u64,
    buffer: String,
}

impl<R: BufRead> Reader<R> {
    /// Reads from UTF-8 text.
    pub fn new(input: R) -> Self {
        Self { input: Some(input), line: 0, buffer: String::new() }
    }

    fn read(&mut self, input: &mut R) -> Result<Option<Sentence>, Error> {
        let (mut sentence, mut input) = (Sentence::default(), input.take(LONGEST));
        loop {
            self.buffer.clear();
            self.line += 1;
            let line = self.line;
            let malformed = |cause| Error::Malformed { line, cause };
            let length =
                input.read_line(&mut self.buffer).map_err(|cause| Error::Io { line, cause })?;
            if input.limit() == 0 {
                return Err(malformed(format!("a sentence is over {} MiB", LONGEST >> 20)));
            }
            let text = self.buffer.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']);
            if text.trim().is_empty() {
                if !sentence.words.is_empty() {
                    return Ok(Some(sentence));
                } else if length == 0 {
                    return Ok(None);
                }
                continue;
            }
            if sentence.line == 0 {
                sentence.line = line;
            }
            match text.strip_prefix('#') {
                Some(comment) => sentence.comments.push(comment.trim().to_owned()),
                None => add_line(&mut sentence, text).map_err(malformed)?,
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Sentence, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut input = self.input.take()?;
        let sentence = self.read(&mut input).transpose()?;
        self.input = sentence.is_ok().then_some(input);
        Some(sentence)
    }
}

fn add_line(sentence: &mut Sentence, line: &str) -> Result<(), String> {
    let fields: Vec<_> = line.split('\t').collect();
    let &[id, form, lemma, upos, xpos, features, head, label, enhanced, misc] = &fields[..] else {
        return Err(format!("CoNLL-U has 10 columns split by tabs, and this has {}", fields.len()));
    };
    let expected = sentence.words.len() + 1;
    let is_pair = |mark| {
        id.split_once(mark).is_some_and(|(a, b)| a.parse::<u32>().and(b.parse::<u32>()).is_ok())
    };
    if is_pair('-') {
        sentence.multiwords.push((sentence.words.len(), line.to_owned()));
    } else if id.parse() == Ok(expected) {
        if form.is_empty() {
            return Err("the word is empty".to_owned());
        }
        let field = |text: &str| {
            Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or("_").to_owned()
        };
        let head = match &*field(head) {
            "_" => None,
            head => Some(head.parse().map_err(|_| format!("the head {head:?} is not a number"))?),
        };
        sentence.words.push(Word {
            form: form.to_owned(),
            lemma: field(lemma),
            upos: field(upos),
            xpos: field(xpos),
            features: field(features),
            head,
            label: field(label),
            enhanced: field(enhanced),
            misc: field(misc),
        });
    } else if !is_pair('.') {
        return Err(format!("the id is {id:?} where word {expected} or a blank line is due"));
    }
    Ok(())
}
