//! Trains the classifier of headings, and measures the splitter, on CRAFT.
//!
//! To replace the shipped weights, run the first test with `TEXTPROC_RETRAIN=1`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::headings::{self, Features, SLOTS};

/// Each marked paragraph's text and its true sentences. `gap` follows one with no final mark.
fn paragraphs(split: &str, gap: &str) -> Vec<(String, HashSet<Range<usize>>)> {
    let data = std::env::var_os("LITMINE_DATA").expect("LITMINE_DATA is set");
    let path = Path::new(&data).join(format!("annotated/craft/{split}.conllu.gz"));
    let file = flate2::read::MultiGzDecoder::new(std::fs::File::open(path).unwrap());
    let paragraph = |lines: &str| {
        let (mut text, mut spans) = (String::new(), HashSet::new());
        for sentence in
            lines.lines().filter_map(|line| line.strip_prefix("# text = ")).map(str::trim)
        {
            spans.insert(text.len()..text.len() + sentence.len());
            let marked = sentence.trim_end_matches([')', ']', '"', '”']).ends_with(['.', '?', '!']);
            text.extend([sentence, if marked { " " } else { gap }]);
        }
        (text, spans)
    };
    std::io::read_to_string(file).unwrap().split("# newpar").map(paragraph).collect()
}

fn examples() -> Vec<(Features, f32)> {
    let mut examples = Vec::new();
    for (text, spans) in paragraphs("train", " ") {
        let ends: HashSet<usize> = spans.iter().map(|span| span.end).collect();
        let mut at = 0;
        while at < text.len() {
            let limit = at + super::first_end(&text[at..]);
            while let Some(end) = headings::find(&text[at..limit], |features, space| {
                let is_end = ends.contains(&(at + space));
                examples.push((*features, if is_end { 1.0 } else { -1.0 }));
                is_end
            }) {
                at += end + 1;
            }
            at = limit;
        }
    }
    examples
}

/// A support vector machine with squared hinge loss, by dual coordinate descent.
fn train(examples: &[(Features, f32)]) -> Vec<u8> {
    const RIDGE: f32 = 1.0 / (2.0 * 0.3);
    let (mut weights, mut alphas) = (vec![0f32; SLOTS], vec![0f32; examples.len()]);
    // A large prime stride visits the examples in a scattered but fixed order.
    for index in (0..30 * examples.len()).map(|step| step * 1_000_003 % examples.len()) {
        let (features, label) = &examples[index];
        let score: f32 = features.iter().map(|&slot| weights[usize::from(slot)]).sum();
        let gradient = label * score - 1.0 + RIDGE * alphas[index];
        let step = (-gradient / (features.len() as f32 + RIDGE)).max(-alphas[index]);
        alphas[index] += step;
        features.iter().for_each(|&slot| weights[usize::from(slot)] += step * label);
    }
    let largest = weights.iter().fold(0f32, |largest, weight| largest.max(weight.abs()));
    weights.iter().map(|weight| (weight / largest * 127.0).round() as i8 as u8).collect()
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_shipped_weights_are_what_training_gives() {
    let weights = train(&examples());
    if std::env::var_os("TEXTPROC_RETRAIN").is_some() {
        return std::fs::write("models/headings.bin", weights).unwrap();
    }
    assert!(weights == headings::WEIGHTS, "the features changed: run with TEXTPROC_RETRAIN=1");
}

/// F1 over whole sentences: both ends must be right. Headings set apart need no classifier.
fn f1(split: &str, gap: &str) -> f64 {
    let (mut right, mut all) = (0, 0);
    for (text, spans) in paragraphs(split, gap) {
        let found = super::sentences(&text);
        let found: HashSet<_> =
            if gap == " " { found.collect() } else { found.by_punctuation().collect() };
        right += found.intersection(&spans).count();
        all += found.len() + spans.len();
    }
    2.0 * right as f64 / all as f64
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn sentences_of_craft_dev() {
    let (run_in, apart) = (f1("dev", " "), f1("dev", "\n\n"));
    println!("dev F1: {run_in:.4} with headings run in, {apart:.4} with headings set apart");
    assert!(run_in > 0.97 && apart > 0.99);
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn sentences_of_craft_test() {
    let (run_in, apart) = (f1("test", " "), f1("test", "\n\n"));
    println!("test F1: {run_in:.4} with headings run in, {apart:.4} with headings set apart");
    assert!(run_in > 0.97 && apart > 0.98);
}
