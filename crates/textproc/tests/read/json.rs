use proptest::prelude::*;
use serde_json::json;
use textproc::read::{Columns, Field, Options, Reader};

use crate::{dates, documents, one, outcomes};

pub(crate) const LINES: &str = r#"{"pmid": 1, "year": 2001, "title": "A", "abstract": null, "authors": ["Doe J"], "references": [5, "6", "10.1/x"]}

{"PMID": "2.0", "Publication Date": "2002-03-04", "Text": "B", "authors": "Doe, J.; Roe, B.", "retracted": true}
"#;

#[test]
fn usual_names_and_loose_types_are_understood() {
    let [first, second] = documents(LINES).try_into().unwrap();
    assert_eq!((&*first.id, &*first.text(), &first.references[..]), ("1", "A ", &[5, 6][..]));
    assert_eq!((&*second.id, &*second.abstract_text, second.retracted), ("2", "B", true));
    assert_eq!(second.authors, ["Doe, J.", "Roe, B."]);
    assert_eq!(dates(&second), ["2002-03-04", ""]);
    assert_eq!(one(r#"{"pmid": null, "doi": "10.1/x", "title": "T"}"#).id, "10.1/x");
}

#[test]
fn keys_can_be_named() {
    let columns = Columns::default().name(Field::Text, "claims").name(Field::Id, "title");
    let file = br#"{"title": "US1", "abstract": "no", "claims": ["One.", "Two."]}"#;
    let reader = Reader::with_options(&file[..], Options { columns, ..Options::default() });
    let document = reader.unwrap().documents().next().unwrap().unwrap();
    assert_eq!((&*document.id, &*document.text()), ("US1", " One. Two."));
}

#[test]
fn each_bad_line_is_reported_and_the_rest_are_read() {
    let file = b"{\"id\": 1, \"title\n{\"id\": 2, \"name\": \"x\"}\n{\"id\": 3, \"title\": \"\xe9\"}\n\
        {\"id\": 4, \"title\": \"x\", \"year\": \"soon\"}\n{\"id\": \"1.2E+07\", \"title\": \"x\"}\n7\n{\"id\": 7, \"title\": \"x\"}";
    let starts = [
        "line 1: bad JSON",
        "line 2: no title",
        "line 3: the text is not UTF-8",
        "line 4: the date \"soon\"",
        "line 5: the id",
        "line 6: expected a JSON object",
        "7",
    ];
    let found = outcomes(file);
    assert_eq!(found.len(), starts.len());
    found
        .iter()
        .zip(starts)
        .for_each(|(found, start)| assert!(found.starts_with(start), "{found}"));
}

proptest! {
    #[test]
    fn every_layout_of_a_list_gives_the_same_documents(titles in prop::collection::vec("x[\\]\\[{}\"\\\\,β]{0,6}", 1..4)) {
        let records: Vec<_> = titles.iter().map(|title| json!({"id": 1, "title": title, "tags": [{}]})).collect();
        let wrapped = json!({"a": ["documents"], "documents": records, "z": {"k": [1]}});
        let lines: Vec<_> = records.iter().map(ToString::to_string).collect();
        let pretty: Vec<_> = records.iter().map(|record| format!("{record:#}")).collect();
        for file in [lines.join("\n"), pretty.join("\n"), json!(records).to_string(), format!("{wrapped}"), format!("{wrapped:#}")] {
            prop_assert_eq!(&documents(&file).into_iter().map(|d| d.title).collect::<Vec<_>>(), &titles);
        }
    }
}

#[test]
fn pmids_survive_a_spreadsheet_but_other_ids_stay_as_typed() {
    for pmid in ["12,345,678", "12.345.678", "12345678.0", "1.2345678E+07", "PMID: 12345678"] {
        assert_eq!(one(&json!({"pmid": pmid, "title": "x"}).to_string()).pmid(), Some(12_345_678));
    }
    assert_eq!(one(r#"{"id": "7,654,321", "title": "x"}"#).id, "7,654,321");
    assert!(outcomes(r##"{"id": "#REF!", "title": "x"}"##)[0].contains("is not an id"));
    assert!(outcomes("```json\n{\"id\": 1}\n```")[0].contains("expected a JSON object"));
}
