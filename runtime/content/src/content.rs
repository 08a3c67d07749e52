//! The loaded packs, and finding things in them by name.

use std::rc::Rc;

use orrery_sim::{Material, MaterialId, World};

use crate::layers::Resolver;
use crate::manifest::{self, Manifest};
use crate::pack::File;
use crate::{
    Actions, Blueprint, Diagnostic, Field, Flaw, Location, Name, Node, Origin, Pack, PackId, Result, Scene, Source,
    Value, folder, looks, suggest,
};

/// What a file holds, which its folder tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Behaviour,
    Module,
    Prefab,
    Scene,
    Material,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Behaviour, Self::Module, Self::Prefab, Self::Scene, Self::Material];

    /// The kind and name of the file at a path in a pack.
    pub fn of(pack: &str, path: &str) -> Option<(Self, Name)> {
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
        }
    }

    fn name_at(self, path: &str) -> Option<&str> {
        let (_, folder, endings) = self.traits();
        endings.iter().find_map(|ending| path.strip_prefix(folder)?.strip_suffix(ending))
    }
}

/// The loaded packs as they stand. Cheap to copy, so a save is tried on a copy.
#[derive(Clone, Debug)]
pub struct Content {
    packs: Vec<Pack>,
    main: PackId,
    actions: Rc<Actions>,
}

impl Content {
    pub(crate) fn new(packs: Vec<Pack>, main: &str) -> Result<Self> {
        let main = PackId(packs.iter().position(|pack| *pack.name == *main).unwrap_or_default());
        Ok(Self { actions: Rc::new(Actions::gather(&packs)?), packs, main })
    }

    /// In load order.
    pub fn packs(&self) -> &[Pack] {
        &self.packs
    }

    /// The one that was asked for.
    pub fn main(&self) -> &Pack {
        &self.packs[self.main.0]
    }

    pub fn pack_id(&self, name: &str) -> Result<PackId> {
        self.packs.iter().position(|pack| *pack.name == *name).map(PackId).ok_or_else(|| {
            let loaded = suggest(name, self.packs.iter().map(|pack| &pack.name));
            Diagnostic::error(format!("no pack `{name}` is loaded"))
                .help(format!("add it to [depends] in pack.toml, or {loaded}"))
        })
    }

    pub fn actions(&self) -> &Actions {
        &self.actions
    }

    /// Every pack's autoloads, in load order.
    pub fn autoloads(&self) -> impl Iterator<Item = &(Name, Origin)> {
        self.packs.iter().flat_map(|pack| &pack.manifest.autoload)
    }

    /// Where the game starts. None if the pack neither names a scene nor has one.
    pub fn start_scene(&self) -> Result<Option<Name>> {
        let main = self.main();
        if let Some((name, origin)) = &main.manifest.scene {
            self.check_exists(Kind::Scene, name).map_err(|error| origin.blame(error))?;
            return Ok(Some(name.clone()));
        }
        Ok(main.paths().any(|path| path.starts_with("scenes/")).then(|| Name::qualify("main", &main.name)))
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
        self.packs.iter().find(|found| *found.name == *pack)?.source(path)
    }

    /// The script at a path in a pack, given without its ending.
    pub fn script_at(&self, pack: &str, stem: &str) -> Result<Rc<Source>> {
        let (folder, bare) = stem.split_at(stem.find('/').map_or(0, |slash| slash + 1));
        self.find(&Name::qualify(&format!("{pack}:{bare}"), pack), ("module", folder, Kind::Module.traits().2))?
            .source()
    }

    pub fn material(&self, name: &Name) -> Result<Material> {
        looks::material(Field::new(name.bare(), &self.tree(Kind::Material, name)?))
    }

    pub fn prefab(&self, name: &Name) -> Result<Rc<Blueprint>> {
        let file = self.tree(Kind::Prefab, name)?;
        let reference = ("prefab".into(), file.with(Value::String(name.text().clone())));
        Resolver::new(self).object(name.bare(), &file.with(Value::Table([reference].into())))
    }

    /// The object that a script's table describes.
    pub fn describe(&self, description: &Node) -> Result<Rc<Blueprint>> {
        Resolver::new(self).object("description", description)
    }

    pub fn scene(&self, name: &Name) -> Result<Scene> {
        Scene::read(self, Field::new(name.bare(), &self.tree(Kind::Scene, name)?))
    }

    /// Checks that a file at this path would be read.
    pub fn check_path(path: &str) -> Result<()> {
        if folder::is_text_file(path) && !path.contains("//") {
            return Ok(());
        }
        let error = Diagnostic::error(format!("`{path}` is not the path of a script or a data file in the pack"));
        Err(error.help("give one such as \"behaviours/spinner.lua\" or \"prefabs/ship.toml\""))
    }

    /// Takes in a new version of a file. Of a manifest, only the input and the start scene can change.
    pub fn replace(&mut self, source: Rc<Source>) -> Result<()> {
        let id = self.pack_id(&source.pack)?;
        let file = File::new(source.clone());
        if source.path() == manifest::FILE {
            let manifest = Manifest::read(&file.tree()?)?;
            let mut packs = self.packs.clone();
            packs[id.0].manifest = Rc::new(manifest);
            self.actions = Rc::new(Actions::gather(&packs)?);
            self.packs = packs;
        }
        Rc::make_mut(&mut self.packs[id.0].files).insert(source.path().to_owned(), Rc::new(file));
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

    /// Whether the manifests differ from those of `other` in what is read only as the game starts.
    pub fn needs_restart_since(&self, other: &Self) -> bool {
        let at_start = |pack: &Pack| {
            let Manifest { name, autoload, depends, .. } = &*pack.manifest;
            let autoload: Vec<_> = autoload.iter().map(|(name, _)| name.clone()).collect();
            (name.clone(), autoload, depends.iter().map(|needed| needed.name.clone()).collect::<Vec<_>>())
        };
        !self.packs.iter().map(at_start).eq(other.packs.iter().map(at_start))
    }

    pub(crate) fn tree(&self, kind: Kind, name: &Name) -> Result<Node> {
        self.file(kind, name)?.tree()
    }

    pub(crate) fn material_in(&self, world: &mut World, name: &Name) -> Result<MaterialId> {
        match world.materials.id(name.text()) {
            Some(id) => Ok(id),
            None => Ok(world.materials.define(name.text(), self.material(name)?)),
        }
    }

    fn file(&self, kind: Kind, name: &Name) -> Result<&File> {
        self.find(name, kind.traits())
    }

    fn find(&self, name: &Name, (noun, folder, endings): (&str, &str, &[&str])) -> Result<&File> {
        let pack = &self.packs[self.pack_id(name.pack())?.0];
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
