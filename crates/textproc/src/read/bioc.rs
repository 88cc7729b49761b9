//! BioC, in XML and in JSON: passages with stand-off annotations and relations.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::spans::{self, Characters};
use super::tree::Element;
use super::{citation, pmid, quoted};
use crate::{Annotation, Date, Document, Relation, Section};

/// What the two encodings have in common. Names are XML's; JSON's lists add an `s`.
trait Node: Copy {
    /// A child element's text, an attribute, or a JSON member. Empty if there is none.
    fn field(self, name: &str) -> String;
    fn infon(self, key: &str) -> String;
    fn list(self, name: &str) -> Vec<Self>;

    /// The first of these infons that has a value.
    fn any_infon(self, keys: &[&str]) -> String {
        keys.iter().map(|key| self.infon(key)).find(|value| !value.is_empty()).unwrap_or_default()
    }

    fn number(self, name: &str) -> Result<usize, String> {
        let text = self.field(name);
        let number = text.trim().trim_end_matches(".0").parse::<u32>();
        number
            .map(|n| n as usize)
            .map_err(|_| format!("the {name} {} is not a number", quoted(&text)))
    }
}

impl Node for Element<'_> {
    fn field(self, name: &str) -> String {
        self.find(&[name])
            .map_or_else(|| self.attribute(name).into_owned(), |c| c.text().to_owned())
    }

    fn infon(self, key: &str) -> String {
        let infon = self.all("infon").find(|infon| infon.attribute("key") == key);
        infon.map_or("", |infon| infon.text().trim()).to_owned()
    }

    fn list(self, name: &str) -> Vec<Self> {
        self.all(name).collect()
    }
}

impl Node for &Value {
    fn field(self, name: &str) -> String {
        match &self[name] {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            // PubTator 3 gives the ends of a relation as objects.
            object @ Value::Object(_) => object.field("identifier"),
            _ => String::new(),
        }
    }

    fn infon(self, key: &str) -> String {
        self["infons"].field(key).trim().to_owned()
    }

    fn list(self, name: &str) -> Vec<Self> {
        self[format!("{name}s")].as_array().into_iter().flatten().collect()
    }
}

pub(super) fn from_xml(element: Element) -> Result<Document, String> {
    if element.find(&["passage"]).is_none() {
        return Err("the document has no BioC passage".to_owned());
    }
    document(element)
}

pub(super) fn from_json(value: &Value) -> Result<Document, String> {
    let mut document = document(value)?;
    // PubTator 3 keeps these outside the infons.
    document.issue_date = Date::parse(&value.field("date")).or(document.issue_date);
    if value["journal"].is_string() {
        document.journal = value.field("journal");
    }
    Ok(document)
}

/// Where a passage goes, in the order of [`Document::text`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Title,
    Abstract,
    Body,
}

/// A passage's text, or one sentence of a passage that is split into them.
struct Piece<N> {
    place: Place,
    heading: bool,
    offset: usize,
    text: String,
    annotations: Vec<N>,
}

fn document<N: Node>(node: N) -> Result<Document, String> {
    let mut document = Document::new(node.field("id").trim());
    let passages = node.list("passage");
    let (mut pieces, mut relations) = (Vec::new(), node.list("relation"));
    // Annotations above the level of their text.
    let mut loose = node.list("annotation");
    for (index, &passage) in passages.iter().enumerate() {
        let kind = passage.infon("type").to_lowercase();
        let place = match (kind.as_str(), passage.infon("section_type").as_str()) {
            ("ref", _) | (_, "REF") => {
                document.references.extend(pmid(&passage.infon("pub-id_pmid")));
                continue;
            }
            ("table", _) => continue,
            ("title" | "front" | "t", "" | "TITLE" | "Title") if index == 0 => Place::Title,
            ("abstract" | "a", _) | (_, "ABSTRACT") => Place::Abstract,
            // BioRED's JSON labels no passage.
            ("", "") if index == 0 && passages.len() > 1 => Place::Title,
            ("", "") if index == 1 => Place::Abstract,
            _ if passages.len() == 1 => Place::Abstract,
            _ => Place::Body,
        };
        let mut holders = passage.list("sentence");
        relations.extend(holders.iter().chain([&passage]).flat_map(|node| node.list("relation")));
        if holders.is_empty() || !passage.field("text").is_empty() {
            loose.extend(holders.iter().flat_map(|sentence| sentence.list("annotation")));
            holders = vec![passage];
        } else {
            loose.extend(passage.list("annotation"));
        }
        for holder in holders {
            let (text, annotations) = (holder.field("text"), holder.list("annotation"));
            let heading = kind.starts_with("title");
            if !text.is_empty() {
                pieces.push(Piece {
                    place,
                    heading,
                    offset: holder.number("offset")?,
                    text,
                    annotations,
                });
            }
        }
    }
    for annotation in loose {
        let start = span(annotation)?.start;
        let after = pieces.partition_point(|piece| piece.offset <= start);
        let piece = after.checked_sub(1).ok_or("an annotation lies before the first passage")?;
        pieces[piece].annotations.push(annotation);
    }
    if let Some(&front) = passages.first() {
        describe(front, &mut document);
    }
    let concepts = place_pieces(pieces, &mut document)?;
    spans::check(&document.annotations, &document.text())?;
    document.relations = relations.into_iter().filter_map(|r| relation(r, &concepts)).collect();
    Ok(document)
}

