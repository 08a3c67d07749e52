//! Finding the packs of a run: the one asked for, its mods, and all that they depend on.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::Content;
use super::load_order::{self, LeftOut};
use super::mods::Unloaded;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files::{Bundle, folder, zip_file};
use crate::pack::Pack;

/// The pack that every other depends on.
pub(crate) const STD: &str = "std";

/// Says which packs to load.
#[derive(Clone, Default)]
pub struct LoadRequest {
    /// A folder, a zip, or the name of a bundle.
    pub pack: PathBuf,
    /// `pack` is a bundle's name, even if there is a folder of that name.
    pub is_bundled: bool,
    /// The mods to load. Each is a folder, a zip, or the name of a bundle.
    pub mods: Vec<PathBuf>,
    /// Whether the pack's own `mods/` is loaded.
    pub with_mods_folder: bool,
    /// A folder of mods to load in place of the pack's own `mods/`.
    pub mods_folder: Option<PathBuf>,
    /// The user's data folder, in which the pack has `NAME/mods`.
    pub data: Option<PathBuf>,
    pub bundles: &'static [Bundle],
}

impl LoadRequest {
    /// Opens the packs. A mod that cannot load is left out, and [`Content::left_out`] says why.
    pub fn open(&self) -> Result<Content> {
        self.open_over(&[])
    }

    /// Does as [`LoadRequest::open`], for a game that is running on `running`. A mod that was named may have gone
    /// since.
    pub fn reopen(&self, running: &Content) -> Result<Content> {
        let is_there = |path: &&PathBuf| path.exists() || self.bundle(path).is_some();
        let pack = running.main().place.clone().unwrap_or_else(|| self.pack.clone());
        Self { pack, mods: self.mods.iter().filter(is_there).cloned().collect(), ..self.clone() }
            .open_over(running.packs())
    }

    fn open_over(&self, running: &[Pack]) -> Result<Content> {
        let bundle = self.bundle(&self.pack).filter(|_| self.is_bundled);
        let main = bundle.map_or_else(|| self.pack_at(&self.pack, running), Pack::from_bundle)?;
        let (name, mod_folders) = (main.name.clone(), self.mod_folders(&main));
        let (near, examples) = (near(&main), self.examples_for(&main));
        let (packs, unloaded) = (BTreeMap::from([(name.clone(), main)]), Unloaded::default());
        let mut search = PackSearch { request: self, running, near, neighbours: None, packs, unloaded };
        for path in &self.mods {
            // One that is not there at all is a slip on the command line.
            match self.pack_at(path, running) {
                Err(error) if !path.exists() => return Err(error),
                opened => {
                    let parent = opened.as_ref().ok().and_then(|pack| Some(pack.place.as_ref()?.parent()?.to_owned()));
                    search.near.extend(parent.filter(|parent| !search.near.contains(parent)));
                    search.add_mod(path, opened);
                }
            }
        }
        let paths = mod_folders.iter().flat_map(|folder| mods_in(folder));
        let mut dropped_in: Vec<_> =
            paths.map(|path| (self.pack_at(&path, running).and_then(unless_std), path)).collect();
        // Of two copies the first is kept, and players drop in updates beside what they had.
        dropped_in.sort_by_key(|(opened, _)| Reverse(opened.as_ref().ok().map(|pack| pack.manifest.version.clone())));
        for (opened, path) in dropped_in {
            let is_other_version = |pack: &Pack| {
                search.packs.get(&pack.name).is_some_and(|it| it.manifest.version != pack.manifest.version)
            };
            match opened {
                Ok(pack) if pack.name != name && is_other_version(&pack) => search.unloaded.superseded.push(pack),
                opened => search.add_mod(&path, opened),
            }
        }
        let unloadable = search.add_dependencies();
        let PackSearch { packs: mut found, mut unloaded, .. } = search;
        let (packs, required) = load_order::arrange(found.clone(), &name, &unloadable, &mut unloaded.left_out)?;
        for example in examples.into_iter().filter(|example| !unloadable.contains_key(&example.name)) {
            if let Entry::Vacant(place) = found.entry(example.name.clone()) {
                unloaded.examples.insert(place.insert(example).name.clone());
            }
        }
        packs.iter().for_each(|pack| drop(found.remove(&pack.name)));
        Content::new(packs, name, required, Unloaded { packs: found, ..unloaded })
    }

