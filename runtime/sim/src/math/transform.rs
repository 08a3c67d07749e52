//! Translation, rotation and scale, and the range that they must keep to.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::rotation;

/// The largest coordinate or scale. Its square and its product with another are still far from overflowing.
pub const MAX_MAGNITUDE: f32 = 1e12;

/// Returns whether the world can hold a position or a scale. It cannot hold NaN.
#[inline(always)]
pub(crate) fn in_range(v: Vec3) -> bool {
    is_within(v, MAX_MAGNITUDE)
}

/// Returns whether no part is larger than `limit`, or NaN. Nearly all pass the first and quicker test.
#[inline(always)]
pub fn is_within(v: Vec3, limit: f32) -> bool {
    v.length_squared() < limit * limit || {
        std::hint::cold_path();
        v.abs().cmple(Vec3::splat(limit)).all()
    }
}

/// A scale, then a rotation, and then a translation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline(always)]
    pub fn vector_out(&self, vector: Vec3) -> Vec3 {
        rotation::turned(self.rotation, self.scale * vector)
    }

    #[inline(always)]
    pub fn point_out(&self, point: Vec3) -> Vec3 {
        self.translation + self.vector_out(point)
    }

    /// Undoes [`Self::vector_out`]. An axis scaled to nothing gives 0.
    pub fn vector_in(&self, vector: Vec3) -> Vec3 {
        unscaled(self.rotation.conjugate() * vector, self.scale)
    }

    pub fn point_in(&self, point: Vec3) -> Vec3 {
        self.vector_in(point - self.translation)
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Interpolates for drawing between ticks, where the turn is small enough to need no slerp.
    #[inline(always)]
    pub(crate) fn blend(&self, to: &Self, t: f32) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, t),
            rotation: if self.rotation == to.rotation { to.rotation } else { self.rotation.lerp(to.rotation, t) },
            scale: self.scale.lerp(to.scale, t),
        }
    }

    pub(crate) fn in_range(&self) -> bool {
        in_range(self.translation) && in_range(self.scale)
    }
}

/// Divides by a scale. An axis that is scaled to nothing gives 0.
pub(crate) fn unscaled(v: Vec3, scale: Vec3) -> Vec3 {
    Vec3::select(scale.abs().cmplt(Vec3::splat(1.0 / MAX_MAGNITUDE)), Vec3::ZERO, v / scale)
}
