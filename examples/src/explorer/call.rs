//! One request, and the questions that both a page and the API ask for it.

use std::sync::Arc;

use anyhow::Result;
use ner_dict::Kind;
use serde::Serialize;

use super::params::Params;
use super::site::Snapshot;
use crate::project::View;
use crate::query::{self, Among, BadQuery, Drift, PairReport, Similar, Suggestion};

pub(super) struct Call {
    pub(super) snapshot: Arc<Snapshot>,
    /// The names in the path.
    pub(super) names: Vec<String>,
    pub(super) params: Params,
}

/// A term's neighbours, now and over time.
#[derive(Default, Serialize)]
pub(super) struct Neighbourhood {
    /// Why the term has no vector, if it has none.
    pub(super) note: Option<String>,
    pub(super) neighbours: Vec<Similar>,
    /// Empty if no single year has a vector for the term.
    pub(super) years: Vec<Drift>,
}

impl Call {
    pub(super) fn view(&self) -> Result<&View> {
        let view = self.snapshot.project.view(self.params.text("corpus"));
        Ok(view.map_err(|error| BadQuery(error.to_string()))?)
    }

    pub(super) fn as_of(&self) -> Result<Option<u16>> {
        self.params.number("as_of", 1000..=9999)
    }

    /// The concept that the path names at this place.
    pub(super) fn concept(&self, place: usize, kind: Kind) -> Result<u32> {
        Ok(query::find(self.snapshot.project.library(), kind, &self.names[place])?)
    }

    pub(super) fn query(&self) -> &str {
        self.params.text("q").unwrap_or_default()
    }

    pub(super) fn suggestions(&self, usual: usize) -> Result<Vec<Suggestion>> {
        let size = self.params.number("size", 1..=100)?.unwrap_or(usual);
        self.snapshot.names.suggest(self.snapshot.project.pooled(), self.query(), size)
    }

    /// The most sentences of each finding.
    pub(super) fn sentences(&self) -> Result<u32> {
        Ok(self.params.number("sentences", 0..=Self::MOST_SENTENCES)?.unwrap_or(5))
    }

    pub(super) const MOST_SENTENCES: u32 = 200;

    pub(super) fn pair(&self) -> Result<PairReport> {
        let (gene, disease) = (self.concept(0, Kind::Gene)?, self.concept(1, Kind::Disease)?);
        self.view()?.pair(gene, disease, self.as_of()?, self.sentences()?)
    }

    pub(super) fn among(&self) -> Result<Among> {
        Ok(self.params.choice("among")?.unwrap_or_default())
    }

    pub(super) fn neighbourhood(&self) -> Result<Neighbourhood> {
        let (view, among, as_of) = (self.view()?, self.among()?, self.as_of()?);
        let size = self.params.number("size", 1..=100)?.unwrap_or(15);
        let mut found = Neighbourhood::default();
        match view.similar(self.query(), among, size, as_of) {
            Ok(neighbours) => found.neighbours = neighbours,
            Err(error) => found.note = Some(error.downcast::<BadQuery>()?.0),
        }
        match view.drift(self.query(), among, size, as_of) {
            // The term is known, but too rare in every single year.
            Err(error) if error.is::<BadQuery>() || error.is::<query::NameError>() => {}
            years => found.years = years?,
        }
        Ok(found)
    }
}
