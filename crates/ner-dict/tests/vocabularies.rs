//! Reading and merging vocabularies, all invented.

use ner_dict::{Entry, Error, Format, Kind, Library, Resolution, Table, Vocabulary};
use proptest::prelude::*;

fn read(kind: Kind, text: &str) -> Result<Vocabulary, Error> {
    if let Some(format) = Format::detect(text) {
        return Vocabulary::read(format, kind, text.as_bytes());
    }
    let mut rows = text.lines().map(|row| row.split('\t'));
    let mut table = Table::new(kind, rows.next().unwrap()).unwrap();
    (2..).zip(rows).try_for_each(|(line, row)| table.row(line, &row.collect::<Vec<_>>()))?;
    Ok(table.finish())
}

fn library(kind: Kind, texts: &[&str]) -> Library {
    let vocabularies = texts.iter().map(|text| read(kind, text).unwrap());
    vocabularies.fold(Library::builder(), |builder, v| builder.vocabulary(v)).build().unwrap()
}

fn id<'a>(library: &'a Library, kind: Kind, query: &str) -> Option<&'a str> {
    library.resolve(kind, query).one().map(|concept| library.concept(concept).id())
}

const HGNC: &str = "hgnc_id\tsymbol\tname\tstatus\talias_symbol\tentrez_id\n\
    HGNC:91\tZORB1\tzorbin 1\tApproved\t\"ZB|QUX2\"\t9001\n\
    HGNC:92\tQUX2\tquaxin\tApproved\tZB\t9002.0\n\
    HGNC:93\tOLD1\tgone\tEntry Withdrawn\t\t";
const GENE_INFO: &str = "#tax_id\tGeneID\tSymbol\tSynonyms\tdbXrefs\ttype_of_gene\n\
    9606\t9001\tZORB\tZRB|-\tMIM:900001|HGNC:HGNC:91\tprotein-coding\n\
    9606\t9003\tLOC3\t-\t-\tbiological-region\n\
    63221\t9004\tZORB1\t-\t-\tprotein-coding";
const UNIPROT: &str = "ID   ZORB_HUMAN\nAC   Q90001; Q90002;\nDE   RecName: Full=Zorbinase {ECO:1};\n\
    DE   Contains:\nDE     RecName: Full=Zorbitide;\nGN   Name=ZORB1 {ECO:1, ECO:2}; Synonyms=ZA,\n\
    GN   ZC;\nOX   NCBI_TaxID=9606;\nDR   GeneID; 9001; -.\n//\n";
const UNIPROT_TABLE: &str = "Entry\tProtein names\tGene Names\n\
    Q90003\tQuaxin A(2) (Quaxase (acid)) (EC 1.1.1.1) [Cleaved into: Bit]\tQUX2 QX";
const OBO: &str = r#"format-version: 1.2
! draft
ontology: mondo

[Term]
id: MONDO:9000001
name: quoll blight ! a comment
synonym: "a! b" EXACT []
synonym: "QB" EXACT ACRO [] {source="x"}
synonym: "5\" lesion" EXACT [REF:two words]
synonym: "6" lesion" EXACT []
synonym: "blight" BROAD []
synonym: "old blight" EXACT DEPRECATED []
xref: MESH:D900001 {source="MONDO:equivalentTo"}
xref: OMIM:900009 {source="MONDO:relatedTo"}
xref: UMLS:C9000009
is_a: MONDO:9000002 {source="x"} ! parent

[Term]
id: MONDO:9000002
name: marsupial drift

[Term]
id: MONDO:9000003
name: obsolete quoll rot
is_obsolete: true
replaced_by: MONDO:9000001

[Term]
id: MONDO:0005583
name: beast ailment

[Term]
id: MONDO:9000004
name: wombat blight
is_a: MONDO:0005583

[Term]
id: PATO:9
name: spotted

[Typedef]
id: part_of
name: part of
"#;
const MEDIC: &str = "DiseaseName\tDiseaseID\tAltDiseaseIDs\tSynonyms\n\
    Blight, Quoll\tMESH:D900001\tDO:DOID:901|OMIM:900001\tQUOLL SPOT, INCLUDED";
const SSSOM: &str = "subject_id\tpredicate_id\tobject_id\n\
    MONDO:9000001\tskos:exactMatch\tUMLS:C9000001\nMONDO:9000001\tskos:broadMatch\tUMLS:C9000002";
const MRCONSO: &str = "C9000001|ENG|P|L1|PF|S1|Y|A1||||MSH|MH|D900001|Dasyure blight|0|N||\n\
    C9000001|FRE|P|L2|PF|S2|Y|A2||||MSHFRE|MH|D900001|Fletrissure|0|N||\n\
    C9000005|ENG|P|L3|PF|S3|Y|A3||||MSH|MH|D900005|Zorbic acid|0|N||\n";
const MRSTY: &str = "C9000001|T047|B2|Disease|AT1||\nC9000005|T109|A1|Chemical|AT2||\n";
const LLT: &str =
    "19000002$Quoll wilt$19000001$$$$$$$Y$$\n19000003$Quoll droop$19000001$$$$$$$N$$\n";
