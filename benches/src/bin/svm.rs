//! `svm FOLDER TABLE…`: times the SVM on DTMiner's features of labelled sentences.
//!
//! It trains on all but every tenth row. It leaves every row in `FOLDER/rows.svm`, in libsvm's
//! format, and prints its score for each.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use litmine::relations::corpus;
use litmine::syntax::Trees;
use litmine_benches::best_of;
use relation_svm::Kernel;
use relation_svm::svm::{Params, Rows, fit};

fn main() -> Result<()> {
    let args: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, tables @ ..] = &args[..] else { bail!("usage: svm FOLDER TABLE…") };
    let texts = tables.iter().map(|path| corpus::read(path, false)).collect::<Result<Vec<_>>>()?;
    let trees = Trees::load(&Default::default())?;
    let (rows, labels) = corpus::with_examples(&texts.concat(), &trees, |examples| {
        let candidates = examples.iter().map(|example| &example.candidates[0]);
        let labels: Vec<bool> = examples.iter().map(|example| example.related).collect();
        Ok((Rows::from_candidates(candidates, &Kernel::paper())?, labels))
    })?;

    let (mut training, mut training_labels, mut file) = (Rows::new(), Vec::new(), String::new());
    for (index, (row, &label)) in rows.iter().zip(&labels).enumerate() {
        write!(file, "{}", u8::from(label))?;
        row.iter().try_for_each(|(column, value)| write!(file, " {column}:{value}"))?;
        file.push('\n');
        if !index.is_multiple_of(10) {
            training.push(row.iter().copied())?;
            training_labels.push(label);
        }
    }
    std::fs::write(folder.join("rows.svm"), file)?;
    let params = Params::default().check()?;
    let (plane, seconds) = best_of(20, || fit(&training, &training_labels, &params));
    let plane = plane?;
    let scores: Vec<f32> = rows.iter().map(|row| plane.score(row)).collect();
    println!("{}", serde_json::json!({"seconds": seconds, "scores": scores}));
    Ok(())
}
