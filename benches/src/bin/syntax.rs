//! Times the tagger and the parser on one thread, from raw text to result, and prints JSON.
//!
//! Usage: `syntax FILE`, where each line of the file is a text.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use textproc::syntax::{Model, Worker};
use textproc::{sentences, tokens};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: syntax FILE")?;
    let text = std::fs::read_to_string(&path).context(path)?;
    let started = Instant::now();
    let model = Model::shipped();
    let load = started.elapsed().as_secs_f64();

    // Each run starts with an empty cache of words.
    let best_of_three = |job: &mut dyn FnMut(&mut Worker, &str)| {
        let run = |_| {
            let (started, mut worker) = (Instant::now(), model.worker());
            for line in text.lines() {
                sentences(line).for_each(|sentence| job(&mut worker, &line[sentence]));
            }
            started.elapsed().as_secs_f64()
        };
        (0..3).map(run).fold(f64::INFINITY, f64::min)
    };
    let tag = best_of_three(&mut |worker, sentence| {
        let mut tags = Vec::new();
        worker.tag(sentence, &tokens(sentence).collect::<Vec<_>>(), &mut tags);
        black_box(tags);
    });
    let parse = best_of_three(&mut |worker, sentence| {
        black_box(worker.parse(sentence, 0..sentence.len(), &[]));
    });
    println!("{}", serde_json::json!({"load": load, "tag": tag, "parse": parse}));
    Ok(())
}
