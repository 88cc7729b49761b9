//! Projects that several tests ask questions of.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use litmine::demo::Literature;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::succeed;

/// The demo, built once by the command.
pub(crate) struct Demo {
    pub(crate) project: PathBuf,
    /// The same literature again, with the truth behind it.
    pub(crate) literature: Literature,
    /// The rows that the command printed.
    pub(crate) links: Vec<Value>,
}

pub(crate) static DEMO: LazyLock<Demo> = LazyLock::new(|| {
    // A static is never dropped, so this lives where the next run can clear it.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo");
    _ = fs::remove_dir_all(&folder);
    let project = folder.join("project");
    let links = rows(&[&"demo", &"--out", &project, &"--seed", &"1"]);
    Demo { literature: Literature::generate(&folder.join("input"), 1).unwrap(), project, links }
});

impl Demo {
    /// The file of one year's papers.
    pub(crate) fn year(&self, year: u16) -> PathBuf {
        self.literature.papers.join(format!("synthetic-{year}.xml"))
    }

    /// The arguments of a deterministic build of some years into `out`, after the command's name.
    pub(crate) fn arguments(
        &self,
        years: impl IntoIterator<Item = u16>,
        out: &Path,
    ) -> Vec<OsString> {
        let Literature { genes, diseases, .. } = &self.literature;
        let options: [&dyn AsRef<OsStr>; 7] =
            [&"--genes", genes, &"--diseases", diseases, &"--out", &out, &"--deterministic"];
        let inputs = years.into_iter().map(|year| self.year(year).into());
        inputs.chain(options.map(|it| it.as_ref().to_owned())).collect()
    }
}

/// `first` and then `rest`, as the helpers of `support` take arguments.
pub(crate) fn with<'a>(
    first: &[&'a dyn AsRef<OsStr>],
    rest: &'a [OsString],
) -> Vec<&'a dyn AsRef<OsStr>> {
    first.iter().copied().chain(rest.iter().map(|it| it as _)).collect()
}

/// What a command prints as JSON.
pub(crate) fn json(args: &[&dyn AsRef<OsStr>]) -> Value {
    serde_json::from_str(&succeed(&[args, &[&"--format", &"json"]].concat())).unwrap()
}

/// The rows that a command prints.
pub(crate) fn rows(args: &[&dyn AsRef<OsStr>]) -> Vec<Value> {
    json(args).as_array().unwrap().clone()
}

/// One value of a build's summary, or zero if it has no such row.
pub(crate) fn item(summary: &[Value], name: &str) -> u64 {
    summary.iter().find(|row| row["item"] == name).map_or(0, |row| row["value"].as_u64().unwrap())
}

/// A hash of every file under a folder.
pub(crate) fn contents(folder: &Path) -> BTreeMap<PathBuf, u64> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    files
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            let hash = xxhash_rust::xxh3::xxh3_64(&fs::read(entry.path()).unwrap());
            (entry.path().strip_prefix(folder).unwrap().to_owned(), hash)
        })
        .collect()
}

/// A folder with three genes and three diseases, to build a few written documents in.
pub(crate) struct Bench(TempDir);

impl Bench {
    pub(crate) fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write(
            "genes.tsv",
            "id\tname\tsynonyms\nG:1\tZORB1\tzorbin kinase|ZK77\nG:2\tVELM2\tZK77\nG:3\tKRAT3\t\n",
        );
        bench.write(
            "diseases.obo",
            "format-version: 1.2\n\n[Term]\nid: D:1\nname: velorian syndrome\n\
             synonym: \"velorosis\" EXACT []\nxref: OMIM:999001\nis_a: D:3\n\n\
             [Term]\nid: D:2\nname: kradian dystrophy\n\n[Term]\nid: D:3\nname: tessel neuropathy\n",
        );
        bench
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub(crate) fn project(&self) -> PathBuf {
        self.path("project")
    }

    /// Writes documents of `(pmid, year, title)` as JSON Lines.
    pub(crate) fn documents(&self, name: &str, documents: &[(u32, Option<u16>, &str)]) -> PathBuf {
        let line = |&(pmid, year, title): &(u32, Option<u16>, &str)| {
            format!("{}\n", serde_json::json!({"pmid": pmid, "year": year, "title": title}))
        };
        self.write(name, &documents.iter().map(line).collect::<String>())
    }

    /// The arguments of a build, to follow its inputs and any other options.
    pub(crate) fn options(&self) -> Vec<OsString> {
        let files =
            [("--genes", "genes.tsv"), ("--diseases", "diseases.obo"), ("--out", "project")];
        let files =
            files.into_iter().flat_map(|(flag, name)| [flag.into(), self.path(name).into()]);
        files.chain(["--dictionary-only".into()]).collect()
    }

    /// Builds, and returns the summary.
    pub(crate) fn build(&self, args: &[&dyn AsRef<OsStr>]) -> Vec<Value> {
        rows(&with(&[&[&"build" as _], args].concat(), &self.options()))
    }
}
