//! The SQLite database of documents, pairs and evidence sentences.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use rusqlite::{Connection, OpenFlags, Params, Row};
use serde::Serialize;

use crate::store::container::damaged;

/// An article or other document.
#[derive(Clone, Debug, Serialize)]
pub struct Citation {
    /// Its PMID or other id.
    pub id: String,
    /// Its year.
    pub year: Option<u16>,
    /// Its title.
    pub title: String,
    /// Its journal.
    pub journal: String,
    /// Whether it is retracted, or is a retraction notice.
    pub retracted: bool,
}

impl Citation {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            year: row.get("year")?,
            title: row.get("title")?,
            journal: row.get("journal")?,
            retracted: row.get("retracted")?,
        })
    }
}

/// A sentence that names a gene and a disease.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    /// Where it is from.
    pub document: Citation,
    /// The sentence.
    pub text: String,
    /// The gene's bytes in it.
    pub gene: Range<u32>,
    /// The disease's bytes in it.
    pub disease: Range<u32>,
    /// The probability that it asserts a link.
    pub probability: f64,
    /// `association`, `negative` or `none`.
    pub finding: String,
    /// Whether it names a subtype of the disease, and not the disease itself.
    pub inherited: bool,
}

/// A read-only connection.
pub struct Database {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Database {
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .map_err(|error| damaged(&path, &error.to_string()))?;
        Ok(Self { path, connection: Mutex::new(connection) })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs a query and hands each row to `each`.
    pub fn for_each(
        &self,
        sql: &str,
        params: impl Params,
        mut each: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let connection = self.connection.lock().expect("no holder of the lock panics");
        let run = || {
            let mut statement = connection.prepare_cached(sql)?;
            let mut rows = statement.query(params)?;
            while let Some(row) = rows.next()? {
                each(row)?;
            }
            Ok(())
        };
        run().map_err(|error: anyhow::Error| match error.downcast::<rusqlite::Error>() {
            Ok(error) => damaged(&self.path, &error.to_string()),
            Err(other) => other,
        })
    }

    /// A pair's sentences up to a year, likeliest first, with at most `limit` of each finding and
    /// of retracted articles.
    pub fn evidence(
        &self,
        gene: u32,
        disease: u32,
        as_of: Option<u16>,
        limit: u32,
    ) -> Result<Vec<Evidence>> {
        let sql = "SELECT * FROM (
                       SELECT evidence.*, document, row_number() OVER (
                           PARTITION BY iif(retracted, NULL, finding)
                           ORDER BY probability DESC, sentence) AS place
                       FROM evidence JOIN sentences USING (sentence) JOIN documents USING (document)
                       WHERE gene = ?1 AND disease = ?2 AND (?3 IS NULL OR year <= ?3))
                   JOIN sentences USING (sentence, document) JOIN documents USING (document)
                   WHERE place <= ?4 ORDER BY retracted, probability DESC, sentence";
        let mut found = Vec::new();
        self.for_each(sql, (gene, disease, as_of, limit), |row| {
            found.push(Evidence {
                document: Citation::from_row(row)?,
                text: row.get("text")?,
                gene: row.get("gene_start")?..row.get("gene_end")?,
                disease: row.get("disease_start")?..row.get("disease_end")?,
                probability: row.get("probability")?,
                finding: row.get("finding")?,
                inherited: row.get("inherited")?,
            });
            Ok(())
        })?;
        Ok(found)
    }

    /// The earliest `limit` documents up to a year that mention both concepts.
    pub fn shared_documents(
        &self,
        a: u32,
        b: u32,
        as_of: Option<u16>,
        limit: u32,
    ) -> Result<Vec<Citation>> {
        // Documents are numbered by rising year.
        let sql = "SELECT documents.* FROM mentions AS a JOIN mentions AS b USING (document)
                   JOIN documents USING (document)
                   WHERE a.concept = ?1 AND b.concept = ?2 AND (?3 IS NULL OR year <= ?3)
                   ORDER BY a.document LIMIT ?4";
        let mut found = Vec::new();
        self.for_each(sql, (a, b, as_of, limit), |row| {
            found.push(Citation::from_row(row)?);
            Ok(())
        })?;
        Ok(found)
    }
}
