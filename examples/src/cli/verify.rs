//! `litmine verify`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::build::DATABASE;
use crate::project::manifest::Manifest;
use crate::store::Key;
use crate::store::container::damaged;

/// Check every byte of a project's stored files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine verify project")]
pub(super) struct Args {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(Args { folder }: Args) -> Result<()> {
    let manifest = Manifest::read(&folder)?;
    let mut faults: Vec<_> =
        manifest.files.par_iter().filter_map(|name| name.verify(&folder).err()).collect();
    // A copy of the folder may hold the database twice, and not as two names of one file.
    let (stored, public) = (manifest.views[0].database.database(&folder), folder.join(DATABASE));
    if Key::of_file(&stored).ok() != Key::of_file(&public).ok() {
        faults.push(damaged(&public, "it differs from the stored database"));
    }
    for fault in &faults {
        eprintln!("{fault:#}");
    }
    ensure!(faults.is_empty(), "damaged files in {}: {}", folder.display(), faults.len());
    println!("{} stored files are whole", manifest.files.len());
    Ok(())
}
