use proptest::prelude::*;

use crate::{documents, one, outcomes};

pub(crate) const PUBTATOR: &str = "7|t|β2 and TP53
7|a|It causes gout.
7\t7\t11\tTP53\tGene\t7157
7\t22\t26\tgout\tDisease\tD1
7\tAssociation\t7157\tD1\tNovel
";

pub(crate) const BIOC_XML: &str = r#"<collection><source/><document><id>7</id>
<passage><infon key="type">title</infon><offset>0</offset><text>β2 and TP53</text>
 <annotation id="a"><infon key="type">Gene</infon><infon key="identifier">7157</infon><location offset="7" length="4"/><text>TP53</text></annotation></passage>
<passage><infon key="type">abstract</infon><offset>100</offset><sentence><offset>100</offset><text>It causes gout.</text></sentence>
 <annotation id="b"><infon key="type">Disease</infon><infon key="MESH">D1</infon><location offset="110" length="4"/><text>gout</text></annotation></passage>
<relation><infon key="type">Association</infon><node refid="a"/><node refid="b"/></relation></document></collection>"#;

pub(crate) const BIOC_JSON: &str = r#"{
"source": "x", "documents": [{"id": "7", "passages": [
 {"offset": 0, "text": "β2 and TP53", "annotations": [
  {"infons": {"type": "Gene", "identifier": 7157}, "text": "TP53", "locations": [{"offset": 7, "length": 4}]}]},
 {"offset": 12, "text": "It causes gout.", "annotations": [
  {"infons": {"type": "Disease", "identifier": "D1"}, "text": "gout", "locations": [{"offset": 22, "length": 4}]}]}],
 "relations": [{"infons": {"type": "Association", "role1": {"identifier": "7157"}, "role2": {"identifier": "D1"}}}]}],
"key": "k"}"#;

#[test]
fn the_three_formats_agree_and_spans_count_bytes() {
    let document = one(PUBTATOR);
    let spans: Vec<_> =
        document.annotations.iter().map(|a| (a.span.clone(), &*a.kind, &*a.concept)).collect();
    assert_eq!(spans, [(8..12, "Gene", "7157"), (23..27, "Disease", "D1")]);
    assert_eq!((&*document.relations[0].first, &*document.relations[0].second), ("7157", "D1"));
    assert_eq!(one(BIOC_XML), document);
    assert_eq!(one(BIOC_JSON), document);
    assert_eq!(one(&PUBTATOR.replace("7\t11", "8\t12")), document, "offsets in bytes");
    assert_eq!(
        one(&PUBTATOR.replace("\n", "  \n").replace("7\t7\t11\tTP53\tGene\t7157", "")).text(),
        document.text()
    );
}

#[test]
fn offsets_that_do_not_fit_are_refused() {
    assert!(outcomes(PUBTATOR.replace("β2", "β2 too"))[0].contains("do not fit the text"));
    assert!(outcomes(PUBTATOR.replace("26", "260"))[0].starts_with("line 4: the mention \"gout\""));
}

#[test]
fn records_need_no_blank_line_between_them() {
    assert_eq!(documents(&format!("{PUBTATOR}8|t|Title only\n9|t|x\n")).len(), 3);
}

#[test]
fn a_full_text_keeps_its_body_annotations_and_references() {
    let document = one(r#"{"id": "55", "passages": [
      {"infons": {"type": "front", "section_type": "TITLE", "article-id_pmc": "55", "year": "2019"}, "offset": 0, "text": "T"},
      {"infons": {"type": "title_1", "section_type": "INTRO"}, "offset": 2, "text": "Aims"},
      {"infons": {"type": "paragraph", "section_type": "INTRO"}, "offset": 7, "text": "On gout.",
       "annotations": [{"text": "gout", "locations": [{"offset": 10, "length": 4}]}]},
      {"infons": {"type": "ref", "pub-id_pmid": "5"}, "offset": 16, "text": "A cited title"}]}"#);
    assert_eq!(
        (&*document.id, &*document.text(), &document.references[..]),
        ("PMC55", "T  Aims On gout.", &[5][..])
    );
    assert_eq!(&document.text()[document.annotations[0].span.clone()], "gout");
}

proptest! {
    #[test]
    fn character_offsets_find_their_mention(title in "[aβ😀 ]{0,9}", before in "[aβ😀 ]{0,9}") {
        let start = title.chars().count() + 1 + before.chars().count();
        let document = one(&format!("1|t|{title}\n1|a|{before}Xé\n1\t{start}\t{}\tXé\tGene\n", start + 2));
        prop_assert_eq!(&document.text()[document.annotations[0].span.clone()], "Xé");
    }
}
