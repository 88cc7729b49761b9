//! `cargo run --release --example read_and_count [FILE]`
//!
//! textproc alone takes a file in any supported format to sentences, tokens and a vocabulary, and
//! keeps names such as `IL-6` and `p.R47H` whole.

use std::io::BufRead;

use anyhow::Result;
use textproc::read::Reader;
use textproc::{Vocabulary, is_word, normalise, tokens};

/// Invented records, in MEDLINE's text format.
const SAMPLE: &str = "\
PMID- 1
TI  - IL-6 in S. aureus sepsis.
AB  - Doe et al. measured IL-6 and TGF-β. The p.R47H allele raised IL-6 by 1.5-fold.

PMID- 2
TI  - The p.R47H allele in hepatitis C.
AB  - All had hepatitis C. The allele was rare, e.g. 3 in 1,000.
";

fn main() -> Result<()> {
    let input: Box<dyn BufRead + Send> = match std::env::args_os().nth(1) {
        Some(path) => litmine::input::open(path.as_ref())?,
        None => Box::new(SAMPLE.as_bytes()),
    };
    let (mut vocabulary, mut buffer) = (Vocabulary::default(), String::new());
    let (mut documents, mut sentences) = (0, 0);
    for document in Reader::new(input)?.documents() {
        let document = document?;
        let text = document.text();
        documents += 1;
        for sentence in document.sentences(&text).map(|span| &text[span]) {
            sentences += 1;
            for word in tokens(sentence).map(|span| &sentence[span]).filter(|token| is_word(token))
            {
                vocabulary.add(normalise(word, &mut buffer));
            }
        }
    }
    println!("{documents} documents, {sentences} sentences, {} distinct words", vocabulary.len());
    let mut words: Vec<_> = vocabulary.iter().collect();
    words.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for (word, count) in words.into_iter().take(10) {
        println!("{count:>8}  {word}");
    }
    Ok(())
}
