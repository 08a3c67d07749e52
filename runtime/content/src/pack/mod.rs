//! One pack: its manifest, its assets, and the last good text of each script and data file.
//!
//! It may use `assets` and the modules below that.

pub(crate) mod actions;
pub(crate) mod binaries;
pub(crate) mod manifest;
pub(crate) mod touch;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::binaries::BinaryFile;
use self::manifest::Manifest;
use crate::assets::Asset;
use crate::data::tree::{Node, Origin};
use crate::data::{csv_file, json_file, toml_file};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::{FileProblem, Source};
use crate::diagnostic::{Diagnostic, Location, Result};
use crate::files::paths::{self, MANIFEST_FILE};
use crate::files::{Bundle, ByteSource, Listing, folder, portable, zip_file};
use crate::text::messages::Messages;

#[derive(Debug)]
pub(crate) struct TextFile {
    source: Rc<Source>,
    problem: Option<FileProblem>,
    tree: OnceCell<Result<Node>>,
    messages: OnceCell<Result<Messages>>,
    /// Whether the file was deleted as the game ran. It still serves, and each use of it is noted as a problem.
    pub is_deleted: bool,
}

impl TextFile {
    pub fn new(source: Rc<Source>) -> Self {
        Self { source, problem: None, tree: OnceCell::new(), messages: OnceCell::new(), is_deleted: false }
    }

    pub fn from_text(pack: &Text, path: &str, text: Result<String, FileProblem>) -> Self {
        Self { problem: text.as_ref().err().cloned(), ..Self::new(Source::new(pack, path, text.unwrap_or_default())) }
    }

    pub fn with_tree(&self, tree: Node) -> Self {
        Self { tree: Ok(tree).into(), ..Self::new(self.source.clone()) }
    }

    pub fn deleted(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            tree: self.tree.clone(),
            is_deleted: true,
            ..Self::new(self.source.clone())
        }
    }

    pub fn has_been_good(&self) -> bool {
        self.problem != Some(FileProblem::NeverGood)
    }

    pub fn text(&self) -> Result<String, FileProblem> {
        self.problem.clone().map_or_else(|| Ok(self.source.text.clone()), Err)
    }

    /// Returns the text, which is empty if the file has a problem.
    pub fn raw_text(&self) -> &str {
        &self.source.text
    }

    pub fn source(&self) -> Result<Rc<Source>> {
        self.problem.as_ref().map_or_else(|| Ok(self.source.clone()), |problem| Err(problem.diagnostic(&self.source)))
    }

    pub fn tree(&self) -> Result<Node> {
        let parse = || match self.ending() {
            "json" => json_file::parse(&self.source()?),
            "csv" => csv_file::parse(&self.source()?),
            _ => toml_file::parse(&self.source()?),
        };
        self.tree.get_or_init(parse).clone()
    }

    pub fn messages(&self) -> Result<Messages> {
        self.messages.get_or_init(|| Messages::parse(&self.source()?)).clone()
    }

    pub fn ending(&self) -> &str {
        self.source.label.rsplit('.').next().unwrap_or_default()
    }
}

/// A pack, which is cheap to copy. Every text file is read as the pack is opened, so that each has a last good version.
#[derive(Clone, Debug)]
pub struct Pack {
    pub name: Text,
    /// The canonical path of the pack's folder or zip. A bundled pack has none.
    pub(crate) place: Option<PathBuf>,
    pub(crate) manifest: Rc<Manifest>,
    pub(crate) files: Rc<BTreeMap<String, Rc<TextFile>>>,
    /// All the pack's files that are not text, by path.
    pub(crate) assets: Rc<BTreeMap<String, Rc<BinaryFile>>>,
    /// The last good versions of the assets that were deleted as the game ran, by path.
    pub(crate) deleted_assets: Rc<BTreeMap<String, Asset>>,
    /// The pack's readme, licence and the like.
    pub(crate) notices: Rc<BTreeMap<String, ByteSource>>,
    is_zip: bool,
}

