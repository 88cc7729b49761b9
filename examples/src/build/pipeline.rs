//! The order of the stages.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ner_dict::Library;

use super::embeddings::Embedder;
use super::merge::Merged;
use super::summary::Clock;
use super::{Settings, counts, database, phrases, sources, support};
use crate::combined::profiles;
use crate::library;
use crate::project::Phrase;
use crate::project::manifest::{Corpus, Manifest, ViewFiles};
use crate::store::container::encode;
use crate::store::{Key, Name, Store};

/// A part of a build that a process can do by itself, once the parts before it are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Reading the input files into shards.
    Files,
    /// Everything between the shards and the embeddings.
    Merge,
    /// The embedding of one year, or with none of all years.
    Slice(Option<u16>),
}

/// One run through the stages.
pub(super) struct Pipeline<'a> {
    store: &'a Store,
    settings: &'a Settings,
    clock: &'a mut Clock,
    library: Arc<Library>,
    library_name: Name,
    /// Each corpus's shards.
    shards: Vec<Vec<Name>>,
}

impl<'a> Pipeline<'a> {
    /// Loads the vocabularies and brings the shards up to date.
    pub(super) fn start(
        store: &'a Store,
        settings: &'a Settings,
        clock: &'a mut Clock,
        corpora: &[Corpus],
    ) -> Result<Self> {
        let (library, library_name) = clock.time("vocabularies", || {
            let library = library::load(&settings.library)?;
            let bytes = encode(&library)?;
            let name = Name::new("library", &Key::of_bytes(&bytes))?;
            anyhow::Ok((Arc::new(library), store.stage(name, |out| out.array("library", &bytes))?))
        })?;
        let shards = clock.time("reading and tagging", || {
            sources::shards(store, settings, &library, &library_name, corpora)
        })?;
        Ok(Self { store, settings, clock, library, library_name, shards })
    }

    /// Runs the stages after the shards, or those up to `stage`, for all corpora together and then
    /// for each alone. The manifest is complete only without a `stage`.
    pub(super) fn finish(
        mut self,
        corpora: Vec<Corpus>,
        previous: Option<&Manifest>,
        stage: Option<Stage>,
    ) -> Result<Manifest> {
        let own = corpora.iter().enumerate().filter(|_| corpora.len() > 1);
        let own = own.map(|(index, corpus)| (Some(corpus.name.clone()), index..index + 1));
        // An embedding's rows point into its library, and its preset decides what they are.
        let comparable = previous.filter(|manifest| {
            manifest.library == self.library_name && manifest.paper == self.settings.is_paper()
        });
        let mut views = Vec::new();
        for (corpus, range) in [(None, 0..corpora.len())].into_iter().chain(own) {
            let earlier = comparable.and_then(|it| it.views.iter().find(|it| it.corpus == corpus));
            let merged = self
                .clock
                .time("merge", || Merged::new(self.store, &self.shards[range], self.settings))?;
            views.push(self.view(corpus, &merged, earlier, stage)?);
        }
        Ok(Manifest {
            built_by: env!("CARGO_PKG_VERSION").to_owned(),
            settings: serde_json::to_value(self.settings)?,
            paper: self.settings.is_paper(),
            slicing: self.settings.slices,
            library: self.library_name,
            corpora,
            views,
            files: self.store.names(),
        })
    }

    fn view(
        &mut self,
        corpus: Option<String>,
        merged: &Merged,
        earlier: Option<&ViewFiles>,
        stage: Option<Stage>,
    ) -> Result<ViewFiles> {
        let Self { store, settings, ref mut clock, ref library, ref library_name, .. } = *self;
        let tally = merged.tally.clone();
        ensure!(
            corpus.is_some() || tally.dated + tally.undated > 0,
            "no document is left to build from: {} read, {} deleted, {} retracted, {} left out by \
             --until",
            tally.read,
            tally.deleted,
            tally.retracted,
            tally.later
        );
        let graph = clock
            .time("counts", || counts::graph(store, merged, library.len(), settings.is_paper()))?;
        let support =
            clock.time("citations", || support::write(store, merged, library.len(), settings))?;
        // Each of these two runs on one thread.
        let (phrases, database) = clock.time("phrases and database", || {
            rayon::join(
                || phrases::learn(store, merged, settings),
                || database::write(store, library, merged, &graph),
            )
        });
        let (phrases, database) = (phrases?, database?);
        let (overall, years) = clock.time("embeddings", || {
            let phrases: &Vec<Phrase> = &store.open(&phrases)?.value("phrases")?;
            let earlier = earlier.map(|view| &view.overall).filter(|_| settings.defer_embedding);
            Embedder { store, settings, library, library_name, merged, phrases, earlier }.run(stage)
        })?;
        let profiles = clock
            .time("profiles", || profiles::write(store, library, library_name, &graph, &overall))?;
        Ok(ViewFiles { corpus, tally, graph, database, support, phrases, profiles, overall, years })
    }
}
