//! Where each sensor, or each collider, is: a list that is right after every change, and a bounding-volume tree
//! that catches up with it before a search.

use glam::{DVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::shape::SharedShape;
use serde::{Deserialize, Serialize};

use super::Layers;
use super::shapes::{CollisionShape, stand_in_shape};
use super::tree::BoundsTree;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::TransformNodes;
use crate::math::transform::Transform;

/// How many volumes a sweep compares at once.
const LANES: usize = 8;

/// Returns a bit for each volume of a block whose sides are all within their limits.
#[inline(always)]
fn touching_lanes(block: &[[f32; LANES]; 5], limits: &[f32; 5]) -> u32 {
    let mut bits: [u32; LANES] = std::array::from_fn(|lane| 1 << lane);
    for (row, limit) in block.iter().zip(limits) {
        for (bit, side) in bits.iter_mut().zip(row) {
            *bit &= if side <= limit { u32::MAX } else { 0 };
        }
    }
    bits.into_iter().fold(0, |all, bit| all | bit)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Volume {
    pub object: Object,
    pub serial: u64,
    pub pose: Pose,
    #[serde(skip, default = "stand_in_shape")]
    pub shape: SharedShape,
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

    /// Visits once each pair whose bounds touch. It sweeps along the axis on which they are most spread out, which
    /// beats the tree when most of them move. It gives up, and returns false, if `visit` does or the sweep is too long.
    pub fn pairs(&self, mut visit: impl FnMut(&Volume, &Volume) -> bool) -> bool {
        const MAX_STEPS: usize = 100_000_000;
        let mut steps = 0;
        // Volumes are large, so each is read only once.
        let boxes: Vec<_> =
            self.volumes.iter().map(|it| [it.bounds.mins.to_array(), it.bounds.maxs.to_array()]).collect();
        let corners = || boxes.iter().map(|[mins, _]| Vec3::from(*mins).as_dvec3());
        let mean = corners().sum::<DVec3>() / self.volumes.len() as f64;
        let along = corners().map(|corner| (corner - mean).abs()).sum::<DVec3>().max_position();
        let (u, v) = ((along + 1) % 3, (along + 2) % 3);
        // As integers that sort as the floats do, with the place below.
        let key = |(place, [mins, _]): (usize, &[[f32; 3]; 2])| {
            let bits = mins[along].to_bits();
            u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32 | place as u64
        };
        let mut order: Vec<_> = boxes.iter().enumerate().map(key).collect();
        order.sort_unstable();
        let at = |index: usize| &self.volumes[order[index] as u32 as usize];
        // A block has one side of several volumes in each row, so that they are compared at once. NaN touches nothing.
        let mut blocks = vec![[[f32::NAN; LANES]; 5]; order.len().div_ceil(LANES)];
        let sorted: Vec<_> = order.iter().map(|&key| boxes[key as u32 as usize]).collect();
        for (index, [mins, maxs]) in sorted.iter().enumerate() {
            for (row, side) in blocks[index / LANES].iter_mut().zip([mins[along], mins[u], mins[v], -maxs[u], -maxs[v]])
            {
                row[index % LANES] = side;
            }
        }
        for (first, [mins, maxs]) in sorted.iter().enumerate() {
            let limits = [maxs[along], maxs[u], maxs[v], -mins[u], -mins[v]];
            let later = blocks.iter().enumerate().skip((first + 1) / LANES);
            for (number, block) in later.take_while(|(_, block)| block[0][0] <= limits[0]) {
                steps += LANES;
                let mut touches = touching_lanes(block, &limits);
                while touches != 0 {
                    let second = number * LANES + touches.trailing_zeros() as usize;
                    touches &= touches - 1;
                    if second > first && !visit(at(first), at(second)) {
                        return false;
                    }
                }
            }
            if steps > MAX_STEPS {
                return false;
            }
        }
        true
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
            collision_shape.scaled(global.scale),
            pose_of(&global),
            old.filter(|old| old.swept).and_then(|old| old.from),
        );
        let (serial, bounds, radius) =
            (nodes[object].serial, Aabb::new_invalid(), shape.as_ball().map(|ball| ball.radius));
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
                (volume.shape, volume.scale) = (volume.collision_shape.scaled(global.scale), global.scale);
                volume.radius = volume.shape.as_ball().map(|ball| ball.radius);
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

    /// Makes the shapes and the slots of volumes that have been read. Returns None if they are not sound.
    pub fn restore(&mut self, nodes: &TransformNodes) -> Option<()> {
        self.slots = vec![IndexSlot::default(); self.volumes.iter().map(|it| it.object.index() + 1).max().unwrap_or(0)];
        for (place, volume) in self.volumes.iter_mut().enumerate() {
            let slot = &mut self.slots[volume.object.index()];
            let is_finite = [volume.bounds.mins, volume.bounds.maxs, volume.pose.translation, volume.scale]
                .iter()
                .all(|it| it.is_finite());
            (nodes.contains(volume.object) && slot.place.is_none() && is_finite).then_some(())?;
            *slot = IndexSlot { place: Some(place as u32), has_moved: true };
            self.moved.push(volume.object.index() as u32);
            volume.collision_shape.remind_mesh();
            volume.shape = volume.collision_shape.scaled(volume.scale);
        }
        Some(())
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
        let bounds = match volume.radius {
            Some(radius) => Aabb::from_half_extents(volume.pose.translation, Vec3::splat(radius)),
            None => volume.shape.compute_aabb(&volume.pose),
        };
        volume.bounds = if volume.swept { swept_bounds(bounds, -volume.sweep()) } else { bounds };
        if !std::mem::replace(&mut self.slots[object.index()].has_moved, true) {
            self.moved.push(object.index() as u32);
        }
    }
}
