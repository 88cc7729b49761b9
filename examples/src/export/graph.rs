//! The gene-disease graph as GraphML.

use std::io::Write;

use anyhow::Result;
use askama::filters::{Html, escape};
use ner_dict::Kind;

use super::Export;
use crate::output::one_line;

/// The owner, name and type of each attribute.
const KEYS: [(&str, &str, &str); 9] = [
    ("node", "name", "string"),
    ("node", "kind", "string"),
    ("node", "concept_id", "string"),
    ("edge", "score", "double"),
    ("edge", "ls", "double"),
    ("edge", "gs", "double"),
    ("edge", "documents", "int"),
    ("edge", "first_year", "int"),
    ("edge", "frequency", "int"),
];

impl Export<'_> {
    /// Writes a node for each gene and disease that is mentioned, and an edge for each association.
    pub fn graph(&self, mut out: impl Write) -> Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for (owner, name, kind) in KEYS {
            writeln!(
                out,
                r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
            )?;
        }
        writeln!(out, r#"<graph edgedefault="undirected">"#)?;
        let library = self.view.library();
        for kind in [Kind::Gene, Kind::Disease] {
            for index in self.view.mentioned(kind, self.as_of)? {
                let concept = library.concept(index);
                write!(out, r#"<node id="n{index}">"#)?;
                let values = [concept.name(), library.kind_name(kind), concept.id()];
                for ((_, key, _), text) in KEYS.iter().zip(values) {
                    // XML has no way to write control characters or these two.
                    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], " ");
                    write!(out, r#"<data key="{key}">{}</data>"#, escape(text, Html)?)?;
                }
                writeln!(out, "</node>")?;
            }
        }
        self.each_disease(|pairs| {
            for (score, it) in pairs {
                write!(out, r#"<edge source="n{}" target="n{}">"#, it.gene, it.disease)?;
                let values = [
                    score,
                    Some(it.ls),
                    it.gs,
                    Some(it.together.documents as f64),
                    it.together.first_year.map(f64::from),
                    Some(it.support.frequency as f64),
                ];
                for ((_, key, _), value) in KEYS.iter().filter(|key| key.0 == "edge").zip(values) {
                    if let Some(value) = value {
                        write!(out, r#"<data key="{key}">{value}</data>"#)?;
                    }
                }
                writeln!(out, "</edge>")?;
            }
            Ok(())
        })?;
        writeln!(out, "</graph>\n</graphml>")?;
        Ok(out.flush()?)
    }
}
