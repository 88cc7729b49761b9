use textproc::read::{Columns, Options, Reader, TextUnit};

use crate::{dates, documents, outcomes};

pub(crate) const MEDLINE: &str = "
PMID- 41
DP  - 2012 Feb
TI  - Cysts in
      mice.
AB  - AIMS: To look.
AU  - Doe JA
CN  - Kidney Study Group
DEP - 20111230
TA  - J Cyst
RIN - J Cyst. 2013;1:1. PMID: 42

PMID- 42
BTI - A book.
PT  - Retraction Notice
";

pub(crate) const ABSTRACTS: &str = "1. J Cyst. 2012 Feb;3(1):1-9. doi: 10.1/x. Epub 2011 Dec
30.

Cysts in
mice.

[Article in German]

Doe JA(1)(#), van Roe B(2); Kidney Study Group.

Author information:
(1)A place.

Retraction in
    J Cyst. 2013;1:1.

AIMS: To look, as in
PMID: 7 and others.

© 2012 A Publisher.

DOI: 10.1/x
PMID: 41 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. J Cyst. 2013;1:1.

No abstract here.

[No authors listed]

PMID: 42

Conflict of interest statement: None.
";

#[test]
fn both_text_exports_give_the_same_article_whatever_their_line_ends() {
    for (file, second_author) in [(MEDLINE, None), (ABSTRACTS, Some("van Roe B"))] {
        let read = documents(file);
        assert_eq!(read, documents(&format!("\u{feff}{}", file.replace('\n', "\r\n"))));
        let [first, second] = &read[..] else { panic!("{read:?}") };
        assert_eq!(
            (&*first.id, &*first.title, &*first.journal),
            ("41", "Cysts in mice.", "J Cyst")
        );
        assert!(
            ["AIMS: To look.", "AIMS: To look, as in PMID: 7 and others."]
                .contains(&&*first.abstract_text)
        );
        assert_eq!(
            first.authors,
            [Some("Doe JA"), second_author, Some("Kidney Study Group")]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
        );
        assert_eq!(dates(first), ["2012-02", "2011-12-30"]);
        assert!(first.retracted);
        assert_eq!((&*second.id, &*second.abstract_text, second.authors.len()), ("42", "", 0));
    }
    assert!(documents(MEDLINE)[1].retraction_notice);
}

#[test]
fn damage_spoils_one_record_and_names_its_line() {
    let found = outcomes(MEDLINE.replace("      mice.", "mice."));
    assert_eq!(found, ["line 5: \"mice.\" is neither a tagged nor an indented line", "42"]);
    let cut = &ABSTRACTS[..ABSTRACTS.find("PMID: 42").unwrap()];
    assert!(outcomes(cut)[1].contains("ends before this record's PMID line"));
}

#[test]
fn the_csv_export_is_a_bare_citation_that_loses_to_any_other_copy() {
    let header = ["PMID", "Title", "Authors", "Citation", "Publication Year"];
    let row = [
        "41",
        "Cysts",
        "Doe JA, Roe B; A Group.",
        "J Cyst. 2012 Feb;3:1. Epub 2011 Dec 30.",
        "2012",
    ];
    let document = Columns::default().layout(&header, 1).unwrap().document(&row, 2).unwrap();
    assert_eq!(dates(&document), ["2012-02", "2011-12-30"]);
    assert_eq!(document.authors, ["Doe JA", "Roe B", "A Group"]);
    assert!(document.precedence() < textproc::Document::new("41").precedence());
}

#[test]
fn plain_text_is_cut_as_asked() {
    let texts = |text_unit| {
        let reader =
            Reader::with_options(&b"a\nb\n\nc\n"[..], Options { text_unit, ..Options::default() });
        reader.unwrap().documents().map(|d| d.unwrap().abstract_text).collect::<Vec<_>>()
    };
    assert_eq!(texts(TextUnit::Line), ["a", "b", "c"]);
    assert_eq!(texts(TextUnit::Paragraph), ["a b", "c"]);
    assert_eq!(texts(TextUnit::File), ["a\nb\n\nc"]);
}
