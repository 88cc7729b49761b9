//! JATS, the XML of PubMed Central's full texts.

use super::tree::Element;
use super::{pmid, push_squeezed, squeezed};
use crate::{Date, Document, Section};

pub(super) fn document(article: Element) -> Result<Document, String> {
    let meta =
        article.find(&["front", "article-meta"]).ok_or("the article has no front/article-meta")?;
    let mut document = Document::new(id(meta));
    document.title = meta.find(&["title-group", "article-title"]).map(inline).unwrap_or_default();
    // Teasers and lay summaries have a type; the abstract proper has none.
    let main = meta.all("abstract").find(|part| part.attribute("abstract-type").is_empty());
    for section in sections(main.or(meta.find(&["abstract"]))) {
        if !section.heading.is_empty() && !section.heading.eq_ignore_ascii_case("abstract") {
            push_squeezed(
                &mut document.abstract_text,
                section.heading.trim_end_matches([':', '.']),
            );
            document.abstract_text.push(':');
        }
        section.paragraphs.iter().for_each(|text| push_squeezed(&mut document.abstract_text, text));
    }
    document.sections = sections(
        article.all("body").chain(article.all("floats-group")).chain(article.all("floats-wrap")),
    );

    for element in meta.all("pub-date") {
        let date =
            Date::parse(&["year", "month", "day"].map(|part| element.text_at(&[part])).join(" "));
        let kinds =
            ["pub-type", "date-type", "publication-format"].map(|name| element.attribute(name));
        let slot = match kinds.each_ref().map(|kind| &**kind) {
            ["epub", ..] | ["", "" | "pub", "electronic"] => &mut document.online_date,
            ["ppub" | "epub-ppub" | "collection" | "pub", ..]
            | ["", "" | "pub" | "collection", _] => &mut document.issue_date,
            _ => continue,
        };
        *slot = slot.or(date);
    }
    if let Some(journal) = article.find(&["front", "journal-meta"]) {
        let abbreviation =
            journal.all("journal-id").find(|id| id.attribute("journal-id-type") == "nlm-ta");
        let name = abbreviation.or(journal.descendants("journal-title").next());
        document.journal = name.map(inline).unwrap_or_default();
    }
    let contributors = meta.all("contrib-group").flat_map(|group| group.all("contrib"));
    let authors = contributors.filter(|c| matches!(&*c.attribute("contrib-type"), "" | "author"));
    document.authors = authors.map(author).filter(|name| !name.is_empty()).collect();
    let cited = article.all("back").flat_map(|back| back.descendants("pub-id"));
    let cited = cited.filter(|id| id.attribute("pub-id-type") == "pmid");
    document.references = cited.flat_map(|id| pmid(id.text())).collect();
    document.retraction_notice = article.attribute("article-type") == "retraction";
    document.retracted = meta
        .all("related-article")
        .any(|link| link.attribute("related-article-type") == "retraction-forward");
    Ok(document)
}

fn id(meta: Element) -> String {
    let of = |kinds: &[&str]| {
        let id =
            meta.all("article-id").find(|id| kinds.contains(&&*id.attribute("pub-id-type")))?;
        Some(id.text().trim()).filter(|id| !id.is_empty())
    };
    let pmc = || {
        of(&["pmc", "pmcid", "pmc-uid"]).map(|id| format!("PMC{}", id.trim_start_matches("PMC")))
    };
    of(&["pmid"])
        .map(str::to_owned)
        .or_else(pmc)
        .or(of(&["doi"]).map(str::to_owned))
        .unwrap_or_default()
}

/// A name in PubMed's form, so that a person is the same author in both.
fn author(contributor: Element) -> String {
    if let Some(group) = contributor.find(&["collab"]) {
        return inline(group);
    }
    let first = |name| contributor.descendants(name).next().map_or("", Element::text);
    let given = first("given-names").split([' ', '-', '.']);
    let mut initials = String::new();
    for name in given {
        // Some publishers give the initials alone, unspaced.
        let count = if name.len() <= 3 && name.chars().all(char::is_uppercase) { 3 } else { 1 };
        initials.extend(name.chars().take(count).filter(|c| c.is_uppercase()));
    }
    squeezed(&format!("{} {initials}", first("surname")))
}

/// The headings and paragraphs under `roots`, flattened in reading order.
fn sections<'a>(roots: impl IntoIterator<Item = Element<'a>>) -> Vec<Section> {
    let mut sections = Vec::new();
    for root in roots {
        sections.push(Section::default());
        walk(root, &mut sections);
    }
    sections.retain(|section| !section.heading.is_empty() || !section.paragraphs.is_empty());
    sections
}

fn walk(element: Element, sections: &mut Vec<Section>) {
    for child in element.children() {
        match child.name() {
            "title" if element.name() != "caption" => {
                sections.push(Section { heading: inline(child), paragraphs: Vec::new() });
            }
            "p" | "title" => {
                let text = inline(child);
                if let Some(section) = sections.last_mut().filter(|_| !text.is_empty()) {
                    section.paragraphs.push(text);
                }
                walk(child, sections);
            }
            // The cells of a table are not prose; its caption is.
            "table" | "ref-list" | "permissions" => {}
            _ => walk(child, sections),
        }
    }
}

/// The running text of an element, without the blocks set inside it.
fn inline(element: Element) -> String {
    let mut text = String::new();
    push_inline(element, &mut text);
    squeezed(&text)
}

fn push_inline(element: Element, out: &mut String) {
    for (text, child) in element.content() {
        out.push_str(text);
        let Some(child) = child else { break };
        match child.name() {
            "p"
            | "fig"
            | "fig-group"
            | "table-wrap"
            | "list"
            | "def-list"
            | "disp-quote"
            | "disp-formula"
            | "boxed-text"
            | "supplementary-material"
            | "fn"
            | "contrib-group" => {
                out.push(' ');
            }
            // A raised citation number would turn BRCA1 into BRCA112.
            "sup" if child.all("xref").next().is_some() => {}
            "xref" if child.find(&["sup"]).is_some() => {}
            "xref"
                if out.ends_with(|c: char| c.is_alphanumeric() || c == '.')
                    && child.text().trim().parse::<u32>().is_ok() => {}
            _ => push_inline(child, out),
        }
    }
}
