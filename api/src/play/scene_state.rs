//! What the objects in the world were made from, and by whom.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Blueprint, BuiltObject, Name, Node, Scene, Text};
use orrery_sim::snapshot::sharing;
use orrery_sim::{Object, World};
use serde::{Deserialize, Serialize};

use super::by_object::{ByObject, PagedByObject};
use super::quota::Quota;
use crate::packs::PackId;

/// What the objects in the world were made from.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SceneState {
    /// The prefabs that have been used, each as it was when it last passed its checks.
    #[serde(with = "shared_prefabs")]
    pub prefabs: BTreeMap<Name, Rc<Blueprint>>,
    pub spawned: PagedByObject<SpawnedObject>,
    /// The pack whose script spawned each object, and how many each has.
    pub spawned_by: ByObject<PackId>,
    #[serde(skip)]
    pub quota: Quota,
    /// The pack whose script last set each object's sensor, collider or body.
    pub shaped_by: ByObject<PackId>,
    pub current: Option<CurrentScene>,
    /// What a script put in place of the scene's sky, and of its post effects.
    pub sky: Option<Node>,
    pub post: Option<Node>,
    pub next_scene: Option<Name>,
    /// The objects that have been destroyed, and wait to be removed.
    pub destroyed: Vec<Object>,
    /// The autoloads' objects, by prefab. This is None until they have been spawned.
    pub autoloads: Option<IndexMap<Name, Object>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CurrentScene {
    pub name: Name,
    #[serde(with = "sharing")]
    pub scene: Rc<Scene>,
    pub built: Vec<(Text, BuiltObject)>,
}

/// What an object was spawned from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum SpawnSource {
    Prefab(Name),
    Description(#[serde(with = "sharing")] Rc<Node>),
}

/// An object that was spawned from data which a save may change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SpawnedObject {
    pub source: SpawnSource,
    pub built: BuiltObject,
}

impl SceneState {
    pub fn scene_name(&self) -> Option<Name> {
        self.current.as_ref().map(|scene| scene.name.clone())
    }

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

/// Serialises the prefabs so that they share their blueprints with the objects that were spawned from them.
mod shared_prefabs {
    use orrery_sim::snapshot::sharing::Shared;
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Blueprint, Deserialize, Name, Rc};

    pub fn serialize<S: Serializer>(prefabs: &BTreeMap<Name, Rc<Blueprint>>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(prefabs.iter().map(|(name, blueprint)| (name, Shared(blueprint.clone()))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Name, Rc<Blueprint>>, D::Error> {
        Ok(Vec::<(Name, Shared<_>)>::deserialize(from)?.into_iter().map(|(name, shared)| (name, shared.0)).collect())
    }
}
