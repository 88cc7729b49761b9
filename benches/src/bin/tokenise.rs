//! `tokenise TEXT`: times splitting and tokenising each line, and prints the result as JSON.

use std::time::Instant;

use anyhow::{Context, Result};
use textproc::{Sentences, sentences, tokens};

fn main() -> Result<()> {
    let text =
        std::fs::read_to_string(std::env::args_os().nth(1).context("usage: tokenise TEXT")?)?;
    let time = |split: fn(&str) -> Sentences| {
        let runs = (0..5).map(|_| {
            let start = Instant::now();
            let count =
                |line: &str| split(line).map(|span| tokens(&line[span]).count()).sum::<usize>();
            let tokens: usize = text.lines().map(count).sum();
            (start.elapsed(), tokens)
        });
        let (time, tokens) = runs.min().unwrap_or_default();
        serde_json::json!({"seconds": time.as_secs_f64(), "tokens": tokens})
    };
    let (headings, punctuation) = (time(sentences), time(|line| sentences(line).by_punctuation()));
    println!("{}", serde_json::json!({"headings": headings, "punctuation": punctuation}));
    Ok(())
}
