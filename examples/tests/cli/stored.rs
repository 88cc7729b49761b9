//! A project that was stored in each format version still opens, whole.
//!
//! `stored/format-1.zip` is a deterministic build of 300 invented abstracts from 2001; the first
//! thirty link three genes to three diseases in turn.

use std::fs::File;

use crate::fixtures::{json, rows};
use crate::support::succeed;

#[test]
fn a_project_of_format_1_answers_every_kind_of_query() {
    let folder = tempfile::tempdir().unwrap();
    let archive = File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1.zip"));
    zip::ZipArchive::new(archive.unwrap()).unwrap().extract(folder.path()).unwrap();
    let project = folder.path();
    succeed(&[&"verify", &project]);

    assert_eq!(rows(&[&"rank", &project, &"--disease=velorosis"])[0]["gene"], "ZORB1");
    assert_eq!(rows(&[&"similar", &project, &"ZORB1", &"--among=genes"]).len(), 2);
    let report = json(&[&"pair", &project, &"zorbin kinase", &"D:1", &"--as-of=2001"]);
    assert_eq!([&report["documents"], &report["frequency"], &report["gs_year"]], [10, 10, 2001]);
    assert_eq!(report["evidence"][0]["text"], "Mutations in ZORB1 cause velorian syndrome.");
}
