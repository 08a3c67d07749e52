use std::collections::BTreeSet;

use glam::Vec3;
use orrery_sim::{DEFAULT_GRAVITY, Post, Sky};
use serde::{Deserialize, Serialize};

use super::blueprint::NamedBlueprint;
use super::resolver::Resolver;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::merge::{merge_all, stack_of};
use crate::data::tree::{Node, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Text;
use crate::library::Content;

/// A scene file, merged and converted.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scene {
    pub gravity: Vec3,
    #[serde(skip)]
    pub sky: Sky,
    #[serde(skip)]
    pub post: Post,
    /// The scene's objects, in file order.
    pub objects: Vec<NamedBlueprint>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { gravity: DEFAULT_GRAVITY, sky: Sky::default(), post: Post::default(), objects: Vec::new() }
    }
}

impl Scene {
    /// Returns the names of all the scene's objects and their descendants.
    pub fn names(&self) -> BTreeSet<Text> {
        self.objects.iter().flat_map(NamedBlueprint::names).collect()
    }

    /// Reads a scene. `files` are its own and then its patches.
    pub fn read(content: &Content, name: &str, files: &[Node]) -> Result<Self> {
        let without_objects = |file: &Node| {
            let keys = Field::new(name, file).keys(keys::SCENE)?;
            Ok(file.with(Value::Table(
                keys.node.entries().iter().filter(|(key, _)| **key != *"objects").cloned().collect(),
            )))
        };
        let settings = merge_all(&files.iter().map(without_objects).collect::<Result<Vec<_>>>()?)?;
        let keys = Field::new(name, &settings);
        Ok(Self {
            gravity: keys.read("gravity", Field::vector)?.unwrap_or(DEFAULT_GRAVITY),
            sky: content.stacked_sky("sky", &stack_of(files, "sky")?)?,
            post: keys.read("post", |field| content.post(field))?.unwrap_or_default(),
            objects: Resolver::new(content).entries_of(files, "objects")?,
        })
    }
}
