//! `litmine pagerank`.

use std::ffi::OsStr;

use crate::support::{fail, run, succeed};

/// The rows for an edge list, with `years` if it is not empty.
fn ranks(edges: &str, years: &str, options: &[&str]) -> Vec<(String, f64)> {
    let folder = tempfile::tempdir().unwrap();
    let [edges_path, years_path] = ["edges.csv", "years.csv"].map(|name| folder.path().join(name));
    std::fs::write(&edges_path, edges).unwrap();
    std::fs::write(&years_path, years).unwrap();
    let mut args: Vec<&dyn AsRef<OsStr>> = vec![&"pagerank", &edges_path, &"--format=tsv"];
    if !years.is_empty() {
        args.extend([&"--years" as &dyn AsRef<OsStr>, &years_path]);
    }
    args.extend(options.iter().map(|option| option as &dyn AsRef<OsStr>));
    let output = succeed(&args);
    let mut lines = output.lines().map(|line| line.split_once('\t').unwrap());
    assert_eq!(lines.next(), Some(("id", "pagerank")));
    lines.map(|(id, rank)| (id.to_owned(), rank.parse().unwrap())).collect()
}

#[track_caller]
fn assert_rows(found: &[(String, f64)], expected: &[(&str, f64)]) {
    let same = |(a, b): (&(String, f64), &(&str, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 1e-9;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(same), "{found:?}");
}

#[test]
fn ids_of_any_kind_and_files_as_saved_give_the_exact_ranks() {
    for (edges, citing, cited) in [
        ("citing\tcited\na\tb\n", "a", "b"),
        ("\u{feff}Cited,Citing\r\n\"Roe 2001, a\",10.1/x\r\n", "10.1/x", "Roe 2001, a"),
        ("1 0\n", "1", "0"),
        ("citing,referenced\n8,7.0\n8,PMID:7\n8,8\n8,\n", "8", "7"),
        ("citing,cited\n007,7\n", "007", "7"),
    ] {
        assert_rows(&ranks(edges, "", &[]), &[(cited, 0.6491228070), (citing, 0.3508771930)]);
    }
    assert_rows(&ranks("citing,cited\n", "", &[]), &[]);
}

#[test]
fn years_give_time_weighted_and_earlier_ranks() {
    let edges = "pmid,references\n2,1\n3,1 2\n4,3\n";
    let years = "pmid,year\n1,2000\n2,2001\n3,2002\n4,2003\n";
    let halving = format!("--time-constant={}", 1.0 / 2f64.ln());
    let weighted = ranks(edges, years, &["--time-weighted", &halving, "--top=2"]);
    assert_rows(&weighted, &[("1", 0.305933327), ("3", 0.295231196)]);
    let early = ranks(edges, years, &["--as-of=2001", "--preset=paper"]);
    assert_rows(&early, &[("1", 0.2775), ("2", 0.15)]);
}

#[test]
fn what_is_left_out_is_counted_and_bad_input_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [edges, other] = ["edges.csv", "other.csv"].map(|name| folder.path().join(name));
    std::fs::write(&edges, "citing,cited\n1,2\n1,2\n3,3\n4,NA\n").unwrap();
    let report = String::from_utf8(run(&[&"pagerank", &edges]).stderr).unwrap();
    for line in ["papers: 4", "missing id: 1", "self-citations: 1", "repeated citations: 1"] {
        assert!(report.contains(line), "{report}");
    }
    assert!(fail(&[&"pagerank", &edges, &"--damping=1"]).contains("damping is 1"));
    assert!(fail(&[&"pagerank", &edges, &"--as-of=2000"]).contains("--years"));
    std::fs::write(&other, "id,year\n1,soon\n").unwrap();
    assert!(fail(&[&"pagerank", &edges, &"--years", &other]).contains("other.csv:2"));
    assert!(fail(&[&"pagerank", &other]).contains("citing"));
}
