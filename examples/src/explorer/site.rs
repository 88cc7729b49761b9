//! The project that is being served, reopened whenever a build replaces it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::combined::Weights;
use crate::evaluate::Genetics;
use crate::project::Project;
use crate::project::manifest::Manifest;
use crate::query::{Findings, NameIndex};
use crate::truth;

/// What is served with a project and is no part of it.
#[derive(Default)]
pub struct Extras {
    /// A table of genetic evidence, to filter rankings by.
    pub genetics: Option<truth::Rows>,
    /// Weights for the combined score, in place of the shipped ones.
    pub weights: Option<Weights>,
}

/// One complete state of the project. A request is answered from a single one.
pub(super) struct Snapshot {
    pub(super) project: Project,
    pub(super) names: NameIndex,
    pub(super) genetics: Option<Findings>,
}

impl Snapshot {
    fn open(folder: &Path, extras: &Extras) -> Result<Self> {
        let mut project = Project::open(folder)?;
        if let Some(weights) = &extras.weights {
            project = project.with_weights(weights);
        }
        let findings = |rows| {
            let table = Genetics::map(rows, project.library(), None)?;
            eprintln!("genetics: {table}");
            anyhow::Ok(Findings::new(&table))
        };
        let genetics = extras.genetics.as_ref().map(findings).transpose()?;
        Ok(Self { names: NameIndex::new(project.pooled())?, genetics, project })
    }

    /// The file names of the evaluation reports, in order.
    pub(super) fn reports(&self) -> Vec<String> {
        let entries = fs::read_dir(self.reports_folder()).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(".html")).collect();
        names.sort();
        names
    }

    /// The page of one of those reports, and of no other file.
    pub(super) fn report(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.reports_folder().join(name);
        let read = || fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
        self.reports().iter().any(|it| it == name).then(read).transpose()
    }

    fn reports_folder(&self) -> PathBuf {
        self.project.folder().join("reports")
    }
}

/// When the manifest was written.
type Stamp = Option<SystemTime>;

fn stamp(folder: &Path) -> Stamp {
    fs::metadata(Manifest::path(folder)).and_then(|it| it.modified()).ok()
}

/// A project folder, ready to be served.
pub struct Site {
    folder: PathBuf,
    extras: Extras,
    latest: Mutex<(Stamp, Arc<Snapshot>)>,
}

impl Site {
    /// Opens a project for reading.
    pub fn open(folder: &Path, extras: Extras) -> Result<Self> {
        // Taken first, so that a build that ends meanwhile is noticed.
        let stamp = stamp(folder);
        let snapshot = Snapshot::open(folder, &extras)?;
        ensure!(
            !snapshot.genetics.as_ref().is_some_and(Findings::is_empty),
            "the genetic evidence has no row that this project's vocabularies know"
        );
        let latest = Mutex::new((stamp, Arc::new(snapshot)));
        Ok(Self { folder: folder.to_owned(), extras, latest })
    }

    /// The newest state that could be opened.
    pub(super) fn current(&self) -> Arc<Snapshot> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = stamp(&self.folder);
        if stamp != latest.0 {
            latest.0 = stamp;
            match Snapshot::open(&self.folder, &self.extras) {
                Ok(snapshot) => latest.1 = Arc::new(snapshot),
                Err(error) => eprintln!("warning: still serving the project as it was: {error:#}"),
            }
        }
        latest.1.clone()
    }
}
