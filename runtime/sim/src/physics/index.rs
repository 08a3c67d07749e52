//! Where each sensor, or each collider, is: a bounding-volume tree that is right after every change.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use rapier3d::parry::shape::SharedShape;

use super::{Form, Layers};
use crate::nodes::Nodes;
use crate::{Object, Transform};

pub(super) struct Volume {
    pub object: Object,
    pub serial: u64,
    pub pose: Pose,
    pub shape: SharedShape,
    /// With its sweep, if it has one.
    pub bounds: Aabb,
    pub layers: Layers,
    pub swept: bool,
    /// Where its sweep starts. None until it has been through a step, so that placing a new object sweeps nothing.
    pub from: Option<Vec3>,
    pub form: Form,
    scale: Vec3,
}

impl Volume {
    /// The way that it came.
    pub fn sweep(&self) -> Vec3 {
        self.from.filter(|_| self.swept).map_or(Vec3::ZERO, |from| self.pose.translation - from)
    }
}

pub(super) fn pose_of(global: &Transform) -> Pose {
    Pose::from_parts(global.translation, global.rotation.normalize())
}

/// The bounds of all that `bounds` passes over on its way.
pub(super) fn swept_bounds(bounds: Aabb, way: Vec3) -> Aabb {
    bounds.merged(&Aabb::new(bounds.mins + way, bounds.maxs + way))
}

#[derive(Default)]
pub(super) struct Index {
    /// By the object's slot, which is also its leaf's number.
    volumes: Vec<Option<Box<Volume>>>,
    tree: Bvh,
    workspace: BvhWorkspace,
    /// Since the tree was last tidied. Each only ever makes its boxes larger.
    changes: u32,
}

impl Index {
    pub fn get(&self, object: Object) -> Option<&Volume> {
        self.volumes.get(object.index())?.as_deref().filter(|volume| volume.object == object)
    }

    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter_map(Option::as_deref)
    }

    /// Those whose bounds pass the test, in no order that may reach a script.
    pub fn search(&self, test: impl Fn(&BvhNode) -> bool) -> impl Iterator<Item = &Volume> {
        self.tree.leaves(test).filter_map(|leaf| self.volumes[leaf as usize].as_deref())
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = &Volume> {
        self.search(move |node| node.aabb().intersects(&bounds))
    }

    /// Visits once each pair whose bounds touch.
    pub fn pairs(&mut self, mut visit: impl FnMut(&Volume, &Volume)) {
        let volume = |leaf: u32| self.volumes[leaf as usize].as_deref();
        self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| {
            volume(a).zip(volume(b)).into_iter().for_each(|(a, b)| visit(a, b));
        });
    }

    pub fn len(&self) -> usize {
        self.tree.leaf_count() as usize
    }

    /// The parts are its form, its layers, and whether it is swept.
    pub fn set(&mut self, object: Object, parts: Option<(Form, Layers, bool)>, nodes: &mut Nodes) {
        let old = self.volumes.get_mut(object.index()).and_then(Option::take);
        let Some((form, layers, swept)) = parts else {
            old.inspect(|_| self.tree.remove(object.index() as u32));
            return;
        };
        let global = nodes.watch(object);
        let (shape, pose, from) =
            (form.scaled(global.scale), pose_of(&global), old.filter(|old| old.swept).and_then(|old| old.from));
        let (serial, bounds) = (nodes[object].serial, shape.compute_aabb(&pose));
        self.volumes.resize_with(self.volumes.len().max(object.index() + 1), || None);
        self.volumes[object.index()] = Some(Box::new(Volume {
            object,
            serial,
            pose,
            shape,
            bounds,
            layers,
            swept,
            from,
            form,
            scale: global.scale,
        }));
        self.place(object, &global);
    }

    pub fn place(&mut self, object: Object, global: &Transform) {
        self.change(object, |volume| {
            volume.pose = pose_of(global);
            if volume.scale != global.scale {
                (volume.shape, volume.scale) = (volume.form.scaled(global.scale), global.scale);
            }
        });
    }

    /// Has its next sweep start from where it is.
    pub fn restart_sweep(&mut self, object: Object) {
        if self.get(object).is_some_and(|volume| volume.swept) {
            self.change(object, |volume| volume.from = Some(volume.pose.translation));
        }
    }

    pub fn shift_sweep(&mut self, object: Object, offset: Vec3) {
        self.volumes
            .get_mut(object.index())
            .into_iter()
            .flatten()
            .flat_map(|volume| &mut volume.from)
            .for_each(|from| *from += offset);
    }

    /// Builds the tree anew once enough has changed to pay for it.
    pub fn tidy(&mut self) {
        if self.changes > 2 * self.tree.leaf_count() + 16 {
            self.changes = 0;
            // The first refit drops the nodes that removals have orphaned, which the rebuild would take for leaves.
            self.tree.refit(&mut self.workspace);
            self.tree.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
            self.tree.refit(&mut self.workspace);
        }
    }

    fn change(&mut self, object: Object, change: impl FnOnce(&mut Volume)) {
        if let Some(Some(volume)) = self.volumes.get_mut(object.index()) {
            change(volume);
            volume.bounds = swept_bounds(volume.shape.compute_aabb(&volume.pose), -volume.sweep());
            self.tree.insert(volume.bounds, object.index() as u32);
            self.changes += 1;
        }
    }
}
