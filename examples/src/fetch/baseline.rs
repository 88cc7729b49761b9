//! All of PubMed: the yearly baseline and the daily updates.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::download::find_md5;
use super::{Fetched, Folder};

const BASE: &str = "https://ftp.ncbi.nlm.nih.gov/pubmed";

pub(super) fn fetch(folder: &mut Folder) -> Result<Fetched> {
    let baseline = listed(&folder.get(&format!("{BASE}/baseline/"))?);
    let &(year, _) =
        baseline.last().with_context(|| format!("{BASE}/baseline/ lists no PubMed files"))?;
    let updates = listed(&folder.get(&format!("{BASE}/updatefiles/"))?);
    // A new baseline reissues everything. Files of another year would keep vanished records alive.
    let files: Vec<_> = [("baseline", baseline), ("updatefiles", updates)]
        .into_iter()
        .flat_map(|(part, files)| {
            files.into_iter().filter(|file| file.0 == year).map(move |file| (part, file.1))
        })
        .collect();
    for (&(part, number), expected) in files.iter().zip(1..) {
        ensure!(
            number == expected,
            "{BASE}/{part}/ lacks {}; NCBI may be in the middle of a release, so try later",
            name(year, expected)
        );
    }

    let mut fetched = Fetched::new(folder.path.join(format!("pubmed{year:02}")));
    for (index, &(part, number)) in files.iter().enumerate() {
        let name = name(year, number);
        let url = format!("{BASE}/{part}/{name}");
        let md5 = find_md5(&folder.get(&format!("{url}.md5"))?)
            .with_context(|| format!("{url}.md5 holds no checksum"))?;
        let downloaded = folder.download(&url, &format!("pubmed{year:02}/{name}"), Some(&md5))?;
        if downloaded {
            eprintln!("{name} ({} of {})", index + 1, files.len());
        }
        fetched.count(downloaded);
    }
    for old in
        (0..year).map(|old| folder.path.join(format!("pubmed{old:02}"))).filter(|old| old.is_dir())
    {
        fetched.notes.push(format!(
            "{} is an earlier baseline: build from the new one alone, and delete it",
            old.display()
        ));
    }
    Ok(fetched)
}

fn name(year: u8, number: u16) -> String {
    format!("pubmed{year:02}n{number:04}.xml.gz")
}

/// The year and number of each link in an index page that is wholly a PubMed file's name.
fn listed(page: &str) -> BTreeSet<(u8, u16)> {
    let file = |rest: &str| {
        let link = rest.split('"').next()?;
        let (year, number) = (link.get(6..8)?.parse().ok()?, link.get(9..13)?.parse().ok()?);
        (link == name(year, number)).then_some((year, number))
    };
    page.split("href=\"").skip(1).filter_map(file).collect()
}
