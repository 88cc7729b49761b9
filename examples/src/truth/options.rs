//! The options of every command that reads a truth or evidence table.

use std::path::PathBuf;

/// How to read a truth or evidence table. The tables of known publishers need none of this.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "truth_options")]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The column that holds gene symbols or ids
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    pub gene_column: Option<String>,
    /// The column that holds disease or phenotype names or ids
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    pub disease_column: Option<String>,
    /// The column that holds the year or date of the evidence
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    pub evidence_year_column: Option<String>,
    /// The column that holds a score, P value or measurement
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    pub value_column: Option<String>,
    /// Keep only rows whose value is at least this
    #[arg(long, value_name = "X", help_heading = "Table", allow_negative_numbers = true)]
    pub min_value: Option<f64>,
    /// Keep only rows whose value is at most this, such as 5e-8 for the GWAS Catalog
    #[arg(long, value_name = "X", help_heading = "Table", allow_negative_numbers = true)]
    pub max_value: Option<f64>,
    /// Keep only rows with this text in this column; may repeat
    #[arg(long = "where", value_name = "COLUMN=TEXT", help_heading = "Table", value_parser = condition)]
    pub conditions: Vec<(String, String)>,
    /// Keep OMIM's non-disease, susceptibility and provisional entries
    #[arg(long, help_heading = "Table")]
    pub all_omim: bool,
    /// HPO's phenotype.hpoa, to find by name the diseases whose ids the vocabulary lacks
    #[arg(long, value_name = "FILE", help_heading = "Table")]
    pub disease_names: Option<PathBuf>,
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("expected COLUMN=TEXT")?;
    Ok((column.trim().to_owned(), value.trim().to_owned()))
}
