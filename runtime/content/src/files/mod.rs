//! Where a pack's files come from: a folder, a zip or the program itself. All writing of files is here too.
//!
//! It may use `diagnostic`.

pub(crate) mod folder;
pub(crate) mod kind;
pub(crate) mod paths;
pub(crate) mod portable;
pub(crate) mod save;
pub mod writing;
pub(crate) mod zip_file;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::zip_file::ZipEntry;
use crate::diagnostic::Result;
use crate::diagnostic::source::{FileProblem, decode};

/// A pack that is built into the program.
pub struct Bundle {
    pub name: &'static str,
    /// Each file's path in the pack, with its bytes.
    pub files: &'static [(&'static str, &'static [u8])],
}

impl Bundle {
    pub(crate) fn listing(&self) -> Listing {
        let files = |test: fn(&str) -> bool| self.files.iter().filter(move |(path, _)| test(path));
        let as_bytes =
            |test| files(test).map(|(path, bytes)| ((*path).to_owned(), ByteSource::Bundled(bytes))).collect();
        Listing {
            texts: files(paths::is_text_file).map(|(path, bytes)| ((*path).to_owned(), decode(bytes))).collect(),
            assets: as_bytes(paths::is_binary),
            notices: as_bytes(paths::is_notice),
        }
    }
}

/// What a folder, a zip or a bundle holds.
#[derive(Default)]
pub(crate) struct Listing {
    pub texts: BTreeMap<String, Result<String, FileProblem>>,
    pub assets: BTreeMap<String, ByteSource>,
    pub notices: BTreeMap<String, ByteSource>,
}

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub(crate) enum ByteSource {
    InFolder,
    Zipped(ZipEntry),
    Bundled(&'static [u8]),
    InMemory(Arc<[u8]>),
}
