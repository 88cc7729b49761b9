//! PubMed XML: baseline, update and efetch files, with articles and books.

use super::tree::Element;
use super::{pmid, push_squeezed, squeezed};
use crate::{Date, Document};

pub(super) fn document(record: Element) -> Result<Document, String> {
    let citation = record.find(&["MedlineCitation"]).or(record.find(&["BookDocument"]));
    let citation = citation.unwrap_or(record);
    let id = citation.find(&["PMID"]).ok_or("the record has no PMID")?;
    let mut document = Document::new(pmid(id.text())?.to_string());
    document.version = id.attribute("Version").parse().unwrap_or(1);

    // A book record holds directly what an article record holds in `Article`.
    let article = citation.find(&["Article"]).unwrap_or(citation);
    document.title = squeezed(article.first_text(&["ArticleTitle", "VernacularTitle"]));
    document.abstract_text = article.find(&["Abstract"]).map(abstract_text).unwrap_or_default();
    if document.abstract_text.is_empty() {
        let english = |other: &Element| matches!(&*other.attribute("Language"), "" | "eng");
        let other = citation.all("OtherAbstract").find(english);
        document.abstract_text = other.map(abstract_text).unwrap_or_default();
    }
    document.authors = authors(article);
    document.online_date = article.find(&["ArticleDate"]).and_then(date);

    if let Some(journal) = article.find(&["Journal"]) {
        document.issue_date = journal.find(&["JournalIssue", "PubDate"]).and_then(date);
        document.journal = squeezed(match citation.text_at(&["MedlineJournalInfo", "MedlineTA"]) {
            "" => journal.first_text(&["ISOAbbreviation", "Title"]),
            abbreviation => abbreviation,
        });
    } else if let Some(book) = citation.find(&["Book"]) {
        // A running book such as GeneReviews is dated from its first chapter, not from this one.
        let dated = citation.find(&["ContributionDate"]).or(book.find(&["PubDate"]));
        document.issue_date = dated.and_then(date);
        document.journal = squeezed(book.text_at(&["BookTitle"]));
        if document.title.is_empty() {
            document.title.clone_from(&document.journal);
        }
        if document.authors.is_empty() {
            document.authors = authors(book);
        }
    }

    for kind in article.find(&["PublicationTypeList"]).unwrap_or(article).all("PublicationType") {
        match &*kind.attribute("UI") {
            "D016441" => document.retracted = true,
            "D016440" => document.retraction_notice = true,
            _ => {}
        }
    }
    for link in citation.all("CommentsCorrectionsList").flat_map(Element::children) {
        match &*link.attribute("RefType") {
            "Cites" => document.references.extend(pmid(link.text_at(&["PMID"]))),
            "RetractionIn" => document.retracted = true,
            "RetractionOf" => document.retraction_notice = true,
            _ => {}
        }
    }
    let lists = record.find(&["PubmedData"]).unwrap_or(citation).all("ReferenceList");
    for id in lists.flat_map(|list| list.descendants("ArticleId")) {
        if matches!(&*id.attribute("IdType"), "" | "pubmed") {
            document.references.extend(pmid(id.text()));
        }
    }
    Ok(document)
}

fn abstract_text(element: Element) -> String {
    let mut text = String::with_capacity(element.text().len());
    for part in element.all("AbstractText") {
        let label = part.attribute("Label");
        if !matches!(label.trim(), "" | "UNLABELLED") {
            push_squeezed(&mut text, label.trim_end_matches(':'));
            text.push(':');
        }
        push_squeezed(&mut text, part.text());
    }
    text
}

fn authors(parent: Element) -> Vec<String> {
    let lists = parent.all("AuthorList").filter(|list| list.attribute("Type") != "editors");
    // `ValidYN="N"` marks a misspelling that an erratum corrected.
    let valid = lists.flat_map(Element::children).filter(|a| a.attribute("ValidYN") != "N");
    let names = valid.map(|author| {
        let mut name = String::with_capacity(24);
        push_squeezed(&mut name, author.first_text(&["LastName", "CollectiveName"]));
        push_squeezed(&mut name, author.text_at(&["Initials"]));
        push_squeezed(&mut name, author.text_at(&["Suffix"]));
        name
    });
    names.filter(|name| !name.is_empty()).collect()
}

fn date(element: Element) -> Option<Date> {
    let parts = ["Year", "Month", "Day", "MedlineDate"].map(|name| element.text_at(&[name]));
    Date::parse(&parts.join(" "))
}
