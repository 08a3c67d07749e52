//! The packs of a run, together: finding them, their load order, their patches, and looking things up in them by name.
//!
//! It may use `pack` and the modules below that.

pub(crate) mod assets;
pub(crate) mod conflicts;
mod data_files;
pub(crate) mod finding;
mod fonts;
mod languages;
pub(crate) mod load_order;
pub(crate) mod lookup;
pub(crate) mod mods;
pub(crate) mod patches;
pub(crate) mod pruning;
mod scripted;
mod shared_buttons;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::assets::AssetProblems;
pub use self::assets::{ShaderList, ShaderUse};
use self::languages::Bundles;
use self::mods::Unloaded;
use self::patches::Patches;
use self::scripted::ScriptedPatches;
use crate::data::tree::Origin;
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::{FileProblem, Source, patch_target};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files::paths::{self, MANIFEST_FILE};
use crate::pack::actions::Actions;
use crate::pack::manifest::Manifest;
use crate::pack::{Pack, TextFile};

/// The loaded packs as they stand. Cheap to copy, so a save is tried on a copy.
#[derive(Clone, Debug)]
pub struct Content {
    pub(crate) packs: Vec<Pack>,
    /// Each pack's index in the load order.
    pub(crate) places: Rc<FxHashMap<Text, usize>>,
    main: Text,
    /// The main pack and those that it cannot do without. The rest are mods.
    required: Rc<BTreeSet<Text>>,
    unloaded: Rc<Unloaded>,
    actions: Rc<Actions>,
    pub(crate) patches: Rc<Patches>,
    scripted: Rc<ScriptedPatches>,
    pub(crate) problems: Rc<AssetProblems>,
    /// The shaders that descriptions have named, if they are being listed.
    pub(crate) shaders_named: Option<ShaderList>,
    bundles: Rc<Bundles>,
    /// How many assets have been decoded for this content and its copies.
    decode_count: Rc<Cell<u64>>,
    has_deleted_files: bool,
}

impl Content {
    pub(crate) fn new(packs: Vec<Pack>, main: Text, required: BTreeSet<Text>, unloaded: Unloaded) -> Result<Self> {
        let (places, actions, patches) = Default::default();
        let mut content = Self {
            packs,
            places,
            main,
            required: Rc::new(required),
            unloaded: Rc::new(unloaded),
            scripted: Rc::default(),
            actions,
            patches,
            problems: Rc::default(),
            shaders_named: None,
            bundles: Rc::default(),
            decode_count: Rc::default(),
            has_deleted_files: false,
        };
        content.index()?;
        Ok(content)
    }

    /// Gathers the packs' patches and actions. A mod that rebinds an unknown action is left out.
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

    pub fn is_mod(&self, pack: &str) -> bool {
        !self.required.contains(pack)
    }

    /// Returns the packs in load order.
    pub fn packs(&self) -> &[Pack] {
        &self.packs
    }

    /// Returns the pack that was asked for.
    pub fn main(&self) -> &Pack {
        &self.packs[self.places[&self.main]]
    }

    pub fn pack(&self, name: &str) -> Result<&Pack> {
        Ok(&self.packs[self.load_index(name)?])
    }