const MDHIER: &str =
    "19000001$19000011$19000021$19000031$Quoll blight$Blights$Wilts$Plagues$P$$19000031$Y$\n";

#[test]
fn gene_sources_merge_by_cross_reference() {
    let genes = library(Kind::Gene, &[HGNC, GENE_INFO, UNIPROT, UNIPROT_TABLE]);
    assert_eq!(genes.len(), 2);
    for query in ["zorb1", "9001", "ZRB", "MIM:900001", "Q90001", "zorbinase", "ZC", "hgnc:91"] {
        assert_eq!(id(&genes, Kind::Gene, query), Some("HGNC:91"), "{query}");
    }
    for query in ["QUX2", "9002", "quaxase (acid)", "Quaxin A2"] {
        assert_eq!(id(&genes, Kind::Gene, query), Some("HGNC:92"), "{query}");
    }
    for query in ["OLD1", "LOC3", "9004", "zorbitide", "Bit", "900001"] {
        assert_eq!(genes.resolve(Kind::Gene, query), Resolution::Unknown, "{query}");
    }
    assert_eq!(genes.resolve(Kind::Gene, "ZB"), Resolution::Ambiguous(vec![0, 1]));
    assert_eq!(genes.suggest(Kind::Gene, "zorbn 1", 3), [0]);
}

#[test]
fn obo_keeps_what_is_exact_and_accounts_for_the_rest() {
    let vocabulary = read(Kind::Disease, OBO).unwrap();
    assert_eq!(vocabulary.warnings().iter().map(|warning| warning.0).collect::<Vec<_>>(), [11]);
    assert_eq!(vocabulary.skipped().values().sum::<usize>(), 4);
    let diseases = library(Kind::Disease, &[OBO]);
    let blight = diseases.concept(0);
    assert_eq!((diseases.len(), blight.name(), blight.parents()), (2, "quoll blight", &[1][..]));
    assert_eq!(blight.synonyms().collect::<Vec<_>>(), ["a! b", "QB", "5\" lesion"]);
    assert_eq!(blight.xrefs().collect::<Vec<_>>(), ["MESH:D900001", "MONDO:9000003"]);
}

#[test]
fn disease_sources_merge_into_one_concept() {
    let diseases = library(Kind::Disease, &[OBO, MEDIC, SSSOM, MRCONSO, MRSTY, MDHIER, LLT]);
    for query in ["quoll spot", "900001", "DOID:901", "C9000001", "dasyure blight", "quoll wilt"] {
        assert_eq!(id(&diseases, Kind::Disease, query), Some("MONDO:9000001"), "{query}");
    }
    for query in ["C9000002", "fletrissure", "zorbic acid"] {
        assert_eq!(id(&diseases, Kind::Disease, query), None, "{query}");
    }
    assert!(!diseases.concept(0).synonyms().any(|name| name == "Quoll droop"));
    let ancestors: Vec<_> =
        diseases.ancestors(0, 9).iter().map(|&c| diseases.concept(c).name()).collect();
    assert_eq!(ancestors, ["marsupial drift", "Blights", "Wilts", "Plagues"]);
}

#[test]
fn symbols_that_became_dates_are_reported_and_not_repaired() {
    let vocabulary = read(Kind::Gene, "symbol\n9-Sep\n1-Mar\nZORB1").unwrap();
    assert_eq!(vocabulary.warnings().iter().map(|warning| warning.0).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(vocabulary.len(), 1);
}

#[test]
fn damage_is_named_with_its_line() {
    for (text, start) in [
        (&UNIPROT[..60], "line 1: the file ends"),
        (&MRCONSO[..90], "line 2: "),
        ("hgnc_id\tsymbol\nHGNC:91\t", "line 2: column \"symbol\" is empty"),
    ] {
        let message = read(Kind::Gene, text).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    assert!(
        Library::builder().vocabulary(Vocabulary::from_iter([] as [Entry; 0])).build().is_err()
    );
}

proptest! {
    #[test]
    fn whatever_survives_damage_can_be_found_by_its_id(
        sample in prop::sample::select(&[OBO, UNIPROT, MRCONSO, LLT, MDHIER, HGNC, UNIPROT_TABLE, MEDIC][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[\"\\\\|$:(){}\\[!;\t\né ]{0,3}"), 1..8),
    ) {
        let mut text = sample.to_owned();
        let header = sample.find('\n').unwrap() + 1;
        for (place, length, with) in edits {
            let start = text.floor_char_boundary(header + place.index(text.len() - header + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &with);
        }
        let built = read(Kind::Disease, &text).and_then(|v| Library::builder().vocabulary(v).build());
        for library in built.iter() {
            for concept in library.concepts().filter(|c| c.id().bytes().all(|b| b.is_ascii_alphanumeric() || b == b':')) {
                prop_assert_ne!(library.resolve(Kind::Disease, concept.id()), Resolution::Unknown, "{:?}", concept);
            }
        }
    }
}
