//! Packs in zips.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::binaries::Stored;
use crate::folder::{self, Budget, MAX_FILE_MIB};
use crate::pack::Listing;
use crate::source::decode;
use crate::{Diagnostic, Flaw, Pack, Result, manifest};

const MAX_ENTRIES: usize = 100_000;

pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
}

/// One file of a zip.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Where it was when the zip was opened. The zip may have been made anew since.
    index: usize,
    raw_name: Box<[u8]>,
    is_link: bool,
}

fn open(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()
}

/// Nothing is written to disk, and no more is unpacked than the limits allow, whatever sizes the zip claims.
pub(crate) fn read(path: &Path) -> Result<Listing> {
    let refuse = |problem: &str, help: &str| Diagnostic::error(format!("`{}` {problem}", path.display())).help(help);
    let damaged = || refuse("is cut off or damaged, or is not a zip", "download or zip it again");
    let mut archive = open(path).ok_or_else(damaged)?;
    if archive.len() > MAX_ENTRIES {
        return Err(refuse("has over 100,000 entries", "leave out what the pack does not use"));
    }
    let mut entries = BTreeMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|_| damaged())?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if name.starts_with('/') || parts.contains(&"..") || parts.first().is_some_and(|top| top.ends_with(':')) {
            return Err(refuse(&format!("has an entry that leads out of it: `{name}`"), "zip the pack's folder again"));
        }
        if !name.ends_with('/') && !parts.iter().any(|part| part.starts_with('.') || *part == "__MACOSX") {
            entries.insert(
                parts.join("/"),
                Entry { index, raw_name: entry.name_raw().into(), is_link: entry.is_symlink() },
            );
        }
    }

    let is_manifest =
        |name: &&String| name.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(manifest::FILE));
    let tops: Vec<_> = entries
        .keys()
        .filter(is_manifest)
        .filter(|name| name.matches('/').count() <= 1)
        .map(|name| &name[..name.len() - manifest::FILE.len()])
        .collect();
    let top = match tops[..] {
        _ if tops.contains(&"") => "",
        [only] => only,
        [] => return Err(refuse("has no pack.toml", "put pack.toml at the top of the zip, or in one folder there")),
        _ => return Err(refuse("holds more than one pack", "give each a zip of its own")),
    };

    let (mut listing, mut budget) = (Listing::default(), Budget::default());
    for (path, entry) in entries.iter().filter_map(|(name, entry)| Some((name.strip_prefix(top)?, entry))) {
        let Entry { index, is_link, .. } = *entry;
        if folder::is_binary(path) && !is_link {
            listing.assets.insert(path.to_owned(), Stored::Zipped(entry.clone()));
        } else if folder::is_notice(path) && !is_link {
            listing.notices.insert(path.to_owned(), Stored::Zipped(entry.clone()));
        } else if folder::is_text_file(path) {
            let mut bytes = Vec::new();
            let entry = archive.by_index(index).map_err(|_| {
                refuse(
                    "is locked, or packed in a way that cannot be read",
                    "zip it again with no password, and plain Deflate",
                )
            })?;
            entry.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
            budget.spend(bytes.len()).map_err(|problem| refuse(&problem, "leave out what the pack does not use"))?;
            let flaw = (bytes.len() as u64 > MAX_FILE_MIB << 20).then_some(Flaw::TooLarge { limit_mib: MAX_FILE_MIB });
            listing.texts.insert(
                path.to_owned(),
                flaw.or(is_link.then_some(Flaw::LeavesPack)).map_or_else(|| decode(&bytes), Err),
            );
        }
    }
    Ok(listing)
}

pub(crate) fn read_entry(path: &Path, entry: &Entry) -> Result<Vec<u8>, Flaw> {
    let mut bytes = Vec::new();
    let mut read = || {
        let mut archive = open(path)?;
        let mut indices = [entry.index].into_iter().chain(0..archive.len().min(MAX_ENTRIES));
        let index =
            indices.find(|&index| archive.by_index_raw(index).is_ok_and(|it| *it.name_raw() == *entry.raw_name))?;
        archive.by_index(index).ok()?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes).ok()
    };
    match read() {
        None => Err(Flaw::Unreadable("its zip is damaged, or has changed".into())),
        Some(size) if size as u64 > MAX_FILE_MIB << 20 => Err(Flaw::TooLarge { limit_mib: MAX_FILE_MIB }),
        Some(_) => Ok(bytes),
    }
}

impl Pack {
    /// The zip of a pack in a folder: its scripts, data and assets, and the plain text files at its top, such as
    /// a readme or a licence. The same files always give the same bytes.
    pub fn zip(&self) -> Result<Vec<u8>> {
        let root = self.folder().ok_or_else(|| {
            Diagnostic::error(format!("`{}` is not in a folder", self.name)).help("give the pack's folder")
        })?;
        let mut paths: Vec<_> =
            self.paths().chain(self.assets.keys().chain(self.notices.keys()).map(String::as_str)).collect();
        paths.retain(|path| !folder::is_failure_picture(path));
        paths.sort_unstable();

        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for path in &paths {
            let failed = |problem: String| Diagnostic::error(format!("cannot zip {}/{path}: {problem}", self.name));
            let file = root.join(path).canonicalize().ok().filter(|file| file.starts_with(root));
            let bytes = std::fs::read(file.ok_or_else(|| failed("it is a link that leads out of the pack".into()))?);
            writer.start_file(path, SimpleFileOptions::default()).map_err(|error| failed(error.to_string()))?;
            bytes.and_then(|bytes| writer.write_all(&bytes)).map_err(|error| failed(error.kind().to_string()))?;
        }
        writer.finish().map(Cursor::into_inner).map_err(|error| Diagnostic::error(error.to_string()))
    }
}
