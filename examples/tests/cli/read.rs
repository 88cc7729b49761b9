//! `litmine read`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{data, fail, run, succeed};

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn parsed(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn pubmed(articles: &[(u32, u32, &str)], deleted: &str) -> String {
    let article = |(pmid, version, title): &(u32, u32, &str)| {
        format!(
            r#"<MedlineCitation><PMID Version="{version}">{pmid}</PMID><ArticleTitle>{title}</ArticleTitle></MedlineCitation>"#
        )
    };
    let articles: String = articles.iter().map(article).collect();
    format!(
        "<PubmedArticleSet>{articles}<DeleteCitation>{deleted}</DeleteCitation></PubmedArticleSet>"
    )
}

#[test]
fn updates_follow_the_baseline_whatever_the_order_and_threads() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = pubmed(&[(11, 1, "old"), (12, 1, "gone"), (13, 2, "second")], "");
    let update = pubmed(&[(11, 1, "new"), (13, 1, "first")], "<PMID>12</PMID><PMID>99</PMID>");
    write(folder.path(), "z/pubmed26n0009.xml.gz", gzip(baseline));
    write(folder.path(), "z/pubmed26n0009.xml.gz.md5", "MD5(x)= 0");
    write(folder.path(), "a/pubmed26n0010.xml", update);
    for threads in ["1", "3"] {
        let output = run(&[&"read", &folder.path(), &"--threads", &threads]);
        let titles: Vec<_> = parsed(str::from_utf8(&output.stdout).unwrap())
            .iter()
            .map(|d| d["title"].clone())
            .collect();
        assert_eq!(titles, ["second", "new"]);
        let summary = String::from_utf8(output.stderr).unwrap();
        assert!(
            summary.contains("2 undated") && summary.contains("2 revised or repeated, 1 deleted"),
            "{summary}"
        );
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let clean = "pmid,year,title,abstract\n1,2001,TGF-β,\"One, two.\"\n";
    let utf16: Vec<u8> = "\u{feff}PMID\tYear\tTitle\tAbstract\r\n1\t2001\tTGF-β\tOne, two.\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let (head, tail) = clean.split_at(30);
    let expected = json!({"pmid": 1, "year": 2001, "title": "TGF-β", "abstract": "One, two.", "authors": [], "references": [], "journal": "", "issue_date": "2001"});
    for content in [
        clean.into(),
        utf16,
        "\u{feff}My papers;;;\r\r Abstract ;Title;PubMed ID;Publication Year\r;;;\rOne, two.;TGF-β;1.0;2001.0".into(),
        [gzip(head), gzip(tail)].concat(),
        zstd::encode_all(clean.as_bytes(), 1).unwrap(),
        zip(&[("__MACOSX/._x.csv", "x"), ("x.csv", clean)]),
        expected.to_string().into(),
    ] {
        let file = write(folder.path(), "saved.txt", content);
        assert_eq!(parsed(&succeed(&[&"read", &file])), std::slice::from_ref(&expected));
    }
}

#[test]
fn what_read_prints_reads_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let trial = |id| {
        format!(
            "<?xml version=\"1.0\"?><clinical_study><id_info><nct_id>{id}</nct_id></id_info><condition>Gout</condition></clinical_study>"
        )
    };
    write(
        folder.path(),
        "in/trials.zip",
        zip(&[("1.xml", &trial("NCT1")), ("2.xml", &trial("NCT2"))]),
    );
    write(
        folder.path(),
        "in/medline.txt",
        "PMID- 4\nDP  - 2012 Feb\nDEP - 20111230\nTI  - T\nRIN - x\n",
    );
    write(folder.path(), "in/notes.txt", "Gout hurts, a lot, at night.\nSo do cysts.\n");
    let once = succeed(&[&"read", &folder.path().join("in")]);
    assert_eq!(parsed(&once).len(), 5);
    assert_eq!(
        (&parsed(&once)[0]["year"], &parsed(&once)[0]["retracted"]),
        (&json!(2011), &json!(true))
    );
    assert_eq!(succeed(&[&"read", &write(folder.path(), "out.jsonl", &once)]), once);
}

