//! Resuming, updating, repairing and spreading a build all give the result of a plain one.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use litmine::store::Key;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::fixtures::{Bench, DEMO, contents, item, rows, with};
use crate::support::{fail, run, succeed};

fn build(years: impl IntoIterator<Item = u16>, out: &Path, option: &str) -> Vec<Value> {
    rows(&with(&[&"build", &option], &DEMO.arguments(years, out)))
}

/// Every score of every gene with one disease.
fn ranking(project: &Path, option: &str) -> Vec<Value> {
    let disease = &DEMO.literature.world.diseases[1].name;
    let by = |score: &str| {
        rows(&[&"rank", &project, &"--disease", disease, &"--top=0", &option, &score])
    };
    // The second takes the default score.
    [by("--by=gs"), by("--threads=1")].concat()
}

#[test]
fn a_build_killed_at_twenty_points_resumes_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, killed) = (folder.path().join("whole"), folder.path().join("killed"));
    let arguments = DEMO.arguments([2001], &killed);
    let start = Instant::now();
    build([2001], &whole, "--threads=1");
    let duration = start.elapsed();
    let mut rng = SmallRng::seed_from_u64(7);
    for _ in 0..20 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_litmine"));
        let mut child =
            command.arg("build").args(&arguments).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration.mul_f64(rng.random::<f64>() * 0.7));
        child.kill().unwrap();
        child.wait().unwrap();
        build([2001], &killed, "--threads=2");
        assert_eq!(contents(&killed), contents(&whole));
        fs::remove_dir_all(&killed).unwrap();
    }
}

#[test]
fn an_update_equals_a_fresh_build_and_changes_no_earlier_result() {
    let folder = tempfile::tempdir().unwrap();
    let (updated, fresh) = (folder.path().join("updated"), folder.path().join("fresh"));
    build([2001, 2002], &updated, "--threads=2");
    let earlier = ranking(&updated, "--as-of=2002");
    assert!(earlier.len() > 100 && earlier[0]["gs"].is_f64());

    let summary = build(2001..=2003, &updated, "--defer-embedding");
    // The library, and two each of shards, yearly counts and yearly embeddings, and the stale one.
    assert!(item(&summary, "stored files reused") >= 8);
    let warning = run(&[&"similar", &updated, &"gene"]).stderr;
    assert!(String::from_utf8_lossy(&warning).contains("stale"));

    build(2001..=2003, &updated, "--threads=2");
    build(2001..=2003, &fresh, "--threads=2");
    assert_eq!(contents(&updated), contents(&fresh));
    assert_eq!(ranking(&updated, "--as-of=2002"), earlier);
    assert_eq!(item(&build(2001..=2003, &updated, "--threads=2"), "stored files made"), 0);
}

#[test]
fn stages_run_as_separate_processes_leave_build_nothing_to_train() {
    let folder = tempfile::tempdir().unwrap();
    let (staged, plain) = (folder.path().join("staged"), folder.path().join("plain"));
    let stage = |name: &str, years: &[u16]| {
        succeed(&with(&[&"stage", &name], &DEMO.arguments(years.iter().copied(), &staged)))
    };
    std::thread::scope(|scope| {
        for year in [2001, 2002] {
            scope.spawn(move || stage("files", &[year]));
        }
    });
    let slices = stage("merge", &[2001, 2002]);
    assert_eq!(slices, "all-years\n2001\n2002\n");
    slices.lines().for_each(|slice| drop(stage(slice, &[2001, 2002])));
    let before = contents(&staged);
    build([2001, 2002], &staged, "--threads=2");
    let after = contents(&staged);
    let new: Vec<_> = after.keys().filter(|path| !before.contains_key(*path)).collect();
    assert!(new.iter().all(|path| !path.to_string_lossy().contains("embedding")), "{new:?}");
    build([2001, 2002], &plain, "--threads=2");
    assert_eq!(after, contents(&plain));
}

#[test]
fn a_flipped_byte_in_any_file_is_found_never_crashes_a_query_and_is_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path();
    build([2001], project, "--threads=2");
    let (whole, world) = (contents(project), &DEMO.literature.world);
    let (disease, gene) = (&world.diseases[1], &world.genes[world.diseases[1].gene].symbol);
    let mut rng = SmallRng::seed_from_u64(3);
    for name in whole.keys().filter(|name| !name.ends_with("lock")) {
        let mut bytes = fs::read(project.join(name)).unwrap();
        let at = rng.random_range(0..bytes.len());
        bytes[at] ^= 0x10;
        fs::write(project.join(name), bytes).unwrap();
        assert!(fail(&[&"verify", &project]).contains("is damaged"), "{name:?}");
        let output = run(&[&"pair", &project, gene, &disease.name]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || message.contains("is damaged"), "{name:?}: {message}");
        build([2001], project, "--threads=2");
        assert_eq!(contents(project), whole, "{name:?}");
    }
    succeed(&[&"verify", &project]);
}

#[test]
fn a_second_build_is_refused_while_queries_still_answer() {
    let bench = Bench::new();
    let input = bench.documents("a.jsonl", &[(1, Some(2000), "ZORB1 in velorosis.")]);
    bench.build(&[&input]);
    let lock = File::open(bench.project().join("store/lock")).unwrap();
    lock.lock().unwrap();
    assert!(
        fail(&with(&[&"build", &input], &bench.options())).contains("another build is running")
    );
    assert_eq!(rows(&[&"rank", &bench.project(), &"--gene=ZORB1"]).len(), 1);
}

#[test]
fn a_newer_project_is_refused_as_newer_and_is_not_overwritten() {
    let bench = Bench::new();
    let input = bench.documents("a.jsonl", &[(1, Some(2000), "ZORB1 in velorosis.")]);
    bench.build(&[&input]);
    let checksum = Key::of(&(99u32, "{}")).unwrap();
    let newer = format!(r#"{{"format":99,"checksum":"{checksum}","project":{{}}}}"#);
    let path = bench.write("project/litmine.json", &newer);
    assert!(fail(&[&"rank", &bench.project(), &"--gene=ZORB1"]).contains("upgrade litmine"));
    assert!(fail(&with(&[&"build", &input], &bench.options())).contains("upgrade litmine"));
    assert_eq!(fs::read_to_string(path).unwrap(), newer);
}
