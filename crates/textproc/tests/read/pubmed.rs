use proptest::prelude::*;
use textproc::read::Reader;
use textproc::{DatePolicy, Document, Record};

use crate::{dates, documents, one};

pub(crate) const FILE: &str = r#"<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet SYSTEM "no-such-file.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="2">31</PMID><Article>
 <Journal><JournalIssue><PubDate><Year>2012</Year><Month>Feb</Month></PubDate></JournalIssue>
  <ISOAbbreviation>J Cyst</ISOAbbreviation></Journal>
 <ArticleTitle>[3H]Sugar &amp; TGF-&#946;.</ArticleTitle>
 <Abstract><AbstractText Label="AIMS &amp; SCOPE"><b>Loss</b> of <i>PKD1</i>
   causes cysts.</AbstractText>
  <AbstractText>Risk <mml:math><mml:mi>r</mml:mi></mml:math> fell.</AbstractText>
  <CopyrightInformation>Ours.</CopyrightInformation></Abstract>
 <AuthorList><Author><LastName>Doe</LastName><Initials>JA</Initials></Author>
  <Author ValidYN="N"><LastName>Deo</LastName></Author>
  <Author><CollectiveName>Kidney Study Group</CollectiveName></Author></AuthorList>
 <ArticleDate><Year>2011</Year><Month>12</Month><Day>30</Day></ArticleDate></Article>
 <CommentsCorrectionsList><CommentsCorrections RefType="Cites"><PMID>7</PMID></CommentsCorrections>
  <CommentsCorrections RefType="CommentIn"><PMID>8</PMID></CommentsCorrections></CommentsCorrectionsList>
 </MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="pubmed">31</ArticleId></ArticleIdList>
 <ReferenceList><Reference><ArticleIdList><ArticleId>5</ArticleId><ArticleId IdType="pmc">9</ArticleId></ArticleIdList></Reference>
  <ReferenceList><Reference><ArticleIdList><ArticleId IdType="pubmed">6</ArticleId></ArticleIdList></Reference></ReferenceList>
 </ReferenceList></PubmedData></PubmedArticle>
<DeleteCitation><PMID>12</PMID><PMID>99</PMID></DeleteCitation>
</PubmedArticleSet>"#;

fn article(inside: &str, beside: &str) -> Document {
    one(&format!(
        "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article>{inside}</Article>{beside}</MedlineCitation></PubmedArticle>"
    ))
}

#[test]
fn an_article_keeps_all_its_text_and_only_its_own_ids() {
    let document = one(FILE);
    assert_eq!((document.pmid(), document.version), (Some(31), 2));
    assert_eq!(document.title, "[3H]Sugar & TGF-β.");
    assert_eq!(document.abstract_text, "AIMS & SCOPE: Loss of PKD1 causes cysts. Risk r fell.");
    assert_eq!(document.authors, ["Doe JA", "Kidney Study Group"]);
    assert_eq!(document.references, [7, 5, 6]);
    assert_eq!(document.journal, "J Cyst");
    assert_eq!(dates(&document), ["2012-02", "2011-12-30"]);
    assert_eq!(document.year(DatePolicy::Earliest), Some(2011));
    assert_eq!(document.year(DatePolicy::Issue), Some(2012));
}

#[test]
fn deletions_come_in_order() {
    let records: Vec<_> = Reader::new(FILE.as_bytes()).unwrap().map(Result::unwrap).collect();
    assert_eq!(records[1..], ["12", "99"].map(|id| Record::Deletion(id.into())));
    assert!(documents("<PubmedArticleSet/>").is_empty());
}

#[test]
fn sparse_records_fall_back_on_what_they_have() {
    let document = article(
        "<Journal><JournalIssue><PubDate><MedlineDate>1993 Dec-1994 Feb</MedlineDate></PubDate></JournalIssue></Journal>\
         <ArticleTitle/><VernacularTitle>Zysten.</VernacularTitle>",
        r#"<OtherAbstract Language="ger"><AbstractText>Nein.</AbstractText></OtherAbstract>
           <OtherAbstract><AbstractText>Yes.</AbstractText></OtherAbstract>"#,
    );
    assert_eq!(
        (document.text().as_str(), document.year(DatePolicy::Earliest)),
        ("Zysten. Yes.", Some(1993))
    );
    assert_eq!(article("", "").year(DatePolicy::Earliest), None);
}

#[test]
fn retractions_and_their_notices_are_not_evidence() {
    let link = |kind| {
        article(
            "",
            &format!(
                r#"<CommentsCorrectionsList><CommentsCorrections RefType="{kind}"/></CommentsCorrectionsList>"#
            ),
        )
    };
    let typed = |ui| {
        article(
            &format!(
                r#"<PublicationTypeList><PublicationType UI="{ui}">x</PublicationType></PublicationTypeList>"#
            ),
            "",
        )
    };
    let flags = [
        link("RetractionIn"),
        typed("D016441"),
        link("RetractionOf"),
        typed("D016440"),
        link("ErratumIn"),
    ]
    .map(|d| (d.retracted, d.retraction_notice, d.is_evidence()));
    let (retracted, notice) = ((true, false, false), (false, true, false));
    assert_eq!(flags, [retracted, retracted, notice, notice, (false, false, true)]);
}

#[test]
fn a_chapter_has_its_own_date_and_not_the_editors() {
    let document = one(
        r#"<PubmedBookArticle><BookDocument><PMID>4</PMID><Book><BookTitle>Reviews</BookTitle>
        <PubDate><Year>1993</Year></PubDate><AuthorList Type="editors"><Author><LastName>Ed</LastName></Author></AuthorList></Book>
        <ArticleTitle>Cysts</ArticleTitle><ContributionDate><Year>2003</Year></ContributionDate></BookDocument></PubmedBookArticle>"#,
    );
    assert_eq!(
        (&*document.title, &*document.journal, document.authors.len()),
        ("Cysts", "Reviews", 0)
    );
    assert_eq!(dates(&document), ["2003", ""]);
}

proptest! {
    #[test]
    fn any_title_survives_escaping(words in prop::collection::vec("[a-z<>&\"βé;#]{1,6}", 0..9)) {
        let escaped = words.join("\n  ").replace('&', "&amp;").replace('<', "&lt;");
        prop_assert_eq!(article(&format!("<ArticleTitle>{escaped}</ArticleTitle>"), "").title, words.join(" "));
    }
}
