//! `cargo run --release --example local_scores [-- TEXT]`
//!
//! cooccur-metrics alone: the Local Score finds the words that belong together, where a raw count
//! finds "the" and "of". TEXT has one document a line.

use std::collections::HashMap;

use cooccur_metrics::{Params, Windows};

fn invented() -> String {
    let subjects = ["zorvin kinase", "the liver", "kelpian dystrophy", "the cohort", "the cell"];
    let line = |n: usize| match n % 50 {
        0..5 => format!("the role of {} in the study of case{n}\n", subjects[n % 50]),
        _ => format!("the rate of item{} in the rest of the group{}\n", n % 997, n % 991),
    };
    (0..20_000).map(line).collect()
}

fn main() -> anyhow::Result<()> {
    let text =
        std::env::args_os().nth(1).map_or_else(|| Ok(invented()), std::fs::read_to_string)?;
    let (mut ids, mut words) = (HashMap::new(), Vec::new());
    let (mut tokens, mut offsets) = (Vec::new(), vec![0]);
    for line in text.lines() {
        tokens.extend(line.split_whitespace().map(|word| {
            *ids.entry(word).or_insert_with(|| {
                words.push(word);
                words.len() as u32 - 1
            })
        }));
        offsets.push(tokens.len() as u64);
    }
    let windows = Windows::count(&tokens, &offsets, Params::default().check()?)?;
    let mut pairs: Vec<_> = windows.local_scores().collect();
    pairs.sort_by(|x, y| y.2.0.total_cmp(&x.2.0));
    println!("   LS  count  words");
    for &(a, b, score) in pairs.iter().take(10) {
        let count = windows.adjacency(a, b).together;
        println!("{:5.2} {count:6}  {} {}", score.0, words[a as usize], words[b as usize]);
    }
    Ok(())
}
