//! What the objects in the world were made from, and by whom.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Blueprint, BuiltObject, Name, Node, Scene, Text};
use orrery_sim::{Object, World};

use super::by_object::ByObject;
use super::quota::Quota;
use crate::packs::PackId;

/// What the objects in the world were made from.
#[derive(Default)]
pub(crate) struct SceneState {
    /// The prefabs that have been used, each as it was when it last passed its checks.
    pub prefabs: BTreeMap<Name, Rc<Blueprint>>,
    pub spawned: ByObject<SpawnedObject>,
    /// The pack whose script spawned each object, and how many each has.
    pub spawned_by: ByObject<PackId>,
    pub quota: Quota,
    /// The pack whose script last set each object's sensor, collider or body.
    pub shaped_by: ByObject<PackId>,
    pub current: Option<CurrentScene>,
    /// What a script put in place of the scene's.
    pub sky: Option<orrery_content::Node>,
    pub next_scene: Option<Name>,
    /// The objects that have been destroyed, and wait to be removed.
    pub destroyed: Vec<Object>,
    /// The autoloads' objects, by prefab. This is None until they have been spawned.
    pub autoloads: Option<IndexMap<Name, Object>>,
}

pub(crate) struct CurrentScene {
    pub name: Name,
    pub scene: Rc<Scene>,
    pub built: Vec<(Text, BuiltObject)>,
}

/// What an object was spawned from.
#[derive(Clone)]
pub(crate) enum SpawnSource {
    Prefab(Name),
    Description(Rc<Node>),
}

/// An object that was spawned from data which a save may change.
pub(crate) struct SpawnedObject {
    pub source: SpawnSource,
    pub built: BuiltObject,
}

impl SceneState {
    /// Returns the autoloads that are still alive.
    pub fn living_autoloads(&self, world: &World) -> Vec<Object> {
        self.autoloads
            .iter()
            .flat_map(IndexMap::values)
            .copied()
            .filter(|&object| world.objects.is_alive(object))
            .collect()
    }

    /// Returns the names of the objects that outlive scenes: the autoloads and their descendants.
    pub fn lasting_names(&self, world: &World) -> Vec<Text> {
        let lasting = self.living_autoloads(world).into_iter().flat_map(|root| world.objects.subtree(root));
        lasting.filter_map(|object| world.objects.name(object)).collect()
    }
}
