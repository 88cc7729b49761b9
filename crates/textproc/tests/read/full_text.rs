use crate::{dates, one};

pub(crate) const JATS: &str = r#"<pmc-articleset><article><front><article-meta>
<article-id pub-id-type="pmc">55</article-id>
<title-group><article-title>Cysts<break/>in mice</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Doe</surname><given-names>Jo-Ann</given-names></name></contrib>
 <contrib contrib-type="editor"><name><surname>Ed</surname></name></contrib></contrib-group>
<pub-date pub-type="pmc-release"><year>2001</year></pub-date><pub-date pub-type="epub"/>
<pub-date date-type="pub" publication-format="electronic"><day>30</day><month>12</month><year>2011</year></pub-date>
<pub-date pub-type="ppub"><year>2012</year></pub-date>
<abstract abstract-type="teaser"><p>Teaser.</p></abstract><abstract><sec><title>Aims</title><p>To look.</p></sec></abstract>
</article-meta></front><body><sec><title>Results</title>
<p><italic>BRCA1</italic><sup><xref ref-type="bibr">12</xref></sup> binds TGF-&beta;.<fig><label>1</label><caption><p>A cyst.</p></caption></fig></p>
<table-wrap><table><tr><td><p>cell</p></td></tr></table></table-wrap></sec></body>
<back><ref-list><ref><mixed-citation><pub-id pub-id-type="pmid">5</pub-id><pub-id pub-id-type="doi">6</pub-id></mixed-citation></ref></ref-list></back>
</article></pmc-articleset>"#;

pub(crate) const TRIAL_XML: &str = "<clinical_study><id_info><nct_id>NCT1</nct_id></id_info><brief_title>A trial</brief_title>
<brief_summary><textblock>
  Age &gt; 18
  years.</textblock></brief_summary><condition>Gout</condition><start_date>May 2001</start_date>
<detailed_description><textblock>One.

Two.</textblock></detailed_description>
<reference><PMID>5</PMID></reference><firstreceived_date>July 10, 2007</firstreceived_date></clinical_study>";

pub(crate) const TRIAL_JSON: &str = r#"{"studies": [
{"protocolSection": {"identificationModule": {"nctId": "NCT1", "officialTitle": "A trial"},
 "descriptionModule": {"briefSummary": "Age \\> 18 years.", "detailedDescription": "One.\n\nTwo."},
 "conditionsModule": {"conditions": ["Gout"]}, "referencesModule": {"references": [{"pmid": "5"}, {}]},
 "statusModule": {"studyFirstPostDateStruct": {"date": "2007-07-10"}}}}], "nextPageToken": "x"}"#;

#[test]
fn jats_gives_prose_in_passages_that_sentences_do_not_cross() {
    let document = one(JATS);
    let text = document.text();
    let sentences: Vec<_> = document.sentences(&text).map(|span| &text[span]).collect();
    assert_eq!(
        sentences,
        ["Cysts in mice", "Aims: To look.", "Results", "BRCA1 binds TGF-β.", "A cyst."]
    );
    assert_eq!((&*document.id, &document.references[..]), ("PMC55", &[5][..]));
    assert_eq!(document.authors, ["Doe JA"]);
    assert_eq!(dates(&document), ["2012", "2011-12-30"]);
}

#[test]
fn a_trial_is_the_same_in_xml_and_json() {
    let document = one(TRIAL_XML);
    assert_eq!(document.text(), "A trial Age > 18 years. Conditions Gout Description One. Two.");
    assert_eq!(dates(&document), ["2007-07-10", ""]);
    assert_eq!(one(TRIAL_JSON), document);
}
