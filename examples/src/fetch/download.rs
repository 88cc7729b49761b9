//! One file: resumed if it was cut off, checked, and only then given its name.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use md5::{Digest, Md5};

use super::Folder;
use super::log::Entry;
use crate::http::{self, Client, Failure, Response};

impl Folder {
    /// Makes `file` current, and tells whether that took a download. `md5` is its publisher's.
    pub(super) fn download(&mut self, url: &str, file: &str, md5: Option<&str>) -> Result<bool> {
        let (url, path) = (self.options.url(url), self.path.join(file));
        let size = path.metadata().ok().map(|metadata| metadata.len());
        let known = self.log.latest(file).filter(|entry| Some(entry.bytes) == size);
        let mut entry =
            Entry { file: file.to_owned(), url: http::public(&url), ..Entry::default() };
        if let (Some(md5), Some(bytes)) = (md5, size) {
            if known.is_some_and(|known| known.md5.as_deref() == Some(md5)) {
                return Ok(false);
            }
            // A copy that came by other means, or whose entry was lost.
            if known.is_none() && checksum(&path)? == md5 {
                return self
                    .log
                    .add(Entry { bytes, md5: Some(md5.to_owned()), ..entry })
                    .map(|()| false);
            }
        }
        let held = known.filter(|_| md5.is_none()).and_then(|known| known.validator.clone());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut transfer = Transfer {
            client: &self.client,
            url: &url,
            name: &name,
            part: path.with_file_name(format!(".{name}.part")),
            stamp: path.with_file_name(format!(".{name}.version")),
            md5,
            held,
            furthest: 0,
        };
        fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .with_context(|| path.display().to_string())?;
        let Some(sum) = self.client.retry(&url, || transfer.attempt())? else { return Ok(false) };
        entry.validator = fs::read_to_string(&transfer.stamp).ok().filter(|text| !text.is_empty());
        (entry.bytes, entry.md5) = (transfer.part.metadata()?.len(), Some(sum));
        fs::rename(&transfer.part, &path)?;
        fs::remove_file(&transfer.stamp)?;
        self.log.add(entry).map(|()| true)
    }
}

struct Transfer<'a> {
    client: &'a Client,
    url: &'a str,
    name: &'a str,
    part: PathBuf,
    /// Holds the validator of the version that `part` is the start of.
    stamp: PathBuf,
    md5: Option<&'a str>,
    /// The validator of the finished copy in the folder.
    held: Option<String>,
    /// The most bytes that any attempt has reached.
    furthest: u64,
}

impl Transfer<'_> {
    /// Completes the part and returns its MD5, or returns nothing if the held copy is current.
    fn attempt(&mut self) -> Result<Option<String>, Failure> {
        let version = fs::read_to_string(&self.stamp).ok();
        // Without a checksum or a validator, two versions could be spliced unnoticed.
        let resumable =
            version.as_ref().is_some_and(|version| !version.is_empty() || self.md5.is_some());
        let have = self.part.metadata().map_or(0, |part| if resumable { part.len() } else { 0 });
        let range = format!("bytes={have}-");
        let mut headers = Vec::new();
        if have > 0 {
            headers.push(("Range", &*range));
            headers.extend(version.as_deref().filter(|v| !v.is_empty()).map(|v| ("If-Range", v)));
        } else if let Some(held) = &self.held {
            headers.push((
                if held.starts_with('"') { "If-None-Match" } else { "If-Modified-Since" },
                held,
            ));
        }
        let mut response = self.client.send_get(self.url, &headers)?;
        let continues = http::header(&response, "content-range")
            .is_some_and(|r| r.starts_with(&format!("bytes {have}-")));
        let mut out = match response.status().as_u16() {
            304 if have == 0 && self.held.is_some() => return Ok(None),
            200 => {
                let out = File::create(&self.part)?;
                fs::write(&self.stamp, validator(&response).unwrap_or_default())?;
                out
            }
            206 if continues && have > 0 => File::options().append(true).open(&self.part)?,
            206 | 416 => return Err(self.discard("the server would not resume the download")),
            _ => return Err(http::refusal(&response)),
        };
        self.copy(&mut response, &mut out)?;
        out.sync_all()?;
        let sum = checksum(&self.part)?;
        match self.md5 {
            Some(md5) if md5 != sum => {
                Err(self.discard(format!("the MD5 is {sum}, and should be {md5}")))
            }
            Some(_) => Ok(Some(sum)),
            None => check_content(&self.part, self.name)
                .map(|()| Some(sum))
                .map_err(|cause| self.discard(cause)),
        }
    }

    fn copy(&mut self, response: &mut Response, out: &mut File) -> Result<(), Failure> {
        let mut length = out.metadata()?.len();
        let bar = crate::progress::bar(
            "fetching",
            length + response.body().content_length().unwrap_or(0),
        );
        bar.set_message(self.name.to_owned());
        let (mut body, mut buffer) = (response.body_mut().as_reader(), vec![0; 256 << 10]);
        loop {
            match body.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(read) => {
                    out.write_all(&buffer[..read])?;
                    length += read as u64;
                    bar.set_position(length);
                }
                Err(_) if length > self.furthest => {
                    self.furthest = length;
                    return Err(Failure::Interrupted);
                }
                Err(cause) => {
                    return Err(Failure::transient(format!("the download was cut off: {cause}")));
                }
            }
        }
    }

    fn discard(&self, cause: impl ToString) -> Failure {
        match fs::remove_file(&self.part).and_then(|()| fs::remove_file(&self.stamp)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => error.into(),
            _ => Failure::transient(cause),
        }
    }
}

/// What identifies a version for resuming. A weak ETag does not.
fn validator(response: &Response) -> Option<&str> {
    http::header(response, "etag")
        .filter(|tag| tag.starts_with('"'))
        .or(http::header(response, "last-modified"))
}

fn checksum(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::with_capacity(256 << 10, File::open(path)?), Md5::new());
    while let read @ 1.. = file.fill_buf()?.len() {
        hash.update(file.buffer());
        file.consume(read);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Where no checksum is published: the file unpacks to its end, and is not an error page.
fn check_content(path: &Path, name: &str) -> Result<(), String> {
    let check = || {
        let input = crate::input::Peeked::open(path)?;
        let head = input.head().trim_ascii_start();
        anyhow::ensure!(!head.is_empty(), "it is empty");
        anyhow::ensure!(head[0] != b'<', "it is a web page");
        Ok(io::copy(&mut input.into_reader(), &mut io::sink())?)
    };
    check().map(drop).map_err(|cause| format!("what came is not {name}: {}", cause.root_cause()))
}

/// The checksum in a line such as `MD5(file)= 0123…`.
pub(super) fn find_md5(text: &str) -> Option<String> {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .find(|word| word.len() == 32 && word.bytes().all(|b| b.is_ascii_hexdigit()))
        .map(str::to_lowercase)
}
