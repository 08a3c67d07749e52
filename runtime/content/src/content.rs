//! The loaded packs, and finding things in them by name.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::layers::Resolver;
use crate::manifest::{self, Manifest};
use crate::pack::File;
use crate::patches::{self, Patches};
use crate::{
    Actions, Blueprint, Diagnostic, Entry, Flaw, Location, Name, Node, Origin, Pack, Result, Scene, Source, Text,
    Value, folder, load_order, suggest,
};

/// What a file holds, which its folder tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Behaviour,
    Module,
    Prefab,
    Scene,
    Material,
    Sky,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Behaviour, Self::Module, Self::Prefab, Self::Scene, Self::Material, Self::Sky];

    /// The kind and name of the file at a path in a pack, or of the one that it patches.
    pub fn of(pack: &str, path: &str) -> Option<(Self, Name)> {
        let (pack, path) = patches::target(path).unwrap_or((pack, path));
        Self::ALL
            .into_iter()
            .find_map(|kind| Some((kind, Name::qualify(&format!("{pack}:{}", kind.name_at(path)?), pack))))
    }

    /// Its noun, its folder and its files' endings.
    fn traits(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Behaviour => ("behaviour", "behaviours/", &[".lua", ".luau"]),
            Self::Module => ("module", "lib/", &[".lua", ".luau"]),
            Self::Prefab => ("prefab", "prefabs/", &[".toml"]),
            Self::Scene => ("scene", "scenes/", &[".toml"]),
            Self::Material => ("material", "materials/", &[".toml"]),
            Self::Sky => ("sky", "skies/", &[".toml"]),
        }
    }

    /// Of the file of that name, within its pack.
    pub fn path_of(self, name: &Name) -> String {
        let (_, folder, endings) = self.traits();
        [folder, name.bare(), endings[0]].concat()
    }

    fn name_at(self, path: &str) -> Option<&str> {
        let (_, folder, endings) = self.traits();
        endings.iter().find_map(|ending| path.strip_prefix(folder)?.strip_suffix(ending))
    }
}

/// The loaded packs as they stand. Cheap to copy, so a save is tried on a copy.
#[derive(Clone, Debug)]
pub struct Content {
    pub(crate) packs: Vec<Pack>,
    /// Each pack's place in the load order.
    places: Rc<FxHashMap<Text, usize>>,
    main: Text,
    /// The main pack and those that it cannot do without. The rest are mods.
    required: Rc<BTreeSet<Text>>,
    left_out: Vec<Diagnostic>,
    actions: Rc<Actions>,
    pub(crate) patches: Rc<Patches>,
    pub(crate) problems: Rc<crate::assets::Problems>,
    /// The mods that the player has turned off.
    turned_off: Vec<Text>,
}

impl Content {
    pub(crate) fn new(
        packs: Vec<Pack>,
        main: Text,
        required: BTreeSet<Text>,
        left_out: Vec<Diagnostic>,
    ) -> Result<Self> {
        let (places, actions, patches) = Default::default();
        let mut content = Self {
            packs,
            places,
            main,
            required: Rc::new(required),
            left_out,
            actions,
            patches,
            problems: Rc::default(),
            turned_off: Vec::new(),
        };
        content.index()?;
        Ok(content)
    }

    /// A mod that rebinds an unknown action is left out.
    fn index(&mut self) -> Result<()> {
        self.places = Rc::new(self.packs.iter().map(|pack| pack.name.clone()).zip(0..).collect());
        self.patches = Rc::new(Patches::gather(&self.packs));
        match Actions::gather(&self.packs) {
            Ok(actions) => self.actions = Rc::new(actions),
            Err(error) => {
                match error.location.as_ref().map(|at| at.source.pack.clone()).filter(|pack| self.is_mod(pack)) {
                    Some(pack) => self.leave_out([(pack, error)])?,
                    None => return Err(error),
                }
            }
        }
        Ok(())
    }

