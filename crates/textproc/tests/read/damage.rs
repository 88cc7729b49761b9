use std::io::{self, BufReader, Read};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use textproc::read::Reader;

use crate::{annotated, exports, full_text, json, outcomes, pubmed};

/// Formats in which every cut shows.
const CLOSED: [&str; 6] = [
    pubmed::FILE,
    annotated::BIOC_XML,
    annotated::BIOC_JSON,
    full_text::JATS,
    full_text::TRIAL_XML,
    full_text::TRIAL_JSON,
];
const OPEN: [&str; 4] = [exports::MEDLINE, exports::ABSTRACTS, annotated::PUBTATOR, json::LINES];

#[test]
fn a_cut_anywhere_in_xml_or_json_is_an_error() {
    for file in CLOSED {
        for end in 2..file.len() {
            let mut reader = Reader::new(&file.as_bytes()[..end]).unwrap();
            assert!(
                reader.any(|record| record.is_err()),
                "{}",
                String::from_utf8_lossy(&file.as_bytes()[..end])
            );
        }
    }
}

#[test]
fn entities_of_a_dtd_are_never_expanded() {
    let file = "<!DOCTYPE x [<!ENTITY own SYSTEM \"Cargo.toml\">]>\n<PubmedArticleSet>\n\
        <MedlineCitation><PMID>1</PMID><ArticleTitle>&own;</ArticleTitle></MedlineCitation>\n\
        <MedlineCitation><PMID>2</PMID></MedlineCitation></PubmedArticleSet>";
    assert_eq!(outcomes(file), ["line 3: the entity \"own\" is unknown; DTDs are not read", "2"]);
}

#[test]
fn other_xml_is_not_taken_for_an_empty_file() {
    assert!(outcomes("<html><p>Bad gateway</p></html>")[0].contains("root \"html\""));
    assert!(outcomes("<eFetchResult><ERROR>No id</ERROR></eFetchResult>")[0].contains("No id"));
}

#[test]
fn endless_records_and_nesting_are_refused() {
    for start in
        ["<article><p>", "{\"title\": \"", "[{\"title\": \"", "PMID- 1\nTI  - ", "1|t|", "text "]
    {
        let endless = BufReader::new(start.as_bytes().chain(io::repeat(b'x')));
        let error = Reader::new(endless).unwrap().next().unwrap().unwrap_err();
        assert!(error.to_string().contains("limit of 64 MiB"), "{start}: {error}");
    }
    for (start, step) in [("<article>", "<p>"), ("", "<a>"), ("[{\"a\":", "[")] {
        assert!(outcomes(start.to_owned() + &step.repeat(200))[0].contains("limit of 128"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_files_give_errors_or_sound_documents(
        file in select([&CLOSED[..], &OPEN].concat()),
        edits in prop::collection::vec((any::<Index>(), 0..12usize, "[<>/&;\"{}\\[\\]|\t\n :,0-9β-]{0,3}"), 1..4),
    ) {
        let mut bytes = file.as_bytes().to_vec();
        for (at, length, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        for document in Reader::new(&bytes[..]).unwrap().documents().flatten() {
            let text = document.text();
            prop_assert!(document.annotations.iter().all(|a| text.get(a.span.clone()).is_some()));
            prop_assert!(document.sentences(&text).all(|span| text.get(span).is_some()));
        }
    }
}