/// Takes the PMID, date, journal and authors that NCBI puts in the first passage.
fn describe(front: impl Node, document: &mut Document) {
    if let Ok(pmid) = pmid(&front.infon("article-id_pmid")) {
        document.id = pmid.to_string();
    } else if document.pmid().is_some()
        && front.infon("article-id_pmc").trim_start_matches("PMC") == document.id
    {
        // A bare PMC number would be taken for another article's PMID.
        document.id.insert_str(0, "PMC");
    }
    citation::apply(&front.infon("journal"), document);
    document.issue_date = document.issue_date.or(Date::parse(&front.infon("year")));
    document.authors = citation::pubmed_authors(&front.infon("authors"));
}

/// Fills in the text and its annotations. Returns each annotation's concept by its own id.
fn place_pieces<N: Node>(
    mut pieces: Vec<Piece<N>>,
    document: &mut Document,
) -> Result<HashMap<String, String>, String> {
    pieces.sort_by_key(|piece| piece.place);
    let mut concepts = HashMap::new();
    let mut body_length = 0;
    for piece in pieces {
        let start = match piece.place {
            Place::Title => append(&mut document.title, &piece.text),
            Place::Abstract => {
                document.title.len() + 1 + append(&mut document.abstract_text, &piece.text)
            }
            Place::Body => {
                if piece.heading || document.sections.is_empty() {
                    document.sections.push(Section::default());
                }
                match document.sections.last_mut() {
                    Some(section) if piece.heading => section.heading.clone_from(&piece.text),
                    Some(section) => section.paragraphs.push(piece.text.clone()),
                    None => {}
                }
                body_length += 1 + piece.text.len();
                document.title.len() + 1 + document.abstract_text.len() + body_length
                    - piece.text.len()
            }
        };
        let characters = Characters::new(&piece.text);
        for annotation in piece.annotations {
            // BC5CDR lists the parts of a composite mention as well as the whole.
            if annotation.infon("CompositeRole") == "IndividualMention" {
                continue;
            }
            let (text, whole) = (annotation.field("text"), span(annotation)?);
            let from = whole.start.checked_sub(piece.offset);
            let from = from
                .ok_or_else(|| format!("the mention {} lies before its passage", quoted(&text)))?;
            let found = characters.locate(from..from + whole.len(), &text)?;
            let concept = annotation.any_infon(&[
                "identifier",
                "Identifier",
                "MESH",
                "NCBI Gene",
                "NCBI Gene identifier",
                "concept_id",
            ]);
            concepts.insert(annotation.field("id"), concept.clone());
            let (span, kind) = (start + found.start..start + found.end, annotation.infon("type"));
            document.annotations.push(Annotation { span, text, kind, concept });
        }
    }
    Ok(concepts)
}

/// Appends `text`, after a space if need be, and returns where it starts.
fn append(out: &mut String, text: &str) -> usize {
    if !out.is_empty() {
        out.push(' ');
    }
    out.push_str(text);
    out.len() - text.len()
}

/// From the first to the last of an annotation's locations.
fn span(annotation: impl Node) -> Result<Range<usize>, String> {
    let mut whole: Option<Range<usize>> = None;
    for location in annotation.list("location") {
        let start = location.number("offset")?;
        let end = start.saturating_add(location.number("length")?);
        whole = Some(whole.map_or(start..end, |w| w.start.min(start)..w.end.max(end)));
    }
    whole
        .ok_or_else(|| format!("the mention {} has no location", quoted(&annotation.field("text"))))
}

/// A relation between two concepts, named in its infons or through its nodes.
fn relation(node: impl Node, concepts: &HashMap<String, String>) -> Option<Relation> {
    let kind = node.any_infon(&["type", "relation"]);
    let named =
        [["entity1", "role1", "Chemical", "Gene1"], ["entity2", "role2", "Disease", "Gene2"]];
    let [first, second] = named.map(|keys| {
        let value = node.any_infon(&keys);
        // PubTator 3's XML writes `Gene|7157`.
        let typed = value.split_once('|').filter(|_| !node.infon(keys[1]).is_empty());
        typed
            .filter(|(kind, _)| kind.len() > 2 && kind.bytes().all(|b| b.is_ascii_alphabetic()))
            .map_or(&*value, |(_, id)| id)
            .to_owned()
    });
    if !first.is_empty() && !second.is_empty() {
        return Some(Relation { kind, first, second });
    }
    let concept = |end: &_| concepts.get(&Node::field(*end, "refid")).cloned();
    match &node.list("node")[..] {
        [first, second] => {
            Some(Relation { kind, first: concept(first)?, second: concept(second)? })
        }
        _ => None,
    }
}