#[test]
fn unknown_columns_are_refused_until_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "patents.txt", "no,filed,claims\nUS1,3 May 2004,A kit.\n");
    assert!(fail(&[&"read", &file]).contains(r#"(found: "no", "filed", "claims")"#));
    assert!(
        fail(&[&"read", &file, &"--text-column=claims", &"--year-column=when"])
            .contains(r#"no column "when""#)
    );
    let named = succeed(&[
        &"read",
        &file,
        &"--id-column=no",
        &"--text-column=Claims",
        &"--year-column=filed",
    ]);
    assert!(
        named.starts_with(r#"{"id":"US1","year":2004,"title":"","abstract":"A kit.""#),
        "{named}"
    );
}

#[test]
fn a_bad_record_stops_the_run_or_is_counted() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(
        folder.path(),
        "a.csv",
        b"id,year,text\r\n1,2001,ok\r\n2,soon,x\r\n3,2001,caf\xe9\r\n4,2001,a,b\r\n5,,ok\r\n",
    );
    assert!(fail(&[&"read", &file]).contains("a.csv:3: the date \"soon\""));
    assert!(run(&[&"read", &file]).stdout.is_empty());
    let output = run(&[&"read", &file, &"--skip-bad-records"]);
    assert_eq!(parsed(str::from_utf8(&output.stdout).unwrap()).len(), 2);
    assert!(String::from_utf8(output.stderr).unwrap().contains("3 skipped"));
}

#[test]
fn files_that_cannot_be_read_are_named_with_the_cause_even_when_skipping() {
    let folder = tempfile::tempdir().unwrap();
    let whole = gzip("{\"id\": 1, \"title\": \"x\"}\n".repeat(9000));
    let line = [&[b' '; 1 << 20][..], b"x\n"].concat();
    for (content, cause) in [
        (whole[..whole.len() - 4].to_vec(), "cut short or damaged"),
        (zstd::encode_all(&line[..], 1).unwrap().repeat(400), "250 times its size"),
        (Vec::new(), "is empty"),
        (b"%PDF-1.7".to_vec(), "PDF"),
        (b"a\0b".to_vec(), "not text"),
        (zip(&[("[Content_Types].xml", "")]), "save it as CSV"),
        (zip(&[("a.csv", ""), ("b.csv", "")]), "holds 2 files"),
        (b"<PubmedArticleSet>\n<PubmedArticle></Pubmed>".to_vec(), "bad.txt:2:"),
    ] {
        let message =
            fail(&[&"read", &write(folder.path(), "bad.txt", content), &"--skip-bad-records"]);
        assert!(message.contains("bad.txt") && message.contains(cause), "{cause}: {message}");
    }
    assert!(fail(&[&"read", &folder.path().join("absent.xml")]).contains("absent.xml"));
}

/// `benches/peers/job_read.py` compares the PubMed, MEDLINE and JATS records with other readers'.
#[test]
#[ignore = "needs LITMINE_DATA"]
fn every_real_format_loads() {
    for (folder, documents) in [
        ("abstract-text", 200),
        ("bioc-json", 102),
        ("bioc-xml", 100),
        ("clinicaltrials-xml", 22),
        ("efetch-xml", 214),
        ("medline-text", 726),
        ("pmc-jats", 12),
        ("pubmed-baseline", 30_263),
        ("pubmed-csv", 595),
        ("pubmed-update", 389),
        ("pubtator", 158),
    ] {
        let read = parsed(&succeed(&[&"read", &data("formats").join(folder)]));
        assert_eq!(read.len(), documents, "{folder}");
        let untitled = read.iter().filter(|document| document["title"] == "").count();
        assert!(untitled * 100 < documents, "{folder}: {untitled} have no title");
    }
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn biored_is_the_same_in_its_three_formats() {
    let read = |path| {
        let documents = litmine::input::documents(&[data(path)], &Default::default()).unwrap();
        documents.map(Result::unwrap).collect::<Vec<_>>()
    };
    let pubtator = read("annotated/biored/Dev.PubTator");
    assert_eq!(pubtator.iter().map(|document| document.annotations.len()).sum::<usize>(), 3533);
    for other in [read("formats/bioc-xml/Dev.BioC.XML"), read("formats/bioc-json/Dev.BioC.JSON")] {
        assert_eq!(other.len(), pubtator.len());
        other.iter().zip(&pubtator).for_each(|(other, document)| assert_eq!(other, document));
    }
}

#[test]
fn files_that_each_number_their_rows_do_not_replace_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let table = |name, id, rows| write(folder.path(), name, format!("{id},title,year\n{rows}"));
    let grants = table("grants.csv", "id", "1,A grant,2001\n2,Another grant,2002\n");
    let patents = table("patents.csv", "id", "1,A patent,2001\n2,Another patent,2002\n");
    let message = fail(&[&"read", &grants, &patents]);
    assert!(
        message.contains("grants.csv and") && message.contains("patents.csv both"),
        "{message}"
    );

    let corrected = table("corrected.csv", "id", "1,A grant,2001\n2,A second grant,2002\n");
    assert_eq!(parsed(&succeed(&[&"read", &grants, &corrected]))[1]["title"], "A second grant");
    let papers = table("papers.csv", "PMID", "1,A paper,2001\n2,Another paper,2002\n");
    let revised = table("revised.csv", "PMID", "1,One,2001\n2,Two,2002\n");
    assert_eq!(parsed(&succeed(&[&"read", &papers, &revised]))[0]["title"], "One");
}
