//! A synthetic literature with planted gene-disease links, written as the files that users bring.
//!
//! Every name in it is invented. A third of the links are published from the first year. For the
//! rest, papers on the gene take up the disease's vocabulary in some year, without naming the
//! disease; half of those are published three to five years later, and half never.

mod papers;
mod world;

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::build::{Request, Settings};
use crate::library::Sources;
pub use world::{Disease, Gene, World, YEARS};

/// How many times each subject is written about in a year. A round is over 9,000 tokens, so each
/// year has enough for an embedding.
const ROUNDS: usize = word2vec_train::MIN_TOKENS as usize / 9000 + 2;
/// Far above every real PMID and HGNC number, so that no link leads to a real record.
const FIRST_ID: usize = 900_000_001;
const ROOT: &str = "SYN:0000000";

/// The generated files, and the truth behind them.
pub struct Literature {
    /// A folder of PubMed XML, one file a year.
    pub papers: PathBuf,
    /// The genes, in HGNC's layout.
    pub genes: PathBuf,
    /// The diseases, as OBO.
    pub diseases: PathBuf,
    /// The phenotypes, as OBO.
    pub phenotypes: PathBuf,
    /// The planted links: `gene`, `disease`, `foreshadowed`, `published`.
    pub truth: PathBuf,
    /// Genetic evidence: `gene`, `phenotype`, `year`.
    pub genetics: PathBuf,
    /// What was planted.
    pub world: World,
}

impl Literature {
    /// Writes the literature of `seed` into `folder`.
    pub fn generate(folder: &Path, seed: u64) -> Result<Self> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let literature = Self {
            papers: folder.join("pubmed"),
            genes: folder.join("synthetic-genes.tsv"),
            diseases: folder.join("synthetic-diseases.obo"),
            phenotypes: folder.join("synthetic-phenotypes.obo"),
            truth: folder.join("planted-links.tsv"),
            genetics: folder.join("synthetic-genetics.tsv"),
            world: World::new(&mut rng),
        };
        fs::create_dir_all(&literature.papers)
            .map_err(anyhow::Error::from)
            .and_then(|()| literature.write_vocabularies())
            .and_then(|()| literature.write_links(&mut rng))
            .and_then(|()| literature.write_papers(&mut rng))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Ok(literature)
    }

    /// The build of this literature into the project folder `out`.
    pub fn request(&self, out: &Path) -> Request {
        let mut library = Sources::new(&self.genes, &self.diseases);
        library.collections.push(("phenotypes".to_owned(), self.phenotypes.clone()));
        let settings = Settings { library, deterministic: true, ..Settings::default() };
        Request::new(vec![self.papers.clone()], out.to_owned(), settings)
    }

    /// The literature of seed 1 and its project, both inside `folder`.
    pub fn built(folder: &Path) -> Result<(Self, crate::project::Project)> {
        let literature = Self::generate(&folder.join("input"), 1)?;
        let project = literature.request(&folder.join("project")).open()?;
        Ok((literature, project))
    }

    fn write_vocabularies(&self) -> Result<()> {
        let mut genes = "hgnc_id\tsymbol\tname\tlocus_group\tlocus_type\tstatus\talias_symbol\t\
                         alias_name\tprev_symbol\tprev_name\tentrez_id\n"
            .to_owned();
        for (id, Gene { symbol, name, .. }) in (FIRST_ID..).zip(&self.world.genes) {
            let kind = "protein-coding gene\tgene with protein product";
            writeln!(genes, "HGNC:{id}\t{symbol}\t{name}\t{kind}\tApproved\t\t\t\t\t{id}")?;
        }
        let header = "format-version: 1.2\nremark: Synthetic; every term is invented.\n";
        let mut diseases = format!("{header}\n[Term]\nid: {ROOT}\nname: synthetic disorder\n");
        let mut phenotypes = header.to_owned();
        for (id, Disease { name, synonym, topic, .. }) in (1..).zip(&self.world.diseases) {
            writeln!(diseases, "\n[Term]\nid: SYN:{id:07}\nname: {name}")?;
            writeln!(diseases, "synonym: \"{synonym}\" EXACT []\nis_a: {ROOT}")?;
            writeln!(phenotypes, "\n[Term]\nid: SYNP:{id:07}\nname: {}", topic.phenotype)?;
        }
        fs::write(&self.genes, genes)?;
        fs::write(&self.diseases, diseases)?;
        Ok(fs::write(&self.phenotypes, phenotypes)?)
    }

    fn write_links(&self, rng: &mut impl Rng) -> Result<()> {
        let mut truth = "gene\tdisease\tforeshadowed\tpublished\n".to_owned();
        let mut genetics = "gene\tphenotype\tyear\n".to_owned();
        for disease in &self.world.diseases {
            let Disease { name, foreshadowed, topic, .. } = disease;
            let gene = &self.world.genes[disease.gene];
            let published = disease.published.map(|year| year.to_string()).unwrap_or_default();
            writeln!(truth, "{}\t{name}\t{foreshadowed}\t{published}", gene.symbol)?;
            for gene in self.world.genes.choose_multiple(rng, 5).chain([gene]) {
                writeln!(genetics, "{}\t{}\t{foreshadowed}", gene.symbol, topic.phenotype)?;
            }
        }
        fs::write(&self.truth, truth)?;
        Ok(fs::write(&self.genetics, genetics)?)
    }

    fn write_papers(&self, rng: &mut impl Rng) -> Result<()> {
        let mut pmid = FIRST_ID;
        let mut earlier: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for year in YEARS {
            let mut xml = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n\
                           <!-- Synthetic: generated by litmine demo. Nothing here is real. -->\n\
                           <PubmedArticleSet>\n"
                .to_owned();
            for papers::Paper { subject, title, text } in
                papers::of_year(&self.world, year, ROUNDS, rng)
            {
                let group = rng.random_range(1..=200);
                let on_subject = earlier.entry(subject).or_default();
                write!(
                    xml,
                    "<PubmedArticle><MedlineCitation><PMID Version=\"1\">{pmid}</PMID><Article>\
                     <Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue>\
                     <Title>Synthetic Journal</Title></Journal><ArticleTitle>{title}</ArticleTitle>\
                     <Abstract><AbstractText>{text}</AbstractText></Abstract><AuthorList><Author>\
                     <CollectiveName>Synthetic Group {group}</CollectiveName></Author></AuthorList>\
                     </Article></MedlineCitation><PubmedData><ReferenceList>"
                )?;
                for cited in on_subject.choose_multiple(rng, 3) {
                    write!(
                        xml,
                        "<Reference><ArticleIdList><ArticleId IdType=\"pubmed\">{cited}</ArticleId>\
                         </ArticleIdList></Reference>"
                    )?;
                }
                xml.push_str("</ReferenceList></PubmedData></PubmedArticle>\n");
                on_subject.push(pmid);
                pmid += 1;
            }
            xml.push_str("</PubmedArticleSet>\n");
            fs::write(self.papers.join(format!("synthetic-{year}.xml")), xml)?;
        }
        Ok(())
    }
}
