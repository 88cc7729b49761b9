//! Our side of `peers/job_metrics.py`: times one job on raw little-endian arrays, and prints JSON.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use assoc_eval::Curve;
use cooccur_metrics::global::{self, Collection, Controls};
use cooccur_metrics::{Params, Windows};
use ndarray::ArrayView2;
use serde_json::json;

fn read<T: bytemuck::Pod>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let bytes = std::fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"))?;
    Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

/// The last result of three runs, and the best time.
fn timed<T>(mut job: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    let mut run = || {
        let start = Instant::now();
        job().map(|result| (result, start.elapsed().as_secs_f64()))
    };
    let best = run()?.1.min(run()?.1);
    run().map(|(result, seconds)| (result, seconds.min(best)))
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let report = match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["global", folder, queries, width] => {
            let (folder, width): (_, usize) = (Path::new(folder), width.parse()?);
            let values: Vec<f32> = read(folder, "vectors.f32")?;
            let vectors = ArrayView2::from_shape((values.len() / width, width), &values)?;
            let rows: Vec<u32> = (0..vectors.nrows() as u32).collect();
            let (a, b) = rows.split_at(queries.parse()?);
            let (scores, seconds) = timed(|| {
                let (a, b) = (Collection::new(vectors, a)?, Collection::new(vectors, b)?);
                // On huge pages, as numpy allocates its arrays.
                let mut scores = memmap2::MmapMut::map_anon(a.len() * b.len() * size_of::<f32>())?;
                #[cfg(target_os = "linux")]
                let _ = scores.advise(memmap2::Advice::HugePage);
                global::all_pairs(&a, &b, Controls::Second, bytemuck::cast_slice_mut(&mut scores))?;
                Ok(scores)
            })?;
            let scores: &[f32] = bytemuck::cast_slice(&scores);
            json!({"seconds": seconds, "last_row": scores[scores.len() - b.len()..]})
        }
        ["local", folder] => {
            let tokens: Vec<u32> = read(folder.as_ref(), "tokens.u32")?;
            let offsets: Vec<u64> = read(folder.as_ref(), "offsets.u64")?;
            let ((pairs, sum), seconds) = timed(|| {
                let windows = Windows::count(&tokens, &offsets, Params::default().check()?)?;
                Ok(windows.local_scores().fold((0, 0.0), |(n, sum), pair| (n + 1, sum + pair.2.0)))
            })?;
            json!({"seconds": seconds, "pairs": pairs, "sum": sum})
        }
        ["auc", folder] => {
            let scores: Vec<f64> = read(folder.as_ref(), "scores.f64")?;
            let labels: Vec<u8> = read(folder.as_ref(), "labels.u8")?;
            let scored = || scores.iter().zip(&labels).map(|(&score, &label)| (score, label == 1));
            let (curve, seconds) = timed(|| Ok(Curve::new(scored())?))?;
            json!({"seconds": seconds, "auc": curve.auc(), "ap": curve.average_precision()})
        }
        _ => bail!("usage: metrics global FOLDER QUERIES WIDTH | local FOLDER | auc FOLDER"),
    };
    println!("{report}");
    Ok(())
}
