//! Reading transforms, turning objects and converting points, in each of the three spaces.

use glam::{DVec3, Quat, Vec3};

use super::Objects;
use super::center::Center;
use super::handle::Object;
use super::nodes::TransformNode;
use super::nodes::TransformNodes;
use crate::math::frame::Frame;
use crate::math::rotation;
use crate::math::transform::{Transform, in_range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    #[default]
    Global,
    /// The parent's frame, with its scale.
    Parent,
    /// The object's own present frame, with no scale.
    Local,
}

impl Objects {
    #[inline(always)]
    pub fn global(&mut self, object: Object) -> Transform {
        *self.nodes.global(object)
    }

    /// Returns an object's transform relative to its parent.
    pub fn transform(&self, object: Object) -> Transform {
        self.nodes[object].local
    }

    #[inline(always)]
    pub fn translation(&mut self, object: Object, space: Space) -> Vec3 {
        match space {
            Space::Global => self.nodes.global(object).translation,
            Space::Parent => self.nodes[object].local.translation,
            Space::Local => Vec3::ZERO,
        }
    }

    #[inline(always)]
    pub fn rotation(&mut self, object: Object, space: Space) -> Quat {
        match space {
            Space::Global => self.nodes.global(object).rotation,
            Space::Parent => self.nodes[object].local.rotation,
            Space::Local => Quat::IDENTITY,
        }
    }

    pub(crate) fn position(&mut self, object: Object) -> DVec3 {
        Center::Object(object).position(&mut self.nodes)
    }

    pub fn distance(&mut self, a: Object, b: Object) -> f64 {
        self.position(a).distance(self.position(b))
    }

    #[inline(always)]
    pub fn set_rotation(&mut self, object: Object, rotation: Quat, space: Space) {
        self.rotate_to(object, rotation, space, 1.0);
    }

    /// Goes the part `factor`, 0 to 1, of the shortest way.
    #[inline(always)]
    pub fn rotate_to(&mut self, object: Object, rotation: Quat, space: Space, factor: f32) {
        let from = self.nodes[object].local.rotation;
        let target = match (space, self.nodes.parent_frame(object)) {
            (Space::Local, _) => from * rotation,
            (Space::Global, Some(frame)) => frame.rotation_in(rotation),
            _ => rotation,
        };
        self.nodes.edit(object).rotation = rotation::renormalized(rotation::toward(from, target, factor));
    }

    /// Turns it about its own origin, by a rotation given in the axes of `space`.
    #[inline(always)]
    pub fn rotate(&mut self, object: Object, turn: Quat, space: Space) {
        let TransformNode { parent, local: Transform { rotation: from, .. }, .. } = self.nodes[object];
        let (first, second) = match (space, parent) {
            (Space::Local, _) => (from, turn),
            (Space::Global, Some(parent)) => (self.nodes.frame(parent).turn_in(turn), from),
            _ => (turn, from),
        };
        self.nodes.turn(object, rotation::renormalized(rotation::composed(first, second)));
    }

    /// Turns its -Z toward `target`. `up` is in `space` too; without one, it is the world's.
    #[inline(always)]
    pub fn look_at(&mut self, object: Object, target: Vec3, up: Option<Vec3>, space: Space, factor: f32) {
        let node = &self.nodes[object];
        if node.parent.is_some() || space == Space::Local || factor < 1.0 {
            return self.look_within_frames(object, target, up, space, factor);
        }
        let direction = target - node.local.translation;
        if direction != Vec3::ZERO {
            let aim = rotation::looking(direction, up.unwrap_or(Vec3::Y), &node.local.rotation);
            self.nodes.edit(object).rotation = aim;
        }
    }

    #[inline(never)]
    fn look_within_frames(&mut self, object: Object, target: Vec3, up: Option<Vec3>, space: Space, factor: f32) {
        let direction = target - self.translation(object, space);
        if direction == Vec3::ZERO {
            return;
        }
        let present = self.nodes.global(object).rotation;
        let frame = self.nodes.parent_frame(object);
        let to_global = |vector: Vec3| match (space, frame) {
            (Space::Local, _) => present * vector,
            (Space::Parent, Some(frame)) => frame.vector_out(vector),
            _ => vector,
        };
        let aim = rotation::looking(to_global(direction), up.map_or(Vec3::Y, to_global), &present);
        self.rotate_to(object, aim, Space::Global, factor);
    }

    /// Converts a point from one of an object's spaces to another. Here, and in [`Objects::convert_vector`], local
    /// space includes the object's scale.
    pub fn convert_point(&mut self, object: Object, point: Vec3, from: Space, to: Space) -> Vec3 {
        if from == to {
            return point;
        }
        let global = self.scaled_frame(object, from).point_out(point);
        self.scaled_frame(object, to).point_in(global)
    }

    pub fn convert_vector(&mut self, object: Object, vector: Vec3, from: Space, to: Space) -> Vec3 {
        if from == to {
            return vector;
        }
        let global = self.scaled_frame(object, from).vector_out(vector);
        self.scaled_frame(object, to).vector_in(global)
    }

    fn scaled_frame(&mut self, object: Object, space: Space) -> Frame {
        match space {
            Space::Global => Frame::default(),
            Space::Parent => self.nodes.parent_frame(object).unwrap_or_default(),
            Space::Local => self.frame(object),
        }
    }
}

/// Moves an object to a global position, unless the world cannot hold it. Its orbit is not restarted.
#[inline(always)]
pub(crate) fn move_to_global(nodes: &mut TransformNodes, object: Object, position: DVec3) {
    let position = position.as_vec3();
    let local = nodes.parent_frame(object).map_or(position, |frame| frame.point_in(position));
    if in_range(position) && in_range(local) && local != nodes[object].local.translation {
        nodes.edit(object).translation = local;
    }
}
