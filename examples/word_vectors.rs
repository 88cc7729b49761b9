//! `cargo run --release --example word_vectors [TEXT WORD...]`
//!
//! Words that are used alike get vectors that are alike, even if they never meet. With no
//! arguments the text is invented: each family of genes keeps its own company, one gene a line.

use std::fs::File;
use std::io::BufReader;

use anyhow::Result;
use word2vec_train::{Params, Text};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (text, words) = match args.split_first() {
        Some((path, words)) => (Text::read(BufReader::new(File::open(path)?))?, words.to_vec()),
        None => (Text::read(invented().as_bytes())?, vec!["KIN1".into(), "CHAN2".into()]),
    };

    let model = Params::default().check()?.train(&text.corpus(), 1)?;
    println!("{:?}", model.report().settings);
    let vectors = model.into_vectors(|id| text.word(id))?;

    for word in &words {
        println!("\nnearest to {word}:");
        for (other, cosine) in vectors.nearest(word, 4)? {
            println!("  {cosine:.3}  {other}");
        }
    }
    Ok(())
}

fn invented() -> String {
    let families = [
        ("KIN", "phosphorylates its substrate", "inhibitors shrink the tumour"),
        ("CHAN", "conducts potassium ions", "blockers prolong the heartbeat"),
        ("COL", "forms matrix fibrils", "mutations weaken the bone"),
    ];
    let lines = |gene: usize| {
        families.map(|(name, role, effect)| format!("{name}{gene} {role}\n{name}{gene} {effect}\n"))
    };
    (1..=5).flat_map(lines).collect::<String>().repeat(1000)
}
