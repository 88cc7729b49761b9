//! `litmine embed`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use word2vec_train::{Format, Vectors};

use crate::support::{data, fail, run, succeed};

/// A folder, a text in it that is long enough for several threads, and a place for vectors.
fn setup() -> (TempDir, PathBuf, PathBuf) {
    let folder = TempDir::new().unwrap();
    let (text, out) = (folder.path().join("text.txt"), folder.path().join("vectors.bin"));
    let lines = "cats chase mice\ndogs chase mice\nfunds buy shares\nbanks buy shares\n";
    fs::write(&text, lines.repeat(2000) + "once\n").unwrap();
    (folder, text, out)
}

fn read(path: &Path, format: Format) -> Vectors {
    Vectors::read(fs::read(path).unwrap().as_slice(), format).unwrap()
}

#[test]
fn a_text_becomes_vectors_with_an_account_of_it() {
    let (folder, text, out) = setup();
    let output = run(&[&"embed", &text, &"--out", &out]);
    let account = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && output.stdout.is_empty(), "{account}");
    assert!(account.starts_with("8 words from 24001 tokens (1 tokens"), "{account}");
    assert!(account.contains("warning: vectors from fewer than"));
    assert_eq!(read(&out, Format::Binary).nearest("cats", 1).unwrap()[0].0, "dogs");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "no temporary file is left");
}

#[test]
fn deterministic_bytes_survive_processes_threads_and_encodings() {
    let (folder, text, out) = setup();
    let windows = folder.path().join("windows.txt");
    let source = format!("\u{feff}{}", fs::read_to_string(&text).unwrap().replace('\n', "\r\n"));
    fs::write(&windows, source.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let bytes = |text: &Path, threads: &str| {
        succeed(&[&"embed", &text, &"--out", &out, &"--deterministic", &"--threads", &threads]);
        fs::read(&out).unwrap()
    };
    assert!(bytes(&text, "1") == bytes(&windows, "4"));
}

#[test]
fn training_resumes_from_its_own_files() {
    let (folder, text, out) = setup();
    let contexts = folder.path().join("contexts.txt");
    let common: [&dyn AsRef<OsStr>; 5] = [&"embed", &text, &"--out", &out, &"--file-format=text"];
    succeed(&[&common[..], &[&"--out-contexts", &contexts, &"--dimensions=10"]].concat());
    let before = read(&out, Format::Text);
    fs::write(&text, "owls chase mice\n".repeat(500)).unwrap();
    assert!(fail(&[&common[..], &[&"--resume", &out, &out]].concat()).contains("same vectors"));
    succeed(&[&common[..], &[&"--resume", &out, &contexts]].concat());
    let after = read(&out, Format::Text);
    assert_eq!((after.len(), after.get("banks")), (9, before.get("banks")));
    assert!(after.get("owls").is_some() && after.get("mice") != before.get("mice"));
}

#[test]
fn a_failure_names_its_cause_and_keeps_the_old_file() {
    let (folder, text, out) = setup();
    fs::write(&out, "old").unwrap();
    for (option, cause) in [
        ("--dimensions=0", "dimensions is 0"),
        ("--min-count=9000", "no word occurs 9000 times"),
        ("--rate=1e30", "diverged"),
        ("--sample=-1", "subsampling threshold is -1"),
    ] {
        let message = fail(&[&"embed", &text, &"--out", &out, &option]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(fail(&[&"embed", &text, &"--out", &text]).contains("is the text"));
    assert!(fail(&[&"embed", &text, &"--out", &folder.path()]).contains("not an ordinary file"));
    for (contents, cause) in [(&b""[..], "text.txt: the text is empty"), (b"a\n\xff", "line 2")] {
        fs::write(&text, contents).unwrap();
        assert!(fail(&[&"embed", &text, &"--out", &out]).contains(cause));
    }
    assert_eq!(fs::read_to_string(&out).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn the_defaults_learn_word_similarity_from_a_small_slice() {
    let (_folder, text, out) = setup();
    let records = succeed(&[&"read", &data("literature/pubmed-2005-2009.jsonl.zst")]);
    let lines = records.lines().take(4000).map(|line| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = record["abstract"].as_str().unwrap().to_lowercase();
        text.replace(|c: char| !c.is_alphanumeric(), " ") + "\n"
    });
    fs::write(&text, lines.collect::<String>()).unwrap();
    let pairs = fs::read_to_string(data("annotated/word-similarity/Bio-SimLex.txt")).unwrap();
    // How well the cosine tells the pairs that people rated similar from the others.
    let auc = |options: &[&dyn AsRef<OsStr>]| {
        let common: [&dyn AsRef<OsStr>; 5] = [&"embed", &text, &"--out", &out, &"--deterministic"];
        succeed(&[&common, options].concat());
        let vectors = read(&out, Format::Binary);
        let scored = pairs.lines().filter_map(|line| {
            let [a, b, rating] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
            Some((f64::from(vectors.similarity(a, b).ok()?), rating.parse::<f32>().ok()? >= 5.0))
        });
        assoc_eval::Curve::new(scored).unwrap().auc()
    };
    let (sized, paper) = (auc(&[]), auc(&[&"--preset=paper"]));
    assert!(sized > 0.7 && sized > paper + 0.05, "{sized} against {paper}");
}
