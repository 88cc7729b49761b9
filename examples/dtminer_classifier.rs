//! `cargo run --release --example dtminer_classifier [-- GAD]`
//!
//! DTMiner's Tables 4 and 5: the F-score of each feature group in ten folds, and the time taken.
//! GAD is a folder with BioBERT's `biobert/1/test.tsv` to `biobert/10/test.tsv`, and BeFree's
//! `GAD_merged_samples_mesh.csv`. Without it the sentences are invented.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use assoc_eval::{Confusion, folds};
use litmine::output::{Cell, Format, Table};
use litmine::relations::corpus::{self, Labelled};
use litmine::{input, syntax::Trees};
use relation_svm::{Example, Group, Kernel, Model, Params};

/// Sentences, and ways to put them into ten folds.
type Data = (Vec<Labelled>, Vec<(&'static str, Vec<usize>)>);

fn main() -> Result<()> {
    let (texts, splits) =
        std::env::args_os().nth(1).map_or_else(invented, |it| gad(it.as_ref()))?;
    let trees = Trees::load(&Default::default())?;
    let paper = |groups| Params::paper().kernel(Kernel::only(groups));
    // GAD's positive class includes denials, so the rules that find them stay off.
    let methods = [
        ("local", paper(&[Group::Local]), Some(0.755)),
        ("global", paper(&[Group::Global]), Some(0.839)),
        ("local and global", Params::paper(), Some(0.863)),
        ("all of ours", Params::default().stance(false), None),
    ];
    let started = Instant::now();
    corpus::with_examples(&texts, &trees, |examples| {
        let parsing = started.elapsed();
        let mut table =
            Table::new(["folds", "features", "precision", "recall", "f1", "paper's f1"]);
        for (split, folds) in &splits {
            let always = corpus::score(&texts, examples, |_| true);
            let mut rows = vec![("always yes", always, Some(0.765))];
            for (name, params, published) in methods {
                rows.push((name, cross_validate(examples, folds, params)?, published));
            }
            for (name, score, published) in rows {
                let figures = [score.precision(), score.recall(), score.f1()].map(Cell::from);
                table.push(
                    [&[(*split).into(), name.into()], &figures[..], &[published.into()]].concat(),
                );
            }
        }
        table.print(Format::Table)?;

        let started = Instant::now();
        let model = Model::train(examples, &Params::paper().check()?)?;
        let training = parsing + started.elapsed();
        let (started, tested) = (Instant::now(), &texts[..texts.len().min(420)]);
        corpus::with_examples(tested, &trees, |examples| {
            Ok(corpus::score(tested, examples, |example| corpus::decide(&model, example)))
        })?;
        let testing = started.elapsed();
        let mut table = Table::new(["system", "training pairs", "training (s)", "testing 420 (s)"]);
        let seconds = [training, testing].map(|time| Cell::from(time.as_secs_f64()));
        table.push([["ours, with parsing".into(), texts.len().into()], seconds].concat());
        table.push(["DTMiner (paper)".into(), 3357.into(), 24.into(), 241.into()]);
        table.push(["BeFree (paper)".into(), 3357.into(), 384.into(), 4393.into()]);
        println!();
        Ok(table.print(Format::Table)?)
    })?;
    println!(
        "\nThe paper's 3,357 pairs were mostly GAD's, relabelled and never released, and its times\n\
         are from another machine. Its \"always yes\" is worked out from its class sizes.\n\
         BioBERT reports 0.824 on its folds of GAD, which share sentences with each other."
    );
    Ok(())
}

fn cross_validate(examples: &[Example<'_>], folds: &[usize], params: Params) -> Result<Confusion> {
    let mut total = Confusion::default();
    for fold in 0..10 {
        let part = |held| examples.iter().zip(folds).filter(move |it| (*it.1 == fold) == held);
        let training: Vec<_> = part(false).map(|(example, _)| example.clone()).collect();
        let model = Model::train(&training, &params.check()?)?;
        let decisions = part(true).map(|(it, _)| (it.related, corpus::decide(&model, it)));
        total += Confusion::from_decisions(decisions);
    }
    Ok(total)
}

fn gad(folder: &Path) -> Result<Data> {
    let (mut texts, mut given) = (Vec::new(), Vec::new());
    for fold in 0..10 {
        texts.extend(corpus::read(&folder.join(format!("biobert/{}/test.tsv", fold + 1)), false)?);
        given.resize(texts.len(), fold);
    }
    // Rows of one sentence differ in what is masked, so each is traced to its original.
    let columns: [&[&str]; 3] =
        [&["raw_sentence"], &["GENE_ENTITY_OFFSET"], &["DISEASE_ENTITY_OFFSET"]];
    let mut table = input::table(&folder.join("GAD_merged_samples_mesh.csv"), &columns)?;
    let [sentence, gene, disease] = columns.map(|names| table.column(names));
    let mut originals = BTreeMap::new();
    let letters = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "");
    while let Some(row) = table.next_row()? {
        let mut masked = row.get(sentence).to_owned();
        let span = |column| {
            let (start, end) = row.get(column).split_once('#')?;
            Some((start.parse::<usize>().ok()?, end.parse::<usize>().ok()?))
        };
        let mut marks = [(span(gene), "@GENE$"), (span(disease), "@DISEASE$")];
        marks.sort();
        for (span, mark) in marks.into_iter().rev() {
            let span = span.filter(|&(start, end)| masked.get(start..end).is_some());
            let (start, end) = span.ok_or_else(|| row.error("the offsets do not fit"))?;
            masked.replace_range(start..end, mark);
        }
        originals.insert(letters(&masked), row.get(sentence).to_owned());
    }
    let original = |it: &Labelled| {
        originals.get(&letters(&it.text)).with_context(|| format!("GAD lacks {:?}", it.text))
    };
    let grouped = folds::grouped(texts.iter().map(original).collect::<Result<Vec<_>>>()?, 10, 0)?;
    Ok((texts, vec![("BioBERT's", given), ("by sentence", grouped)]))
}

/// The verb decides, and stands too far from both mentions for the local features to see it.
fn invented() -> Result<Data> {
    let verbs = [("cause", true), ("promote", true), ("precede", false), ("resemble", false)];
    let mut texts = Vec::new();
    for index in 0..420 {
        let (verb, related) = verbs[index % 4];
        let text =
            format!("@GENE$ variants in {index} families {verb} a severe form of @DISEASE$.");
        texts.push(Labelled::sentence(&text, related)?);
    }
    let folds = folds::grouped(0..texts.len(), 10, 0)?;
    Ok((texts, vec![("invented", folds)]))
}
