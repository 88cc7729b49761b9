//! Bringing the shard of every input file up to date.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use ner_dict::Library;

use super::analyse::Analyser;
use super::queue;
use super::settings::{Phrasing, Settings};
use super::shard::Sharder;
use crate::progress;
use crate::project::manifest::{Corpus, Source};
use crate::store::{Key, Name, Store};

/// The shards of each corpus's files.
pub(super) fn shards(
    store: &Store,
    settings: &Settings,
    library: &Arc<Library>,
    library_name: &Name,
    corpora: &[Corpus],
) -> Result<Vec<Vec<Name>>> {
    let Settings { recognition, relations, .. } = settings;
    let models = Key::of_files(recognition.files().into_iter().chain(relations.files()?))?;
    let tagged = settings.phrases == Phrasing::Tagged;
    let policy = settings.date_policy();
    let recipe =
        (library_name, recognition, relations, models, settings.is_paper(), tagged, policy);
    let mut jobs = BTreeMap::new();
    let mut names = Vec::new();
    for corpus in corpora {
        let mut own = Vec::new();
        for source in &corpus.sources {
            // A document with no id of its own is named after its file.
            let file = source.path.file_name().map(|name| name.to_string_lossy());
            let name = Name::new("shard", &(&recipe, &corpus.options, &source.content, file))?;
            jobs.insert(name.clone(), (corpus, source));
            own.push(name);
        }
        names.push(own);
    }

    let jobs: Vec<_> = jobs.into_iter().collect();
    let size = |source: &Source| source.path.metadata().map_or(0, |metadata| metadata.len());
    let bar = progress::bar("reading", jobs.iter().map(|(_, (_, source))| size(source)).sum());
    let analyser = Analyser::new(library, settings)?;
    let sharder = Sharder::new(&analyser, policy);
    let documents = AtomicUsize::new(0);
    let progress = |done| {
        bar.set_message(format!(
            "{} documents",
            documents.fetch_add(done, Ordering::Relaxed) + done
        ));
    };
    queue::run(
        &jobs,
        rayon::current_num_threads(),
        |(_, (_, source))| size(source),
        |(name, (corpus, source))| {
            store.stage(name.clone(), |out| {
                let again = || format!("corpus {:?} must be read again", corpus.name);
                ensure!(
                    Key::of_file(&source.path).with_context(again)? == source.content,
                    "{} has changed since corpus {:?} was built; build that corpus first",
                    source.path.display(),
                    corpus.name
                );
                sharder.write(&source.path, &corpus.options, out, progress)
            })?;
            bar.inc(size(source));
            Ok(())
        },
    )?;
    drop(sharder);
    analyser.finish(settings)?;
    Ok(names)
}
