//! `cargo run --release --example dtminer_counts [-- PROJECT]`
//!
//! DTMiner's Table 2: how many associations a corpus yields, beside plain co-occurrence.
//! Without arguments it runs on the demo.

use std::collections::BTreeSet;

use litmine::demo::Literature;
use litmine::output::{Format, Table};
use litmine::project::Project;
use ner_dict::Kind;

fn main() -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let project = match std::env::args_os().nth(1) {
        Some(folder) => Project::open(folder.as_ref())?,
        None => Literature::generate(scratch.path(), 1)?
            .request(&scratch.path().join("project"))
            .open()?,
    };
    let view = project.pooled();
    let [mut documents, mut sentences, mut asserted, mut denied] =
        [(); 4].map(|()| BTreeSet::new());
    for disease in view.mentioned(Kind::Disease, None)? {
        for (gene, together) in view.graph().neighbours(disease, None)? {
            if view.library().concept(gene).kind() == Kind::Gene {
                documents.insert((gene, disease));
                sentences.extend((together.sentences > 0).then_some((gene, disease)));
            }
        }
        for claim in view.support().claims(disease)? {
            asserted.extend(claim.is_association().then_some((claim.other, disease)));
            denied.extend(claim.is_negative().then_some((claim.other, disease)));
        }
    }

    let mut table = Table::new(["pairs found by", "pairs", "genes", "diseases"]);
    for (name, pairs) in [
        ("a shared document", &documents),
        ("a shared sentence", &sentences),
        ("the classifier", &asserted),
        ("negative findings alone", &(&denied - &asserted)),
    ] {
        let (genes, diseases): (BTreeSet<u32>, BTreeSet<u32>) = pairs.iter().copied().unzip();
        table.push([name.into(), pairs.len().into(), genes.len().into(), diseases.len().into()]);
    }
    table.push(["DTMiner (paper)".into(), 1_728_535.into(), 16_893.into(), 9_950.into()]);
    table.push(["BeFree (paper)".into(), 131_012.into(), 2_803.into(), 2_751.into()]);
    table.print(Format::Table)?;
    println!(
        "\nThis project has {} documents. The paper read all of MEDLINE, about 25 million records,\n\
         with other vocabularies, and also counted each pair for the disease's parent.",
        view.graph().documents(None)
    );
    Ok(())
}