    /// Opens the one pack that was asked for, without those that it depends on.
    pub fn open_alone(&self) -> Result<Pack> {
        self.pack_at(&self.pack, &[])
    }

    /// Returns the bundled mods of a bundled game. Each has the game's name and a hyphen before its own.
    fn examples_for(&self, game: &Pack) -> Vec<Pack> {
        let prefix = format!("{}-", game.name);
        let bundles = self.bundles.iter().filter(|it| game.is_bundled() && it.name.starts_with(&prefix));
        bundles.filter(|_| self.with_mods_folder).filter_map(|bundle| Pack::from_bundle(bundle).ok()).collect()
    }

    /// Returns the folders that players drop mods into, whether or not they exist.
    pub fn mod_folders(&self, main: &Pack) -> Vec<PathBuf> {
        let own = main.folder().filter(|_| self.with_mods_folder).map(|folder| folder.join("mods"));
        self.mods_folder
            .clone()
            .or(own)
            .into_iter()
            .chain(self.data.as_ref().map(|data| data.join(&*main.name).join("mods")))
            .collect()
    }

    fn bundle(&self, name: &Path) -> Option<&Bundle> {
        self.bundles.iter().find(|bundle| Path::new(bundle.name) == name)
    }

    fn pack_at(&self, path: &Path, running: &[Pack]) -> Result<Pack> {
        if let Some(pack) = running_at(path, running) {
            return Ok(pack);
        }
        if zip_file::is_zip(path) || folder::has_manifest(path) {
            return Pack::open(path);
        }
        if let Some(bundle) = self.bundle(path) {
            return Pack::from_bundle(bundle);
        }
        // As unzipping leaves it: in a folder of its own.
        if let [only] = &mods_in(path)[..]
            && folder::has_manifest(only)
            && path.parent().is_some_and(|parent| parent.ends_with("mods"))
        {
            return self.pack_at(only, running);
        }
        let shown = path.display();
        Err(if path.is_dir() {
            Diagnostic::error(format!("`{shown}` has no pack.toml"))
                .help("a pack is a folder with a pack.toml that holds name = \"my-game\"")
        } else if path.exists() {
            Diagnostic::error(format!("`{shown}` is a file, not a pack"))
                .help("give a .zip, or the folder that holds pack.toml")
        } else {
            let bundled = suggest(&shown.to_string(), self.bundles.iter().map(|bundle| bundle.name));
            Diagnostic::error(format!("there is no folder, zip or bundled pack `{shown}`"))
                .help(format!("give the folder that holds pack.toml, or a bundled pack: {bundled}"))
        })
    }
}

/// Returns the running pack that lies in a folder. That has the last good version of each file, and opening it again
/// could let in a bad save. A pack whose manifest has since given it another name counts as another pack.
fn running_at(folder: &Path, running: &[Pack]) -> Option<Pack> {
    let folder = running.first().and_then(|_| dunce::canonicalize(folder).ok())?;
    running.iter().find(|pack| pack.folder() == Some(&folder) && pack.name == pack.manifest.name).cloned()
}

/// Refuses a mod that is named `std`, which would take the place of what every game stands on.
fn unless_std(pack: Pack) -> Result<Pack> {
    if *pack.name != *STD {
        return Ok(pack);
    }
    let error = pack.manifest.name_origin.error("`std` is the standard library's name");
    Err(error.help("give the mod a name of its own, and change `std` with files in patches/std/"))
}

