//! `litmine evaluate`.

use std::path::PathBuf;

use anyhow::Result;
use ner_dict::Kind;

use crate::evaluate::{Genetics, GeneticsOptions, Gold, Protocol, Recapitulation, Retrospective};
use crate::output::{Format, one_line};
use crate::project::{Project, View};
use crate::report::Report;
use crate::{query, truth};

/// Measure the scores against known pairs, as tables and an HTML report
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(clap::Subcommand)]
enum Experiment {
    /// Do the scores tell known pairs from others?
    #[command(
        after_help = "Example:\n  litmine evaluate recapitulation project --truth mim2gene_medgen\n  \
                            litmine evaluate recapitulation project --truth pairs.tsv --as-of 2009 --novel"
    )]
    Recapitulation {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        truth: Truth,
        /// Only pairs that have never been in one document
        #[arg(long)]
        novel: bool,
    },
    /// Did the yearly GS of known pairs stand out before they first shared a document?
    #[command(
        after_help = "Example:\n  litmine evaluate retrospective project --truth mim2gene_medgen"
    )]
    Retrospective {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        truth: Truth,
        /// Leave out a year in which a pair has no GS, rather than take the latest earlier one
        #[arg(long)]
        no_carry_forward: bool,
    },
    /// Does a gene stand out sooner among those with evidence for the disease's phenotypes?
    #[command(after_help = "Example:\n  litmine evaluate genetics project --evidence gwas.tsv \
                            --disease \"giant cell arteritis\" --gene IL6 --gene IL6R")]
    Genetics {
        #[command(flatten)]
        common: Common,
        /// A table of genes, with a phenotype, year and value if it has them, such as the GWAS Catalog
        #[arg(long, value_name = "FILE")]
        evidence: PathBuf,
        /// The disease: a name, synonym or id
        #[arg(long, value_name = "Q")]
        disease: String,
        /// A gene to follow; may repeat [default: only list the linked genes]
        #[arg(long, value_name = "Q")]
        gene: Vec<String>,
        /// The collection that holds the phenotypes [default: the diseases, then every collection]
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
        #[command(flatten)]
        options: GeneticsOptions,
    },
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Common {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Evaluate this corpus alone [default: all of them together]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// The folder for the report and its tables [default: DIR/reports]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The table to print, named as in its file [default: the main one]
    #[arg(long, value_name = "TABLE")]
    show: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    protocol: Protocol,
    #[command(flatten)]
    table: truth::Options,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Truth {
    /// The known pairs: OMIM's, HPO's or DisGeNET's file, or a table with gene and disease columns
    #[arg(long, value_name = "FILE")]
    truth: PathBuf,
    /// Deal the genes out among the diseases at random, to see what chance looks like
    #[arg(long)]
    shuffle: bool,
}

impl Truth {
    fn gold(&self, view: &View, common: &Common) -> Result<Gold> {
        let gold = Gold::read(view, &self.truth, &common.table, &common.protocol)?;
        Ok(if self.shuffle { gold.shuffled(common.protocol.seed) } else { gold })
    }
}

impl Common {
    fn run(&self, experiment: impl FnOnce(&View) -> Result<Report>) -> Result<()> {
        let report = experiment(Project::open(&self.folder)?.view(self.corpus.as_deref())?)?;
        let table = report.table(self.show.as_deref())?;
        let page =
            report.write(&self.out.clone().unwrap_or_else(|| self.folder.join("reports")))?;
        table.print(self.format)?;
        eprintln!();
        report.findings.iter().for_each(|finding| eprintln!("{}", one_line(finding)));
        eprintln!("The report, with what was left out and why: {}", page.display());
        Ok(())
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    match args.experiment {
        Experiment::Recapitulation { common, truth, novel } => common.run(|view| {
            Recapitulation::run(view, &truth.gold(view, &common)?, &common.protocol, novel)?
                .report()
        }),
        Experiment::Retrospective { common, truth, no_carry_forward } => common.run(|view| {
            let gold = truth.gold(view, &common)?;
            Retrospective::run(view, &gold, &common.protocol, !no_carry_forward)?.report()
        }),
        Experiment::Genetics { common, evidence, disease, gene, collection, options } => common
            .run(|view| {
                let library = view.library();
                let disease = query::find(library, Kind::Disease, &disease)?;
                let genes = gene.iter().map(|gene| query::find(library, Kind::Gene, gene));
                let genes: Vec<u32> = genes.collect::<Result<_, _>>()?;
                let rows = truth::read(&evidence, &common.table)?;
                let table = Genetics::map(&rows, library, collection.as_deref())?;
                Ok(Genetics::run(view, &table, disease, &genes, &common.protocol, options)?
                    .report())
            }),
    }
}
