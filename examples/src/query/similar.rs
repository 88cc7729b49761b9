//! A term's nearest neighbours, in one embedding or over the years.

use anyhow::{Result, bail};
use ndarray::Axis;
use ner_dict::Kind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use temporal_slices::align::Rotation;
use word2vec_train::Neighbours;

use super::{BadQuery, find};
use crate::project::View;
use crate::project::embedding::{Embedding, Term};

/// How many of the commonest shared terms align one year with the next.
const ANCHORS: usize = 1500;

/// Which terms may be neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Among {
    /// Any term.
    #[default]
    All,
    /// Genes.
    Genes,
    /// Diseases.
    Diseases,
    /// Phrases of several words.
    Phrases,
    /// Single words.
    Words,
}

/// A term near another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Similar {
    /// The word, phrase or name.
    pub term: String,
    /// `word`, `phrase`, `gene`, `disease` or a collection's name.
    pub kind: String,
    /// A concept's id.
    pub id: Option<String>,
    /// From -1 to 1.
    pub cosine: f32,
    /// Its occurrences in the slice.
    pub count: u64,
}

/// A term in one year's embedding.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// The year.
    pub year: u16,
    /// One minus the cosine with its vector of the last year that had one, after aligning the two.
    pub moved: Option<f32>,
    /// Its neighbours.
    pub neighbours: Vec<Similar>,
}

/// The readings of a query: the concepts of that name, and then the plain word or phrase.
struct Readings {
    concepts: Vec<u32>,
    text: String,
}

impl Readings {
    fn row(&self, embedding: &Embedding) -> Result<Option<u32>> {
        for &concept in &self.concepts {
            if let Some(owner) = embedding.rows_of(concept)?.first() {
                return Ok(Some(owner.row));
            }
        }
        embedding.find(&self.text)
    }
}

impl View {
    /// The `count` terms nearest to a word, phrase or concept, in the newest embedding that has it.
    pub fn similar(
        &self,
        query: &str,
        among: Among,
        count: usize,
        as_of: Option<u16>,
    ) -> Result<Vec<Similar>> {
        let embeddings = self.embeddings(as_of);
        let readings = self.readings(query, &embeddings)?;
        for (_, embedding) in embeddings {
            if let Some(row) = readings.row(embedding)? {
                return self.neighbours(embedding, row, among, count);
            }
        }
        unreachable!("`readings` found it in one of them")
    }

    /// A term's neighbours in each year that has a vector for it, and how far it moved.
    pub fn drift(
        &self,
        query: &str,
        among: Among,
        count: usize,
        as_of: Option<u16>,
    ) -> Result<Vec<Drift>> {
        let embeddings = self.embeddings(as_of.or(Some(u16::MAX)));
        let readings = self.readings(query, &embeddings)?;
        let mut found = Vec::new();
        for &(year, embedding) in embeddings.iter().rev() {
            found.extend(
                year.zip(readings.row(embedding)?).map(|(year, row)| (year, embedding, row)),
            );
        }
        let drift = |(index, &(year, embedding, row)): (usize, &(u16, &Embedding, u32))| {
            let before = index.checked_sub(1).map(|index| found[index]);
            let moved = before.map(|(_, from, from_row)| moved((from, from_row), (embedding, row)));
            let neighbours = self.neighbours(embedding, row, among, count)?;
            Ok(Drift { year, moved: moved.transpose()?.flatten(), neighbours })
        };
        found.par_iter().enumerate().map(drift).collect()
    }

