//! One XML record held in memory, in buffers that the next record reuses.

use std::ops::Range;

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attributes;

/// Elements in document order. All character data lies end to end in `text`, so the text of an
/// element, inline markup included, is one slice.
#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    open: Vec<usize>,
    tags: String,
    pub(super) text: String,
}

struct Node {
    name: Range<usize>,
    attributes_end: usize,
    text: Range<usize>,
    /// The index after the last descendant.
    end: usize,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.open.clear();
        self.tags.clear();
        self.text.clear();
    }

    pub(super) fn open(&mut self, tag: &BytesStart) {
        let start = self.tags.len();
        self.tags.push_str(tag);
        self.open.push(self.nodes.len());
        self.nodes.push(Node {
            name: start..start + tag.name().0.len(),
            attributes_end: self.tags.len(),
            text: self.text.len()..self.text.len(),
            end: self.nodes.len() + 1,
        });
    }

    pub(super) fn close(&mut self) {
        if let Some(index) = self.open.pop() {
            self.nodes[index].text.end = self.text.len();
            self.nodes[index].end = self.nodes.len();
        }
    }

    /// The number of elements still open.
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    tree: &'a Tree,
    index: usize,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index]
    }

    pub(super) fn name(self) -> &'a str {
        &self.tree.tags[self.node().name.clone()]
    }

    /// All the text inside, as written.
    pub(super) fn text(self) -> &'a str {
        &self.tree.text[self.node().text.clone()]
    }

    /// An attribute's value, or the empty string.
    pub(super) fn attribute(self, name: &str) -> std::borrow::Cow<'a, str> {
        let node = self.node();
        let mut attributes =
            Attributes::new(&self.tree.tags[node.name.end..node.attributes_end], 0);
        let found = attributes.with_checks(false).map_while(Result::ok).find(|a| a.key.0 == name);
        found.map_or_else(Default::default, |attribute| {
            attribute
                .normalized_value(quick_xml::XmlVersion::Implicit1_0)
                .unwrap_or(attribute.value)
        })
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index| (index < self.node().end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.node().end))
    }

    /// Each child with the text before it, then the text after the last.
    pub(super) fn content(self) -> impl Iterator<Item = (&'a str, Option<Self>)> {
        let Range { mut start, end } = self.node().text;
        self.children().map(Some).chain([None]).map(move |child| {
            let inner = child.map_or(end..end, |child| child.node().text.clone());
            (&self.tree.text[std::mem::replace(&mut start, inner.end)..inner.start], child)
        })
    }

    /// The children with this name.
    pub(super) fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The elements with this name at any depth below.
    pub(super) fn descendants(self, name: &str) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().end)
            .map(move |index| Self { index, ..self })
            .filter(move |element| element.name() == name)
    }

    /// The element reached by taking the first child with each name.
    pub(super) fn find(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |element, name| element.all(name).next())
    }

    /// The trimmed text at `path`, or the empty string.
    pub(super) fn text_at(self, path: &[&str]) -> &'a str {
        self.find(path).map_or("", |element| element.text().trim())
    }

    /// The text of the first of these children that has some.
    pub(super) fn first_text(self, names: &[&str]) -> &'a str {
        names.iter().map(|name| self.text_at(&[name])).find(|t| !t.is_empty()).unwrap_or_default()
    }
}