    /// Takes out mods, each for a reason, and with them the mods that need them.
    pub fn leave_out(&mut self, mods: impl IntoIterator<Item = (Text, Diagnostic)>) -> Result<()> {
        let mods: BTreeMap<_, _> = mods.into_iter().collect();
        let rest = self
            .packs
            .iter()
            .filter(|pack| !mods.contains_key(&pack.name))
            .map(|pack| (pack.name.clone(), pack.clone()));
        self.packs = load_order::arrange(rest.collect(), &self.main, &mods, &mut self.left_out)?.0;
        self.index()
    }

    /// Takes out the mods of these names, which is no error, and those that need them.
    pub fn turn_off(&mut self, names: &[Text]) -> Result<()> {
        let is_there = |name: &&Text| {
            self.is_mod(name) && (self.has_pack(name) || self.reasons().any(|(found, _)| *found == ***name))
        };
        let off: Vec<_> = names.iter().filter(is_there).cloned().collect();
        self.leave_out(off.iter().map(|name| (name.clone(), Diagnostic::error(""))))?;
        self.left_out.retain(|reason| !off.iter().any(|name| **name == *load_order::name_and_cause(reason).0));
        self.turned_off.extend(off);
        Ok(())
    }

    pub fn turned_off(&self) -> &[Text] {
        &self.turned_off
    }

    /// The name of each mod that was left out, and why.
    pub fn reasons(&self) -> impl Iterator<Item = (&str, Diagnostic)> {
        self.left_out.iter().map(|reason| {
            let (name, cause) = load_order::name_and_cause(reason);
            (name, Diagnostic { message: cause.to_owned(), ..reason.clone() })
        })
    }

    /// The names of all files of a kind, in load order.
    pub fn names_of(&self, kind: Kind) -> Vec<Name> {
        let names = self
            .packs
            .iter()
            .flat_map(|pack| pack.paths().filter_map(|path| Some(Name::qualify(kind.name_at(path)?, &pack.name))));
        names.collect()
    }

    /// Why each mod that is not loaded was left out.
    pub fn left_out(&self) -> &[Diagnostic] {
        &self.left_out
    }

    pub fn is_mod(&self, pack: &str) -> bool {
        !self.required.contains(pack)
    }

    /// Takes from `running` the last good files of each pack that is still in the same folder, so that opening the
    /// packs again does not let in a bad save.
    pub(crate) fn keep_files_of(&mut self, running: &Self) -> Result<()> {
        for pack in self.packs.iter_mut().filter(|pack| pack.folder().is_some()) {
            if let Some(old) = running.pack(&pack.name).ok().filter(|old| old.place == pack.place) {
                pack.files = old.files.clone();
                pack.assets = old.assets.clone();
            }
        }
        self.index()
    }

    /// In load order.
    pub fn packs(&self) -> &[Pack] {
        &self.packs
    }

    /// The one that was asked for.
    pub fn main(&self) -> &Pack {
        &self.packs[self.places[&self.main]]
    }

    pub fn pack(&self, name: &str) -> Result<&Pack> {
        Ok(&self.packs[self.place_of(name)?])
    }

    /// In the load order.
    pub fn place_of(&self, name: &str) -> Result<usize> {
        self.places.get(name).copied().ok_or_else(|| {
            let loaded = suggest(name, self.packs.iter().map(|pack| &pack.name));
            Diagnostic::error(format!("no pack `{name}` is loaded"))
                .help(format!("add it to [depends] in pack.toml, or {loaded}"))
        })
    }

