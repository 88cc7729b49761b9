//! `cargo run --release --example dtminer_rankings [-- PROJECT TRUTH]`
//!
//! DTMiner's Tables 6 and 7: how high each of its four rankings puts a disease's known genes,
//! beside two that need no classifier. TRUTH is DisGeNET's curated table, or any table of genes
//! and diseases. Without arguments it runs on the demo.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use assoc_eval::{Ranking, SignTest};
use litmine::demo::Literature;
use litmine::output::{Cell, Format, Table};
use litmine::project::{Project, View};
use ner_dict::Kind;

const METHODS: [&str; 6] =
    ["popularity", "documents", "frequency", "pagerank", "suppressed", "time-weighted"];
/// The paper's diseases; the first five are those of its Table 7.
const DISEASES: [(&str, &str); 10] = [
    ("C0038454", "stroke"),
    ("C0007786", "brain ischemia"),
    ("C0019284", "diaphragmatic hernia"),
    ("C0040034", "thrombocytopenia"),
    ("C0035334", "retinitis pigmentosa"),
    ("C0031511", "pheochromocytoma"),
    ("C0853193", "bipolar I disorder"),
    ("C0020473", "hyperlipidemia"),
    ("C0030354", "papilloma"),
    ("C0017636", "glioblastoma"),
];
const PAPER_MRR: [f64; 4] = [0.161, 0.178, 0.193, 0.177];
const PAPER_F: [(usize, [f64; 4]); 4] = [
    (50, [0.221, 0.228, 0.241, 0.237]),
    (100, [0.236, 0.235, 0.238, 0.230]),
    (150, [0.220, 0.221, 0.216, 0.216]),
    (200, [0.196, 0.196, 0.197, 0.201]),
];

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (project, truth) = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    {
        [] => {
            let demo = Literature::generate(scratch.path(), 1)?;
            (demo.request(&scratch.path().join("project")).open()?, demo.truth)
        }
        [project, truth] => (Project::open(project)?, truth.clone()),
        _ => bail!("usage: dtminer_rankings [PROJECT TRUTH]"),
    };
    let view = project.pooled();
    let mapped = litmine::truth::read(&truth, &Default::default())?.map(view.library());
    eprintln!("{mapped}");
    let mut gold: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
    for (gene, disease) in mapped.pairs().into_keys() {
        gold.entry(disease).or_default().insert(gene);
    }
    let mut all = BTreeMap::new();
    for (&disease, genes) in &gold {
        all.extend(rankings(view, disease, genes)?.map(|rankings| (disease, rankings)));
    }
    ensure!(!all.is_empty(), "no disease of {} shares a document with a gene", truth.display());
    let find = |name| view.library().resolve(Kind::Disease, name).one();
    let ten = DISEASES.map(|(id, name)| all.get(&find(id).or_else(|| find(name))?));
    let all: Vec<_> = all.values().collect();
    let of_ten = |count: usize| ten[..count].iter().flatten().copied().collect::<Vec<_>>();

    let heading = |name| Table::new([name, "diseases"].into_iter().chain(METHODS));
    let mut table = heading("mean of 1/rank");
    for ((_, name), rankings) in DISEASES.iter().zip(ten) {
        table.push(means(name, rankings.as_slice(), Ranking::mean_reciprocal_rank));
    }
    table.push(means("those above", &of_ten(10), Ranking::mean_reciprocal_rank));
    table.push(published("the paper's", 10, PAPER_MRR));
    table.push(means("all diseases", &all, Ranking::mean_reciprocal_rank));
    table.push(means("all, first hit only", &all, Ranking::first_hit_reciprocal_rank));
    let beats_frequency = |method: usize| {
        let both = all.iter().map(|it| [method, 2].map(|at| it[at].mean_reciprocal_rank()).into());
        Cell::from((method != 2).then(|| SignTest::new::<f64>(both).p_value()))
    };
    let tests = (0..METHODS.len()).map(beats_frequency);
    table.push(Vec::from_iter(
        ["p, beats frequency".into(), all.len().into()].into_iter().chain(tests),
    ));
    table.print(Format::Table)?;

    let mut table = heading("F at K");
    for (k, figures) in PAPER_F {
        table.push(means(&format!("{k}, the paper's five"), &of_ten(5), |it| it.at(k).f1));
        table.push(published(&format!("{k}, the paper's figure"), 5, figures));
        table.push(means(&format!("{k}, all diseases"), &all, |it| it.at(k).f1));
    }
    println!();
    table.print(Format::Table)?;
    println!(
        "\nThis project has {} documents, and the paper all of MEDLINE. Every known gene counts\n\
         here, ranked or not; the paper's values are too high to be means over so many genes.\n\
         A disease is left out if the vocabulary or the truth lacks it, or no gene shares a\n\
         document with it. Popularity orders the genes that do by their mentions anywhere.",
        view.graph().documents(None)
    );
    Ok(())
}

/// A disease's genes by each of [`METHODS`].
fn rankings(view: &View, disease: u32, gold: &BTreeSet<u32>) -> Result<Option<Vec<Ranking>>> {
    let (weights, claims) = (view.support().as_of(None)?, view.support().claims(disease)?);
    let mut rows = Vec::new();
    for (gene, together) in view.graph().neighbours(disease, None)? {
        if view.library().concept(gene).kind() == Kind::Gene {
            let scores =
                weights.scores(litmine::project::graph::run_of(claims, gene, |it| it.other))?;
            let counts = [view.graph().frequency(gene, None)?.mentions, together.documents];
            let methods = citation_rank::Method::ALL.map(|method| scores.by(method));
            rows.push(([&counts.map(|it| it as f64)[..], &methods].concat(), gold.contains(&gene)));
        }
    }
    let ranking = |method: usize| {
        let scored =
            rows.iter().map(|(scores, known)| (scores[method], *known)).filter(|it| it.0 > 0.0);
        let unranked = gold.len() - scored.clone().filter(|it| it.1).count();
        Ok(Ranking::new(scored, unranked)?)
    };
    (!rows.is_empty()).then(|| (0..METHODS.len()).map(ranking).collect()).transpose()
}

fn means(name: &str, diseases: &[&Vec<Ranking>], metric: impl Fn(&Ranking) -> f64) -> Vec<Cell> {
    let sum = |method: usize| diseases.iter().map(|it| metric(&it[method])).sum::<f64>();
    let means = (0..METHODS.len()).map(|method| (sum(method) / diseases.len() as f64).into());
    [name.into(), diseases.len().into()].into_iter().chain(means).collect()
}

fn published(name: &str, diseases: usize, figures: [f64; 4]) -> Vec<Cell> {
    [[name.into(), diseases.into(), Cell::Missing, Cell::Missing], figures.map(Cell::from)].concat()
}
