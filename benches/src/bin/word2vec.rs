//! Our side of `peers/job_word2vec.py`.
//!
//! - `word2vec train TEXT THREADS EPOCHS best|avx2|cbow` times training at the paper's settings,
//!   and the core's peak rate of multiply-adds with the same instructions.
//! - `word2vec copy FILE binary|text OUT` reads vectors and writes `OUT.bin`, `.txt` and `.npy`.

use std::fs::File;
use std::hint::black_box;
use std::io::BufReader;

use anyhow::{Result, bail};
use fearless_simd::prelude::{Simd as Token, SimdBase, SimdFloat};
use fearless_simd::{Level, dispatch};
use litmine_benches::best_of;
use word2vec_train::{Architecture, Format, Params, Simd, Text, Vectors};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["train", text, threads, epochs, variant] => {
            let params = Params::paper().threads(threads.parse()?).epochs(epochs.parse()?);
            let params = match variant {
                "best" => params,
                "avx2" => params.simd(Simd::Avx2),
                "cbow" => params.architecture(Architecture::Cbow),
                _ => bail!("expected best, avx2 or cbow"),
            };
            train(text, params)
        }
        ["copy", file, format, out] => {
            let format = if format == "text" { Format::Text } else { Format::Binary };
            let vectors = Vectors::read(BufReader::new(File::open(file)?), format)?;
            vectors.write(File::create(format!("{out}.bin"))?, Format::Binary)?;
            vectors.write(File::create(format!("{out}.txt"))?, Format::Text)?;
            Ok(vectors.write_npy(File::create(format!("{out}.npy"))?)?)
        }
        _ => bail!("usage: word2vec train TEXT THREADS EPOCHS VARIANT | copy FILE FORMAT OUT"),
    }
}

fn train(text: &str, params: Params) -> Result<()> {
    let text = Text::read(BufReader::new(File::open(text)?))?;
    let trainer = params.check()?;
    let (model, seconds) = best_of(1, || trainer.train(&text.corpus(), 1));
    let model = model?;
    let report = model.report();
    // A dot product and two updates for each pair and each of its negatives; padding and the empty
    // cells of tiles are not counted.
    let per_pair = 3 * (1 + report.settings.negatives) * report.settings.dimensions;
    let (multiply_adds, probe_seconds) =
        best_of(200, || dispatch!(Level::new(), simd => probe(simd)));
    let report = serde_json::json!({
        "seconds": seconds,
        "words": model.ids().len(),
        "kept": report.kept,
        "multiply_adds": report.pairs * per_pair as u64,
        "peak": multiply_adds as f64 / probe_seconds,
    });
    println!("{report}");
    Ok(())
}

/// Runs independent multiply-adds in registers, and returns how many.
#[inline(always)]
fn probe<S: Token>(simd: S) -> u64 {
    const ROUNDS: usize = 500_000;
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut sums = black_box([factor; 12]);
    for _ in 0..ROUNDS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    (black_box(sums).len() * ROUNDS * S::f32s::LEN) as u64
}
