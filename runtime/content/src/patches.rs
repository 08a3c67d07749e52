//! Patches: files under `patches/PACK/` that change another pack's.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::pack::File;
use crate::{Content, Diagnostic, Kind, Location, Node, Pack, Result, Source, Text, Value, format_number};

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

/// One pack's word on one key of a patched file, or on a whole script or asset.
pub struct Setting {
    pub pack: Text,
    /// As TOML, or what was done.
    pub value: String,
    pub location: Option<Location>,
    /// Scripts' patches, tags and removals add up, and so cannot conflict.
    pub stacks: bool,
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

    /// What the patches set, by file and key, each in load order: the last wins.
    pub fn settings(&self) -> BTreeMap<(String, String), Vec<Setting>> {
        let mut settings = BTreeMap::<_, Vec<_>>::new();
        for pack in self.packs() {
            let paths = pack.paths().chain(pack.assets.keys().map(String::as_str));
            for (path, (owner, inner)) in
                paths.filter_map(|path| Some((path, target(path)?))).filter(|(_, (owner, _))| self.pack(owner).is_ok())
            {
                let mut add = |key: String, value, location, stacks| {
                    settings.entry((format!("{owner}/{inner}"), key)).or_default().push(Setting {
                        pack: pack.name.clone(),
                        value,
                        location,
                        stacks,
                    });
                };
                match pack.files.get(path) {
                    None => add(String::new(), format!("replaced by {}/{path}", pack.name), None, false),
                    Some(file) if !path.ends_with(".toml") => add(
                        String::new(),
                        "patched".to_owned(),
                        file.source().ok().map(|it| Location::new(&it, None)),
                        true,
                    ),
                    Some(file) => each_leaf(file.tree().ok().as_ref(), &mut Vec::new(), &mut |keys, node| {
                        add(
                            keys.join("."),
                            spell(node),
                            node.origin.location(),
                            keys.last().is_some_and(|key| key == "tags" || key == "remove"),
                        );
                    }),
                }
            }
        }
        settings
    }

    /// Each key that two packs' patches set differently, and each button that two mods bind.
    pub fn conflicts(&self) -> Vec<Diagnostic> {
        let conflict = |((file, key), settings): (&(String, String), &Vec<Setting>)| {
            let last = settings
                .last()
                .filter(|last| !last.stacks && settings.iter().any(|other| other.value != last.value))?;
            let values: Vec<_> =
                settings.iter().map(|setting| format!("{} by `{}`", setting.value, setting.pack)).collect();
            let what = if key.is_empty() { file.clone() } else { format!("`{key}` of {file}") };
            let error = Diagnostic::error(format!("conflict: {what} is set to {}", values.join(", and to ")));
            Some(error.at(last.location.clone()).help(format!("`{}` loads last, and wins", last.pack)))
        };
        let mods: Vec<_> = self
            .packs()
            .iter()
            .filter(|pack| self.is_mod(&pack.name) || pack.paths().any(|path| target(path).is_some()))
            .collect();
        self.settings().iter().filter_map(conflict).chain(crate::actions::conflicts(&mods)).collect()
    }
}

/// Behaviours' names are qualified on the way, so that two spellings of one are one key.
fn each_leaf(node: Option<&Node>, keys: &mut Vec<String>, visit: &mut impl FnMut(&[String], &Node)) {
    for (key, inner) in node.map_or(&[][..], Node::entries) {
        let is_behaviour = keys.last().is_some_and(|last| last == "behaviours") && **key != *"remove";
        keys.push(if is_behaviour { inner.origin.qualify(key).to_string() } else { key.to_string() });
        if inner.entries().is_empty() && (is_behaviour || !matches!(inner.value, Value::Table(_))) {
            visit(keys, inner);
        }
        each_leaf(Some(inner), keys, visit);
        keys.pop();
    }
}

pub(crate) fn spell(node: &Node) -> String {
    match &node.value {
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Number(number) => format_number(*number),
        Value::String(text) => format!("\"{text}\""),
        Value::List(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        _ => format!(
            "{{{}}}",
            node.entries().iter().map(|(key, node)| format!(" {key} = {} ", spell(node))).collect::<Vec<_>>().join(",")
        ),
    }
}
