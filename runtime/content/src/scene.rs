use std::collections::BTreeSet;

use glam::Vec3;
use orrery_sim::{DEFAULT_GRAVITY, Sky};

use crate::layers::Resolver;
use crate::{Content, Entry, Field, Result, Text, looks};

/// A scene file, merged and converted.
#[derive(Debug)]
pub struct Scene {
    pub gravity: Vec3,
    pub sky: Sky,
    /// In file order.
    pub objects: Vec<Entry>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { gravity: DEFAULT_GRAVITY, sky: Sky::default(), objects: Vec::new() }
    }
}

impl Scene {
    /// Of all its objects, children too.
    pub fn names(&self) -> BTreeSet<Text> {
        self.objects.iter().flat_map(Entry::names).collect()
    }

    pub(crate) fn read(content: &Content, file: Field) -> Result<Self> {
        let keys = file.table(&["gravity", "sky", "objects"])?;
        Ok(Self {
            gravity: keys.read("gravity", Field::vector)?.unwrap_or(DEFAULT_GRAVITY),
            sky: keys.read("sky", looks::sky)?.unwrap_or_default(),
            objects: Resolver::new(content).entries_of(keys.node, "objects")?,
        })
    }
}
