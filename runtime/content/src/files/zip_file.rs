//! Packs in zips.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::folder::{MAX_FILE_MIB, TextBudget};
use super::paths::{self, MANIFEST_FILE};
use super::{ByteSource, Listing};
use crate::diagnostic::source::{FileProblem, decode};
use crate::diagnostic::{Diagnostic, Result};

const MAX_ENTRIES: usize = 100_000;

pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
}

/// One file of a zip.
#[derive(Clone, Debug)]
pub(crate) struct ZipEntry {
    /// The entry's index when the zip was opened. The zip may have been made anew since.
    index: usize,
    raw_name: Box<[u8]>,
    is_link: bool,
}

fn open(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()
}

/// Lists a zip, and reads its text files. Nothing is written to disk, and no more is unpacked than the limits allow,
/// whatever sizes the zip claims.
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
                ZipEntry { index, raw_name: entry.name_raw().into(), is_link: entry.is_symlink() },
            );
        }
    }

    let is_manifest =
        |name: &&String| name.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(MANIFEST_FILE));
    let tops: Vec<_> = entries
        .keys()
        .filter(is_manifest)
        .filter(|name| name.matches('/').count() <= 1)
        .map(|name| &name[..name.len() - MANIFEST_FILE.len()])
        .collect();
    let top = match tops[..] {
        _ if tops.contains(&"") => "",
        [only] => only,
        [] => return Err(refuse("has no pack.toml", "put pack.toml at the top of the zip, or in one folder there")),
        _ => return Err(refuse("holds more than one pack", "give each a zip of its own")),
    };

    let (mut listing, mut budget) = (Listing::default(), TextBudget::default());
    for (path, entry) in entries.iter().filter_map(|(name, entry)| Some((name.strip_prefix(top)?, entry))) {
        let ZipEntry { index, is_link, .. } = *entry;
        if paths::is_binary(path) && !is_link {
            listing.assets.insert(path.to_owned(), ByteSource::Zipped(entry.clone()));
        } else if paths::is_notice(path) && !is_link {
            listing.notices.insert(path.to_owned(), ByteSource::Zipped(entry.clone()));
        } else if paths::is_text_file(path) {
            let mut bytes = Vec::new();
            let entry = archive.by_index(index).map_err(|_| {
                refuse(
                    "is locked, or packed in a way that cannot be read",
                    "zip it again with no password, and plain Deflate",
                )
            })?;
            entry.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
            budget.spend(bytes.len()).map_err(|problem| refuse(&problem, "leave out what the pack does not use"))?;
            let problem =
                (bytes.len() as u64 > MAX_FILE_MIB << 20).then_some(FileProblem::TooLarge { limit_mib: MAX_FILE_MIB });
            listing.texts.insert(
                path.to_owned(),
                problem.or(is_link.then_some(FileProblem::LeavesPack)).map_or_else(|| decode(&bytes), Err),
            );
        }
    }
    Ok(listing)
}

pub(crate) fn read_entry(path: &Path, entry: &ZipEntry) -> Result<Vec<u8>, FileProblem> {
    let mut bytes = Vec::new();
    let mut read = || {
        let mut archive = open(path)?;
        let mut indices = [entry.index].into_iter().chain(0..archive.len().min(MAX_ENTRIES));
        let index =
            indices.find(|&index| archive.by_index_raw(index).is_ok_and(|it| *it.name_raw() == *entry.raw_name))?;
        archive.by_index(index).ok()?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes).ok()
    };
    match read() {
        None => Err(FileProblem::Unreadable("its zip is damaged, or has changed".into())),
        Some(size) if size as u64 > MAX_FILE_MIB << 20 => Err(FileProblem::TooLarge { limit_mib: MAX_FILE_MIB }),
        Some(_) => Ok(bytes),
    }
}
