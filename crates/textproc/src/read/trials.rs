//! ClinicalTrials.gov studies, in today's JSON and in the older XML.
//!
//! The summary is the abstract. The conditions and the detailed description are the body.

use serde_json::Value;

use super::tree::Element;
use super::{pmid, squeezed};
use crate::{Date, Document, Section};

struct Study<'a> {
    id: &'a str,
    title: &'a str,
    summary: &'a str,
    conditions: Vec<&'a str>,
    description: &'a str,
    /// When the study became public, which is not when it started.
    posted: &'a str,
    references: Vec<&'a str>,
}

pub(super) fn from_xml(study: Element) -> Result<Document, String> {
    let references = study.all("reference").chain(study.all("results_reference"));
    document(Study {
        id: study.text_at(&["id_info", "nct_id"]),
        title: study.first_text(&["brief_title", "official_title"]),
        summary: study.text_at(&["brief_summary"]),
        conditions: study.all("condition").map(Element::text).collect(),
        description: study.text_at(&["detailed_description"]),
        posted: study.first_text(&[
            "study_first_posted",
            "firstreceived_date",
            "study_first_submitted",
        ]),
        references: references.map(|reference| reference.text_at(&["PMID"])).collect(),
    })
}

pub(super) fn from_json(protocol: &Value) -> Result<Document, String> {
    let text = |paths: &[&str]| {
        paths.iter().find_map(|path| protocol.pointer(path)?.as_str()).unwrap_or_default()
    };
    let list = |path: &str| protocol.pointer(path).and_then(Value::as_array).into_iter().flatten();
    let (summary, description) = (
        unescaped(text(&["/descriptionModule/briefSummary"])),
        unescaped(text(&["/descriptionModule/detailedDescription"])),
    );
    document(Study {
        id: text(&["/identificationModule/nctId"]),
        title: text(&["/identificationModule/briefTitle", "/identificationModule/officialTitle"]),
        summary: &summary,
        conditions: list("/conditionsModule/conditions").filter_map(Value::as_str).collect(),
        description: &description,
        posted: text(&[
            "/statusModule/studyFirstPostDateStruct/date",
            "/statusModule/studyFirstSubmitDate",
        ]),
        references: list("/referencesModule/references")
            .filter_map(|r| r["pmid"].as_str())
            .collect(),
    })
}

/// Markdown without the backslashes that escape its punctuation.
fn unescaped(markdown: &str) -> String {
    let is_escape = |at: usize| markdown[at + 1..].starts_with(|c: char| c.is_ascii_punctuation());
    markdown.char_indices().filter(|&(at, c)| c != '\\' || !is_escape(at)).map(|(_, c)| c).collect()
}

fn document(study: Study) -> Result<Document, String> {
    if study.id.is_empty() {
        return Err("the study has no NCT id".to_owned());
    }
    let section = |heading: &str, paragraphs: Vec<&str>| {
        let paragraphs: Vec<_> =
            paragraphs.into_iter().map(squeezed).filter(|p| !p.is_empty()).collect();
        (!paragraphs.is_empty()).then(|| Section { heading: heading.to_owned(), paragraphs })
    };
    let description = study.description.replace('\r', "");
    let sections = [
        section("Conditions", study.conditions),
        section("Description", description.split("\n\n").collect()),
    ];
    Ok(Document {
        title: squeezed(study.title),
        abstract_text: squeezed(study.summary),
        sections: sections.into_iter().flatten().collect(),
        issue_date: Date::parse(study.posted),
        references: study.references.into_iter().flat_map(pmid).collect(),
        ..Document::new(study.id)
    })
}
