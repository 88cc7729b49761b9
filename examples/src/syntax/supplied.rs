//! Another parser's trees, found by the text that they spell.
//!
//! Ids are not used, since parsers renumber sentences and a revised abstract keeps its id. The
//! trees wait in a temporary file, so memory holds only an index.

use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use textproc::syntax::conllu::{Reader, Sentence, fingerprint};

pub(super) struct Supplied {
    /// Each sentence's fingerprint and its place in the store, in order.
    index: Vec<(u64, u64)>,
    store: Mutex<File>,
}

impl Supplied {
    pub(super) fn read(paths: &[PathBuf]) -> Result<Self> {
        const NO_ROOM: &str =
            "cannot keep the trees in a temporary file (TMPDIR chooses its folder)";
        let mut store = BufWriter::new(tempfile::tempfile().context(NO_ROOM)?);
        let (mut index, mut place) = (Vec::new(), 0);
        for path in crate::input::files(paths)? {
            for sentence in super::treebank(&path)? {
                let sentence = Sentence { comments: Vec::new(), ..sentence? };
                let lines = sentence.to_string();
                store.write_all(lines.as_bytes()).context(NO_ROOM)?;
                index.push((fingerprint(sentence.forms()), place));
                place += lines.len() as u64;
            }
        }
        // Of two trees for one sentence, the first is kept.
        index.sort_unstable();
        index.dedup_by_key(|&mut (fingerprint, _)| fingerprint);
        Ok(Self { index, store: Mutex::new(store.into_inner().context(NO_ROOM)?) })
    }

    pub(super) fn find(&self, text: &str) -> Result<Option<Sentence>> {
        let wanted = fingerprint([text]);
        let Ok(at) = self.index.binary_search_by_key(&wanted, |&(fingerprint, _)| fingerprint)
        else {
            return Ok(None);
        };
        let mut store = self.store.lock().expect("no reader panics");
        store.seek(SeekFrom::Start(self.index[at].1))?;
        let sentence = Reader::new(BufReader::new(&mut *store)).next().transpose()?;
        Ok(sentence.filter(|sentence| sentence.align(text, 0..text.len(), &[]).is_ok()))
    }
}
