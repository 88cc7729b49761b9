//! `cargo run --release --example phrases [-- INPUT… [--no-tags]]`
//!
//! Tags and counts alone find a field's terms, each with the year from which it is known.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use litmine::output::{Format, Table};
use textproc::phrases::{BOUNDARY, Learner, Params, is_function_word};
use textproc::syntax::Model;
use textproc::{DatePolicy, Tag, Vocabulary, is_word, normalise, sentences, tokens};

/// List the phrases of some documents, earliest first
#[derive(Parser)]
struct Args {
    /// Files or folders of dated documents [default: invented sentences]
    inputs: Vec<PathBuf>,
    /// Go by the statistics alone
    #[arg(long)]
    no_tags: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let texts = if args.inputs.is_empty() { invented() } else { read(&args.inputs)? };

    let started = Instant::now();
    let mut tagger = (!args.no_tags).then(|| Model::shipped().worker());
    let (mut vocabulary, mut buffer) = (Vocabulary::default(), String::new());
    let mut learner = Learner::new(Params::default().check()?);
    for (year, texts) in &texts {
        for sentence in texts.iter().flat_map(|text| sentences(text).map(|span| &text[span])) {
            let spans: Vec<_> = tokens(sentence).collect();
            let mut words = Vec::new();
            for span in &spans {
                let word = normalise(&sentence[span.clone()], &mut buffer);
                let is_break = !is_word(word) || args.no_tags && is_function_word(word);
                words.push(if is_break { BOUNDARY } else { vocabulary.add(word) });
            }
            let tags = tagger.as_mut().map(|tagger| {
                let mut tags: Vec<Tag> = Vec::new();
                tagger.tag(sentence, &spans, &mut tags);
                tags
            });
            learner.add(&words, tags.as_deref());
        }
        learner.close(*year)?;
    }
    let phrases = learner.finish();
    eprintln!("{} phrases in {:.1?}", phrases.len(), started.elapsed());

    let mut table = Table::new(["phrase", "year", "count", "score"]);
    for phrase in phrases.iter() {
        let words: Vec<_> = phrase.words.iter().map(|&word| vocabulary.word(word)).collect();
        table.push([
            words.join(" ").into(),
            phrase.year.into(),
            phrase.count.into(),
            phrase.score.into(),
        ]);
    }
    Ok(table.print(args.format)?)
}

/// The passages of each year.
fn read(inputs: &[PathBuf]) -> Result<BTreeMap<u16, Vec<String>>> {
    let mut texts = BTreeMap::<_, Vec<_>>::new();
    let documents = litmine::input::documents(inputs, &Default::default())?;
    eprintln!("{}; undated ones are left out", documents.summary());
    for document in documents {
        let document = document?;
        if let Some(year) = document.year(DatePolicy::default()) {
            let text = document.text();
            texts
                .entry(year)
                .or_default()
                .extend(document.passages().map(|span| text[span].to_owned()));
        }
    }
    Ok(texts)
}

/// A new term comes into use each year.
fn invented() -> BTreeMap<u16, Vec<String>> {
    let terms = ["non-small-cell lung cancer", "type 2 diabetes", "amyotrophic lateral sclerosis"];
    let passages = |term| (1..=12).map(move |n| format!("We studied {term} in {n} patients."));
    (2001..).zip(terms).map(|(year, term)| (year, passages(term).collect())).collect()
}
