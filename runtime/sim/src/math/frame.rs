//! The space that an object's children are placed in.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::rotation::composed_alone;
use super::transform::{Transform, unscaled};

/// An object's place in the world, as the product of its own transform and its ancestors'.
///
/// A turned child of an unevenly scaled parent is sheared, which a [`Transform`] cannot say. Points in its frame are
/// still placed exactly. Its own shape is stretched along each of its axes by the right amount, and stays square.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub transform: Transform,
    /// What stands in the place of its scale, if it is sheared. Like a scale, it comes before its rotation.
    pub(crate) sheared_axes: Option<Mat3>,
}

impl From<Transform> for Frame {
    #[inline(always)]
    fn from(transform: Transform) -> Self {
        Self { transform, sheared_axes: None }
    }
}

/// Returns whether a child's scale and rotation simply multiply its parent's, as they nearly always do.
#[inline(always)]
pub(crate) fn simply_multiply(parent: &Transform, child: &Transform) -> bool {
    (parent.scale.x == parent.scale.y && parent.scale.y == parent.scale.z) || child.rotation.xyz() == Vec3::ZERO
}

/// Returns a child's global transform. It is right only if the two [`simply_multiply`].
#[inline(always)]
pub(crate) fn product(parent: &Transform, child: &Transform) -> Transform {
    Transform {
        translation: parent.point_out(child.translation),
        rotation: composed_alone(parent.rotation, child.rotation),
        scale: parent.scale * child.scale,
    }
}

impl Transform {
    /// Returns where a child is, as seen from this transform's own parent.
    pub fn of_child(&self, child: &Self) -> Self {
        Frame::from(*self).child(child).transform
    }
}

impl Frame {
    #[inline(always)]
    pub fn vector_out(&self, vector: Vec3) -> Vec3 {
        self.transform.rotation * self.scaled(vector)
    }

    #[inline(always)]
    fn scaled(&self, vector: Vec3) -> Vec3 {
        self.sheared_axes.map_or_else(|| self.transform.scale * vector, |axes| axes * vector)
    }

    #[inline(always)]
    pub fn point_out(&self, point: Vec3) -> Vec3 {
        self.transform.translation + self.vector_out(point)
    }

    /// Undoes [`Self::vector_out`]. An axis that is scaled to nothing gives 0.
    #[inline]
    pub fn vector_in(&self, vector: Vec3) -> Vec3 {
        match self.sheared_axes.map(|axes| axes.as_dmat3()).filter(|axes| axes.determinant().is_normal()) {
            Some(axes) => (axes.inverse() * (self.transform.rotation.conjugate() * vector).as_dvec3()).as_vec3(),
            None => self.transform.vector_in(vector),
        }
    }

    #[inline]
    pub fn point_in(&self, point: Vec3) -> Vec3 {
        self.vector_in(point - self.transform.translation)
    }

    /// Returns a child's rotation, as seen from the world.
    #[inline(always)]
    pub fn rotation_out(&self, rotation: Quat) -> Quat {
        self.transform.rotation * self.mirrored(rotation)
    }

    /// Undoes [`Self::rotation_out`].
    #[inline(always)]
    pub fn rotation_in(&self, rotation: Quat) -> Quat {
        self.mirrored(self.transform.rotation.conjugate() * rotation)
    }

    /// Returns a turn about the world's axes, as a turn about this frame's.
    #[inline(always)]
    pub fn turn_in(&self, turn: Quat) -> Quat {
        self.mirrored(self.transform.rotation.conjugate() * turn * self.transform.rotation)
    }

    /// Returns the frame of a child whose own transform is `local`.
    pub fn child(&self, local: &Transform) -> Self {
        if self.sheared_axes.is_none() && simply_multiply(&self.transform, local) {
            return product(&self.transform, local).into();
        }
        let (axes, stretch) = self.turned_axes(local.rotation);
        let scale = stretch * local.scale;
        let transform = Transform {
            translation: self.point_out(local.translation),
            rotation: self.rotation_out(local.rotation),
            scale,
        };
        let square = Mat3::from_diagonal(stretch);
        let is_square = |axis: usize| axes.col(axis).abs_diff_eq(square.col(axis), 1e-5 * stretch[axis].abs());
        Self { transform, sheared_axes: (!(0..3).all(is_square)).then(|| axes * Mat3::from_diagonal(local.scale)) }
    }

    /// Returns the transform that a child needs, to be at `global` in the world.
    pub fn local_of(&self, global: &Transform) -> Transform {
        let rotation = self.rotation_in(global.rotation).normalize();
        let local = Transform { translation: self.point_in(global.translation), rotation, scale: Vec3::ONE };
        Transform { scale: unscaled(global.scale, self.child(&local).transform.scale), ..local }
    }

    /// Returns what this frame's scale does to the unit axes of a turned child, as the child sees it; and their
    /// lengths, with the signs of that scale. Neither depends on how this frame is turned, so a child's size holds
    /// still as it turns.
    fn turned_axes(&self, rotation: Quat) -> (Mat3, Vec3) {
        let axes = Vec3::AXES.map(|axis| self.mirrored(rotation).conjugate() * self.scaled(rotation * axis));
        let lengths = Vec3::from_array(axes.map(|axis| axis.as_dvec3().length() as f32));
        (Mat3::from_cols(axes[0], axes[1], axes[2]), lengths.copysign(self.transform.scale))
    }

    /// Returns a rotation as it looks in this frame's mirrors. It is its own inverse.
    #[inline(always)]
    fn mirrored(&self, rotation: Quat) -> Quat {
        if self.transform.scale.is_negative_bitmask() == 0 {
            return rotation;
        }
        let signs = self.transform.scale.signum();
        Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
    }
}
