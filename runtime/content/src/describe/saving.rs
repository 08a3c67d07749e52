//! What a saved game takes from the packs. It names their files and their models' parts, and holds none of them.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use orrery_sim::Mesh;
use orrery_sim::animation::Track;
use orrery_sim::snapshot::Library;
use orrery_sim::snapshot::sharing::{address_of, library};
use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::blueprint::{Blueprint, NamedBlueprint};
use crate::assets::AssetKind;
use crate::data::fields::Field;
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::Source;
use crate::library::Content;

/// The keys of an object that need nothing from the packs to be read.
const PLAIN_KEYS: [&str; 7] = ["name", "translation", "rotation", "scale", "visible", "tags", "behaviours"];

/// A hash of the file of each model that a game has used.
pub type ModelDigests = BTreeMap<Text, u64>;

/// The packs as a saved game is read against them.
pub struct PackLibrary {
    content: Rc<Content>,
    /// The models whose files are not what they were.
    pub changed_models: Vec<Name>,
    /// The parts of the models that have been asked for, by name.
    parts: RefCell<BTreeMap<String, FxHashMap<String, Part>>>,
}

#[derive(Clone)]
enum Part {
    Mesh(Arc<Mesh>),
    Tracks(Arc<[Track]>),
}

fn digest_of(content: &Content, model: &str) -> u64 {
    content.bytes_of_asset(model).map_or(0, |bytes| xxh3_64(&bytes))
}

/// Returns the parts of a model, or for an empty name the built-in meshes. Each is named `kind|model|part`.
fn parts_of(content: &Content, model: &str) -> Vec<(String, Part)> {
    let mesh = |(name, mesh): (&str, Arc<Mesh>)| (format!("mesh|{model}|{name}"), Part::Mesh(mesh));
    if model.is_empty() {
        return orrery_sim::mesh::NAMES
            .into_iter()
            .filter_map(|it| Some((it, Mesh::built_in(it)?)))
            .map(mesh)
            .collect();
    }
    let Some(found) = content.bytes_of_asset(model).and_then(|_| content.model(model)) else { return Vec::new() };
    let tracks = found.clips.iter().map(|it| (format!("clip|{model}|{}", it.name), Part::Tracks(it.tracks.clone())));
    found.meshes().map(|(name, it)| mesh((name, it.clone()))).chain(tracks).collect()
}

impl PackLibrary {
    /// Returns the digests of the models in use, and the name of each part that a saved game need not hold.
    pub fn names_in(content: &Content) -> (ModelDigests, FxHashMap<usize, String>) {
        let models = content.assets_of(AssetKind::Model).into_iter().filter(|name| content.is_decoded(name));
        let digests: ModelDigests = models.map(|name| (name.clone(), digest_of(content, &name))).collect();
        let parts = digests.keys().map(|name| &**name).chain([""]).flat_map(|model| parts_of(content, model));
        let by_address = parts.map(|(name, part)| match part {
            Part::Mesh(mesh) => (address_of(&mesh), name),
            Part::Tracks(tracks) => (address_of(&tracks), name),
        });
        let names = by_address.collect();
        (digests, names)
    }

    pub fn new(content: Rc<Content>, saved: &ModelDigests) -> Self {
        let changed = saved.iter().filter(|(name, digest)| digest_of(&content, name) != **digest);
        let changed_models = changed.map(|(name, _)| Name::qualify(name, "")).collect();
        Self { content, changed_models, parts: RefCell::default() }
    }
}

impl Library for PackLibrary {
    /// A changed model's clips are empty until it is reloaded, since their tracks may now move other bones.
    fn find(&self, name: &str) -> Option<Box<dyn Any>> {
        let (kind, model) = name.split_once('|').and_then(|(kind, rest)| Some((kind, rest.split_once('|')?.0)))?;
        let has_changed = self.changed_models.iter().any(|changed| **changed.text() == *model);
        let mut parts = self.parts.borrow_mut();
        let all = || parts_of(&self.content, model).into_iter().collect();
        Some(match parts.entry(model.to_owned()).or_insert_with(all).get(name).cloned() {
            Some(Part::Mesh(mesh)) => Box::new(mesh),
            Some(Part::Tracks(tracks)) if !has_changed => Box::new(tracks),
            _ if kind == "clip" => Box::new(Arc::<[Track]>::default()),
            _ => Box::new(Mesh::built_in("cube")?),
        })
    }
}

fn present_packs<E: Error>() -> Result<Rc<Content>, E> {
    library::<PackLibrary>().map(|library| library.content.clone()).ok_or_else(|| E::custom("there are no packs"))
}

/// A file is saved as its label.
impl Serialize for Source {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.label.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let label = String::deserialize(from)?;
        let (pack, path) = label.split_once('/').ok_or_else(|| D::Error::custom("not a label"))?;
        let text = present_packs()?.source_by_label(&label).and_then(Result::ok).map(|source| source.text.clone());
        Rc::into_inner(Self::new(&pack.into(), path, text.unwrap_or_default()))
            .ok_or_else(|| D::Error::custom("shared"))
    }
}

/// A blueprint is saved as the keys that it was read from.
impl Serialize for Blueprint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.keys, &self.prefabs, &self.children).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Blueprint {
    /// If a key names something that has gone, only the plain ones are read. An update then sets the rest afresh.
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (keys, prefabs, children) = <(Node, Vec<Name>, Vec<NamedBlueprint>)>::deserialize(from)?;
        let content = present_packs()?;
        let read = |keys: &Node| Self::read(&content, Field::new("object", keys), prefabs.clone(), Vec::new());
        let plain = || keys.entries().iter().filter(|(key, _)| PLAIN_KEYS.contains(&&**key)).cloned().collect();
        let blueprint = read(&keys).or_else(|_| read(&keys.with(Value::Table(plain()))));
        Ok(Self {
            keys: keys.clone(),
            children,
            prefabs: prefabs.clone(),
            ..blueprint.map_err(|error| D::Error::custom(error.message))?
        })
    }
}