    /// What a row stands for: its text, its kind and its concept.
    pub fn describe<'a>(
        &'a self,
        embedding: &'a Embedding,
        row: u32,
    ) -> Result<(&'a str, &'a str, Option<u32>)> {
        let library = self.library();
        Ok(match embedding.term(row)? {
            Term::Concept(index) => {
                let concept = library.concept(index);
                (concept.name(), library.kind_name(concept.kind()), Some(index))
            }
            Term::Text(text) => (text, if text.contains(' ') { "phrase" } else { "word" }, None),
        })
    }

    /// The readings of `query`, of which at least one has a vector in one of `embeddings`.
    fn readings(&self, query: &str, embeddings: &[(Option<u16>, &Embedding)]) -> Result<Readings> {
        if embeddings.is_empty() {
            bail!(BadQuery("no slice of that time has enough text for an embedding".to_owned()));
        }
        let library = self.library();
        let has_vector = |readings: &Readings| {
            let mut rows = embeddings.iter().map(|(_, embedding)| readings.row(embedding));
            rows.find_map(Result::transpose).transpose().map(|row| row.is_some())
        };
        let text = query.replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ");
        let mut readings = Readings { concepts: Vec::new(), text: text.to_lowercase() };
        // "rest" is the word where there is one; "REST" is the gene.
        if readings.text == text && !self.is_paper() && has_vector(&readings)? {
            let is_named = |kind| library.resolve(kind, query).one();
            let exact = is_named(Kind::Disease).filter(|&it| library.concept(it).name() == query);
            readings.concepts.extend(exact);
            return Ok(readings);
        }
        let extra = library.collections().iter().filter_map(|name| library.collection(name));
        let kinds = [Kind::Gene, Kind::Disease].into_iter().chain(extra);
        let mut unresolved = Vec::new();
        for kind in kinds {
            match find(library, kind, query) {
                Ok(concept) => readings.concepts.push(concept),
                Err(error) => unresolved.push(error),
            }
        }
        // A preferred name wins over a synonym in another vocabulary.
        readings
            .concepts
            .sort_by_key(|&it| !library.concept(it).name().eq_ignore_ascii_case(query));
        if has_vector(&readings)? {
            return Ok(readings);
        }
        if let Some(&concept) = readings.concepts.first() {
            let name = library.concept(concept).name();
            bail!(BadQuery(format!("{name} is mentioned too rarely to have a vector")));
        }
        if let Some(index) = unresolved.iter().position(|error| error.ambiguous) {
            bail!(unresolved.swap_remove(index));
        }
        let mut error = unresolved.remove(0);
        error.kind = "term with a vector".to_owned();
        error.candidates.extend(unresolved.into_iter().flat_map(|other| other.candidates));
        bail!(error)
    }

    fn neighbours(
        &self,
        embedding: &Embedding,
        query: u32,
        among: Among,
        count: usize,
    ) -> Result<Vec<Similar>> {
        let (library, vectors) = (self.library(), embedding.vectors()?);
        // Under the paper's preset a row is a surface form, and only its owner says of what.
        let mut owner = vec![None; vectors.nrows()];
        for it in embedding.owners()?.iter().rev() {
            owner[it.row as usize] = Some(library.concept(it.concept));
        }
        let mut wanted = Vec::with_capacity(owner.len());
        for (row, owner) in (0..).zip(&owner) {
            let kind = match owner {
                Some(concept) => library.kind_name(concept.kind()),
                None => self.describe(embedding, row)?.1,
            };
            let is_wanted = match among {
                Among::All => true,
                Among::Genes => kind == "gene",
                Among::Diseases => kind == "disease",
                Among::Phrases => kind == "phrase",
                Among::Words => kind == "word",
            };
            wanted.push(is_wanted && row != query);
        }
        let nearest =
            Neighbours::new(vectors)
                .nearest(vectors.row(query as usize), count, |row| wanted[row])?;
        let similar = |neighbour: word2vec_train::Neighbour| {
            let (term, kind, concept) = self.describe(embedding, neighbour.row as u32)?;
            let concept = concept.map(|index| library.concept(index)).or(owner[neighbour.row]);
            Ok(Similar {
                term: term.to_owned(),
                kind: concept.map_or(kind, |it| library.kind_name(it.kind())).to_owned(),
                id: concept.map(|it| it.id().to_owned()),
                cosine: neighbour.cosine,
                count: embedding.counts()?[neighbour.row],
            })
        };
        nearest.into_iter().map(similar).collect()
    }
}

/// How far a term moved between two embeddings; none if they share too few terms to be aligned.
fn moved(from: (&Embedding, u32), onto: (&Embedding, u32)) -> Result<Option<f32>> {
    let (a, b) = (from.0.vectors()?, onto.0.vectors()?);
    let rows: FxHashMap<Term, usize> =
        (0..a.nrows()).map(|row| Ok((from.0.term(row as u32)?, row))).collect::<Result<_>>()?;
    let (mut in_a, mut in_b) = (Vec::new(), Vec::new());
    for row in (0..b.nrows()).filter(|&row| row != onto.1 as usize) {
        if in_a.len() == ANCHORS.max(4 * b.ncols()) {
            break;
        }
        if let Some(&same) = rows.get(&onto.0.term(row as u32)?) {
            in_a.push(same);
            in_b.push(row);
        }
    }
    let Ok(rotation) =
        Rotation::fit(a.select(Axis(0), &in_a).view(), b.select(Axis(0), &in_b).view())
    else {
        return Ok(None);
    };
    Ok(Some(rotation.drift(a.row(from.1 as usize), b.row(onto.1 as usize))?))
}