    pub fn has_pack(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn actions(&self) -> &Actions {
        &self.actions
    }

    /// Every pack's autoloads, in load order.
    pub fn autoloads(&self) -> impl Iterator<Item = &(Name, Origin)> {
        self.packs.iter().flat_map(Pack::autoloads)
    }

    /// Where the game starts: in the main pack's scene or, if that is a mod with none, in that of the game that it
    /// depends on. None if there is no scene at all.
    pub fn start_scene(&self) -> Result<Option<Name>> {
        for pack in self.packs.iter().rev().filter(|pack| !self.is_mod(&pack.name)) {
            let main = Name::qualify("main", &pack.name);
            if let Some((name, origin)) = &pack.manifest.scene {
                self.check_exists(Kind::Scene, name).map_err(|error| origin.blame(error))?;
                return Ok(Some(name.clone()));
            } else if self.check_exists(Kind::Scene, &main).is_ok() {
                return Ok(Some(main));
            }
        }
        Ok(self.main().paths().any(|path| path.starts_with("scenes/")).then(|| Name::qualify("main", &self.main)))
    }

    /// A scene named on the command line. A bare name may be of the game that a mod depends on.
    pub fn scene_named(&self, name: &str) -> Name {
        let mut candidates =
            self.packs.iter().rev().filter(|pack| !self.is_mod(&pack.name)).map(|pack| Name::qualify(name, &pack.name));
        candidates
            .find(|name| self.check_exists(Kind::Scene, name).is_ok())
            .unwrap_or_else(|| Name::qualify(name, &self.main))
    }

    pub fn check_exists(&self, kind: Kind, name: &Name) -> Result<()> {
        self.file(kind, name).map(drop)
    }

    pub fn source(&self, kind: Kind, name: &Name) -> Result<Rc<Source>> {
        self.file(kind, name)?.source()
    }

    /// The file that a [`Source::label`] stands for.
    pub fn labelled(&self, label: &str) -> Option<Result<Rc<Source>>> {
        let (pack, path) = label.split_once('/')?;
        self.packs[*self.places.get(pack)?].source(path)
    }

    /// The script at a path in a pack, given without its ending.
    pub fn script_at(&self, pack: &str, stem: &str) -> Result<Rc<Source>> {
        let (folder, bare) = stem.split_at(stem.find('/').map_or(0, |slash| slash + 1));
        self.find(&Name::qualify(&format!("{pack}:{bare}"), pack), ("module", folder, Kind::Module.traits().2))?
            .source()
    }

    pub fn prefab(&self, name: &Name) -> Result<Rc<Blueprint>> {
        let file = self.file(Kind::Prefab, name)?.tree()?;
        let reference = ("prefab".into(), file.with(Value::String(name.text().clone())));
        Resolver::new(self).object(name.bare(), &file.with(Value::Table([reference].into())))
    }

    /// The object that a script's table describes.
    pub fn describe(&self, description: &Node) -> Result<Rc<Blueprint>> {
        Resolver::new(self).object("description", description)
    }

    /// A scene's object, from its descriptions in the scene's file and in each patch. There must be at least one.
    pub fn entry(&self, name: &Text, layers: &[Node]) -> Result<Entry> {
        let table = |key: &Text, node: Node| node.with(Value::Table([(key.clone(), node.clone())].into()));
        let files: Vec<_> = layers.iter().map(|layer| table(&"objects".into(), table(name, layer.clone()))).collect();
        Resolver::new(self).entries_of(&files, "objects")?.pop().ok_or_else(|| Diagnostic::error("no description"))
    }

    pub fn scene(&self, name: &Name) -> Result<Scene> {
        Scene::read(self, name.bare(), &self.trees(Kind::Scene, name)?)
    }

    /// Checks that a file at this path would be read.
    pub fn check_path(path: &str) -> Result<()> {
        if (folder::is_text_file(path) || folder::is_asset(path)) && !path.contains("//") {
            return Ok(());
        }
        let error = Diagnostic::error(format!("`{path}` is not the path of a script or a data file in the pack"));
        Err(error.help("give one such as \"behaviours/spinner.lua\" or \"prefabs/ship.toml\""))
    }

    /// Takes in a new version of a file. What a manifest says of other packs takes opening the packs again.
    pub fn replace(&mut self, source: Rc<Source>) -> Result<()> {
        let place = self.place_of(&source.pack)?;
        let file = File::new(source.clone());
        self.target_of(&source)?;
        if source.path() == manifest::FILE {
            let manifest = Manifest::read(&file.tree()?)?;
            let mut packs = self.packs.clone();
            packs[place].manifest = Rc::new(manifest);
            self.actions = Rc::new(Actions::gather(&packs)?);
            self.packs = packs;
        }
        Rc::make_mut(&mut self.packs[place].files).insert(source.path().to_owned(), Rc::new(file));
        if patches::target(source.path()).is_some() {
            self.patches = Rc::new(Patches::gather(&self.packs));
        }
        Ok(())
    }

    /// Whether a file has a version that can be used.
    pub fn has_good(&self, label: &str) -> bool {
        matches!(self.labelled(label), Some(Ok(_)))
    }

    /// Of a file with no good version, records only whether it is there, so that errors about its use can say so.
    pub fn note_unusable(&mut self, label: &str, exists: bool) {
        let Some((pack, path)) = label.split_once('/').filter(|_| !self.has_good(label)) else { return };
        for pack in self.packs.iter_mut().filter(|found| *found.name == *pack) {
            let (file, files) =
                (File::from_text(&pack.name, path, Err(Flaw::NeverGood)), Rc::make_mut(&mut pack.files));
            if exists {
                files.insert(path.to_owned(), Rc::new(file))
            } else {
                files.remove(path)
            };
        }
    }

    /// Whether the manifests differ from those of `other` in what decides which packs and autoloads there are.
    pub fn needs_reopening_since(&self, other: &Self) -> bool {
        let at_start = |pack: &Pack| {
            let Manifest { name, version, autoload, depends, .. } = &*pack.manifest;
            let autoload: Vec<_> = autoload.iter().map(|(name, _)| name.clone()).collect();
            let depends: Vec<_> = depends.iter().map(|it| (it.name.clone(), it.version.clone(), it.optional)).collect();
            (name.clone(), version.clone(), autoload, depends)
        };
        !self.packs.iter().map(at_start).eq(other.packs.iter().map(at_start))
    }

    /// The file, and then its patches.
    pub fn trees(&self, kind: Kind, name: &Name) -> Result<Vec<Node>> {
        let file = self.file(kind, name)?;
        [file.tree()].into_iter().chain(self.patches.of(&*file.source()?).iter().map(|patch| patch.tree())).collect()
    }

    fn file(&self, kind: Kind, name: &Name) -> Result<&File> {
        self.find(name, kind.traits())
    }

    fn find(&self, name: &Name, (noun, folder, endings): (&str, &str, &[&str])) -> Result<&File> {
        let pack = self.pack(name.pack())?;
        let path = |ending: &str| [folder, name.bare(), ending].concat();
        let mut found = endings.iter().filter_map(|ending| pack.files.get(&path(ending)));
        match (found.next(), found.next()) {
            (Some(file), None) => Ok(file),
            (Some(_), Some(twin)) => {
                let error = Diagnostic::error(format!("the {noun} `{name}` has both a .lua and a .luau file"));
                Err(error.at(Location::new(&twin.source()?, None)).help("keep one of them"))
            }
            (None, _) => {
                let error = format!("unknown {noun} `{name}`: there is no file {}/{}", pack.name, path(endings[0]));
                let known = pack
                    .paths()
                    .filter_map(|path| endings.iter().find_map(|end| path.strip_prefix(folder)?.strip_suffix(end)));
                let known: Vec<_> = known.collect();
                let holder =
                    self.packs.iter().find(|other| endings.iter().any(|end| other.files.contains_key(&path(end))));
                Err(Diagnostic::error(error).help(match holder {
                    Some(other) if folder == "lib/" => format!("did you mean `@{}/{}`?", other.name, name.bare()),
                    Some(other) => format!("did you mean `{}:{}`?", other.name, name.bare()),
                    None if known.is_empty() => "create that file".to_owned(),
                    None => suggest(name.bare(), known),
                }))
            }
        }
    }
}
