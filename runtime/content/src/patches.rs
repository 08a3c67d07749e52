//! Patches: files under `patches/PACK/` that change another pack's.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::pack::File;
use crate::{Content, Diagnostic, Kind, Location, Pack, Result, Source};

/// The pack and the path in it that a patch's path stands for.
pub(crate) fn target(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix("patches/")?.split_once('/')
}

/// A script's patch may have either ending.
fn key(pack: &str, path: &str) -> String {
    format!("{pack}/{}", path.strip_suffix(".luau").or(path.strip_suffix(".lua")).unwrap_or(path))
}

/// The patches of each file, in load order.
#[derive(Debug, Default)]
pub(crate) struct Patches {
    files: FxHashMap<String, Vec<Rc<File>>>,
    /// By an asset's label, the place of the last pack that replaces it.
    pub assets: FxHashMap<String, usize>,
}

impl Patches {
    pub fn gather(packs: &[Pack]) -> Self {
        let mut patches = Self::default();
        let files = packs.iter().flat_map(|pack| pack.files.iter()).filter(|(_, file)| file.has_been_good());
        for ((pack, path), file) in files.filter_map(|(path, file)| Some((target(path)?, file))) {
            patches.files.entry(key(pack, path)).or_default().push(file.clone());
        }
        for (place, pack) in packs.iter().enumerate() {
            patches
                .assets
                .extend(pack.assets.keys().filter_map(|path| Some((path.strip_prefix("patches/")?.to_owned(), place))));
        }
        patches
    }

    pub fn of(&self, source: &Source) -> &[Rc<File>] {
        self.files.get(&key(&source.pack, source.path())).map_or(&[], Vec::as_slice)
    }
}

impl Content {
    /// The patches of a file, in load order.
    pub fn patches_of(&self, source: &Source) -> Result<Vec<Rc<Source>>> {
        self.patches.of(source).iter().map(|file| file.source()).collect()
    }

    /// The file that a patch changes. None if it is no patch, or one for an optional dependency that is absent.
    pub fn target_of(&self, patch: &Rc<Source>) -> Result<Option<Rc<Source>>> {
        let Some(rest) = patch.path().strip_prefix("patches/") else { return Ok(None) };
        let (pack, path) = rest.split_once('/').unwrap_or_default();
        let is_optional = |owner: &Pack| owner.optional_dependencies().any(|name| **name == *pack);
        if self.pack(pack).is_err() && self.pack(&patch.pack).is_ok_and(is_optional) {
            return Ok(None);
        }
        let unpatchable = || {
            let help = "put it at patches/PACK/ and the path of a behaviour, module, prefab, scene, material, sky or asset of PACK";
            Diagnostic::error("the patch is not in the place of a file that can be patched").help(help)
        };
        let found = Kind::of(pack, path)
            .filter(|_| target(path).is_none())
            .ok_or_else(unpatchable)
            .and_then(|(kind, name)| self.source(kind, &name));
        found.map(Some).map_err(|error| error.at(Location::new(patch, None)))
    }
}
