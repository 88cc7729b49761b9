//! What can be fetched, from where, and on what terms.

use anyhow::{Result, bail};

/// Something that can be fetched.
#[derive(Debug, PartialEq, Eq)]
pub struct Item {
    /// Its name on the command line.
    pub name: &'static str,
    /// The name that selects it with others of its kind, or an empty one.
    pub group: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Its licence.
    pub terms: &'static str,
    pub(super) place: Place,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// Each file is the end of its URL and its name in `folder`.
    Files {
        folder: &'static str,
        base: &'static str,
        files: &'static [(&'static str, &'static str)],
    },
    PubMed,
    Citations,
}

/// An item whose files keep their names.
macro_rules! files {
    ($folder:literal, $base:expr, $($name:literal),+) => {
        Place::Files { folder: $folder, base: $base, files: &[$(($name, $name)),+] }
    };
}

const OBO: &str = "http://purl.obolibrary.org/obo/";
const HPO: &str =
    "https://github.com/obophenotype/human-phenotype-ontology/releases/latest/download/";
const HPO_TERMS: &str = "https://hpo.jax.org/app/license";
const NCBI_TERMS: &str = "no NCBI restrictions";

const fn item(
    name: &'static str,
    group: &'static str,
    about: &'static str,
    terms: &'static str,
    place: Place,
) -> Item {
    Item { name, group, about, terms, place }
}

/// Everything that can be fetched by name.
pub static CATALOG: [Item; 14] = [
    item(
        "hgnc",
        "vocabularies",
        "HGNC's gene names",
        "CC0",
        files!(
            "genes",
            "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/",
            "hgnc_complete_set.txt"
        ),
    ),
    item(
        "ncbi-gene",
        "vocabularies",
        "NCBI Gene's human genes",
        NCBI_TERMS,
        files!(
            "genes",
            "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/",
            "Homo_sapiens.gene_info.gz"
        ),
    ),
    item(
        "uniprot",
        "vocabularies",
        "UniProt's reviewed human proteins",
        "CC BY 4.0",
        Place::Files {
            folder: "genes",
            base: "https://rest.uniprot.org/uniprotkb/stream?query=organism_id:9606+AND+reviewed:true&format=tsv&compressed=true&fields=",
            files: &[(
                "accession,id,protein_name,gene_names,gene_primary,organism_name,xref_geneid,xref_hgnc",
                "uniprot_human.tsv.gz",
            )],
        },
    ),
    item(
        "mondo",
        "vocabularies",
        "Mondo's diseases",
        "CC BY 4.0",
        files!("diseases", OBO, "mondo.obo"),
    ),
    item(
        "mondo-mappings",
        "vocabularies",
        "Mondo's ids in other vocabularies",
        "none stated",
        files!("diseases", "http://purl.obolibrary.org/obo/mondo/mappings/", "mondo.sssom.tsv"),
    ),
    item(
        "doid",
        "vocabularies",
        "The Disease Ontology",
        "CC0",
        files!("diseases", OBO, "doid.obo"),
    ),
    item("hpo", "vocabularies", "HPO's phenotypes", HPO_TERMS, files!("phenotypes", HPO, "hp.obo")),
    item(
        "mim2gene",
        "truth",
        "OMIM's gene-disease pairs, from NCBI",
        NCBI_TERMS,
        files!("truth", "https://ftp.ncbi.nlm.nih.gov/gene/DATA/", "mim2gene_medgen"),
    ),
    item(
        "hpo-genes",
        "truth",
        "OMIM's and Orphanet's pairs, from HPO",
        HPO_TERMS,
        files!("truth", HPO, "genes_to_disease.txt"),
    ),
    item(
        "hpoa",
        "truth",
        "The names of their diseases",
        HPO_TERMS,
        files!("truth", HPO, "phenotype.hpoa"),
    ),
    item(
        "gwas",
        "genetics",
        "The GWAS Catalog's associations",
        "EMBL-EBI's terms of use",
        files!(
            "genetics",
            "https://ftp.ebi.ac.uk/pub/databases/gwas/releases/latest/",
            "gwas-catalog-associations_ontology-annotated-full.zip"
        ),
    ),
    item(
        "ensembl",
        "genetics",
        "Ensembl 116's phenotype associations",
        "Ensembl's disclaimer",
        files!(
            "genetics/ensembl",
            "https://ftp.ensembl.org/pub/release-116/mysql/homo_sapiens_variation_116_38/",
            "phenotype.txt.gz",
            "phenotype_feature.txt.gz",
            "phenotype_feature_attrib.txt.gz",
            "study.txt.gz"
        ),
    ),
    item(
        "pubmed",
        "",
        "All of PubMed with its updates, over 60 GB",
        "NLM's terms; abstracts may be copyrighted",
        Place::PubMed,
    ),
    item(
        "citations",
        "",
        "The NIH Open Citation Collection, some GB",
        "public domain",
        Place::Citations,
    ),
];

/// The items with these names or in these groups, each once, in the catalog's order.
pub fn select(names: &[String]) -> Result<Vec<&'static Item>> {
    let answers = |item: &Item, name: &str| {
        !name.is_empty() && [item.name, item.group].iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    if let Some(unknown) = names.iter().find(|name| !CATALOG.iter().any(|item| answers(item, name)))
    {
        let known: Vec<_> = CATALOG.iter().map(|item| item.name).collect();
        bail!(
            "nothing is called {unknown:?}; choose from vocabularies, truth, genetics, {}, or search PubMed with --query",
            known.join(", ")
        );
    }
    Ok(CATALOG.iter().filter(|item| names.iter().any(|name| answers(item, name))).collect())
}
