//! Where each sensor, or each collider, is: a list that is right after every change, and a bounding-volume tree
//! that catches up with it before a search.

use glam::{DVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::shape::SharedShape;

use super::tree::Tree;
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
    /// If it is a sphere. Most are, and so need no look at `shape`.
    pub radius: Option<f32>,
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

#[derive(Clone, Copy, Default)]
struct Slot {
    /// In `Index::volumes`.
    place: Option<u32>,
    /// It is listed in `Index::moved`.
    has_moved: bool,
}

#[derive(Default)]
pub(super) struct Index {
    volumes: Vec<Volume>,
    /// By the object's slot, which is also its leaf's number.
    slots: Vec<Slot>,
    /// The slots whose leaves are out of date.
    moved: Vec<u32>,
    tree: Tree,
}

impl Index {
    #[inline]
    fn load_index(&self, slot: usize) -> Option<usize> {
        Some(self.slots.get(slot)?.place? as usize)
    }

    pub fn get(&self, object: Object) -> Option<&Volume> {
        Some(&self.volumes[self.load_index(object.index())?]).filter(|volume| volume.object == object)
    }

    /// In no order that may reach a script.
    pub fn all(&self) -> &[Volume] {
        &self.volumes
    }

    /// Those whose bounds pass the test, in no order that may reach a script. Call [`Self::catch_up`] first.
    pub fn search(&self, test: impl Fn(&BvhNode) -> bool) -> impl Iterator<Item = &Volume> {
        debug_assert!(self.moved.is_empty());
        self.tree.bvh.leaves(test).filter_map(|leaf| Some(&self.volumes[self.load_index(leaf as usize)?]))
    }

    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = &Volume> {
        self.search(move |node| node.aabb().intersects(&bounds))
    }

    /// Visits once each pair whose bounds touch. It sweeps along the axis on which they are most spread out, which
    /// beats the tree when most of them move. It gives up, and returns false, if `visit` does or the sweep is too long.
    pub fn pairs(&self, mut visit: impl FnMut(&Volume, &Volume) -> bool) -> bool {
        const MAX_STEPS: usize = 100_000_000;
        let mut steps = 0;
        let corners = || self.volumes.iter().map(|volume| volume.bounds.mins.as_dvec3());
        let mean = corners().sum::<DVec3>() / self.volumes.len() as f64;
        let along = corners().map(|corner| (corner - mean).abs()).sum::<DVec3>().max_position();
        let (u, v) = ((along + 1) % 3, (along + 2) % 3);
        // As integers that sort as the floats do, with the place below.
        let key = |(place, volume): (usize, &Volume)| {
            let bits = volume.bounds.mins[along].to_bits();
            u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32 | place as u64
        };
        let mut order: Vec<_> = self.volumes.iter().enumerate().map(key).collect();
        order.sort_unstable();
        let at = |index: usize| &self.volumes[order[index] as u32 as usize];
        let extent = |Aabb { mins, maxs }: Aabb| ([mins[along], maxs[along]], [mins[u], mins[v], -maxs[u], -maxs[v]]);
        let (spans, sides): (Vec<_>, Vec<_>) = (0..order.len()).map(|index| extent(at(index).bounds)).unzip();
        for (first, ([_, end], [low_u, low_v, high_u, high_v])) in spans.iter().zip(&sides).enumerate() {
            let limits = [-high_u, -high_v, -low_u, -low_v];
            let later = spans.iter().zip(&sides).enumerate().skip(first + 1);
            for (second, (_, sides)) in later.take_while(|(_, ([start, _], _))| start <= end) {
                steps += 1;
                if (0..4).fold(true, |touches, side| touches & (sides[side] <= limits[side]))
                    && !visit(at(first), at(second))
                {
                    return false;
                }
            }
            if steps > MAX_STEPS {
                return false;
            }
        }
        true
    }

    /// The parts are its form, its layers, and whether it is swept.
    pub fn set(&mut self, object: Object, parts: Option<(Form, Layers, bool)>, nodes: &mut Nodes) {
        let old = self.load_index(object.index()).map(|place| {
            self.slots[self.volumes[self.volumes.len() - 1].object.index()].place = Some(place as u32);
            self.slots[object.index()].place = None;
            self.volumes.swap_remove(place)
        });
        let Some((form, layers, swept)) = parts else {
            old.inspect(|_| self.tree.bvh.remove(object.index() as u32));
            return;
        };
        let global = nodes.watch(object);
        let (shape, pose, from) =
            (form.scaled(global.scale), pose_of(&global), old.filter(|old| old.swept).and_then(|old| old.from));
        let (serial, bounds, radius) =
            (nodes[object].serial, Aabb::new_invalid(), shape.as_ball().map(|ball| ball.radius));
        self.slots.resize(self.slots.len().max(object.index() + 1), Slot::default());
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
            form,
            radius,
            scale: global.scale,
        });
        self.place(object, &global);
    }

    #[inline]
    pub fn place(&mut self, object: Object, global: &Transform) {
        self.change(object, |volume| {
            volume.pose = pose_of(global);
            if volume.scale != global.scale {
                (volume.shape, volume.scale) = (volume.form.scaled(global.scale), global.scale);
                volume.radius = volume.shape.as_ball().map(|ball| ball.radius);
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
        let volume = self.load_index(object.index()).map(|place| &mut self.volumes[place]);
        volume.into_iter().flat_map(|volume| &mut volume.from).for_each(|from| *from += offset);
    }

    /// Brings the tree up to date.
    pub fn catch_up(&mut self) {
        while let Some(slot) = self.moved.pop() {
            self.slots[slot as usize].has_moved = false;
            if let Some(place) = self.load_index(slot as usize) {
                self.tree.insert(self.volumes[place].bounds, slot);
            }
        }
        self.tree.tidy();
    }

    #[inline]
    fn change(&mut self, object: Object, change: impl FnOnce(&mut Volume)) {
        let Some(volume) = self.load_index(object.index()).map(|place| &mut self.volumes[place]) else { return };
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
