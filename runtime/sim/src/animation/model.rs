//! How a model's nodes belong together, and which objects stand for them.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::clip::Clip;
use super::morphs::Morphs;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::transform::Transform;
use crate::snapshot::sharing::{self, Shared};

/// The bones that bend a mesh. The lists have one item for each bone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Skin {
    /// The indices of the bones among the model's nodes.
    pub bones: Vec<usize>,
    /// Each takes a point of the mesh into its bone's frame.
    pub inverse_binds: Vec<Affine3A>,
    /// How far a bone's vertices lie from it, in its own frame. It is None for a bone that moves no vertex.
    pub reaches: Vec<Option<f32>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LayoutNode {
    /// The node's name, which no other node of the model has.
    pub name: Arc<str>,
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    pub has_shape: bool,
    pub is_bone: bool,
    /// The index of the skin that bends its shape.
    pub skin: Option<usize>,
    /// Its morph targets, with the weights that they start at.
    pub morphs: Option<Morphs>,
    /// Whether its shape takes the morph weights of its parent, as the further parts of one mesh do.
    pub shares_morphs: bool,
}

/// What all copies of a model share.
#[derive(Debug, Serialize, Deserialize)]
pub struct ModelLayout {
    pub nodes: Vec<LayoutNode>,
    pub skins: Vec<Skin>,
    indices: FxHashMap<Arc<str>, usize>,
}

impl ModelLayout {
    pub fn new(nodes: Vec<LayoutNode>, skins: Vec<Skin>) -> Self {
        Self { indices: nodes.iter().map(|node| node.name.clone()).zip(0..).collect(), nodes, skins }
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }
}

/// A model as an object's description gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlacedModel {
    #[serde(with = "sharing")]
    pub layout: Arc<ModelLayout>,
    #[serde(with = "sharing")]
    pub clips: Arc<[Clip]>,
    /// How the model is turned, scaled and moved within its object. Its top nodes have this in their own transforms.
    pub placement: Transform,
}

impl PartialEq for PlacedModel {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Clip, &Clip)| a.name == b.name && Arc::ptr_eq(&a.tracks, &b.tracks);
        Arc::ptr_eq(&self.layout, &other.layout)
            && self.placement == other.placement
            && self.clips.len() == other.clips.len()
            && self.clips.iter().zip(&*other.clips).all(is_same)
    }
}

/// One copy of a model in the world.
#[derive(Serialize, Deserialize)]
pub(crate) struct ModelCopy {
    pub model: PlacedModel,
    /// The object for each node. It is None where the description has removed the node, and may since have been
    /// destroyed.
    pub objects: Vec<Option<Object>>,
}

/// The component of a shape that bones or morph targets bend.
#[derive(Serialize, Deserialize)]
pub(crate) struct Deformed {
    /// The copy of the model whose bones bend it, and the index of the skin.
    pub skin: Option<(Shared<Arc<ModelCopy>>, usize)>,
    /// The object that has its morph weights.
    pub morphs_of: Object,
}

impl ModelCopy {
    /// Says whether a copy that has been read from a file can be posed and drawn.
    pub fn is_sound(&self) -> bool {
        let ModelLayout { nodes, skins, indices } = &*self.model.layout;
        let has_links = |(index, node): (usize, &LayoutNode)| {
            node.parent.is_none_or(|parent| parent < index) && node.skin.is_none_or(|skin| skin < skins.len())
        };
        self.objects.len() == nodes.len()
            && nodes.iter().enumerate().all(has_links)
            && indices.values().chain(skins.iter().flat_map(|skin| &skin.bones)).all(|&index| index < nodes.len())
    }
}

impl Objects {
    pub(crate) fn model_copy(&self, object: Object) -> Option<Arc<ModelCopy>> {
        self.entities.get::<&Arc<ModelCopy>>(object.entity()).ok().map(|copy| Arc::clone(&copy))
    }

    /// Returns how an object's model is turned, scaled and moved within it.
    pub fn model_placement(&self, object: Object) -> Transform {
        self.model_copy(object).map_or(Transform::IDENTITY, |copy| copy.model.placement)
    }

    /// Ties a model to the descendants that were made for its nodes.
    pub(crate) fn bind_model(&mut self, owner: Object, model: Option<PlacedModel>) {
        let before = self.model_copy(owner);
        let copy = model.map(|model| {
            let objects = self.objects_for(owner, &model.layout, before.as_deref());
            Arc::new(ModelCopy { model, objects })
        });
        self.set_component(owner, copy.clone());
        let Some(copy) = copy else { return };
        for (node, object) in copy.model.layout.nodes.iter().zip(&copy.objects) {
            let Some(object) = *object else { continue };
            let old_node =
                before.as_ref().and_then(|it| Some(&it.model.layout.nodes[it.model.layout.index_of(&node.name)?]));
            // A reload keeps the weights that scripts have set, unless the file's own have changed.
            if old_node.and_then(|old| old.morphs.as_ref()) != node.morphs.as_ref() {
                self.set_component(object, node.morphs.clone());
            }
            let is_deformed = node.skin.is_some() || node.morphs.is_some() || node.shares_morphs;
            let sharer = node.parent.filter(|_| node.shares_morphs).and_then(|parent| copy.objects[parent]);
            let deformed = is_deformed.then(|| Deformed {
                skin: node.skin.map(|skin| (Shared(copy.clone()), skin)),
                morphs_of: sharer.unwrap_or(object),
            });
            if is_deformed || before.is_some() {
                self.set_component(object, deformed);
            }
        }
    }

    /// Finds each node by its name and its parent, so that another descendant of the same name is not taken for it.
    fn objects_for(&self, owner: Object, layout: &ModelLayout, before: Option<&ModelCopy>) -> Vec<Option<Object>> {
        let mut objects = vec![None; layout.nodes.len()];
        let mut pending = vec![(None, owner)];
        while let Some((index, parent)) = pending.pop() {
            for child in self.children(parent) {
                let found = self.name(child).and_then(|name| layout.index_of(&name));
                if let Some(found) = found.filter(|&it| layout.nodes[it].parent == index && objects[it].is_none()) {
                    objects[found] = Some(child);
                    pending.push((Some(found), child));
                }
            }
        }
        // A script may have moved a node elsewhere before this reload.
        for (node, object) in layout.nodes.iter().zip(&mut objects).filter(|(_, object)| object.is_none()) {
            *object = before.and_then(|before| before.object_named(&node.name)).filter(|&it| self.is_alive(it));
        }
        objects
    }
}

impl ModelCopy {
    pub fn object_named(&self, name: &str) -> Option<Object> {
        self.objects[self.model.layout.index_of(name)?]
    }
}
