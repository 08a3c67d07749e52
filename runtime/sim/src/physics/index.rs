//! Where each sensor, or each collider, is: a list that is right after every change, and a bounding-volume tree
//! that catches up with it before a search.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::Ray;
use serde::{Deserialize, Serialize};

use super::Layers;
use super::shapes::{CollisionShape, VolumeShape};
use super::sweep;
use super::tree::BoundsTree;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::TransformNodes;
use crate::math::transform::Transform;

#[derive(Serialize, Deserialize)]
pub(super) struct Volume {
    pub object: Object,
    pub serial: u64,
    pub pose: Pose,
    #[serde(skip, default = "VolumeShape::stand_in")]
    pub shape: VolumeShape,
    /// The bounding box, which includes the sweep if there is one.
    pub bounds: Aabb,
    pub layers: Layers,
    pub swept: bool,
    /// Where the sweep starts. It is None until the volume has been through a step, so that placing a new object sweeps
    /// nothing.
    pub from: Option<Vec3>,
    pub collision_shape: CollisionShape,
    /// The radius, if the shape is a sphere. Most are, and so need no look at `shape`.
    pub radius: Option<f32>,
    /// Whether it has been moved by `move_and_slide`. Paths take no account of such a collider.
    pub is_character: bool,
    scale: Vec3,
}

impl Volume {
    pub fn is_at(&self, global: &Transform) -> bool {
        self.pose == pose_of(global) && self.scale == global.scale
    }

    /// Returns how far a swept sensor has moved since its sweep started.
    pub fn sweep(&self) -> Vec3 {
        self.from.filter(|_| self.swept).map_or(Vec3::ZERO, |from| self.pose.translation - from)
    }
}

pub(super) fn pose_of(global: &Transform) -> Pose {
    Pose::from_parts(global.translation, global.rotation.normalize())
}

/// Returns the bounds of all that `bounds` passes over on its way.
pub(super) fn swept_bounds(bounds: Aabb, way: Vec3) -> Aabb {
    bounds.merged(&Aabb::new(bounds.mins + way, bounds.maxs + way))
}

#[derive(Clone, Copy, Default)]
struct IndexSlot {
    /// The volume's index in `VolumeIndex::volumes`.
    place: Option<u32>,
    /// Whether the slot is listed in `VolumeIndex::moved`.
    has_moved: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct VolumeIndex {
    volumes: Vec<Volume>,
    /// What is known of each object's slot, which is also its leaf's number.
    #[serde(skip)]
    slots: Vec<IndexSlot>,
    /// The slots whose leaves are out of date.
    #[serde(skip)]
    moved: Vec<u32>,
    #[serde(skip)]
    tree: BoundsTree,
}

impl VolumeIndex {
    #[inline]
    fn place_of(&self, slot: usize) -> Option<usize> {
        Some(self.slots.get(slot)?.place? as usize)
    }

    pub fn get(&self, object: Object) -> Option<&Volume> {
        Some(&self.volumes[self.place_of(object.index())?]).filter(|volume| volume.object == object)
    }

    /// Returns all the volumes. Their order must not reach a script.
    pub fn all(&self) -> &[Volume] {
        &self.volumes
    }

