//! The stage that writes documents, pairs and evidence sentences to SQLite.

use anyhow::{Context, Result};
use ner_dict::{Kind, Library};
use rusqlite::Connection;

use super::merge::Merged;
use crate::project::graph::Graph;
use crate::project::widen;
use crate::store::{self, DATABASE_KEY, Key, Name, Store};

/// The file is renamed into place when whole, so it needs no journal of its own.
const PRAGMAS: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    PRAGMA foreign_keys = OFF; PRAGMA cache_size = -65536; BEGIN";
const INDEXES: &str = "CREATE INDEX mentions_by_concept ON mentions (concept, document);
    CREATE INDEX evidence_by_pair ON evidence (gene, disease);
    CREATE INDEX pairs_by_disease ON pairs (disease, gene);
    COMMIT";

pub(super) fn write(
    store: &Store,
    library: &Library,
    merged: &Merged,
    graph: &Name,
) -> Result<Name> {
    let name = Name::new("database", &(&merged.name, graph))?;
    let path = name.database(store.project());
    store.stage(name, |out| {
        let file = store.temporary()?;
        let write = || {
            let connection = Connection::open(file.path())?;
            connection.execute_batch(PRAGMAS)?;
            connection.execute_batch(include_str!("schema.sql"))?;
            concepts(&connection, library, &Graph::open(&store.open(graph)?)?)?;
            documents(&connection, merged)?;
            connection.execute_batch(INDEXES)?;
            connection.close().map_err(|(_, error)| error)?;
            anyhow::Ok(store::publish(file, &path)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        out.value(DATABASE_KEY, &Key::of_file(&path)?)
    })
}

fn concepts(connection: &Connection, library: &Library, graph: &Graph) -> Result<()> {
    let mut concepts = connection.prepare("INSERT INTO concepts VALUES (?, ?, ?, ?)")?;
    let mut pairs = connection.prepare("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?)")?;
    for concept in library.concepts() {
        let (index, kind) = (concept.index(), concept.kind());
        concepts.execute((index, library.kind_name(kind), concept.id(), concept.name()))?;
        if kind != Kind::Gene {
            continue;
        }
        for edge in graph.edges(index)? {
            if library.concept(edge.other).kind() == Kind::Disease {
                let year = edge.year.get();
                pairs.execute((
                    index,
                    edge.other,
                    year,
                    edge.window,
                    edge.sentences,
                    edge.documents,
                ))?;
            }
        }
    }
    Ok(())
}

fn documents(connection: &Connection, merged: &Merged) -> Result<()> {
    let mut documents = connection.prepare("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)")?;
    let mut mentions = connection.prepare("INSERT INTO mentions VALUES (?, ?, ?)")?;
    let mut sentences = connection.prepare("INSERT INTO sentences VALUES (NULL, ?, ?)")?;
    let mut evidence =
        connection.prepare("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for cohort in &merged.cohorts {
        merged.entries(cohort, |entry, counted| {
            let document = documents.insert((
                &entry.id,
                cohort.year,
                &entry.title,
                &entry.journal,
                entry.retracted,
            ))?;
            let mut concepts: Vec<_> = entry.mentions.iter().map(|it| it.at.concept).collect();
            concepts.sort_unstable();
            for run in concepts.chunk_by(u32::eq).filter(|_| counted) {
                mentions.execute((run[0], document, run.len() as u32))?;
            }
            for sentence in &entry.sentences {
                let number = sentences.insert((document, &sentence.text))?;
                for pair in &sentence.pairs {
                    evidence.execute((
                        pair.gene,
                        pair.disease,
                        number,
                        pair.gene_span.start as u32,
                        pair.gene_span.end as u32,
                        pair.disease_span.start as u32,
                        pair.disease_span.end as u32,
                        widen(pair.probability),
                        pair.finding.name(),
                        pair.inherited,
                    ))?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