    /// Returns a pack's index in the load order.
    pub fn load_index(&self, name: &str) -> Result<usize> {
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

    /// Returns every pack's autoloads, in load order.
    pub fn autoloads(&self) -> impl Iterator<Item = &(Name, Origin)> {
        self.packs.iter().flat_map(Pack::autoloads)
    }

    /// Checks that a file at this path would be read.
    pub fn check_path(path: &str) -> Result<()> {
        if (paths::is_text_file(path) || paths::is_asset(path)) && !path.contains("//") {
            return Ok(());
        }
        let error = Diagnostic::error(format!("`{path}` is not the path of a script or a data file in the pack"));
        Err(error.help("give one such as \"behaviours/spinner.lua\" or \"prefabs/ship.toml\""))
    }

    /// Takes in a new version of a file. What a manifest says of other packs takes opening the packs again.
    pub fn replace(&mut self, source: Rc<Source>) -> Result<()> {
        let place = self.load_index(&source.pack)?;
        let file = TextFile::new(source.clone());
        self.target_of(&source)?;
        if source.path() == MANIFEST_FILE {
            let manifest = Manifest::read(&file.tree()?)?;
            let mut packs = self.packs.clone();
            packs[place].manifest = Rc::new(manifest);
            self.actions = Rc::new(Actions::gather(&packs)?);
            self.packs = packs;
        }
        Rc::make_mut(&mut self.packs[place].files).insert(source.path().to_owned(), Rc::new(file));
        if patch_target(source.path()).is_some() {
            self.patches = Rc::new(Patches::gather(&self.packs));
        }
        Ok(())
    }

    /// Takes note that a script or a data file has been deleted. A patch no longer applies. Any other file's last good
    /// version still serves, and each use of it is noted as a problem.
    pub fn delete(&mut self, pack: &str, path: &str) -> Result<()> {
        let place = self.load_index(pack)?;
        if patch_target(path).is_some() {
            return self.forget(pack, path);
        }
        Rc::make_mut(&mut self.packs[place].files)
            .entry(path.to_owned())
            .and_modify(|file| *file = file.deleted().into());
        self.has_deleted_files = true;
        Ok(())
    }

    /// Says whether any file has been deleted as the game ran.
    pub fn has_deleted_files(&self) -> bool {
        self.has_deleted_files
    }

    pub fn is_deleted(&self, label: &str) -> bool {
        let file = label.split_once('/').and_then(|(pack, path)| self.pack(pack).ok()?.files.get(path));
        file.is_some_and(|file| file.is_deleted)
    }

    /// Takes a file out, as if it had never been there.
    pub fn forget(&mut self, pack: &str, path: &str) -> Result<()> {
        let place = self.load_index(pack)?;
        Rc::make_mut(&mut self.packs[place].files).remove(path);
        Rc::make_mut(&mut self.packs[place].assets).remove(path);
        self.patches = Rc::new(Patches::gather(&self.packs));
        Ok(())
    }

    /// Returns a copy with only the mods that `is_wanted` picks. A pack that `running` has too is as it is there.
    pub fn with_only(&self, is_wanted: impl Fn(&str) -> bool, running: &Self) -> Result<Self> {
        let mut copy = self.clone();
        copy.packs.retain(|pack| !self.is_mod(&pack.name) || is_wanted(&pack.name));
        for pack in &mut copy.packs {
            *pack = running.pack(&pack.name).unwrap_or(pack).clone();
        }
        copy.index().map(|()| copy)
    }

    pub fn has_mods(&self) -> bool {
        self.packs.len() > self.required.len()
    }

    /// Says whether a file has a version that can be used.
    pub fn has_good(&self, label: &str) -> bool {
        matches!(self.source_by_label(label), Some(Ok(_)))
    }

    /// Records whether a file that has no good version is there, so that errors about its use can say so.
    pub fn note_unusable(&mut self, label: &str, exists: bool) {
        let Some((pack, path)) = label.split_once('/').filter(|_| !self.has_good(label)) else { return };
        for pack in self.packs.iter_mut().filter(|found| *found.name == *pack) {
            let (file, files) =
                (TextFile::from_text(&pack.name, path, Err(FileProblem::NeverGood)), Rc::make_mut(&mut pack.files));
            if exists {
                files.insert(path.to_owned(), Rc::new(file))
            } else {
                files.remove(path)
            };
        }
    }

    /// Says whether the manifests differ from those of `other` in what decides which packs and autoloads there are.
    pub fn needs_reopening_since(&self, other: &Self) -> bool {
        let at_start = |pack: &Pack| {
            let Manifest { name, version, autoload, depends, conflicts, .. } = &*pack.manifest;
            let conflicts: Vec<_> = conflicts.iter().map(|(name, _)| name.clone()).collect();
            let autoload: Vec<_> = autoload.iter().map(|(name, _)| name.clone()).collect();
            let depends: Vec<_> = depends.iter().map(|it| (it.name.clone(), it.version.clone(), it.optional)).collect();
            (name.clone(), version.clone(), autoload, depends, conflicts)
        };
        !self.packs.iter().map(at_start).eq(other.packs.iter().map(at_start))
    }
}
