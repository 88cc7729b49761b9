//! `cargo run --release --example genetics [-- PROJECT EVIDENCE DISEASE GENE]`
//!
//! Park et al.'s third experiment: among the genes with genetic evidence for a disease's phenotypes,
//! the true gene stands out years before it is written about with the disease. Without arguments it
//! runs on the demo.

use std::path::Path;

use litmine::demo::Literature;
use litmine::evaluate::{Genetics, Protocol};
use litmine::project::Project;
use litmine::query::find;
use ner_dict::Kind;

fn follow(project: &Project, evidence: &Path, disease: &str, gene: &str) -> anyhow::Result<()> {
    let (view, library) = (project.pooled(), project.library());
    let (disease, gene) =
        (find(library, Kind::Disease, disease)?, find(library, Kind::Gene, gene)?);
    let evidence =
        Genetics::map(&litmine::truth::read(evidence, &Default::default())?, library, None)?;
    Genetics::run(view, &evidence, disease, &[gene], &Protocol::default(), Default::default())?
        .report()
        .print()
}

fn main() -> anyhow::Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [project, evidence, disease, gene] => {
            follow(&Project::open(project.as_ref())?, evidence.as_ref(), disease, gene)
        }
        [] => {
            let scratch = tempfile::tempdir()?;
            let (demo, project) = Literature::built(scratch.path())?;
            let disease = &demo.world.diseases[0];
            follow(&project, &demo.genetics, &disease.name, &demo.world.genes[disease.gene].symbol)
        }
        _ => anyhow::bail!("usage: genetics [PROJECT EVIDENCE DISEASE GENE]"),
    }
}
