//! From the paths that a user gives to the files to read, in order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// The files at `paths`, in the order given, each once.
///
/// A folder gives the files under it by path, with numbers compared by value, and without hidden
/// files, checksums and READMEs. NCBI's numbered files (`pubmed26n0001.xml.gz`) are then put in
/// order among themselves, so that updates follow the baseline however they were named.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.as_os_str() != "-" && path.metadata().with_context(|| name(path))?.is_dir() {
            files.extend(folder(path)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));

    let mut numbered: Vec<_> = files.iter().filter(|f| release(f).is_some()).cloned().collect();
    numbered.sort_by_key(|file| release(file));
    for (place, file) in files.iter_mut().filter(|file| release(file).is_some()).zip(numbered) {
        *place = file;
    }
    Ok(files)
}

fn folder(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(path).follow_links(true).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "{}: the folder holds no files to read", path.display());
    files.sort_by_cached_key(|file| (natural_key(&name(file)), file.clone()));
    Ok(files)
}

/// Whether a name is one of those that lie beside data without being data.
pub(super) fn is_clutter(name: &str) -> bool {
    let name = name.to_lowercase();
    [".", "~$", "readme", "license", "__macosx"].iter().any(|start| name.starts_with(start))
        || [".md5", ".part", "_stats.html", "thumbs.db", "desktop.ini"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// A key under which `part2` sorts before `part10`.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| {
        let run = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        (if run.iter().all(u8::is_ascii_digit) { run.len() } else { usize::MAX }, run.to_vec())
    })
    .collect()
}

/// The year and number in a name such as `pubmed26n0001.xml.gz`.
fn release(file: &Path) -> Option<(u32, u32)> {
    let stem = file.file_name()?.to_str()?.strip_prefix("pubmed")?.split('.').next()?;
    let (year, number) = stem.split_once('n')?;
    Some((year.parse().ok()?, number.parse().ok()?))
}

/// A path as messages show it.
pub(super) fn name(path: &Path) -> String {
    path.display().to_string()
}