impl Pack {
    /// Opens a folder or a zip.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let place = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let is_zip = zip_file::is_zip(path);
        let listing = if is_zip { zip_file::read(path)? } else { folder::read_all(&place)? };
        let pack = Self::new(&place.file_name().unwrap_or_default().to_string_lossy(), listing)?;
        Ok(Self { place: Some(place), is_zip, ..pack })
    }

    pub(crate) fn from_bundle(bundle: &Bundle) -> Result<Self> {
        Self::new(bundle.name, bundle.listing())
    }

    /// Returns the name of the pack in a folder or a zip, if it holds one.
    pub(crate) fn name_at(path: &Path) -> Option<Text> {
        let text = if zip_file::is_zip(path) {
            zip_file::read(path).ok()?.texts.remove(MANIFEST_FILE)?
        } else {
            let root = dunce::canonicalize(path).ok().filter(|root| root.join(MANIFEST_FILE).is_file())?;
            folder::read(&root, &root.join(MANIFEST_FILE))
        };
        Manifest::name_in(&TextFile::from_text(&"".into(), MANIFEST_FILE, text).tree().ok()?).ok()
    }

    /// Makes a pack from its files. Until the manifest has given the pack's name, messages call it `stand_in`.
    fn new(stand_in: &str, Listing { texts, assets, notices }: Listing) -> Result<Self> {
        // Some systems would find the file and others not, so none does.
        if let Some(path) = texts.keys().find(|path| paths::rightly_cased(path) != **path) {
            let error = Diagnostic::error(format!("the name of `{stand_in}/{path}` is in the wrong case"));
            return Err(error.help(format!("rename it `{}`", paths::rightly_cased(path))));
        }
        let manifest_tree = |name: &Text| {
            TextFile::from_text(
                name,
                MANIFEST_FILE,
                texts.get(MANIFEST_FILE).cloned().unwrap_or(Err(FileProblem::Missing)),
            )
            .tree()
        };
        let name = Manifest::name_in(&manifest_tree(&stand_in.into())?)?;
        let manifest = Rc::new(Manifest::read(&manifest_tree(&name)?)?);
        let files =
            texts.into_iter().map(|(path, text)| (path.clone(), Rc::new(TextFile::from_text(&name, &path, text))));
        Ok(Self {
            files: Rc::new(files.collect()),
            assets: Rc::new(assets.into_iter().map(|(path, bytes_at)| (path, bytes_at.into())).collect()),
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

    /// Returns the names of the packs that this one uses only if they are there.
    pub fn optional_dependencies(&self) -> impl Iterator<Item = &Text> {
        self.manifest.depends.iter().filter(|needed| needed.optional).map(|needed| &needed.name)
    }

    pub fn id(&self) -> Option<&Text> {
        self.manifest.id.as_ref()
    }

    /// Returns the name that players see.
    pub fn title(&self) -> &Text {
        self.manifest.title.as_ref().unwrap_or(&self.name)
    }

    pub fn description(&self) -> Option<&Text> {
        self.manifest.description.as_ref()
    }

    pub fn authors(&self) -> &[Text] {
        &self.manifest.authors
    }

    /// Returns the names of the packs that this one cannot do without.
    pub fn needed_packs(&self) -> impl Iterator<Item = &Text> {
        self.manifest.depends.iter().filter(|needed| !needed.optional).map(|needed| &needed.name)
    }

    /// Says whether its version comes after another, which is none if it cannot be read.
    pub fn is_newer_than(&self, version: &str) -> bool {
        version.parse().is_ok_and(|version| self.manifest.version.cmp_precedence(&version).is_gt())
    }

    /// Says whether the pack is older than a version. It is not if that is no version.
    pub fn is_older_than(&self, version: &str) -> bool {
        semver::Version::parse(version).is_ok_and(|version| self.manifest.version < version)
    }

    pub fn version(&self) -> String {
        self.manifest.version.to_string()
    }

    /// Returns the path of the pack's folder or zip, or says that it is bundled.
    pub fn location_text(&self) -> String {
        self.place.as_ref().map_or("(bundled)".to_owned(), |place| place.display().to_string())
    }

    pub fn is_bundled(&self) -> bool {
        self.place.is_none()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.place.as_deref().filter(|_| !self.is_zip)
    }

    /// Returns a finding for each of its folders that is passed over for a slip in its name.
    pub fn check_folders(&self) -> Vec<Diagnostic> {
        let finding = |(name, meant)| {
            Diagnostic::error(format!("nothing reads the folder {}/{name}", self.name))
                .help(format!("did you mean `{meant}`?"))
        };
        self.folder().map(folder::misnamed).unwrap_or_default().into_iter().map(finding).collect()
    }

    /// Returns a finding for each of its files whose name some system cannot hold, or cannot tell from another's.
    pub fn check_file_names(&self) -> Vec<Diagnostic> {
        let paths = self.files.keys().chain(self.assets.keys()).chain(self.notices.keys());
        let place = |path| Location::new(&Source::new(&self.name, path, String::new()), None);
        portable::problems(paths.map(String::as_str)).into_iter().map(|(path, error)| error.at(place(path))).collect()
    }

    /// Returns the paths of its scripts and data files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Returns a script or a data file. It is None if there is no such file, and an error if the file is not text.
    pub fn source(&self, path: &str) -> Option<Result<Rc<Source>>> {
        self.files.get(path).map(|file| file.source())
    }
}
