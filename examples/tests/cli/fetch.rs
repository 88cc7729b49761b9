//! `litmine fetch`, against a mock that misbehaves as the real services are known to.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use md5::{Digest, Md5};
use serde_json::{Value, json};

use crate::mock::{Mock, Reply, Request};
use crate::support::succeed;

const KEY: &str = "0123invented";

/// Runs `fetch` with every URL sent to the mock. Returns whether it succeeded, and all it printed.
fn fetch_with(
    mock: &Mock,
    out: &Path,
    args: &[&str],
    variables: &[(&str, &str)],
) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_litmine"))
        .env_clear()
        .envs(variables.iter().copied())
        .args(["fetch", "--retry-wait=0s", "--format=tsv", "--out"])
        .arg(out)
        .args(["https", "http"].map(|scheme| format!("--mirror={scheme}://={}/", mock.url)))
        .args(args)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn fetch(mock: &Mock, out: &Path, args: &[&str]) -> (bool, String) {
    fetch_with(mock, out, args, &[("NCBI_API_KEY", KEY), ("NCBI_EMAIL", "a@example.org")])
}

fn md5(content: &str) -> String {
    Md5::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn log(out: &Path) -> Vec<Value> {
    fs::read_to_string(out.join("fetched.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Serves `content` as a file server does, with ranges and conditions.
fn file(request: &Request, content: &str) -> Reply {
    let tag = format!("\"{}\"", md5(content));
    let header = |name| request.headers.get(name);
    match header("range").filter(|_| header("if-range") == Some(&tag)) {
        _ if header("if-none-match") == Some(&tag) => Reply::new(304, ""),
        Some(range) => {
            let start: usize = range["bytes=".len()..range.len() - 1].parse().unwrap();
            Reply::new(206, &content[start..]).header(
                "Content-Range",
                format!("bytes {start}-{}/{}", content.len() - 1, content.len()),
            )
        }
        None => Reply::new(200, content),
    }
    .header("ETag", tag)
}

#[test]
fn a_file_is_resumed_through_faults_recorded_and_not_fetched_twice() {
    let content = "0123456789".repeat(10);
    let served = content.clone();
    let mock = Mock::start(move |request, earlier| match earlier {
        _ if request.target.contains("doid.obo") => {
            Reply::new(302, "").header("Location", "/release")
        }
        0 => Reply::new(503, ""),
        1 => Reply::new(200, "<html>Please wait</html>"),
        // More cuts than attempts, but each gets further.
        2..=10 => Reply { cut: Some(10), ..file(request, &served) },
        _ => file(request, &served),
    });
    let out = tempfile::tempdir().unwrap();
    let (ok, printed) = fetch(&mock, out.path(), &["doid"]);
    assert!(ok && printed.contains("doid.obo\t1\t0"), "{printed}");
    assert_eq!(fs::read_to_string(out.path().join("diseases/doid.obo")).unwrap(), content);
    assert_eq!(mock.requests("/release").last().unwrap().headers["range"], "bytes=90-");
    assert_eq!(fs::read_dir(out.path().join("diseases")).unwrap().count(), 1);

    assert!(fetch(&mock, out.path(), &["doid"]).1.contains("doid.obo\t0\t1"));
    let [entry] = &log(out.path())[..] else { panic!() };
    assert_eq!((&entry["md5"], &entry["bytes"]), (&json!(md5(&content)), &json!(100)));
    assert!(entry["url"].as_str().unwrap().ends_with("/purl.obolibrary.org/obo/doid.obo"));
    assert!(humantime::parse_rfc3339(entry["time"].as_str().unwrap()).is_ok());
}

#[test]
fn a_failed_update_keeps_the_old_file_and_two_versions_are_never_spliced() {
    let mock = Mock::start(|request, earlier| match earlier {
        0 => file(request, "first"),
        1 => Reply { cut: Some(3), ..file(request, "second") },
        2 => Reply::new(404, ""),
        _ => file(request, "the third"),
    });
    let out = tempfile::tempdir().unwrap();
    for (succeeds, held) in [(true, "first"), (false, "first"), (true, "the third")] {
        let (ok, printed) = fetch(&mock, out.path(), &["mim2gene"]);
        assert_eq!((ok, printed.contains("HTTP 404")), (succeeds, !succeeds), "{printed}");
        assert_eq!(fs::read_to_string(out.path().join("truth/mim2gene_medgen")).unwrap(), held);
    }
}

fn pubmed_mirror(
    baseline: &'static [&str],
    updates: &'static [&str],
    reissued: Arc<AtomicBool>,
) -> Mock {
    Mock::start(move |request, earlier| {
        let index = |names: &[&str]| {
            let rows: String = names.iter().map(|n| format!("<a href=\"pubmed{n}.xml.gz\">x</a> 19M\n<a href=\"pubmed{n}.xml.gz.md5\">x</a>\n")).collect();
            Reply::new(
                200,
                format!(
                    "<pre><a href=\"README.txt\">x</a><a href=\"../pubmed26n0009.xml.gz\">x</a>{rows}</pre>"
                ),
            )
        };
        let name = request.target.rsplit('/').next().unwrap();
        let changed = reissued.load(Ordering::Relaxed) && name.contains("0002");
        let content = format!("{} {changed}", name.trim_end_matches(".md5"));
        match name {
            "" if request.target.contains("baseline") => index(baseline),
            "" => index(updates),
            _ if name.ends_with(".md5") => Reply::new(200, format!("MD5(x)= {}\n", md5(&content))),
            "pubmed26n0001.xml.gz" if earlier == 0 => Reply::new(200, "damaged on the way"),
            _ => file(request, &content),
        }
    })
}

#[test]
fn pubmed_is_one_year_checked_by_md5_and_refetched_when_that_moves() {
    let reissued = Arc::new(AtomicBool::new(false));
    let mock = pubmed_mirror(
        &["25n0001", "26n0001", "26n0002"],
        &["25n0002", "26n0003"],
        reissued.clone(),
    );
    let out = tempfile::tempdir().unwrap();
    fs::create_dir(out.path().join("pubmed25")).unwrap();
    let (ok, printed) = fetch(&mock, out.path(), &["pubmed"]);
    assert!(
        ok && printed.contains("pubmed26\t3\t0")
            && printed.contains("pubmed25 is an earlier baseline"),
        "{printed}"
    );
    let held = |number| {
        fs::read_to_string(out.path().join(format!("pubmed26/pubmed26n000{number}.xml.gz")))
            .unwrap()
    };
    assert_eq!(held(1), "pubmed26n0001.xml.gz false");
    assert!(mock.requests("pubmed25").is_empty() && mock.requests("0009").is_empty());

    reissued.store(true, Ordering::Relaxed);
    assert!(fetch(&mock, out.path(), &["pubmed"]).1.contains("pubmed26\t1\t2"));
    assert_eq!(held(2), "pubmed26n0002.xml.gz true");

    let (ok, printed) =
        fetch(&pubmed_mirror(&["26n0001"], &["26n0003"], reissued), out.path(), &["pubmed"]);
    assert!(!ok && printed.contains("lacks pubmed26n0002.xml.gz"), "{printed}");
}

#[test]
fn citations_come_from_the_newest_snapshot_and_must_match_its_checksum() {
    let edges = "citing,referenced\n1,2\n";
    let mock = Mock::start(move |request, earlier| {
        let files = json!({"files": [{"name": "open_citation_collection.csv", "download_url": "https://files/7", "supplied_md5": md5(edges)}]});
        match request.target.rsplit('/').next().unwrap() {
            "articles?page_size=1000" => Reply::new(
                200,
                r#"[{"id": 9, "published_date": "2025-01"}, {"id": 5, "published_date": "2026-01"}]"#,
            ),
            "5" => Reply::new(200, files.to_string()),
            "7" => Reply::new(200, if earlier < 6 { "wrong" } else { edges }),
            _ => Reply::new(404, ""),
        }
    });
    let out = tempfile::tempdir().unwrap();
    let path = out.path().join("citations/open_citation_collection.csv");
    assert!(fetch(&mock, out.path(), &["citations"]).1.contains("the MD5 is") && !path.exists());
    assert!(fetch(&mock, out.path(), &["citations"]).0);
    assert_eq!(fs::read_to_string(path).unwrap(), edges);
}

/// E-utilities over `count` records, of which the first has been deleted.
fn eutils(request: &Request, count: u32) -> Reply {
    const STEP: u32 = 10_000;
    if let Some(term) = request.form.get("term") {
        let range = term
            .strip_suffix("[UID]")
            .and_then(|term| term.strip_prefix("(a OR b) AND ")?.split_once(':'));
        let range =
            range.map_or(0..=u32::MAX, |(low, high)| low.parse().unwrap()..=high.parse().unwrap());
        let ids: Vec<_> = (1..=count)
            .rev()
            .map(|n| n * STEP)
            .filter(|id| range.contains(id))
            .map(|id| id.to_string())
            .collect();
        let result = json!({"count": ids.len().to_string(), "idlist": ids[..ids.len().min(9999)], "errorlist": {"phrasesnotfound": ["zzz"]}});
        return Reply::new(200, json!({"esearchresult": result}).to_string());
    }
    let Some(ids) = request.form.get("id") else { return file(request, "a vocabulary") };
    let records: String = ids.split(',').filter(|id| *id != STEP.to_string()).map(|id| format!("<PubmedArticle><MedlineCitation><PMID>{id}</PMID></MedlineCitation></PubmedArticle>")).collect();
    Reply::new(200, format!("<PubmedArticleSet>{records}</PubmedArticleSet>"))
}

fn records(out: &Path) -> usize {
    succeed(&[&"read", &out.join("queries")]).lines().count()
}

#[test]
fn a_query_gets_past_the_cap_and_every_kind_of_failure() {
    let mock = Mock::start(|request, earlier| {
        match (request.target.rsplit('/').next().unwrap(), earlier) {
            ("esearch.fcgi", 0) => Reply::new(
                429,
                format!(r#"{{"error":"API rate limit exceeded","api-key":"{KEY}"}}"#),
            )
            .header("Retry-After", "0.1"),
            ("esearch.fcgi", 1) => {
                Reply::new(200, r#"{"esearchresult":{"ERROR":"Search Backend failed"}}"#)
            }
            ("efetch.fcgi", 0) => {
                Reply::new(400, "<eFetchResult><ERROR>timeout</ERROR></eFetchResult>")
            }
            ("efetch.fcgi", 1) => Reply::new(200, "<html><p>Bad gateway</p></html>"),
            ("efetch.fcgi", 2) => Reply::new(200, "<PubmedArticleSet><PubmedArticle>"),
            _ => eutils(request, 10_001),
        }
    });
    let out = tempfile::tempdir().unwrap();
    let (ok, printed) = fetch(&mock, out.path(), &["--query", "a OR b"]);
    assert!(
        ok && printed.contains("1 more were listed") && printed.contains("litmine build "),
        "{printed}"
    );
    assert_eq!(records(out.path()), 10_000);
    assert_eq!(
        log(out.path())[0]["search"],
        json!({"query": "a OR b", "found": 10_001, "missing": [10_000]})
    );
    assert!(
        out.path().join("genes/hgnc_complete_set.txt").exists()
            && out.path().join("diseases/mondo.obo").exists()
    );
    for request in mock.requests("") {
        let identity =
            ["tool", "email", "api_key"].map(|name| request.form.get(name).map(String::as_str));
        let expected = ["litmine", "a@example.org", KEY]
            .map(|value| request.target.contains("eutils").then_some(value));
        assert!(identity == expected && !request.target.contains(KEY));
    }
    assert!(!printed.contains(KEY) && !json!(log(out.path())).to_string().contains(KEY));
}

#[test]
fn a_stopped_query_carries_on_and_a_later_one_replaces_it() {
    let mut searches = 0;
    let mock = Mock::start(move |request, earlier| {
        searches += usize::from(request.target.contains("esearch"));
        if request.target.contains("efetch") && earlier == 1 {
            Reply::new(403, "")
        } else {
            eutils(request, if searches < 3 { 500 } else { 30 })
        }
    });
    let out = tempfile::tempdir().unwrap();
    assert!(!fetch(&mock, out.path(), &["--query=x"]).0);
    assert!(fetch(&mock, out.path(), &["--query=x"]).0);
    assert_eq!((records(out.path()), mock.requests("efetch").len()), (499, 3));
    assert!(fetch(&mock, out.path(), &["--query=x"]).0);
    assert_eq!(records(out.path()), 29);
}

#[test]
fn refusals_name_their_cause_and_never_the_key() {
    let mock = Mock::start(|request, _| match request.form["term"].as_str() {
        "none" => eutils(request, 0),
        "busy" => Reply::new(429, KEY).header("Retry-After", "3600"),
        _ => Reply::new(200, json!({"error": format!("API key {KEY} invalid")}).to_string()),
    });
    let out = tempfile::tempdir().unwrap();
    for (args, cause) in [
        ("--query=none", "finds nothing: PubMed does not know \"zzz\""),
        ("--query=busy", "come back in 3600 s"),
        ("--query=x", "[key] invalid"),
        ("mondi", "choose from"),
    ] {
        let (ok, printed) = fetch(&mock, out.path(), &[args]);
        assert!(!ok && printed.contains(cause) && !printed.contains(KEY), "{printed}");
    }
    assert!(fetch_with(&mock, out.path(), &["--query=x"], &[]).1.contains("--email"));
    let held = fs::File::open(out.path().join("fetched.jsonl")).unwrap();
    held.lock().unwrap();
    assert!(fetch(&mock, out.path(), &["--query=x"]).1.contains("another fetch"));
}

#[test]
fn a_proxy_in_the_environment_is_used() {
    let (direct, proxy) =
        (Mock::start(|_, _| Reply::new(404, "")), Mock::start(|_, _| Reply::new(200, "terms")));
    let out = tempfile::tempdir().unwrap();
    let (ok, printed) = fetch_with(&direct, out.path(), &["hpo"], &[("ALL_PROXY", &proxy.url)]);
    assert!(ok && direct.requests("").is_empty(), "{printed}");
    assert_eq!(proxy.requests("hp.obo").len(), 1);
}

#[test]
fn https_opens_with_a_tls_handshake() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let (sender, first_bytes) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut first = [0];
            _ = std::io::Read::read(&mut stream, &mut first);
            _ = sender.send(first[0]);
        }
    });
    let mut mock = Mock::start(|_, _| Reply::new(404, ""));
    mock.url = url;
    let (ok, printed) = fetch(&mock, tempfile::tempdir().unwrap().path(), &["hpo"]);
    assert!(!ok && printed.contains("tried 6 times"), "{printed}");
    assert_eq!(first_bytes.try_recv(), Ok(0x16));
}