    /// Returns the volumes whose bounds pass the test. Their order must not reach a script. Call [`Self::update_tree`]
    /// first.
    pub fn search(&self, test: impl Fn(&BvhNode) -> bool) -> impl Iterator<Item = &Volume> {
        debug_assert!(self.moved.is_empty());
        self.tree.bvh.leaves(test).filter_map(|leaf| Some(&self.volumes[self.place_of(leaf as usize)?]))
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = &Volume> {
        self.search(move |node| node.aabb().intersects(&bounds))
    }

    /// Does as [`BoundsTree::along_ray`], with volumes. Call [`Self::update_tree`] first.
    #[inline(always)]
    pub fn along_ray(&self, ray: &Ray, reach: &Cell<f32>, visit: impl Fn(&Volume)) {
        debug_assert!(self.moved.is_empty());
        self.tree.along_ray(ray, reach, |leaf| {
            self.place_of(leaf as usize).into_iter().for_each(|at| visit(&self.volumes[at]))
        });
    }

    /// Visits once each pair whose bounds touch, by a sweep, which beats the tree when most of them move. It gives up, and
    /// returns false, if `visit` does or the sweep is too long.
    pub fn pairs(&self, mut visit: impl FnMut(&Volume, &Volume) -> bool) -> bool {
        // Volumes are large, so each is read only once.
        let boxes: Vec<_> = self.volumes.iter().map(|it| [it.bounds.mins, it.bounds.maxs].map(Into::into)).collect();
        sweep::touching_pairs(&boxes, &mut |a, b| visit(&self.volumes[a], &self.volumes[b]))
    }

    /// Sets or removes an object's volume. `parts` are its shape, its layers, and whether it is swept.
    pub fn set(&mut self, object: Object, parts: Option<(CollisionShape, Layers, bool)>, nodes: &mut TransformNodes) {
        let old = self.place_of(object.index()).map(|place| {
            self.slots[self.volumes[self.volumes.len() - 1].object.index()].place = Some(place as u32);
            self.slots[object.index()].place = None;
            self.volumes.swap_remove(place)
        });
        let Some((collision_shape, layers, swept)) = parts else {
            if old.is_some() {
                self.tree.bvh.remove(object.index() as u32);
            }
            return;
        };
        let (global, is_character) = (nodes.watch(object), old.as_ref().is_some_and(|old| old.is_character));
        let (shape, pose, from) = (
            collision_shape.begin_scaled(global.scale),
            pose_of(&global),
            old.filter(|old| old.swept).and_then(|old| old.from),
        );
        let (serial, bounds, radius) = (nodes[object].serial, Aabb::new_invalid(), shape.radius());
        self.slots.resize(self.slots.len().max(object.index() + 1), IndexSlot::default());
        self.slots[object.index()].place = Some(self.volumes.len() as u32);
        self.volumes.push(Volume {
            object,
            serial,
            pose,
            shape,
            bounds,
            layers,
            swept,
            from,
            collision_shape,
            radius,
            is_character,
            scale: global.scale,
        });
        self.place(object, &global);
    }

    #[inline]
    pub fn place(&mut self, object: Object, global: &Transform) {
        self.change(object, |volume| {
            volume.pose = pose_of(global);
            if volume.scale != global.scale {
                (volume.shape, volume.scale) = (volume.collision_shape.begin_scaled(global.scale), global.scale);
                volume.radius = volume.shape.radius();
            }
        });
    }

    pub fn mark_as_character(&mut self, object: Object) {
        if let Some(place) = self.place_of(object.index()) {
            self.volumes[place].is_character = true;
        }
    }

    /// Has its next sweep start from where it is.
    pub fn restart_sweep(&mut self, object: Object) {
        if self.get(object).is_some_and(|volume| volume.swept) {
            self.change(object, |volume| volume.from = Some(volume.pose.translation));
        }
    }

    pub fn shift_sweep(&mut self, object: Object, offset: Vec3) {
        if let Some(from) = self.place_of(object.index()).and_then(|place| self.volumes[place].from.as_mut()) {
            *from += offset;
        }
    }

    /// Makes the shapes and the slots of volumes that have been read. Returns None if they cannot be made.
    pub fn restore(&mut self) -> Option<()> {
        self.slots = vec![IndexSlot::default(); self.volumes.iter().map(|it| it.object.index() + 1).max().unwrap_or(0)];
        for (place, volume) in self.volumes.iter_mut().enumerate() {
            let slot = &mut self.slots[volume.object.index()];
            (slot.place.is_none() && volume.scale.is_finite()).then_some(())?;
            *slot = IndexSlot { place: Some(place as u32), has_moved: true };
            self.moved.push(volume.object.index() as u32);
            volume.collision_shape.remind_mesh();
            volume.shape = volume.collision_shape.begin_scaled(volume.scale);
        }
        Some(())
    }

    /// Says whether volumes that have been read from a file are those of objects, and are somewhere.
    pub fn is_sound(&self, nodes: &TransformNodes) -> bool {
        self.volumes.iter().all(|Volume { object, bounds, pose, from, .. }| {
            let points = [bounds.mins, bounds.maxs, pose.translation, from.unwrap_or_default()];
            nodes.contains(*object) && points.iter().all(|point| point.is_finite()) && pose.rotation.is_finite()
        })
    }

    /// Brings the tree up to date.
    pub fn update_tree(&mut self) {
        while let Some(slot) = self.moved.pop() {
            self.slots[slot as usize].has_moved = false;
            if let Some(place) = self.place_of(slot as usize) {
                self.tree.insert(self.volumes[place].bounds, slot);
            }
        }
        self.tree.tidy();
    }

    #[inline]
    fn change(&mut self, object: Object, change: impl FnOnce(&mut Volume)) {
        let Some(volume) = self.place_of(object.index()).map(|place| &mut self.volumes[place]) else { return };
        change(volume);
        // Each arm writes the bounds in place. Copying what was just written in parts would stall the processor.
        match volume.radius {
            Some(radius) => volume.bounds = Aabb::from_half_extents(volume.pose.translation, Vec3::splat(radius)),
            None => volume.bounds = volume.shape.bounds(&volume.pose),
        }
        if volume.swept {
            volume.bounds = swept_bounds(volume.bounds, -volume.sweep());
        }
        if !std::mem::replace(&mut self.slots[object.index()].has_moved, true) {
            self.moved.push(object.index() as u32);
        }
    }
}
