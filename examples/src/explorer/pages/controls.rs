//! The fields for the year and the corpus, which several pages' forms have.

use anyhow::Result;
use askama::Template;

use crate::explorer::call::Call;

/// An option of a drop-down list.
pub(super) struct Choice {
    pub(super) value: String,
    pub(super) label: String,
    pub(super) selected: bool,
}

#[derive(Template)]
#[template(path = "controls.html")]
pub(super) struct Controls {
    as_of: Option<u16>,
    /// The first and last year with a document.
    span: Option<(u16, u16)>,
    corpora: Vec<Choice>,
}

impl Controls {
    pub(super) fn new(call: &Call) -> Result<Self> {
        let span = call.view()?.graph().totals().documents.span().ok().map(|it| it.into_inner());
        Ok(Self { as_of: call.as_of()?, span, corpora: corpora(call) })
    }
}

/// The project's corpora; none if there is nothing to choose between.
pub(super) fn corpora(call: &Call) -> Vec<Choice> {
    let corpora = &call.snapshot.project.manifest().corpora;
    let chosen = call.params.text("corpus").unwrap_or_default();
    let names = corpora.iter().map(|it| (it.name.as_str(), it.name.as_str()));
    let choices = [("", "All corpora")].into_iter().chain(names).map(|(value, label)| Choice {
        value: value.to_owned(),
        label: label.to_owned(),
        selected: value == chosen,
    });
    choices.filter(|_| corpora.len() > 1).collect()
}
