//! `ner TEXTS GENES DISEASES`: times recognition of a file's lines, and prints JSON.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use litmine::library::{self, Sources};
use ner_dict::{CheckedParams, Model, Recognizer};

/// The `litmine` command's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [texts, genes, diseases] = &paths[..] else { bail!("give TEXTS GENES DISEASES") };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let texts = std::fs::read_to_string(texts)?;
    let start = Instant::now();
    let recognizer =
        Recognizer::new(library::load(&Sources::new(genes, diseases))?, CheckedParams::default())?;
    let ready = start.elapsed().as_secs_f64();
    // Each run has a new worker, so filling its caches is timed too.
    let time = |recognizer: &Recognizer| {
        let run = |_| {
            let (start, mut worker) = (Instant::now(), recognizer.worker());
            std::hint::black_box(
                texts.lines().map(|text| worker.recognize(text).len()).sum::<usize>(),
            );
            start.elapsed().as_secs_f64()
        };
        (0..2).map(run).fold(f64::INFINITY, f64::min)
    };
    let dictionary = time(&recognizer);
    let start = Instant::now();
    let recognizer = recognizer.with_model(Model::shipped());
    let model = start.elapsed().as_secs_f64();
    let concepts = recognizer.library().concepts();
    let names: Vec<_> =
        concepts.flat_map(|concept| concept.synonyms().chain([concept.name()])).collect();
    let hybrid = time(&recognizer);
    let report = serde_json::json!({"ready": ready, "model": model, "dictionary": dictionary, "hybrid": hybrid, "names": names});
    println!("{report}");
    Ok(())
}
