//! One pack: its manifest, and the last good text of each script and data file.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::manifest::{self, Manifest};
use crate::source::decode;
use crate::{Bundle, Flaw, Node, Result, Source, Text, folder, toml_file};

/// A pack's place in the load order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackId(pub usize);

#[derive(Debug)]
pub(crate) struct File {
    source: Rc<Source>,
    flaw: Option<Flaw>,
    tree: OnceCell<Result<Node>>,
}

impl File {
    pub fn new(source: Rc<Source>) -> Self {
        Self { source, flaw: None, tree: OnceCell::new() }
    }

    pub fn from_text(pack: &Text, path: &str, text: Result<String, Flaw>) -> Self {
        Self { flaw: text.as_ref().err().cloned(), ..Self::new(Source::new(pack, path, text.unwrap_or_default())) }
    }

    pub fn text(&self) -> Result<String, Flaw> {
        self.flaw.clone().map_or_else(|| Ok(self.source.text.clone()), Err)
    }

    pub fn source(&self) -> Result<Rc<Source>> {
        self.flaw.as_ref().map_or_else(|| Ok(self.source.clone()), |flaw| Err(flaw.diagnostic(&self.source)))
    }

    pub fn tree(&self) -> Result<Node> {
        self.tree.get_or_init(|| toml_file::parse(&self.source()?)).clone()
    }
}

/// Cheap to copy. Every text file is read as the pack is opened, so that each has a last good version.
#[derive(Clone, Debug)]
pub struct Pack {
    pub name: Text,
    /// Canonical. A bundled pack has none.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) manifest: Rc<Manifest>,
    pub(crate) files: Rc<BTreeMap<String, Rc<File>>>,
}

impl Pack {
    pub(crate) fn from_folder(root: &Path) -> Result<Self> {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let texts = folder::list(&root).map(|file| (file.path, folder::read(&root, &file.on_disk))).collect();
        Ok(Self {
            folder: Some(root.clone()),
            ..Self::new(&root.file_name().unwrap_or_default().to_string_lossy(), texts)?
        })
    }

    pub(crate) fn from_bundle(bundle: &Bundle) -> Result<Self> {
        let files = bundle.files.iter().filter(|(path, _)| folder::is_text_file(path));
        Self::new(bundle.name, files.map(|(path, bytes)| ((*path).to_owned(), decode(bytes))).collect())
    }

    /// The name of the pack in a folder, if it holds one.
    pub(crate) fn name_in(root: &Path) -> Option<Text> {
        let root = root.canonicalize().ok().filter(|root| root.join(manifest::FILE).is_file())?;
        let file = File::from_text(&"".into(), manifest::FILE, folder::read(&root, &root.join(manifest::FILE)));
        Manifest::name_in(&file.tree().ok()?).ok()
    }

    /// Until the manifest has given the pack's name, messages call it `stand_in`.
    fn new(stand_in: &str, texts: BTreeMap<String, Result<String, Flaw>>) -> Result<Self> {
        let manifest_tree = |name: &Text| {
            File::from_text(name, manifest::FILE, texts.get(manifest::FILE).cloned().unwrap_or(Err(Flaw::Missing)))
                .tree()
        };
        let name = Manifest::name_in(&manifest_tree(&stand_in.into())?)?;
        let manifest = Rc::new(Manifest::read(&manifest_tree(&name)?)?);
        let files = texts.into_iter().map(|(path, text)| (path.clone(), Rc::new(File::from_text(&name, &path, text))));
        Ok(Self { files: Rc::new(files.collect()), name, folder: None, manifest })
    }

    /// The paths of its scripts and data files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// None if there is no such file; an error if it is not text.
    pub fn source(&self, path: &str) -> Option<Result<Rc<Source>>> {
        self.files.get(path).map(|file| file.source())
    }
}
