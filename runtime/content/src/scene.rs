use std::collections::BTreeSet;

use glam::Vec3;
use orrery_sim::{DEFAULT_GRAVITY, Post, Sky};

use crate::layers::{Resolver, merge_all, stack_of};
use crate::{Content, Entry, Field, Node, Result, Text, Value, keys};

/// A scene file, merged and converted.
#[derive(Debug)]
pub struct Scene {
    pub gravity: Vec3,
    pub sky: Sky,
    pub post: Post,
    /// In file order.
    pub objects: Vec<Entry>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { gravity: DEFAULT_GRAVITY, sky: Sky::default(), post: Post::default(), objects: Vec::new() }
    }
}

impl Scene {
    /// Of all its objects, children too.
    pub fn names(&self) -> BTreeSet<Text> {
        self.objects.iter().flat_map(Entry::names).collect()
    }

    /// `files` are the scene's own and its patches.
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
