//! A pack's files as bytes, which are read when they are needed, and writing them out.

use std::cell::OnceCell;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Pack;
use crate::assets::Asset;
use crate::diagnostic::source::{self, FileProblem, Source};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files::folder::{self, MAX_FILE_MIB};
use crate::files::paths::{self, FAILURE_PICTURES};
use crate::files::{ByteSource, writing, zip_file};

/// One version of a file that is not text. Once it has been decoded, that is its last good version.
#[derive(Debug)]
pub(crate) struct BinaryFile {
    bytes_at: ByteSource,
    pub decoded: OnceCell<Result<Asset>>,
}

impl From<ByteSource> for Rc<BinaryFile> {
    fn from(bytes_at: ByteSource) -> Self {
        Rc::new(BinaryFile { bytes_at, decoded: OnceCell::new() })
    }
}

impl BinaryFile {
    /// Returns the same bytes, to be decoded again.
    pub fn undecoded(&self) -> Rc<Self> {
        self.bytes_at.clone().into()
    }
}

impl Pack {
    pub fn has_binary(&self, path: &str) -> bool {
        self.assets.contains_key(path)
    }

    pub fn bytes(&self, path: &str) -> Result<Arc<[u8]>> {
        let place = self.place.clone().unwrap_or_default();
        let bytes = match self.assets.get(path).map(|binary| &binary.bytes_at).or_else(|| self.notices.get(path)) {
            Some(ByteSource::InFolder) => folder::read_bytes(&place, &place.join(path)),
            Some(ByteSource::Zipped(entry)) => zip_file::read_entry(&place, entry),
            Some(ByteSource::Bundled(bytes)) => return Ok((*bytes).into()),
            Some(ByteSource::InMemory(bytes)) => return Ok(bytes.clone()),
            None => {
                let top = path.split_inclusive('/').next().unwrap_or_default();
                let known: Vec<_> = self.assets.keys().filter(|known| known.starts_with(top)).collect();
                let help = if known.is_empty() { "create that file".to_owned() } else { suggest(path, known) };
                return Err(Diagnostic::error(format!("there is no file {}/{path}", self.name)).help(help));
            }
        };
        bytes
            .map(Into::into)
            .map_err(|problem: FileProblem| problem.diagnostic(&Source::new(&self.name, path, String::new())))
    }

    /// Returns the bytes that a file in its folder has now, even if the pack has yet to take it in.
    pub fn bytes_on_disk(&self, path: &str) -> Option<Vec<u8>> {
        self.folder().and_then(|root| folder::read_bytes(root, &root.join(path)).ok())
    }

    pub fn asset_paths(&self) -> impl Iterator<Item = &str> {
        self.assets.keys().map(String::as_str).filter(|path| paths::is_asset(path))
    }

    /// Returns a script or a data file byte for byte, as its folder now has it. None if there is no such file.
    pub fn exact_text(&self, path: &str) -> Result<Option<String>> {
        let Some(root) = self.folder() else {
            return Ok(self.source(path).transpose()?.map(|source| source.text.clone()));
        };
        let checked = |bytes: Vec<u8>| source::decode(&bytes).map(|_| String::from_utf8(bytes).ok());
        match folder::read_bytes(root, &root.join(path)).and_then(checked) {
            Err(FileProblem::Missing) => Ok(None),
            read => read.map_err(|problem| problem.diagnostic(&Source::new(&self.name, path, String::new()))),
        }
    }

    /// Returns those of its scripts, data, assets and notices whose paths pass a test, each with its bytes.
    pub fn contents(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Result<(&str, Arc<[u8]>)>> {
        let paths = self.files.keys().chain(self.assets.keys()).chain(self.notices.keys());
        paths.filter(move |path| is_wanted(path)).map(|path| match self.files.get(path) {
            Some(file) => Ok((&**path, file.source()?.text.as_bytes().into())),
            None => Ok((&**path, self.bytes(path)?)),
        })
    }

    /// Writes all its files into a folder.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        self.contents(|_| true).try_for_each(|file| {
            let (path, bytes) = file?;
            writing::write_file(&paths::on_disk(folder, path), &bytes)
        })
    }

    /// Writes all its files into a new or empty folder. If one cannot be written, the folder gets none.
    pub fn unpack_to(&self, folder: &Path) -> Result<()> {
        writing::check_is_new(folder)?;
        let (was_there, failed) = (folder.exists(), |error| writing::cannot_write(folder, &error));
        std::fs::create_dir_all(folder).map_err(failed)?;
        self.copy_to(folder).inspect_err(|_| {
            std::fs::remove_dir_all(folder)
                .and_then(|()| if was_there { std::fs::create_dir(folder) } else { Ok(()) })
                .ok();
        })
    }

    /// Returns the zip of a pack in a folder: its scripts, data and assets, and the plain text files at its top, such
    /// as a readme or a licence. The same files always give the same bytes.
    pub fn zip(&self) -> Result<Vec<u8>> {
        let root = self.folder().ok_or_else(|| {
            Diagnostic::error(format!("`{}` is not in a folder", self.name)).help("give the pack's folder")
        })?;
        let mut paths: Vec<_> =
            self.paths().chain(self.assets.keys().chain(self.notices.keys()).map(String::as_str)).collect();
        paths.retain(|path| !paths::is_failure_picture(path));
        paths.sort_unstable();

        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for path in &paths {
            let failed = |problem: String| Diagnostic::error(format!("cannot zip {}/{path}: {problem}", self.name));
            let file = dunce::canonicalize(root.join(path)).ok().filter(|file| file.starts_with(root));
            let bytes = std::fs::read(file.ok_or_else(|| failed("it is a link that leads out of the pack".into()))?);
            writer.start_file(path, SimpleFileOptions::default()).map_err(|error| failed(error.to_string()))?;
            bytes.and_then(|bytes| writer.write_all(&bytes)).map_err(|error| failed(error.kind().to_string()))?;
        }
        writer.finish().map(Cursor::into_inner).map_err(|error| Diagnostic::error(error.to_string()))
    }

    /// Writes a test's picture or replay into the pack's folder, and returns where.
    pub fn write_for_test(&self, path: &str, bytes: &[u8]) -> Result<String> {
        let refuse = |why: &str| Diagnostic::error(format!("cannot write {}/{path}: {why}", self.name));
        self.folder().ok_or_else(|| refuse("the pack is not in a folder"))?;
        let Some(file) = self.test_data_file(path).filter(|_| bytes.len() as u64 <= MAX_FILE_MIB << 20) else {
            return Err(refuse("tests write only pictures, replays and snapshots, under tests/ and through no link"));
        };
        writing::write_file(&file, bytes).map(|()| file.display().to_string())
    }

    /// Removes the pictures that a failure left beside a test's picture, whose path without its ending is `stem`.
    pub fn remove_failure_pictures(&self, stem: &str) {
        let paths =
            FAILURE_PICTURES.iter().map(|kind| format!("{stem}.{kind}.png")).filter(|path| self.has_binary(path));
        paths.filter_map(|path| self.test_data_file(&path)).for_each(|file| drop(std::fs::remove_file(file)));
    }

    /// Returns where a file lies on disk, or None unless a test may change it.
    fn test_data_file(&self, path: &str) -> Option<PathBuf> {
        let root = self.folder()?;
        let is_within = |place: &Path| !place.is_symlink() || !place.starts_with(root);
        Some(paths::on_disk(root, path)).filter(|file| paths::is_test_data(path) && file.ancestors().all(is_within))
    }
}
