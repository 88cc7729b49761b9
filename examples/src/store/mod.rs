//! A project's `store` folder: files named by the hash of what they were made from.
//!
//! A stage whose file is there and whole is skipped. That one rule is what resumes a build,
//! updates it and repairs it.

pub mod container;
mod key;
mod mapping;
mod spill;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use container::{Reader, Writer};
pub use key::Key;
pub use spill::{Spill, Spilled};

/// The version of the project folder's layout and of every file in it.
pub const FORMAT_VERSION: u32 = 1;

const FOLDER: &str = "store";
const LOCK: &str = "lock";
const TEMPORARY_PREFIX: &str = ".litmine-";

/// The name of a stored file: its stage and the hash of its inputs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    /// The name of what `stage` makes of `inputs` in this version of the program.
    pub fn new(stage: &str, inputs: &impl Serialize) -> Result<Self> {
        let key = Key::of(&(env!("CARGO_PKG_VERSION"), FORMAT_VERSION, inputs))?;
        Ok(Self(format!("{stage}-{key}")))
    }

    /// The container of this name in a project.
    pub fn path(&self, project: &Path) -> PathBuf {
        project.join(FOLDER).join(format!("{}.bin", self.0))
    }

    /// The SQLite database that goes with the container, for the one stage that has one.
    pub fn database(&self, project: &Path) -> PathBuf {
        self.path(project).with_extension("sqlite")
    }

    /// Opens the container.
    pub fn open(&self, project: &Path) -> Result<Reader> {
        Reader::open(&self.path(project))
    }

    /// Checks all of the container, and its database if it has one.
    pub fn verify(&self, project: &Path) -> Result<()> {
        let reader = self.open(project)?;
        reader.verify()?;
        if let Ok(expected) = reader.value::<Key>(DATABASE_KEY) {
            let path = self.database(project);
            let found = Key::of_file(&path).ok();
            ensure!(found == Some(expected), container::damaged(&path, "wrong checksum"));
        }
        Ok(())
    }

    /// The name that a file in the store belongs to. Files of other shapes are not ours.
    fn of_file(path: &Path) -> Option<Self> {
        let stem = path.file_stem()?.to_str()?;
        let (_, key) = stem.rsplit_once('-')?;
        let ours = key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        ours.then(|| Self(stem.to_owned()))
    }
}

/// The section in which a container records its database's hash.
pub const DATABASE_KEY: &str = "database";

/// A store, locked for one build.
pub struct Store {
    project: PathBuf,
    /// Every file that this build needs, and whether the build had to make it.
    used: Mutex<Vec<(Name, bool)>>,
    _lock: File,
}

impl Store {
    /// Opens the store for one build alone, and clears away what a killed one left.
    pub fn lock(project: &Path) -> Result<Self> {
        let store = Self::open_locked(project, File::try_lock)?;
        let is_temporary = |name: &OsStr| name.to_string_lossy().starts_with(TEMPORARY_PREFIX);
        store.remove(|path| path.file_name().is_some_and(is_temporary))?;
        Ok(store)
    }

    /// Opens the store for one of several processes that only add files to it.
    pub fn share(project: &Path) -> Result<Self> {
        Self::open_locked(project, File::try_lock_shared)
    }

