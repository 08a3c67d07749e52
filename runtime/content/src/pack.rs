//! One pack: its manifest, and the last good text of each script and data file.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::assets::Asset;
use crate::binaries::{Binary, Stored};
use crate::manifest::{self, Manifest};
use crate::source::decode;
use crate::{Bundle, Diagnostic, Flaw, Name, Node, Origin, Result, Source, Text, archive, folder, toml_file};

/// What a folder, a zip or a bundle holds.
#[derive(Default)]
pub(crate) struct Listing {
    pub texts: BTreeMap<String, Result<String, Flaw>>,
    pub assets: BTreeMap<String, Stored>,
    pub notices: BTreeMap<String, Stored>,
}

#[derive(Debug)]
pub(crate) struct File {
    source: Rc<Source>,
    flaw: Option<Flaw>,
    tree: OnceCell<Result<Node>>,
    /// It was deleted as the game ran. It still serves, and each use of it is a problem.
    pub is_deleted: bool,
}

impl File {
    pub fn new(source: Rc<Source>) -> Self {
        Self { source, flaw: None, tree: OnceCell::new(), is_deleted: false }
    }

    pub fn from_text(pack: &Text, path: &str, text: Result<String, Flaw>) -> Self {
        Self { flaw: text.as_ref().err().cloned(), ..Self::new(Source::new(pack, path, text.unwrap_or_default())) }
    }

    pub fn with_tree(&self, tree: Node) -> Self {
        Self { source: self.source.clone(), flaw: None, tree: Ok(tree).into(), is_deleted: false }
    }

    pub fn deleted(&self) -> Self {
        Self { source: self.source.clone(), flaw: self.flaw.clone(), tree: self.tree.clone(), is_deleted: true }
    }

    pub fn has_been_good(&self) -> bool {
        self.flaw != Some(Flaw::NeverGood)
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
    /// Its folder or zip, canonical. A bundled pack has none.
    pub(crate) place: Option<PathBuf>,
    pub(crate) manifest: Rc<Manifest>,
    pub(crate) files: Rc<BTreeMap<String, Rc<File>>>,
    /// All its files that are not text, by path.
    pub(crate) assets: Rc<BTreeMap<String, Rc<Binary>>>,
    /// The last good versions of the assets that were deleted as the game ran, by path.
    pub(crate) deleted_assets: Rc<BTreeMap<String, Asset>>,
    /// Its readme, licence and the like.
    pub(crate) notices: Rc<BTreeMap<String, Stored>>,
    is_zip: bool,
}

impl Pack {
    /// From a folder or a zip.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_zip = archive::is_zip(path);
        let listing = if is_zip { archive::read(path)? } else { folder::read_all(&place)? };
        let pack = Self::new(&place.file_name().unwrap_or_default().to_string_lossy(), listing)?;
        Ok(Self { place: Some(place), is_zip, ..pack })
    }

    pub(crate) fn from_bundle(bundle: &Bundle) -> Result<Self> {
        let files = |test: fn(&str) -> bool| bundle.files.iter().filter(move |(path, _)| test(path));
        let texts = files(folder::is_text_file).map(|(path, bytes)| ((*path).to_owned(), decode(bytes))).collect();
        Self::new(
            bundle.name,
            Listing {
                texts,
                assets: files(folder::is_binary)
                    .map(|(path, bytes)| ((*path).to_owned(), Stored::Bundled(bytes)))
                    .collect(),
                notices: BTreeMap::new(),
            },
        )
    }

    /// The name of the pack in a folder or a zip, if it holds one.
    pub(crate) fn name_at(path: &Path) -> Option<Text> {
        let text = if archive::is_zip(path) {
            archive::read(path).ok()?.texts.remove(manifest::FILE)?
        } else {
            let root = path.canonicalize().ok().filter(|root| root.join(manifest::FILE).is_file())?;
            folder::read(&root, &root.join(manifest::FILE))
        };
        Manifest::name_in(&File::from_text(&"".into(), manifest::FILE, text).tree().ok()?).ok()
    }

    /// Until the manifest has given the pack's name, messages call it `stand_in`.
    fn new(stand_in: &str, Listing { texts, assets, notices }: Listing) -> Result<Self> {
        // Some systems would find the file and others not, so none does.
        if let Some(path) = texts.keys().find(|path| folder::rightly_cased(path) != **path) {
            let error = Diagnostic::error(format!("the name of `{stand_in}/{path}` is in the wrong case"));
            return Err(error.help(format!("rename it `{}`", folder::rightly_cased(path))));
        }
        let manifest_tree = |name: &Text| {
            File::from_text(name, manifest::FILE, texts.get(manifest::FILE).cloned().unwrap_or(Err(Flaw::Missing)))
                .tree()
        };
        let name = Manifest::name_in(&manifest_tree(&stand_in.into())?)?;
        let manifest = Rc::new(Manifest::read(&manifest_tree(&name)?)?);
        let files = texts.into_iter().map(|(path, text)| (path.clone(), Rc::new(File::from_text(&name, &path, text))));
        Ok(Self {
            files: Rc::new(files.collect()),
            assets: Rc::new(assets.into_iter().map(|(path, stored)| (path, stored.into())).collect()),
            deleted_assets: Rc::default(),
            notices: Rc::new(notices),
            name,
            place: None,
            is_zip: false,
            manifest,
        })
    }

    pub fn autoloads(&self) -> &[(Name, Origin)] {
        &self.manifest.autoload
    }

    /// The packs that it loads without, too.
    pub fn optional_dependencies(&self) -> impl Iterator<Item = &Text> {
        self.manifest.depends.iter().filter(|needed| needed.optional).map(|needed| &needed.name)
    }

    pub fn id(&self) -> Option<&Text> {
        self.manifest.id.as_ref()
    }

    pub fn version(&self) -> String {
        self.manifest.version.to_string()
    }

    /// Its folder or its zip, or that it is bundled.
    pub fn whereabouts(&self) -> String {
        self.place.as_ref().map_or("(bundled)".to_owned(), |place| place.display().to_string())
    }

    pub fn is_bundled(&self) -> bool {
        self.place.is_none()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.place.as_deref().filter(|_| !self.is_zip)
    }

    /// A finding for each of its folders that is passed over for a slip in its name.
    pub fn check_folders(&self) -> Vec<Diagnostic> {
        let finding = |(name, meant)| {
            Diagnostic::error(format!("nothing reads the folder {}/{name}", self.name))
                .help(format!("did you mean `{meant}`?"))
        };
        self.folder().map(folder::misnamed).unwrap_or_default().into_iter().map(finding).collect()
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
