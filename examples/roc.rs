//! `cargo run --release --example roc [-- SCORES]`
//!
//! assoc-eval alone: when each disease's pairs rise and fall together, resampling single pairs gives
//! an interval for the AUC that is far too narrow. SCORES has `score`, `label` (1 or 0) and `disease`.

use std::collections::HashMap;

use assoc_eval::Curve;
use assoc_eval::bootstrap::GroupedScores;
use litmine::input;

fn main() -> anyhow::Result<()> {
    let mut items = Vec::new();
    if let Some(path) = std::env::args_os().nth(1) {
        let mut table = input::table(path.as_ref(), &[&["score"], &["label"], &["disease"]])?;
        let [score, label, disease] =
            ["score", "label", "disease"].map(|name| table.column(&[name]));
        let mut groups = HashMap::new();
        while let Some(row) = table.next_row()? {
            let next = groups.len() as u32;
            let group = *groups.entry(row.get(disease).to_owned()).or_insert(next);
            items.push((row.get(score).parse()?, row.get(label).parse::<u8>()? > 0, group));
        }
    } else {
        // Twenty diseases, of which some are easy and some hopeless, with many tied scores.
        items.extend((0..4000).map(|n| (n / 200, n % 4 == 0, n % 7)).map(
            |(disease, label, noise)| {
                (f64::from(noise + u32::from(label) * (disease % 5) * 2), label, disease)
            },
        ));
    }
    let curve = Curve::new(items.iter().map(|it| (it.0, it.1)))?;
    println!("AUC {:.3}, average precision {:.3}", curve.auc(), curve.average_precision());
    let singly = items.iter().zip(0..).map(|(it, own)| (it.0, it.1, own)).collect();
    for (unit, items) in [("pairs", singly), ("diseases", items)] {
        if let Some(interval) = GroupedScores::new(items)?.auc(1000, 0) {
            println!("resampling {unit}: {:.3} to {:.3}", interval.low, interval.high);
        }
    }
    Ok(())
}