    fn open_locked(project: &Path, take: fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let folder = project.join(FOLDER);
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| {
                File::options().read(true).append(true).create(true).open(folder.join(LOCK))
            })
            .with_context(|| format!("cannot write to {}", project.display()))?;
        match take(&lock) {
            Err(TryLockError::WouldBlock) => {
                bail!("another build is running in {}; wait for it to end", project.display())
            }
            other => other.with_context(|| format!("cannot lock {}", project.display()))?,
        }
        Ok(Self { project: project.to_owned(), used: Mutex::default(), _lock: lock })
    }

    /// A temporary file that the next build removes, should this one be killed.
    pub fn temporary(&self) -> Result<NamedTempFile> {
        temporary(&self.project.join(FOLDER).join(LOCK))
    }

    /// The project folder.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// Makes the file `name` with `make`, unless it is there and whole.
    pub fn stage(&self, name: Name, make: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Name> {
        let missing = name.verify(&self.project).is_err();
        if missing {
            let mut writer = Writer::create(&name.path(&self.project))?;
            make(&mut writer)?;
            writer.finish()?;
        }
        self.used().push((name.clone(), missing));
        Ok(name)
    }

    /// Opens a stage's file.
    pub fn open(&self, name: &Name) -> Result<Reader> {
        name.open(&self.project)
    }

    /// An array on disk, for a stage's own use.
    pub fn spill<T: bytemuck::Pod>(&self) -> Result<Spill<T>> {
        Spill::new(&self.project.join(FOLDER))
    }

    /// Keeps a file of an earlier build, if it is whole.
    pub fn keep(&self, name: &Name) -> bool {
        let whole = name.verify(&self.project).is_ok();
        self.used().extend(whole.then(|| (name.clone(), false)));
        whole
    }

    /// Whether `path` lies in the store of `project`.
    pub fn holds(project: &Path, path: &Path) -> bool {
        path.starts_with(project.join(FOLDER))
    }

    /// The files that this build has needed so far.
    pub fn names(&self) -> BTreeSet<Name> {
        self.used().iter().map(|(name, _)| name.clone()).collect()
    }

    /// How many files this build has made, and how many it found ready.
    pub fn tally(&self) -> (usize, usize) {
        let used = self.used();
        let made = used.iter().filter(|(_, made)| *made).count();
        (made, used.len() - made)
    }

    /// Removes the files that this build made, except those in `keep`.
    pub fn undo(&self, keep: &BTreeSet<Name>) -> Result<()> {
        let used = self.used();
        let made: BTreeSet<_> =
            used.iter().filter(|(_, made)| *made).map(|(name, _)| name).collect();
        self.remove(|path| {
            Name::of_file(path).is_some_and(|name| made.contains(&name) && !keep.contains(&name))
        })
    }

    /// Removes every stored file that is not in `keep`.
    pub fn sweep(&self, keep: &BTreeSet<Name>) -> Result<()> {
        self.remove(|path| Name::of_file(path).is_some_and(|name| !keep.contains(&name)))
    }

    /// Removes the store's folder if it holds nothing but the lock.
    pub fn remove_if_empty(self) -> io::Result<()> {
        let folder = self.project.join(FOLDER);
        if fs::read_dir(&folder)?.count() == 1 {
            fs::remove_file(folder.join(LOCK))?;
            fs::remove_dir(folder)?;
        }
        Ok(())
    }

    fn remove(&self, unwanted: impl Fn(&Path) -> bool) -> Result<()> {
        for entry in fs::read_dir(self.project.join(FOLDER))? {
            let path = entry?.path();
            if unwanted(&path) {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }

    fn used(&self) -> std::sync::MutexGuard<'_, Vec<(Name, bool)>> {
        self.used.lock().expect("no holder of the lock panics")
    }
}

/// A temporary file beside `path`, with the permissions of an ordinary new file.
pub fn temporary(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Flushes a temporary file to the disk and renames it to `path`.
pub fn publish(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Gives a stored file a second name, in one step; a copy, on a file system without hard links.
pub fn link(stored: &Path, path: &Path) -> Result<()> {
    let link = |to: &Path| fs::hard_link(stored, to).or_else(|_| fs::copy(stored, to).map(drop));
    let made = || {
        let folder = stored.parent().unwrap_or(Path::new(""));
        let link = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, link)?;
        // Renaming one name of a file onto another of its names leaves both, so `link` stays
        // responsible for removing its own.
        fs::rename(link.path(), path)
    };
    made().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses a file that another format version wrote.
pub fn check_version(path: &Path, version: u32) -> Result<()> {
    ensure!(
        version <= FORMAT_VERSION,
        "{} has format version {version}, and this litmine reads up to {FORMAT_VERSION}; \
         upgrade litmine",
        path.display()
    );
    Ok(())
}
