//! A pack's files as bytes, which are read when they are needed, and writing them out.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::assets::Asset;
use crate::folder::{self, MAX_FILE_MIB};
use crate::pictures::OF_A_FAILURE;
use crate::{Diagnostic, Flaw, Pack, Result, Source, archive, suggest};

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub(crate) enum Stored {
    InFolder,
    Zipped(archive::Entry),
    Bundled(&'static [u8]),
    InMemory(Arc<[u8]>),
}

/// One version of a file. Once it has been decoded, that is its last good version.
#[derive(Debug)]
pub(crate) struct Binary {
    stored: Stored,
    pub decoded: OnceCell<Result<Asset>>,
}

impl From<Stored> for Rc<Binary> {
    fn from(stored: Stored) -> Self {
        Rc::new(Binary { stored, decoded: OnceCell::new() })
    }
}

impl Binary {
    /// The same bytes, to be decoded again.
    pub fn afresh(&self) -> Rc<Self> {
        self.stored.clone().into()
    }
}

impl Pack {
    pub fn has_binary(&self, path: &str) -> bool {
        self.assets.contains_key(path)
    }

    pub fn bytes(&self, path: &str) -> Result<Arc<[u8]>> {
        let place = self.place.clone().unwrap_or_default();
        let bytes = match self.assets.get(path).map(|binary| &binary.stored).or_else(|| self.notices.get(path)) {
            Some(Stored::InFolder) => folder::read_bytes(&place, &place.join(path)),
            Some(Stored::Zipped(entry)) => archive::read_entry(&place, entry),
            Some(Stored::Bundled(bytes)) => return Ok((*bytes).into()),
            Some(Stored::InMemory(bytes)) => return Ok(bytes.clone()),
            None => {
                let top = path.split_inclusive('/').next().unwrap_or_default();
                let known: Vec<_> = self.assets.keys().filter(|known| known.starts_with(top)).collect();
                let help = if known.is_empty() { "create that file".to_owned() } else { suggest(path, known) };
                return Err(Diagnostic::error(format!("there is no file {}/{path}", self.name)).help(help));
            }
        };
        bytes.map(Into::into).map_err(|flaw: Flaw| flaw.diagnostic(&Source::new(&self.name, path, String::new())))
    }

    /// The bytes that a file in its folder has now, even if the pack has yet to take it in.
    pub fn bytes_on_disk(&self, path: &str) -> Option<Vec<u8>> {
        self.folder().and_then(|root| folder::read_bytes(root, &root.join(path)).ok())
    }

    pub fn asset_paths(&self) -> impl Iterator<Item = &str> {
        self.assets.keys().map(String::as_str).filter(|path| folder::is_asset(path))
    }

    /// A script or a data file byte for byte, as its folder now has it. None if there is no such file.
    pub fn exact_text(&self, path: &str) -> Result<Option<String>> {
        let Some(root) = self.folder() else {
            return Ok(self.source(path).transpose()?.map(|source| source.text.clone()));
        };
        let checked = |bytes: Vec<u8>| crate::source::decode(&bytes).map(|_| String::from_utf8(bytes).ok());
        match folder::read_bytes(root, &root.join(path)).and_then(checked) {
            Err(Flaw::Missing) => Ok(None),
            read => read.map_err(|flaw| flaw.diagnostic(&Source::new(&self.name, path, String::new()))),
        }
    }

    /// Writes into a folder those of its scripts, data, assets and notices whose paths pass a test.
    pub fn copy_to(&self, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        for (path, file) in self.files.iter().filter(|(path, _)| is_wanted(path)) {
            crate::writing::write_file(&folder.join(path), file.source()?.text.as_bytes())?;
        }
        let mut assets = self.assets.keys().chain(self.notices.keys()).filter(|path| is_wanted(path));
        assets.try_for_each(|path| crate::writing::write_file(&folder.join(path), &self.bytes(path)?))
    }

    /// Writes a test's picture or replay into the pack's folder, and returns where.
    pub fn write_for_test(&self, path: &str, bytes: &[u8]) -> Result<String> {
        let refuse = |why: &str| Diagnostic::error(format!("cannot write {}/{path}: {why}", self.name));
        self.folder().ok_or_else(|| refuse("the pack is not in a folder"))?;
        let Some(file) = self.test_data_file(path).filter(|_| bytes.len() as u64 <= MAX_FILE_MIB << 20) else {
            return Err(refuse("tests write only pictures and replays, under tests/ and through no link"));
        };
        crate::writing::write_file(&file, bytes).map(|()| file.display().to_string())
    }

    /// Those that an earlier run left beside a test's picture, whose path without its ending is `stem`.
    pub fn remove_failure_pictures(&self, stem: &str) {
        let paths = OF_A_FAILURE.iter().map(|kind| format!("{stem}.{kind}.png")).filter(|path| self.has_binary(path));
        paths.filter_map(|path| self.test_data_file(&path)).for_each(|file| drop(std::fs::remove_file(file)));
    }

    /// None unless a test may change it.
    fn test_data_file(&self, path: &str) -> Option<PathBuf> {
        let root = self.folder()?;
        let is_within = |place: &Path| !place.is_symlink() || !place.starts_with(root);
        Some(root.join(path)).filter(|file| folder::is_test_data(path) && file.ancestors().all(is_within))
    }
}
