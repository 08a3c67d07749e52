//! Patches: files under `patches/PACK/` that change another pack's.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Content;
use crate::diagnostic::source::{Source, patch_target};
use crate::diagnostic::{Diagnostic, Location, Result};
use crate::files::kind::FileKind;
use crate::pack::{Pack, TextFile};

/// Returns the key of a file's patches. It leaves out the ending of a script or a data file, since a patch may have
/// any that those may.
fn key(pack: &str, path: &str) -> String {
    let stem = FileKind::Data.name_at(path).map(|name| &path[.."data/".len() + name.len()]);
    format!("{pack}/{}", stem.or(path.strip_suffix(".luau")).or(path.strip_suffix(".lua")).unwrap_or(path))
}

/// The patches of each file, in load order.
#[derive(Debug, Default)]
pub(crate) struct Patches {
    files: FxHashMap<String, Vec<Rc<TextFile>>>,
    /// The load index of the last pack that replaces each asset, by the asset's label.
    pub assets: FxHashMap<String, usize>,
}

impl Patches {
    pub fn gather(packs: &[Pack]) -> Self {
        let mut patches = Self::default();
        let files = packs.iter().flat_map(|pack| pack.files.iter()).filter(|(_, file)| file.has_been_good());
        for ((pack, path), file) in files.filter_map(|(path, file)| Some((patch_target(path)?, file))) {
            patches.files.entry(key(pack, path)).or_default().push(file.clone());
        }
        for (place, pack) in packs.iter().enumerate() {
            patches
                .assets
                .extend(pack.assets.keys().filter_map(|path| Some((path.strip_prefix("patches/")?.to_owned(), place))));
        }
        patches
    }

    pub fn of(&self, source: &Source) -> &[Rc<TextFile>] {
        self.of_path(&source.pack, source.path())
    }

    pub fn of_path(&self, pack: &str, path: &str) -> &[Rc<TextFile>] {
        self.files.get(&key(pack, path)).map_or(&[], Vec::as_slice)
    }
}

impl Content {
    /// Returns the patches of a file, in load order.
    pub fn patches_of(&self, source: &Source) -> Result<Vec<Rc<Source>>> {
        self.patches.of(source).iter().map(|file| file.source()).collect()
    }

    /// Returns the file that a patch changes. None if it is no patch, one for an optional dependency that is absent,
    /// one that adds a language, or a script for all of a pack's prefabs.
    pub fn target_of(&self, patch: &Rc<Source>) -> Result<Option<Rc<Source>>> {
        let Some(rest) = patch.path().strip_prefix("patches/") else { return Ok(None) };
        let (pack, path) = rest.split_once('/').unwrap_or_default();
        let is_optional = |owner: &Pack| owner.optional_dependencies().any(|name| **name == *pack);
        if self.pack(pack).is_err() && self.pack(&patch.pack).is_ok_and(is_optional) {
            return Ok(None);
        }
        if patch.prefabs_patched().is_some() {
            return self.pack(pack).map(|_| None).map_err(|error| error.at(Location::new(patch, None)));
        }
        if FileKind::Locale.name_at(path).is_some() && self.pack(pack).is_ok_and(|it| it.source(path).is_none()) {
            return Ok(None);
        }
        let unpatchable = || {
            let help = "put it at patches/PACK/ and the path of a behaviour, module, prefab, scene, material, sky, data file, language or asset of PACK";
            Diagnostic::error("the patch is not in the place of a file that can be patched").help(help)
        };
        let found = FileKind::of(pack, path)
            .filter(|_| patch_target(path).is_none())
            .ok_or_else(unpatchable)
            .and_then(|(kind, name)| self.source(kind, &name));
        found.map(Some).map_err(|error| error.at(Location::new(patch, None)))
    }
}
