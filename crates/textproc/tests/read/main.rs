//! The readers, on small invented files.

#![cfg(feature = "read")]

mod annotated;
mod damage;
mod exports;
mod full_text;
mod json;
mod pubmed;

use textproc::Document;
use textproc::read::Reader;

fn documents(file: &str) -> Vec<Document> {
    Reader::new(file.as_bytes()).unwrap().documents().map(Result::unwrap).collect()
}

fn one(file: &str) -> Document {
    let [document] = documents(file).try_into().unwrap();
    document
}

/// Each document's id, or each error's message.
fn outcomes(file: impl AsRef<[u8]>) -> Vec<String> {
    let documents = Reader::new(file.as_ref()).unwrap().documents();
    documents.map(|read| read.map_or_else(|error| error.to_string(), |d| d.id)).collect()
}

/// The issue date and the online date.
fn dates(document: &Document) -> [String; 2] {
    [document.issue_date, document.online_date]
        .map(|date| date.map_or_else(String::new, |d| d.to_string()))
}