/// Returns the zips and the folders with something in them, sorted. All else there is stray.
pub(crate) fn mods_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.') && entry.file_name() != "__MACOSX");
    let is_mod =
        |path: &PathBuf| zip_file::is_zip(path) || path.read_dir().is_ok_and(|mut inner| inner.next().is_some());
    let mut mods: Vec<_> = visible.map(|entry| entry.path()).filter(is_mod).collect();
    mods.sort_unstable();
    mods
}

/// Returns the folders to look for dependencies in: the one that holds the pack and, from a game's `mods/`, the game's.
fn near(main: &Pack) -> Vec<PathBuf> {
    let parent = main.place.as_deref().and_then(Path::parent);
    let beside_game = parent.filter(|parent| parent.ends_with("mods")).and_then(|mods| mods.parent()?.parent());
    parent.into_iter().chain(beside_game).map(Path::to_owned).collect()
}

struct PackSearch<'a> {
    request: &'a LoadRequest,
    running: &'a [Pack],
    near: Vec<PathBuf>,
    /// The packs in `near` by name, once they have had to be listed.
    neighbours: Option<BTreeMap<Text, PathBuf>>,
    packs: BTreeMap<Text, Pack>,
    unloaded: Unloaded,
}

impl PackSearch<'_> {
    fn add_mod(&mut self, path: &Path, opened: Result<Pack>) {
        let label = path.file_name().unwrap_or_default().to_string_lossy();
        let error = match opened.map(|pack| (self.packs.get(&pack.name), pack)) {
            Ok((None, pack)) => return drop(self.packs.insert(pack.name.clone(), pack)),
            Ok((Some(known), pack)) if known.place == pack.place => return,
            Ok((Some(known), pack)) => {
                let message = format!(
                    "two packs are named `{}`: {} and {}",
                    pack.name,
                    known.location_text(),
                    pack.location_text()
                );
                pack.manifest.name_origin.error(message).help("keep one of them")
            }
            Err(error) => error,
        };
        self.unloaded.left_out.push(LeftOut::broken(label.into(), error));
    }

    /// Returns the errors of those that were found but cannot load.
    fn add_dependencies(&mut self) -> BTreeMap<Text, Diagnostic> {
        let needs = |pack: &Pack| pack.manifest.depends.iter().map(|needed| needed.name.clone()).collect::<Vec<_>>();
        let mut pending: Vec<Text> = self.packs.values().flat_map(needs).chain([STD.into()]).collect();
        let mut unloadable = BTreeMap::new();
        while let Some(name) = pending.pop() {
            match (!self.packs.contains_key(&name) && !unloadable.contains_key(&name))
                .then(|| self.find(&name))
                .flatten()
            {
                Some(Ok(pack)) => {
                    pending.extend(needs(&pack));
                    self.packs.insert(name, pack);
                }
                Some(Err(error)) => drop(unloadable.insert(name, error)),
                None => {}
            }
        }
        unloadable
    }

    fn find(&mut self, name: &str) -> Option<Result<Pack>> {
        // A folder of that name counts even if its manifest is broken, so that the user hears what is wrong with it.
        let is_namesake = |folder: &PathBuf| {
            folder::has_manifest(folder) && Pack::name_at(folder).is_none_or(|found| *found == *name)
        };
        let mut place = self.near.iter().map(|parent| parent.join(name)).find(is_namesake);
        // Every pack needs `std`, and none should pay for a search of its neighbours.
        if place.is_none() && name != STD {
            let listed = || {
                self.near
                    .iter()
                    .flat_map(|parent| mods_in(parent))
                    .rev()
                    .filter_map(|path| Some((Pack::name_at(&path)?, path)))
                    .collect()
            };
            place = self.neighbours.get_or_insert_with(listed).get(name).cloned();
        }
        let bundled = || self.request.bundles.iter().find(|bundle| bundle.name == name).map(Pack::from_bundle);
        place.map(|place| self.request.pack_at(&place, self.running)).or_else(bundled)
    }
}
