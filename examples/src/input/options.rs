//! The options of every command that reads documents.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use textproc::read::{Columns, Field, TextUnit};

/// How to read documents. Columns of a table and keys of JSON records are named alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[group(id = "input_options")]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The column or JSON key that holds a document's id
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub id_column: Option<String>,
    /// The column that holds the title
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub title_column: Option<String>,
    /// The column that holds the abstract or text
    #[arg(long, value_name = "NAME", help_heading = "Reading", alias = "abstract-column")]
    pub text_column: Option<String>,
    /// The column that holds the year or date
    #[arg(long, value_name = "NAME", help_heading = "Reading", alias = "date-column")]
    pub year_column: Option<String>,
    /// The column that holds the authors
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub authors_column: Option<String>,
    /// The column that holds the cited PMIDs
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub references_column: Option<String>,
    /// Read plain text, with a document in each line, paragraph or file [default: line]
    #[arg(long, value_name = "UNIT", help_heading = "Reading", value_parser = text_unit())]
    pub text_unit: Option<TextUnit>,
    /// Skip and count damaged records instead of stopping at the first
    #[arg(long, help_heading = "Reading")]
    pub skip_bad_records: bool,
}

fn text_unit() -> impl TypedValueParser<Value = TextUnit> {
    PossibleValuesParser::new(["line", "paragraph", "file"]).map(|unit| match &*unit {
        "line" => TextUnit::Line,
        "paragraph" => TextUnit::Paragraph,
        _ => TextUnit::File,
    })
}

impl Options {
    pub(super) fn columns(&self) -> Columns {
        let named = [
            (Field::Id, &self.id_column),
            (Field::Title, &self.title_column),
            (Field::Text, &self.text_column),
            (Field::Date, &self.year_column),
            (Field::Authors, &self.authors_column),
            (Field::References, &self.references_column),
        ];
        let named = named.into_iter().filter_map(|(field, name)| Some((field, name.as_ref()?)));
        named.fold(Columns::default(), |columns, (field, name)| columns.name(field, name))
    }
}
